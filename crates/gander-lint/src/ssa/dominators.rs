//! Dominators and dominance frontiers of a directed graph.
//!
//! A block *dominates* those to which every path from the root leads through it, itself included. Its *frontier* is
//! where that ends: the blocks that it does not strictly dominate, although it dominates a predecessor.

use std::cell::Cell;

use smallvec::SmallVec;

pub type Block = usize;

/// For each block, some others.
pub(super) type Edges = Vec<SmallVec<[Block; 2]>>;

const NONE: usize = usize::MAX;

pub(super) struct Dominators {
    /// The nearest strict dominator. The root and unreachable blocks have `NONE`.
    parent: Vec<Block>,
    /// A block's place in a preorder walk of the dominator tree, and how many blocks it dominates.
    order: Vec<(usize, usize)>,
}

/// How many more steps may be spent on one function.
pub(super) struct Budget(pub Cell<usize>);

impl Budget {
    pub fn spend(&self, steps: usize) -> Option<()> {
        let left = self.0.get().checked_sub(steps);
        self.0.set(left.unwrap_or(0));
        left.map(drop)
    }
}

impl Dominators {
    /// The Semi-NCA algorithm of Georgiadis, Tarjan and Werneck. It works on depth-first numbers.
    pub fn new(root: Block, successors: &Edges, predecessors: &Edges) -> Self {
        let mut number = vec![NONE; successors.len()];
        let (mut blocks, mut parent, mut stack) = (Vec::new(), Vec::new(), vec![(root, 0)]);
        while let Some((block, from)) = stack.pop() {
            if number[block] == NONE {
                number[block] = blocks.len();
                stack.extend(successors[block].iter().rev().map(|&next| (next, blocks.len())));
                blocks.push(block);
                parent.push(from);
            }
        }

        let mut semi: Vec<usize> = (0..blocks.len()).collect();
        // A forest of the blocks done so far, and the least semidominator on the way to each one's ancestor.
        let (mut ancestor, mut least, mut path) = (parent.clone(), semi.clone(), Vec::new());
        for current in (1..blocks.len()).rev() {
            for from in predecessors[blocks[current]].iter().map(|&it| number[it]).filter(|&it| it != NONE) {
                path.extend(
                    std::iter::successors(Some(from), |&it| Some(ancestor[it]))
                        .take_while(|&it| ancestor[it] > current),
                );
                for link in path.drain(..).rev() {
                    least[link] = least[link].min(least[ancestor[link]]);
                    ancestor[link] = ancestor[ancestor[link]];
                }
                semi[current] = semi[current].min(least[from]);
            }
            least[current] = semi[current];
        }
        for current in 1..blocks.len() {
            while parent[current] > semi[current] {
                parent[current] = parent[parent[current]];
            }
        }
        Self::from_tree(&blocks, &parent, successors.len())
    }

    /// `parent` has indices into `blocks`, each less than its own but for the root's.
    fn from_tree(blocks: &[Block], parent: &[usize], count: usize) -> Self {
        let mut size = vec![1; blocks.len()];
        (1..blocks.len()).rev().for_each(|child| size[parent[child]] += size[child]);
        let mut tree = Dominators { parent: vec![NONE; count], order: vec![(NONE, 0); count] };
        tree.order[blocks[0]] = (0, size[0]);
        let mut next_place = vec![1; blocks.len()];
        for child in 1..blocks.len() {
            let place = next_place[parent[child]];
            next_place[parent[child]] += size[child];
            next_place[child] = place + 1;
            tree.parent[blocks[child]] = blocks[parent[child]];
            tree.order[blocks[child]] = (place, size[child]);
        }
        tree
    }

    /// Sorting by this puts each block right before those that it dominates.
    pub fn place(&self, block: Block) -> usize {
        self.order[block].0
    }

    pub fn dominates(&self, upper: Block, lower: Block) -> bool {
        let (place, size) = self.order[upper];
        self.place(lower).checked_sub(place).is_some_and(|distance| distance < size)
    }

    pub fn frontiers(&self, predecessors: &Edges, budget: &Budget) -> Option<Edges> {
        let mut frontiers = vec![SmallVec::new(); predecessors.len()];
        for (join, incoming) in predecessors.iter().enumerate().filter(|(_, incoming)| incoming.len() > 1) {
            for &(mut runner) in incoming {
                while runner != self.parent[join] && runner != NONE && frontiers[runner].last() != Some(&join) {
                    budget.spend(1)?;
                    frontiers[runner].push(join);
                    runner = self.parent[runner];
                }
            }
        }
        Some(frontiers)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dominator_is_a_block_whose_removal_cuts_off_another() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let count = random.usize(1..14);
            let (mut successors, mut predecessors): (Edges, Edges) =
                (vec![SmallVec::new(); count], vec![SmallVec::new(); count]);
            for _ in 0..random.usize(..3 * count) {
                let (from, to) = (random.usize(..count), random.usize(..count));
                successors[from].push(to);
                predecessors[to].push(from);
            }
            let reached_without = |removed: Block| {
                let (mut reached, mut stack) = (vec![false; count], vec![0]);
                while let Some(block) = stack.pop() {
                    if block != removed && !std::mem::replace(&mut reached[block], true) {
                        stack.extend(&successors[block]);
                    }
                }
                reached
            };
            let (dominators, reachable) = (Dominators::new(0, &successors, &predecessors), reached_without(NONE));
            for upper in 0..count {
                for (lower, is_still_reached) in reached_without(upper).into_iter().enumerate() {
                    assert_eq!(
                        dominators.dominates(upper, lower),
                        reachable[lower] && !is_still_reached,
                        "{successors:?}"
                    );
                }
            }
        }
    }
}
