//! The part of a package that its importers can reach.

use rustc_hash::FxHashSet;

use super::{Model, ObjectId, ObjectKind, Type, TypeId};

impl Model<'_> {
    /// Whether an exported name leads to the object. That decides the words for `p.name`: the compiler says "not exported"
    /// of such an object, and "undefined" of one that it has had no reason to read.
    pub(crate) fn is_in_api(&self, id: ObjectId) -> bool {
        let members = self.members(id.package);
        let find = || {
            let exported = members.by_name.iter().filter(|(name, _)| name.is_exported());
            let mut pending: Vec<u32> = exported.map(|(_, &index)| index).collect();
            let mut reached = FxHashSet::from_iter(pending.iter().copied());
            let mut seen = FxHashSet::default();
            while let Some(index) = pending.pop() {
                let mut found = members.methods(index).to_vec();
                self.declared_types_in(ObjectId { index, ..id }, &mut seen, |other| {
                    found.extend((other.package == id.package).then_some(other.index));
                });
                pending.extend(found.into_iter().filter(|&index| reached.insert(index)));
            }
            reached
        };
        // No lock may be held while declarations are resolved.
        let api = members.api.get().map_or_else(|| Some(find()), |_| None);
        members.api.get_or_init(|| api.unwrap_or_default()).contains(&id.index)
    }

    /// Calls `found` with each package-level type that an object's declaration names. Types that are
    /// in `seen` are passed over.
    fn declared_types_in(&self, id: ObjectId, seen: &mut FxHashSet<TypeId>, mut found: impl FnMut(ObjectId)) {
        let ty = self.object_type(id);
        let mut pending = match self.named(ty).filter(|_| self.object(id).kind == ObjectKind::Type) {
            Some(named) => named.params.iter().copied().chain(self.right_side(named)).collect(),
            None => vec![ty],
        };
        while let Some(ty) = pending.pop() {
            if !seen.insert(ty) {
                continue;
            }
            match self.get(ty) {
                Type::Named(named) | Type::Alias(named) => named.object.into_iter().for_each(&mut found),
                Type::Param(param) => pending.push(self.constraint(param)),
                _ => {}
            }
            self.get(ty).for_each_part(|part| pending.push(part));
        }
    }
}
