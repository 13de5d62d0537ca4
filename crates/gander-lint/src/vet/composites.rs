use gander::analysis::Cx;
use gander::{Edit, Field, Kind, Node, NodeKind, Package, Type, TypeKind};

use crate::vet::common::alternatives;

rule! {
    /// A literal of another package's struct does not name its fields.
    ///
    /// It stops compiling when that package adds a field, which Go's promise of compatibility allows. A few types
    /// whose fields are settled, such as `image.Point`, are exempt unless `-composites.whitelist=false` is given.
    ///
    /// ```go,flagged
    /// import "net"
    /// var address = net.IPAddr{nil, "eth0"}
    /// ```
    /// ```go,mended
    /// import "net"
    /// var address = net.IPAddr{IP: nil, Zone: "eth0"}
    /// ```
    composites, on nodes(&[Kind::Composite], unkeyed_fields)
}

const SETTLED: &[(&str, &[&str])] = &[
    ("image", &["Point", "Rectangle", "Uniform"]),
    ("image/color", &["Alpha", "Alpha16", "CMYK", "Gray", "Gray16", "NRGBA", "NRGBA64", "NYCbCrA"]),
    ("image/color", &["RGBA", "RGBA64", "YCbCr"]),
    ("testing", &["InternalBenchmark", "InternalExample", "InternalFuzzTarget", "InternalTest"]),
    ("unicode", &["Range16", "Range32"]),
];

fn unkeyed_fields<'p>(cx: &Cx<'p>, literal: Node<'p>) -> Option<()> {
    let NodeKind::Composite { elements, .. } = literal.kind() else { return None };
    elements.first().filter(|first| first.tag() != Kind::KeyValue)?;
    let ty = literal.ty()?;
    let fields = alternatives(ty).into_iter().find_map(|term| foreign_fields(cx, term))?;

    let name = ty.to_string();
    let is_settled = |(path, name)| SETTLED.iter().any(|it| it.0 == path && it.1.contains(&name));
    if name.rsplit_once('.').is_some_and(is_settled) && cx.flag("composites.whitelist") != Some(false) {
        return None;
    }
    let keys = elements
        .iter()
        .zip(fields)
        .map(|(element, field)| Edit::insert(element.span().start, format!("{}: ", field.object.name())));
    cx.report(literal, format!("{name} struct literal uses unkeyed fields"))
        .safe_fix("Add field names to struct literal", keys);
    Some(())
}

/// A package and its external test count as one. The elided type in `[]*T{{1}}` is a pointer.
fn foreign_fields<'p>(cx: &Cx<'p>, ty: Type<'p>) -> Option<Vec<Field<'p>>> {
    let home = |package: Package<'p>| package.path().strip_suffix("_test").unwrap_or(package.path());
    let named = if let TypeKind::Pointer(base) = ty.unalias().kind() { base } else { ty };
    named.unalias().object()?.package().filter(|&package| home(package) != home(cx.package()))?;
    let TypeKind::Struct(fields) = ty.pointee().unwrap_or(ty).underlying().kind() else { return None };
    Some(fields)
}
