//! What test files can change about the code that they test.
//!
//! A package is compiled once alone and once with its tests, and so is every package between it
//! and its external test. Code that is valid the first time is valid the second, unless a test file
//! hides a predeclared name or gives a type another method, and that code has the name in it.

use std::sync::Arc;

use gander_modules::{Error, Graph, Package, PackageId, Problem, ProblemKind};
use gander_syntax::Symbol;
use gander_syntax::ast::{Decl, Ident};
use gander_types::model::{ObjectId, Type};
use gander_types::{Model, ParsedFile, World};
use memchr::memmem;
use rustc_hash::FxHashSet;

use super::Engine;

/// The names by which a package's test files could change the meaning of other code.
pub(super) struct Additions {
    hidden: Vec<Symbol>,
    methods: FxHashSet<Symbol>,
}

fn is_test(file: &ParsedFile) -> bool {
    file.path.as_os_str().as_encoded_bytes().ends_with(b"_test.go")
}

fn contains_any<'n>(text: &[u8], mut names: impl Iterator<Item = &'n Symbol>) -> bool {
    names.any(|name| memmem::find(text, name.as_str().as_bytes()).is_some())
}

impl Additions {
    pub fn of(world: &World, files: &[Arc<ParsedFile>]) -> Self {
        let (mut declared, mut methods) = (Vec::<Ident>::new(), Vec::new());
        for file in files.iter().filter(|file| is_test(file)) {
            let tree = &file.syntax.tree;
            for decl in &file.syntax.decls {
                match decl.kind {
                    Decl::Const(specs) | Decl::Var(specs) => {
                        declared.extend(tree[specs].iter().flat_map(|spec| &tree[spec.names]))
                    }
                    Decl::Type(specs) => declared.extend(tree[specs].iter().map(|spec| spec.name)),
                    Decl::Func(func) if tree[func].receiver.is_none() => declared.push(tree[func].name),
                    Decl::Func(func) => methods.push((file.receiver_name(&tree[func]), tree[func].name.name)),
                    Decl::Import(_) => {}
                }
            }
        }
        let own_types: FxHashSet<Symbol> =
            files.iter().filter(|file| is_test(file)).flat_map(|file| defined_types(file)).collect();
        let universe = world.members(gander_types::PackageId::UNIVERSE);
        Additions {
            hidden: declared.iter().map(|name| name.name).filter(|&name| universe.find(name).is_some()).collect(),
            methods: methods
                .into_iter()
                .filter(|(base, _)| base.is_none_or(|base| !own_types.contains(&base)))
                .map(|(_, name)| name)
                .collect(),
        }
    }

    /// As much as matters to importers, as text.
    pub fn to_text(&self) -> String {
        self.methods.iter().filter(|name| name.is_exported()).flat_map(|name| [name.as_str(), " "]).collect()
    }

    pub fn from_text(text: &str) -> Self {
        Additions { hidden: Vec::new(), methods: text.split_whitespace().map(Symbol::intern).collect() }
    }

    /// Whether the bodies in a file of the package itself need checking once more.
    pub fn could_disturb(&self, file: &ParsedFile) -> bool {
        is_test(file) || contains_any(&file.text, self.hidden.iter().chain(&self.methods))
    }

    pub fn could_disturb_importer(&self, graph: &Graph, importer: &Package) -> Result<bool, Error> {
        let exported = || self.methods.iter().filter(|name| name.is_exported());
        // The standard library is known to pass its own tests.
        for file in importer.files.iter().filter(|_| !importer.is_std && exported().next().is_some()) {
            if contains_any(&graph.read(&file.path).map_err(|error| Error::unreadable(&file.path, &error))?, exported())
            {
                return Ok(true);
            }
        }
        Ok(false)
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
