use gander::analysis::Cx;
use gander::{Call, File, Kind, Node, NodeKind};

use crate::purity::is_pure;
use crate::ssa::{Source, Ssa, Start, flag};
use crate::support::{enclosing_function, ensure, static_callee};

rule! {
    /// A function that only computes a result is called, and the result is thrown away.
    ///
    /// Strings and times are values: their methods and functions return a new one, and leave the old one as it is.
    ///
    /// ```go,flagged
    /// import "strings"
    /// func clean(name string) string {
    ///     strings.TrimSpace(name)
    ///     return name
    /// }
    /// ```
    /// ```go,mended
    /// import "strings"
    /// func clean(name string) string {
    ///     name = strings.TrimSpace(name)
    ///     return name
    /// }
    /// ```
    SA4017, on nodes(&[Kind::ExprStmt], discarded), on files(overwritten)
}

fn discarded<'p>(cx: &Cx<'p>, statement: Node<'p>) -> Option<()> {
    report_if_pure(cx, statement.children().first()?.as_call()?)
}

fn overwritten<'p>(cx: &Cx<'p>, _: File<'p>) -> Option<()> {
    let ssa = Ssa::of(cx);
    for &(id, write) in ssa.locals.doubtful_writes() {
        if let Some(Source::Expr(value)) = ssa.locals[id].mentions[write].source()
            && let Some(call) = value.as_call()
            && !ssa.is_ever_used(Start::Expr(value))
        {
            report_if_pure(cx, call);
        }
    }
    Some(())
}

fn report_if_pure<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let function = static_callee(call).filter(|&function| is_pure(cx, function))?;
    let file = call.node.file();
    // Benchmarks call for the sake of calling, and so do the tests of how much `fmt` allocates.
    let caller =
        enclosing_function(call.node).and_then(|it| it.children().iter().find(|part| part.tag() == Kind::FuncType));
    let takes_benchmark = caller.is_some_and(|ty| {
        matches!(ty.kind(), NodeKind::FuncType { params, .. }
        if params.iter().any(|field| field.children().last().and_then(Node::ty).is_some_and(|ty| ty.is("*testing.B"))))
    });
    let is_exempt =
        (file.is_test() && takes_benchmark) || (file.package().path() == "fmt_test" && function.is("fmt.Sprintf"));
    let message = format!("{} doesn't have side effects and its return value is ignored", function.name());
    ensure(!is_exempt)?;
    flag(cx, call.node, message)
}
