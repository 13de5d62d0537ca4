//! Calls, and the functions that they are known to call.

use gander_syntax::Kind;
use gander_types::facts::{EntityKind, SelectionKind};

use super::{Node, NodeKind, Nodes, Object};

/// A call or a conversion, taken apart.
#[derive(Clone, Copy, Debug)]
pub struct Call<'p> {
    pub node: Node<'p>,
    pub callee: Node<'p>,
    pub args: Nodes<'p>,
    /// Whether the last argument is followed by `...`.
    pub spread: bool,
}

impl<'p> Node<'p> {
    /// The call that it is, inside any parentheses.
    #[inline]
    pub fn as_call(self) -> Option<Call<'p>> {
        let node = Some(self.unparen()).filter(|node| node.tag() == Kind::Call)?;
        let NodeKind::Call { callee, args, spread } = node.kind() else { return None };
        Some(Call { node, callee, args, spread })
    }

    /// The same, if it calls the function with this [full name](Object::full_name).
    pub fn as_call_of(self, full_name: &str) -> Option<Call<'p>> {
        self.as_call().filter(|call| call.is(full_name))
    }
}

impl<'p> Call<'p> {
    /// The function, method or built-in that it names. The method may be that of an interface.
    /// A conversion has none, and nor has a call of a function value.
    #[inline]
    pub fn function(self) -> Option<Object<'p>> {
        let object = self.named()?.object()?;
        matches!(object.entity.kind, EntityKind::Func | EntityKind::Builtin(_)).then_some(object)
    }

    /// Whether it calls the function with this [full name](Object::full_name).
    pub fn is(self, full_name: &str) -> bool {
        self.function().is_some_and(|function| function.is(full_name))
    }

    /// The `x` of `x.Method()`. In `T.Method(x)` there is none, and `x` is an argument.
    pub fn receiver(self) -> Option<Node<'p>> {
        let selector = self.named()?;
        selector.children().first().filter(|_| selector.selection().is_some_and(|it| it.kind == SelectionKind::Method))
    }

    pub fn argument(self, index: usize) -> Option<Node<'p>> {
        self.args.get(index)
    }

    /// The callee without parentheses and type arguments.
    #[inline]
    fn named(self) -> Option<Node<'p>> {
        let callee = self.callee.unparen();
        if callee.tag() == Kind::Index { callee.children().first().map(Node::unparen) } else { Some(callee) }
    }
}
