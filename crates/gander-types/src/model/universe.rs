//! The predeclared names, and package `unsafe`.
//!
//! Spec: <https://go.dev/ref/spec#Predeclared_identifiers>

use gander_constant::Value;
use gander_syntax::Symbol;

use super::{
    Basic, Basis, Interface, Members, Method, Named, Object, ObjectKind, PackageInfo, Place, Signature, Slot, Type,
    TypeId, TypeSet, Var, World, WorldPackageId,
};

macro_rules! builtins {
    ($($variant:ident $name:literal $package:ident $arguments:expr,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Builtin {
            $($variant,)*
        }

        impl Builtin {
            const ALL: &[(Builtin, WorldPackageId)] = &[$((Builtin::$variant, WorldPackageId::$package),)*];

            pub fn name(self) -> &'static str {
                [$($name,)*][self as usize]
            }

            /// The least and the most arguments that a call may have.
            pub(crate) fn arity(self) -> (usize, usize) {
                const ARITIES: &[(usize, usize)] = &[$($arguments,)*];
                ARITIES[self as usize]
            }
        }
    };
}

const MANY: usize = usize::MAX;

builtins! {
    Append "append" UNIVERSE (1, MANY),
    Cap "cap" UNIVERSE (1, 1),
    Clear "clear" UNIVERSE (1, 1),
    Close "close" UNIVERSE (1, 1),
    Complex "complex" UNIVERSE (2, 2),
    Copy "copy" UNIVERSE (2, 2),
    Delete "delete" UNIVERSE (2, 2),
    Imag "imag" UNIVERSE (1, 1),
    Len "len" UNIVERSE (1, 1),
    Make "make" UNIVERSE (1, MANY),
    Max "max" UNIVERSE (1, MANY),
    Min "min" UNIVERSE (1, MANY),
    New "new" UNIVERSE (1, 1),
    Panic "panic" UNIVERSE (1, 1),
    Print "print" UNIVERSE (0, MANY),
    Println "println" UNIVERSE (0, MANY),
    Real "real" UNIVERSE (1, 1),
    Recover "recover" UNIVERSE (0, 0),
    Add "Add" UNSAFE (2, 2),
    Alignof "Alignof" UNSAFE (1, 1),
    Offsetof "Offsetof" UNSAFE (1, 1),
    Sizeof "Sizeof" UNSAFE (1, 1),
    Slice "Slice" UNSAFE (2, 2),
    SliceData "SliceData" UNSAFE (1, 1),
    String "String" UNSAFE (2, 2),
    StringData "StringData" UNSAFE (1, 1),
}

/// These follow the basic types, in the order in which `predeclare_types` makes them.
impl TypeId {
    pub const EMPTY_INTERFACE: TypeId = TypeId::after_basic(0);
    pub(crate) const EMPTY_FUNC: TypeId = TypeId::after_basic(1);
    pub(super) const ANY_INTERFACE: TypeId = TypeId::after_basic(2);
    pub(super) const COMPARABLE_INTERFACE: TypeId = TypeId::after_basic(3);
    pub const ANY: TypeId = TypeId::after_basic(4);
    pub const COMPARABLE: TypeId = TypeId::after_basic(5);
    pub const ERROR: TypeId = TypeId::after_basic(6);
    /// The signature of its method comes in between.
    const ERROR_INTERFACE: TypeId = TypeId::after_basic(8);

    const fn after_basic(n: usize) -> TypeId {
        TypeId::at(TypeId::RUNE.index() + 1 + n)
    }
}

pub(super) fn predeclare(world: &World) {
    predeclare_types(world);
    let type_name = |name, ty| Object::predeclared(name, ObjectKind::Type, ty);
    let constant =
        |name, ty, value: Value| Object { value: value.into(), ..Object::predeclared(name, ObjectKind::Const, ty) };

    let typed = Basic::ALL.iter().filter(|basic| (Basic::Bool..=Basic::String).contains(basic));
    let mut universe: Vec<_> = typed.map(|basic| type_name(basic.name(), basic.id())).collect();
    universe.extend([
        type_name("byte", TypeId::BYTE),
        type_name("rune", TypeId::RUNE),
        type_name("any", TypeId::ANY),
        type_name("comparable", TypeId::COMPARABLE),
        type_name("error", TypeId::ERROR),
        constant("true", TypeId::UNTYPED_BOOL, Value::Bool(true)),
        constant("false", TypeId::UNTYPED_BOOL, Value::Bool(false)),
        constant("iota", TypeId::UNTYPED_INT, Value::Int(0)),
        Object::predeclared("nil", ObjectKind::Nil, TypeId::UNTYPED_NIL),
    ]);
    add_package(world, "", universe);
    add_package(world, "unsafe", vec![type_name("Pointer", TypeId::UNSAFE_POINTER)]);
}

fn add_package(world: &World, name: &str, mut objects: Vec<Object>) {
    let id = world.add_package(PackageInfo { path: name.into(), name: Symbol::intern(name) }, None);
    let builtins = Builtin::ALL.iter().filter(|(_, package)| *package == id);
    objects.extend(
        builtins
            .map(|&(builtin, _)| Object::predeclared(builtin.name(), ObjectKind::Builtin(builtin), TypeId::INVALID)),
    );
    let by_name = objects.iter().map(|object| object.name).zip(0..).collect();
    world.package(id).members.get_or_init(|| Members { objects, by_name, ..Members::default() });
}

fn predeclare_types(world: &World) {
    for &basic in Basic::ALL.iter().chain(&[Basic::Uint8, Basic::Int32]) {
        world.add(Type::Basic(basic));
    }
    world.add_interface(Interface::default());
    world.add_signature(Signature::default());
    world.add_interface(Interface::default());
    world.add_interface(Interface { set: (TypeSet::comparable(), Basis::Portable).into(), ..Interface::default() });

    let declare = |name, alias, rhs| {
        let named = Named::new(Symbol::intern(name), WorldPackageId::UNIVERSE, Place::NOWHERE, None);
        world.add_named(Named { rhs: Slot::predeclared(rhs), ..named }, alias);
    };
    declare("any", true, TypeId::ANY_INTERFACE);
    declare("comparable", false, TypeId::COMPARABLE_INTERFACE);
    declare("error", false, TypeId::ERROR_INTERFACE);
    let message = Var { name: None, ty: TypeId::STRING, place: Place::NOWHERE };
    let ty = world.add_signature(Signature::new(vec![message], 0, false));
    let method = Method { name: Symbol::intern("Error"), package: WorldPackageId::UNIVERSE, ty, place: Place::NOWHERE };
    assert_eq!(world.add_interface(Interface::new(vec![method], Vec::new(), false)), TypeId::ERROR_INTERFACE);
}
