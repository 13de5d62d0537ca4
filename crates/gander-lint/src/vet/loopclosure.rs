use gander::analysis::Cx;
use gander::{Kind, Node, NodeKind, Object};

use crate::support::statements;
use crate::vet::common::module_version;

rule! {
    /// A function that outlives its iteration uses a loop variable, in a file for Go 1.21 or older.
    ///
    /// There, all iterations share one variable, so the function sees a later value. The rule looks at a `go`, a
    /// `defer` or an `errgroup.Group.Go` that ends the loop's body, and at subtests that call `t.Parallel`.
    ///
    /// ```go,flagged
    /// //go:build go1.21
    ///
    /// package p
    /// func start(jobs []func()) {
    ///     for _, job := range jobs {
    ///         go func() { job() }()
    ///     }
    /// }
    /// ```
    /// ```go,mended
    /// func start(jobs []func()) {
    ///     for _, job := range jobs {
    ///         go job()
    ///     }
    /// }
    /// ```
    loopclosure, on nodes(&[Kind::For, Kind::Range], captured_variables)
}

fn captured_variables<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    // golangci-lint goes by the module, and does not run the analyzer at all.
    if node.file().go_version() >= 22 || cx.flag("golangci") == Some(true) && module_version(cx.package()) >= 22 {
        return None;
    }
    let (changed, body) = match node.kind() {
        NodeKind::Range { left, body, .. } => (left, body),
        NodeKind::For { post: Some(post), body, .. } => match post.kind() {
            NodeKind::Assign { left, .. } => (left, body),
            NodeKind::Compound { left, .. } | NodeKind::IncDec { operand: left, .. } => {
                return report_uses(cx, &[left.referent()?], body);
            }
            _ => return None,
        },
        _ => return None,
    };
    let variables: Vec<_> = changed.iter().filter_map(|name| name.definition().or(name.referent())).collect();
    report_uses(cx, &variables, body)
}

fn report_uses<'p>(cx: &Cx<'p>, variables: &[Object<'p>], body: Node<'p>) -> Option<()> {
    let started = last_statements(body).into_iter().filter_map(body_run_later);
    let parallel = statements(body)?.iter().filter_map(parallel_part).flatten();
    for node in started.chain(parallel).flat_map(Node::walk) {
        if let Some(variable) = node.referent().filter(|object| variables.contains(object)) {
            cx.report(node, format!("loop variable {} captured by func literal", variable.name()));
        }
    }
    Some(())
}

/// The simple statements that end a path through the block. After any other, the loop might wait for the function.
fn last_statements(block: Node<'_>) -> Vec<Node<'_>> {
    let last = |block| statements(block)?.last();
    let (mut found, mut pending) = (Vec::new(), Vec::from_iter(last(block)));
    while let Some(statement) = pending.pop() {
        match statement.kind() {
            NodeKind::If { then, otherwise, .. } => {
                pending.extend(last(then));
                pending.extend(otherwise.and_then(|it| if it.tag() == Kind::If { Some(it) } else { last(it) }));
            }
            NodeKind::For { body, .. } | NodeKind::Range { body, .. } => pending.extend(last(body)),
            NodeKind::Switch { clauses, .. } | NodeKind::Select(clauses) => {
                pending.extend(clauses.iter().filter_map(last));
            }
            _ => found.push(statement),
        }
    }
    found
}

fn body_run_later(statement: Node<'_>) -> Option<Node<'_>> {
    let function = match statement.kind() {
        NodeKind::Go(call) | NodeKind::Defer(call) => call.as_call()?.callee,
        NodeKind::ExprStmt(call) => call.as_call_of("(*golang.org/x/sync/errgroup.Group).Go")?.args.first()?,
        _ => return None,
    };
    if let NodeKind::FuncLit { body, .. } = function.kind() { Some(body) } else { None }
}

/// What follows `t.Parallel()` in `t.Run(name, func(t *testing.T) {...})`. A label may be a way around that call.
fn parallel_part(statement: Node<'_>) -> Option<Vec<Node<'_>>> {
    let NodeKind::ExprStmt(call) = statement.kind() else { return None };
    let [_, subtest] = call.as_call_of("(*testing.T).Run")?.args.array()?;
    let NodeKind::FuncLit { ty, body } = subtest.kind() else { return None };
    let t = ty.walk().find_map(Node::definition)?;

    let mut after: Option<Vec<_>> = None;
    for mut statement in statements(body)? {
        while let NodeKind::Labeled { statement: inner, .. } = statement.kind() {
            (statement, after) = (inner, None);
        }
        if let Some(after) = &mut after {
            after.push(statement);
        } else if let NodeKind::ExprStmt(call) = statement.kind()
            && call.as_call_of("(*testing.T).Parallel").and_then(|call| call.receiver()?.referent()) == Some(t)
        {
            after = Some(Vec::new());
        }
    }
    after
}
