//! Takes common shapes of syntax apart. Each function looks through parentheses around the node that it is given.

use gander::{BinaryOp, BranchKind, Call, Kind, Node, NodeKind, Nodes, Object, Span, UnaryOp};

/// The node inside any parentheses, labels, expression statements and blocks of one statement.
pub fn bare(mut node: Node<'_>) -> Node<'_> {
    loop {
        node = match node.kind() {
            NodeKind::Paren(inner) | NodeKind::ExprStmt(inner) | NodeKind::Labeled { statement: inner, .. } => inner,
            NodeKind::Block(list) if list.len() == 1 => list.first().unwrap_or(node),
            _ => return node,
        };
    }
}

/// The nearest node around this one that is no pair of parentheses.
pub fn parent_unparen(node: Node<'_>) -> Option<Node<'_>> {
    node.ancestors().find(|ancestor| ancestor.tag() != Kind::Paren)
}

/// The innermost function declaration or literal around a node.
pub fn enclosing_function(node: Node<'_>) -> Option<Node<'_>> {
    node.ancestors().find(|ancestor| matches!(ancestor.tag(), Kind::FuncDecl | Kind::FuncLit))
}

/// `left op right`.
pub fn binary(node: Node<'_>) -> Option<(Node<'_>, BinaryOp, Node<'_>)> {
    let NodeKind::Binary { op, left, right } = node.unparen().kind() else { return None };
    Some((left, op, right))
}

/// The two operands, if the operator is `wanted`.
pub fn operands(node: Node<'_>, wanted: BinaryOp) -> Option<(Node<'_>, Node<'_>)> {
    binary(node).and_then(|(left, op, right)| (op == wanted).then_some((left, right)))
}

/// The operand, if the operator is `wanted`.
pub fn unary(node: Node<'_>, wanted: UnaryOp) -> Option<Node<'_>> {
    let NodeKind::Unary { op, operand } = node.unparen().kind() else { return None };
    (op == wanted).then_some(operand)
}

/// `base.member`.
pub fn selector(node: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    let NodeKind::Selector { base, member } = node.unparen().kind() else { return None };
    Some((base, member))
}

/// `base[index]`.
pub fn index(node: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    let NodeKind::Index { base, indices } = node.unparen().kind() else { return None };
    Some((base, indices.only()?))
}

/// The `x` of `len(x)`.
pub fn length_of(node: Node<'_>) -> Option<Node<'_>> {
    node.as_call_of("len")?.args.only()
}

/// The `x` of `x != nil`.
pub fn checked_for_nil(node: Node<'_>) -> Option<Node<'_>> {
    operands(node, BinaryOp::Ne).and_then(|(checked, nil)| super::is_nil(nil).then_some(checked.unparen()))
}

/// The object of a plain identifier.
pub fn named_object(node: Node<'_>) -> Option<Object<'_>> {
    node.unparen().name().and_then(|_| node.unparen().object())
}

/// `left = right`, with one operand on each side.
pub fn assignment(statement: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    let NodeKind::Assign { left, right } = bare(statement).kind() else { return None };
    left.only().zip(right.only())
}

/// `left := right`, with one operand on each side.
pub fn definition(statement: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    let NodeKind::Define { left, right } = bare(statement).kind() else { return None };
    left.only().zip(right.only())
}

/// The two sides of `=` or `:=`.
pub fn sides(statement: Node<'_>) -> Option<(Nodes<'_>, Nodes<'_>)> {
    match bare(statement).kind() {
        NodeKind::Assign { left, right } | NodeKind::Define { left, right } => Some((left, right)),
        _ => None,
    }
}

/// The `ok` and the `x` of `_, ok := x` or `_, ok = x`.
pub fn presence_test(statement: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    let (left, right) = sides(statement)?;
    let [value, ok] = left.array()?;
    is_blank(value).then_some((ok.unparen(), right.only()?.unparen()))
}

/// The statements of a block or of a clause.
pub fn statements(node: Node<'_>) -> Option<Nodes<'_>> {
    match node.kind() {
        NodeKind::Block(body) | NodeKind::CaseClause { body, .. } | NodeKind::CommClause { body, .. } => Some(body),
        _ => None,
    }
}

/// The [`bare`] statement of a block or clause that has just one.
pub fn only_statement(block: Node<'_>) -> Option<Node<'_>> {
    statements(block)?.only().map(bare)
}

/// The condition and the block of an `if` that has nothing else, or just an empty `else`.
pub fn plain_if(statement: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    let NodeKind::If { init: None, cond, then, otherwise } = bare(statement).kind() else { return None };
    otherwise.is_none_or(is_empty_block).then_some((cond, then))
}

pub fn is_empty_block(statement: Node<'_>) -> bool {
    statement.tag() == Kind::Block && statement.children().is_empty()
}

/// The body of `for { ... }`.
pub fn endless_loop(statement: Node<'_>) -> Option<Node<'_>> {
    let NodeKind::For { init: None, cond: None, post: None, body } = statement.kind() else { return None };
    Some(body)
}

/// The parts of `for counter := 0; counter < limit; counter++ body`, where the `:=` may also be `=`.
pub struct CountedLoop<'p> {
    pub counter: Node<'p>,
    pub declares: bool,
    pub limit: Node<'p>,
    pub body: Node<'p>,
}

pub fn counted_loop(statement: Node<'_>) -> Option<CountedLoop<'_>> {
    let NodeKind::For { init, cond, post, body } = statement.kind() else { return None };
    let NodeKind::IncDec { op: BinaryOp::Add, operand } = post?.kind() else { return None };
    let (counter, start) = definition(init?).or_else(|| assignment(init?))?;
    let (compared, limit) = operands(cond?, BinaryOp::Lt)?;
    let name = counter.unparen().name()?;
    let counts = [compared, operand].iter().all(|node| node.unparen().name() == Some(name));
    let declares = init?.tag() == Kind::Define;
    (counts && super::int_literal(start)? == 0).then_some(CountedLoop { counter, declares, limit, body })
}

/// Whether it is a `break` without a label.
pub fn is_plain_break(statement: Node<'_>) -> bool {
    matches!(statement.kind(), NodeKind::Branch { kind: BranchKind::Break, label: None })
}

pub fn is_blank(node: Node<'_>) -> bool {
    node.unparen().name() == Some("_")
}

/// Whether it is this identifier, with the meaning that the language gives it.
pub fn is_predeclared(node: Node<'_>, name: &str) -> bool {
    node.unparen().name() == Some(name) && node.unparen().object().is_some_and(|object| object.package().is_none())
}

/// Whether the function comes from another package. The package that declares `time.Since` is not told to use it.
pub fn is_imported(call: Call<'_>) -> bool {
    let caller = call.node.file().package().path();
    call.function().and_then(Object::package).is_some_and(|package| package.path() != caller)
}

/// A statement or function without its body, which is what a finding about it marks.
pub fn header(node: Node<'_>) -> Span {
    let start = node.span().start;
    let keyword = |word: &str| start + word.len() as u32;
    let end = |part: Option<Node<'_>>, word| part.map_or(keyword(word), |part| part.span().end);
    let end = match node.kind() {
        NodeKind::If { cond: last, .. }
        | NodeKind::Range { subject: last, .. }
        | NodeKind::FuncDecl { ty: last, .. }
        | NodeKind::FuncLit { ty: last, .. } => last.span().end,
        NodeKind::For { init, cond, post, .. } => end(post.or(cond).or(init), "for"),
        NodeKind::Switch { init, tag, .. } => end(tag.or(init), "switch"),
        NodeKind::CaseClause { .. } | NodeKind::CommClause { .. } => node.anchor() + 1,
        NodeKind::Select(_) => keyword("select"),
        NodeKind::Defer(_) => keyword("defer"),
        _ => node.span().end,
    };
    Span::new(start, end)
}
