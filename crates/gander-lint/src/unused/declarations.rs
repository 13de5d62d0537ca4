//! What a package declares, and which declarations are used just by being there.

use gander::{Kind, Member, Node, NodeKind, Nodes, Object, ObjectKind, Type};
use rustc_hash::FxHashSet;

use super::graph::Vertex;
use super::uses::Uses;
use crate::support::{adjacent_groups, is_blank};

impl<'p> Uses<'p> {
    /// Handles a node that declares names, and tells whether it is one.
    pub fn declaration(&mut self, node: Node<'p>, kind: &NodeKind<'p>, owner: Vertex) -> bool {
        match *kind {
            NodeKind::ImportDecl(_) => {}
            NodeKind::ConstDecl(specs) => self.constants(specs, owner),
            NodeKind::ValueSpec { .. } => {
                _ = self.values(node, owner, owner != Vertex::ROOT && self.settings.local_variables_are_used)
            }
            NodeKind::TypeSpec { name, type_params, alias, ty } => {
                let vertex = self.declare(name, owner, is_public(name, owner));
                self.read_all(type_params, vertex);
                self.named_types.extend(name.definition().filter(|_| !alias).map(|object| (vertex, object.ty())));
                match ty.kind() {
                    NodeKind::StructType(fields) => self.fields(ty, fields, vertex),
                    _ => self.read(ty, vertex),
                }
            }
            NodeKind::FuncDecl { receiver, name, type_params, ty, body } => {
                let is_entry = match name.name() {
                    Some("init") => true,
                    Some("main") => self.graph.package().name() == "main",
                    _ => receiver.is_none() && is_public(name, owner),
                };
                let vertex = self.declare(name, owner, is_entry);
                self.read_all(receiver.into_iter().chain(type_params).chain([ty]).chain(body), vertex);
            }
            NodeKind::FuncType { params, results } if !self.settings.parameters_are_used => {
                for param in params {
                    let NodeKind::Field { names, .. } = param.kind() else { continue };
                    names.iter().for_each(|name| _ = self.declare(name, owner, false));
                }
                self.read_all(results, owner);
            }
            // Parameters, the methods of interfaces and the fields of unnamed structs are used with what has them.
            NodeKind::Field { names, ty, .. } => {
                for blank in names.iter().filter(|&name| is_blank(name) && is_loose(node)) {
                    self.loose_blank(blank, owner);
                }
                self.read(ty, owner);
            }
            _ => return false,
        }
        true
    }

    /// Declares a name, which its owner uses if it is needed or blank.
    pub fn declare(&mut self, name: Node<'p>, owner: Vertex, is_needed: bool) -> Vertex {
        let Some(object) = name.definition() else { return owner };
        let vertex = self.graph.declare(object, name, owner);
        if is_needed || is_blank(name) {
            self.graph.connect(owner, vertex);
        }
        vertex
    }

    /// golangci-lint lists this variable beside the unused declaration that it is part of.
    fn loose_blank(&mut self, name: Node<'p>, owner: Vertex) {
        if let Some(object) = name.definition().filter(|object| object.kind() == ObjectKind::Var) {
            let vertex = self.graph.declare(object, name, Vertex::ROOT);
            self.graph.connect(owner, vertex);
        }
    }

    /// Declares the names of a `ValueSpec`, and returns those that are not blank.
    fn values(&mut self, spec: Node<'p>, owner: Vertex, are_needed: bool) -> Vec<Vertex> {
        let NodeKind::ValueSpec { names, ty, values } = spec.kind() else { return Vec::new() };
        let declared: Vec<_> =
            names.iter().map(|name| self.declare(name, owner, are_needed || is_public(name, owner))).collect();
        let all = self.graph.shared_by(&declared);
        self.read_all(ty, all);
        for (value, &one) in values.iter().zip(&declared) {
            self.read(value, if values.len() == names.len() { one } else { all });
        }
        names.iter().zip(declared).filter(|&(name, _)| !is_blank(name)).map(|(_, vertex)| vertex).collect()
    }

    /// Constants on adjacent lines are used together, since an enumeration should be complete.
    fn constants(&mut self, specs: Nodes<'p>, owner: Vertex) {
        for group in adjacent_groups(&specs.to_vec()) {
            let ring: Vec<_> = group.iter().flat_map(|&spec| self.values(spec, owner, false)).collect();
            for (&constant, &next) in ring.iter().zip(ring.iter().cycle().skip(1)) {
                self.graph.connect(constant, next);
            }
        }
    }

    /// Declares the fields of a named struct.
    fn fields(&mut self, whole: Node<'p>, fields: Nodes<'p>, owner: Vertex) {
        for field in fields {
            let NodeKind::Field { names, ty: spelled, .. } = field.kind() else { continue };
            let Some((ty, whole)) = spelled.ty().zip(whole.ty()) else { continue };
            if ty.is("structs.HostLayout") {
                self.layout(whole, owner);
            }
            let embedded = spelled.walk().take_while(|_| names.is_empty()).find(|part| part.definition().is_some());
            let is_needed = match embedded {
                Some(_) => self.settings.exported_fields_are_used && promotes_exported_field(ty, whole),
                None => is_no_copy(ty),
            };
            let declare = |name| self.declare(name, owner, is_needed || is_public(name, Vertex::ROOT));
            let declared: Vec<_> = names.iter().chain(embedded).map(declare).collect();
            let all = self.graph.shared_by(&declared);
            self.read(spelled, all);
        }
    }
}

/// Whether a `Field` is anything but the parameters of a declared function or of a literal.
fn is_loose(field: Node) -> bool {
    let Some(ty) = field.parent() else { return false };
    !matches!(ty.kind(), NodeKind::FuncType { params, .. } if params.index_of(field).is_some())
        || !ty.parent().is_some_and(|function| matches!(function.tag(), Kind::FuncDecl | Kind::FuncLit))
}

fn is_public(name: Node, owner: Vertex) -> bool {
    owner == Vertex::ROOT && name.definition().is_some_and(Object::is_exported)
}

/// Whether embedding a type in a struct gives that an exported field which is not its own.
fn promotes_exported_field<'p>(embedded: Type<'p>, whole: Type<'p>) -> bool {
    let (mut pending, mut seen) = (vec![embedded], FxHashSet::from_iter([whole]));
    while let Some(ty) = pending.pop() {
        let ty = ty.pointee().unwrap_or(ty).underlying();
        if seen.insert(ty) {
            if ty.fields().any(|field| field.object.is_exported()) {
                return true;
            }
            pending.extend(ty.fields().filter(|field| field.embedded).map(|field| field.object.ty()));
        }
    }
    false
}

/// An empty struct with `Lock` and `Unlock`, which exists to make `go vet` report copies of what holds it.
fn is_no_copy(ty: Type) -> bool {
    let is_marker = |member: &Member| {
        let ty = member.object.ty();
        matches!(member.object.name(), "Lock" | "Unlock") && ty.params().len() + ty.results().len() == 0
    };
    let methods = if ty.is_struct() && ty.fields().len() == 0 { ty.members() } else { Vec::new() };
    !methods.is_empty() && methods.iter().all(is_marker)
}
