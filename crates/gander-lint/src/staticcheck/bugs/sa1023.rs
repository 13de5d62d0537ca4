use gander::analysis::Cx;
use gander::{Basic, Kind, Node, NodeKind, Type, TypeKind};

use crate::ssa::{Ssa, Value, assignment_to, context, flag};
use crate::support::is_basic;

rule! {
    /// A `Write` method changes the bytes that it is given. `io.Writer` forbids that, even if they are changed back.
    /// `append` may write into the same array.
    ///
    /// ```go,flagged
    /// import "io"
    /// type Lines struct{ w io.Writer }
    /// func (l Lines) Write(p []byte) (int, error) { return l.w.Write(append(p, '\n')) }
    /// ```
    /// ```go,mended
    /// import ("io"; "slices")
    /// type Lines struct{ w io.Writer }
    /// func (l Lines) Write(p []byte) (int, error) { return l.w.Write(append(slices.Clone(p), '\n')) }
    /// ```
    SA1023, on nodes(&[Kind::FuncDecl], writer_changes_buffer)
}

fn writer_changes_buffer<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let NodeKind::FuncDecl { receiver: Some(_), name, .. } = node.kind() else { return None };
    let ty = name.definition().filter(|it| it.name() == "Write")?.ty();
    let is_bytes = |ty: Type| matches!(ty.unalias().kind(), TypeKind::Slice(elem) if is_basic(elem, Basic::Uint8));
    let results = ty.results().map(|it| it.ty().unalias().to_string());
    let is_writer =
        ty.params().map(|it| is_bytes(it.ty())).eq([true]) && !ty.is_variadic() && results.eq(["int", "error"]);
    let ssa = Ssa::of(cx).split();
    for buffer in ssa.locals.variable(ty.params().next().filter(|_| is_writer)?)?.reads() {
        let (parent, child) = context(buffer)?;
        let change = match parent.as_call_of("append") {
            Some(call) => (call.argument(0) == Some(child)).then_some(parent),
            None => assignment_to(parent).filter(|_| parent.tag() == Kind::Index),
        };
        if let Some(change) = change.filter(|_| matches!(ssa.value(buffer), Value::Parameter(_))) {
            flag(cx, change, "io.Writer.Write must not modify the provided buffer, not even temporarily");
        }
    }
    Some(())
}
