mod calls;

use gander::analysis::Cx;
use gander::{Edit, Kind, Node, NodeKind, Object, ObjectKind, Package, Type, TypeKind};

use crate::support::{components, ensure, is_predeclared, render, selector};

rule! {
    /// Something is used that its author has marked `//go:fix inline`.
    ///
    /// The mark is for a function, constant or type alias that has been superseded, and is now written in terms of its
    /// successor. A call is reported only if the function's body can take its place without further variables.
    ///
    /// ```go,flagged
    /// //go:fix inline
    /// const Grey = Gray
    /// const Gray = 0x808080
    /// var background = Grey
    /// ```
    /// ```go,mended
    /// //go:fix inline
    /// const Grey = Gray
    /// const Gray = 0x808080
    /// var background = Gray
    /// ```
    inline,
    on nodes(&[Kind::Name], use_of_name),
    on nodes(&[Kind::Call], calls::call),
    on nodes(&[Kind::ValueSpec, Kind::TypeSpec], misplaced_mark)
}

fn use_of_name<'p>(cx: &Cx<'p>, name: Node<'p>) -> Option<()> {
    let object = name.referent()?;
    let is_constant = object.kind() == ObjectKind::Const;
    ensure(is_constant || object.kind() == ObjectKind::Type && object.ty().unalias() != object.ty())?;
    let written = cx.inlining(object)?;
    let mut used = name.parent().filter(|&outer| selector(outer).is_some_and(|it| it.1 == name)).unwrap_or(name);
    let (what, successor) = if is_constant {
        ("constant", name_at(cx, used, named_constant(object, &written)?)?)
    } else {
        used =
            used.parent().filter(|it| it.tag() == Kind::Index && it.children().first() == Some(used)).unwrap_or(used);
        let TypeKind::Alias { target, .. } = used.ty()?.kind() else { return None };
        ensure(!is_embedded(used) || target.object().is_some_and(|it| it.name() == object.name()))?;
        ("type alias", type_at(cx, used, target)?)
    };
    let text = render(used);
    cx.report(used, format!("{}{} {text} should be inlined", what[..1].to_uppercase(), &what[1..]))
        .safe_fix(format!("Inline {what} {text}"), [Edit::replace(used, successor)]);
    Some(())
}

/// The `B` or `p.B` that a constant is declared with. The import may have another name than its package.
fn named_constant<'p>(constant: Object<'p>, written: &str) -> Option<Object<'p>> {
    let home = constant.package()?;
    let Some((qualifier, name)) = written.split_once('.') else { return home.lookup(written) };
    let is_alike = |it: &Object| it.value().map(ToString::to_string) == constant.value().map(ToString::to_string);
    let candidates = home.imports().filter_map(|package| package.lookup(name)).filter(is_alike);
    candidates.min_by_key(|it| it.package().map(Package::name) != Some(qualifier))
}

/// The name of an embedded field comes from its type.
fn is_embedded(ty: Node) -> bool {
    let field = ty.ancestors().find(|outer| outer.tag() != Kind::Unary).map(Node::kind);
    matches!(field, Some(NodeKind::Field { names, .. }) if names.is_empty())
}

/// How to write an object at a place, if it can be named there.
fn name_at<'p>(cx: &Cx<'p>, place: Node<'p>, object: Object<'p>) -> Option<String> {
    match object.package().filter(|&package| package != cx.package()) {
        Some(package) => can_import(cx, package.path()).then(|| cx.qualified(package.path(), object.name())),
        None => (cx.file().lookup(object.name(), place.span().start) == Some(object)).then(|| object.name().into()),
    }
}

/// A package below `internal` is only for the tree that has that folder.
fn can_import(cx: &Cx, path: &str) -> bool {
    let (path, importer) = (format!("/{path}/"), format!("/{}/", cx.package().path().trim_end_matches("_test")));
    match path.rsplit_once("/internal/") {
        Some(("", _)) => cx.unit().is_std(),
        Some((root, _)) => importer.starts_with(&format!("{root}/")),
        None => true,
    }
}

/// The type's spelling has the full path before each name, which gives way to what the file calls that package.
fn type_at<'p>(cx: &Cx<'p>, place: Node<'p>, ty: Type<'p>) -> Option<String> {
    let (mut text, mut pending) = (ty.to_string(), vec![ty]);
    while let Some(ty) = pending.pop() {
        match ty.kind() {
            TypeKind::Named { object, args, .. } | TypeKind::Alias { object, args, .. } => {
                text = text.replace(&object.full_name(), &name_at(cx, place, object)?);
                pending.extend(args);
            }
            _ => pending.extend(components(ty)),
        }
    }
    Some(text)
}

fn misplaced_mark<'p>(cx: &Cx<'p>, spec: Node<'p>) -> Option<()> {
    let (at, fault) = match spec.kind() {
        NodeKind::TypeSpec { alias: false, name, .. } => {
            cx.inlining(name.definition()?).map(|_| (spec, "not a type alias"))?
        }
        NodeKind::ValueSpec { names, values, .. } if spec.parent()?.tag() == Kind::ConstDecl => {
            cx.inlining(names.first()?.definition()?)?;
            values.iter().find_map(|value| match value.tag() {
                Kind::Name | Kind::Selector => is_predeclared(value, "iota").then_some((value, "const value is iota")),
                _ => Some((value, "const value is not the name of another constant")),
            })?
        }
        _ => return None,
    };
    cx.report(at, format!("invalid //go:fix inline directive: {fault}"));
    Some(())
}
