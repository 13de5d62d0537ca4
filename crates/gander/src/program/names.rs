//! Knowing objects and types by their full names, as go/types writes those.

use gander_types::facts::EntityKind;
use gander_types::model::{self, ObjectId};

use super::{Object, Type};

impl<'p> Object<'p> {
    /// `fmt.Sprintf`, `(*sync.Mutex).Lock`, `(io.Reader).Read`, `net/http.Client` or `len`.
    /// A field or a local object has only its name.
    pub fn full_name(self) -> String {
        let name = self.name();
        match self.package().filter(|_| self.is_package_level()) {
            Some(package) => format!("{}.{name}", package.path()),
            None if self.entity.kind != EntityKind::Func => name.into(),
            None => match self.owner() {
                Some(owner) => format!("({owner}).{name}"),
                None => format!("(interface).{name}"),
            },
        }
    }

    /// Whether it has this [full name](Self::full_name).
    #[inline]
    pub fn is(self, full_name: &str) -> bool {
        match full_name.strip_suffix(self.name()) {
            None => false,
            Some("") => self.package().is_none() && self.is_package_level(),
            Some(qualifier) if qualifier.ends_with(").") => self.full_name() == full_name,
            Some(qualifier) => {
                self.package().is_some_and(|package| qualifier.strip_suffix('.') == Some(package.path()))
                    && self.is_package_level()
            }
        }
    }

    /// The type of a method's receiver, or the package-level interface that declares the method.
    pub fn owner(self) -> Option<Type<'p>> {
        if let Some(receiver) = self.receiver() {
            return Some(receiver.ty());
        }
        let (m, package, place) = (self.program.model(), self.entity.package, self.entity.place);
        if place.known().is_none() {
            return (self.name() == "Error").then(|| self.program.ty(model::TypeId::ERROR));
        }
        // Objects are in source order, so the interface is the last one that starts before its method.
        let objects = &m.members(package).objects;
        let index = objects.partition_point(|object| object.place < place).checked_sub(1)?;
        let is_type = objects[index].kind == model::ObjectKind::Type;
        let ty = is_type.then(|| m.object_type(ObjectId { package, index: index as u32 }))?;
        let model::Type::Interface(interface) = m.shape(ty) else { return None };
        interface.methods.iter().any(|method| method.place == place).then(|| self.program.ty(ty))
    }
}

impl Type<'_> {
    /// Whether it is the defined or basic type with this name, or a pointer to that: `time.Time`, `*net/http.Request`,
    /// `error`, `string`. Aliases are looked through, and type arguments do not count.
    pub fn is(self, full_name: &str) -> bool {
        let world = &self.program.engine.world;
        match (world.written(self.unalias().id), full_name.strip_prefix('*')) {
            (&model::Type::Pointer(base), Some(rest)) => self.program.ty(base).is(rest),
            (model::Type::Basic(basic), None) => basic.name() == full_name,
            (model::Type::Named(named), None) => match full_name.strip_suffix(named.name.as_str()) {
                Some("") => named.place.known().is_none(),
                Some(qualifier) => {
                    named.object.is_some()
                        && qualifier.strip_suffix('.') == Some(&world.package(named.package).info.path)
                }
                None => false,
            },
            _ => false,
        }
    }
}
