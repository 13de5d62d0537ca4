//! An analysis at work on the packages of one engine.

use std::any::{Any, TypeId};
use std::sync::{Arc, Mutex, PoisonError};

use gander_modules::{PackageId, Variant};
use rustc_hash::{FxHashMap, FxHashSet};

use super::dispatch::call_each;
use super::summary::Summaries;
use super::{Analysis, Cx, Finding, Found};
use crate::engine::{Effort, Engine, Grain, Memory, Reader, Reading};
use crate::program::{Contents, Source};
use crate::{File, Kind, Node, ObjectKind, Package, Program, Verdict};

pub(crate) struct Analyzer<'a> {
    pub(super) analysis: &'a Analysis,
    pub(super) engine: &'a Arc<Engine>,
    pub(super) summaries: Summaries,
    /// The plain packages that are also there with their tests.
    tested: FxHashSet<PackageId>,
    shared: Mutex<FxHashMap<TypeId, Arc<dyn Any + Send + Sync>>>,
}

impl<'a> Analyzer<'a> {
    pub fn new(analysis: &'a Analysis, engine: &'a Arc<Engine>) -> Self {
        let plain =
            |&id| if let Variant::WithTests { plain } = engine.graph.package(id).variant { Some(plain) } else { None };
        let tested = engine.graph.roots().iter().filter_map(plain).collect();
        Analyzer { analysis, engine, summaries: Summaries::default(), tested, shared: Mutex::default() }
    }

    /// Each file of the matched packages is recorded once, and everything else is only checked.
    pub fn plan(&self) -> impl Fn(PackageId) -> Effort + Sync {
        let matched = self.engine.for_matched(Effort::Record, Effort::Check);
        move |id| if self.grain() == Grain::Packages && self.tested.contains(&id) { Effort::Check } else { matched(id) }
    }

    pub(super) fn shared<T: Any + Send + Sync>(&self, make: impl FnOnce() -> T) -> Arc<T> {
        let all = || self.shared.lock().unwrap_or_else(PoisonError::into_inner);
        let known = all().get(&TypeId::of::<T>()).cloned();
        known.and_then(|value| value.downcast().ok()).unwrap_or_else(|| {
            let value = Arc::new(make());
            all().insert(TypeId::of::<T>(), value.clone());
            value
        })
    }

    pub(super) fn run_on_program(&self, package: Package<'_>, files: &[File<'_>]) -> Verdict {
        let mut found = Found::default();
        files.iter().for_each(|&file| found.append(self.analyse_file(file, true)));
        if !found.is_partial {
            found.append(self.analyse_package(package));
        }
        let diagnostics = package.unit().map(|unit| self.engine.locate(unit.id, &found.findings)).unwrap_or_default();
        Verdict { diagnostics, faults: found.faults, ..Verdict::default() }
    }

    fn analyse_file(&self, file: File<'_>, may_have_holes: bool) -> Found {
        if may_have_holes && file.nodes().any(is_hole) {
            return Found { is_partial: true, ..Found::default() };
        }
        let cx = Cx::new(self, file.package(), Some(file));
        self.analysis.dispatch.walk(&cx, file);
        self.silence(&cx, file);
        cx.finish()
    }

    fn analyse_package(&self, package: Package<'_>) -> Found {
        let (cx, dispatch) = (Cx::new(self, package, None), &self.analysis.dispatch);
        call_each(&dispatch.declarations, &cx, |visit| visit(&cx, package));
        call_each(&dispatch.packages, &cx, |visit| visit(&cx, package));
        package.files().for_each(|file| self.silence(&cx, file));
        cx.finish()
    }

    fn silence<'p>(&'p self, cx: &Cx<'p>, file: File<'p>) {
        let Some(is_silenced) = self.analysis.is_silenced else { return };
        let in_file = Cx::new(self, file.package(), Some(file));
        let is_its = |finding: &Finding| finding.spot.path == *file.shared_path();
        cx.found.borrow_mut().findings.retain(|it| !(is_its(it) && is_silenced(&in_file, file, it.rule, it.spot.span)));
    }

    /// Whether the package is also there with its tests. Rules about packages then see only that variant.
    pub(super) fn is_tested(&self, id: PackageId) -> bool {
        self.tested.contains(&id)
    }
}

/// Whether an error elsewhere has left a name without a meaning or a type. The checker passes over those in silence.
fn is_hole(node: Node<'_>) -> bool {
    use ObjectKind::{Builtin, Label, Nil, Package};
    node.tag() == Kind::Name
        && match node.object() {
            Some(object) => {
                !object.ty().underlying().is_valid() && !matches!(object.kind(), Builtin | Label | Nil | Package)
            }
            None => node.parent().is_some() && !matches!(node.name(), Some("_" | ".")),
        }
}

impl Reader for Analyzer<'_> {
    fn grain(&self) -> Grain {
        if self.analysis.dispatch.packages.is_empty() { Grain::Files } else { Grain::Packages }
    }

    fn memory(&self) -> Option<&dyn Memory> {
        Some(self)
    }

    fn file(&self, _: PackageId, file: Source, is_valid: bool) -> Reading {
        if !is_valid {
            return Reading::default();
        }
        let program = Program::view(self.engine, Contents::of_file(file));
        let analyse = |file| self.analyse_file(file, self.engine.has_broken_declarations());
        let found = program.packages().flat_map(Package::files).map(analyse).next().unwrap_or_default();
        let files = if self.grain() == Grain::Packages { program.into_files() } else { Vec::new() };
        Reading { files, facts: None, found }
    }

    fn package(&self, id: PackageId, mut reading: Reading, is_valid: bool) -> Reading {
        if !is_valid || reading.found.is_partial {
            return Reading { found: Found { is_partial: true, ..Found::default() }, ..Reading::default() };
        }
        let mut found = std::mem::take(&mut reading.found);
        if !self.is_tested(id) {
            let program = Program::view(self.engine, reading.into_contents(self.engine.package_id(id)));
            program.packages().for_each(|package| found.append(self.analyse_package(package)));
        }
        Reading { found, ..Reading::default() }
    }
}
