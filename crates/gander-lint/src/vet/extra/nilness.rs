use gander::analysis::Cx;
use gander::{BinaryOp, Category, File, Kind, Node, NodeKind, SelectionKind, Span, Type, TypeKind, UnaryOp};
use rustc_hash::FxHashMap;

use crate::ssa::{
    Block, Blocks, Conversion, Function, Locals, Source, Ssa, Test, Value, assignment_to, context, converted_by,
    needs_address, stored_literal,
};
use crate::support::{binary, can_be_nil, core_type, ensure, is_blank, is_nil, unary};

rule! {
    /// A value is used in a way that panics or blocks for ever if it is nil, at a place where it must be nil. Or it is compared
    /// with `nil` where the answer is known already.
    ///
    /// The usual causes are `==` in place of `!=`, and checking the wrong variable.
    ///
    /// ```go,flagged
    /// type User struct{ Name string }
    /// func name(u *User) string {
    ///     if u == nil {
    ///         return u.Name
    ///     }
    ///     return ""
    /// }
    /// ```
    /// ```go,mended
    /// type User struct{ Name string }
    /// func name(u *User) string {
    ///     if u != nil {
    ///         return u.Name
    ///     }
    ///     return ""
    /// }
    /// ```
    nilness, on files(certain_nils)
}

fn certain_nils<'p>(cx: &Cx<'p>, file: File<'p>) -> Option<()> {
    let ssa = Ssa::of(cx).strict();
    for declaration in file.declarations().filter(|it| it.tag() == Kind::FuncDecl) {
        let (functions, span) = (ssa.locals.functions(), declaration.span());
        let first = functions.partition_point(|it| it.body.span().start < span.start);
        for function in functions[first..].iter().take_while(|it| it.body.span().start < span.end) {
            check_function(cx, ssa, function);
        }
    }
    Some(())
}

/// An operation that goes wrong if `operand` is nil.
struct Hazard<'p> {
    operand: Node<'p>,
    at: u32,
    message: &'static str,
}

fn check_function<'a, 'p>(cx: &Cx<'p>, ssa: Ssa<'a, 'p>, function: &'a Function<'p>) {
    let may_be_nil = |node| {
        is_nil(node)
            || ssa.locals.named(node).is_some_and(|it| can_be_nil(it.object.ty()))
            || converted_by(node).is_some()
    };
    let (mut hazards, mut meets_nil) = (Vec::new(), false);
    for node in function.nodes() {
        meets_nil |= is_nil(node)
            || node.tag() == Kind::Assert
            || binary(node).is_some_and(|(left, ..)| left.tag() == Kind::Name && may_be_nil(left));
        hazards.extend(hazard(ssa.locals, node).filter(|it| may_be_nil(it.operand.unparen())));
    }
    let starts_as_nil = |it: &Hazard<'p>| ssa.locals.may_hold(it.operand, |_, source| matches!(source, Source::Zero));
    if !meets_nil && !hazards.iter().any(starts_as_nil) {
        return;
    }

    let blocks = ssa.blocks(function);
    let mut by_block = FxHashMap::<Block, Vec<Hazard>>::default();
    hazards.into_iter().for_each(|it| by_block.entry(blocks.of(it.operand)).or_default().push(it));
    let mut facts = Facts { ssa, blocks, known: FxHashMap::default() };
    // The sides of branches that cannot be taken. All that they dominate is passed over.
    let mut impossible: Option<Block> = None;
    let mut is_ruled_out = rustc_hash::FxHashSet::default();
    for block in blocks.in_order() {
        impossible =
            impossible.filter(|&it| blocks.dominates(it, block)).or(is_ruled_out.contains(&block).then_some(block));
        if impossible.is_some() {
            continue;
        }
        for hazard in by_block.remove(&block).into_iter().flatten() {
            if facts.is_nil(switched(ssa, hazard.operand), block) == Some(true) {
                cx.report(Span::at(hazard.at), hazard.message);
            }
        }
        is_ruled_out.extend(facts.learn(cx, block).filter(|&side| !blocks.merges_at_once(side)));
    }
}

struct Facts<'a, 'p> {
    ssa: Ssa<'a, 'p>,
    blocks: &'a Blocks<'p>,
    /// For a value, the blocks under which it is known to be nil or not to be.
    known: FxHashMap<Value<'p>, Vec<(Block, bool)>>,
}

impl<'p> Facts<'_, 'p> {
    /// Notes what the branch at the end of a block finds out. Gives the side that is never taken, if there is one.
    fn learn(&mut self, cx: &Cx<'p>, block: Block) -> Option<Block> {
        let (ssa, test) = (self.ssa, self.blocks.test(block)?);
        let &[yes, no, ..] = self.blocks.successors(block) else { return None };
        let (left, op, right, at) = match test {
            Test::If(condition) => match ssa.value(condition) {
                Value::Expr(it) => binary(it).map(|(left, op, right)| (left, op, right, it.anchor()))?,
                // `v, ok := x.(T)` leaves a zero in `v` when it fails.
                Value::Part(assertion, 1) if assertion.tag() == Kind::Assert => {
                    can_be_nil(assertion.children().last()?.ty()?)
                        .then(|| self.note(Value::Part(assertion, 0), no, true));
                    return None;
                }
                _ => return None,
            },
            Test::Case { tag, value } if tag.tag() != Kind::TypeGuard => (tag, BinaryOp::Eq, value, value.span().start),
            Test::Case { tag, value } if is_nil(value) => {
                (tag.children().last()?, BinaryOp::Eq, value, value.span().start)
            }
            _ => return None,
        };
        let (equal, different, symbol) = match op {
            BinaryOp::Eq => (yes, no, "=="),
            BinaryOp::Ne => (no, yes, "!="),
            _ => return None,
        };
        let is_boxed = |node: Node<'p>, other: Node<'p>| {
            other.ty().is_some_and(Type::is_interface)
                && !is_nil(node)
                && node.ty().is_some_and(|it| !it.is_interface())
        };
        ensure([left, right].iter().any(|it| it.ty().is_some_and(can_be_nil)))?;
        let [(x, x_is_nil), (y, y_is_nil)] = [(left, right), (right, left)].map(|(node, other)| {
            let value = switched(ssa, node);
            (value, if is_boxed(node, other) { Some(false) } else { self.is_nil(value, block) })
        });
        let unknown = match (x_is_nil, y_is_nil) {
            (Some(true), None) => y,
            (None, Some(true)) => x,
            (Some(x), Some(y)) if x || y => {
                let verdict = if (x == y) == (op == BinaryOp::Eq) { "tautological" } else { "impossible" };
                let [left, right] = [x, y].map(|is_nil| if is_nil { "nil" } else { "non-nil" });
                cx.report(Span::at(at), format!("{verdict} condition: {left} {symbol} {right}"));
                return Some(if x == y { different } else { equal });
            }
            _ => return None,
        };
        let widened =
            |&value: &Value<'p>| ssa.conversion(value).filter(|it| is_interface_change(*it)).map(|it| it.operand);
        for value in std::iter::successors(Some(unknown), widened).take(16) {
            self.note(value, equal, true);
            self.note(value, different, false);
        }
        None
    }

    fn note(&mut self, value: Value<'p>, under: Block, is_nil: bool) {
        // In go vet's graph such a side has no block of its own, even if a loop is all that it merges with.
        if !self.blocks.merges_at_once(under) {
            self.known.entry(value).or_default().push((under, is_nil));
        }
    }

    /// Whether a value is nil in a block, if that is known.
    fn is_nil(&self, mut value: Value<'p>, block: Block) -> Option<bool> {
        for _ in 0..16 {
            let mut facts = self.known.get(&value).into_iter().flatten().rev().take(64);
            if let Some(&(_, is_nil)) = facts.find(|&&(under, _)| self.blocks.dominates(under, block)) {
                return Some(is_nil);
            } else if self.ssa.is_nil(value) {
                return Some(true);
            }
            value = match (value, self.ssa.conversion(value)) {
                (_, Some(it)) if it.is_boxing() => return crate::results::is_concrete(it.from).then_some(false),
                (_, Some(it)) if is_interface_change(it) => it.operand,
                // A slice becomes a pointer to an array only if it is long enough.
                (_, Some(it)) if it.from.is_slice() => match it.to.pointee()?.underlying().kind() {
                    TypeKind::Array { len: 0, .. } => it.operand,
                    _ => return (!self.ssa.is_nil(it.operand)).then_some(false),
                },
                (Value::Expr(node), None) => match node.kind() {
                    NodeKind::Slice { base, .. } if !needs_address(base) => self.ssa.value(base),
                    _ => return crate::results::is_fresh(node).then_some(false),
                },
                _ => return None,
            };
        }
        None
    }
}

/// The value of an expression. Where the variable of a type switch keeps its type, it has the value switched on.
fn switched<'p>(ssa: Ssa<'_, 'p>, node: Node<'p>) -> Value<'p> {
    let value = ssa.value(node);
    let write = if let Value::Other(definition) = value { ssa.write(definition) } else { None };
    match write.map(|it| it.statement().kind()) {
        Some(NodeKind::TypeGuard { base, .. }) if base.ty() == node.ty() => ssa.value(base),
        _ => value,
    }
}

fn is_interface_change(conversion: Conversion) -> bool {
    let (from, to) = (conversion.from, conversion.to);
    from.is_interface() && to.is_interface() && !from.underlying().is_identical(to.underlying())
}

/// Whether `index` is the key of a loop over `slice`.
fn is_key_of<'p>(locals: &Locals<'p>, index: Node<'p>, slice: Node<'p>) -> bool {
    let declaration = locals.named(index).map(|key| key.mentions[0].statement().kind());
    matches!(declaration, Some(NodeKind::Range { left, subject, .. })
        if left.first().and_then(Node::object) == index.object() && subject.object() == slice.object())
}

fn hazard<'p>(locals: &Locals<'p>, node: Node<'p>) -> Option<Hazard<'p>> {
    let core = |operand: Node<'p>| Some(core_type(operand.ty()?)?.kind());
    // `(*p).f` and `(*p)[i]` are `p.f` and `p[i]`.
    let pointer_in =
        |base: Node<'p>| unary(base.unparen(), UnaryOp::Star).filter(|_| needs_address(base)).unwrap_or(base);
    let is_alone = || {
        node.ancestors()
            .take(3)
            .find(|it| it.tag() == Kind::Select || it.tag() == Kind::Block)
            .is_none_or(|it| it.tag() == Kind::Block || it.children().len() == 1)
    };
    let (operand, at, message) = match node.kind() {
        NodeKind::Call { callee, args, .. } => {
            let at = node
                .parent()
                .filter(|it| matches!(it.tag(), Kind::Go | Kind::Defer))
                .map_or(node.anchor(), |it| it.span().start);
            match (callee.unparen().kind(), callee.unparen().selection()) {
                _ if node.as_call_of("panic").is_some() => (
                    args.only().filter(|&it| is_nil(it) || it.ty().is_some_and(Type::is_interface))?,
                    at,
                    "panic with nil value",
                ),
                _ if callee.category() == Some(Category::Type) => {
                    let TypeKind::Array { len: 1.., .. } =
                        node.ty().map(|it| it.pointee().unwrap_or(it))?.underlying().kind()
                    else {
                        return None;
                    };
                    let slice = args.only().filter(|&it| matches!(core(it), Some(TypeKind::Slice(_))))?;
                    (slice, at, "nil slice being cast to an array of len > 0 will always panic")
                }
                (NodeKind::Selector { base, .. }, Some(it)) if it.receiver.is_interface() => {
                    (base, at, "nil dereference in dynamic method call")
                }
                _ => (callee, at, "nil dereference in dynamic function call"),
            }
        }
        NodeKind::Selector { base, member } => match node.selection()? {
            it if it.receiver.is_interface() => {
                context(node).filter(|(parent, child)| parent.as_call().is_none_or(|call| call.callee != *child))?;
                (base, member.span().start, "nil dereference in type assertion")
            }
            it if it.path.len() > 1 => (pointer_in(base), node.span().start, "nil dereference in field selection"),
            it if it.kind == SelectionKind::Field => {
                (pointer_in(base), member.span().start, "nil dereference in field selection")
            }
            _ => return None,
        },
        NodeKind::Index { base, indices } => (
            pointer_in(base),
            node.anchor(),
            match core(base)? {
                TypeKind::Slice(_) if is_key_of(locals, indices.only()?, base) => "range of nil slice",
                TypeKind::Slice(_) => "index of nil slice",
                TypeKind::Pointer(_) | TypeKind::Array { .. } => "nil dereference in array index operation",
                TypeKind::Map { .. } => assignment_to(node).map(|_| "nil dereference in map update")?,
                _ => return None,
            },
        ),
        NodeKind::Slice { base, .. } if matches!(core(pointer_in(base))?, TypeKind::Pointer(_)) => {
            (pointer_in(base), node.anchor(), "nil dereference in slice operation")
        }
        NodeKind::Range { left, subject, .. } => match core(subject)? {
            TypeKind::Map { .. } => (subject, node.span().start, "range over nil map"),
            TypeKind::Chan { .. } => (subject, node.span().start, "receive from nil channel"),
            _ if left.get(1).is_none_or(is_blank) => return None,
            TypeKind::Slice(_) => (subject, subject.span().start, "range of nil slice"),
            TypeKind::Pointer(_) => (subject, subject.span().start, "nil dereference in array index operation"),
            _ => return None,
        },
        NodeKind::Assert { base, ty } => {
            let (parent, _) = context(node)?;
            let gives_ok = matches!(parent.kind(), NodeKind::Assign { left, right } | NodeKind::Define { left, right }
                | NodeKind::ValueSpec { names: left, values: right, .. } if left.len() > right.len());
            (!gives_ok).then_some((base, ty.span().start - 1, "nil dereference in type assertion"))?
        }
        NodeKind::Unary { op: UnaryOp::Star, operand } => match assignment_to(node) {
            Some(statement) if statement.tag() == Kind::Assign => {
                (operand, stored_literal(statement).map_or(node.span().start, Node::anchor), "nil dereference in store")
            }
            _ if needs_address(node) && context(node)?.0.tag() != Kind::Unary => return None,
            _ => (operand, node.span().start, "nil dereference in load"),
        },
        NodeKind::Unary { op: UnaryOp::Receive, operand } if is_alone() => {
            (operand, node.span().start, "receive from nil channel")
        }
        NodeKind::Send { channel, .. } if is_alone() => (channel, node.anchor(), "send to nil channel"),
        _ => return None,
    };
    Some(Hazard { operand, at, message })
}
