//! A thread's cache of what package-level and imported names stand for.
//!
//! Without it, each use of such a name takes several hash tables, and most of those lookups miss the processor's cache.

use std::cell::Cell;

use gander_syntax::Symbol;

use super::{FileId, TypeId, WorldPackageId};
use crate::operand::Mode;

const SIZE: usize = 2048;

/// A new entry pushes out an old one. It has no room until it is [opened](Self::open).
#[derive(Default)]
pub(crate) struct RecentNames(Vec<Cell<Option<Recent>>>);

/// Where a name is looked up: from a file, or among the exported names of a package.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Within(u32);

#[derive(Clone, Copy)]
#[repr(align(32))]
pub(crate) struct Recent {
    pub name: Symbol,
    pub within: Within,
    pub mode: Mode,
    pub ty: TypeId,
    /// If uses of it count toward the order of initialization: its index, and that of the last object found to use it.
    pub dependency: Option<(u32, u32)>,
}

const _: () = assert!(size_of::<Option<Recent>>() == 32);

impl Within {
    pub fn file(file: FileId) -> Within {
        Within(file.index() << 1)
    }

    pub fn package(package: WorldPackageId) -> Within {
        Within(package.index() << 1 | 1)
    }
}

impl RecentNames {
    pub fn open(&mut self) {
        self.0.resize(SIZE, Cell::new(None));
    }

    #[inline(always)]
    pub fn get(&self, within: Within, name: Symbol) -> Option<Recent> {
        self.0.get(name.index() % SIZE)?.get().filter(|recent| (recent.name, recent.within) == (name, within))
    }

    pub fn set(&self, recent: Recent) {
        if let Some(slot) = self.0.get(recent.name.index() % SIZE) {
            slot.set(Some(recent));
        }
    }
}
