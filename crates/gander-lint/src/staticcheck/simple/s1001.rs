use gander::analysis::Cx;
use gander::{Edit, Kind, Node, NodeKind, Type, TypeKind};

use crate::support::{
    PRIMARY, assignment, counted_loop, ensure, equal_unparen, header, index, is_unshadowed, length_of,
    may_have_side_effects, operand, refers_to, skip_generated,
};

rule! {
    /// A loop that copies element by element is a call of `copy`, or for arrays of one type an assignment.
    ///
    /// Unlike the loop, `copy` does not panic if the destination is too short, so that fix is unsafe.
    ///
    /// ```go,flagged
    /// func f(to, from []int) {
    ///     for i, n := range from {
    ///         to[i] = n
    ///     }
    /// }
    /// ```
    /// ```go,mended
    /// func f(to, from []int) {
    ///     copy(to, from)
    /// }
    /// ```
    S1001, on nodes(&[Kind::Range, Kind::For], copying_loop)
}

fn copying_loop<'p>(cx: &Cx<'p>, statement: Node<'p>) -> Option<()> {
    let (to, from) = copied(statement)?;
    let (to, from) = (Sequence::of(to.unparen())?, Sequence::of(from.unparen())?);
    ensure(to.elem.is_identical(from.elem))?;
    skip_generated(cx, statement)?;
    if to.array.zip(from.array).is_some_and(|(to, from)| to.is_identical(from)) {
        let assignment = format!("{} = {}", to.as_array(), from.as_array());
        cx.report(header(statement), "should copy arrays using assignment instead of using a loop")
            .safe_fix("Replace the loop with an assignment", [Edit::replace(statement, assignment)]);
    } else if is_unshadowed("copy", statement) {
        let message = format!("should use copy(to{}, from{}) instead of a loop", to.slicing(), from.slicing());
        let call = format!("copy({}, {})", to.as_slice(), from.as_slice());
        cx.report(header(statement), message)
            .unsafe_fix("Replace the loop with copy", [Edit::replace(statement, call)]);
    }
    Some(())
}

/// The destination and the source, if neither changes from one round to the next.
fn copied(statement: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    let (key, value, from, body) = match statement.kind() {
        NodeKind::Range { left, define: true, subject, body } => (left.first()?, left.get(1), subject, body),
        _ => {
            let counted = counted_loop(statement).filter(|counted| counted.declares)?;
            (counted.counter, None, length_of(counted.limit)?, counted.body)
        }
    };
    let element = |node| index(node).and_then(|(base, at)| equal_unparen(at, key).then_some(base));
    let (target, source) = assignment(body)?;
    let to = element(target)?;
    let is_copy = match value {
        Some(value) => equal_unparen(source, value),
        None => equal_unparen(element(source)?, from),
    };
    let variables = [Some(key), value].into_iter().flatten().filter_map(Node::object);
    let varies = |node| may_have_side_effects(node) || variables.clone().any(|variable| refers_to(node, variable));
    (is_copy && !varies(to) && !varies(from)).then_some((to, from))
}

/// A slice, an array or a pointer to an array.
struct Sequence<'p> {
    node: Node<'p>,
    elem: Type<'p>,
    array: Option<Type<'p>>,
    is_pointer: bool,
}

impl<'p> Sequence<'p> {
    fn of(node: Node<'p>) -> Option<Self> {
        let pointee = node.ty()?.pointee();
        let ty = pointee.or(node.ty())?;
        let (elem, array) = match ty.underlying().kind() {
            TypeKind::Slice(elem) => (elem, None),
            TypeKind::Array { elem, .. } => (elem, Some(ty)),
            _ => return None,
        };
        Some(Sequence { node, elem, array, is_pointer: pointee.is_some() })
    }

    fn slicing(&self) -> &'static str {
        if self.array.is_some() { "[:]" } else { "" }
    }

    fn as_slice(&self) -> String {
        if self.array.is_some() { format!("{}[:]", operand(self.node, PRIMARY)) } else { self.node.text().into() }
    }

    fn as_array(&self) -> String {
        format!("{}{}", if self.is_pointer { "*" } else { "" }, self.node.text())
    }
}
