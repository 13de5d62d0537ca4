//! What test files can change about the code that they test.
//!
//! A package is compiled once alone and once with its tests, and so is every package between it
//! and its external test. Code that is valid the first time is valid the second, unless a test file
//! hides a predeclared name that the code has in it, or gives a type another method. That can hide a
//! promoted method, and so break code that never names it. Where there is a dot import, any new name can clash.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use gander_modules::{PackageId, Problem, ProblemKind, Variant};
use gander_syntax::Symbol;
use gander_syntax::ast::{Decl, Ident};
use gander_types::model::{ObjectId, Type};
use gander_types::{Depth, Model, ParsedFile, World};
use memchr::memmem;
use rustc_hash::FxHashSet;

use super::{Effort, Engine, Grain};

/// Decides how much of each copy has to be checked, from what became of the packages before it.
pub(super) struct Variants<'a> {
    engine: &'a Engine,
    plan: &'a (dyn Fn(PackageId) -> Effort + Sync),
    /// By package id. Copies that are made later need none.
    states: Vec<State>,
}

#[derive(Default)]
struct State {
    /// A copy of such a package cannot be trusted.
    has_broken_declarations: AtomicBool,
    /// Set on a package whose tests can change the meaning of its other files, and on a plain one with a dot import.
    /// The copies that an external test makes are then checked, and not just trusted.
    affects_copies: AtomicBool,
    /// Whether one of those holds for it or for anything that it imports. If not, its copies need not be looked at.
    may_lead_to_checks: AtomicBool,
}

impl<'a> Variants<'a> {
    pub fn new(engine: &'a Engine, plan: &'a (dyn Fn(PackageId) -> Effort + Sync)) -> Self {
        let states = std::iter::repeat_with(State::default).take(engine.graph.package_count()).collect();
        Variants { engine, plan, states }
    }

    pub fn effort(&self, id: PackageId) -> Effort {
        let package = self.engine.graph.package(id);
        match package.variant {
            _ if self.engine.graph.is_trusted(id) || package.files.is_empty() => Effort::Trust,
            // Only those from `copies_to_check` get a turn.
            Variant::Intermediate { .. } => Effort::Check,
            _ => (self.plan)(id),
        }
    }

    /// If this is an external test, the copies that it cannot take on trust, each after those that it imports.
    pub fn copies_to_check(&self, id: PackageId) -> Vec<PackageId> {
        let graph = &self.engine.graph;
        let Variant::ExternalTest { plain: tested } = graph.package(id).variant else { return Vec::new() };
        if !self.follows_one_that_leads_to_checks(id) {
            return Vec::new();
        }
        let tests_affect_all = graph.with_tests(tested).is_some_and(|with_tests| self.affects_copies(with_tests));
        graph.copies_for(id, |plain| {
            // The standard library is known to pass its own tests.
            let is_affected = (tests_affect_all || self.affects_copies(plain)) && !graph.package(plain).is_std;
            is_affected || self.has_broken_declarations(plain)
        })
    }

    /// To be called once a package has had its turn, and before its importers have theirs.
    pub fn settle(&self, id: PackageId) {
        let leads =
            self.affects_copies(id) || self.has_broken_declarations(id) || self.follows_one_that_leads_to_checks(id);
        self.set(id, |state| &state.may_lead_to_checks, leads);
    }

    fn follows_one_that_leads_to_checks(&self, id: PackageId) -> bool {
        self.engine.graph.prerequisites(id).any(|id| self.get(id, |state| &state.may_lead_to_checks))
    }

    fn get(&self, id: PackageId, flag: fn(&State) -> &AtomicBool) -> bool {
        self.states.get(id.index()).is_some_and(|state| flag(state).load(Ordering::Relaxed))
    }

    fn set(&self, id: PackageId, flag: fn(&State) -> &AtomicBool, value: bool) {
        self.states.get(id.index()).inspect(|state| flag(state).store(value, Ordering::Relaxed));
    }

    /// How much work goes into each of the package's `files`.
    pub fn depths(
        &self,
        id: PackageId,
        files: &[Arc<ParsedFile>],
        effort: Effort,
        grain: Grain,
    ) -> impl Fn(&ParsedFile) -> Depth + use<> {
        let full = if effort == Effort::Record { Depth::Facts } else { Depth::Bodies };
        let (affects_copies, outside_tests) = match self.engine.graph.package(id).variant {
            Variant::WithTests { plain } => {
                let interfere = tests_interfere(&self.engine.world, files);
                let depth = match (self.plan)(plain) {
                    Effort::Trust => full,
                    _ if effort == Effort::Record && grain == Grain::Packages => full,
                    _ if interfere => Depth::Bodies,
                    _ => Depth::Declarations,
                };
                (interfere, depth)
            }
            _ => (files.iter().any(|file| has_dot_import(file)), full),
        };
        self.recall(id, affects_copies);
        move |file| if is_test(file) { full } else { outside_tests }
    }

    pub fn declared(&self, id: PackageId, has_errors: bool) {
        self.set(id, |state| &state.has_broken_declarations, has_errors);
        if has_errors || !self.engine.graph.package(id).problems.is_empty() {
            self.engine.broken_declarations.store(true, Ordering::Relaxed);
        }
    }

    pub fn has_broken_declarations(&self, id: PackageId) -> bool {
        self.get(id, |state| &state.has_broken_declarations)
    }

    pub fn affects_copies(&self, id: PackageId) -> bool {
        self.get(id, |state| &state.affects_copies)
    }

    /// Takes what [`Self::affects_copies`] said in an earlier run.
    pub fn recall(&self, id: PackageId, affects_copies: bool) {
        self.set(id, |state| &state.affects_copies, affects_copies);
    }
}

pub(crate) fn is_test(file: &ParsedFile) -> bool {
    file.path.as_os_str().as_encoded_bytes().ends_with(b"_test.go")
}

/// Whether the test files among a package's `files` could change the meaning of the others.
fn tests_interfere(world: &World, files: &[Arc<ParsedFile>]) -> bool {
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
    let universe = world.members(gander_types::WorldPackageId::UNIVERSE);
    let is_used = |name: Symbol| others.iter().any(|file| memmem::find(&file.text, name.as_str().as_bytes()).is_some());
    receivers.iter().any(|base| base.is_none_or(|base| !own_types.contains(&base)))
        || declared.iter().any(|ident| universe.find(ident.name).is_some() && is_used(ident.name))
}

fn has_dot_import(file: &ParsedFile) -> bool {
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
