use gander::analysis::Cx;
use gander::{Kind, Node, NodeKind};

use crate::ssa::{Ssa, site};
use crate::support::{ensure, static_callee};

rule! {
    /// A function calls itself on every path, so it never ends. Go does not turn such calls into loops: the stack overflows.
    ///
    /// ```go,flagged
    /// type Celsius float64
    /// func (c Celsius) String() string { return c.String() + " °C" }
    /// ```
    /// ```go,mended
    /// import "fmt"
    /// type Celsius float64
    /// func (c Celsius) String() string { return fmt.Sprint(float64(c), " °C") }
    /// ```
    SA5007, on nodes(&[Kind::Call], endless_recursion)
}

fn endless_recursion<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let call = node.as_call()?;
    let callee = call.function().filter(|it| it.offset().is_some_and(|offset| offset < node.span().start))?;
    let ssa = Ssa::of(cx);
    let function = ssa.locals.function_around(node)?;
    let NodeKind::FuncDecl { name, type_params, .. } = function.body.parent()?.kind() else { return None };
    ensure(callee.offset() == Some(name.span().start) && name.definition() == static_callee(call))?;
    ensure(type_params.is_empty() && site(call).tag() != Kind::Go)?;

    let blocks = ssa.blocks(function);
    ensure(blocks.dominates(blocks.of(node), blocks.exit))?;
    cx.report(site(call), "infinite recursive call");
    Some(())
}
