//! Which answers could be different on another platform.
//!
//! An answer is *specific* if it rests on the size of a word, or on a file that only some of the platforms have. A
//! [`Model`] raises a flag when it gives such an answer, and code that was checked without the flag is not checked again
//! for other platforms. So a specific answer that raised no flag would hide their errors. Rules cannot make that mistake,
//! because both sources of such answers are private:
//!
//! - The architecture is known only to `sizes.rs`, whose methods raise the flag.
//! - The type of a declaration is in a [`Slot`]. One that was filled under the flag is marked, and only [`Model::read`],
//!   which then raises the flag, can see what it holds.
//!
//! Naming a type is not looking into it: `var f *os.File` is the same everywhere, and `f.Fd()` may not be.

use std::num::NonZeroU32;
use std::sync::atomic::{AtomicU32, Ordering};

use super::{Model, TypeId};

/// What an answer rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Basis {
    Portable,
    Specific,
    /// A declaration that is still being resolved. Such an answer must not be remembered.
    Unfinished,
}

/// A type that is found later. If threads race to find it, the first one's answer counts.
#[derive(Debug, Default)]
pub(crate) struct Slot(AtomicU32);

/// The bit of a slot that says that its type is specific.
pub(super) const MARK: u32 = 1 << 31;

impl Slot {
    pub(super) fn predeclared(ty: TypeId) -> Slot {
        Slot(AtomicU32::new(ty.0.get()))
    }

    /// Its type, if it has one that is the same on every platform.
    #[inline(always)]
    pub fn portable(&self) -> Option<TypeId> {
        NonZeroU32::new(self.0.load(Ordering::Acquire)).filter(|bits| bits.get() < MARK).map(TypeId)
    }

    #[inline]
    pub fn is_filled(&self) -> bool {
        self.0.load(Ordering::Acquire) != 0
    }

    /// Cuts an invalid cycle of declarations.
    pub fn invalidate(&self) {
        self.0.store(TypeId::INVALID.0.get(), Ordering::Release);
    }

    /// Stores `ty` if the slot is empty, and returns what it holds then. The mark is set even if it was full.
    fn fill(&self, ty: TypeId, marked: bool) -> TypeId {
        let mark = if marked { MARK } else { 0 };
        match self.0.compare_exchange(0, ty.0.get() | mark, Ordering::AcqRel, Ordering::Acquire) {
            Ok(_) => ty,
            Err(_) => NonZeroU32::new(self.0.fetch_or(mark, Ordering::AcqRel) & !MARK).map_or(ty, TypeId),
        }
    }
}

impl Model<'_> {
    /// Raises the flag.
    pub(crate) fn note_specific(&self) {
        self.specific.set(true);
    }

    /// Whether the work at hand has had a specific answer so far.
    pub(crate) fn is_specific(&self) -> bool {
        self.specific.get()
    }

    /// Runs `work` under a flag of its own, which starts as `specific`. Also returns how that flag ended.
    pub(crate) fn with_own_flag<T>(&self, specific: bool, work: impl FnOnce() -> T) -> (T, bool) {
        let outer = self.specific.replace(specific);
        (work(), self.specific.replace(outer))
    }

    /// Runs `work` as a part of the work at hand, and says what its answer rests on.
    pub(super) fn basis_of<T>(&self, work: impl FnOnce() -> T) -> (T, Basis) {
        let unfinished = self.unfinished_answers.get();
        let (result, specific) = self.with_own_flag(false, work);
        let basis = if specific { Basis::Specific } else { Basis::Portable };
        self.recall(basis);
        (result, if self.unfinished_answers.get() == unfinished { basis } else { Basis::Unfinished })
    }

    /// Raises the flag if a remembered answer was specific.
    #[inline]
    pub(super) fn recall(&self, basis: Basis) {
        if basis == Basis::Specific {
            self.note_specific();
        }
    }

    #[inline(always)]
    pub(crate) fn read(&self, slot: &Slot) -> Option<TypeId> {
        slot.portable().or_else(|| self.read_marked(slot))
    }

    #[cold]
    fn read_marked(&self, slot: &Slot) -> Option<TypeId> {
        let bits = slot.0.load(Ordering::Acquire);
        self.specific.update(|specific| specific || bits & MARK != 0);
        NonZeroU32::new(bits & !MARK).map(TypeId)
    }

    /// Fills a slot with the outcome of the work at hand.
    pub(crate) fn write(&self, slot: &Slot, ty: TypeId) -> TypeId {
        slot.fill(ty, self.is_specific())
    }

    /// An empty slot is filled with what `find` gives, unless that rests on something unfinished.
    pub(super) fn read_or_find(&self, slot: &Slot, find: impl FnOnce() -> TypeId) -> TypeId {
        self.read(slot).unwrap_or_else(|| match self.basis_of(find) {
            (ty, Basis::Unfinished) => ty,
            (ty, basis) => slot.fill(ty, basis == Basis::Specific),
        })
    }
}
