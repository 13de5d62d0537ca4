//! Which names mean what, at a place in a file.
//!
//! Spec: <https://go.dev/ref/spec#Declarations_and_scope>

use std::cmp::Reverse;

use gander_syntax::{Span, Symbol};
use gander_types::facts::{FileFacts, Visible};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{File, Object, Package};

/// For each name that a file's own blocks declare: its scopes by where they start, each with the index of the next
/// one around it.
pub(super) struct Scopes(FxHashMap<Symbol, Vec<(Visible, Option<usize>)>>);

impl Scopes {
    fn new(facts: &FileFacts) -> Scopes {
        let mut visible = facts.visible.clone();
        visible.sort_by_key(|name| (name.scope.start, Reverse(name.scope.end)));
        let mut scopes = Scopes(FxHashMap::default());
        for name in visible {
            let alike = scopes.0.entry(facts.entities[name.entity as usize].name).or_default();
            alike.push((name, Scopes::around(alike, name.scope.start)));
        }
        scopes
    }

    fn innermost(&self, name: Symbol, offset: u32) -> Option<Visible> {
        let alike = self.0.get(&name)?;
        Scopes::around(alike, offset).map(|index| alike[index].0)
    }

    fn around(alike: &[(Visible, Option<usize>)], offset: u32) -> Option<usize> {
        let last = alike.partition_point(|(name, _)| name.scope.start <= offset).checked_sub(1);
        std::iter::successors(last, |&index| alike[index].1).find(|&index| offset <= alike[index].0.scope.end)
    }
}

impl<'p> File<'p> {
    /// The objects that a name written at `offset` could refer to, innermost first. Labels are not among them.
    pub fn visible_at(self, offset: u32) -> Vec<Object<'p>> {
        self.visible_at_where(offset, |_| true)
    }

    /// The same, but of the package's members only those whose names are wanted, which spares resolving the others.
    pub fn visible_at_where(self, offset: u32, is_wanted: impl Fn(&str) -> bool) -> Vec<Object<'p>> {
        let own = self.declared_around(offset);
        let outer = self.package().members_named(is_wanted).chain(self.program.universe().members());
        let all = own.into_iter().chain(self.dot_imports().flat_map(Package::exports)).chain(outer);
        let mut names = FxHashSet::default();
        all.filter(|object| names.insert(object.entity.name)).collect()
    }

    /// What `name` would refer to if it were written at `offset`.
    pub fn lookup(self, name: &str, offset: u32) -> Option<Object<'p>> {
        let imported = || self.dot_imports().find_map(|package| package.lookup(name).filter(|it| it.is_exported()));
        let own = Symbol::find(name).and_then(|name| self.by_name().innermost(name, offset));
        let own = own.filter(|_| !matches!(name, "." | "_")).map(|visible| self.object(visible.entity));
        own.or_else(imported).or_else(|| self.package().lookup(name)).or_else(|| self.program.universe().lookup(name))
    }

    /// The imports and local objects of the file, each with its scope and the whole block that declares it.
    /// They are in no particular order.
    pub fn scopes(self) -> impl Iterator<Item = (Object<'p>, Span, Span)> {
        self.facts().visible.iter().map(move |name| (self.object(name.entity), name.scope, name.block))
    }

    /// What the file's own blocks declare at `offset`, innermost first.
    fn declared_around(self, offset: u32) -> Vec<Object<'p>> {
        let is_visible = |(object, scope, _): &(Object, Span, Span)| {
            (scope.start..=scope.end).contains(&offset) && !matches!(object.name(), "." | "_")
        };
        let mut visible: Vec<_> = self.scopes().filter(is_visible).collect();
        visible.sort_by_key(|(_, scope, block)| (Reverse(block.start), block.end, Reverse(scope.start)));
        visible.into_iter().map(|(object, ..)| object).collect()
    }

    fn dot_imports(self) -> impl Iterator<Item = Package<'p>> {
        let imports = self.by_name().0.get(&Symbol::DOT).into_iter().flatten();
        imports.filter_map(move |(import, _)| self.object(import.entity).imported())
    }

    fn by_name(self) -> &'p Scopes {
        self.source.scopes.get_or_init(|| Scopes::new(self.facts()))
    }
}
