//! Who uses whom, among the objects of one package.

use gander::{Node, Object, Package};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Vertex(usize);

impl Vertex {
    /// The world outside the package.
    pub const ROOT: Vertex = Vertex(0);
}

#[derive(Clone, Copy)]
pub struct Declaration<'p> {
    pub object: Object<'p>,
    pub name: Node<'p>,
    pub vertex: Vertex,
    /// The declaration that it is part of, such as the type of a field.
    owner: Vertex,
}

pub struct Graph<'p> {
    package: Package<'p>,
    vertices: FxHashMap<Object<'p>, Vertex>,
    /// What each vertex uses.
    edges: Vec<Vec<Vertex>>,
    /// Each comes after its owner.
    declarations: Vec<Declaration<'p>>,
}

impl<'p> Graph<'p> {
    pub fn new(package: Package<'p>) -> Self {
        Graph { package, vertices: FxHashMap::default(), edges: vec![Vec::new()], declarations: Vec::new() }
    }

    pub fn package(&self) -> Package<'p> {
        self.package
    }

    pub fn declarations(&self) -> &[Declaration<'p>] {
        &self.declarations
    }

    /// Absent for an object of another package.
    pub fn vertex(&mut self, object: Object<'p>) -> Option<Vertex> {
        let new = || {
            self.edges.push(Vec::new());
            Vertex(self.edges.len() - 1)
        };
        (object.package() == Some(self.package)).then(|| *self.vertices.entry(object).or_insert_with(new))
    }

    /// A vertex for what several declarations have in common, such as the `f()` of `var a, b = f()`.
    pub fn shared_by(&mut self, users: &[Vertex]) -> Vertex {
        if let [only] = users {
            return *only;
        }
        let shared = Vertex(self.edges.len());
        self.edges.push(Vec::new());
        users.iter().for_each(|&user| self.connect(user, shared));
        shared
    }

    /// Makes an object one that is reported unless it is used.
    pub fn declare(&mut self, object: Object<'p>, name: Node<'p>, owner: Vertex) -> Vertex {
        let Some(vertex) = self.vertex(object) else { return owner };
        self.declarations.push(Declaration { object, name, vertex, owner });
        vertex
    }

    pub fn connect(&mut self, user: Vertex, used: Vertex) {
        self.edges[user.0].push(used);
    }

    pub fn add_use(&mut self, user: Vertex, used: Object<'p>) {
        if let Some(used) = self.vertex(used) {
            self.connect(user, used);
        }
    }

    /// The objects that the root does not lead to, each with its name. What is part of another such is left out.
    pub fn unused(&self) -> Vec<(Object<'p>, Node<'p>)> {
        let is_used = self.reachable();
        let mut is_in_dead_code: Vec<_> = is_used.iter().map(|is_used| !is_used).collect();
        let mut unused = Vec::new();
        for &Declaration { object, name, vertex, owner } in &self.declarations {
            is_in_dead_code[vertex.0] |= is_in_dead_code[owner.0];
            if !is_used[vertex.0] && !is_in_dead_code[owner.0] {
                unused.push((object, name));
            }
        }
        // golangci-lint tells objects apart by name and line only.
        let key = |name: Node<'p>| (name.name(), name.file().path(), name.file().line_column(name.span().start).0);
        let names: FxHashSet<_> = unused.iter().map(|(object, _)| object.name()).collect();
        let namesakes = self.declarations.iter().filter(|it| is_used[it.vertex.0] && names.contains(it.object.name()));
        let used: FxHashSet<_> = namesakes.filter(|it| it.object.receiver().is_none()).map(|it| key(it.name)).collect();
        unused.retain(|&(object, name)| object.receiver().is_some() || !used.contains(&key(name)));
        unused
    }

    fn reachable(&self) -> Vec<bool> {
        let mut is_reached = vec![false; self.edges.len()];
        let mut pending = vec![Vertex::ROOT];
        while let Some(Vertex(index)) = pending.pop() {
            if !std::mem::replace(&mut is_reached[index], true) {
                pending.extend(&self.edges[index]);
            }
        }
        is_reached
    }
}
