//! What test files can change about the code that they test.
//!
//! A package is compiled once alone and once with its tests, and so is every package between it
//! and its external test. Code that is valid the first time is valid the second, unless a test file
//! hides a predeclared name that the code has in it, or gives a type another method. That can hide a
//! promoted method, and so break code that never names it.

use std::sync::Arc;

use gander_modules::{Package, PackageId, Problem, ProblemKind};
use gander_syntax::Symbol;
use gander_syntax::ast::{Decl, Ident};
use gander_types::model::{ObjectId, Type};
use gander_types::{Model, ParsedFile, World};
use memchr::memmem;
use rustc_hash::FxHashSet;

use super::Engine;

/// How a package's test files could change the meaning of other code.
pub(super) struct Additions {
    hidden: Vec<Symbol>,
    has_methods: bool,
}

fn is_test(file: &ParsedFile) -> bool {
    file.path.as_os_str().as_encoded_bytes().ends_with(b"_test.go")
}

impl Additions {
    pub fn of(world: &World, files: &[Arc<ParsedFile>]) -> Self {
        let (mut declared, mut receivers) = (Vec::<Ident>::new(), Vec::new());
        for file in files.iter().filter(|file| is_test(file)) {
            let tree = &file.syntax.tree;
            for decl in &file.syntax.decls {
                match decl.kind {
                    Decl::Const(specs) | Decl::Var(specs) => {
                        declared.extend(tree[specs].iter().flat_map(|spec| &tree[spec.names]))
                    }
                    Decl::Type(specs) => declared.extend(tree[specs].iter().map(|spec| spec.name)),
                    Decl::Func(func) if tree[func].receiver.is_none() => declared.push(tree[func].name),
                    Decl::Func(func) => receivers.push(file.receiver_name(&tree[func])),
                    Decl::Import(_) => {}
                }
            }
        }
        let own_types: FxHashSet<Symbol> =
            files.iter().filter(|file| is_test(file)).flat_map(|file| defined_types(file)).collect();
        let universe = world.members(gander_types::PackageId::UNIVERSE);
        Additions {
            hidden: declared.iter().map(|name| name.name).filter(|&name| universe.find(name).is_some()).collect(),
            has_methods: receivers.iter().any(|base| base.is_none_or(|base| !own_types.contains(&base))),
        }
    }

    /// As much as matters to importers, as text.
    pub fn to_text(&self) -> String {
        if self.has_methods { "methods".into() } else { String::new() }
    }

    pub fn from_text(text: &str) -> Self {
        Additions { hidden: Vec::new(), has_methods: !text.is_empty() }
    }

    /// Whether the bodies in a file of the package itself need checking once more.
    pub fn could_disturb(&self, file: &ParsedFile) -> bool {
        let is_named = |name: &Symbol| memmem::find(&file.text, name.as_str().as_bytes()).is_some();
        is_test(file) || self.has_methods || self.hidden.iter().any(is_named)
    }

    pub fn could_disturb_importer(&self, importer: &Package) -> bool {
        // The standard library is known to pass its own tests.
        self.has_methods && !importer.is_std
    }
}

fn defined_types(file: &ParsedFile) -> impl Iterator<Item = Symbol> {
    let specs = file
        .syntax
        .decls
        .iter()
        .flat_map(|decl| if let Decl::Type(specs) = decl.kind { &file.syntax.tree[specs] } else { &[] });
    specs.filter(|spec| !spec.alias).map(|spec| spec.name.name)
}

/// The test functions that the generated `main` could not call, because their `*T` is not testing's.
pub(super) fn wrong_test_functions(engine: &Engine, id: PackageId) -> impl Iterator<Item = Problem> {
    engine.graph.package(id).unverified_tests.iter().filter_map(move |test| {
        let (m, package) = (Model::new(&engine.world), engine.package_id(id));
        let index = m.members(package).find(Symbol::intern(&test.name))?;
        let param = m.as_signature(m.object_type(ObjectId { package, index }))?.params().first()?.ty;
        let is_testings = matches!(m.actual(m.strip_pointer(param).0), Type::Named(named)
            if m.package(named.package).info.path == "testing" && named.name.as_str().chars().eq([test.parameter]));
        let message = format!("wrong signature for {}, its parameter must be a *testing.{}", test.name, test.parameter);
        (!is_testings).then(|| Problem {
            file: Some(test.file.to_path_buf()),
            offset: Some(test.offset),
            kind: ProblemKind::Test,
            message,
        })
    })
}
