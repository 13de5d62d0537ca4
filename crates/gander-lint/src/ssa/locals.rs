//! The functions of a file and their variables, with every mention of each, found in one walk.

use std::cell::OnceCell;
use std::ops::{Index, Range};

use gander::{File, Kind, Node, NodeKind, Object, ObjectKind, Span, Walk};
use rustc_hash::FxHashMap;

use super::glance::{cuts_off_code, may_decide_nothing};
use super::{Blocks, Mention, Role, Versions, context};
use crate::support::core_type;

#[derive(Default)]
pub struct Locals<'p> {
    functions: Vec<Function<'p>>,
    variables: Vec<Variable<'p>>,
    by_object: FxHashMap<Object<'p>, VariableId>,
    /// From each offset on, which function is the innermost.
    stretches: Vec<(u32, Option<usize>)>,
    pub(super) doubts: OnceCell<Vec<(VariableId, usize)>>,
}

gander::memo!(Locals<'p>);

/// A declared function or a literal. The literals inside it are functions of their own.
pub struct Function<'p> {
    pub body: Node<'p>,
    results: Range<u32>,
    /// The offset at which its first `defer` ends.
    pub first_defer: Option<u32>,
    /// Whether a read may count for nothing: it follows a `return` or `t.Skip()`, it lies in a constant such as
    /// `len(array)`, or it is a condition that decides nothing.
    pub has_idle_code: bool,
    pub(super) blocks: OnceCell<Blocks<'p>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct VariableId(u32);

pub struct Variable<'p> {
    pub id: VariableId,
    pub object: Object<'p>,
    function: usize,
    /// By [`Mention::at`]. The first is the write that declares it.
    pub mentions: Vec<Mention<'p>>,
    /// One for each form.
    pub(super) versions: [OnceCell<Box<Versions>>; 3],
}

impl<'p> Locals<'p> {
    pub fn of_file(file: File<'p>) -> Self {
        Collector::default().collect(file.walk())
    }

    /// For a summary, whose body may have no declaration around it.
    pub fn of_body(function: Object<'p>, body: Node<'p>) -> Self {
        let mut collector = Collector::default();
        collector.open(body, function.receiver(), Some(function.ty()));
        collector.collect(body.walk())
    }

    /// In source order.
    pub fn functions(&self) -> &[Function<'p>] {
        &self.functions
    }

    pub fn variables(&self) -> &[Variable<'p>] {
        &self.variables
    }

    pub fn function_around(&self, node: Node<'p>) -> Option<&Function<'p>> {
        let after = self.stretches.partition_point(|&(start, _)| start <= node.span().start);
        Some(&self.functions[self.stretches[after.checked_sub(1)?].1?])
    }

    pub fn function_of(&self, variable: &Variable<'p>) -> &Function<'p> {
        &self.functions[variable.function]
    }

    pub fn variable(&self, object: Object<'p>) -> Option<&Variable<'p>> {
        self.by_object.get(&object).map(|&id| &self[id])
    }

    /// The local variable that an expression is the name of.
    pub fn named(&self, node: Node<'p>) -> Option<&Variable<'p>> {
        self.variable(Some(node.unparen()).filter(|name| name.tag() == Kind::Name)?.object()?)
    }
}

impl<'p> Index<VariableId> for Locals<'p> {
    type Output = Variable<'p>;

    fn index(&self, id: VariableId) -> &Variable<'p> {
        &self.variables[id.0 as usize]
    }
}

impl<'p> Function<'p> {
    /// The nodes of its body, without those inside function literals.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'p>> + use<'p> {
        own_nodes(self.body)
    }
}

pub fn own_nodes(body: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let mut walk = body.walk();
    std::iter::from_fn(move || {
        walk.next().inspect(|node| _ = (node.tag() == Kind::FuncLit).then(|| walk.skip_children()))
    })
}

impl<'p> Variable<'p> {
    pub fn is_result(&self) -> bool {
        self.mentions[0].role == Role::Result
    }

    /// The index of the mention by which `name` reads it. A function literal's mentions have none.
    pub fn read_by(&self, name: Node<'p>) -> Option<usize> {
        self.find(name, name.span().start, Role::Read)
    }

    /// The same for a name that is assigned to.
    pub fn written_by(&self, name: Node<'p>) -> Option<usize> {
        self.find(name, context(name)?.0.span().end, Role::Write)
    }

    /// The expressions that read it.
    pub fn reads(&self) -> impl Iterator<Item = Node<'p>> {
        self.mentions.iter().filter(|it| it.role == Role::Read && it.node.tag() == Kind::Name).map(|it| it.node)
    }

    pub fn find(&self, node: Node<'p>, at: u32, role: Role) -> Option<usize> {
        let first = self.mentions.partition_point(|mention| mention.at < at);
        let mut candidates = self.mentions[first..].iter().take_while(|mention| mention.at == at);
        Some(first + candidates.position(|mention| mention.node == node && mention.role == role)?)
    }
}

#[derive(Default)]
struct Collector<'p> {
    locals: Locals<'p>,
    /// The functions around the current node, outermost first, each with the offset at which it ends.
    open: Vec<(usize, u32)>,
    /// The loops over functions around it, each as its start and the span of its body.
    iterators: Vec<(u32, Span)>,
    /// The end of the last call that is a constant.
    constant_until: u32,
}

impl<'p> Collector<'p> {
    fn collect(mut self, nodes: Walk<'p>) -> Locals<'p> {
        for node in nodes {
            match node.tag() {
                Kind::Name => _ = self.name(node),
                Kind::FuncDecl | Kind::FuncLit => self.function(node),
                Kind::Call if node.value().is_some() => self.constant_until = self.constant_until.max(node.span().end),
                Kind::Return | Kind::Branch | Kind::ExprStmt | Kind::Defer => self.statement(node),
                Kind::If | Kind::For | Kind::Range | Kind::Select => self.statement(node),
                _ => {}
            }
        }
        self.close_before(u32::MAX);
        self.locals
    }

    fn function(&mut self, node: Node<'p>) {
        self.close_before(node.span().start);
        match node.kind() {
            NodeKind::FuncLit { body, .. } => self.open(body, None, node.ty()),
            NodeKind::FuncDecl { receiver, name, body: Some(body), .. } => {
                let receiver = receiver.and_then(|field| field.children().first()?.definition());
                self.open(body, receiver, name.ty());
            }
            _ => {}
        }
    }

    fn open(&mut self, body: Node<'p>, receiver: Option<Object<'p>>, ty: Option<gander::Type<'p>>) {
        let (index, span) = (self.locals.functions.len(), body.span());
        self.open.push((index, span.end));
        self.locals.stretches.push((span.start, Some(index)));
        let entry = |role| Mention { node: body, at: span.start, role, is_in_iterator: false, is_in_constant: false };
        let parameters = receiver.into_iter().chain(ty.into_iter().flat_map(gander::Type::params));
        for parameter in parameters.filter(|it| !matches!(it.name(), "" | "_")) {
            self.declare(parameter, index, entry(Role::Parameter));
        }
        let first = self.locals.variables.len() as u32;
        for result in ty.into_iter().flat_map(gander::Type::results).filter(|it| !it.name().is_empty()) {
            self.declare(result, index, entry(Role::Result));
        }
        let (results, blocks) = (first..self.locals.variables.len() as u32, OnceCell::new());
        self.locals.functions.push(Function { body, results, first_defer: None, has_idle_code: false, blocks });
    }

    /// Leaves what ends at or before `offset`, and gives the function that is then the innermost.
    fn close_before(&mut self, offset: u32) -> Option<usize> {
        while let Some((_, end)) = self.open.pop_if(|(_, end)| *end <= offset) {
            self.locals.stretches.push((end, self.open.last().map(|&(outer, _)| outer)));
        }
        while self.iterators.pop_if(|(_, body)| body.end <= offset).is_some() {}
        self.open.last().map(|&(function, _)| function)
    }

    fn statement(&mut self, node: Node<'p>) {
        let span = node.span();
        let Some(index) = self.close_before(span.start) else { return };
        let function = &mut self.locals.functions[index];
        function.has_idle_code = function.has_idle_code || cuts_off_code(node) || may_decide_nothing(node);
        match node.tag() {
            Kind::Return => {
                let values = node.children();
                for (position, result) in (0..).zip(function.results.clone()) {
                    let roles = (!values.is_empty()).then_some(Role::Return(position)).into_iter().chain([Role::Read]);
                    roles.for_each(|role| self.mention(VariableId(result), node, span.end, role));
                }
            }
            Kind::Defer => _ = function.first_defer.get_or_insert(span.end),
            Kind::Range => {
                if let NodeKind::Range { subject, body, .. } = node.kind()
                    && subject.ty().and_then(core_type).and_then(gander::Type::signature).is_some()
                {
                    self.iterators.push((span.start, body.span()));
                }
            }
            _ => {}
        }
    }

    fn name(&mut self, name: Node<'p>) -> Option<()> {
        let (parent, child) = context(name)?;
        if parent.tag() == Kind::Selector && child.previous_sibling().is_some() {
            return None;
        }
        let Some(object) = name.referent() else { return self.declared_name(name) };
        let id = *self.locals.by_object.get(&object)?;
        let (start, owner) = (name.span().start, self.locals[id].function);
        if self.close_before(start)? != owner {
            let literal = self.open.get(self.open.partition_point(|&(function, _)| function <= owner))?.0;
            let literal = self.locals.functions[literal].body.parent()?;
            let mut latest = self.locals[id].mentions.iter().rev().take_while(|it| it.at >= literal.span().start);
            if !latest.any(|it| it.node == literal) {
                self.mention(id, literal, literal.span().start, Role::Capture);
            }
            return None;
        }
        self.locals.functions[owner].has_idle_code |= start < self.constant_until;

        let (is_read, is_written) = match parent.tag() {
            Kind::Assign | Kind::Define => (start > parent.anchor(), start < parent.anchor()),
            Kind::Compound | Kind::IncDec => (true, child.previous_sibling().is_none()),
            Kind::Range => {
                let is_subject = matches!(parent.kind(), NodeKind::Range { subject, .. } if subject == child);
                (is_subject, !is_subject)
            }
            _ => (true, false),
        };
        if is_read {
            self.mention(id, name, start, Role::Read);
        }
        if is_written {
            self.mention(id, name, moment_of_write(name, parent), Role::Write);
        }
        Some(())
    }

    fn declared_name(&mut self, name: Node<'p>) -> Option<()> {
        let parent = name.parent()?;
        let object = match parent.tag() {
            Kind::Define | Kind::ValueSpec | Kind::Range => name.definition()?,
            Kind::TypeGuard => name.definition().or_else(|| parent.next_sibling()?.implicit())?,
            _ => return None,
        };
        let function = self.close_before(name.span().start)?;
        if object.kind() == ObjectKind::Var && object.name() != "_" {
            let at = moment_of_write(name, parent);
            self.declare(
                object,
                function,
                Mention { node: name, at, role: Role::Write, is_in_iterator: false, is_in_constant: false },
            );
        }
        Some(())
    }

    fn declare(&mut self, object: Object<'p>, function: usize, first: Mention<'p>) {
        let id = VariableId(self.locals.variables.len() as u32);
        let mut mentions = Vec::with_capacity(4);
        mentions.push(first);
        self.locals.variables.push(Variable { id, object, function, mentions, versions: Default::default() });
        self.locals.by_object.insert(object, id);
    }

    fn mention(&mut self, id: VariableId, node: Node<'p>, at: u32, role: Role) {
        let mentions = &mut self.locals.variables[id.0 as usize].mentions;
        let is_in_iterator =
            self.iterators.last().is_some_and(|&(start, body)| mentions[0].at <= start && body.start <= at);
        // Only the writes of the statement at hand can lie ahead.
        let place = mentions.iter().rposition(|earlier| earlier.at <= at).map_or(1, |last| last + 1);
        mentions.insert(place, Mention { node, at, role, is_in_iterator, is_in_constant: at < self.constant_until });
    }
}

fn moment_of_write(name: Node, statement: Node) -> u32 {
    if statement.tag() == Kind::Range { name.span().end } else { statement.span().end }
}
