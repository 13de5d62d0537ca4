//! The store of packages, files and types.

use std::hash::BuildHasher;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use gander_syntax::Symbol;
use gander_syntax::ast::ChanDir;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::sizes::Sizes;
use super::types::OnceType;
use super::{
    Architecture, FileId, Interface, Members, Named, Object, ObjectId, Package, PackageInfo, Place, Signature, Slot,
    Type, TypeId, TypeParam, WorldPackageId, memo, universe,
};
use crate::Loader;

/// Everything known about one set of packages, for one platform. Drop it whole to forget them.
pub struct World {
    pub(super) sizes: Sizes,
    /// The minor number of the Go release whose compiler is imitated.
    pub release: u32,
    pub(crate) loader: Arc<dyn Loader>,
    read_package: ReadPackage,
    types: boxcar::Vec<Entry>,
    shared: [Mutex<FxHashMap<Key, TypeId>>; 16],
    packages: boxcar::Vec<Package>,
    packages_by_key: Mutex<FxHashMap<u32, WorldPackageId>>,
    /// Each with its package and its language version.
    files: boxcar::Vec<(Arc<Path>, WorldPackageId, u32)>,
    pub(super) memos: memo::Pool,
}

/// Finds the declarations of a package that is only imported, and gives it a resolver.
type ReadPackage = fn(&World, WorldPackageId) -> Members;

pub(super) struct Entry {
    pub ty: Type,
    pub under: Slot,
    pointer: OnceType,
    slice: OnceType,
    /// Whether a type parameter may occur in it, as in `[]T`. Most types are closed, and substitution skips them.
    pub open: bool,
    /// Whether it still needs type arguments, which is asked of every type that is written.
    pub generic: bool,
}

/// A type that is made once for each combination of parts.
#[derive(PartialEq, Eq, Hash)]
enum Key {
    Array(i64, TypeId),
    Map(TypeId, TypeId),
    Chan(ChanDir, TypeId),
    Instance(TypeId, SmallVec<[TypeId; 4]>),
}

impl World {
    pub(crate) fn with_reader(
        architecture: Architecture,
        release: u32,
        loader: Arc<dyn Loader>,
        read_package: ReadPackage,
    ) -> Self {
        let (types, shared, packages, packages_by_key, files, memos) = Default::default();
        let world = World {
            sizes: Sizes::new(architecture),
            release,
            loader,
            read_package,
            types,
            shared,
            packages,
            packages_by_key,
            files,
            memos,
        };
        universe::predeclare(&world);
        world
    }

    /// The package that the loader knows by `key`.
    pub fn package_for(&self, key: u32) -> WorldPackageId {
        let known = || self.packages_by_key.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&id) = known().get(&key) {
            return id;
        }
        let info = self.loader.describe(key);
        *known().entry(key).or_insert_with(|| self.add_package(info, Some(key)))
    }

    /// Another package with the same files and imports, which can be checked although the first has been looked into.
    pub fn copy_of(&self, package: WorldPackageId) -> WorldPackageId {
        self.add_package(self.package(package).info.clone(), self.package(package).key)
    }

    pub(super) fn add_package(&self, info: PackageInfo, key: Option<u32>) -> WorldPackageId {
        let package = Package { info, key, members: OnceLock::new(), shared_names: OnceLock::new() };
        WorldPackageId(self.packages.push(package) as u32)
    }

    #[inline]
    pub fn package(&self, id: WorldPackageId) -> &Package {
        &self.packages[id.0 as usize]
    }

    /// A package's declarations. One that has not been checked is read now, and trusted.
    #[inline]
    pub fn members(&self, id: WorldPackageId) -> &Members {
        self.package(id).members.get_or_init(|| (self.read_package)(self, id))
    }

    #[inline]
    pub fn object(&self, id: ObjectId) -> &Object {
        &self.members(id.package).objects[id.index as usize]
    }

    /// Whether `name` alone would not say which dependency of `viewer` is meant.
    pub(super) fn is_shared_name(&self, viewer: WorldPackageId, name: Symbol) -> bool {
        let package = self.package(viewer);
        let shared = package.shared_names.get_or_init(|| {
            let mut pending = Vec::from_iter(package.key);
            let (mut seen, mut shared) = (FxHashSet::from_iter(package.key), FxHashSet::default());
            let mut paths = FxHashMap::default();
            while let Some(key) = pending.pop() {
                let info = &self.package(self.package_for(key)).info;
                if *paths.entry(info.name).or_insert(&info.path) != &info.path {
                    shared.insert(info.name);
                }
                pending.extend(self.loader.imports(key).into_iter().filter(|&import| seen.insert(import)));
            }
            shared
        });
        shared.contains(&name)
    }

    pub(crate) fn add_file(&self, path: Arc<Path>, package: WorldPackageId, version: u32) -> FileId {
        FileId(self.files.push((path, package, version)) as u32)
    }

    pub fn file_path(&self, id: FileId) -> &Arc<Path> {
        &self.files[id.0 as usize].0
    }

    /// A file has another id in each package that it is part of.
    pub fn file_package(&self, id: FileId) -> WorldPackageId {
        self.files[id.0 as usize].1
    }

    /// The minor number of the language version in effect in a file.
    pub fn file_version(&self, id: FileId) -> u32 {
        self.files[id.0 as usize].2
    }

    #[inline]
    pub(super) fn entry(&self, ty: TypeId) -> &Entry {
        &self.types[ty.index()]
    }

    /// The structure of a type, as it was written.
    #[inline]
    pub fn written(&self, ty: TypeId) -> &Type {
        &self.entry(ty).ty
    }

    /// The underlying type, if it needs no working out. It spares a caller that asks nothing else a `Model`.
    #[inline]
    pub fn settled_under(&self, ty: TypeId) -> Option<TypeId> {
        let entry = self.entry(ty);
        if matches!(entry.ty, Type::Named(_) | Type::Alias(_)) { entry.under.portable() } else { Some(ty) }
    }

    /// Whether a type parameter may occur in `ty`.
    #[inline]
    pub(crate) fn is_open(&self, ty: TypeId) -> bool {
        !ty.is_basic() && self.entry(ty).open
    }

    pub(crate) fn add(&self, ty: Type) -> TypeId {
        let open = match &ty {
            Type::Param(_) => true,
            Type::Named(named) | Type::Alias(named) if !named.enclosing.is_empty() => true,
            Type::Signature(signature) if signature.is_generic() => true,
            other => other.any_part(|part| self.is_open(part)),
        };
        let (under, pointer, slice) = Default::default();
        let generic = matches!(&ty, Type::Named(named) | Type::Alias(named) if named.is_generic());
        TypeId::at(self.types.push(Entry { ty, under, pointer, slice, open, generic }))
    }

    fn share(&self, key: Key, make: impl FnOnce() -> Type) -> TypeId {
        let shard = &self.shared[(FxBuildHasher.hash_one(&key) >> 32) as usize % self.shared.len()];
        *shard.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_insert_with(|| self.add(make()))
    }

    #[inline]
    pub fn pointer_to(&self, base: TypeId) -> TypeId {
        self.entry(base).pointer.get_or_init(|| self.add(Type::Pointer(base)))
    }

    #[inline]
    pub fn slice_of(&self, elem: TypeId) -> TypeId {
        self.entry(elem).slice.get_or_init(|| self.add(Type::Slice(elem)))
    }

    pub fn array_of(&self, len: i64, elem: TypeId) -> TypeId {
        self.share(Key::Array(len, elem), || Type::Array { len, elem })
    }

    pub fn map_of(&self, key: TypeId, elem: TypeId) -> TypeId {
        self.share(Key::Map(key, elem), || Type::Map { key, elem })
    }

    pub fn chan_of(&self, dir: ChanDir, elem: TypeId) -> TypeId {
        self.share(Key::Chan(dir, elem), || Type::Chan { dir, elem })
    }

    pub(crate) fn add_signature(&self, signature: Signature) -> TypeId {
        self.add(Type::Signature(Box::new(signature)))
    }

    pub(crate) fn add_interface(&self, interface: Interface) -> TypeId {
        self.add(Type::Interface(Box::new(interface)))
    }

    pub(crate) fn add_param(&self, param: TypeParam) -> TypeId {
        self.add(Type::Param(Box::new(param)))
    }

    pub(crate) fn add_named(&self, named: Named, alias: bool) -> TypeId {
        self.add(named_type(named, alias))
    }

    /// The type of a call to `signature`, whose id is `id`, that has several results.
    pub(crate) fn results_of(&self, id: TypeId, signature: &Signature) -> TypeId {
        signature.results_type.get_or_init(|| self.add(Type::Results(id)))
    }

    /// The generic type `origin` with type arguments. Its right-hand side is expanded when needed.
    pub(crate) fn instance(&self, origin: TypeId, args: &[TypeId], place: Place) -> TypeId {
        let (generic, alias) = match &self.entry(origin).ty {
            Type::Named(named) => (named, false),
            Type::Alias(named) => (named, true),
            _ => return TypeId::INVALID,
        };
        self.share(Key::Instance(origin, args.into()), || {
            let named = Named::new(generic.name, generic.package, place, generic.object)
                .with_params(generic.params.clone(), generic.enclosing.clone());
            named_type(Named { origin: Some(origin), args: args.into(), ..named }, alias)
        })
    }
}

fn named_type(named: Named, alias: bool) -> Type {
    if alias { Type::Alias(Box::new(named)) } else { Type::Named(Box::new(named)) }
}
