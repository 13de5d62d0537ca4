//! Collecting a package's objects and imports, before any of them has a type.
//!
//! [`collect`] builds the scopes and is all that an imported package needs. [`validate`] reports
//! what is wrong with them.
//!
//! Spec: <https://go.dev/ref/spec#Declarations_and_scope>

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use gander_syntax::ast::{Body, Decl, Expr, ExprId, FuncDecl, Ident, ImportSpec, UnaryOp, ValueSpec};
use gander_syntax::{Span, Symbol, Tree, quote, unquote};
use rustc_hash::FxHashMap;

use super::outline::{ConstSyntax, Declaration, Declared, FileName, FileOutline, Import, Outline, ParsedFile};
use super::phases::stops_the_compiler;
use super::signature::Receiver;
use super::{Checker, Job};
use crate::Code;
use crate::model::{Imported, Members, Model, Object, ObjectId, ObjectKind, PackageId, Place, World};

pub(crate) fn outline_on_demand(world: &World, package: PackageId) -> Members {
    let files = world.package(package).key.map(|key| world.loader.files(key)).unwrap_or_default();
    let (members, outline) = collect(world, package, files);
    Members { outline: Some(outline), ..members }
}

pub(super) fn collect(world: &World, package: PackageId, files: Vec<Arc<ParsedFile>>) -> (Members, Outline) {
    let is_main = world.package(package).info.name == Symbol::MAIN;
    let partial = files.is_empty() || files.iter().any(|file| stops_the_compiler(&file.syntax));
    let files: Vec<_> =
        files.into_iter().zip(0..).map(|(file, index)| outline_file(world, package, file, index)).collect();
    let count = files.iter().flat_map(|file| &file.parsed.syntax.decls).map(|decl| match decl.kind {
        Decl::Const(specs) | Decl::Var(specs) => specs.len(),
        Decl::Type(specs) => specs.len(),
        _ => 1,
    });
    let count = count.sum();
    let members = Members { objects: Vec::with_capacity(count), partial, ..Members::default() };
    let mut collector = Collector { members, declarations: Vec::with_capacity(count), is_main };
    files.iter().for_each(|file| collector.file(file));
    let Collector { mut members, declarations, .. } = collector;
    let outline = Outline { files, declarations };
    bind_names(&mut members, is_main);
    bind_methods(&mut members, &outline);
    (members, outline)
}

fn outline_file(world: &World, package: PackageId, parsed: Arc<ParsedFile>, index: u32) -> FileOutline {
    let tree = &parsed.syntax.tree;
    let specs = parsed.syntax.decls.iter().flat_map(|decl| match decl.kind {
        Decl::Import(specs) => &tree[specs],
        _ => &[],
    });
    let imports: Vec<_> = specs.filter_map(|spec| import(world, package, &parsed, spec)).collect();
    let mut scope = FxHashMap::default();
    for (import, index) in imports.iter().zip(0..) {
        for (name, object) in imported_names(world, import) {
            scope.entry(name).or_insert(FileName { import: index, object });
        }
    }
    FileOutline {
        id: world.add_file(parsed.path.clone(), package),
        index,
        version: parsed.version(),
        parsed,
        check_bodies: true,
        imports,
        scope,
    }
}

fn import(world: &World, importer: PackageId, file: &ParsedFile, spec: &ImportSpec) -> Option<Import> {
    let path = unquote(&file.text[file.syntax.tree[spec.path?].span.range()]);
    let path = String::from_utf8_lossy(&path);
    let package = match world.loader.import(world.package(importer).key?, &path) {
        Imported::Package(key) => Some(world.package_for(key)),
        Imported::Unsafe => Some(PackageId::UNSAFE),
        Imported::Failed => None,
    };
    let name = match (spec.name, package) {
        (Some(name), _) => name.name,
        (None, Some(package)) => world.package(package).info.name,
        (None, None) => Symbol::intern(path.trim_end_matches('/').rsplit('/').next()?),
    };
    Some(Import { name, span: spec.span, package, used: AtomicBool::new(name == Symbol::INIT) })
}

/// The names that an import adds to the file block.
fn imported_names(world: &World, import: &Import) -> Vec<(Symbol, Option<ObjectId>)> {
    match (import.name, import.package) {
        (Symbol::BLANK | Symbol::INIT, _) | (Symbol::DOT, None) => Vec::new(),
        (Symbol::DOT, Some(package)) => {
            let members = world.members(package);
            let names = members.objects.iter().map(|object| object.name).zip(0..);
            let exported = names.filter(|&(name, index)| name.is_exported() && members.find(name) == Some(index));
            exported.map(|(name, index)| (name, Some(ObjectId { package, index }))).collect()
        }
        (name, _) => vec![(name, None)],
    }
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
fn is_reserved(object: &Object, is_main: bool) -> bool {
    !object.kind.is_function() && (object.name == Symbol::INIT || is_main && object.name == Symbol::MAIN)
}

fn is_in_package_block(object: &Object, is_main: bool) -> bool {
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
fn method_base(members: &Members, outline: &Outline, method: u32) -> Option<(u32, bool)> {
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
pub(super) struct ConstLine<'t> {
    pub spec: &'t ValueSpec,
    /// The line that supplies the type and the values: this one or an earlier one.
    source: &'t ValueSpec,
    iota: u32,
}

/// Spec: <https://go.dev/ref/spec#Constant_declarations>
pub(super) fn const_lines(specs: &[ValueSpec]) -> impl Iterator<Item = ConstLine<'_>> {
    specs.iter().zip(0..).scan(None, |source, (spec, iota)| {
        let own = spec.ty.is_some() || !spec.values.is_empty();
        Some(ConstLine { spec, source: source.insert(source.filter(|_| !own).unwrap_or(spec)), iota })
    })
}

impl ConstLine<'_> {
    fn is_repeated(&self) -> bool {
        !std::ptr::eq(self.spec, self.source)
    }

    pub fn constants(&self, tree: &Tree) -> impl Iterator<Item = (Ident, ConstSyntax)> {
        tree[self.spec.names].iter().enumerate().map(|(index, &name)| {
            let value = tree[self.source.values].get(index).copied();
            (name, ConstSyntax { ty: self.source.ty, value, iota: self.iota, repeated: self.is_repeated() })
        })
    }
}

pub(super) fn validate(m: &Model, job: &Job) {
    for file in &job.outline.files {
        let cx = Checker::new(m, job.package, file, None);
        cx.validate_package_clause();
        cx.validate_imports();
        file.parsed.syntax.decls.iter().for_each(|decl| cx.validate_decl(decl.kind));
    }
    let members = m.members(job.package);
    let is_main = m.package(job.package).info.name == Symbol::MAIN;
    for (object, index) in members.objects.iter().zip(0..) {
        let cx = || Checker::new(m, job.package, job.outline.declaration(index).0, None);
        let name = Ident { name: object.name, start: object.place.offset };
        let other = |found: Option<u32>| {
            found.filter(|&other| other != index).map(|other| members.objects[other as usize].place)
        };
        if is_reserved(object, is_main) {
            cx().report(
                name,
                special_function_code(object.name),
                message!("cannot declare {} - must be func", object.name),
            );
        } else if is_in_package_block(object, is_main) {
            if let Some(earlier) = other(members.find(object.name)) {
                cx().report_redeclared(name, earlier);
            }
        } else if let Some((base, _)) = method_base(members, job.outline, index)
            && let Some(earlier) = other(members.methods_by_name.get(&(base, object.name)).copied())
        {
            let base = members.objects[base as usize].name;
            report!(cx(), name, DuplicateMethod, "method {}.{} already declared at {}", base, object.name, earlier);
        }
    }
}

fn special_function_code(name: Symbol) -> Code {
    if name == Symbol::INIT { Code::InvalidInitDecl } else { Code::InvalidMainDecl }
}

impl Checker<'_> {
    fn validate_package_clause(&self) {
        let Some(name) = self.file.parsed.syntax.package else { return };
        if name.name.is_blank() {
            report!(self, name, BlankPkgName, "invalid package name _");
        }
        if let Some(minor) = self.file.parsed.syntax.go_version.filter(|&minor| minor > self.m.release) {
            report!(self, name, TooNew, "file requires newer Go version go1.{}", minor as usize);
        }
    }

    fn validate_imports(&self) {
        for (import, index) in self.file.imports.iter().zip(0..) {
            self.record_import(import);
            if import.name == Symbol::INIT {
                report!(self, import.span, InvalidInitDecl, "cannot import package as init - init must be a func");
            }
            for (name, object) in imported_names(self.m, import) {
                let bound = self.file.scope[&name];
                let place = self.file_name_place(bound);
                if bound.import != index {
                    report!(self, import.span, DuplicateDecl, "{} redeclared in this block", name);
                    self.note_other_declaration(name, place);
                } else if let Some(clash) = self.members.find(name) {
                    let how = if object.is_some() { "dot-import" } else { "import" };
                    let (imported, path) = match import.package.map(|package| &self.m.package(package).info) {
                        Some(info) => (info.name, quote(info.path.as_bytes())),
                        None => continue,
                    };
                    let at = (self.members.objects[clash as usize].place, name);
                    report!(
                        self,
                        at,
                        DuplicateDecl,
                        "{} already declared through {} of package {} ({})",
                        name,
                        how,
                        imported,
                        path
                    );
                    self.note_other_declaration(name, place);
                }
            }
        }
    }

    fn file_name_place(&self, name: FileName) -> Place {
        name.object.map_or(self.place(self.file.imports[name.import as usize].span.start), |id| self.m.object(id).place)
    }

    fn validate_decl(&self, decl: Decl) {
        match decl {
            Decl::Const(specs) => const_lines(&self.tree[specs]).for_each(|line| self.validate_const_count(&line)),
            Decl::Var(specs) => self.tree[specs].iter().for_each(|spec| self.validate_var_count(spec)),
            Decl::Func(id) => self.validate_func(&self.tree[id]),
            Decl::Import(_) | Decl::Type(_) => {}
        }
    }

    pub(super) fn validate_const_count(&self, line: &ConstLine) {
        let (names, values) = (&self.tree[line.spec.names], &self.tree[line.source.values]);
        match values.get(names.len()) {
            Some(&extra) if line.is_repeated() => {
                report!(
                    self,
                    line.spec.span,
                    WrongAssignCount,
                    "extra init expr at {}",
                    self.place(self.tree[extra].anchor)
                );
            }
            _ => self.validate_count(names, values),
        }
    }

    /// One value for several variables may be a call; that is found out with its type.
    pub(super) fn validate_var_count(&self, spec: &ValueSpec) {
        if spec.values.len() > 1 || spec.values.is_empty() && spec.ty.is_none() {
            self.validate_count(&self.tree[spec.names], &self.tree[spec.values]);
        }
    }

    fn validate_count(&self, names: &[Ident], values: &[ExprId]) {
        if let Some(&extra) = values.get(names.len()) {
            report!(self, extra, WrongAssignCount, "extra init expr {}", extra);
        } else if let Some(&name) = names.get(values.len()) {
            report!(self, name, WrongAssignCount, "missing init expr for {}", name.name);
        }
    }

    fn validate_func(&self, func: &FuncDecl) {
        let name = func.name.name;
        let is_main = name == Symbol::MAIN && self.m.package(self.package).info.name == Symbol::MAIN;
        let special = func.receiver.is_none() && (name == Symbol::INIT || is_main);
        match self.tree[func.type_params].first().and_then(|param| param.name) {
            Some(first) if special => {
                _ = self.report(
                    first,
                    special_function_code(name),
                    message!("func {} must have no type parameters", name),
                );
            }
            Some(first) if func.receiver.is_some() => _ = self.require(27, first, || message!("generic method")),
            Some(first) => _ = self.require(18, first, || message!("type parameter")),
            None => {}
        }
        if special
            && !matches!(self.tree[func.ty].kind, Expr::FuncType { params, results } if params.is_empty() && results.is_empty())
        {
            self.report(
                func.name,
                special_function_code(name),
                message!("func {} must have no arguments and no return values", name),
            );
        }
        if matches!(func.body, Body::Missing) {
            if special && !is_main {
                report!(self, func.name, MissingInitBody, "func init must have a body");
            }
            if !func.type_params.is_empty() {
                report!(
                    self,
                    Span::new(func.anchor, func.span.end),
                    BadDecl,
                    "generic function is missing function body"
                );
            }
        }
    }
}
