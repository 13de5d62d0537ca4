//! What can be told about a variable from its mentions alone, before any graph is built.

use gander::{BinaryOp, BranchKind, Kind, Node, NodeKind, UnaryOp};

use super::{Locals, Mention, Role, Source, Variable, VariableId, is_named_as_if_it_stops};
use crate::support::ensure;

/// How many of the mentions after a write are looked at.
const HORIZON: usize = 12;

impl<'p> Locals<'p> {
    /// The writes of which it is not plain that something reads them, as indices into their variables' mentions.
    pub fn doubtful_writes(&self) -> &[(VariableId, usize)] {
        self.doubts.get_or_init(|| {
            let mut doubts = Vec::new();
            for variable in self.variables() {
                let writes = || variable.mentions.iter().enumerate().filter(|(_, mention)| mention.is_write());
                let doubts_all = self.function_of(variable).has_idle_code;
                // The compiler sees to it that a variable with one write is read.
                if doubts_all || writes().nth(1).is_some() {
                    let doubtful = writes().filter(|&(index, mention)| {
                        mention.role == Role::Write
                            && !matches!(mention.source(), Some(Source::Zero))
                            && (doubts_all || !variable.is_plainly_read(index, |_| false))
                    });
                    doubts.extend(doubtful.map(|(index, _)| (variable.id, index)));
                }
            }
            doubts
        })
    }

    /// False if `node` is surely no local variable that gets its value from a write that `accepts`.
    pub fn may_hold(&self, node: Node<'p>, accepts: impl Fn(&Variable<'p>, Source<'p>) -> bool) -> bool {
        self.named(node).is_some_and(|variable| {
            let is_copy = |source| matches!(source, Source::Expr(value) if self.named(value).is_some());
            // A long list is not searched once for each of its reads.
            variable.mentions.len() > 64
                || variable.mentions.iter().filter_map(|it| it.source()).any(|it| accepts(variable, it) || is_copy(it))
        })
    }
}

impl<'p> Variable<'p> {
    /// Whether the layout of the statements shows a path from a write to a read that is not `ignored`.
    pub fn is_plainly_read(&self, write: usize, ignored: impl Fn(Mention<'p>) -> bool) -> bool {
        self.find_plain_read(write, ignored).is_some()
    }

    /// The source of the last write before a read that all paths to it pass, by the layout of the statements, and
    /// whether no other write lies between them.
    pub fn dominating_source(&self, read: Node<'p>) -> Option<(Source<'p>, bool)> {
        let earlier = self.mentions[..self.read_by(read)?].iter().rev().take(8 * HORIZON).filter(|it| it.is_write());
        let encloses =
            |write: &Mention| scope_of(write.statement()).is_some_and(|it| it.span().end > read.span().start);
        let (skipped, write) = earlier.enumerate().find(|(_, write)| encloses(write))?;
        Some((write.source()?, skipped == 0))
    }

    fn find_plain_read(&self, write: usize, ignored: impl Fn(Mention<'p>) -> bool) -> Option<()> {
        let (mut from, statement) = (self.mentions[write].at, self.mentions[write].statement());
        // Control is within `scope`, and comes to all that follows `from` there.
        let mut scope = scope_of(statement)?;
        if let NodeKind::For { cond, post: Some(post), .. } = scope.kind()
            && post == statement
        {
            let mut earlier = self.mentions[..write].iter().rev().take(HORIZON);
            let cond = cond?.span();
            return earlier.any(|it| (cond.start..cond.end).contains(&it.at) && !ignored(*it)).then_some(());
        }
        for &mention in self.mentions[write + 1..].iter().take(HORIZON).filter(|&&it| !ignored(it)) {
            for _ in 0..HORIZON {
                if mention.at > scope.span().end {
                    let finished = statement_finished_by(scope)?;
                    (from, scope) = (finished.span().end, finished.parent()?);
                }
            }
            let is_in_post = matches!(scope.kind(), NodeKind::For { post: Some(post), .. }
                if (post.span().start..=post.span().end).contains(&mention.at));
            if mention.at > scope.span().end {
                return None;
            } else if mention.at < from || is_in_post || (mention.at == from && mention.is_write()) {
                // It is in another arm, or it does not run next.
                ensure(mention.at != self.mentions[write].at)?;
            } else if mention.is_write() {
                from = optional_statement_around(mention.statement(), scope)?.span().end;
            } else {
                return Some(());
            }
        }
        None
    }
}

/// The block, clause or statement with a header whose rest runs after the statement of a write.
fn scope_of(statement: Node<'_>) -> Option<Node<'_>> {
    match statement.tag() {
        Kind::Block | Kind::Range => Some(statement),
        Kind::ValueSpec => statement.parent()?.parent(),
        _ => statement.parent(),
    }
}

/// The statement after which control goes on when it comes to the end of `scope`, if it surely gets there.
fn statement_finished_by(scope: Node<'_>) -> Option<Node<'_>> {
    let goes_on = |last: Node| match last.kind() {
        NodeKind::If { otherwise, .. } => otherwise.is_none(),
        NodeKind::For { cond, .. } => cond.is_some(),
        _ => !matches!(
            last.tag(),
            Kind::Return | Kind::Branch | Kind::ExprStmt | Kind::Block | Kind::Labeled | Kind::Switch | Kind::Select
        ),
    };
    let statement = match scope.tag() {
        Kind::Block | Kind::CaseClause | Kind::CommClause => {
            ensure(scope.children().last().is_none_or(goes_on))?;
            scope
                .parent()
                .filter(|it| matches!(it.tag(), Kind::If | Kind::For | Kind::Range | Kind::Switch | Kind::Select))?
        }
        _ => scope,
    };
    // An `else if` ends where the `if` around it does, so the next step leaves that too.
    (!matches!(statement.kind(), NodeKind::For { cond: None, .. })).then_some(statement)
}

/// The `if` without an `else`, or the range loop, that stands in `scope` and has `statement` in its body.
fn optional_statement_around<'p>(statement: Node<'p>, scope: Node<'p>) -> Option<Node<'p>> {
    let outer = statement.parent().filter(|it| it.tag() == Kind::Block)?.parent()?;
    let is_optional = matches!(outer.kind(), NodeKind::If { otherwise: None, .. } | NodeKind::Range { .. });
    (is_optional && outer.parent() == Some(scope) && scope.tag() != Kind::If).then_some(outer)
}

/// Whether a statement keeps control from the code that is written after it, or after the statements that it ends.
pub(super) fn cuts_off_code(statement: Node) -> bool {
    if !never_ends(statement) {
        return false;
    }
    let mut last = statement;
    for _ in 0..HORIZON {
        let Some(parent) = last.parent().filter(|it| it.tag() != Kind::FuncDecl) else { return false };
        let is_final = last.next_sibling().is_none();
        last = match parent.kind() {
            NodeKind::Block(_) | NodeKind::CaseClause { .. } | NodeKind::CommClause { .. } if !is_final => return true,
            NodeKind::Block(_)
            | NodeKind::CaseClause { .. }
            | NodeKind::CommClause { .. }
            | NodeKind::Labeled { .. } => parent,
            NodeKind::If { then, .. } if is_final && then != last && then.children().last().is_some_and(never_ends) => {
                parent
            }
            NodeKind::Switch { .. } | NodeKind::Select(_) if is_final && statement.tag() != Kind::Branch => {
                let is_default =
                    |clause: Node| matches!(clause.kind(), NodeKind::CaseClause { values, .. } if values.is_empty());
                let mut clauses =
                    parent.children().iter().filter(|it| matches!(it.tag(), Kind::CaseClause | Kind::CommClause));
                let is_exhaustive = parent.tag() == Kind::Select || parent.children().iter().any(is_default);
                if !(is_exhaustive && clauses.all(|clause| clause.children().last().is_some_and(never_ends))) {
                    return false;
                }
                parent
            }
            _ => return false,
        };
    }
    false
}

fn never_ends(statement: Node) -> bool {
    let is_break = |node: Node| {
        node.tag() == Kind::Branch && matches!(node.kind(), NodeKind::Branch { kind: BranchKind::Break, .. })
    };
    match statement.tag() {
        Kind::Return | Kind::Branch => true,
        Kind::ExprStmt => statement.children().first().is_some_and(is_named_as_if_it_stops),
        Kind::Select => statement.children().is_empty(),
        Kind::For => {
            matches!(statement.kind(), NodeKind::For { cond: None, body, .. } if !body.walk().take(1000).any(is_break))
        }
        _ => false,
    }
}

/// Whether it is an `if` that tests a variable, and may lead to the same place either way: `if ok {}`.
pub(super) fn may_decide_nothing(statement: Node) -> bool {
    let Some(NodeKind::If { mut cond, then, .. }) = (statement.tag() == Kind::If).then(|| statement.kind()) else {
        return false;
    };
    let only_jumps = |it: Node| it.tag() == Kind::Branch || (it.tag() == Kind::Return && it.children().is_empty());
    let is_redundant =
        then.children().only().is_some_and(only_jumps) && statement.next_sibling().is_none_or(only_jumps);
    if !then.children().is_empty() && !is_redundant {
        return false;
    }
    while let NodeKind::Paren(last)
    | NodeKind::Unary { op: UnaryOp::Not, operand: last }
    | NodeKind::Binary { op: BinaryOp::AndAnd | BinaryOp::OrOr, right: last, .. } = cond.kind()
    {
        cond = last;
    }
    cond.tag() == Kind::Name
}
