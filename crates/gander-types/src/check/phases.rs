//! Checking a package, phase by phase.

use std::cell::Cell;
use std::ops::Range;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, PoisonError};

use gander_syntax::ast::{Body as BodySyntax, StmtId};
use gander_syntax::{Bodies, File, Options, Symbol, SyntaxError, SyntaxErrorKind, Tree, parse_body, parse_file, quote};

use super::cycles::{self, Path};
use super::job::{Body, Findings, Job};
use super::outline::{Declared, FileOutline, Outline, ParsedFile};
use super::portable::Portable;
use super::record::Recorder;
use super::validate::validate;
use super::{Checker, collect, declare_in_order, deferred, init_order, instantiation_cycles, late, record};
use crate::facts::{FileFacts, PackageFacts, TypedFile};
use crate::model::{FileId, Model, ObjectId, PackageId, Place, World};
use crate::{Code, Diagnostic, Text};

/// A package whose declarations have been checked, and whose function bodies have yet to be.
pub struct PackageCheck {
    package: PackageId,
    outline: Outline,
    /// By file: the facts about its declarations, until the batch of its bodies takes them.
    facts: Mutex<Vec<FileFacts>>,
    learning: bool,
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
    /// If there is no error, find out what is [`Report::portable`].
    Learn,
    Reuse(&'a Portable),
}

/// What the go command would do with a package, as far as that makes more things errors.
#[derive(Clone, Copy, Debug)]
pub struct Build {
    /// No file in another language could supply a function's body.
    pub complete: bool,
    /// If it is a command, it is linked as one, and not with a generated `main` as for its tests.
    pub links: bool,
}

pub struct Report {
    /// In the order in which the compiler finds them, and with the repeats that it leaves out in print.
    pub diagnostics: Vec<Diagnostic>,
    /// Errors that only echo another one, for use if no other is known.
    pub echoes: Vec<Diagnostic>,
    pub files: Vec<(FileId, Arc<ParsedFile>)>,
    /// The names of other packages that it has, with repeats. It can notice nothing else of those
    /// packages that these do not lead to, unless it has one in `dot_imports`.
    pub imported: Vec<(PackageId, Symbol)>,
    pub dot_imports: Vec<PackageId>,
    pub portable: Option<Portable>,
    /// Present if any file was recorded.
    pub facts: Option<PackageFacts>,
}

impl PackageCheck {
    /// Collects the package's objects and resolves their declarations. Packages that import this one
    /// can be checked from then on; nothing may have looked into it before.
    pub fn declare(world: &World, package: PackageId, files: Vec<Arc<ParsedFile>>, plan: Plan) -> Self {
        let Plan { depth, sharing } = plan;
        let (members, mut outline) = collect::collect(world, package, files);
        for file in &mut outline.files {
            let depth = depth(&file.parsed);
            (file.check_bodies, file.recorded) = (depth != Depth::Declarations, depth == Depth::Facts);
        }
        assert!(world.package(package).members.set(members).is_ok(), "a package is declared before it is imported");

        let path = Path::new(outline.declarations.len());
        let recorder = Recorder::for_declarations(&outline.files);
        let mut job = Job { declaring: true, ..Job::new(package, &outline, recorder, path) };
        validate(&Model::for_job(world, &job), &job);
        // After a clash with a dot import, names mean something else.
        if let Sharing::Reuse(portable) = sharing
            && job.findings.get_mut().diagnostics.is_empty()
        {
            job.portable = Some(portable);
            portable.replay(&outline, job.findings.get_mut());
        }
        {
            let m = &Model::for_job(world, &job);
            cycles::find_renaming_cycles(m, &job);
            resolve_declarations(m, &job);
            deferred::drain(m, &job);
            record::record_objects(m, &job);
        }
        let (mut bodies, path, findings) = (job.bodies.take(), job.path.take(), job.findings.take());
        let facts = job.recorder.take().files;
        if !facts.is_empty() {
            bodies.sort_by_key(|body| body.file);
        }
        let learning = matches!(sharing, Sharing::Learn);
        PackageCheck { package, outline, facts: facts.into(), learning, bodies, path, findings }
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
        let job = Job::new(self.package, &self.outline, Recorder::default(), self.path.for_bodies());
        // Changing between the parser and the rules costs the processor its caches, so all are parsed first.
        let mut parsed = SCRATCH.take();
        let blocks: Vec<_> = bodies.iter().map(|body| self.block(body, &mut parsed, &job)).collect();
        self.check_blocks(world, &job, &parsed, bodies.iter().zip(blocks));
        parsed.clear();
        SCRATCH.set(parsed);
        (job.findings.take(), None)
    }

    fn record_file(&self, world: &World, file: &FileOutline, bodies: &[Body]) -> (Findings, TypedFile) {
        let outline = file.parsed.clone();
        let parsed = Bodies::parse(&outline.text, outline.syntax.skipped_bodies(), &outline.options);
        let facts = std::mem::take(&mut self.facts.lock().unwrap_or_else(PoisonError::into_inner)[file.index as usize]);
        let recorder = Recorder::for_bodies(file.index, facts, &parsed);
        let job = Job::new(self.package, &self.outline, recorder, self.path.for_bodies());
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
        let m = &Model::for_job(world, job);
        for (body, block) in blocks.filter_map(|(body, block)| Some((body, block?))) {
            let mut checker = Checker::new(m, self.package, self.file(body), body.owner);
            if let BodySyntax::Skipped(_) = body.syntax {
                checker.tree = parsed;
            }
            if job.for_owner(m, body.owner, body.specific, || checker.outermost_body(body, block)) && self.learning {
                // A later body must not come by the same answers unnoticed.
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

        let job =
            Job { findings: findings.into(), ..Job::new(package, &outline, Recorder::default(), Path::default()) };
        let order = {
            let m = &Model::for_job(world, &job);
            let order = init_order::order(m, &job);
            outline.files.iter().filter(|file| file.check_bodies).for_each(|file| unused_imports(m, package, file));
            if job.findings.borrow().diagnostics.is_empty() {
                instantiation_cycles::find(m, &job);
                late::check_package(m, &job, build);
            }
            order
        };
        let findings = job.findings.take();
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
        let imports = outline.files.iter().flat_map(|file| &file.imports);
        let dot_imports =
            imports.filter(|import| import.name == Symbol::DOT).filter_map(|import| import.package).collect();
        Report {
            diagnostics,
            echoes,
            imported,
            portable,
            dot_imports,
            facts: order,
            files: outline.files.into_iter().map(|file| (file.id, file.parsed)).collect(),
        }
    }
}

/// Whether a cycle is valid can depend on where it is entered, so this is the compiler's order:
/// defined types, aliases, and then the rest.
fn resolve_declarations(m: &Model, job: &Job) {
    for round in 0..3 {
        for (declaration, index) in job.outline.declarations.iter().zip(0..) {
            let turn = match declaration.syntax {
                Declared::Type(spec) => usize::from(spec.alias),
                _ => 2,
            };
            if turn == round {
                declare_in_order(m, ObjectId { package: job.package, index }, false);
            }
        }
    }
}

/// The errors of the parser, and whether they keep the compiler from checking types.
fn syntax_errors(outline: &Outline, malformed: &[u32]) -> (Vec<Diagnostic>, bool) {
    let (mut errors, mut stopped) = (Vec::new(), false);
    for FileOutline { id, index, parsed, .. } in &outline.files {
        // Recovery can run past the end of a body, so a file with a malformed one is parsed again in one piece.
        let whole = malformed
            .contains(index)
            .then(|| parse_file(&parsed.text, &Options { skip_bodies: false, ..parsed.options }));
        let syntax = whole.as_ref().unwrap_or(&parsed.syntax);
        errors.extend(syntax.errors.iter().map(|error| syntax_error(*id, error, code_of(error.kind))));
        stopped |= stops_the_compiler(syntax);
        if syntax.broken_package_clause {
            break;
        }
    }
    (errors, stopped)
}

fn code_of(kind: SyntaxErrorKind) -> Code {
    match kind {
        SyntaxErrorKind::Malformed => Code::Syntax,
        SyntaxErrorKind::Limit => Code::LimitExceeded,
        SyntaxErrorKind::DuplicateLabel => Code::DuplicateLabel,
        SyntaxErrorKind::UndeclaredLabel => Code::UndeclaredLabel,
        SyntaxErrorKind::UnusedLabel => Code::UnusedLabel,
        SyntaxErrorKind::MisplacedLabel => Code::MisplacedLabel,
        SyntaxErrorKind::MisplacedBreak => Code::MisplacedBreak,
        SyntaxErrorKind::MisplacedContinue => Code::MisplacedContinue,
        SyntaxErrorKind::MisplacedFallthrough => Code::MisplacedFallthrough,
        SyntaxErrorKind::JumpIntoBlock => Code::JumpIntoBlock,
        SyntaxErrorKind::JumpOverDecl => Code::JumpOverDecl,
    }
}

pub(super) fn syntax_error(file: FileId, error: &SyntaxError, code: Code) -> Diagnostic {
    let mut message = Text::from(error.message.clone());
    if let Some(offset) = error.related {
        message.words += " at ";
        message.places.push((message.words.len(), Place { file, offset }));
    }
    Diagnostic { code, file, span: error.span, message, notes: Vec::new(), help: None }
}

/// The compiler goes on to check types after a bad literal or label, but not after an error of grammar.
pub(super) fn stops_the_compiler(file: &File) -> bool {
    file.broken_package_clause
        || file.package.is_none()
        || file.errors.iter().any(|error| error.is_grammatical() || error.kind == SyntaxErrorKind::Limit)
}

/// Spec: <https://go.dev/ref/spec#Import_declarations>
fn unused_imports(m: &Model, package: PackageId, file: &FileOutline) {
    for import in file.imports.iter().filter(|import| !import.name.is_blank() && !import.used.load(Ordering::Relaxed)) {
        let Some(imported) = import.package else { continue };
        let (cx, path) = (Checker::new(m, package, file, None), &m.package(imported).info.path);
        let quoted = quote(path.as_bytes());
        if [Some("."), path.rsplit('/').next()].contains(&Some(import.name.as_str())) {
            report!(cx, import.span, UnusedImport, "{} imported and not used", quoted);
        } else {
            report!(cx, import.span, UnusedImport, "{} imported as {} and not used", quoted, import.name);
        }
    }
}
