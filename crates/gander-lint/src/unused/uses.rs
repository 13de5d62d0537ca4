//! Reads a package's syntax, and tells the graph what each declaration uses.

use gander::{Basic, Category, File, Kind, Node, NodeKind, Nodes, Object, ObjectKind, Package, Type, TypeKind};
use rustc_hash::FxHashSet;

use super::Settings;
use super::graph::{Graph, Vertex};
use crate::support::{core_type, embedded_fields, is_blank};

pub struct Uses<'p> {
    pub graph: Graph<'p>,
    pub named_types: Vec<(Vertex, Type<'p>)>,
    /// Those that the package spells out, and the instances of its generic ones.
    pub interfaces: FxHashSet<Type<'p>>,
    pub settings: Settings,
    /// The nodes still to be read, each with the declaration that it is part of.
    pending: Vec<(Node<'p>, Vertex)>,
}

impl<'p> Uses<'p> {
    pub fn new(package: Package<'p>, settings: Settings) -> Self {
        Uses {
            graph: Graph::new(package),
            named_types: Vec::new(),
            interfaces: FxHashSet::default(),
            settings,
            pending: Vec::new(),
        }
    }

    pub fn add_file(&mut self, file: File<'p>) {
        self.read_all(file.declarations(), Vertex::ROOT);
        while let Some((top, user)) = self.pending.pop() {
            let mut walk = top.walk();
            while let Some(node) = walk.next() {
                if !self.visit(node, user) {
                    walk.skip_children();
                }
            }
        }
    }

    pub fn read(&mut self, node: Node<'p>, user: Vertex) {
        if node.tag() == Kind::Name { self.name(node, user) } else { self.pending.push((node, user)) }
    }

    pub fn read_all(&mut self, nodes: impl IntoIterator<Item = Node<'p>>, user: Vertex) {
        nodes.into_iter().for_each(|node| self.read(node, user));
    }

    /// Notes what a node itself uses, and tells whether all that is inside it is simply read by the same user.
    fn visit(&mut self, node: Node<'p>, user: Vertex) -> bool {
        // The commonest kinds need not be taken apart.
        match node.tag() {
            Kind::Name => self.name(node, user),
            Kind::Selector => self.selection(node, user),
            Kind::Literal | Kind::KeyValue | Kind::Unary | Kind::Binary | Kind::Paren => {}
            Kind::Block | Kind::ExprStmt | Kind::If | Kind::Return | Kind::CaseClause => {}
            _ => return self.visit_parts(node, user),
        }
        true
    }

    fn visit_parts(&mut self, node: Node<'p>, user: Vertex) -> bool {
        match node.kind() {
            NodeKind::Index { base, .. } => self.instance(node, base),
            NodeKind::Call { callee, args, spread: false } => _ = self.conversion(callee, args, user),
            NodeKind::InterfaceType(elements) if !elements.is_empty() => self.interfaces.extend(node.ty()),
            NodeKind::Composite { ty, elements } => return self.composite(node, ty, elements, user),
            NodeKind::IncDec { .. } if self.settings.post_statements_are_reads => {}
            kind => return !self.declaration(node, &kind, user) && !self.assignment(&kind, user),
        }
        true
    }

    fn name(&mut self, name: Node<'p>, user: Vertex) {
        let Some(object) = name.referent().filter(|object| object.package() == Some(self.graph.package())) else {
            return;
        };
        // Most names are of local variables, which are seldom judged.
        let judges_locals = !self.settings.local_variables_are_used || !self.settings.parameters_are_used;
        if judges_locals || object.kind() != ObjectKind::Var || object.is_package_level() {
            self.graph.add_use(user, object);
        }
    }

    /// `x.f` uses the embedded fields on the way to `f`.
    fn selection(&mut self, node: Node<'p>, user: Vertex) {
        if let Some(selection) = node.selection().filter(|selection| selection.path.len() > 1) {
            embedded_fields(selection.receiver, selection.path).for_each(|field| self.graph.add_use(user, field));
        }
    }

    fn instance(&mut self, node: Node<'p>, base: Node<'p>) {
        if base.referent().is_some_and(|it| it.kind() == ObjectKind::Type && it.package() == Some(self.graph.package()))
        {
            self.interfaces.extend(node.ty().filter(|ty| ty.is_interface()));
        }
    }

    /// A conversion between structs needs their fields to stay alike, and `unsafe` needs all to stay in place.
    fn conversion(&mut self, callee: Node<'p>, args: Nodes<'p>, user: Vertex) -> Option<()> {
        let operand = args.only().filter(|_| callee.category() == Some(Category::Type))?;
        let shape = |ty: Type<'p>| core_type(ty.pointee().unwrap_or(ty));
        let (from, to) = (shape(operand.ty()?)?, shape(callee.ty()?)?);
        match (from.kind(), to.kind()) {
            (TypeKind::Struct(from), TypeKind::Struct(to)) => {
                for (from, to) in from.iter().zip(to) {
                    if let Some((from, to)) = self.graph.vertex(from.object).zip(self.graph.vertex(to.object)) {
                        self.graph.connect(from, to);
                        self.graph.connect(to, from);
                    }
                }
            }
            (TypeKind::Struct(_), TypeKind::Basic(Basic::UnsafePointer)) => self.layout(from, user),
            (TypeKind::Basic(Basic::UnsafePointer), TypeKind::Struct(_)) => self.layout(to, user),
            _ => {}
        }
        Some(())
    }

    /// Uses every field that takes up room in a value of the type.
    pub fn layout(&mut self, ty: Type<'p>, user: Vertex) {
        let (mut pending, mut seen) = (vec![ty], FxHashSet::default());
        while let Some(ty) = pending.pop() {
            match ty.underlying().kind() {
                TypeKind::Array { elem, .. } => pending.push(elem),
                TypeKind::Struct(fields) if seen.insert(ty) => {
                    fields.iter().for_each(|field| self.graph.add_use(user, field.object));
                    pending.extend(fields.iter().map(|field| field.object.ty()));
                }
                _ => {}
            }
        }
    }

    fn composite(&mut self, node: Node<'p>, ty: Option<Node<'p>>, elements: Nodes<'p>, user: Vertex) -> bool {
        let Some(is_keyed) = elements.first().map(|first| first.tag() == Kind::KeyValue) else { return true };
        if is_keyed == self.settings.field_writes_are_uses {
            return true;
        }
        let Some(shape) = node.ty().and_then(core_type).filter(|shape| shape.is_struct()) else { return true };
        if !is_keyed {
            shape.fields().for_each(|field| self.graph.add_use(user, field.object));
            return true;
        }
        self.read_all(ty.into_iter().chain(elements.iter().filter_map(|element| element.children().last())), user);
        false
    }

    /// Handles a node that stores into variables, and tells whether it is one.
    fn assignment(&mut self, kind: &NodeKind<'p>, user: Vertex) -> bool {
        match *kind {
            NodeKind::Assign { left, right } | NodeKind::Define { left, right } => {
                left.iter().for_each(|target| self.write(target, user));
                self.read_all(right, user);
            }
            NodeKind::Range { left, subject, body, .. } => {
                left.iter().for_each(|target| self.write(target, user));
                self.read_all([subject, body], user);
            }
            NodeKind::Compound { left, right, .. } => {
                self.write(left, user);
                self.read(right, user);
            }
            NodeKind::IncDec { operand, .. } => self.write(operand, user),
            _ => return false,
        }
        true
    }

    fn write(&mut self, target: Node<'p>, user: Vertex) {
        let target = target.unparen();
        match target.tag() {
            Kind::Name if is_blank(target) => {}
            Kind::Name => match target.referent() {
                // Benchmarks assign to a variable to keep the compiler from dropping their work.
                Some(sink) if is_declared_in_test(sink) && sink.is_package_level() => self.graph.add_use(user, sink),
                Some(_) => {}
                None if self.settings.local_variables_are_used => {}
                None => _ = self.declare(target, user, false),
            },
            Kind::Selector if !self.settings.field_writes_are_uses => self.read_all(target.children().first(), user),
            _ => self.read(target, user),
        }
    }
}

fn is_declared_in_test(object: Object) -> bool {
    object.path().is_some_and(|path| path.as_os_str().as_encoded_bytes().ends_with(b"_test.go"))
}
