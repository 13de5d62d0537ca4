//! Composite literals.
//!
//! Spec: <https://go.dev/ref/spec#Composite_literals>

use gander_constant::{Key, Value};
use gander_syntax::Span;
use gander_syntax::ast::{Expr, ExprId, Ident};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::selector::NearMiss;
use crate::Help;
use crate::check::report::only_near_name;
use crate::check::{Checked, Checker, Operand, Reported};
use crate::message::Message;
use crate::model::{Member, Model, Struct, Type, TypeId, equal_ignoring_case};
use crate::operand::Mode;

/// The indices of the elements or fields that a literal has set.
#[derive(Default)]
struct Filled {
    /// A bit for each index below 64.
    low: u64,
    /// How many of the indices from 64 on are set, up to the first gap.
    dense: i64,
    sparse: FxHashSet<i64>,
}

impl Filled {
    #[inline]
    fn insert(&mut self, index: i64) -> bool {
        let high = index.wrapping_sub(u64::BITS.into());
        if index < 0 {
            self.sparse.insert(high)
        } else if high < 0 {
            let before = self.low;
            self.low |= 1 << index;
            self.low != before
        } else if high == self.dense && !self.sparse.contains(&high) {
            self.dense += 1;
            true
        } else {
            high > self.dense && self.sparse.insert(high)
        }
    }
}

/// How far the indices of an array or slice literal reach.
#[derive(Clone, Copy)]
pub struct Extent {
    /// The length that they need.
    pub len: i64,
    /// Whether one is the greatest `int64`. The compiler's count wraps around there, so `[...]int{1<<63 - 1: 0}` is empty.
    pub wraps: bool,
}

/// The constants seen among map keys or switch cases. Equal values of different types are different.
pub struct Constants(FxHashMap<(Key, u64), Alike>);

/// Constants with one value, whose types have one hash.
type Alike = SmallVec<[(TypeId, ExprId); 1]>;

impl Constants {
    pub fn with_capacity(count: usize) -> Self {
        Constants(FxHashMap::with_capacity_and_hasher(count, Default::default()))
    }

    /// Adds `x`, unless it repeats an expression: then that is returned.
    pub fn insert(&mut self, m: &Model, key: Key, x: Operand) -> Option<ExprId> {
        let equal = self.0.entry((key, m.identity_hash(x.ty))).or_default();
        let earlier = equal.iter().find(|(ty, _)| m.identical(*ty, x.ty)).map(|&(_, expr)| expr);
        equal.extend(earlier.is_none().then_some((x.ty, x.expr)));
        earlier
    }
}

/// The fields that a keyed struct literal has set, by their paths.
#[derive(Default)]
struct Keyed {
    direct: Filled,
    /// From Go 1.27, keys can name promoted fields.
    promoted: Vec<(SmallVec<[u32; 4]>, Ident)>,
}

impl Checker<'_> {
    /// `elided` is the type that a literal inside another has if it names none.
    #[inline(never)]
    pub fn composite(&mut self, expr: ExprId, elided: Option<TypeId>) -> Checked<Operand> {
        let Expr::Composite { ty: written, elements } = self.tree[expr].kind else { unreachable!("only for literals") };
        let (m, elements) = (self.m, &self.tree[elements]);
        let (ty, base) = match (written.map(|written| (written, self.tree[written].kind)), elided) {
            (Some((written, Expr::ArrayType { len: None, elem })), _) => {
                let elem = self.value_type(elem);
                let extent = self.indexed_elements(elements, elem, None);
                self.check_extent(expr, extent);
                let ty = m.array_of(extent.len, elem);
                self.record(Operand::new(Mode::Type, ty, written));
                self.demand_layout_of_written(written, ty);
                self.demand_static_data(expr, ty);
                return Ok(Operand::value(ty, expr));
            }
            (Some((written, _)), _) => [self.ty(written); 2].into(),
            (None, Some(ty)) => (ty, m.common_under(ty).ok().and_then(|under| m.pointee(under)).unwrap_or(ty)),
            (None, None) => {
                report!(self, expr, UntypedLit, "missing type in composite literal");
                (TypeId::INVALID, TypeId::INVALID)
            }
        };
        if self.skips_elements() {
            return Ok(Operand::value(ty, expr));
        }
        self.require_complete(base)?;
        if base != ty && self.could_be_incomplete(base) {
            self.check_literal_allocation(expr, base);
        }
        let under = m.common_under(base).ok();
        match under.map(|under| (under, m.get(under))) {
            Some((under, Type::Struct(fields))) => match elements.first().map(|&first| self.tree[first].kind) {
                Some(Expr::KeyValue { .. }) => self.keyed_fields(elements, base, under, fields),
                Some(_) => self.listed_fields(expr, elements, base, fields),
                None => {}
            },
            Some((_, &Type::Array { len, elem })) => {
                self.indexed_elements(elements, elem, Some(len));
                self.demand_static_data(expr, ty);
            }
            Some((_, &Type::Slice(elem))) => {
                let extent = self.indexed_elements(elements, elem, None);
                self.demand_backing_array(expr, elem, extent);
            }
            Some((_, &Type::Map { key, elem })) => self.map_entries(elements, key, elem),
            _ => {
                for &element in elements {
                    _ = self.use_all(&[self.key_and_value(element).1]);
                }
                if under != Some(TypeId::INVALID) {
                    let (role, why) = (
                        if written.is_none() { " element" } else { "" },
                        if under.is_none() { " (no common underlying type)" } else { "" },
                    );
                    return Err(report!(
                        self,
                        expr,
                        InvalidLit,
                        "invalid composite literal{} type {}{}",
                        role,
                        ty,
                        why
                    ));
                }
            }
        }
        Ok(Operand::value(ty, expr))
    }

    /// In code that is known to be valid, elements matter only inside `len` and `cap`, which are not constant if
    /// one has a call.
    fn skips_elements(&self) -> bool {
        self.is_trusted() && !self.context.in_length
    }

    #[inline]
    fn key_and_value(&self, element: ExprId) -> (Option<ExprId>, ExprId) {
        match self.tree[element].kind {
            Expr::KeyValue { key, value } => (Some(key), value),
            _ => (None, element),
        }
    }

    /// A key or element of type `ty`, which a literal there need not repeat.
    #[inline]
    fn element(&mut self, expr: ExprId, ty: TypeId, purpose: &'static str) -> Checked<Operand> {
        let x = match self.tree[expr].kind {
            Expr::Composite { ty: None, .. } => {
                self.nested(|cx| cx.composite(expr, Some(ty))).and_then(|x| self.finish(x))
            }
            _ => self.single_in(expr, Some(ty), purpose),
        };
        self.assign(x?, ty, purpose)
    }

    fn field_value(&mut self, expr: ExprId, ty: Option<TypeId>) -> Checked<Operand> {
        self.single_in(expr, ty, "struct literal")
    }

    fn report_mixture(&self, element: ExprId) {
        report!(self, element, MixedStructLit, "mixture of field:value and value elements in struct literal");
    }

    fn listed_fields(&mut self, literal: ExprId, elements: &[ExprId], ty: TypeId, fields: &Struct) {
        for (index, &element) in elements.iter().enumerate() {
            if self.key_and_value(element).0.is_some() {
                self.report_mixture(element);
                continue;
            }
            let field = fields.fields.get(index);
            let x = self.field_value(element, field.map(|field| field.ty));
            match field {
                None => {
                    report!(self, element, InvalidStructLit, "too many values in struct literal of type {}", ty);
                    return;
                }
                Some(field) if !field.name.is_exported() && fields.package != self.package => {
                    report!(
                        self,
                        element,
                        UnexportedLitField,
                        "implicit assignment to unexported field {} in struct literal of type {}",
                        field.name,
                        ty
                    );
                }
                Some(field) => _ = x.and_then(|x| self.assign(x, field.ty, "struct literal")),
            }
        }
        if elements.len() < fields.fields.len() {
            let end = self.tree[literal].span.end;
            let hidden = self.release() >= 27
                && fields.package != self.package
                && fields.fields.iter().any(|field| !field.name.is_exported());
            let hint = if hidden { " (type has unexported fields - use key:value pairs)" } else { "" };
            report!(
                self,
                Span::new(end - 1, end),
                InvalidStructLit,
                "too few values in struct literal of type {}{}",
                ty,
                hint
            );
        }
    }

    fn keyed_fields(&mut self, elements: &[ExprId], ty: TypeId, under: TypeId, fields: &Struct) {
        let mut keyed = Keyed::default();
        for &element in elements {
            let (Some(key), value) = self.key_and_value(element) else {
                self.report_mixture(element);
                continue;
            };
            let field = self.keyed_field(key, ty, under, fields);
            let x = self.field_value(value, field.ok().map(|(_, field)| field.ty));
            let Ok((name, field)) = field else { continue };
            self.record_use(key, || (&field).into());
            _ = x.and_then(|x| self.assign(x, field.ty, "struct literal"));
            if !field.promoted && !keyed.direct.insert(field.index.into()) {
                self.report_duplicate_field(name);
            } else if self.release() >= 27 && (field.promoted || fields.fields[field.index as usize].embedded) {
                self.check_overlap(&mut keyed, name, self.m.member_path(under, &field));
            }
        }
    }

    fn report_duplicate_field(&self, name: Ident) -> Reported {
        report!(self, name, DuplicateLitField, "duplicate field name {} in struct literal", name.name)
    }

    /// The field that `key` names. `under` is the struct itself, so no method can hide one.
    #[inline]
    fn keyed_field(&self, key: ExprId, ty: TypeId, under: TypeId, fields: &Struct) -> Checked<(Ident, Member)> {
        let Expr::Name(name) = self.tree[key].kind else {
            return Err(report!(self, key, InvalidLitField, "invalid field name {} in struct literal", key));
        };
        let name = Ident { name, start: self.tree[key].span.start };
        match self.m.lookup(under, true, self.package, name.name) {
            Ok(field) if !field.promoted => Ok((name, field)),
            Ok(member) if self.release() >= 27 => self.promoted_key(name, &member, ty, under).map(|()| (name, member)),
            _ => Err(self.report_unknown_field(name, ty, under, fields)),
        }
    }

    fn promoted_key(&self, name: Ident, member: &Member, ty: TypeId, under: TypeId) -> Checked<()> {
        if !member.is_field() {
            return Err(report!(self, name, MissingLitField, "{} is not a field", name.name));
        }
        self.require(27, name, || {
            let mut holder = under;
            let names = self.m.member_path(under, member).into_iter().filter_map(|index| {
                let field = &self.m.as_struct(self.m.strip_pointer(holder).0)?.fields[index as usize];
                holder = field.ty;
                Some(message!("{}", field.name))
            });
            message!("use of promoted field {} in struct literal of type {}", Message::join(names, "."), ty)
        })?;
        if member.indirect {
            return Err(report!(
                self,
                name,
                InvalidLitField,
                "invalid implicit pointer indirection to reach {}",
                name.name
            ));
        }
        Ok(())
    }

    fn check_overlap(&self, keyed: &mut Keyed, name: Ident, path: SmallVec<[u32; 4]>) {
        let Some(clash) = keyed.promoted.iter().find(|(other, _)| other.starts_with(&path) || path.starts_with(other))
        else {
            return keyed.promoted.push((path, name));
        };
        match clash {
            (other, _) if *other == path => self.report_duplicate_field(name),
            (other, earlier) if other.len() < path.len() => {
                report!(
                    self,
                    name,
                    DuplicateLitField,
                    "cannot specify promoted field {} and enclosing embedded field {}",
                    name.name,
                    earlier.name
                )
            }
            (_, earlier) => {
                report!(
                    self,
                    name,
                    DuplicateLitField,
                    "cannot specify embedded field {} and enclosed promoted field {}",
                    name.name,
                    earlier.name
                )
            }
        };
    }

    #[cold]
    fn report_unknown_field(&self, at: Ident, ty: TypeId, under: TypeId, fields: &Struct) -> Reported {
        let names = || fields.fields.iter().map(|field| field.name).filter(|name| !name.is_blank());
        let unknown = message!("unknown field {} in struct literal of type {}", at.name, ty);
        let alike = match self.release() {
            27.. => self.m.lookup_ignoring_case(under, false, at.name).map(|member| (member.name, member.package)),
            _ => names().find(|&name| equal_ignoring_case(name, at.name)).map(|name| (name, fields.package)),
        };
        let message = match alike.and_then(|(alike, package)| Some((self.near_miss(at.name, alike, package)?, alike))) {
            Some((NearMiss::Misspelled, alike)) => message!("{}, but does have {}", unknown, alike),
            Some((NearMiss::Unexported, alike)) => message!("{}, but does have unexported {}", unknown, alike),
            Some((NearMiss::Inaccessible, alike)) => {
                message!("cannot refer to unexported field {} in struct literal of type {}", alike, ty)
            }
            None => unknown,
        };
        let is_key = |&name: &_| alike.is_none() && fields.field(self.package, name).is_some();
        self.error(at, crate::Code::MissingLitField, message)
            .help(|| only_near_name(at.name, names().filter(is_key)).map(Help::NearName))
            .report()
    }

    fn indexed_elements(&mut self, elements: &[ExprId], elem: TypeId, len: Option<i64>) -> Extent {
        let (mut filled, mut next, mut extent) = (Filled::default(), 0, Extent { len: 0, wraps: false });
        for &element in elements {
            let (key, value) = self.key_and_value(element);
            let index = match (key, len) {
                (Some(key), _) => self.bounded_index(key, len).and_then(|index| {
                    index.ok_or_else(|| {
                        report!(self, element, InvalidLitIndex, "index {} must be integer constant", key)
                    })
                }),
                (None, Some(len)) if next >= len => {
                    Err(report!(self, element, OversizeArrayLit, "index {} is out of bounds (>= {})", next, len))
                }
                (None, _) => Ok(next),
            };
            if let Ok(index) = index
                && !filled.insert(index)
            {
                report!(self, element, DuplicateLitKey, "duplicate index {} in array or slice literal", index);
            }
            next = index.unwrap_or(next).wrapping_add(1);
            extent = Extent { len: extent.len.max(next), wraps: extent.wraps || next < 0 };
            if !self.skips_elements() {
                _ = self.element(value, elem, "array or slice literal");
            }
        }
        extent
    }

    fn map_entries(&mut self, elements: &[ExprId], key_type: TypeId, elem: TypeId) {
        let (mut keys, mut has_unknown) = (Constants::with_capacity(elements.len()), false);
        for &element in elements {
            let (Some(key), value) = self.key_and_value(element) else {
                report!(self, element, MissingLitKey, "missing key in map literal");
                continue;
            };
            let Ok(x) = self.element(key, key_type, "map literal") else { continue };
            let mut is_repeated = |constant: &Value| match constant.key() {
                Some(key) => keys.insert(self.m, key, x).is_some(),
                // To the compiler, all constants whose declarations are in error are equal.
                None => std::mem::replace(&mut has_unknown, true),
            };
            match self.value_of(x) {
                Some(constant) if is_repeated(&constant) => {
                    report!(self, x, DuplicateLitKey, "duplicate key {} in map literal", constant);
                }
                _ => _ = self.element(value, elem, "map literal"),
            }
        }
    }
}
