//! Generic code that would need ever larger instances of itself.
//!
//! Types flow from the type parameters in an argument to the parameter that it is given to. A flow
//! grows if the argument is more than the bare parameter, as in `func f[T any]() { f[[]T]() }`. No circle of flows
//! may grow.

use gander_syntax::Span;
use rustc_hash::FxHashMap;

use super::instantiate::PendingInstantiation;
use crate::check::Checker;
use crate::check::package::WholePackage;
use crate::graph::Graph;
use crate::model::{FileId, Model, Type, TypeId};

/// A type argument in which a type parameter of this package may occur.
pub struct Instantiation {
    param: TypeId,
    arg: TypeId,
    at: (FileId, Span),
}

struct Flow {
    from: u32,
    to: u32,
    grows: bool,
    at: (FileId, Span),
    shown: TypeId,
}

/// The nodes are type parameters, and types declared inside generic functions.
#[derive(Default)]
struct Flows {
    nodes: Vec<TypeId>,
    numbers: FxHashMap<TypeId, u32>,
    flows: Vec<Flow>,
}

impl Checker<'_> {
    pub fn note_instantiation(&self, written: &PendingInstantiation) {
        for (index, (&param, &arg)) in written.params.iter().zip(&written.args).enumerate() {
            if let Some(findings) = self.findings
                && self.m.is_open(arg)
                && self.m.as_param(param).is_some_and(|param| param.package == self.package)
            {
                // It is made of this platform's types, so the others have to find it for themselves.
                self.m.note_specific();
                let at = (self.file.id, self.argument_span(written, index));
                findings.borrow_mut().instantiations.push(Instantiation { param, arg, at });
            }
        }
    }
}

impl Flows {
    fn node(&mut self, m: &Model, mut ty: TypeId) -> u32 {
        while let Some(original) = m.as_param(ty).and_then(|param| param.stands_for.get()) {
            ty = original;
        }
        if let Some(&known) = self.numbers.get(&ty) {
            return known;
        }
        let number = self.nodes.len() as u32;
        self.nodes.push(ty);
        self.numbers.insert(ty, number);
        // A local type is different in each instance of its function.
        if let Some(local) = m.named(ty) {
            for &param in &local.enclosing {
                let (from, at) = (self.node(m, param), (local.place.file, Span::at(local.place.offset)));
                self.flows.push(Flow { from, to: number, grows: true, at, shown: param });
            }
        }
        number
    }

    fn add(&mut self, m: &Model, &Instantiation { param, arg, at }: &Instantiation) {
        m.any_name_in_structure(arg, |name| {
            let source = match m.get(name) {
                Type::Named(named) if named.enclosing.is_empty() => return false,
                Type::Named(named) => named.origin.unwrap_or(name),
                _ => name,
            };
            let (from, to) = (self.node(m, source), self.node(m, param));
            self.flows.push(Flow { from, to, grows: name != arg, at, shown: arg });
            false
        });
    }

    fn has_growing_circle(&self) -> bool {
        let graph = Graph::new(self.nodes.len(), self.flows.iter().map(|flow| (flow.from, flow.to)));
        let components = graph.components(graph.nodes());
        self.flows.iter().any(|flow| flow.grows && components[flow.from as usize] == components[flow.to as usize])
    }

    /// The flows of a growing circle, backwards. This is the Bellman-Ford search for the paths that grow most: one that
    /// has as many flows as there are nodes must go round a circle.
    fn growing_circle(&self) -> Vec<&Flow> {
        let mut best: Vec<(usize, usize, Option<&Flow>)> = vec![(0, 0, None); self.nodes.len()];
        let overlong = self.flows.iter().cycle().find(|flow| {
            let (growth, length, _) = best[flow.from as usize];
            let growth = growth + usize::from(flow.grows);
            let improves = growth > best[flow.to as usize].0;
            if improves {
                best[flow.to as usize] = (growth, length + 1, Some(flow));
            }
            improves && length + 1 >= self.nodes.len()
        });
        let mut seen = vec![false; self.nodes.len()];
        let backwards = std::iter::successors(overlong, |flow| best[flow.from as usize].2);
        let trail: Vec<&Flow> =
            backwards.take_while(|flow| !std::mem::replace(&mut seen[flow.to as usize], true)).collect();
        let entry = trail.last().map(|flow| flow.from);
        trail.into_iter().skip_while(|flow| Some(flow.to) != entry).collect()
    }
}

pub fn find(package: WholePackage) {
    let (m, mut flows) = (package.m, Flows::default());
    package.findings.borrow().instantiations.iter().for_each(|instantiation| flows.add(m, instantiation));
    if !flows.has_growing_circle() {
        return;
    }
    let steps = flows.growing_circle().into_iter().filter_map(|flow| match m.get(flows.nodes[flow.to as usize]) {
        Type::Param(param) => Some((flow, (param.place, param.name), "instantiated as")),
        Type::Named(named) => Some((flow, (named.place, named.name), "implicitly parameterized by")),
        _ => None,
    });
    let (cx, mut steps) = (package.reporter(&package.outline.files[0]), steps.peekable());
    let Some(&(_, first, _)) = steps.peek() else { return };
    let mut error = error!(cx, first, InvalidInstanceCycle, "instantiation cycle:");
    for (flow, (_, name), relation) in steps {
        error = error.note_at(flow.at, message!("{} {} {}", name, relation, flow.shown));
    }
    error.report();
}
