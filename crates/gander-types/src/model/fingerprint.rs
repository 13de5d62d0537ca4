//! Hashes of what declarations mean.
//!
//! An object's fingerprint covers all that an importer can learn by naming it: its type and value,
//! and every declared type that those lead to, with its methods. It does not cover how any of that was
//! written, or where. Fingerprints are the same in every process.

use gander_constant::Value;
use gander_syntax::Symbol;
use rustc_hash::FxHashMap;
use twox_hash::XxHash3_128;

use super::{Model, Named, ObjectId, ObjectKind, Type, TypeId, WorldPackageId};
use crate::graph::Graph;

/// Describes one object after another, down to the names of declared types.
struct Describer<'a> {
    m: &'a Model<'a>,
    package: WorldPackageId,
    foreign: &'a dyn Fn(WorldPackageId, Symbol) -> u64,
    object: u32,
    bytes: Vec<u8>,
    /// Types inside the object at hand that are described already, numbered. One type can occur exponentially often.
    described: FxHashMap<TypeId, u64>,
    /// From each object to those of its own package that it names.
    edges: Vec<(u32, u32)>,
}

impl Model<'_> {
    /// The fingerprints of a valid package's types and exported objects, by name. `foreign` gives
    /// those of the types that other packages declare.
    pub fn fingerprints(
        &self,
        package: WorldPackageId,
        foreign: &dyn Fn(WorldPackageId, Symbol) -> u64,
    ) -> Vec<(Symbol, u64)> {
        let members = self.members(package);
        let is_wanted = |&index: &u32| {
            let object = &members.objects[index as usize];
            object.name.is_exported() || object.kind == ObjectKind::Type
        };
        let wanted: Vec<u32> = members.by_name.values().copied().filter(is_wanted).collect();
        let (bytes, described, edges) = Default::default();
        let mut describer = Describer { m: self, package, foreign, object: 0, bytes, described, edges };
        let mut hashes = vec![0; members.objects.len()];
        wanted.iter().for_each(|&index| hashes[index as usize] = describer.object(index));

        // Types that lead to each other share one hash. Sums do not depend on the order of their terms.
        let graph = Graph::new(hashes.len(), describer.edges.iter().copied());
        let mut closed = vec![0u128; hashes.len()];
        graph.visit_components(wanted.iter().copied(), |component| {
            let reached =
                component.iter().flat_map(|&member| graph.successors(member)).map(|&next| closed[next as usize]);
            let sum =
                component.iter().map(|&member| hashes[member as usize]).chain(reached).fold(0, u128::wrapping_add);
            component.iter().for_each(|&member| closed[member as usize] = XxHash3_128::oneshot(&sum.to_le_bytes()));
        });
        wanted.into_iter().map(|index| (members.objects[index as usize].name, closed[index as usize] as u64)).collect()
    }
}

impl Describer<'_> {
    fn object(&mut self, index: u32) -> u128 {
        let (m, id) = (self.m, ObjectId { package: self.package, index });
        let (object, ty) = (m.object(id), m.object_type(id));
        self.object = index;
        self.bytes.clear();
        self.described.clear();
        self.name(self.package, object.name);
        match (object.kind, m.named(ty)) {
            (ObjectKind::Type, Some(named)) => self.declared_type(id, ty, named),
            (kind, _) => {
                self.number(u64::from(kind == ObjectKind::Var));
                self.ty(ty);
                match object.value() {
                    Some(&Value::Int(small)) => self.number(small as u64),
                    Some(value) => match value.as_bytes() {
                        Some(bytes) => self.text(bytes),
                        None => self.text(value.exact_string().as_bytes()),
                    },
                    None => {}
                }
            }
        }
        XxHash3_128::oneshot(&self.bytes)
    }

    fn declared_type(&mut self, id: ObjectId, ty: TypeId, named: &Named) {
        let m = self.m;
        self.number(2 + u64::from(m.is_alias(ty)));
        self.type_params(&named.params);
        self.ty(m.right_side(named).unwrap_or(TypeId::INVALID));
        for &index in m.members(id.package).methods(id.index) {
            let method = m.object(ObjectId { index, ..id });
            self.text(method.name.as_str().as_bytes());
            self.number(matches!(method.kind, ObjectKind::Method { pointer_receiver: true, .. }).into());
            self.ty(m.object_type(ObjectId { index, ..id }));
        }
    }

    fn number(&mut self, number: u64) {
        self.bytes.extend(number.to_le_bytes());
    }

    fn text(&mut self, text: &[u8]) {
        self.number(text.len() as u64);
        self.bytes.extend(text);
    }

    fn name(&mut self, package: WorldPackageId, name: Symbol) {
        self.text(self.m.package(package).info.path.as_bytes());
        self.text(name.as_str().as_bytes());
    }

    fn type_params(&mut self, params: &[TypeId]) {
        self.number(params.len() as u64);
        params.iter().for_each(|&param| self.ty(self.m.constraint_of(param)));
    }

    fn ty(&mut self, ty: TypeId) {
        let shape = self.m.get(ty);
        if matches!(shape, Type::Struct(_) | Type::Signature(_) | Type::Interface(_) | Type::Map { .. })
            || self.m.named(ty).is_some_and(|named| named.origin.is_some())
        {
            let next = self.described.len() as u64;
            let number = *self.described.entry(ty).or_insert(next);
            if number != next {
                self.bytes.push(b'=');
                return self.number(number);
            }
        }
        self.outer_layer(ty, shape);
        shape.for_each_part(|part| crate::deeper(|| self.ty(part)));
        self.bytes.push(b'.');
    }

    /// All but the types inside.
    fn outer_layer(&mut self, ty: TypeId, shape: &Type) {
        let mut tag = |tag: u8, number: u64| {
            self.bytes.push(tag);
            self.bytes.extend(number.to_le_bytes());
        };
        match shape {
            Type::Basic(basic) => tag(b'b', *basic as u64),
            Type::Array { len, .. } => tag(b'a', *len as u64),
            Type::Slice(_) => tag(b's', 0),
            Type::Pointer(_) => tag(b'p', 0),
            Type::Results(_) => tag(b'r', 0),
            Type::Map { .. } => tag(b'm', 0),
            Type::Chan { dir, .. } => tag(b'c', *dir as u64),
            Type::Param(param) => {
                // A method's own parameters are numbered from zero, as its receiver's are.
                tag(if param.stands_for.get().is_some() { b'P' } else { b'Q' }, param.index.into());
            }
            Type::Union(terms) => terms.iter().for_each(|term| tag(b'u', term.tilde.into())),
            Type::Struct(fields) => {
                tag(b'S', fields.fields.len() as u64);
                for field in &fields.fields {
                    self.name(fields.package, field.name);
                    self.number(field.embedded.into());
                    self.text(&field.tag);
                }
            }
            Type::Signature(signature) => {
                tag(if signature.variadic { b'V' } else { b'F' }, signature.params().len() as u64);
                self.type_params(&signature.type_params);
            }
            Type::Interface(interface) => {
                tag(if ty == TypeId::COMPARABLE_INTERFACE { b'C' } else { b'I' }, interface.methods.len() as u64);
                interface.methods.iter().for_each(|method| self.name(method.package, method.name));
            }
            Type::Named(named) | Type::Alias(named) => {
                tag(
                    b'N',
                    named
                        .object
                        .filter(|id| id.package != self.package)
                        .map_or(0, |id| (self.foreign)(id.package, named.name)),
                );
                self.name(named.package, named.name);
                self.edges
                    .extend(named.object.filter(|id| id.package == self.package).map(|id| (self.object, id.index)));
            }
        }
    }
}
