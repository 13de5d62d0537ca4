//! Resolving the declarations of a package that is only imported, when they are first needed.
//!
//! Invariant: a declaration means the same here as when its package is checked in the compiler's order.
//!
//! Without a cycle that is so by itself, because a declaration sees only finished ones. A declared type is no cycle here:
//! it gets its name first, and is defined only when it is looked into. That leaves one valid kind, which goes through the
//! length of an array and the signature of a function:
//!
//! ```go
//! func f([unsafe.Sizeof(V)]byte) {}
//! var V = f
//! ```
//!
//! It is valid only if `f` is entered first. So a package that may have such a cycle is resolved all at once, in the
//! compiler's order, and any other cycle is an error. No type is ever guessed.

use std::sync::{Arc, OnceLock};

use gander_syntax::ast::{Expr, ExprId};
use gander_syntax::{Symbol, Syntax, Tree};
use rustc_hash::{FxHashMap, FxHashSet};

use super::collect::collect;
use super::outline::{Declared, Outline};
use crate::check::declarations::order::Declarations;
use crate::check::record::Recorder;
use crate::check::{Checker, Role};
use crate::graph::Graph;
use crate::model::{
    Architecture, FileId, Members, Model, ObjectId, ObjectKind, Resolver, Task, TypeId, World, WorldPackageId,
};
use crate::{Loader, ParsedFile};

impl World {
    /// `release` is the minor number of the Go release whose compiler is imitated.
    pub fn new(architecture: Architecture, release: u32, loader: Arc<dyn Loader>) -> Self {
        World::with_reader(architecture, release, loader, read_package)
    }

    /// A file of a package that is resolved on demand, and so keeps its files.
    pub fn kept_outline(&self, file: FileId) -> Option<Arc<ParsedFile>> {
        let files = &self.members(self.file_package(file)).kept_files;
        files.binary_search_by_key(&file, |&(id, _)| id).ok().map(|index| files[index].1.clone())
    }
}

fn read_package(world: &World, package: WorldPackageId) -> Members {
    let files = world.package(package).key.map(|key| world.loader.files(key)).unwrap_or_default();
    let (members, outline) = collect(world, package, files);
    let in_order = may_have_signature_cycle(&members, &outline).then(OnceLock::new);
    let kept_files = outline.files.iter().map(|file| (file.id, file.parsed.clone())).collect();
    Members { kept_files, resolver: Some(Box::new(OnDemand { outline, in_order })), ..members }
}

struct OnDemand {
    outline: Outline,
    /// Present if the package has to be resolved in the compiler's order, and set once it has been.
    in_order: Option<OnceLock<()>>,
}

impl OnDemand {
    /// Runs `work` to resolve one thing, or else resolves the whole package.
    fn resolve(&self, m: &Model, package: WorldPackageId, task: Task, work: impl FnOnce()) {
        match &self.in_order {
            None => _ = m.once(task, work),
            Some(done) => {
                *done.get_or_init(|| Declarations::new(package, &self.outline, Recorder::default()).resolve_all(m))
            }
        }
    }
}

impl Resolver for OnDemand {
    fn declare(&self, m: &Model, id: ObjectId) -> Option<TypeId> {
        let (file, syntax) = self.outline.declaration(id.index);
        self.resolve(m, id.package, Task::Declare(id), || {
            m.with_own_flag(file.specific, || {
                Checker::new(m, id.package, file, Role::Imported).declaration(id, syntax)
            });
        });
        None
    }

    fn define(&self, m: &Model, id: ObjectId) {
        let (file, Declared::Type(spec)) = self.outline.declaration(id.index) else { return };
        self.resolve(m, id.package, Task::Define(id), || {
            let mut checker = Checker::new(m, id.package, file, Role::Imported);
            m.with_own_flag(file.specific, || checker.define_type(m.object_type(id), &spec));
        });
    }
}

/// Whether the signature of a function may lead back to that function. This goes by names alone, and errs toward yes.
///
/// A signature reaches a value only through the length of an array, so the search starts from those, and seldom gets far.
fn may_have_signature_cycle(members: &Members, outline: &Outline) -> bool {
    let mut names = Names { members, methods: None };
    let mut pending = Vec::new();
    for tree in outline.files.iter().map(|file| &file.parsed.syntax.tree) {
        for node in tree.exprs() {
            if let Expr::ArrayType { len: Some(len), .. } = node.kind
                && !matches!(tree[len].kind, Expr::Literal { .. })
            {
                names.objects_in(tree, [len], &mut pending);
            }
        }
    }
    let (mut reached, mut edges) = (FxHashSet::default(), Vec::new());
    while let Some(object) = pending.pop() {
        if reached.insert(object) {
            let ((file, syntax), first) = (outline.declaration(object), pending.len());
            let tree = &file.parsed.syntax.tree;
            names.objects_in(tree, written_parts(tree, syntax), &mut pending);
            edges.extend(pending[first..].iter().map(|&named| (object, named)));
        }
    }
    reached.retain(|&object| members.objects[object as usize].kind == ObjectKind::Func);
    !reached.is_empty() && {
        let graph = Graph::new(members.objects.len(), edges.iter().copied());
        let components = graph.components(reached.iter().copied());
        reached.iter().any(|&function| graph.is_on_cycle(function, &components))
    }
}

/// The types and values that resolving a declaration reads.
fn written_parts(tree: &Tree, syntax: Declared) -> Vec<ExprId> {
    let (parts, type_params) = match syntax {
        Declared::Const(constant) => ([constant.ty, constant.value], &[][..]),
        Declared::Var { ty, value, .. } => ([ty, value], &[][..]),
        Declared::Type(spec) => ([Some(spec.ty), None], &tree[spec.type_params]),
        Declared::Func(id) => {
            ([Some(tree[id].ty), tree[id].receiver.map(|field| field.ty)], &tree[tree[id].type_params])
        }
    };
    parts.into_iter().flatten().chain(type_params.iter().map(|param| param.ty)).collect()
}

/// Finds what names may stand for, without types.
struct Names<'a> {
    members: &'a Members,
    /// The methods of all types, by name. Made when first needed.
    methods: Option<FxHashMap<Symbol, Vec<u32>>>,
}

impl Names<'_> {
    /// Appends the objects that `exprs` may name, outside function bodies. An `x.f` may be any method `f`.
    fn objects_in(&mut self, tree: &Tree, exprs: impl IntoIterator<Item = ExprId>, found: &mut Vec<u32>) {
        let mut pending: Vec<_> = exprs.into_iter().map(Syntax::Expr).collect();
        while let Some(node) = pending.pop() {
            match node {
                Syntax::Stmt(_) => continue,
                Syntax::Expr(expr) => match tree[expr].kind {
                    Expr::Name(name) => found.extend(self.members.find(name)),
                    Expr::Selector { member, .. } => found.extend(self.methods_named(member.name)),
                    _ => {}
                },
                _ => {}
            }
            node.for_each_child(tree, &[], |child| pending.push(child));
        }
    }

    fn methods_named(&mut self, name: Symbol) -> &[u32] {
        let methods = self.methods.get_or_insert_with(|| {
            let mut methods = FxHashMap::<_, Vec<_>>::default();
            self.members
                .methods_by_name
                .iter()
                .for_each(|(&(_, name), &method)| methods.entry(name).or_default().push(method));
            methods
        });
        methods.get(&name).map_or(&[], Vec::as_slice)
    }
}
