//! Which answers could be different on another platform.
//!
//! An answer is *specific* if it rests on the size of a word, or on a file that only some of the platforms have. A
//! [`Model`] raises a flag when it gives such an answer. A [`Slot`] that is filled under the flag is marked, and
//! raises it for whoever reads that slot. Naming a type is not looking into it: `*os.File` is the same everywhere,
//! and its fields are not.

use super::{Basic, Model, Slot, TypeId};

/// What an answer rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Basis {
    Portable,
    Specific,
    /// A type that is unfinished.
    Guess,
}

impl Model<'_> {
    pub(crate) fn note_specific(&self) {
        self.specific.set(true);
    }

    /// Whether the work at hand has had a specific answer so far.
    pub(crate) fn is_specific(&self) -> bool {
        self.specific.get()
    }

    /// Runs `work` under a flag of its own, which starts as `specific`. Returns how that ended.
    pub(crate) fn apart<T>(&self, specific: bool, work: impl FnOnce() -> T) -> (T, bool) {
        let outer = self.specific.replace(specific);
        (work(), self.specific.replace(outer))
    }

    /// Runs `work` as a part of the work at hand.
    pub(super) fn basis_of<T>(&self, work: impl FnOnce() -> T) -> (T, Basis) {
        let guesses = self.guesses.get();
        let (result, specific) = self.apart(false, work);
        let basis = if specific { Basis::Specific } else { Basis::Portable };
        self.recall(basis);
        (result, if self.guesses.get() == guesses { basis } else { Basis::Guess })
    }

    /// Takes note of what a remembered answer rests on.
    #[inline]
    pub(super) fn recall(&self, basis: Basis) {
        if basis == Basis::Specific {
            self.note_specific();
        }
    }

    #[inline(always)]
    pub(crate) fn read(&self, slot: &Slot) -> Option<TypeId> {
        slot.get_unmarked().or_else(|| self.read_marked(slot))
    }

    #[cold]
    fn read_marked(&self, slot: &Slot) -> Option<TypeId> {
        let ty = slot.get()?;
        self.specific.update(|specific| specific || slot.is_marked());
        Some(ty)
    }

    /// Fills a slot with the outcome of the work at hand.
    pub(crate) fn write(&self, slot: &Slot, ty: TypeId) -> TypeId {
        slot.fill_marked(ty, self.is_specific())
    }

    /// An empty slot is filled with what `find` gives, unless that rests on a guess.
    pub(super) fn read_or_find(&self, slot: &Slot, find: impl FnOnce() -> TypeId) -> TypeId {
        self.read(slot).unwrap_or_else(|| match self.basis_of(find) {
            (ty, Basis::Guess) => ty,
            (ty, basis) => slot.fill_marked(ty, basis == Basis::Specific),
        })
    }

    /// The width of an integer type.
    pub(crate) fn bits(&self, basic: Basic) -> u32 {
        self.note_width_of(basic.id());
        self.target.bits(basic)
    }

    #[inline]
    pub(super) fn note_width_of(&self, under: TypeId) {
        if matches!(under, TypeId::INT | TypeId::UINT | TypeId::UINTPTR) {
            self.note_specific();
        }
    }
}
