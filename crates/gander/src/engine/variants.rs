//! What test files can change about the code that they test.
//!
//! A package is compiled once alone and once with its tests, and so is every package between it
//! and its external test. Code that is valid the first time is valid the second, unless a test file
//! hides a predeclared name that the code has in it, or gives a type another method. That can hide a
//! promoted method, and so break code that never names it. Where there is a dot import, any new name can clash.

use std::sync::Arc;

use gander_modules::{PackageId, Problem, ProblemKind};
use gander_syntax::Symbol;
use gander_syntax::ast::{Decl, Ident};
use gander_types::model::{ObjectId, Type};
use gander_types::{Model, ParsedFile, World};
use memchr::memmem;
use rustc_hash::FxHashSet;

use super::Engine;

pub(super) fn is_test(file: &ParsedFile) -> bool {
    file.path.as_os_str().as_encoded_bytes().ends_with(b"_test.go")
}

/// Whether the test files among a package's `files` could change the meaning of the others.
pub(super) fn tests_interfere(world: &World, files: &[Arc<ParsedFile>]) -> bool {
    let (tests, others): (Vec<_>, Vec<_>) = files.iter().partition(|file| is_test(file));
    let (mut declared, mut receivers) = (Vec::<Ident>::new(), Vec::new());
    for file in &tests {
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
    let own_types: FxHashSet<Symbol> = tests.iter().flat_map(|file| defined_types(file)).collect();
    let universe = world.members(gander_types::PackageId::UNIVERSE);
    let is_used = |name: Symbol| others.iter().any(|file| memmem::find(&file.text, name.as_str().as_bytes()).is_some());
    receivers.iter().any(|base| base.is_none_or(|base| !own_types.contains(&base)))
        || declared.iter().any(|ident| universe.find(ident.name).is_some() && is_used(ident.name))
}

pub(super) fn has_dot_import(file: &ParsedFile) -> bool {
    let tree = &file.syntax.tree;
    let mut specs =
        file.syntax.decls.iter().flat_map(|decl| if let Decl::Import(specs) = decl.kind { &tree[specs] } else { &[] });
    specs.any(|spec| spec.name.is_some_and(|name| name.name == Symbol::DOT))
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
