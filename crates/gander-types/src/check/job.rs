//! One thread's share of checking a package.
//!
//! Checking a body never alters a package-level declaration. Whatever the package must know
//! afterwards is in the job's [`Findings`], which are merged in source order.

use std::cell::RefCell;

use gander_syntax::{Span, Symbol, ast};

use super::cycles::Path;
use super::deferred::Deferred;
use super::instantiation_cycles::Instantiation;
use super::late::{CycleSearch, Stage};
use super::outline::{FileOutline, Import, Outline};
use super::portable::Portable;
use super::record::Recorder;
use super::scope::Local;
use crate::Diagnostic;
use crate::model::{FileId, Model, PackageId, TypeId};

pub(crate) struct Job<'a> {
    pub package: PackageId,
    pub(super) outline: &'a Outline,
    pub(super) recorder: RefCell<Recorder>,
    /// Whether this job resolves the package-level declarations.
    pub(super) declaring: bool,
    /// What needs no check, having had one for another platform.
    pub(super) portable: Option<&'a Portable>,
    pub(super) findings: RefCell<Findings>,
    pub(super) path: RefCell<Path>,
    pub(super) cycle_search: RefCell<CycleSearch>,
    /// Checks that wait until types are complete, each with the index of its file, and any owner.
    pub(super) deferred: RefCell<Vec<(u32, Option<u32>, Deferred)>>,
    /// Bodies that were met in package-level declarations.
    pub(super) bodies: RefCell<Vec<Body>>,
}

/// A function body that has yet to be checked.
pub(super) struct Body {
    pub file: u32,
    pub syntax: ast::Body,
    pub signature: TypeId,
    pub owner: Option<u32>,
    pub iota: Option<i32>,
    /// Whether its signature could be different on another platform.
    pub specific: bool,
    /// Type parameters that are in scope, but not in the scope from which it will be checked.
    pub type_params: Box<[Local]>,
}

/// A name of another package.
#[derive(Clone, Copy)]
pub(super) struct Qualified {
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

/// The outcome of part of a [`PackageCheck`](super::PackageCheck).
#[derive(Default)]
pub struct Findings {
    pub(super) diagnostics: Vec<Diagnostic>,
    pub(super) late: Vec<(Stage, Diagnostic)>,
    /// Interface types, as written, from which an anonymous one that refers to itself can be reached.
    pub(super) circular_interfaces: Vec<(FileId, Span, TypeId)>,
    /// Package-level objects by index: the first refers to the second.
    pub(super) references: Vec<(u32, u32)>,
    pub(super) qualified: Vec<Qualified>,
    /// The functions and variables whose check could go differently on another platform.
    pub(super) specific: Vec<u32>,
    pub(super) instantiations: Vec<Instantiation>,
    /// Files with a body that did not parse.
    pub(super) malformed: Vec<u32>,
}

impl Findings {
    pub(super) fn append(&mut self, mut later: Findings) {
        self.diagnostics.append(&mut later.diagnostics);
        self.late.append(&mut later.late);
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

impl<'a> Job<'a> {
    pub(super) fn new(package: PackageId, outline: &'a Outline, recorder: Recorder, path: Path) -> Self {
        Job {
            package,
            outline,
            recorder: recorder.into(),
            declaring: false,
            portable: None,
            findings: RefCell::default(),
            path: path.into(),
            cycle_search: RefCell::default(),
            deferred: RefCell::default(),
            bodies: RefCell::default(),
        }
    }

    pub(super) fn is_recording(&self, file: &FileOutline) -> bool {
        file.recorded && !self.recorder.borrow().files.is_empty()
    }

    pub(super) fn is_portable(&self, object: u32) -> bool {
        self.portable.is_some_and(|portable| portable.has(object))
    }

    /// Runs a part of the check of `owner`, and notes if that was specific to the platform.
    pub(super) fn for_owner(&self, m: &Model, owner: Option<u32>, specific: bool, work: impl FnOnce()) -> bool {
        let ((), specific) = m.apart(specific, work);
        self.findings.borrow_mut().specific.extend(owner.filter(|_| specific));
        specific
    }

    pub(super) fn is_wary_of_cycles(&self) -> bool {
        self.declaring || self.path.borrow().knows_infinite_types()
    }
}
