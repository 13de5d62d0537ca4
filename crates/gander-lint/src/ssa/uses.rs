//! From a value on to where it is used.

use gander::{Kind, Node};
use rustc_hash::FxHashSet;

use super::values::REACH;
use super::{Definition, Source, Ssa, assignee};

/// Where a value is at hand.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Start<'p> {
    Expr(Node<'p>),
    Version(Definition),
}

/// A rule's opinion of what is done with a value.
pub enum Use<'p> {
    Counts,
    Ignored,
    /// It counts if the value of this expression is used.
    Through(Node<'p>),
}

impl<'p> Ssa<'_, 'p> {
    /// Whether anything may use a value. It is followed through phis and into other variables. `judge` gets each
    /// expression that has the value and does something else with it.
    pub fn is_used(self, start: Start<'p>, mut judge: impl FnMut(Node<'p>) -> Use<'p>) -> bool {
        let (mut pending, mut seen) = (vec![start], FxHashSet::default());
        while let Some(place) = pending.pop() {
            match place {
                _ if !seen.insert(place) => {}
                Start::Expr(node) => match self.copy_of(node) {
                    Some(copy) => pending.push(Start::Version(copy)),
                    None if self.is_idle(node) => {}
                    None => match judge(node) {
                        Use::Counts => return true,
                        Use::Ignored => {}
                        Use::Through(outer) => pending.push(Start::Expr(outer)),
                    },
                },
                Start::Version(definition) => {
                    let (version, variable) = (self.version(definition), &self.locals[definition.variable]);
                    if version.is_live && seen.len() + pending.len() + version.phis.len() + version.reads.len() > REACH
                    {
                        return true;
                    }
                    let phis = version.phis.iter().filter(|_| version.is_live);
                    pending.extend(phis.map(|&version| Start::Version(Definition { version, ..definition })));
                    for read in &version.reads {
                        match read.map(|index| variable.mentions[index].node).filter(|it| it.tag() == Kind::Name) {
                            Some(name) => pending.push(Start::Expr(name)),
                            // It is returned, or moves to memory.
                            None => return true,
                        }
                    }
                }
            }
        }
        false
    }

    /// The same, where every use counts.
    pub fn is_ever_used(self, start: Start<'p>) -> bool {
        self.is_used(start, |_| Use::Counts)
    }

    /// The version that an expression becomes by being assigned, unchanged, to a variable that is not in memory.
    pub fn copy_of(self, node: Node<'p>) -> Option<Definition> {
        let name = assignee(node)?;
        let variable = self.locals.named(name).filter(|variable| !variable.converts(Source::Expr(node)))?;
        self.version_of(variable.id, variable.written_by(name)?)
    }

    /// Whether an expression is a condition that decides nothing.
    pub fn is_idle(self, node: Node<'p>) -> bool {
        self.locals.function_around(node).is_some_and(|function| self.blocks(function).is_idle(node))
    }
}
