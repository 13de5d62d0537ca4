//! Who uses whom, among the objects of one package.

use gander::{Node, Object, Package};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Vertex(u32);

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
    /// From the user to the used.
    edges: Vec<(Vertex, Vertex)>,
    /// Each comes after its owner.
    declarations: Vec<Declaration<'p>>,
}

impl<'p> Graph<'p> {
    pub fn new(package: Package<'p>) -> Self {
        Graph { package, vertices: FxHashMap::default(), edges: Vec::new(), declarations: Vec::new() }
    }

    pub fn package(&self) -> Package<'p> {
        self.package
    }

    pub fn declarations(&self) -> &[Declaration<'p>] {
        &self.declarations
    }

    /// Absent for an object of another package.
    pub fn vertex(&mut self, object: Object<'p>) -> Option<Vertex> {
        let next = Vertex(self.vertices.len() as u32 + 1);
        (object.package() == Some(self.package)).then(|| *self.vertices.entry(object).or_insert(next))
    }

    /// Makes an object one that is reported unless it is used.
    pub fn declare(&mut self, object: Object<'p>, name: Node<'p>, owner: Vertex) -> Vertex {
        let Some(vertex) = self.vertex(object) else { return owner };
        self.declarations.push(Declaration { object, name, vertex, owner });
        vertex
    }

    pub fn connect(&mut self, user: Vertex, used: Vertex) {
        self.edges.push((user, used));
    }

    pub fn add_use(&mut self, user: Vertex, used: Object<'p>) {
        if let Some(used) = self.vertex(used) {
            self.connect(user, used);
        }
    }

    /// The objects that the root does not lead to, each with its name. What is part of another such is left out.
    pub fn unused(&mut self) -> Vec<(Object<'p>, Node<'p>)> {
        let is_used = self.reachable();
        let mut is_in_dead_code = vec![false; is_used.len()];
        let mut unused = Vec::new();
        for &Declaration { object, name, vertex, owner } in &self.declarations {
            let (vertex, owner) = (vertex.0 as usize, owner.0 as usize);
            is_in_dead_code[vertex] = !is_used[vertex] || is_in_dead_code[owner];
            if !is_used[vertex] && !is_in_dead_code[owner] {
                unused.push((object, name));
            }
        }
        // golangci-lint tells objects apart by name and line only.
        let key = |name: Node<'p>| (name.name(), name.file().path(), name.file().line_column(name.span().start).0);
        let names: FxHashSet<_> = unused.iter().map(|(object, _)| object.name()).collect();
        let namesakes =
            self.declarations.iter().filter(|it| is_used[it.vertex.0 as usize] && names.contains(it.object.name()));
        let used: FxHashSet<_> = namesakes.filter(|it| it.object.receiver().is_none()).map(|it| key(it.name)).collect();
        unused.retain(|&(object, name)| object.receiver().is_some() || !used.contains(&key(name)));
        unused
    }

    fn reachable(&mut self) -> Vec<bool> {
        self.edges.sort_unstable_by_key(|&(user, _)| user);
        let mut is_reached = vec![false; self.vertices.len() + 1];
        let mut pending = vec![Vertex::ROOT];
        while let Some(vertex) = pending.pop() {
            if !std::mem::replace(&mut is_reached[vertex.0 as usize], true) {
                let edges = &self.edges[self.edges.partition_point(|&(user, _)| user < vertex)..];
                pending.extend(edges.iter().take_while(|&&(user, _)| user == vertex).map(|&(_, used)| used));
            }
        }
        is_reached
    }
}
