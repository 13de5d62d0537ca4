//! Simple questions about one type.

use gander_syntax::ast::ChanDir;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::{Basic, Basis, Class, Model, Signature, Struct, Type, TypeId, TypeParam, Var};
use crate::message::Message;

impl<'w> Model<'w> {
    #[inline]
    pub fn is_valid(&self, ty: TypeId) -> bool {
        ty != TypeId::INVALID && (ty.is_basic() || self.unalias(ty) != TypeId::INVALID)
    }

    /// Whether it is like the `A` of `type A = undefined`. An alias that is still being resolved is not broken.
    pub(crate) fn is_broken_alias(&self, ty: TypeId) -> bool {
        matches!(self.basis_of(|| self.is_alias(ty) && !self.is_valid(ty)), (true, Basis::Portable | Basis::Specific))
    }

    /// The underlying type, if that is basic.
    #[inline]
    pub fn basic(&self, ty: TypeId) -> Option<Basic> {
        self.under(ty).basic()
    }

    /// Whether the underlying type is in `class`. A type parameter never is.
    #[inline]
    pub fn is(&self, ty: TypeId, class: Class) -> bool {
        self.basic(ty).is_some_and(|basic| basic.is(class))
    }

    /// Like [`is`](Self::is), but a type parameter is in `class` if all of its types are.
    #[inline(always)]
    pub fn all(&self, ty: TypeId, class: Class) -> bool {
        match self.basic(ty) {
            Some(basic) => basic.is(class),
            None => self.all_of_type_set(ty, class),
        }
    }

    #[inline(never)]
    fn all_of_type_set(&self, ty: TypeId, class: Class) -> bool {
        self.every_type(ty, |member| self.is(member, class))
    }

    #[inline]
    pub fn as_param(&self, ty: TypeId) -> Option<&'w TypeParam> {
        match self.is_open(ty).then(|| self.actual(ty)) {
            Some(Type::Param(param)) => Some(param),
            _ => None,
        }
    }

    #[inline]
    pub fn is_param(&self, ty: TypeId) -> bool {
        self.as_param(ty).is_some()
    }

    /// Whether `ty` is an interface type. A type parameter is not.
    #[inline]
    pub fn is_interface(&self, ty: TypeId) -> bool {
        matches!(self.shape(ty), Type::Interface(_))
    }

    pub(crate) fn is_interface_or_param(&self, ty: TypeId) -> bool {
        matches!(self.shape(ty), Type::Interface(_) | Type::Param(_))
    }

    #[inline(always)]
    pub fn as_signature(&self, ty: TypeId) -> Option<&'w Signature> {
        match self.shape(ty) {
            Type::Signature(signature) => Some(signature),
            _ => None,
        }
    }

    pub fn as_struct(&self, ty: TypeId) -> Option<&'w Struct> {
        match self.shape(ty) {
            Type::Struct(fields) => Some(fields),
            _ => None,
        }
    }

    /// The results of a call, if `ty` stands for several.
    #[inline]
    pub fn as_results(&self, ty: TypeId) -> Option<&'w [Var]> {
        match self.get(ty) {
            Type::Results(signature) => self.as_signature(*signature).map(Signature::results),
            _ => None,
        }
    }

    /// The base type, if the underlying type is a pointer.
    pub fn pointee(&self, ty: TypeId) -> Option<TypeId> {
        match self.shape(ty) {
            Type::Pointer(base) => Some(*base),
            _ => None,
        }
    }

    /// The element type, if the underlying type is a slice.
    pub fn slice_elem(&self, ty: TypeId) -> Option<TypeId> {
        match self.shape(ty) {
            Type::Slice(elem) => Some(*elem),
            _ => None,
        }
    }

    /// Strips the star from `*T`, and says whether there was one. A defined pointer type stays whole.
    #[inline]
    pub fn strip_pointer(&self, ty: TypeId) -> (TypeId, bool) {
        match self.actual(ty) {
            Type::Pointer(base) => (*base, true),
            _ => (ty, false),
        }
    }

    /// The shape of `ty`, or of the array that it points to.
    pub(crate) fn shape_through_array_pointer(&self, ty: TypeId) -> &'w Type {
        let shape = self.shape(ty);
        match shape {
            Type::Pointer(base) => {
                Some(self.shape(*base)).filter(|base| matches!(base, Type::Array { .. })).unwrap_or(shape)
            }
            _ => shape,
        }
    }

    /// Whether `ty` is a named type: predeclared, defined, or a type parameter.
    ///
    /// Spec: <https://go.dev/ref/spec#Types>
    pub(crate) fn has_name(&self, ty: TypeId) -> bool {
        matches!(self.actual(ty), Type::Basic(_) | Type::Named(_) | Type::Param(_))
    }

    /// Whether `ty` is a generic type that still needs its type arguments.
    #[inline]
    pub fn is_generic(&self, ty: TypeId) -> bool {
        self.entry(ty).generic
    }

    /// The generic type, if `ty` is an instance of one, or an alias for such.
    pub(super) fn origin(&self, ty: TypeId) -> Option<TypeId> {
        self.named(self.unalias(ty))?.origin
    }

    pub(crate) fn is_bytes_or_runes(&self, ty: TypeId) -> bool {
        self.slice_elem(ty).is_some_and(|elem| matches!(self.basic(elem), Some(Basic::Uint8 | Basic::Int32)))
    }

    pub fn has_nil(&self, ty: TypeId) -> bool {
        match self.shape(ty) {
            Type::Basic(basic) => *basic == Basic::UnsafePointer,
            Type::Array { .. } | Type::Struct(_) | Type::Results(_) => false,
            Type::Param(_) => self.every_type(ty, |member| self.has_nil(member)),
            _ => true,
        }
    }

    /// The types that a value of type `ty` can have: those in a type parameter's constraint, or `ty`
    /// itself. Empty if the constraint lists no specific types.
    pub(crate) fn specific_types(&self, ty: TypeId) -> SmallVec<[TypeId; 4]> {
        match self.as_param(ty) {
            Some(_) => self.type_set(ty).terms.iter().flatten().map(|term| term.ty).collect(),
            None => SmallVec::from_slice(&[ty]),
        }
    }

    /// Whether `ty` has specific types, and `test` holds for each.
    #[inline]
    pub(crate) fn every_type(&self, ty: TypeId, mut test: impl FnMut(TypeId) -> bool) -> bool {
        if !self.is_param(ty) {
            return test(ty);
        }
        let members = self.specific_types(ty);
        !members.is_empty() && members.into_iter().all(test)
    }

    /// The `part`, such as a map's key, that all specific types of `ty` have in common. Fails with the
    /// first two that differ, or with nothing if some type has no such part.
    #[inline]
    pub(crate) fn common_part(
        &self,
        ty: TypeId,
        part: impl Fn(TypeId) -> Option<TypeId>,
    ) -> Result<TypeId, Option<(TypeId, TypeId)>> {
        let (mut common, mut other) = (None, None);
        let agree = self.every_type(ty, |member| {
            other = part(member);
            other.is_some_and(|other| self.identical(*common.get_or_insert(other), other))
        });
        common.filter(|_| agree).ok_or(common.zip(other))
    }

    /// The one underlying type that all specific types of `ty` share.
    #[inline]
    pub(crate) fn common_under(&self, ty: TypeId) -> Result<TypeId, Message> {
        self.common_under_if(ty, |_, _| Ok(()))
    }

    /// Like [`common_under`](Self::common_under), if `admit` accepts each type with its shape.
    #[inline(always)]
    pub(crate) fn common_under_if(
        &self,
        ty: TypeId,
        admit: impl Fn(TypeId, &Type) -> Result<(), Message>,
    ) -> Result<TypeId, Message> {
        let under = self.under(ty);
        match self.get(under) {
            Type::Param(_) => self.common_under_of_param(ty, &admit),
            shape => admit(ty, shape).map(|()| under),
        }
    }

    #[inline(never)]
    fn common_under_of_param(
        &self,
        ty: TypeId,
        admit: &dyn Fn(TypeId, &Type) -> Result<(), Message>,
    ) -> Result<TypeId, Message> {
        let mut common = None;
        for member in self.specific_types(ty) {
            admit(member, self.shape(member))?;
            let first = *common.get_or_insert(member);
            match (self.shape(first), self.shape(member)) {
                // Channels agree on the most restrictive direction.
                (&Type::Chan { dir, elem }, &Type::Chan { dir: other_dir, elem: other_elem }) => {
                    if !self.identical(elem, other_elem) {
                        return Err(message!("channels {} and {} have different element types", first, member));
                    } else if dir != other_dir && dir == ChanDir::Both {
                        common = Some(member);
                    } else if dir != other_dir && other_dir != ChanDir::Both {
                        return Err(message!("channels {} and {} have conflicting directions", first, member));
                    }
                }
                _ if self.identical(self.under(first), self.under(member)) => {}
                _ => return Err(message!("{} and {} have different underlying types", first, member)),
            }
        }
        common.map(|member| self.under(member)).ok_or_else(|| message!("no specific type"))
    }

    /// Whether `==` is allowed on values of type `ty`.
    ///
    /// Spec: <https://go.dev/ref/spec#Comparison_operators>
    #[inline]
    pub fn is_comparable(&self, ty: TypeId) -> bool {
        if let Some(basic) = self.basic(ty) {
            return basic != Basic::UntypedNil;
        }
        let search = || self.comparable_among(ty, false, &mut FxHashSet::default());
        if self.as_struct(ty).is_none() {
            return search();
        }
        if self.memo.borrow().comparable.get(ty).is_some() {
            return true;
        }
        let (comparable, reusable) = self.run_for_memo(search);
        if comparable && reusable {
            self.memo.borrow_mut().comparable.insert(ty, ());
        }
        comparable
    }

    /// Whether `==` is allowed and can never panic.
    pub(super) fn is_strictly_comparable(&self, ty: TypeId) -> bool {
        self.comparable_among(ty, true, &mut FxHashSet::default())
    }

    fn comparable_among(&self, ty: TypeId, strictly: bool, seen: &mut FxHashSet<TypeId>) -> bool {
        let shape = self.shape(ty);
        match shape {
            Type::Basic(basic) => *basic != Basic::UntypedNil,
            Type::Pointer(_) | Type::Chan { .. } => true,
            Type::Interface(_) if !strictly => true,
            Type::Array { .. } | Type::Struct(_) | Type::Interface(_) | Type::Param(_) if !seen.insert(ty) => true,
            Type::Array { .. } | Type::Struct(_) => {
                self.is_endless(ty)
                    || !crate::deeper(|| shape.any_part(|part| !self.comparable_among(part, strictly, seen)))
            }
            Type::Interface(_) | Type::Param(_) => {
                let set = self.type_set(ty);
                match &set.terms {
                    None => set.comparable,
                    Some(terms) => {
                        !terms.is_empty() && terms.iter().all(|term| self.comparable_among(term.ty, true, seen))
                    }
                }
            }
            _ => false,
        }
    }

    /// Whether `ty` is an instance of a generic type that has been reported for containing itself. Looking into
    /// `type T[P any] struct{ f T[[]P] }` would meet new instances for ever.
    pub(super) fn is_endless(&self, ty: TypeId) -> bool {
        let origin = self.origin(ty).and_then(|origin| self.named(origin));
        origin.is_some_and(|origin| self.read(&origin.rhs) == Some(TypeId::INVALID))
    }

    /// Why values of type `ty` cannot be compared.
    pub(crate) fn why_incomparable(&self, ty: TypeId) -> Option<Message> {
        match self.shape(ty) {
            shape @ (Type::Slice(_) | Type::Signature(_) | Type::Map { .. }) => {
                Some(message!("{} can only be compared to nil", shape.kind_name()?))
            }
            Type::Struct(fields) => {
                let culprit = fields.fields.iter().find(|field| !self.is_comparable(field.ty))?;
                Some(message!("struct containing {} cannot be compared", culprit.ty))
            }
            Type::Array { .. } => Some(message!("{} cannot be compared", ty)),
            Type::Param(_) if self.type_set(ty).is_empty() => Some(message!("empty type set")),
            Type::Param(_) => Some(message!("incomparable types in type set")),
            _ => None,
        }
    }
}
