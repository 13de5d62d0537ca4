//! A function's control-flow graph in the shape that SSA needs.
//!
//! It refines [`Graph`]: `&&` and `||` branch, each side of a branch starts a block of its own, and all paths end in
//! one exit block. Blocks hold no nodes. Instead each stretch of the text belongs to a block.

use std::cell::{Cell, OnceCell};

use gander::analysis::Cx;
use gander::flow::{End, Graph};
use gander::{BinaryOp, Category, Kind, Node, NodeKind, UnaryOp};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::dominators::{Block, Budget, Dominators, Edges};
use crate::never_returns::never_returns;
use crate::support::with_stack;

pub struct Blocks<'p> {
    pub exit: Block,
    /// The reachable blocks that lead to the exit, and how.
    pub exits: Vec<(Block, Exit<'p>)>,
    successors: Edges,
    predecessors: Edges,
    tests: Vec<Option<Test<'p>>>,
    /// The conditions after which control goes to the same place either way.
    idle: FxHashSet<Node<'p>>,
    /// Whether a block does more than jump.
    is_busy: Vec<bool>,
    /// From each offset on, the block that the text belongs to.
    stretches: Vec<(u32, Block)>,
    pub(super) dominators: Dominators,
    pub(super) budget: Budget,
    frontiers: OnceCell<Option<Edges>>,
    controllers: OnceCell<Option<Edges>>,
    in_loop: OnceCell<Vec<bool>>,
}

/// What decides between the two successors of a block. The first is for yes.
#[derive(Clone, Copy)]
pub enum Test<'p> {
    /// A condition without `&&`, `||`, `!` or parentheses around it.
    If(Node<'p>),
    Case {
        tag: Node<'p>,
        value: Node<'p>,
    },
    /// Whether this range loop has another iteration.
    Range(Node<'p>),
}

#[derive(Clone, Copy)]
pub enum Exit<'p> {
    /// By this statement, or else at the closing brace.
    Return(Option<Node<'p>>),
    /// By a call that does not return, or never: `select {}`.
    Stop(Node<'p>),
}

impl<'p> Blocks<'p> {
    pub const ENTRY: Block = 0;

    pub(super) fn new(cx: &Cx<'p>, body: Node<'p>) -> Self {
        let graph = Graph::new(body, |call| !(may_stop(call, body) && never_returns(cx, call)));
        Builder::refine(&graph, false)
    }

    /// The graph as ineffassign sees it: every call returns, every loop may end, and a `select` may do nothing.
    pub fn lenient(body: Node<'p>) -> Self {
        Builder::refine(&Graph::new(body, |_| true), true)
    }

    /// The block in which an expression or simple statement starts.
    pub fn of(&self, node: Node<'p>) -> Block {
        self.at(node.span().start)
    }

    pub fn at(&self, offset: u32) -> Block {
        self.stretches[self.stretches.partition_point(|&(start, _)| start <= offset) - 1].1
    }

    /// The reachable blocks, each right before those that it dominates.
    pub fn in_order(&self) -> Vec<Block> {
        let mut blocks: Vec<_> = (0..self.successors.len()).filter(|&block| self.is_reachable(block)).collect();
        blocks.sort_unstable_by_key(|&block| self.dominators.place(block));
        blocks
    }

    pub fn successors(&self, block: Block) -> &[Block] {
        &self.successors[block]
    }

    /// The reachable ones.
    pub fn predecessors(&self, block: Block) -> &[Block] {
        &self.predecessors[block]
    }

    pub fn test(&self, block: Block) -> Option<Test<'p>> {
        self.tests[block]
    }

    /// The test that `block` is one side of, and whether it is the side for yes.
    pub fn guard(&self, block: Block) -> Option<(Test<'p>, bool)> {
        let &[branch] = self.predecessors(block) else { return None };
        Some((self.test(branch)?, self.successors(branch)[0] == block))
    }

    /// Whether an expression is a condition that decides nothing: `if ok {}`. It is no [`Test`].
    pub fn is_idle(&self, condition: Node<'p>) -> bool {
        self.idle.contains(&condition)
    }

    /// Whether a block leads to one that other paths reach too before anything is done.
    pub fn merges_at_once(&self, block: Block) -> bool {
        let jump = |&from: &Block| self.successors(from).first().copied().filter(|_| !self.is_busy[from]);
        std::iter::successors(Some(block), jump).take(32).any(|next| self.predecessors(next).len() > 1)
    }

    pub fn is_reachable(&self, block: Block) -> bool {
        self.dominates(Self::ENTRY, block)
    }

    /// Whether every path to `lower` passes `upper`.
    pub fn dominates(&self, upper: Block, lower: Block) -> bool {
        self.dominators.dominates(upper, lower)
    }

    /// Whether a path leads from a block back to itself, through a block that every path there passes.
    pub fn is_in_loop(&self, block: Block) -> bool {
        let in_loop = self.in_loop.get_or_init(|| {
            let mut in_loop = vec![false; self.successors.len()];
            for head in self.in_order() {
                let ends = self.predecessors(head).iter().copied().filter(|&end| self.dominates(head, end));
                let ends: Vec<_> = ends.collect();
                in_loop[head] |= !ends.is_empty();
                flood(ends, &self.predecessors, &mut in_loop);
            }
            in_loop
        });
        in_loop[block]
    }

    /// For each block, whether a path of at least one step leads from it to one of `targets`.
    pub fn leading_to(&self, targets: impl IntoIterator<Item = Block>) -> Vec<bool> {
        let mut leads = vec![false; self.successors.len()];
        let starts = targets.into_iter().flat_map(|target| self.predecessors(target)).copied().collect();
        flood(starts, &self.predecessors, &mut leads);
        leads
    }

    pub(super) fn frontiers(&self) -> Option<&Edges> {
        self.frontiers.get_or_init(|| self.dominators.frontiers(&self.predecessors, &self.budget)).as_ref()
    }

    /// For each block, the branches that decide whether it runs: its frontier in the reversed graph.
    pub(super) fn controllers(&self) -> Option<&Edges> {
        let find = || {
            Dominators::new(self.exit, &self.predecessors, &self.successors).frontiers(&self.successors, &self.budget)
        };
        self.controllers.get_or_init(find).as_ref()
    }
}

/// Whether it is worth reading the callee's body to learn that a call does not return. People write nothing after
/// such a call, except to switch off the rest of a test, and give such a function no results.
fn may_stop(call: Node, body: Node) -> bool {
    let ends_an_arm = call.parent().is_some_and(|it| it.next_sibling().is_none() && it.parent() != Some(body));
    (ends_an_arm && call.category() == Some(Category::NoValue)) || is_named_as_if_it_stops(call)
}

pub fn is_named_as_if_it_stops(call: Node) -> bool {
    let Some(callee) = call.children().first().filter(|_| call.tag() == Kind::Call) else { return false };
    let name = if callee.tag() == Kind::Selector { callee.children().last() } else { Some(callee) };
    let stems = ["panic", "Panic", "fatal", "Fatal", "Skip", "FailNow", "Exit", "Goexit", "throw"];
    name.and_then(Node::name).is_some_and(|name| stems.iter().any(|stem| name.starts_with(stem)))
}

/// Marks all that `edges` lead to from `pending`, stopping at what is marked already.
fn flood(mut pending: Vec<Block>, edges: &Edges, marked: &mut [bool]) {
    while let Some(block) = pending.pop() {
        if !std::mem::replace(&mut marked[block], true) {
            pending.extend(&edges[block]);
        }
    }
}

struct Builder<'p> {
    successors: Edges,
    tests: Vec<Option<Test<'p>>>,
    stretches: Vec<(u32, Block)>,
    /// Whether a block does more than jump.
    is_busy: Vec<bool>,
    current: Block,
}

impl<'p> Builder<'p> {
    /// Each block of the graph keeps its number for its first part.
    fn refine(graph: &Graph<'p>, is_lenient: bool) -> Blocks<'p> {
        let (exit, mut exits) = (graph.blocks().len(), Vec::new());
        let (successors, tests) = (vec![SmallVec::new(); exit + 1], vec![None; exit + 1]);
        let mut builder = Builder {
            successors,
            tests,
            stretches: vec![(0, Blocks::ENTRY)],
            is_busy: vec![false; exit + 1],
            current: Blocks::ENTRY,
        };
        for block in graph.blocks() {
            builder.current = block.index();
            if let Some(binder) = graph.binder(block) {
                builder.mark(binder.span().start);
                builder.is_busy[block.index()] = true;
                if binder.tag() != Kind::Range {
                    builder.mark(binder.span().end);
                }
            }
            let end = graph.end(block);
            let steps = graph.nodes(block).iter().filter(|&&node| !matches!(end, End::If(cond) if cond == node));
            steps.for_each(|&node| builder.evaluate(node));

            let mut next: SmallVec<[Block; 2]> = graph.successors(block).iter().map(|it| it.index()).collect();
            match end {
                End::If(cond) => builder.condition(cond, next[0], next[1]),
                End::Case { tag, value } => builder.branch(Test::Case { tag, value }, next[0], next[1]),
                End::Range(statement) => builder.branch(Test::Range(statement), next[0], next[1]),
                _ => {
                    match end {
                        End::Forever { after } if is_lenient => next.push(after.index()),
                        End::Select { statement, after } if is_lenient && !has_default(statement) => {
                            next.push(after.index())
                        }
                        End::Select { statement, .. } if next.is_empty() => {
                            exits.push((builder.current, Exit::Stop(statement)))
                        }
                        End::Stop(call) => exits.push((builder.current, Exit::Stop(call))),
                        End::Return(statement) => exits.push((builder.current, Exit::Return(statement))),
                        _ => {}
                    }
                    builder.successors[builder.current] =
                        if next.is_empty() { SmallVec::from_slice(&[exit]) } else { next };
                }
            }
        }
        let idle = if is_lenient { FxHashSet::default() } else { builder.drop_idle_branches() };
        builder.finish(exit, exits, idle)
    }

    fn drop_idle_branches(&mut self) -> FxHashSet<Node<'p>> {
        let mut idle = FxHashSet::default();
        for block in 0..self.tests.len() {
            let jump = |&from: &Block| match self.successors[from][..] {
                [to] if !self.is_busy[from] => Some(to),
                _ => None,
            };
            let goal = |side: usize| std::iter::successors(Some(self.successors[block][side]), jump).take(32).last();
            if let Some(Test::If(condition)) = self.tests[block]
                && goal(0) == goal(1)
            {
                idle.insert(condition);
                self.tests[block] = None;
                self.successors[block].truncate(1);
            }
        }
        idle
    }

    fn finish(self, exit: Block, mut exits: Vec<(Block, Exit<'p>)>, idle: FxHashSet<Node<'p>>) -> Blocks<'p> {
        let Builder { mut successors, tests, mut stretches, is_busy, .. } = self;
        let count = successors.len();
        stretches.sort_by_key(|&(start, _)| start);

        let (mut reachable, mut predecessors) = (vec![false; count], vec![SmallVec::new(); count]);
        flood(vec![Blocks::ENTRY], &successors, &mut reachable);
        exits.retain(|&(block, _)| reachable[block]);
        for (block, next) in successors.iter_mut().enumerate() {
            next.retain(|_| reachable[block]);
            next.iter().for_each(|&next| predecessors[next].push(block));
        }

        // An endless loop gets an edge to the exit, so that the reversed graph has one root.
        let mut leaves = vec![false; count];
        flood(vec![exit], &predecessors, &mut leaves);
        for block in 0..count {
            if !leaves[block] && predecessors[block].len() > 1 {
                successors[block].push(exit);
                predecessors[exit].push(block);
                flood(vec![block], &predecessors, &mut leaves);
            }
        }

        let dominators = Dominators::new(Blocks::ENTRY, &successors, &predecessors);
        let budget = Budget(Cell::new(2_000_000 + 16 * count));
        let (frontiers, controllers, in_loop) = Default::default();
        Blocks {
            exit,
            exits,
            successors,
            predecessors,
            tests,
            idle,
            is_busy,
            stretches,
            dominators,
            budget,
            frontiers,
            controllers,
            in_loop,
        }
    }

    fn evaluate(&mut self, node: Node<'p>) {
        self.mark(node.span().start);
        self.is_busy[self.current] |= node.tag() != Kind::Return || !node.children().is_empty();
        let mut walk = node.walk();
        while let Some(inner) = walk.next() {
            if inner.tag() == Kind::FuncLit {
                walk.skip_children();
            } else if inner.tag() == Kind::Binary
                && let NodeKind::Binary { op: op @ (BinaryOp::AndAnd | BinaryOp::OrOr), left, right } = inner.kind()
            {
                walk.skip_children();
                let (rest, after) = (self.block(), self.block());
                if op == BinaryOp::AndAnd {
                    self.condition(left, rest, after)
                } else {
                    self.condition(left, after, rest)
                }
                self.current = rest;
                with_stack(|| self.evaluate(right));
                self.successors[self.current].push(after);
                self.current = after;
                self.is_busy[after] = true;
                self.mark(inner.span().end);
            }
        }
    }

    fn condition(&mut self, node: Node<'p>, yes: Block, no: Block) {
        with_stack(|| match node.kind() {
            NodeKind::Paren(inner) => self.condition(inner, yes, no),
            NodeKind::Unary { op: UnaryOp::Not, operand } => self.condition(operand, no, yes),
            NodeKind::Binary { op: op @ (BinaryOp::AndAnd | BinaryOp::OrOr), left, right } => {
                self.mark(node.span().start);
                let rest = self.block();
                if op == BinaryOp::AndAnd {
                    self.condition(left, rest, no)
                } else {
                    self.condition(left, yes, rest)
                }
                self.current = rest;
                self.condition(right, yes, no);
            }
            _ => {
                self.evaluate(node);
                self.branch(Test::If(node), yes, no);
            }
        })
    }

    fn branch(&mut self, test: Test<'p>, yes: Block, no: Block) {
        for target in [yes, no] {
            let side = self.block();
            self.successors[side].push(target);
            self.successors[self.current].push(side);
        }
        self.tests[self.current] = Some(test);
    }

    fn block(&mut self) -> Block {
        self.successors.push(SmallVec::new());
        self.tests.push(None);
        self.is_busy.push(false);
        self.tests.len() - 1
    }

    fn mark(&mut self, offset: u32) {
        self.stretches.push((offset, self.current));
    }
}

fn has_default(select: Node) -> bool {
    select.children().iter().any(|clause| matches!(clause.kind(), NodeKind::CommClause { comm: None, .. }))
}
