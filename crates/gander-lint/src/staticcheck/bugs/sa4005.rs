use gander::analysis::Cx;
use gander::{Kind, Node, NodeKind};
use rustc_hash::FxHashMap;

use crate::ssa::{Role, Ssa, assignment_to, context, is_address_taken, needs_address};
use crate::support::ensure;

rule! {
    /// A method assigns to a field of its receiver, which is a copy, and never reads the field afterwards.
    ///
    /// For the caller to see the change, the receiver must be a pointer.
    ///
    /// ```go,flagged
    /// type Counter struct{ n int }
    /// func (c Counter) Reset() { c.n = 0 }
    /// ```
    /// ```go,mended
    /// type Counter struct{ n int }
    /// func (c *Counter) Reset() { c.n = 0 }
    /// ```
    SA4005, on nodes(&[Kind::FuncDecl], lost_field_writes)
}

fn lost_field_writes<'p>(cx: &Cx<'p>, function: Node<'p>) -> Option<()> {
    let NodeKind::FuncDecl { receiver: Some(field), body: Some(_), .. } = function.kind() else { return None };
    let object = field.children().first()?.definition().filter(|it| it.ty().is_struct())?;
    let ssa = Ssa::of(cx);
    let receiver = ssa.locals.variable(object)?;
    let field_of =
        |name| context(name).filter(|(parent, _)| needs_address(name) && parent.tag() == Kind::Selector).map(|it| it.0);
    let is_direct = |selector: &Node| selector.selection().is_some_and(|it| it.path.len() == 1);
    receiver
        .reads()
        .filter_map(field_of)
        .find(|&selector| is_direct(&selector) && assignment_to(selector).is_some())?;

    // staticcheck loses sight of a receiver that is assigned, shared, or copied before any field is touched.
    let is_followed = receiver.mentions[1..]
        .iter()
        .all(|it| it.role == Role::Read && !it.is_in_iterator && !is_address_taken(it.node));
    ensure(is_followed && receiver.reads().all(|name| ssa.definition(name).is_none()))?;

    let blocks = ssa.blocks(ssa.locals.function_of(receiver));
    // By the index of the field. What reads the whole receiver has none.
    let (mut reads, mut writes) = (FxHashMap::<_, Vec<u32>>::default(), FxHashMap::<_, Vec<_>>::default());
    for name in receiver.reads() {
        let selector = field_of(name);
        let field = selector.and_then(|it| it.selection()?.path.first().copied());
        let statement = selector.filter(is_direct).and_then(assignment_to);
        if statement.is_none_or(|it| matches!(it.tag(), Kind::Compound | Kind::IncDec)) {
            reads.entry(field).or_default().push(name.span().start);
        }
        if let Some(write) = statement.zip(selector) {
            writes.entry(field).or_default().push(write);
        }
    }
    for (field, writes) in writes {
        let reads = [field, None].into_iter().filter_map(|it| reads.get(&it)).flatten();
        let mut last_reads = FxHashMap::default();
        reads.for_each(|&at| {
            _ = last_reads.entry(blocks.at(at)).and_modify(|last: &mut u32| *last = at.max(*last)).or_insert(at)
        });
        let leads_to_read = blocks.leading_to(last_reads.keys().copied());
        for (statement, selector) in writes {
            let (at, block) = (statement.span().end, blocks.at(statement.span().end));
            let is_read = match last_reads.get(&block) {
                Some(&last) if last > at => true,
                Some(_) if last_reads.len() == 1 => false,
                _ => leads_to_read[block],
            };
            if !is_read && blocks.is_reachable(block) {
                let (owner, field) = (object.ty().object()?.name(), selector.object()?.name());
                cx.report(statement, format!("ineffective assignment to field {owner}.{field}"));
            }
        }
    }
    Some(())
}
