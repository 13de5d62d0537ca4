use gander::analysis::Cx;
use gander::{Kind, Node, NodeKind, Type};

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
    for clause in clauses {
        let NodeKind::CaseClause { values, .. } = clause.kind() else { continue };
        let types = || values.iter().filter(|&value| !is_nil(value)).filter_map(Node::ty);
        for interfaces in &earlier {
            let covers = |&interface| Some((interface, types().find(|ty| ty.implements(interface))?));
            if let Some((interface, ty)) = interfaces.iter().find_map(covers) {
                cx.report(
                    header(clause),
                    format!("unreachable case clause: {interface} will always match before {ty}"),
                );
            }
        }
        let interfaces: Vec<_> = types().filter(|ty| ty.is_interface()).collect();
        if !interfaces.is_empty() {
            earlier.push(interfaces);
        }
    }
    Some(())
}
