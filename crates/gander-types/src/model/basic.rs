//! The predeclared basic types, and the types of untyped values.

use std::ops::BitOr;

use super::TypeId;

/// A set of kinds of basic type, as operators ask for them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Class(u8);

impl Class {
    pub const NONE: Class = Class(0);
    pub const BOOLEAN: Class = Class(1);
    pub const SIGNED: Class = Class(2);
    pub const UNSIGNED: Class = Class(4);
    pub const FLOAT: Class = Class(8);
    pub const COMPLEX: Class = Class(16);
    pub const STRING: Class = Class(32);
    pub const INTEGER: Class = Class::SIGNED.or(Class::UNSIGNED);
    pub const NUMERIC: Class = Class::INTEGER.or(Class::FLOAT).or(Class::COMPLEX);
    pub const ORDERED: Class = Class::INTEGER.or(Class::FLOAT).or(Class::STRING);
    pub const CONSTANT: Class = Class::NUMERIC.or(Class::BOOLEAN).or(Class::STRING);

    const fn or(self, other: Class) -> Class {
        Class(self.0 | other.0)
    }
}

impl BitOr for Class {
    type Output = Class;

    fn bitor(self, other: Class) -> Class {
        self.or(other)
    }
}

macro_rules! basic_types {
    ($($variant:ident $id:ident $name:literal $class:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Basic {
            $($variant,)*
        }

        impl Basic {
            pub(super) const ALL: &[Basic] = &[$(Basic::$variant,)*];

            pub fn name(self) -> &'static str {
                [$($name,)*][self as usize]
            }

            #[inline]
            pub fn is(self, class: Class) -> bool {
                const CLASSES: &[Class] = &[$(Class::$class,)*];
                CLASSES[self as usize].0 & class.0 != 0
            }
        }

        impl TypeId {
            $(pub const $id: TypeId = Basic::$variant.id();)*
        }
    };
}

// The untyped numeric kinds stand in the order in which one absorbs another.
basic_types! {
    Invalid INVALID "invalid type" NONE,
    Bool BOOL "bool" BOOLEAN,
    Int INT "int" SIGNED,
    Int8 INT8 "int8" SIGNED,
    Int16 INT16 "int16" SIGNED,
    Int32 INT32 "int32" SIGNED,
    Int64 INT64 "int64" SIGNED,
    Uint UINT "uint" UNSIGNED,
    Uint8 UINT8 "uint8" UNSIGNED,
    Uint16 UINT16 "uint16" UNSIGNED,
    Uint32 UINT32 "uint32" UNSIGNED,
    Uint64 UINT64 "uint64" UNSIGNED,
    Uintptr UINTPTR "uintptr" UNSIGNED,
    Float32 FLOAT32 "float32" FLOAT,
    Float64 FLOAT64 "float64" FLOAT,
    Complex64 COMPLEX64 "complex64" COMPLEX,
    Complex128 COMPLEX128 "complex128" COMPLEX,
    String STRING "string" STRING,
    UnsafePointer UNSAFE_POINTER "Pointer" NONE,
    UntypedBool UNTYPED_BOOL "untyped bool" BOOLEAN,
    UntypedInt UNTYPED_INT "untyped int" SIGNED,
    UntypedRune UNTYPED_RUNE "untyped rune" SIGNED,
    UntypedFloat UNTYPED_FLOAT "untyped float" FLOAT,
    UntypedComplex UNTYPED_COMPLEX "untyped complex" COMPLEX,
    UntypedString UNTYPED_STRING "untyped string" STRING,
    UntypedNil UNTYPED_NIL "untyped nil" NONE,
}

impl Basic {
    pub const fn id(self) -> TypeId {
        TypeId::at(self as usize)
    }
}

impl TypeId {
    pub const BYTE: TypeId = TypeId::at(Basic::ALL.len());
    pub const RUNE: TypeId = TypeId::at(Basic::ALL.len() + 1);

    #[inline]
    pub fn is_basic(self) -> bool {
        self.index() <= TypeId::RUNE.index()
    }

    /// The basic type that this id names directly.
    #[inline]
    pub fn basic(self) -> Option<Basic> {
        match self {
            TypeId::BYTE => Some(Basic::Uint8),
            TypeId::RUNE => Some(Basic::Int32),
            _ => Basic::ALL.get(self.index()).copied(),
        }
    }

    #[inline]
    pub fn is_untyped(self) -> bool {
        (TypeId::UNTYPED_BOOL.index()..=TypeId::UNTYPED_NIL.index()).contains(&self.index())
    }

    #[inline]
    pub fn is_untyped_numeric(self) -> bool {
        (TypeId::UNTYPED_INT.index()..=TypeId::UNTYPED_COMPLEX.index()).contains(&self.index())
    }

    /// The type that an untyped value takes where nothing asks for another.
    #[inline]
    pub fn defaulted(self) -> TypeId {
        match self {
            TypeId::UNTYPED_BOOL => TypeId::BOOL,
            TypeId::UNTYPED_INT => TypeId::INT,
            TypeId::UNTYPED_RUNE => TypeId::RUNE,
            TypeId::UNTYPED_FLOAT => TypeId::FLOAT64,
            TypeId::UNTYPED_COMPLEX => TypeId::COMPLEX128,
            TypeId::UNTYPED_STRING => TypeId::STRING,
            other => other,
        }
    }

    /// The untyped type that can hold values of both untyped types.
    pub(crate) fn widest(self, other: TypeId) -> Option<TypeId> {
        let compatible = self == other || self.is_untyped_numeric() && other.is_untyped_numeric();
        compatible.then_some(if self.index() > other.index() { self } else { other })
    }
}
