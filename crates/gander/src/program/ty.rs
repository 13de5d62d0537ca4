//! Types, and how they relate.

use std::fmt;
use std::hash::{Hash, Hasher};

use gander_syntax::Symbol;
use gander_types::TypeId;
use gander_types::facts::Entity;
use gander_types::model::{self, Missing, Speller};

use super::{Object, Package, Program, Term};

/// A type, as it was spelled. Match on its [`kind`](Self::kind) to take it apart.
///
/// `==` compares handles, which suits a cache: equal ones are identical and print alike. To ask what Go
/// asks, use [`Self::is_identical`]. Types of different programs must not be mixed.
#[derive(Clone, Copy)]
pub struct Type<'p> {
    pub(super) program: &'p Program,
    pub(super) id: TypeId,
}

/// A field or method, as seen from the type in which it was looked up.
#[derive(Clone, Debug)]
pub struct Member<'p> {
    pub object: Object<'p>,
    /// The indices of the embedded fields on the way, and then its own.
    pub path: Vec<u32>,
    /// Whether a pointer is followed on the way.
    pub indirect: bool,
}

/// The types that have all the `methods`, match one of the `terms`, and are comparable if so required.
#[derive(Clone, Debug)]
pub struct TypeSet<'p> {
    pub methods: Vec<Object<'p>>,
    /// `None` admits every type.
    pub terms: Option<Vec<Term<'p>>>,
    pub comparable: bool,
}

impl Program {
    #[inline]
    pub(super) fn ty(&self, id: TypeId) -> Type<'_> {
        Type { program: self, id }
    }

    pub(super) fn types(&self, ids: &[TypeId]) -> Vec<Type<'_>> {
        ids.iter().map(|&id| self.ty(id)).collect()
    }
}

impl<'p> Type<'p> {
    pub fn program(self) -> &'p Program {
        self.program
    }

    /// False for what has no type, and where an error hides it.
    pub fn is_valid(self) -> bool {
        self.id != TypeId::INVALID
    }

    /// The underlying type. A type parameter is its own.
    pub fn underlying(self) -> Type<'p> {
        let settled = self.program.engine.world.settled_under(self.id);
        self.program.ty(settled.unwrap_or_else(|| self.program.model().under(self.id)))
    }

    /// The type that it stands for, if it is an alias.
    pub fn unalias(self) -> Type<'p> {
        if matches!(self.written(), model::Type::Alias(_)) {
            self.program.ty(self.program.model().unalias(self.id))
        } else {
            self
        }
    }

    /// The type that an untyped value takes where nothing asks for another.
    pub fn defaulted(self) -> Type<'p> {
        self.program.ty(self.id.defaulted())
    }

    /// The type `*T`.
    pub fn pointer(self) -> Type<'p> {
        self.program.ty(self.program.engine.world.pointer_to(self.id))
    }

    /// What it points to, if its underlying type is a pointer.
    pub fn pointee(self) -> Option<Type<'p>> {
        if let &model::Type::Pointer(base) = self.underlying().written() { Some(self.program.ty(base)) } else { None }
    }

    /// Whether it is the predeclared `error`.
    pub fn is_error(self) -> bool {
        self.unalias().id == TypeId::ERROR
    }

    /// Whether its underlying type is an interface. A type parameter's is not.
    pub fn is_interface(self) -> bool {
        matches!(self.underlying().written(), model::Type::Interface(_))
    }

    /// Whether it has type parameters and no arguments for them.
    pub fn is_generic(self) -> bool {
        let m = self.program.model();
        m.is_generic(self.id) || m.as_signature(self.id).is_some_and(model::Signature::is_generic)
    }

    /// Whether its values can be compared with `==`.
    pub fn is_comparable(self) -> bool {
        self.program.model().is_comparable(self.id)
    }

    /// Spec: <https://go.dev/ref/spec#Type_identity>
    pub fn is_identical(self, other: Type<'p>) -> bool {
        self.program.model().identical(self.id, self.id_of(other))
    }

    /// Spec: <https://go.dev/ref/spec#Assignability>
    pub fn is_assignable_to(self, target: Type<'p>) -> bool {
        self.program.model().is_assignable(self.id, self.id_of(target))
    }

    /// For a value that is not constant. Spec: <https://go.dev/ref/spec#Conversions>
    pub fn is_convertible_to(self, target: Type<'p>) -> bool {
        self.program.model().is_convertible(self.id, self.id_of(target))
    }

    /// Spec: <https://go.dev/ref/spec#Implementing_an_interface>
    ///
    /// False if `interface` is none, or if either type is invalid.
    pub fn implements(self, interface: Type<'p>) -> bool {
        let (m, interface) = (self.program.model(), self.id_of(interface));
        m.under(self.id) != TypeId::INVALID && m.is_interface(interface) && m.implements(self.id, interface)
    }

    /// A generic type or function with type arguments put in. They are not held to the constraints.
    /// Absent unless it [is generic](Self::is_generic) and has that many type parameters.
    pub fn instantiate(self, args: &[Type<'p>]) -> Option<Type<'p>> {
        let args: Vec<_> = args.iter().map(|&arg| self.id_of(arg)).collect();
        self.program.model().instantiate(self.id, &args).map(|id| self.program.ty(id))
    }

    /// Resolves `x.name` for a variable `x` of this type, in code of package `from`.
    pub fn lookup(self, name: &str, from: Package<'p>) -> Result<Member<'p>, Missing> {
        let m = self.program.model();
        let search = |name| m.lookup(self.id, true, from.id, name);
        // A name that no file has had yet may be in a package that is still unread. A search in vain reads them all.
        let symbol = Symbol::find(name).or_else(|| search(Symbol::DOT).err().and_then(|_| Symbol::find(name)));
        search(symbol.ok_or(Missing::Absent)?).map(|member| self.member(&member))
    }

    /// The method with this name in its method set. Unlike [`Self::lookup`], it does not take the address.
    pub fn method_named(self, name: &str, from: Package<'p>) -> Option<Object<'p>> {
        let symbol = self.lookup(name, from).ok()?.object.symbol();
        let member = self.program.model().lookup(self.id, false, from.id, symbol).ok()?;
        (!member.is_field()).then(|| self.declared((&member).into()))
    }

    /// Whether it is a defined type with methods of its own, as opposed to promoted ones or those of an interface.
    pub fn declares_methods(self) -> bool {
        let model::Type::Named(named) = self.unalias().written() else { return false };
        named.object.is_some_and(|id| !self.program.engine.world.members(id.package).methods(id.index).is_empty())
    }

    /// The fields and methods of a variable of this type, shallowest first, exported or not.
    pub fn members(self) -> Vec<Member<'p>> {
        let members = self.program.model().all_members(self.id, true);
        members.iter().map(|member| self.member(member)).collect()
    }

    /// Sorted by name. Spec: <https://go.dev/ref/spec#Method_sets>
    pub fn method_set(self) -> Vec<Object<'p>> {
        let members = self.program.model().all_members(self.id, false);
        let mut methods: Vec<_> =
            members.iter().filter(|it| !it.is_field()).map(|it| self.declared(it.into())).collect();
        methods.sort_by_key(|method| method.name());
        methods
    }

    /// The type set of an interface, or of a type parameter's constraint.
    pub fn type_set(self) -> Option<TypeSet<'p>> {
        let m = self.program.model();
        let set = (m.is_interface(self.id) || m.is_param(self.id)).then(|| m.type_set(self.id))?;
        Some(TypeSet {
            methods: set.methods.iter().map(|method| self.method(method)).collect(),
            terms: set.terms.as_deref().map(|terms| self.terms(terms)),
            comparable: set.comparable,
        })
    }

    /// In bytes, on the target. Absent if no variable can have the type, if a type parameter decides the size, or
    /// if it does not fit in 63 bits.
    pub fn size(self) -> Option<u64> {
        self.layout()?.size.map(|size| size as u64)
    }

    /// In bytes, on the target.
    pub fn align(self) -> Option<u64> {
        self.layout().map(|layout| layout.align as u64)
    }

    /// The offset in bytes of a struct's field with this index.
    pub fn offset_of(self, field: usize) -> Option<u64> {
        let m = self.program.model();
        let fields = m.as_struct(self.id).filter(|fields| field < fields.fields.len() && self.layout().is_some())?;
        m.field_offset(fields, field).map(|offset| offset as u64)
    }

    /// The type with packages named as code in `viewer` would name them.
    pub fn spelling(self, viewer: Package<'p>) -> String {
        Speller::new(&self.program.model(), Some(viewer.id)).spell(self.id)
    }

    #[inline]
    pub(super) fn written(self) -> &'p model::Type {
        self.program.engine.world.written(self.id)
    }

    fn layout(self) -> Option<model::Layout> {
        let m = self.program.model();
        let is_storable = m.under(self.id) != TypeId::INVALID
            && !self.id.is_untyped()
            && !matches!(m.get(self.id), model::Type::Results(_) | model::Type::Union(_));
        is_storable.then(|| m.layout(self.id).ok())?
    }

    fn id_of(self, other: Type<'p>) -> TypeId {
        assert!(self.program.is_akin_to(other.program), "the types are from different programs");
        other.id
    }

    fn member(self, member: &model::Member) -> Member<'p> {
        let path = self.program.model().member_path(self.id, member).into_vec();
        Member { object: self.declared(member.into()), path, indirect: member.indirect }
    }

    pub(super) fn declared(self, entity: Entity) -> Object<'p> {
        Object { program: self.program, entity }
    }
}

impl Eq for Type<'_> {}

impl PartialEq for Type<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && self.program.is_akin_to(other.program)
    }
}

impl Hash for Type<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

/// As go/types spells it, with the full paths of packages.
impl fmt::Display for Type<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&Speller::new(&self.program.model(), None).spell(self.id))
    }
}

impl fmt::Debug for Type<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
