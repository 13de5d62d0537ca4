use gander::analysis::Cx;
use gander::{BinaryOp, Kind, Node, NodeKind, Object, Package};

use crate::support::{int_literal, int_value, render};

rule! {
    /// A bitwise operation has zero as its right operand.
    ///
    /// `x & 0` is zero, and `x | 0` and `x ^ 0` are `x`. Often a set of flags was declared with `iota` instead of
    /// `1 << iota`.
    ///
    /// ```go,flagged
    /// const (
    ///     read = iota
    ///     write
    /// )
    /// func canRead(mode int) bool { return mode&read != 0 }
    /// ```
    /// ```go,mended
    /// const (
    ///     read = 1 << iota
    ///     write
    /// )
    /// func canRead(mode int) bool { return mode&read != 0 }
    /// ```
    SA4016, on nodes(&[Kind::Binary], bitwise_zero)
}

fn bitwise_zero<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let NodeKind::Binary { op: op @ (BinaryOp::And | BinaryOp::Or | BinaryOp::Xor), left, right } = node.kind() else {
        return None;
    };
    let hint = match right.name() {
        Some(name) if int_value(right) == Some(0) && is_iota(right.referent()?, node.file().package()) => {
            format!("; {name} is defined as iota and has value 0, maybe {name} is meant to be 1 << iota?")
        }
        None if int_literal(right) == Some(0) => String::new(),
        _ => return None,
    };
    let result = if op == BinaryOp::And { "0".into() } else { render(left) };
    cx.report(node, format!("{} always equals {result}{hint}", render(node)));
    Some(())
}

/// Whether the package declares a constant as `name = iota`.
fn is_iota<'p>(constant: Object<'p>, package: Package<'p>) -> bool {
    constant.package() == Some(package)
        && package.lookup("iota").is_none()
        && matches!(constant.declaration().map(Node::kind),
            Some(NodeKind::ValueSpec { values, .. }) if values.only().and_then(Node::name) == Some("iota"))
}
