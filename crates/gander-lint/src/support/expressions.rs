//! Questions about whole expressions: whether two are the same, and what one may do.

use gander::{Kind, Node, NodeKind, Object, UnaryOp};

/// Whether the two are written the same, apart from spaces and comments. Function literals are never equal.
pub fn equal(a: Node<'_>, b: Node<'_>) -> bool {
    alike_throughout(a.walk(), b.walk()) && a.walk().all(|node| node.tag() != Kind::FuncLit)
}

/// Whether the two are written the same, apart from spaces, comments and parentheses.
pub fn equal_unparen(a: Node<'_>, b: Node<'_>) -> bool {
    let counts = |node: &Node<'_>| node.tag() != Kind::Paren;
    alike_throughout(a.walk().filter(counts), b.walk().filter(counts))
}

/// Two trees are equal if their nodes are alike, in order, and have as many children.
fn alike_throughout<'a, 'b>(mut a: impl Iterator<Item = Node<'a>>, mut b: impl Iterator<Item = Node<'b>>) -> bool {
    a.all(|ours| b.next().is_some_and(|theirs| alike(ours, theirs))) && b.next().is_none()
}

fn alike(a: Node<'_>, b: Node<'_>) -> bool {
    use NodeKind::*;
    let same_parts = match (a.kind(), b.kind()) {
        (Name(ours), Name(theirs)) => ours == theirs,
        (Literal(_), Literal(_)) => a.text() == b.text(),
        (Unary { op: ours, .. }, Unary { op: theirs, .. }) => ours == theirs,
        (Binary { op: ours, .. }, Binary { op: theirs, .. })
        | (Compound { op: ours, .. }, Compound { op: theirs, .. })
        | (IncDec { op: ours, .. }, IncDec { op: theirs, .. }) => ours == theirs,
        (Call { spread: ours, .. }, Call { spread: theirs, .. }) => ours == theirs,
        (ChanType { dir: ours, .. }, ChanType { dir: theirs, .. }) => ours == theirs,
        (Branch { kind: ours, .. }, Branch { kind: theirs, .. }) => ours == theirs,
        (Slice { low: ours, .. }, Slice { low: theirs, .. })
        | (Composite { ty: ours, .. }, Composite { ty: theirs, .. }) => ours.is_some() == theirs.is_some(),
        (FuncType { params: ours, .. }, FuncType { params: theirs, .. }) => ours.len() == theirs.len(),
        _ => a.tag() == b.tag(),
    };
    same_parts && a.children().len() == b.children().len()
}

/// Whether evaluating it calls, converts, receives or takes an address. A panic does not count.
pub fn may_have_side_effects(node: Node<'_>) -> bool {
    has_effects(node, |_| false)
}

/// As [`may_have_side_effects`], but `len`, `cap` and the functions that are pure may be called.
pub fn may_have_side_effects_with<'p>(node: Node<'p>, is_pure: impl Fn(Object<'p>) -> bool) -> bool {
    has_effects(node, |function| function.is("len") || function.is("cap") || is_pure(function))
}

fn has_effects<'p>(node: Node<'p>, may_call: impl Fn(Object<'p>) -> bool) -> bool {
    let mut walk = node.walk();
    while let Some(node) = walk.next() {
        match node.kind() {
            NodeKind::Call { .. } if node.as_call().and_then(|call| call.function()).is_some_and(&may_call) => {}
            NodeKind::Call { .. } | NodeKind::Unary { op: UnaryOp::Receive | UnaryOp::Address, .. } => return true,
            NodeKind::FuncLit { .. } | NodeKind::ArrayType { .. } => walk.skip_children(),
            _ => {}
        }
    }
    false
}

/// Whether any identifier in the node denotes the object.
pub fn refers_to<'p>(node: Node<'p>, object: Object<'p>) -> bool {
    node.walk().any(|part| part.name() == Some(object.name()) && part.object() == Some(object))
}
