use gander::analysis::Cx;
use gander::{File, Kind, Node, NodeKind};

use crate::ssa::{Mention, Role, Ssa, Start, Variable, assignee};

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
    let is_copied = |it: Mention<'p>| assignee(it.node).is_some_and(|target| ssa.locals.named(target).is_some());
    for variable in ssa.locals.variables().iter().filter(|it| it.mentions[0].role == Role::Parameter) {
        let mut writes = variable.mentions.iter().filter(|it| it.role == Role::Write).map(|it| it.statement());
        if let Some(assignment) = writes.find(|it| matches!(it.tag(), Kind::Assign | Kind::Define | Kind::Compound))
            && (ssa.locals.function_of(variable).has_idle_code || !variable.is_plainly_read(0, is_copied))
            && !is_receiver(variable)
            && ssa.version_of(variable.id, 0).is_some_and(|argument| !ssa.is_ever_used(Start::Version(argument)))
        {
            let name = variable.object.name();
            cx.report(variable.object, format!("argument {name} is overwritten before first use"))
                .related(assignment, format!("assignment to {name}"));
        }
    }
    Some(())
}

fn is_receiver(parameter: &Variable) -> bool {
    let function = parameter.mentions[0].node.parent().map(Node::kind);
    matches!(function, Some(NodeKind::FuncDecl { name, .. }) if parameter.object.offset() < Some(name.span().start))
}
