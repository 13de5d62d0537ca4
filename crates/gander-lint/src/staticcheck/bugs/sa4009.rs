use gander::analysis::Cx;
use gander::{File, Kind, Node, NodeKind, Span};

use crate::ssa::{Role, Ssa, Start};

rule! {
    /// A parameter is assigned to before anything has read it, so what the caller passes makes no difference.
    ///
    /// ```go,flagged
    /// import "context"
    /// func run(ctx context.Context) error {
    ///     ctx = context.Background()
    ///     return ctx.Err()
    /// }
    /// ```
    /// ```go,mended
    /// import "context"
    /// func run(ctx context.Context) error {
    ///     return ctx.Err()
    /// }
    /// ```
    SA4009, on files(overwritten_arguments)
}

fn overwritten_arguments<'p>(cx: &Cx<'p>, _: File<'p>) -> Option<()> {
    let ssa = Ssa::of(cx);
    for &(id, write) in ssa.locals.doubtful_writes() {
        let variable = &ssa.locals[id];
        let writes = variable.mentions.iter().filter(|it| it.role == Role::Write);
        if variable.mentions[write].role == Role::Parameter
            && let Some(assignment) = writes
                .map(|it| it.statement())
                .find(|it| matches!(it.tag(), Kind::Assign | Kind::Define | Kind::Compound))
            && let Some(span) = variable.object.span()
            && !is_receiver(span, variable.mentions[write].node)
            && ssa.version_of(id, write).is_some_and(|argument| !ssa.is_ever_used(Start::Version(argument)))
        {
            let name = variable.object.name();
            cx.report(span, format!("argument {name} is overwritten before first use"))
                .related(assignment, format!("assignment to {name}"));
        }
    }
    Some(())
}

fn is_receiver(parameter: Span, body: Node) -> bool {
    matches!(body.parent().map(Node::kind), Some(NodeKind::FuncDecl { name, .. }) if parameter.start < name.span().start)
}
