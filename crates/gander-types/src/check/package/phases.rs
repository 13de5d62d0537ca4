//! Checking a package, phase by phase.

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use gander_syntax::ast::{Body as BodySyntax, StmtId};
use gander_syntax::{Bodies, Symbol, Tree, parse_body};
use rustc_hash::FxHashSet;

use super::job::{Body, Findings, Job, check_part_of};
use super::outline::{FileOutline, Outline};
use super::portable::Portable;
use super::syntax_errors::syntax_errors;
use super::{WholePackage, collect, init_order};
use crate::check::declarations::cycles::Path;
use crate::check::declarations::order::Declarations;
use crate::check::declarations::{deferred, validate};
use crate::check::generics::instantiation_cycles;
use crate::check::record::{self, Recorder};
use crate::check::{Checker, Role, late};
use crate::facts::{FileFacts, PackageFacts, TypedFile};
use crate::model::{FileId, Model, World, WorldPackageId};
use crate::{Diagnostic, ParsedFile};

/// A package whose declarations have been checked, and whose function bodies have yet to be.
pub struct PackageCheck {
    package: WorldPackageId,
    outline: Outline,
    /// By file: the facts about its declarations, until the batch of its bodies takes them.
    facts: Mutex<Vec<FileFacts>>,
    learning: bool,
    /// Present if only the bodies that meet it are checked.
    focus: Option<gander_syntax::Span>,
    bodies: Vec<Body>,
    path: Path,
    findings: Findings,
}

/// How to go about checking a package.
#[derive(Clone, Copy)]
pub struct Plan<'a> {
    pub depth: &'a dyn Fn(&ParsedFile) -> Depth,
    pub sharing: Sharing<'a>,
}

/// How much work goes into one file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// Leave out its function bodies, which the caller knows to be in order.
    Declarations,
    Bodies,
    /// Also record the facts about it.
    Facts,
}

/// Function bodies that are checked together.
pub struct Batch {
    bodies: Range<usize>,
    /// If they are those of a file whose facts are wanted, its index.
    recorded: Option<u32>,
}

/// How the check of a package bears on its checks for other platforms.
#[derive(Clone, Copy)]
pub enum Sharing<'a> {
    None,
    /// This is the first platform with these files. If there is no error, fill in [`Report::portable`].
    Learn,
    /// Skip what an earlier platform has found to be portable.
    Reuse(&'a Portable),
}

/// How the go command would build a package, where that decides what is an error.
#[derive(Clone, Copy, Debug)]
pub struct Build {
    /// Whether it has only Go files. Then `func f()` without a body is an error.
    pub complete: bool,
    /// Whether a package `main` needs a function `main`. In its tests it does not: they come with a generated one.
    pub links: bool,
}

pub struct Report {
    /// In the order in which the compiler finds them, and with the repeats that it leaves out in print.
    pub diagnostics: Vec<Diagnostic>,
    /// Errors that only echo another one, for use if no other is known.
    pub echoes: Vec<Diagnostic>,
    /// The first place that went unchecked because of an error, which may be in another package. It is for a caller that
    /// checks all packages, and has neither an error nor an echo to show.
    pub follow_on: Option<Diagnostic>,
    pub files: Vec<(FileId, Arc<ParsedFile>)>,
    /// The names of other packages that it uses, with repeats. Only a change to what these lead to can break it,
    /// or a new name in one of its `dot_imports`.
    pub imported: Vec<(WorldPackageId, Symbol)>,
    pub dot_imports: Vec<WorldPackageId>,
    pub portable: Option<Portable>,
    /// Present if any file was recorded.
    pub facts: Option<PackageFacts>,
}

impl PackageCheck {
    /// Collects the package's objects and resolves their declarations. Packages that import this one
    /// can be checked from then on; nothing may have looked into it before.
    pub fn declare(world: &World, package: WorldPackageId, files: Vec<Arc<ParsedFile>>, plan: Plan) -> Self {
        let Plan { depth, sharing } = plan;
        let (members, mut outline) = collect::collect(world, package, files);
        for file in &mut outline.files {
            let depth = depth(&file.parsed);
            (file.check_bodies, file.recorded) = (depth != Depth::Declarations, depth == Depth::Facts);
        }
        assert!(world.package(package).members.set(members).is_ok(), "a package is declared before it is imported");

        let mut declarations = Declarations::new(package, &outline, Recorder::for_declarations(&outline.files));
        validate::validate(declarations.whole(&Model::new(world)));
        let findings = declarations.job.findings.get_mut();
        // After a clash with a dot import, names mean something else than on the platform that was checked before.
        if let Sharing::Reuse(portable) = sharing
            && findings.diagnostics.is_empty()
        {
            portable.replay(&outline, findings);
            declarations.portable = Some(portable);
        }
        declarations.resolve_all(world);
        {
            let m = &declarations.model(world);
            deferred::drain(m, &declarations);
            record::record_package_level(m, &declarations);
        }
        let (mut bodies, job) = (declarations.bodies.into_inner(), declarations.job);
        let (path, findings, facts) = (job.path.take(), job.findings.take(), job.recorder.take().files);
        if !facts.is_empty() {
            bodies.sort_by_key(|body| body.file);
        }
        let learning = matches!(sharing, Sharing::Learn);
        PackageCheck { package, outline, facts: facts.into(), learning, focus: None, bodies, path, findings }
    }

    /// Leaves out the bodies of the declared functions that do not meet `span`. What only they import is then not
    /// reported as unused.
    pub fn keep_bodies_at(&mut self, span: gander_syntax::Span) {
        let files = &mut self.outline.files;
        self.bodies.retain(|body| {
            let is_elsewhere =
                matches!(body.syntax, BodySyntax::Skipped(it) if it.end < span.start || span.end < it.start);
            files[body.file as usize].check_bodies &= !is_elsewhere;
            !is_elsewhere
        });
        self.focus = Some(span);
    }

    /// Whether the declarations are in error.
    pub fn has_errors(&self) -> bool {
        !self.findings.diagnostics.is_empty()
            || self.outline.files.iter().any(|file| !file.parsed.syntax.errors.is_empty())
    }

    /// Divides the function bodies into runs of about `size` bytes of source. A recorded file is one batch.
    pub fn batches(&self, size: usize) -> Vec<Batch> {
        let of_file = |file: &FileOutline| Batch {
            bodies: self.bodies.partition_point(|body| body.file < file.index)
                ..self.bodies.partition_point(|body| body.file <= file.index),
            recorded: Some(file.index),
        };
        let mut batches: Vec<_> = self.outline.files.iter().filter(|file| file.recorded).map(of_file).collect();
        let (mut start, mut bytes) = (0, 0);
        for (index, body) in self.bodies.iter().enumerate() {
            if self.file(body).recorded {
                start = index + 1;
                continue;
            }
            bytes += match body.syntax {
                BodySyntax::Skipped(span) => span.range().len(),
                BodySyntax::Parsed(block) => self.file(body).parsed.syntax.tree[block].span.range().len(),
                BodySyntax::Missing => 0,
            };
            if bytes >= size || self.bodies.get(index + 1).is_none_or(|next| self.file(next).recorded) {
                batches.push(Batch { bodies: start..index + 1, recorded: None });
                (start, bytes) = (index + 1, 0);
            }
        }
        batches
    }

    fn file(&self, body: &Body) -> &FileOutline {
        &self.outline.files[body.file as usize]
    }

    /// Checks one of the [`batches`](Self::batches), once. They may run in any order, or at the same time.
    /// The batch of a recorded file also gives that file.
    pub fn check_bodies(&self, world: &World, batch: &Batch) -> (Findings, Option<TypedFile>) {
        thread_local!(static SCRATCH: Cell<Tree> = Cell::default());
        let bodies = &self.bodies[batch.bodies.clone()];
        if let Some(file) = batch.recorded {
            let (findings, file) = self.record_file(world, &self.outline.files[file as usize], bodies);
            return (findings, Some(file));
        }
        let job = Job::new(Recorder::default(), self.path.for_bodies());
        // All are parsed first: alternating between the parser and the rules would thrash the processor's caches.
        let mut parsed = SCRATCH.take();
        let blocks: Vec<_> = bodies.iter().map(|body| self.block(body, &mut parsed, &job)).collect();
        self.check_blocks(world, &job, &parsed, bodies.iter().zip(blocks));
        parsed.clear();
        SCRATCH.set(parsed);
        (job.findings.take(), None)
    }

    fn record_file(&self, world: &World, file: &FileOutline, bodies: &[Body]) -> (Findings, TypedFile) {
        let outline = file.parsed.clone();
        let is_kept =
            |it: &gander_syntax::Span| self.focus.is_none_or(|span| span.start <= it.end && it.start <= span.end);
        let parsed = Bodies::parse(&outline.text, outline.syntax.skipped_bodies().filter(is_kept), &outline.options);
        let facts = std::mem::take(&mut self.facts.lock().unwrap_or_else(PoisonError::into_inner)[file.index as usize]);
        let recorder = Recorder::for_bodies(file.index, facts, &parsed);
        let job = Job::new(recorder, self.path.for_bodies());
        job.findings.borrow_mut().malformed.extend(parsed.malformed.then_some(file.index));
        let block = |body: &Body| match body.syntax {
            BodySyntax::Skipped(span) => parsed.block(span),
            BodySyntax::Parsed(block) => Some(block),
            BodySyntax::Missing => None,
        };
        self.check_blocks(world, &job, &parsed.tree, bodies.iter().map(|body| (body, block(body))));
        let facts = job.recorder.take().files.remove(0);
        (job.findings.take(), TypedFile { outline, bodies: parsed, facts })
    }

    /// The blocks of bodies that were skipped are in `parsed`.
    fn check_blocks<'b>(
        &self,
        world: &World,
        job: &Job,
        parsed: &Tree,
        blocks: impl Iterator<Item = (&'b Body, Option<StmtId>)>,
    ) {
        let m = &Model::for_checking(world, None);
        for (body, block) in blocks.filter_map(|(body, block)| Some((body, block?))) {
            let mut checker = Checker::new(m, self.package, self.file(body), Role::Body(job));
            if let BodySyntax::Skipped(_) = body.syntax {
                checker.reporter.tree = parsed;
            }
            let specific =
                check_part_of(m, &job.findings, body.owner, body.specific, || checker.outermost_body(body, block));
            if specific && self.learning {
                // The job remembers answers without their flags, so a later body has to find them for itself.
                job.path.replace(self.path.for_bodies());
                job.cycle_search.take();
            }
        }
    }

    /// A body that was skipped is parsed into `tree`.
    fn block(&self, body: &Body, tree: &mut Tree, job: &Job) -> Option<StmtId> {
        match body.syntax {
            BodySyntax::Skipped(span) => {
                let file = &self.file(body).parsed;
                let (block, well_formed) = parse_body(&file.text, span, &file.options, tree);
                job.findings.borrow_mut().malformed.extend((!well_formed).then_some(body.file));
                Some(block)
            }
            BodySyntax::Parsed(block) => Some(block),
            BodySyntax::Missing => None,
        }
    }

    /// Takes the findings of all batches, in order, and runs the checks that need them all.
    pub fn finish(self, world: &World, batches: impl IntoIterator<Item = Findings>, build: Build) -> Report {
        let PackageCheck { package, outline, learning, mut findings, .. } = self;
        batches.into_iter().for_each(|batch| findings.append(batch));
        let (mut diagnostics, stopped) = syntax_errors(&outline, &findings.malformed);
        let references = learning.then(|| findings.references.clone());

        let findings = RefCell::new(findings);
        let facts = check_whole(
            WholePackage { m: &Model::new(world), id: package, outline: &outline, findings: &findings },
            build,
        );
        let findings = findings.into_inner();
        let is_clean = diagnostics.is_empty() && findings.diagnostics.is_empty() && findings.late.is_empty();
        let portable = references.filter(|_| is_clean).map(|references| Portable::new(&outline, &findings, references));
        let imported =
            findings.qualified.iter().filter_map(|used| Some((used.import(&outline).package?, used.name))).collect();
        let (mut echoes, mut errors): (Vec<_>, _) =
            findings.diagnostics.into_iter().partition(|error| error.message.echoes);
        if !stopped {
            diagnostics.append(&mut errors);
        }
        if diagnostics.is_empty() && echoes.is_empty() {
            diagnostics = late::earliest(findings.late);
        }
        echoes.truncate(usize::from(diagnostics.is_empty()));
        let mut seen = FxHashSet::default();
        let dot_imports =
            outline.files.iter().flat_map(FileOutline::dot_imported).filter(|&package| seen.insert(package)).collect();
        Report {
            diagnostics,
            echoes,
            imported,
            portable,
            dot_imports,
            facts,
            follow_on: findings.follow_on,
            files: outline.files.into_iter().map(|file| (file.id, file.parsed)).collect(),
        }
    }
}

/// The checks that need all bodies. Returns the facts about the package, if any file was recorded.
fn check_whole(package: WholePackage, build: Build) -> Option<PackageFacts> {
    let facts = init_order::order(package);
    package.reporters().filter(|cx| cx.file.check_bodies).for_each(|cx| cx.report_unused_imports());
    if package.findings.borrow().diagnostics.is_empty() {
        instantiation_cycles::find(package);
    }
    if package.findings.borrow().diagnostics.is_empty() {
        late::check_package(package, build);
    }
    facts
}
