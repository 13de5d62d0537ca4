//! What the names that a thread met last stand for, outside all function blocks.
//!
//! Finding that out takes several tables, each of which is likely to be far from the processor.

use std::cell::Cell;

use gander_syntax::Symbol;

use super::operand::Mode;
use crate::model::{FileId, PackageId, TypeId};

const SIZE: usize = 2048;

/// A new entry pushes out an old one. It has no room until it is [opened](Self::open).
#[derive(Default)]
pub(crate) struct RecentNames(Vec<Cell<Option<Recent>>>);

/// Where a name is looked up: from a file, or among the exported names of a package.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Within(u32);

#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Recent {
    pub name: Symbol,
    pub within: Within,
    pub mode: Mode,
    pub ty: TypeId,
    /// The object that initialization waits for, and the last declaration that was noted to do so.
    pub awaited: Option<(u32, u32)>,
}

const _: () = assert!(size_of::<Option<Recent>>() == 32);

impl Within {
    pub fn file(file: FileId) -> Within {
        Within(file.index() << 1)
    }

    pub fn package(package: PackageId) -> Within {
        Within(package.index() << 1 | 1)
    }
}

impl RecentNames {
    pub fn open(&mut self) {
        self.0.resize(SIZE, Cell::new(None));
    }

    #[inline(always)]
    pub(super) fn get(&self, within: Within, name: Symbol) -> Option<Recent> {
        self.0.get(name.index() % SIZE)?.get().filter(|recent| (recent.name, recent.within) == (name, within))
    }

    pub(super) fn set(&self, recent: Recent) {
        if let Some(slot) = self.0.get(recent.name.index() % SIZE) {
            slot.set(Some(recent));
        }
    }
}
