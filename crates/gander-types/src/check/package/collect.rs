//! Collecting a package's objects, before any of them has a type.
//!
//! This is all that an imported package needs, so nothing here reports: that is left to `validate`.
//!
//! Spec: <https://go.dev/ref/spec#Declarations_and_scope>

use std::sync::Arc;

use gander_syntax::ast::{Decl, Expr, Ident, UnaryOp, ValueSpec};
use gander_syntax::{Symbol, Tree};

use super::outline::{ConstSyntax, Declaration, Declared, FileOutline, Outline};
use super::portable;
use super::syntax_errors::stops_the_compiler;
use crate::model::{Members, Object, ObjectKind, Place, World, WorldPackageId};
use crate::source::{ParsedFile, Receiver};

pub fn collect(world: &World, package: WorldPackageId, files: Vec<Arc<ParsedFile>>) -> (Members, Outline) {
    let is_main = world.package(package).info.name == Symbol::MAIN;
    let may_lack_declarations = files.is_empty() || files.iter().any(|file| stops_the_compiler(&file.syntax));
    let specific = world.package(package).key.and_then(|key| world.loader.specific_files(key));
    let specific = specific.filter(|paths| !paths.is_empty());
    // Cgo runs for the host alone, so a package that has its output always varies.
    let outline_file = |(file, index): (Arc<ParsedFile>, u32)| FileOutline {
        specific: specific.as_ref().is_some_and(|paths| file.options.cgo_generated || paths.contains(&file.path)),
        ..FileOutline::new(world, package, world.add_file(file.path.clone(), package, file.version()), file, index)
    };
    let files: Vec<_> = files.into_iter().zip(0..).map(outline_file).collect();
    let count = files.iter().flat_map(|file| &file.parsed.syntax.decls).map(|decl| match decl.kind {
        Decl::Const(specs) | Decl::Var(specs) => specs.len(),
        Decl::Type(specs) => specs.len(),
        _ => 1,
    });
    let count = count.sum();
    let members = Members { objects: Vec::with_capacity(count), may_lack_declarations, ..Members::default() };
    let mut collector = Collector { members, declarations: Vec::with_capacity(count), is_main };
    files.iter().for_each(|file| collector.file(file));
    let Collector { mut members, declarations, .. } = collector;
    let outline = Outline { files, declarations };
    bind_names(&mut members, is_main);
    bind_methods(&mut members, &outline);
    let imported = outline.files.iter().flat_map(|file| &file.imports).filter_map(|import| import.package);
    members.may_have_incomplete_types = imported
        .map(|package| world.package(package).info.path.as_str())
        .any(|path| matches!(path, "runtime/cgo" | "internal/runtime/sys" | "runtime/internal/sys"));
    members.varies = specific.is_some();
    members.may_hide_predeclared_names =
        members.varies && portable::may_hide_predeclared_names(world, package, &members, &outline);
    (members, outline)
}

struct Collector {
    members: Members,
    declarations: Vec<Declaration>,
    is_main: bool,
}

impl Collector {
    fn file(&mut self, file: &FileOutline) {
        let tree = &file.parsed.syntax.tree;
        for decl in &file.parsed.syntax.decls {
            match decl.kind {
                Decl::Import(_) => {}
                Decl::Const(specs) => {
                    for line in const_lines(&tree[specs]) {
                        line.constants(tree).for_each(|(name, syntax)| {
                            self.add(file, name, ObjectKind::Const, Declared::Const(syntax))
                        });
                    }
                }
                Decl::Var(specs) => tree[specs].iter().for_each(|spec| self.variables(file, spec)),
                Decl::Type(specs) => tree[specs]
                    .iter()
                    .for_each(|spec| self.add(file, spec.name, ObjectKind::Type, Declared::Type(*spec))),
                Decl::Func(id) => {
                    let method = ObjectKind::Method { pointer_receiver: false, ordinal: 0 };
                    let kind = if tree[id].receiver.is_some() { method } else { ObjectKind::Func };
                    self.add(file, tree[id].name, kind, Declared::Func(id));
                }
            }
        }
    }

    fn variables(&mut self, file: &FileOutline, spec: &ValueSpec) {
        let tree = &file.parsed.syntax.tree;
        let (names, values) = (&tree[spec.names], &tree[spec.values]);
        let start = self.declarations.len() as u32;
        for (&name, offset) in names.iter().zip(0..) {
            let (value, first, count) = match *values {
                [shared] => (Some(shared), start, names.len() as u32),
                _ => (values.get(offset as usize).copied(), start + offset, 1),
            };
            self.add(file, name, ObjectKind::Var, Declared::Var { ty: spec.ty, value, first, count });
        }
    }

    fn add(&mut self, file: &FileOutline, name: Ident, kind: ObjectKind, syntax: Declared) {
        let object = Object::new(name.name, Place { file: file.id, offset: name.start }, kind);
        if is_reserved(&object, self.is_main) {
            object.ty.invalidate();
        }
        self.members.objects.push(object);
        self.declarations.push(Declaration { file: file.index, syntax });
    }
}

/// Whether the object has a name that only a function may have.
pub fn is_reserved(object: &Object, is_main: bool) -> bool {
    !object.kind.is_function() && (object.name == Symbol::INIT || is_main && object.name == Symbol::MAIN)
}

pub fn is_in_package_block(object: &Object, is_main: bool) -> bool {
    !matches!(object.name, Symbol::BLANK | Symbol::INIT)
        && !matches!(object.kind, ObjectKind::Method { .. })
        && !is_reserved(object, is_main)
}

fn bind_names(members: &mut Members, is_main: bool) {
    let named = || members.objects.iter().zip(0..).filter(|(object, _)| is_in_package_block(object, is_main));
    members.by_name.reserve(named().count());
    for (object, index) in named() {
        members.by_name.entry(object.name).or_insert(index);
    }
}

fn bind_methods(members: &mut Members, outline: &Outline) {
    let is_method = |object: &Object| matches!(object.kind, ObjectKind::Method { .. });
    members.methods_by_name.reserve(members.objects.iter().filter(|object| is_method(object)).count());
    for index in 0..members.objects.len() as u32 {
        let Some((base, pointer_receiver)) = method_base(members, outline, index) else { continue };
        let method = &mut members.objects[index as usize];
        if *members.methods_by_name.entry((base, method.name)).or_insert(index) == index {
            let methods = members.methods_by_type.entry(base).or_default();
            method.kind = ObjectKind::Method { pointer_receiver, ordinal: methods.len() as u32 };
            methods.push(index);
        }
    }
}

/// The defined type that a method belongs to, found through aliases, and whether its receiver is a pointer.
pub fn method_base(members: &Members, outline: &Outline, method: u32) -> Option<(u32, bool)> {
    let (file, Declared::Func(id)) = outline.declaration(method) else { return None };
    let mut tree = &file.parsed.syntax.tree;
    let Receiver { mut pointer, mut base, .. } =
        Receiver::of(tree, tree[id].receiver.filter(|_| !tree[id].name.name.is_blank())?.ty);
    // A chain of aliases that is longer than this is a cycle.
    for _ in 0..members.objects.len() {
        let Expr::Name(name) = tree[base].kind else { return None };
        let index = members.find(name)?;
        let (file, Declared::Type(spec)) = outline.declaration(index) else { return None };
        if !spec.alias {
            return Some((index, pointer));
        }
        tree = &file.parsed.syntax.tree;
        base = Some(tree.unparen(spec.ty)).filter(|_| spec.type_params.is_empty())?;
        if let (false, Expr::Unary { op: UnaryOp::Star, operand }) = (pointer, tree[base].kind) {
            (pointer, base) = (true, tree.unparen(operand));
        }
    }
    None
}

/// One line of a constant declaration.
pub struct ConstLine<'t> {
    pub spec: &'t ValueSpec,
    /// The line that supplies the type and the values: this one or an earlier one.
    pub source: &'t ValueSpec,
    iota: u32,
}

/// Spec: <https://go.dev/ref/spec#Constant_declarations>
pub fn const_lines(specs: &[ValueSpec]) -> impl Iterator<Item = ConstLine<'_>> {
    specs.iter().zip(0..).scan(None, |source, (spec, iota)| {
        let own = spec.ty.is_some() || !spec.values.is_empty();
        Some(ConstLine { spec, source: source.insert(source.filter(|_| !own).unwrap_or(spec)), iota })
    })
}

impl ConstLine<'_> {
    pub fn is_repeated(&self) -> bool {
        !std::ptr::eq(self.spec, self.source)
    }

    pub fn constants(&self, tree: &Tree) -> impl Iterator<Item = (Ident, ConstSyntax)> {
        tree[self.spec.names].iter().enumerate().map(|(index, &name)| {
            let value = tree[self.source.values].get(index).copied();
            (name, ConstSyntax { ty: self.source.ty, value, iota: self.iota, repeated: self.is_repeated() })
        })
    }
}
