//! Where a function's arguments and results are on the stack, and what assembly calls them.

use gander::{Basic, Signature, Type, TypeKind};

use super::arch::Arch;

pub struct Frame<'p> {
    slots: Vec<Slot<'p>>,
    pub size: u64,
}

/// An argument or result, or a part of one, such as `s_len`.
#[derive(Clone)]
pub struct Slot<'p> {
    pub name: String,
    pub offset: u64,
    pub size: u64,
    /// Its type, or words such as `slice len`.
    pub description: String,
    pub class: Class<'p>,
    /// The words of a string, slice or interface, or the halves of a number.
    pub pieces: Vec<Slot<'p>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Class<'p> {
    /// One instruction of its size moves it.
    Scalar,
    /// A string, slice or interface, whose name also stands for its first word.
    Header,
    /// A struct or array.
    Aggregate(Type<'p>),
}

impl<'p> Frame<'p> {
    pub fn of(signature: &Signature<'p>, arch: &Arch) -> Option<Self> {
        let mut frame = Frame { slots: Vec::new(), size: 0 };
        for (variables, unnamed) in [(&signature.params, "arg"), (&signature.results, "ret")] {
            for (index, variable) in variables.iter().enumerate() {
                let name = match (variable.name(), index) {
                    ("", 0) => unnamed.into(),
                    ("", _) => format!("{unnamed}{index}"),
                    (name, _) => name.into(),
                };
                let align = if index == 0 { arch.word } else { variable.ty().align()? };
                let slot = Slot::new(name, frame.size.checked_next_multiple_of(align)?, variable.ty(), arch)?;
                frame.size = slot.offset.checked_add(slot.size)?;
                frame.slots.push(slot);
            }
        }
        Some(frame)
    }

    pub fn named(&self, name: &str, arch: &Arch) -> Option<Slot<'p>> {
        let mut pending = self.slots.clone();
        while let Some(slot) = pending.pop() {
            match name.strip_prefix(&slot.name) {
                Some("") => return Some(slot),
                Some(rest) if rest.starts_with('_') => {
                    pending.extend(slot.parts(|_| rest[1..].split('_').next()?.parse().ok(), arch));
                }
                _ => {}
            }
        }
        None
    }

    /// The smallest slot that has the byte.
    pub fn at(&self, offset: u64, arch: &Arch) -> Option<Slot<'p>> {
        let has_it = |slot: &Slot| (slot.offset..slot.offset + slot.size).contains(&offset);
        let inner = |slot: &Slot<'p>| {
            slot.parts(|size| (offset - slot.offset).checked_div(size), arch).into_iter().find(has_it)
        };
        std::iter::successors(self.slots.iter().find(|slot| has_it(slot)).cloned(), inner).last()
    }
}

impl<'p> Slot<'p> {
    fn new(name: String, offset: u64, ty: Type<'p>, arch: &Arch) -> Option<Self> {
        let size = ty.size()?;
        let words = |whole, parts: &[&'static str]| parts.iter().map(|&it| (it, format!("{whole} {it}"))).collect();
        let (class, pieces): (_, Vec<_>) = match ty.underlying().kind() {
            TypeKind::Struct(_) | TypeKind::Array { .. } => (Class::Aggregate(ty), Vec::new()),
            TypeKind::Basic(Basic::String) => (Class::Header, words("string", &["base", "len"])),
            TypeKind::Slice(_) => (Class::Header, words("slice", &["base", "len", "cap"])),
            TypeKind::Interface { .. } => {
                let first = if ty.method_set().is_empty() { "type" } else { "itable" };
                (Class::Header, words("interface", &[first, "data"]))
            }
            TypeKind::Basic(Basic::Complex64 | Basic::Complex128) => {
                (Class::Scalar, ["real", "imag"].map(|it| (it, format!("{it}(complex{})", 8 * size))).into())
            }
            _ if size > arch.word => {
                let halves = if arch.is_big_endian { ["hi", "lo"] } else { ["lo", "hi"] };
                (Class::Scalar, halves.map(|it| (it, format!("half {ty}"))).into())
            }
            _ => (Class::Scalar, Vec::new()),
        };
        let step = size / pieces.len().max(1) as u64;
        let pieces = (0..).zip(pieces).map(|(index, (suffix, description))| {
            let (name, offset) = (format!("{name}_{suffix}"), offset + index * step);
            Slot { name, offset, size: step, description, class: Class::Scalar, pieces: Vec::new() }
        });
        Some(Slot { pieces: pieces.collect(), name, offset, size, description: ty.to_string(), class })
    }

    /// An array can be huge, so it gives only the element that `index` picks, given the size of one.
    fn parts(&self, index: impl Fn(u64) -> Option<u64>, arch: &Arch) -> Vec<Slot<'p>> {
        let Class::Aggregate(ty) = self.class else { return self.pieces.clone() };
        let part =
            |suffix: &str, offset, ty| Slot::new(format!("{}_{suffix}", self.name), self.offset + offset, ty, arch);
        match ty.underlying().kind() {
            TypeKind::Struct(fields) => {
                let fields = fields.iter().map(|field| field.object).enumerate();
                fields.filter_map(|(at, field)| part(field.name(), ty.offset_of(at)?, field.ty())).collect()
            }
            TypeKind::Array { len, elem } => Vec::from_iter(elem.size().and_then(|size| {
                let index = index(size).filter(|&index| index < len as u64)?;
                part(&index.to_string(), index * size, elem)
            })),
            _ => Vec::new(),
        }
    }
}

impl std::fmt::Display for Slot<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}+{}(FP)", self.name, self.offset)
    }
}
