//! Answers that a thread remembers from one piece of work to the next.

use std::cell::RefCell;
use std::hash::{BuildHasher, Hash};

use gander_syntax::Symbol;
use rustc_hash::{FxBuildHasher, FxHashMap};
use thread_local::ThreadLocal;

use super::{Basis, Layout, Member, RecentNames, TypeId, Unsized, WorldPackageId};

#[derive(Default)]
pub(super) struct Memo {
    pub members: Cache<(TypeId, WorldPackageId, Symbol), Member>,
    /// Pairs of a type and an interface that it implements.
    pub implemented: Cache<(TypeId, TypeId), ()>,
    /// Structs that are comparable.
    pub comparable: Cache<TypeId, ()>,
    /// A generic function and up to three type arguments, padded with the invalid type, and its type with those.
    pub function_instances: Cache<(TypeId, [TypeId; 3]), TypeId>,
    pub layouts: FxHashMap<TypeId, (Result<Layout, Unsized>, Basis)>,
}

/// For each thread, the memos that it is not using.
#[derive(Default)]
pub(super) struct Pool(ThreadLocal<RefCell<Vec<(Memo, RecentNames)>>>);

impl Pool {
    pub fn take(&self) -> (Memo, RecentNames) {
        self.0.get_or_default().borrow_mut().pop().unwrap_or_default()
    }

    pub fn give_back(&self, memo: Memo, recent: RecentNames) {
        self.0.get_or_default().borrow_mut().push((memo, recent));
    }
}

/// A map of fixed size, in which a new entry pushes out an old one. It stays in the processor's cache.
pub(super) struct Cache<K, V>(Vec<Option<(K, V)>>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Cache(Vec::new())
    }
}

impl<K: Copy + Eq + Hash, V: Copy> Cache<K, V> {
    const SIZE: usize = 2048;

    fn index(key: K) -> usize {
        FxBuildHasher.hash_one(key) as usize % Self::SIZE
    }

    #[inline]
    pub fn get(&self, key: K) -> Option<V> {
        match self.0.get(Self::index(key)) {
            Some(Some((stored, value))) if *stored == key => Some(*value),
            _ => None,
        }
    }

    pub fn insert(&mut self, key: K, value: V) {
        self.0.resize(Self::SIZE, None);
        self.0[Self::index(key)] = Some((key, value));
    }
}
