//! The order in which a package's variables get their values.
//!
//! Spec: <https://go.dev/ref/spec#Package_initialization>

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use gander_types::facts;
use gander_types::model::ObjectKind;
use rustc_hash::FxHashMap;

use super::{Node, Object, Package};

/// One initialization of package-level variables.
#[derive(Clone, Copy)]
pub struct Initializer<'p> {
    package: Package<'p>,
    fact: &'p facts::Initializer,
    references: &'p [Vec<u32>],
}

/// A variable that an [`Initializer`] has to wait for.
#[derive(Clone, Debug)]
pub struct Dependency<'p> {
    pub variable: Object<'p>,
    /// The functions on a shortest way to it. Empty if the initializer names the variable itself.
    pub through: Vec<Object<'p>>,
}

impl<'p> Package<'p> {
    /// The initializers of a recorded package, in the order in which they run.
    pub fn init_order(self) -> impl Iterator<Item = Initializer<'p>> {
        self.program.contents(self.id).facts.iter().flat_map(move |facts| {
            facts.init_order.iter().map(move |fact| Initializer { package: self, fact, references: &facts.references })
        })
    }
}

impl<'p> Initializer<'p> {
    /// Several, for `var a, b = f()`.
    pub fn variables(self) -> Vec<Object<'p>> {
        self.fact.vars.iter().map(|&index| self.package.object(index)).collect()
    }

    /// The expression that is evaluated. In broken code it may not be found.
    pub fn expression(self) -> Option<Node<'p>> {
        let file = self.package.file(self.package.program.engine.world.file_path(self.fact.file))?;
        file.enclosing(self.fact.span).into_iter().rfind(|node| node.span() == self.fact.span)
    }

    /// The variables that it refers to, directly or through functions, nearest first.
    pub fn waits_for(self) -> Vec<Dependency<'p>> {
        let objects = &self.package.program.engine.world.members(self.package.id).objects;
        let start = self.fact.vars[0];
        let (mut reached_from, mut pending, mut found) = (FxHashMap::default(), VecDeque::from([start]), Vec::new());
        while let Some(from) = pending.pop_front() {
            for &to in &self.references[from as usize] {
                let Entry::Vacant(entry) = reached_from.entry(to) else { continue };
                entry.insert(from);
                if objects[to as usize].kind == ObjectKind::Var { found.push(to) } else { pending.push_back(to) }
            }
        }
        let dependency = |variable: u32| {
            let back = std::iter::successors(Some(reached_from[&variable]), |at| reached_from.get(at).copied());
            let mut through: Vec<_> = back.take_while(|&at| at != start).map(|at| self.package.object(at)).collect();
            through.reverse();
            Dependency { variable: self.package.object(variable), through }
        };
        found.into_iter().map(dependency).collect()
    }
}
