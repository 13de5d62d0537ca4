//! Finding fields and methods, through embedded fields too.
//!
//! Spec: <https://go.dev/ref/spec#Selectors>

use gander_syntax::Symbol;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Model, Named, ObjectId, ObjectKind, Place, Substitution, Type, TypeId, WorldPackageId};

/// A field or method, as seen from the type in which the search began.
#[derive(Clone, Copy, Debug)]
pub struct Member {
    pub kind: MemberKind,
    pub name: Symbol,
    pub package: WorldPackageId,
    pub place: Place,
    pub ty: TypeId,
    /// Among the fields or methods of the type that declares it.
    pub index: u32,
    /// Whether it was reached through an embedded field.
    pub promoted: bool,
    /// Whether a pointer was followed on the way.
    pub indirect: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemberKind {
    Field,
    InterfaceMethod,
    /// `object` is its index in its package. `instance` tells that the receiver has type arguments.
    Method {
        object: u32,
        pointer_receiver: bool,
        instance: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Missing {
    Absent,
    Ambiguous,
    /// The method has a pointer receiver, and the operand has no address.
    NeedsPointer,
}

#[derive(Clone, Copy)]
enum Wanted {
    /// The name as code in this package means it.
    Exactly(WorldPackageId, Symbol),
    /// Any name that differs at most in case, in any package.
    Like(Symbol),
}

/// Up to this many embedded types, scanning beats hashing.
const SCANNED: usize = 8;

/// A type whose members are promoted.
#[derive(Clone, Copy)]
struct Embedded {
    ty: TypeId,
    /// The entry that embeds this one, and the index of the field there.
    via: Option<(usize, u32)>,
    indirect: bool,
    /// Whether it is embedded twice at the same depth, which makes all its members ambiguous.
    repeated: bool,
}

pub(crate) fn equal_ignoring_case(a: Symbol, b: Symbol) -> bool {
    match (a.as_str(), b.as_str()) {
        (a, b) if a.is_ascii() && b.is_ascii() => a.eq_ignore_ascii_case(b),
        (a, b) => a.chars().flat_map(char::to_lowercase).eq(b.chars().flat_map(char::to_lowercase)),
    }
}

impl<'w> Model<'w> {
    /// Resolves `x.name` in package `from`, for an `x` of type `ty`.
    #[inline(always)]
    pub fn lookup(&self, ty: TypeId, addressable: bool, from: WorldPackageId, name: Symbol) -> Result<Member, Missing> {
        // An exported name means the same everywhere.
        let from = if name.is_exported() { WorldPackageId::UNIVERSE } else { from };
        let known = self.memo.borrow().members.get((ty, from, name));
        let member = match known {
            Some(member) => member,
            None => self.lookup_and_remember(ty, from, name)?,
        };
        member.reachable(addressable)
    }

    #[inline(never)]
    fn lookup_and_remember(&self, ty: TypeId, from: WorldPackageId, name: Symbol) -> Result<Member, Missing> {
        let (found, reusable) = self.run_for_memo(|| self.search(ty, Wanted::Exactly(from, name), None));
        if reusable {
            self.memo.borrow_mut().members.insert((ty, from, name), found?);
        }
        found
    }

    /// The member that a failed lookup of `name` may have meant.
    pub(crate) fn lookup_ignoring_case(&self, ty: TypeId, addressable: bool, name: Symbol) -> Option<Member> {
        self.search(ty, Wanted::Like(name), None).ok()?.reachable(addressable).ok()
    }

    /// The indices of the embedded fields that lead to `member` of `ty`, and then its own.
    pub fn member_path(&self, ty: TypeId, member: &Member) -> SmallVec<[u32; 4]> {
        let mut path = SmallVec::new();
        if member.promoted {
            _ = self.search(ty, Wanted::Exactly(member.package, member.name), Some(&mut path));
        }
        path.push(member.index);
        path
    }

    /// Searches level by level; the shallowest level that has the name must have it once.
    fn search(&self, ty: TypeId, wanted: Wanted, path: Option<&mut SmallVec<[u32; 4]>>) -> Result<Member, Missing> {
        let pointee = self.pointee(ty);
        let root = Embedded { ty: pointee.unwrap_or(ty), via: None, indirect: pointee.is_some(), repeated: false };
        let (Wanted::Exactly(_, name) | Wanted::Like(name)) = wanted;
        if name.is_blank() || root.indirect && self.is_interface_or_param(root.ty) {
            return Err(Missing::Absent);
        }
        let mut reached: SmallVec<[Embedded; SCANNED]> = SmallVec::from_slice(&[root]);
        let (mut level, mut seen) = (0..1, FxHashMap::default());
        while !level.is_empty() {
            let mut hits = level.clone().filter_map(|at| Some((at, self.own_member(reached[at].ty, wanted)?)));
            if let Some((at, member)) = hits.next() {
                let member = member?;
                if reached[at].repeated || hits.next().is_some() {
                    return Err(Missing::Ambiguous);
                }
                // A defined pointer type has the fields of its base type, but not the methods.
                if member.kind != MemberKind::Field && root.indirect && self.has_name(ty) {
                    return Err(Missing::Absent);
                }
                if let Some(path) = path {
                    let steps = std::iter::successors(reached[at].via, |&(parent, _)| reached[parent].via);
                    path.extend(steps.map(|(_, index)| index));
                    path.reverse();
                }
                return Ok(Member { promoted: at > 0, indirect: reached[at].indirect, ..member });
            }
            level.clone().for_each(|at| self.reach_embedded(at, level.end, &mut reached, &mut seen));
            level = level.end..reached.len();
        }
        Err(Missing::Absent)
    }

    /// Adds the types embedded in `reached[at]` to the level that starts at `next_level`.
    ///
    /// The instances of a generic type all have the same names, so they count as one type. That ends
    /// the search where they grow for ever, as in `type T[P any] struct{ *T[[]P] }`.
    fn reach_embedded(
        &self,
        at: usize,
        next_level: usize,
        reached: &mut SmallVec<[Embedded; SCANNED]>,
        seen: &mut FxHashMap<TypeId, usize>,
    ) {
        let declared = |ty| self.origin(ty).unwrap_or(self.unalias(ty));
        let outer = reached[at];
        let fields = self.as_struct(outer.ty).map_or(&[][..], |fields| &fields.fields);
        for (field, index) in fields.iter().zip(0..).filter(|(field, _)| field.embedded) {
            let (ty, pointer) = self.strip_pointer(field.ty);
            let (key, next) = (declared(ty), reached.len());
            let scanned = reached.iter().take(SCANNED).position(|other| declared(other.ty) == key);
            match scanned.unwrap_or_else(|| if next < SCANNED { next } else { *seen.entry(key).or_insert(next) }) {
                earlier if earlier < next => reached[earlier].repeated |= earlier >= next_level,
                _ => {
                    reached.push(Embedded { ty, via: Some((at, index)), indirect: outer.indirect || pointer, ..outer })
                }
            }
        }
    }

    /// A member that `ty` has without promotion.
    fn own_member(&self, ty: TypeId, wanted: Wanted) -> Option<Result<Member, Missing>> {
        let Type::Named(named) = self.actual(ty) else { return self.underlying_member(ty, wanted) };
        let found = self.declared_method(named, wanted).map(Ok).or_else(|| self.underlying_member(ty, wanted));
        // A file of another platform may declare it as a method.
        if found.is_none() && self.members(named.package).varies {
            self.note_specific();
        }
        found
    }

    fn underlying_member(&self, ty: TypeId, wanted: Wanted) -> Option<Result<Member, Missing>> {
        let member = |kind, name, package, place, ty, index: usize| {
            Ok(Member { kind, name, package, place, ty, index: index as u32, promoted: false, indirect: false })
        };
        match self.shape(ty) {
            Type::Struct(fields) => {
                let index = match wanted {
                    Wanted::Exactly(from, name) => fields.field(from, name)?,
                    Wanted::Like(name) => {
                        let mut alike =
                            (0..fields.fields.len()).filter(|&i| equal_ignoring_case(fields.fields[i].name, name));
                        match (alike.next()?, alike.next()) {
                            (index, None) => index,
                            _ => return Some(Err(Missing::Ambiguous)),
                        }
                    }
                };
                let field = &fields.fields[index];
                Some(member(MemberKind::Field, field.name, fields.package, field.place, field.ty, index))
            }
            Type::Interface(_) | Type::Param(_) => {
                let set = self.type_set(ty);
                let index = match wanted {
                    Wanted::Exactly(from, name) => set.method(from, name)?,
                    Wanted::Like(name) => {
                        set.methods.iter().position(|method| equal_ignoring_case(method.name, name))?
                    }
                };
                let method = set.methods[index];
                Some(member(MemberKind::InterfaceMethod, method.name, method.package, method.place, method.ty, index))
            }
            _ => None,
        }
    }

    fn declared_method(&self, named: &Named, wanted: Wanted) -> Option<Member> {
        let base = named.object?;
        let members = self.members(base.package);
        let index = match wanted {
            Wanted::Exactly(from, name) if !name.is_exported() && from != base.package => return None,
            Wanted::Exactly(_, name) => *members.methods_by_name.get(&(base.index, name))?,
            Wanted::Like(name) => *members
                .methods(base.index)
                .iter()
                .find(|&&index| equal_ignoring_case(members.objects[index as usize].name, name))?,
        };
        let method = &members.objects[index as usize];
        let ObjectKind::Method { pointer_receiver, ordinal } = method.kind else { return None };
        let declared = self.object_type(ObjectId { package: base.package, index });
        Some(Member {
            kind: MemberKind::Method { object: index, pointer_receiver, instance: named.origin.is_some() },
            name: method.name,
            package: base.package,
            place: method.place,
            ty: self.instantiate_method(declared, &named.args).unwrap_or(declared),
            index: ordinal,
            promoted: false,
            indirect: false,
        })
    }

    /// A method's signature for a receiver with the type arguments `args`.
    fn instantiate_method(&self, declared: TypeId, args: &[TypeId]) -> Option<TypeId> {
        let signature = self.as_signature(declared).filter(|_| !args.is_empty())?;
        let receiver = self.named(self.strip_pointer(signature.receiver?.ty).0)?;
        let with = Substitution::new(&receiver.args, args);
        (receiver.args.len() == args.len()).then(|| match signature.is_generic() {
            true => self.add_signature(self.with_fresh_type_params(signature, with)),
            false => self.substitute(declared, with),
        })
    }

    /// Every field and method that a selector could reach from `ty`, shallowest first.
    pub fn all_members(&self, ty: TypeId, addressable: bool) -> Vec<Member> {
        let (names, mut listed) = (self.member_names(ty), FxHashSet::default());
        let found = names.into_iter().filter_map(|(package, name)| self.lookup(ty, addressable, package, name).ok());
        found.filter(|member| listed.insert((member.name, member.place))).collect()
    }

    /// The names of the fields and methods of `ty` and of what it embeds, hidden and ambiguous ones too.
    pub(crate) fn member_names(&self, ty: TypeId) -> Vec<(WorldPackageId, Symbol)> {
        let root = Embedded { ty: self.pointee(ty).unwrap_or(ty), via: None, indirect: false, repeated: false };
        let (mut reached, mut seen) = (SmallVec::from_slice(&[root]), FxHashMap::default());
        let mut names: Vec<(WorldPackageId, Symbol)> = Vec::new();
        let mut at = 0;
        while let Some(&Embedded { ty, .. }) = reached.get(at) {
            if let Some(base) = self.named(self.unalias(ty)).and_then(|named| named.object) {
                let members = self.members(base.package);
                names.extend(
                    members
                        .methods(base.index)
                        .iter()
                        .map(|&index| (base.package, members.objects[index as usize].name)),
                );
            }
            if let Some(fields) = self.as_struct(ty) {
                names.extend(fields.fields.iter().map(|field| (fields.package, field.name)));
            }
            names.extend(self.type_set(ty).methods.iter().map(|method| (method.package, method.name)));
            self.reach_embedded(at, 0, &mut reached, &mut seen);
            at += 1;
        }
        names
    }
}

impl Member {
    #[inline]
    fn reachable(self, addressable: bool) -> Result<Member, Missing> {
        match self.kind {
            MemberKind::Method { pointer_receiver: true, .. } if !self.indirect && !addressable => {
                Err(Missing::NeedsPointer)
            }
            _ => Ok(self),
        }
    }

    pub fn is_field(&self) -> bool {
        self.kind == MemberKind::Field
    }
}
