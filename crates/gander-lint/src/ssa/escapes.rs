//! Finds where a variable lives in memory, and so has no versions: from wherever its address is taken or a closure
//! shares it.

use gander::{Kind, Node, NodeKind, SelectionKind, Type, UnaryOp};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Access, Block, Blocks, Event, Function, Mention, Role, Variable, context};
use crate::support::ensure;

/// The reads and writes of a variable while it is not in memory. Moving there counts as a read.
pub(super) fn events<'p>(
    function: &Function<'p>,
    variable: &Variable<'p>,
    blocks: &Blocks<'p>,
    is_strict: bool,
) -> Option<Vec<Event>> {
    // A deferred call may recover from a panic anywhere, and the results are then returned as they are.
    if variable.is_result() && function.first_defer.is_some() {
        return None;
    }
    let mut events = Vec::with_capacity(variable.mentions.len());
    // The first escape in each block.
    let mut escapes: FxHashMap<Block, u32> = FxHashMap::default();
    for (index, &mention) in variable.mentions.iter().enumerate() {
        let block = blocks.at(mention.at);
        if mention.is_in_constant || !blocks.is_reachable(block) {
            continue;
        } else if is_escape(mention) {
            escapes.entry(block).or_insert(mention.at);
        } else if !escapes.contains_key(&block) {
            let access = if mention.is_write() { Access::Write } else { Access::Read };
            events.push(Event { block, at: mention.at, access, mention: Some(index) });
        }
    }
    let unseen_read = |block, at| Event { block, at, access: Access::Read, mention: None };
    if variable.is_result() {
        events.push(unseen_read(blocks.exit, 0));
    }
    if escapes.is_empty() {
        return Some(events);
    }

    let has_read = |events: &[Event]| events.iter().any(|event| event.access == Access::Read);
    ensure(!is_strict && has_read(&events))?;
    let (home, in_memory) = (events[0].block, blocks_after(escapes.keys().copied(), blocks)?);
    events.retain(|event| !in_memory.contains(&event.block));
    ensure(!in_memory.contains(&home) && has_read(&events))?;

    events.extend(
        escapes.iter().filter(|(block, _)| !in_memory.contains(block)).map(|(&block, &at)| unseen_read(block, at)),
    );
    for &block in &in_memory {
        let others =
            blocks.predecessors(block).iter().filter(|it| !in_memory.contains(it) && !escapes.contains_key(it));
        blocks.budget.spend(blocks.predecessors(block).len())?;
        events.extend(others.filter(|&&it| blocks.dominates(home, it)).map(|&it| unseen_read(it, u32::MAX)));
    }
    Some(events)
}

fn blocks_after(starts: impl Iterator<Item = Block>, blocks: &Blocks) -> Option<FxHashSet<Block>> {
    let (mut pending, mut after): (Vec<_>, _) = (starts.collect(), FxHashSet::default());
    while let Some(block) = pending.pop() {
        blocks.budget.spend(1)?;
        pending.extend(blocks.successors(block).iter().filter(|&&next| after.insert(next)));
    }
    Some(after)
}

fn is_escape(mention: Mention) -> bool {
    mention.is_in_iterator
        || mention.role == Role::Capture
        || (mention.role == Role::Read && needs_address(mention.node))
}

/// Whether the expression around a variable works on its address: `&x`, a field, an element of an array, or a method
/// with a pointer receiver.
pub fn needs_address(name: Node) -> bool {
    let Some((parent, child)) = context(name) else { return false };
    let is_array = || name.ty().is_some_and(Type::is_array);
    match parent.kind() {
        NodeKind::Unary { op, .. } => op == UnaryOp::Address,
        NodeKind::Index { base, .. } | NodeKind::Slice { base, .. } => base == child && is_array(),
        NodeKind::Selector { .. } => parent.selection().is_some_and(|selection| {
            let wants_pointer = || parent.object().and_then(|it| it.receiver()?.ty().pointee()).is_some();
            !selection.indirect
                && selection.receiver.pointee().is_none()
                && (selection.kind == SelectionKind::Field || wants_pointer())
        }),
        _ => false,
    }
}

/// Whether a pointer to a variable or to a part of it is made that may outlive the expression: `&x.f`, `x.a[:]`,
/// `x.f.PointerMethod()`.
pub fn is_address_taken(mut node: Node) -> bool {
    while needs_address(node)
        && let Some((parent, _)) = context(node)
    {
        if parent.tag() != Kind::Index && parent.selection().is_none_or(|it| it.kind != SelectionKind::Field) {
            return true;
        }
        node = parent;
    }
    false
}
