use gander::analysis::Cx;
use gander::{Basic, Kind, Node, NodeKind};

use crate::support::{ensure, is_basic};

rule! {
    /// By convention, an error is a function's last result. Only a final `bool` may follow it.
    ///
    /// ```go,flagged
    /// func f() (error, int) { return nil, 0 }
    /// ```
    /// ```go,mended
    /// func f() (int, error) { return 0, nil }
    /// ```
    ST1008, on nodes(&[Kind::FuncDecl, Kind::FuncLit], error_not_last)
}

fn error_not_last<'p>(cx: &Cx<'p>, function: Node<'p>) -> Option<()> {
    let (NodeKind::FuncDecl { ty, .. } | NodeKind::FuncLit { ty, .. }) = function.kind() else { return None };
    let NodeKind::FuncType { results, .. } = ty.kind() else { return None };
    ensure(results.len() > 1)?;
    let mut backwards = results.iter().rev().filter_map(|field| match field.kind() {
        NodeKind::Field { names, ty, .. } => Some((names, ty, ty.ty()?)),
        _ => None,
    });
    let (names, _, last) = backwards.next()?;
    let is_comma_ok = names.len() <= 1 && is_basic(last, Basic::Bool);
    let (distance, (names, spelled, _)) = backwards.enumerate().find(|(_, (.., ty))| ty.is_error())?;
    ensure(!(last.is_error() || (is_comma_ok && distance == 0)))?;
    cx.report(names.last().unwrap_or(spelled), "error should be returned as the last argument");
    Some(())
}
