//! One thread's share of checking a package.
//!
//! Checking a body never alters a package-level declaration. Whatever the package must know
//! afterwards is in the job's [`Findings`], which are merged in source order.

use std::cell::RefCell;

use gander_syntax::{Span, Symbol, ast};

use super::outline::{FileOutline, Import, Outline};
use crate::Diagnostic;
use crate::check::declarations::cycles::Path;
use crate::check::declarations::deferred::Queued;
use crate::check::declarations::scope::Local;
use crate::check::generics::instantiation_cycles::Instantiation;
use crate::check::late::demands::OwnedDemand;
use crate::check::late::{CycleSearch, Stage};
use crate::check::record::Recorder;
use crate::model::{FileId, Model, TypeId};

/// What lasts from one declaration or body to the next.
pub struct Job {
    pub findings: RefCell<Findings>,
    pub recorder: RefCell<Recorder>,
    /// The declarations that are being resolved. In a body, those are local types.
    pub path: RefCell<Path>,
    /// Checks that wait until those are finished.
    pub deferred: RefCell<Vec<Queued>>,
    pub cycle_search: RefCell<CycleSearch>,
}

/// A function body that has yet to be checked.
pub struct Body {
    pub file: u32,
    pub syntax: ast::Body,
    pub signature: TypeId,
    pub owner: Option<u32>,
    pub iota: Option<i32>,
    /// Whether its signature could be different on another platform.
    pub specific: bool,
    /// False for a function literal in a constant, such as `len([1]func(){func() {}})`.
    pub is_compiled: bool,
    /// Type parameters that are in scope, but not in the scope from which it will be checked.
    pub type_params: Box<[Local]>,
}

/// A use of a name of another package.
#[derive(Clone, Copy)]
pub struct Qualified {
    /// The object whose declaration has it.
    pub owner: Option<u32>,
    pub file: u32,
    pub import: u32,
    pub name: Symbol,
}

impl Qualified {
    /// Equal for the same name from the same import declaration.
    pub fn key(&self) -> (u32, u32, usize) {
        (self.file, self.import, self.name.index())
    }

    pub fn import<'o>(&self, outline: &'o Outline) -> &'o Import {
        &outline.files[self.file as usize].imports[self.import as usize]
    }
}

/// The outcome of part of a [`PackageCheck`](crate::check::PackageCheck).
#[derive(Default)]
pub struct Findings {
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// The first place where a rule gave up because of an earlier error.
    pub(crate) follow_on: Option<Diagnostic>,
    pub(crate) late: Vec<(Stage, Diagnostic)>,
    pub(crate) demands: Vec<OwnedDemand>,
    /// Interface types, as written, from which an anonymous one that refers to itself can be reached.
    pub(crate) circular_interfaces: Vec<(FileId, Span, TypeId)>,
    /// Package-level objects by index: the first refers to the second.
    pub(crate) references: Vec<(u32, u32)>,
    pub(crate) qualified: Vec<Qualified>,
    /// The functions and variables whose check could go differently on another platform.
    pub(crate) specific: Vec<u32>,
    pub(crate) instantiations: Vec<Instantiation>,
    /// Files with a body that did not parse.
    pub(crate) malformed: Vec<u32>,
}

impl Findings {
    pub(crate) fn append(&mut self, mut later: Findings) {
        self.diagnostics.append(&mut later.diagnostics);
        self.follow_on = self.follow_on.take().or(later.follow_on);
        self.late.append(&mut later.late);
        self.demands.append(&mut later.demands);
        self.circular_interfaces.append(&mut later.circular_interfaces);
        self.qualified.append(&mut later.qualified);
        self.specific.append(&mut later.specific);
        self.references.append(&mut later.references);
        self.instantiations.append(&mut later.instantiations);
        self.malformed.append(&mut later.malformed);
    }

    /// Whether there is an error among them.
    pub fn has_errors(&self) -> bool {
        !(self.diagnostics.is_empty() && self.malformed.is_empty())
    }
}

impl Job {
    pub fn new(recorder: Recorder, path: Path) -> Self {
        let (findings, deferred, cycle_search) = Default::default();
        Job { findings, recorder: recorder.into(), path: path.into(), deferred, cycle_search }
    }

    pub fn is_recording(&self, file: &FileOutline) -> bool {
        file.recorded && !self.recorder.borrow().files.is_empty()
    }
}

/// Runs a part of the check of `owner` under a platform flag that starts as `specific`. If the flag ends up raised,
/// notes that `owner` is not portable, and says so.
pub fn check_part_of(
    m: &Model,
    findings: &RefCell<Findings>,
    owner: Option<u32>,
    specific: bool,
    work: impl FnOnce(),
) -> bool {
    let ((), specific) = m.with_own_flag(specific, work);
    if let Some(owner) = owner.filter(|_| specific) {
        findings.borrow_mut().specific.push(owner);
    }
    specific
}
