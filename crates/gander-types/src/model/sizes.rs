//! Sizes and alignments, as the compiler lays values out.
//!
//! Only this file can see the architecture. Each method that it offers to others raises the
//! [platform flag](super::platform) if its answer could be different on another.

use super::{Basic, Basis, Class, Model, Struct, Task, Type, TypeId};

/// What the checker needs to know about the architecture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Architecture {
    /// The size of a pointer in bytes, which is also the largest alignment.
    word: u8,
    /// The compiler refuses an array of this many bytes.
    address_space: i64,
}

impl Architecture {
    /// The one that a value of `GOARCH` names.
    pub fn named(arch: &str) -> Architecture {
        let (word, address_space) = match arch {
            "386" | "arm" => (4, (1 << 32) - 1),
            "mips" | "mipsle" => (4, (1 << 31) - 1),
            _ => (8, 1 << 50),
        };
        Architecture { word, address_space }
    }

    /// The size of the largest type, which also has to fit in an `int`.
    fn max_size(self) -> i64 {
        (self.address_space - 1).min(i64::MAX >> (64 - self.bits(Basic::Int)))
    }

    /// The width of an integer type. Untyped integers count as the widest.
    #[inline]
    fn bits(self, basic: Basic) -> u32 {
        match basic {
            Basic::Int8 | Basic::Uint8 => 8,
            Basic::Int16 | Basic::Uint16 => 16,
            Basic::Int32 | Basic::Uint32 => 32,
            Basic::Int | Basic::Uint | Basic::Uintptr => u32::from(self.word) * 8,
            _ => 64,
        }
    }

    /// The least and the greatest 64-bit integer that each basic type holds, by its id.
    fn integer_ranges(self) -> [(i64, i64); TypeId::RUNE.index() + 1] {
        std::array::from_fn(|index| match TypeId::at(index).basic() {
            Some(basic) if basic.is(Class::UNSIGNED) => (0, i64::MAX >> 63u32.saturating_sub(self.bits(basic))),
            Some(basic) if basic.is(Class::SIGNED) => {
                (i64::MIN >> (64 - self.bits(basic)), i64::MAX >> (64 - self.bits(basic)))
            }
            _ => (1, 0),
        })
    }
}

/// An architecture, with tables made from it.
pub(super) struct Sizes {
    architecture: Architecture,
    integer_ranges: [(i64, i64); TypeId::RUNE.index() + 1],
}

impl Sizes {
    pub fn new(architecture: Architecture) -> Self {
        Sizes { architecture, integer_ranges: architecture.integer_ranges() }
    }
}

/// What a value may be too large for.
#[derive(Clone, Copy)]
pub(crate) enum SizeLimit {
    Bytes(i64),
    /// The size of a type has to fit in an `int`.
    Type,
    AddressSpace,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// `None` if it does not fit in 63 bits.
    pub size: Option<i64>,
    pub align: i64,
    /// Whether it contains the runtime's marker for memory that Go does not manage.
    not_in_heap: bool,
}

/// The layout depends on a type parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unsized;

fn align_up(offset: i64, align: i64) -> Option<i64> {
    Some(offset.checked_add(align - 1)? / align * align)
}

impl Model<'_> {
    /// The width of an integer type.
    pub(crate) fn bits(&self, basic: Basic) -> u32 {
        self.note_width_of(basic.id());
        self.sizes.architecture.bits(basic)
    }

    /// Whether `ty` is an integer type that has the value `n`.
    #[inline(always)]
    pub(crate) fn holds_integer(&self, ty: TypeId, n: i64) -> bool {
        let under = self.under(ty);
        if i32::try_from(n).is_err() {
            self.note_width_of(under);
        }
        self.sizes.integer_ranges.get(under.index()).is_some_and(|&(least, most)| least <= n && n <= most)
    }

    #[inline]
    fn note_width_of(&self, under: TypeId) {
        if matches!(under, TypeId::INT | TypeId::UINT | TypeId::UINTPTR) {
            self.note_specific();
        }
    }

    /// Whether a value of type `ty` is larger than `limit` allows.
    pub(crate) fn exceeds(&self, ty: TypeId, limit: SizeLimit) -> bool {
        let Ok(layout) = self.measure(ty) else { return false };
        let limit = match limit {
            SizeLimit::Bytes(bytes) => bytes,
            SizeLimit::Type => self.sizes.architecture.max_size(),
            SizeLimit::AddressSpace => self.sizes.architecture.address_space - 1,
        };
        // On another platform the value is at most twice as large, and no limit that varies is below 1 GiB.
        if layout.size.is_none_or(|size| size > limit.min(1 << 30) / 2) {
            self.note_specific();
        }
        layout.size.is_none_or(|size| size > limit)
    }

    /// Whether Go cannot allocate a `ty`, as is so for an opaque C struct.
    pub(crate) fn is_not_in_heap(&self, ty: TypeId) -> bool {
        self.measure(ty).is_ok_and(|layout| layout.not_in_heap)
    }

    /// Spec: <https://go.dev/ref/spec#Size_and_alignment_guarantees>
    pub fn layout(&self, ty: TypeId) -> Result<Layout, Unsized> {
        self.note_specific();
        self.measure(ty)
    }

    /// The layout, without the flag: the caller must raise that if it lets the size show.
    fn measure(&self, ty: TypeId) -> Result<Layout, Unsized> {
        let word = i64::from(self.sizes.architecture.word);
        let scalar =
            |size: i64, parts: i64| Ok(Layout { size: Some(size * parts), align: size.min(word), not_in_heap: false });
        match self.shape(ty) {
            Type::Basic(Basic::Bool) => scalar(1, 1),
            Type::Basic(Basic::Float32) => scalar(4, 1),
            Type::Basic(Basic::Complex64) => scalar(4, 2),
            Type::Basic(Basic::Complex128) => scalar(8, 2),
            Type::Basic(Basic::String) | Type::Interface(_) => scalar(word, 2),
            Type::Basic(Basic::UnsafePointer | Basic::Invalid) => scalar(word, 1),
            Type::Basic(basic) => scalar(i64::from(self.sizes.architecture.bits(*basic) / 8), 1),
            Type::Slice(_) => scalar(word, 3),
            Type::Param(_) => Err(Unsized),
            Type::Array { .. } | Type::Struct(_) => self.remembered_layout(ty),
            _ => scalar(word, 1),
        }
    }

    fn remembered_layout(&self, ty: TypeId) -> Result<Layout, Unsized> {
        if let Some(&(known, basis)) = self.memo.borrow().layouts.get(&ty) {
            self.recall(basis);
            return known;
        }
        let compute = || self.once(Task::Layout(ty), || self.composite_layout(ty));
        let (layout, basis) = self.basis_of(|| if self.is_endless(ty) { None } else { compute() });
        // A type that contains itself has been reported; without a size it causes no more errors.
        let layout = layout.unwrap_or(Err(Unsized));
        if basis != Basis::Unfinished {
            self.memo.borrow_mut().layouts.insert(ty, (layout, basis));
        }
        layout
    }

    fn composite_layout(&self, ty: TypeId) -> Result<Layout, Unsized> {
        match self.shape(ty) {
            &Type::Array { len, elem } => {
                let elem = self.measure(elem)?;
                Ok(Layout {
                    size: if len == 0 { Some(0) } else { elem.size.and_then(|size| size.checked_mul(len)) },
                    ..elem
                })
            }
            Type::Struct(_)
                if self.is_declared_as(
                    ty,
                    &["sync/atomic", "internal/runtime/atomic", "runtime/internal/atomic"],
                    "align64",
                ) =>
            {
                Ok(Layout { size: Some(0), align: 8, not_in_heap: false })
            }
            Type::Struct(_) if self.is_declared_as(ty, &["internal/runtime/sys", "runtime/internal/sys"], "nih") => {
                Ok(Layout { size: Some(0), align: 1, not_in_heap: true })
            }
            Type::Struct(fields) => {
                let (mut align, mut end, mut last_is_empty, mut not_in_heap) = (1, Some(0), false, false);
                for field in &fields.fields {
                    let layout = self.measure(field.ty)?;
                    end = end.and_then(|end| align_up(end, layout.align)?.checked_add(layout.size?));
                    (align, last_is_empty) = (layout.align.max(align), layout.size == Some(0));
                    not_in_heap |= layout.not_in_heap;
                }
                // Padding keeps the address of a final empty field inside the value.
                let padded = end.and_then(|end| end.checked_add(i64::from(last_is_empty && end > 0)));
                Ok(Layout { size: padded.and_then(|end| align_up(end, align)), align, not_in_heap })
            }
            _ => self.measure(ty),
        }
    }

    /// The offset of the field with this index, if it has one that fits in 63 bits.
    pub fn field_offset(&self, fields: &Struct, index: usize) -> Option<i64> {
        self.note_specific();
        let mut end = 0;
        for field in &fields.fields[..index] {
            let layout = self.measure(field.ty).ok()?;
            end = align_up(end, layout.align)?.checked_add(layout.size?)?;
        }
        align_up(end, self.measure(fields.fields[index].ty).ok()?.align)
    }

    /// Whether `ty` is the type that one of `packages` declares as `name`. The compiler knows a few.
    pub(crate) fn is_declared_as(&self, ty: TypeId, packages: &[&str], name: &str) -> bool {
        matches!(self.actual(ty), Type::Named(named)
            if named.name.as_str() == name && packages.contains(&self.package(named.package).info.path.as_str()))
    }
}
