//! Moves the selected expression into a variable before its statement, where that keeps what the code does.

use gander::{BinaryOp, Category, Edit, File, Kind, Node, NodeKind, Span, TypeKind, UnaryOp};
use rustc_hash::FxHashSet;

use super::{Action, free_name, name_for, statement_around};
use crate::text::margin;

pub fn variable(file: File<'_>, selection: Span) -> Option<Action> {
    let selected = file.text().get(selection.range())?;
    let start = selection.end - selected.trim_ascii_start().len() as u32;
    let span = Span::new(start, start + selected.trim_ascii().len() as u32);
    let value = file.enclosing(span).pop().filter(|node| node.span() == span && node.tag() != Kind::Name)?;
    let keyword = match value.category()? {
        Category::Constant => "const ",
        Category::Value | Category::Variable | Category::MapIndex | Category::CommaOk => "",
        _ => return None,
    };
    let statement = statement_around(value)?;
    let at = statement.span().start;
    // In `if x := f(); x > 0`, `x` is not yet there before the statement.
    let is_too_late = |name: Node| {
        let declared = name.referent().filter(|it| it.path() == Some(file.path())).and_then(|it| it.offset());
        declared.is_some_and(|declared| (at..span.start).contains(&declared))
    };
    let is_moved_out_of_turn = keyword.is_empty() && !is_always_evaluated(value, statement);
    if is_moved_out_of_turn || is_place(value) || value.walk().any(is_too_late) || value.tag() == Kind::Bad {
        return None;
    }
    let is_member =
        |name: Node| name.previous_sibling().is_some() && name.parent().is_some_and(|it| it.tag() == Kind::Selector);
    let names = value.ancestors().last()?.walk().filter(|&node| !is_member(node)).filter_map(Node::name);
    let names: FxHashSet<_> = names.collect();
    let is_taken = |name: &str| file.lookup(name, at).is_some() || names.contains(name);
    let (name, operator) = (free_name(&name_for(value), is_taken), if keyword.is_empty() { ":=" } else { "=" });
    let code = format!("{keyword}{name} {operator} {}\n{}", value.unparen().text(), margin(file.text(), at));
    // One edit, since the expression may be where the statement starts.
    let edit = Edit::replace(Span::new(at, span.end), code + &file.text_of(Span::new(at, span.start)) + &name);
    Some(Action::new(if keyword.is_empty() { "Extract variable" } else { "Extract constant" }, file, [edit]))
}

/// Whether running the statement evaluates `value` exactly once, before the statement has changed anything.
fn is_always_evaluated<'p>(value: Node<'p>, statement: Node<'p>) -> bool {
    let has_effect = |node: Node| {
        node.tag() == Kind::Call
            && node.value().is_none()
            && node.as_call().is_some_and(|call| {
                !matches!(call.callee.category(), Some(Category::Type)) && !call.is("len") && !call.is("cap")
            })
            || matches!(node.kind(), NodeKind::Unary { op: UnaryOp::Receive, .. })
    };
    let earlier =
        statement.walk().take_while(|&node| node != value).filter(|node| node.span().end <= value.span().start);
    let inside = [value].into_iter().chain(value.ancestors()).take_while(|&node| node != statement);
    let is_unconditional = |node: Node<'p>| match node.parent().map(Node::kind) {
        Some(NodeKind::Binary { op: BinaryOp::AndAnd | BinaryOp::OrOr, right, .. }) => node != right,
        Some(NodeKind::If { init, cond, .. }) => {
            Some(node) == init || node == cond && init.is_none_or(|it| it.tag() == Kind::Define)
        }
        Some(NodeKind::Switch { init, tag, .. }) => {
            Some(node) == init || Some(node) == tag && init.is_none_or(|it| it.tag() == Kind::Define)
        }
        Some(NodeKind::For { init, .. }) => Some(node) == init,
        Some(NodeKind::Range { subject, .. }) => node == subject,
        Some(NodeKind::ExprStmt(_) | NodeKind::Go(_) | NodeKind::Defer(_)) => node != value,
        // A `goto` to the label would pass the variable by, and a `select` chooses among its operations.
        Some(NodeKind::Labeled { .. } | NodeKind::CommClause { .. }) => false,
        _ => true,
    };
    inside.clone().all(is_unconditional) && !earlier.into_iter().any(has_effect)
}

/// Whether the code needs the variable itself and not a copy, as in `a[i] = 1`, `&a[i]` and `a[i].Lock()`.
fn is_place(value: Node<'_>) -> bool {
    let outer = [value]
        .into_iter()
        .chain(value.ancestors().take_while(|node| node.tag() == Kind::Paren))
        .last()
        .unwrap_or(value);
    let is_variable = value.category() == Some(Category::Variable);
    match outer.parent().map(Node::kind) {
        Some(NodeKind::Assign { left, .. } | NodeKind::Range { left, .. }) => left.index_of(outer).is_some(),
        Some(NodeKind::Compound { left, .. } | NodeKind::IncDec { operand: left, .. }) => left == outer,
        Some(NodeKind::Unary { op: UnaryOp::Address, .. }) => is_variable,
        Some(NodeKind::Selector { .. }) => {
            is_variable && value.ty().is_some_and(|ty| ty.pointee().is_none() && !ty.is_interface())
        }
        Some(NodeKind::Index { base, .. } | NodeKind::Slice { base, .. }) if base == outer => {
            is_variable && value.ty().is_some_and(|ty| matches!(ty.underlying().kind(), TypeKind::Array { .. }))
        }
        _ => false,
    }
}
