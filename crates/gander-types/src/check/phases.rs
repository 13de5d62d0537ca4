//! Checking a package, phase by phase.

use std::cell::Cell;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use gander_syntax::ast::{Body as BodySyntax, StmtId};
use gander_syntax::{File, Options, Symbol, SyntaxError, SyntaxErrorKind, Tree, parse_body, parse_file, quote};

use super::cycles::{self, Path};
use super::job::{Body, Findings, Job};
use super::outline::{Declared, FileOutline, Outline, ParsedFile};
use super::portable::Portable;
use super::validate::validate;
use super::{Checker, collect, declare_in_order, deferred, init_order, instantiation_cycles, late, record};
use crate::facts::PackageFacts;
use crate::model::{FileId, Model, ObjectId, PackageId, Place, World};
use crate::{Code, Diagnostic, Text};

/// A package whose declarations have been checked, and whose function bodies have yet to be.
pub struct PackageCheck {
    package: PackageId,
    outline: Outline,
    recording: bool,
    learning: bool,
    bodies: Vec<Body>,
    path: Path,
    findings: Findings,
}

/// How to go about checking a package.
#[derive(Clone, Copy)]
pub struct Plan<'a> {
    /// Whether to keep facts.
    pub recording: bool,
    /// Can leave out the bodies of files that the caller knows to be in order.
    pub check_bodies: &'a dyn Fn(&ParsedFile) -> bool,
    pub sharing: Sharing<'a>,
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
    /// Its lists are not sorted yet.
    pub facts: Option<PackageFacts>,
}

impl PackageCheck {
    /// Collects the package's objects and resolves their declarations. Packages that import this one
    /// can be checked from then on; nothing may have looked into it before.
    pub fn declare(world: &World, package: PackageId, files: Vec<Arc<ParsedFile>>, plan: Plan) -> Self {
        let Plan { recording, check_bodies, sharing } = plan;
        let (members, mut outline) = collect::collect(world, package, files);
        outline.files.iter_mut().for_each(|file| file.check_bodies = check_bodies(&file.parsed));
        assert!(world.package(package).members.set(members).is_ok(), "a package is declared before it is imported");

        let path = Path::new(outline.declarations.len());
        let mut job = Job { declaring: true, ..Job::new(package, &outline, recording, path) };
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
        let (bodies, path, findings) = (job.bodies.take(), job.path.take(), job.findings.take());
        let learning = matches!(sharing, Sharing::Learn);
        PackageCheck { package, outline, recording, learning, bodies, path, findings }
    }

    /// Whether the declarations are in error.
    pub fn has_errors(&self) -> bool {
        !self.findings.diagnostics.is_empty()
            || self.outline.files.iter().any(|file| !file.parsed.syntax.errors.is_empty())
    }

    /// Divides the function bodies into runs of about `size` bytes of source.
    pub fn batches(&self, size: usize) -> Vec<Range<usize>> {
        let (mut batches, mut start, mut bytes) = (Vec::new(), 0, 0);
        for (index, body) in self.bodies.iter().enumerate() {
            bytes += match body.syntax {
                BodySyntax::Skipped(span) => span.range().len(),
                BodySyntax::Parsed(block) => self.file(body).parsed.syntax.tree[block].span.range().len(),
                BodySyntax::Missing => 0,
            };
            if bytes >= size || index + 1 == self.bodies.len() {
                batches.push(start..index + 1);
                (start, bytes) = (index + 1, 0);
            }
        }
        batches
    }

    fn file(&self, body: &Body) -> &FileOutline {
        &self.outline.files[body.file as usize]
    }

    /// Checks one of the [`batches`](Self::batches). They may run in any order, or at the same time.
    pub fn check_bodies(&self, world: &World, batch: Range<usize>) -> Findings {
        thread_local!(static SCRATCH: Cell<Tree> = Cell::default());
        let job = Job::new(self.package, &self.outline, self.recording, self.path.for_bodies());
        let m = &Model::for_job(world, &job);
        // Changing between the parser and the rules costs the processor its caches, so all are parsed first.
        let (bodies, mut parsed) = (&self.bodies[batch], SCRATCH.take());
        let blocks: Vec<_> = bodies.iter().map(|body| self.block(body, &mut parsed, &job)).collect();
        for (body, block) in bodies.iter().zip(blocks).filter_map(|(body, block)| Some((body, block?))) {
            let mut checker = Checker::new(m, self.package, self.file(body), body.owner);
            if let BodySyntax::Skipped(_) = body.syntax {
                checker.tree = &parsed;
            }
            if job.for_owner(m, body.owner, body.specific, || checker.outermost_body(body, block)) && self.learning {
                // A later body must not come by the same answers unnoticed.
                job.path.replace(self.path.for_bodies());
                job.cycle_search.take();
            }
        }
        parsed.clear();
        SCRATCH.set(parsed);
        job.findings.take()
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
        let PackageCheck { package, outline, recording, learning, mut findings, .. } = self;
        batches.into_iter().for_each(|batch| findings.append(batch));
        let (mut diagnostics, stopped) = syntax_errors(&outline, &findings.malformed);
        let references = learning.then(|| findings.references.clone());

        let job = Job { findings: findings.into(), ..Job::new(package, &outline, recording, Path::default()) };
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
        let ids = || outline.files.iter().map(|file| file.id);
        let facts = order.map(|order| PackageFacts { files: ids().zip(findings.facts.finish()).collect(), ..order });
        Report {
            diagnostics,
            echoes,
            imported,
            portable,
            dot_imports,
            facts,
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
