//! Lays statements out in blocks. Each block is filled in one go, so its nodes lie side by side.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Block, Contents, End, Graph};
use crate::{BranchKind, Node, NodeKind};

struct Builder<'a, 'p> {
    graph: Graph<'p>,
    current: Block,
    may_return: &'a mut dyn FnMut(Node<'p>) -> bool,
    /// Where branch statements without a label lead from here.
    targets: Targets,
    labels: FxHashMap<&'p str, Targets>,
}

#[derive(Clone, Copy, Default)]
struct Targets {
    on_break: Option<Block>,
    on_continue: Option<Block>,
    on_fallthrough: Option<Block>,
    on_goto: Option<Block>,
}

pub(super) fn graph<'p>(body: Node<'p>, may_return: &mut dyn FnMut(Node<'p>) -> bool) -> Graph<'p> {
    let graph = Graph { blocks: Vec::new(), nodes: Vec::new() };
    let (targets, labels) = Default::default();
    let mut builder = Builder { graph, current: Block::ENTRY, may_return, targets, labels };
    builder.block();
    builder.statement(body, None);
    builder.finish(End::Return(None), []);
    builder.graph
}

impl<'p> Builder<'_, 'p> {
    fn statement(&mut self, node: Node<'p>, label: Option<&'p str>) {
        stacker::maybe_grow(256 << 10, 4 << 20, || match node.kind() {
            NodeKind::Empty | NodeKind::ConstDecl(_) | NodeKind::TypeDecl(_) => {}
            NodeKind::Block(statements) => self.statements(statements),
            NodeKind::VarDecl(specs) => self.graph.nodes.extend(specs),
            NodeKind::Labeled { label, statement } => self.labeled(label, statement),
            NodeKind::ExprStmt(expression) => {
                self.graph.nodes.push(node);
                if matches!(expression.kind(), NodeKind::Call { .. }) && !(self.may_return)(expression) {
                    self.leave(End::Stop(expression), None);
                }
            }
            NodeKind::Return(_) => {
                self.graph.nodes.push(node);
                self.leave(End::Return(Some(node)), None);
            }
            NodeKind::Branch { kind, label } => self.branch(kind, label.and_then(Node::name)),
            NodeKind::If { .. } => self.if_chain(node),
            NodeKind::For { init, cond, post, body } => {
                self.statements(init);
                self.for_loop(cond, post, body, label);
            }
            NodeKind::Range { subject, body, .. } => self.range_loop(node, subject, body, label),
            NodeKind::Switch { init, tag, clauses } => {
                self.statements(init);
                self.switch(tag, clauses, label);
            }
            NodeKind::Select(clauses) => self.select(node, clauses, label),
            _ => self.graph.nodes.push(node),
        })
    }

    fn statements(&mut self, statements: impl IntoIterator<Item = Node<'p>>) {
        statements.into_iter().for_each(|statement| self.statement(statement, None));
    }

    fn labeled(&mut self, label: Node<'p>, statement: Node<'p>) {
        let name = label.name().filter(|&name| name != "_");
        if let Some(name) = name {
            let start = self.start_of(name);
            self.jump(start, start);
        }
        self.statement(statement, name);
    }

    fn branch(&mut self, kind: BranchKind, label: Option<&'p str>) {
        let targets = label.map_or(self.targets, |label| self.labels.get(label).copied().unwrap_or_default());
        let target = match kind {
            BranchKind::Break => targets.on_break,
            BranchKind::Continue => targets.on_continue,
            BranchKind::Fallthrough => targets.on_fallthrough,
            BranchKind::Goto => label.map(|label| self.start_of(label)),
        };
        // In broken code there may be no target, and the path ends here.
        self.leave(End::Jump, target);
    }

    /// All arms of `if … else if … else …` meet in one block, however many they are.
    fn if_chain(&mut self, first: Node<'p>) {
        let (after, mut rest) = (self.block(), Some(first));
        while let Some(NodeKind::If { init, cond, then, otherwise }) = rest.map(Node::kind) {
            self.statements(init);
            let (yes, no) = (self.block(), if otherwise.is_some() { self.block() } else { after });
            self.graph.nodes.push(cond);
            self.finish(End::If(cond), [yes, no]);
            self.enter(yes);
            self.statement(then, None);
            self.jump(after, no);
            rest = otherwise;
        }
        if let Some(last) = rest {
            self.statement(last, None);
            self.jump(after, after);
        }
    }

    fn for_loop(&mut self, cond: Option<Node<'p>>, post: Option<Node<'p>>, body: Node<'p>, label: Option<&'p str>) {
        let (head, inside, after) = (self.block(), self.block(), self.block());
        let next = if post.is_some() { self.block() } else { head };
        self.jump(head, head);
        self.graph.nodes.extend(cond);
        match cond {
            Some(cond) => self.finish(End::If(cond), [inside, after]),
            None => self.finish(End::Forever { after }, [inside]),
        }
        self.enter(inside);
        self.nested([body], label, Targets { on_break: Some(after), on_continue: Some(next), ..self.targets });
        if let Some(post) = post {
            self.jump(next, next);
            self.statement(post, None);
        }
        self.jump(head, after);
    }

    fn range_loop(&mut self, statement: Node<'p>, subject: Node<'p>, body: Node<'p>, label: Option<&'p str>) {
        let (head, inside, after) = (self.block(), self.block(), self.block());
        self.graph.nodes.push(subject);
        self.jump(head, head);
        self.finish(End::Range(statement), [inside, after]);
        self.enter(inside);
        self.graph.blocks[inside.index()].binder = Some(statement);
        self.nested([body], label, Targets { on_break: Some(after), on_continue: Some(head), ..self.targets });
        self.jump(head, after);
    }

    /// The cases are tried in order, and `default` last, wherever it stands.
    fn switch(&mut self, tag: Option<Node<'p>>, clauses: impl IntoIterator<Item = Node<'p>>, label: Option<&'p str>) {
        self.graph.nodes.extend(tag);
        let compares_types = tag.is_some_and(|tag| matches!(tag.kind(), NodeKind::TypeGuard { .. }));
        let (after, mut default, mut bodies) = (self.block(), None, Vec::new());
        for clause in clauses {
            let NodeKind::CaseClause { values, body } = clause.kind() else { continue };
            let start = self.block();
            if values.is_empty() {
                default = Some(start);
            }
            for value in values {
                let next = self.block();
                self.graph.nodes.extend((!compares_types).then_some(value));
                self.finish(tag.map_or(End::If(value), |tag| End::Case { tag, value }), [start, next]);
                self.enter(next);
            }
            bodies.push((start, body));
        }
        self.finish(End::Jump, [default.unwrap_or(after)]);

        let mut bodies = bodies.into_iter().peekable();
        while let Some((start, body)) = bodies.next() {
            let on_fallthrough = bodies.peek().map(|&(next, _)| next);
            self.enter(start);
            self.nested(body, label, Targets { on_break: Some(after), on_fallthrough, ..self.targets });
            self.finish(End::Jump, [after]);
        }
        self.enter(after);
    }

    fn select(&mut self, statement: Node<'p>, clauses: impl IntoIterator<Item = Node<'p>>, label: Option<&'p str>) {
        let (after, mut bodies) = (self.block(), Vec::new());
        for clause in clauses {
            let NodeKind::CommClause { comm, body } = clause.kind() else { continue };
            let start = self.block();
            match comm.map(Node::kind) {
                Some(NodeKind::Assign { right, .. } | NodeKind::Define { right, .. }) => {
                    self.graph.nodes.extend(right);
                    self.graph.blocks[start.index()].binder = comm;
                }
                Some(NodeKind::ExprStmt(receive)) => self.graph.nodes.push(receive),
                _ => self.graph.nodes.extend(comm),
            }
            bodies.push((comm.is_none(), start, body));
        }
        bodies.sort_by_key(|&(is_default, ..)| is_default);
        self.finish(End::Select { statement, after }, bodies.iter().map(|&(_, start, _)| start));

        for (_, start, body) in bodies {
            self.enter(start);
            self.nested(body, label, Targets { on_break: Some(after), ..self.targets });
            self.finish(End::Jump, [after]);
        }
        self.enter(after);
    }

    /// Lays out the body of a loop or clause, which gives `break` and its kin new targets.
    fn nested(&mut self, body: impl IntoIterator<Item = Node<'p>>, label: Option<&'p str>, targets: Targets) {
        if let Some(labeled) = label.and_then(|label| self.labels.get_mut(label)) {
            *labeled = Targets { on_goto: labeled.on_goto, ..targets };
        }
        let outer = std::mem::replace(&mut self.targets, targets);
        self.statements(body);
        self.targets = outer;
    }

    /// The block that starts at a label, which may lie ahead.
    fn start_of(&mut self, label: &'p str) -> Block {
        let start = self.labels.get(label).and_then(|it| it.on_goto).unwrap_or_else(|| self.block());
        self.labels.entry(label).or_default().on_goto = Some(start);
        start
    }

    fn block(&mut self) -> Block {
        self.graph.blocks.push(Contents { binder: None, nodes: 0..0, end: End::Jump, successors: SmallVec::new() });
        Block(self.graph.blocks.len() as u32 - 1)
    }

    fn enter(&mut self, block: Block) {
        let start = self.graph.nodes.len() as u32;
        self.graph.blocks[block.index()].nodes = start..start;
        self.current = block;
    }

    fn finish(&mut self, end: End<'p>, successors: impl IntoIterator<Item = Block>) {
        let block = &mut self.graph.blocks[self.current.index()];
        block.nodes.end = self.graph.nodes.len() as u32;
        (block.end, block.successors) = (end, successors.into_iter().collect());
    }

    /// Ends the current block with a jump to `target`, and goes on to fill `next`.
    fn jump(&mut self, target: Block, next: Block) {
        self.finish(End::Jump, [target]);
        self.enter(next);
    }

    /// Ends the current block. What is written next goes into a block that nothing leads to.
    fn leave(&mut self, end: End<'p>, target: Option<Block>) {
        self.finish(end, target);
        let next = self.block();
        self.enter(next);
    }
}
