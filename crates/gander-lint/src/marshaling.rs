//! Follows `encoding/json` and `encoding/xml` through a type, to the first part that they cannot encode.

use gander::{Basic, Type, TypeKind};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::support::{has_method, tag};

pub struct Obstacle<'p> {
    /// `unsupported` or `cyclic`.
    pub problem: &'static str,
    pub ty: Type<'p>,
    /// The way to it from the whole value, such as `.Jobs[0].Done`.
    pub path: String,
}

/// A part of the value. If it has an address, the methods of the pointer to it count.
#[derive(Clone)]
struct Part<'p> {
    ty: Type<'p>,
    has_address: bool,
    path: String,
}

/// A field that the encoder sees, through however many embedded structs.
struct Visible<'p> {
    part: Part<'p>,
    name: &'p str,
    tag: String,
    depth: usize,
}

/// A generic type can grow for ever, and a path must stay readable.
const MAX_PATH: usize = 1000;

impl<'p> Part<'p> {
    fn inner(&self, ty: Type<'p>, has_address: bool, step: &str) -> Self {
        Part { ty, has_address, path: format!("{}{step}", self.path) }
    }

    fn has_method(&self, name: &str, params: &[&str], results: &[&str]) -> bool {
        let may_have_one = self.ty.pointee().unwrap_or(self.ty).unalias().object().is_some() || self.ty.is_struct();
        let by_pointer = self.has_address && self.ty.pointee().is_none() && !self.ty.is_interface();
        may_have_one && has_method(if by_pointer { self.ty.pointer() } else { self.ty }, name, params, results)
    }

    fn marshals_itself(&self, method: &str) -> bool {
        self.has_method(method, &[], &["[]byte", "error"])
    }

    fn unsupported(self) -> Option<Obstacle<'p>> {
        Some(Obstacle { problem: "unsupported", ty: self.ty, path: self.path })
    }

    /// In source order. An embedded struct gives its fields if `is_flattened` says so of its tag.
    fn fields(&self, key: &str, is_flattened: fn(&str) -> bool) -> Vec<Visible<'p>> {
        let (mut visible, mut depths) = (Vec::new(), FxHashMap::default());
        let mut pending: Vec<_> =
            Vec::from_iter(self.ty.fields()).into_iter().rev().map(|it| (self.clone(), it, 0)).collect();
        depths.insert(self.ty, 0);
        while let Some((owner, field, depth)) = pending.pop() {
            let (ty, name) = (field.object.ty(), field.object.name());
            let (tag, inside) =
                (tag::get(&String::from_utf8_lossy(field.tag), key).into_owned(), ty.pointee().unwrap_or(ty));
            let is_embedded_struct = field.embedded && inside.is_struct();
            if tag == "-" || !(field.object.is_exported() || is_embedded_struct) {
                continue;
            }
            let part = owner.inner(ty, owner.has_address, &format!(".{name}"));
            if !(is_embedded_struct && is_flattened(&tag)) {
                visible.push(Visible { part, name, tag, depth });
            } else if *depths.entry(inside).and_modify(|it: &mut usize| *it = (depth + 1).min(*it)).or_insert(depth + 1)
                == depth + 1
                && visible.len() + pending.len() < 10_000
            {
                let part = Part { ty: inside, has_address: part.has_address || inside != ty, ..part };
                pending
                    .extend(Vec::from_iter(inside.fields()).into_iter().rev().map(|it| (part.clone(), it, depth + 1)));
            }
        }
        visible
    }
}

impl Visible<'_> {
    /// The name in the tag, which may be empty, and the options after it.
    fn tag(&self) -> (&str, impl Iterator<Item = &str>) {
        let mut parts = self.tag.split(',');
        (parts.next().unwrap_or_default(), parts)
    }

    fn key(&self) -> &str {
        Some(self.tag().0).filter(|it| !it.is_empty()).unwrap_or(self.name)
    }
}

/// Of fields with one name, only the single one with the least `rank` is encoded.
fn without_hidden<'p, R: Ord + Copy>(fields: Vec<Visible<'p>>, rank: impl Fn(&Visible) -> R) -> Vec<Visible<'p>> {
    let mut best = FxHashMap::<String, (R, usize)>::default();
    for field in &fields {
        let (least, count) = best.entry(field.key().into()).or_insert((rank(field), 0));
        if rank(field) <= *least {
            (*count, *least) = (if rank(field) == *least { *count + 1 } else { 1 }, rank(field));
        }
    }
    fields.into_iter().filter(|field| best[field.key()] == (rank(field), 1)).collect()
}

pub fn json(ty: Type<'_>) -> Option<Obstacle<'_>> {
    let (mut pending, mut seen) = (vec![Part { ty, has_address: false, path: String::new() }], FxHashSet::default());
    while let Some(part) = pending.pop() {
        let is_done =
            part.ty.basic().is_some() || !seen.insert((part.ty, part.has_address)) || part.path.len() > MAX_PATH;
        if is_done || part.marshals_itself("MarshalJSON") || part.marshals_itself("MarshalText") {
            continue;
        }
        match part.ty.underlying().kind() {
            TypeKind::Interface { .. } | TypeKind::Param { .. } => {}
            TypeKind::Pointer(base) => pending.push(part.inner(base, true, "")),
            TypeKind::Slice(elem) => pending.push(part.inner(elem, true, "[0]")),
            TypeKind::Array { elem, .. } => pending.push(part.inner(elem, part.has_address, "[0]")),
            TypeKind::Map { key, elem } => {
                let is_text = matches!(key.underlying().kind(), TypeKind::Basic(_) | TypeKind::Param { .. });
                if !is_text && !part.inner(key, false, "").marshals_itself("MarshalText") {
                    return part.unsupported();
                }
                pending.push(part.inner(elem, false, "[k]"));
            }
            TypeKind::Struct(_) => {
                let fields = part.fields("json", |tag| tag.is_empty() || tag.starts_with(','));
                let fields = without_hidden(fields, |field| (field.depth, field.tag().0.is_empty()));
                pending.extend(fields.into_iter().rev().map(|field| field.part));
            }
            _ => return part.unsupported(),
        }
    }
    None
}

pub fn xml(ty: Type<'_>) -> Option<Obstacle<'_>> {
    // Each with whether it is an attribute.
    let mut pending = vec![(Part { ty, has_address: false, path: String::new() }, false)];
    let mut seen = FxHashSet::default();
    while let Some((mut part, is_attribute)) = pending.pop() {
        if !seen.insert((part.ty, part.has_address, is_attribute)) || part.path.len() > MAX_PATH {
            continue;
        }
        let mut pointers = FxHashSet::default();
        while let Some(base) = part.ty.pointee() {
            (part.ty, part.has_address) = (base, true);
            if !pointers.insert(base) {
                return Some(Obstacle { problem: "cyclic", ty: base, path: part.path });
            }
        }
        let marshals_itself = match is_attribute {
            true => {
                part.has_method("MarshalXMLAttr", &["encoding/xml.Name"], &["encoding/xml.Attr", "error"])
                    || part.ty.is("encoding/xml.Attr")
            }
            false => part.has_method("MarshalXML", &["*encoding/xml.Encoder", "encoding/xml.StartElement"], &["error"]),
        };
        match part.ty.underlying().kind() {
            _ if marshals_itself || part.marshals_itself("MarshalText") => {}
            TypeKind::Basic(_) | TypeKind::Interface { .. } | TypeKind::Param { .. } => {}
            TypeKind::Array { elem, .. } if elem.basic() == Some(Basic::Uint8) => {}
            TypeKind::Slice(elem) => pending.push((part.inner(elem, true, "[0]"), is_attribute)),
            TypeKind::Array { elem, .. } if !is_attribute => {
                pending.push((part.inner(elem, part.has_address, "[0]"), false))
            }
            TypeKind::Struct(_) if !is_attribute => {
                let has_option = |field: &Visible, options: &[&str]| field.tag().1.any(|it| options.contains(&it));
                let mut fields = part.fields("xml", |_| true);
                fields.retain(|it| it.name != "XMLName" && !has_option(it, &["cdata", "chardata", "comment"]));
                let (attributes, elements) = fields.into_iter().partition(|it| has_option(it, &["attr"]));
                for (fields, is_attribute) in [(elements, false), (attributes, true)] {
                    pending.extend(
                        without_hidden(fields, |it| it.depth).into_iter().rev().map(|it| (it.part, is_attribute)),
                    );
                }
            }
            _ => return part.unsupported(),
        }
    }
    None
}
