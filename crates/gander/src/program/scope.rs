//! Which names mean what, at a place in a file.
//!
//! Spec: <https://go.dev/ref/spec#Declarations_and_scope>

use std::cmp::Reverse;

use gander_syntax::Span;
use rustc_hash::FxHashSet;

use super::{File, Object, Package};

impl<'p> File<'p> {
    /// The objects that a name written at `offset` could refer to, innermost first. Labels are not among them.
    pub fn visible_at(self, offset: u32) -> Vec<Object<'p>> {
        let own = self.declared_around(offset);
        let outer = self.package.members().chain(self.program().universe().members());
        let all = own.into_iter().chain(self.dot_imports().flat_map(Package::exports)).chain(outer);
        let mut names = FxHashSet::default();
        all.filter(|object| names.insert(object.entity.name)).collect()
    }

    /// What `name` would refer to if it were written at `offset`.
    pub fn lookup(self, name: &str, offset: u32) -> Option<Object<'p>> {
        let imported = || self.dot_imports().find_map(|package| package.lookup(name).filter(|it| it.is_exported()));
        let own = self.declared_around(offset).into_iter().find(|object| object.name() == name);
        own.or_else(imported).or_else(|| self.package.lookup(name)).or_else(|| self.program().universe().lookup(name))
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
        self.scopes().filter(|(object, ..)| object.name() == ".").filter_map(|(object, ..)| object.imported())
    }
}
