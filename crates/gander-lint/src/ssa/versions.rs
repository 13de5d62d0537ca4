//! The SSA form of one variable: which write or phi each read sees.
//!
//! Phis go on the iterated dominance frontier of the writes, after Cytron and others. The events are then visited in
//! the order of the dominator tree, so the cost follows the variable's own events and not the size of the function.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Block, Blocks};

/// A read or write. Those of one block happen in the order of `at`.
#[derive(Clone, Copy)]
pub struct Event {
    pub block: Block,
    pub at: u32,
    pub access: Access,
    /// Its index in the variable's mentions, if it is one.
    pub mention: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
}

#[derive(Default)]
pub struct Versions {
    pub(super) all: Vec<Version>,
    /// The version that each mention reads or makes.
    pub(super) of_mention: FxHashMap<usize, usize>,
}

pub(super) struct Version {
    pub origin: Origin,
    /// As [`Event::mention`].
    pub reads: SmallVec<[Option<usize>; 1]>,
    /// The phis that have it as an operand.
    pub phis: SmallVec<[usize; 2]>,
    /// Whether something reads it, directly or through phis.
    pub is_live: bool,
}

pub(super) enum Origin {
    Write(Option<usize>),
    /// The operands are in the order of the block's predecessors.
    Phi {
        block: Block,
        operands: SmallVec<[usize; 2]>,
    },
}

/// What happens to the variable at one point.
#[derive(Clone, Copy)]
enum Step {
    Define(usize),
    Read(Option<usize>),
    Operand { phi: usize, position: usize },
}

impl Versions {
    /// The first event is a write that dominates the others. With `splits`, the form has sigmas.
    pub fn new(blocks: &Blocks, events: Vec<Event>, splits: bool) -> Self {
        let mut versions = Versions::default();
        if let Some(phis) = place_phis(blocks, &events, splits) {
            versions.connect(blocks, &events, &phis);
            versions.mark_live();
        }
        versions
    }

    /// Whether a mention is a write that can run and that nothing reads.
    pub fn is_dead(&self, write: usize) -> bool {
        self.of_mention.get(&write).is_some_and(|&version| !self.all[version].is_live)
    }

    fn add(&mut self, origin: Origin) -> usize {
        self.all.push(Version { origin, reads: SmallVec::new(), phis: SmallVec::new(), is_live: false });
        self.all.len() - 1
    }

    fn connect(&mut self, blocks: &Blocks, events: &[Event], phis: &[Block]) {
        let mut steps = Vec::with_capacity(events.len() + 3 * phis.len());
        for &block in phis {
            let incoming = blocks.predecessors(block);
            let phi = self.add(Origin::Phi { block, operands: SmallVec::new() });
            self.all[phi].origin = Origin::Phi { block, operands: SmallVec::from_elem(phi, incoming.len()) };
            steps.push((block, 0, Step::Define(phi)));
            steps.extend(
                incoming.iter().zip(0..).map(|(&from, position)| (from, u32::MAX, Step::Operand { phi, position })),
            );
        }
        for &Event { block, at, access, mention } in events {
            if access == Access::Write {
                let version = self.add(Origin::Write(mention));
                self.of_mention.extend(mention.map(|mention| (mention, version)));
                steps.push((block, at, Step::Define(version)));
            } else {
                steps.push((block, at, Step::Read(mention)));
            }
        }
        steps.sort_by_key(|&(block, at, _)| (blocks.dominators.place(block), at));

        // The versions whose blocks dominate the current one, the latest on top.
        let mut visible: Vec<(Block, usize)> = Vec::new();
        for (block, _, step) in steps {
            while visible.pop_if(|(upper, _)| !blocks.dominates(*upper, block)).is_some() {}
            match (step, visible.last()) {
                (Step::Define(version), _) => visible.push((block, version)),
                (Step::Read(mention), Some(&(_, version))) => {
                    self.all[version].reads.push(mention);
                    self.of_mention.extend(mention.map(|mention| (mention, version)));
                }
                (Step::Operand { phi, position }, Some(&(_, version))) => {
                    self.all[version].phis.push(phi);
                    if let Origin::Phi { operands, .. } = &mut self.all[phi].origin {
                        operands[position] = version;
                    }
                }
                (_, None) => {}
            }
        }
    }

    fn mark_live(&mut self) {
        let mut pending: Vec<_> = (0..self.all.len()).filter(|&it| !self.all[it].reads.is_empty()).collect();
        while let Some(index) = pending.pop() {
            let version = &mut self.all[index];
            if !std::mem::replace(&mut version.is_live, true)
                && let Origin::Phi { operands, .. } = &version.origin
            {
                pending.extend(operands);
            }
        }
    }
}

/// The blocks that start with a phi or a sigma. Absent if the function's budget runs out.
fn place_phis(blocks: &Blocks, events: &[Event], splits: bool) -> Option<Vec<Block>> {
    let home = events.first()?.block;
    let blocks_with = |access| events.iter().filter(move |event| event.access == access).map(|event| event.block);
    let mut writers: Vec<_> = blocks_with(Access::Write).filter(|&block| block != home).collect();
    let mut readers: Vec<_> = blocks_with(Access::Read).filter(|_| splits).collect();
    let is_returned = blocks_with(Access::Read).any(|block| block == blocks.exit);
    let is_in_scope = |block| block != home && blocks.dominates(home, block) && (block != blocks.exit || is_returned);

    let (mut phis, mut has_phi, mut is_split) = (Vec::new(), FxHashSet::default(), FxHashSet::default());
    while !(writers.is_empty() && readers.is_empty()) {
        let known = phis.len();
        if let Some(writer) = writers.pop() {
            let joins = &blocks.frontiers()?[writer];
            blocks.budget.spend(joins.len())?;
            phis.extend(joins.iter().filter(|&&join| is_in_scope(join) && has_phi.insert(join)));
        } else if let Some(reader) = readers.pop() {
            let branches = &blocks.controllers()?[reader];
            blocks.budget.spend(branches.len())?;
            for &branch in branches.iter().filter(|&&it| blocks.dominates(home, it) && is_split.insert(it)) {
                let sides = blocks.successors(branch).iter().filter(|&&side| blocks.predecessors(side).len() == 1);
                phis.extend(sides.filter(|&&side| is_in_scope(side) && has_phi.insert(side)));
            }
        }
        // A phi writes in its own block, and reads in those before it.
        for &block in &phis[known..] {
            blocks.budget.spend(blocks.predecessors(block).len())?;
            writers.push(block);
            readers.extend(blocks.predecessors(block).iter().filter(|_| splits));
        }
    }
    Some(phis)
}
