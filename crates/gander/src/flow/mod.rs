//! The control-flow graph of a function body.
//!
//! ```
//! use gander::flow::{End, Graph};
//! use gander::{NodeKind, Program};
//!
//! let program = Program::from_sources([("p.go", "package p\nfunc f(b bool) { if b { return }; for {} }")])?;
//! let function = program.file("p.go").and_then(|file| file.declarations().next()).unwrap();
//! let NodeKind::FuncDecl { body: Some(body), .. } = function.kind() else { unreachable!() };
//!
//! let graph = Graph::new(body, |_call| true);
//! let ends = graph.reachable().into_iter().map(|block| graph.end(block));
//! assert_eq!(ends.filter(|end| matches!(end, End::Return(_))).count(), 1);
//! # Ok::<(), gander::Error>(())
//! ```

mod build;

use std::ops::Range;

use smallvec::SmallVec;

use crate::Node;

/// The ways in which control can pass through one function body.
///
/// Expressions are not taken apart: `a && b` is one condition, and a function literal is one operand, whose body
/// has a graph of its own. Code that never runs has blocks too, which no path from the entry reaches.
pub struct Graph<'p> {
    blocks: Vec<Contents<'p>>,
    nodes: Vec<Node<'p>>,
}

/// A basic block of a [`Graph`]: nodes that run one after another, and then an [`End`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Block(u32);

/// How control leaves a block. An expression that decides it is also the block's last node.
#[derive(Clone, Copy, Debug)]
pub enum End<'p> {
    /// To the one successor.
    Jump,
    /// To the first successor if the condition holds, or else to the second. Also a case of a switch without a tag.
    If(Node<'p>),
    /// To the first successor if the tag equals `value`, or else to the second. In a type switch the tag is the
    /// guard, and `value` is a type or `nil`, which is not among the block's nodes.
    Case { tag: Node<'p>, value: Node<'p> },
    /// To the first successor for another iteration of this range loop, or else to the second.
    Range(Node<'p>),
    /// Into the body of a `for` without a condition, the one successor. Only a `break` leads to `after`.
    Forever { after: Block },
    /// To one of the clauses of a `select`, of which `default` is last. There may be none.
    Select { statement: Node<'p>, after: Block },
    /// Out of the function, by this statement or else at the closing brace.
    Return(Option<Node<'p>>),
    /// Nowhere, for this call does not return.
    Stop(Node<'p>),
}

struct Contents<'p> {
    binder: Option<Node<'p>>,
    nodes: Range<u32>,
    end: End<'p>,
    successors: SmallVec<[Block; 2]>,
}

impl Block {
    pub const ENTRY: Block = Block(0);

    /// Blocks are numbered from zero without gaps, so this can index a table.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl<'p> Graph<'p> {
    /// `may_return` is asked about each call that stands as a statement, even one of `panic`.
    pub fn new(body: Node<'p>, mut may_return: impl FnMut(Node<'p>) -> bool) -> Self {
        build::graph(body, &mut may_return)
    }

    /// All blocks, the entry first.
    pub fn blocks(&self) -> impl ExactSizeIterator<Item = Block> + use<> {
        (0..self.blocks.len() as u32).map(Block)
    }

    /// The blocks that some path from the entry reaches, nearest first.
    pub fn reachable(&self) -> Vec<Block> {
        let (mut found, mut seen) = (vec![Block::ENTRY], vec![false; self.blocks.len()]);
        seen[Block::ENTRY.index()] = true;
        let mut next = 0;
        while let Some(&block) = found.get(next) {
            found.extend(self.successors(block).iter().filter(|it| !std::mem::replace(&mut seen[it.index()], true)));
            next += 1;
        }
        found
    }

    /// What runs in a block, in order: simple statements, `go`, `defer` and `return`, the lines of a `var`
    /// declaration, and the expressions in the headers of statements and clauses.
    ///
    /// A `select` evaluates its operands before it chooses. So the block that it ends has the send statement or the
    /// receive expression of each clause.
    pub fn nodes(&self, block: Block) -> &[Node<'p>] {
        let nodes = &self.blocks[block.index()].nodes;
        &self.nodes[nodes.start as usize..nodes.end as usize]
    }

    /// What assigns variables as the block is entered: a range loop, or the `v, ok = <-c` of a `select` clause.
    pub fn binder(&self, block: Block) -> Option<Node<'p>> {
        self.blocks[block.index()].binder
    }

    pub fn end(&self, block: Block) -> End<'p> {
        self.blocks[block.index()].end
    }

    /// In the order that [`End`] gives.
    pub fn successors(&self, block: Block) -> &[Block] {
        &self.blocks[block.index()].successors
    }
}
