use std::collections::BTreeSet;

use gander::analysis::Cx;
use gander::{Kind, Node, NodeKind, Object, ObjectKey, Type};
use rustc_hash::FxHashMap;

use crate::support::{header, is_nil};

rule! {
    /// A case of a type switch follows an interface that already covers it.
    ///
    /// The first case that matches wins, so the more specific type must come first.
    ///
    /// ```go,flagged
    /// import "io"
    /// func finish(v any) {
    ///     switch v := v.(type) {
    ///     case io.Reader:
    ///     case io.ReadCloser:
    ///         v.Close()
    ///     }
    /// }
    /// ```
    /// ```go,mended
    /// import "io"
    /// func finish(v any) {
    ///     switch v := v.(type) {
    ///     case io.ReadCloser:
    ///         v.Close()
    ///     case io.Reader:
    ///     }
    /// }
    /// ```
    SA4020, on nodes(&[Kind::TypeGuard], unreachable_case)
}

fn unreachable_case<'p>(cx: &Cx<'p>, guard: Node<'p>) -> Option<()> {
    let NodeKind::Switch { clauses, .. } = guard.parent()?.kind() else { return None };
    // The interfaces of each earlier clause that has any.
    let mut earlier = Vec::<Vec<Type>>::new();
    // Their indices by the first method of each interface, so that a type is only tried against those it may implement.
    let mut by_method = FxHashMap::<Option<Shape>, Vec<usize>>::default();
    for clause in clauses {
        let NodeKind::CaseClause { values, .. } = clause.kind() else { continue };
        let types = || values.iter().filter(|&value| !is_nil(value)).filter_map(Node::ty);
        let methods = types().filter(|_| !earlier.is_empty()).flat_map(Type::method_set).map(|it| Some(shape(it)));
        let candidates = methods.chain([None]).filter_map(|shape| by_method.get(&shape)).flatten();
        for interfaces in BTreeSet::from_iter(candidates).into_iter().map(|&index| &earlier[index]) {
            let covers = |&interface| Some((interface, types().find(|ty| ty.implements(interface))?));
            if let Some((interface, ty)) = interfaces.iter().find_map(covers) {
                cx.report(
                    header(clause),
                    format!("unreachable case clause: {interface} will always match before {ty}"),
                );
            }
        }
        let interfaces: Vec<_> = types().filter(|ty| ty.is_interface()).collect();
        for interface in &interfaces {
            by_method.entry(interface.method_set().first().copied().map(shape)).or_default().push(earlier.len());
        }
        if !interfaces.is_empty() {
            earlier.push(interfaces);
        }
    }
    Some(())
}

/// A method's name, and the named types among its parameters. Methods with identical signatures have the same.
type Shape<'p> = (&'p str, Vec<Option<ObjectKey>>);

fn shape(method: Object<'_>) -> Shape<'_> {
    (method.name(), method.ty().params().map(|param| param.ty().unalias().object().map(Object::key)).collect())
}
