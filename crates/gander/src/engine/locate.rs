//! Gives errors their paths, lines and columns. Files are indexed by line only once they have an error.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use gander_modules::{Package, Problem, ProblemKind};
use gander_syntax::{LineDirective, LineMap, Options, Span, Symbol, parse_file};
use gander_types::{Code, FileId, ParsedFile, Place, Text};
use memchr::memmem;
use rustc_hash::FxHashMap;

use super::{Engine, cgo};
use crate::analysis::{Finding, Spot};
use crate::imports::{Chooser, Reference};
use crate::{Diagnostic, Help, Location, Note, Position, Severity, SourceFile, fix, is_generated};

pub(super) struct Locator<'a> {
    engine: &'a Engine,
    /// The files of the package at hand. Others are read again.
    parsed: &'a [(FileId, Arc<ParsedFile>)],
    files: FxHashMap<Arc<Path>, Arc<Indexed>>,
    missing_imports: FxHashMap<(FileId, Symbol, Symbol), Option<String>>,
}

struct Indexed {
    source: Arc<SourceFile>,
    lines: LineMap,
    shown: String,
    /// Written by cgo, so that its line directives lead to the real source.
    generated: bool,
    /// From Go 1.27, a path in a line directive starts at the file's own folder.
    relative_directives: bool,
}

impl<'a> Locator<'a> {
    pub fn new(engine: &'a Engine, parsed: &'a [(FileId, Arc<ParsedFile>)]) -> Self {
        Locator { engine, parsed, files: FxHashMap::default(), missing_imports: FxHashMap::default() }
    }

    /// Leaves out what the compiler does: a second syntax error on a line, or the same words twice running.
    pub fn diagnostics(&mut self, found: &[gander_types::Diagnostic], package: &Package) -> Vec<Diagnostic> {
        let mut last = [None, None];
        let mut errors: Vec<_> = found.iter().map(|error| self.diagnostic(error, package)).collect();
        let mut found = found.iter();
        errors.retain(|error| {
            let grammatical = found.next().is_some_and(|found| found.is_grammatical);
            let line = error.location.as_ref().map(|location| (location.position.path.clone(), location.position.line));
            let words = Diagnostic { location: None, help: None, ..error.clone() }.to_string();
            let key = Some((line, Some(words).filter(|_| !grammatical)));
            std::mem::replace(&mut last[usize::from(grammatical)], key.clone()) != key
        });
        errors
    }

    fn diagnostic(&mut self, error: &gander_types::Diagnostic, package: &Package) -> Diagnostic {
        let note = |this: &mut Self, note: &gander_types::Note| Note {
            message: this.text(&note.text, package),
            location: note.at.map(|(file, span)| this.related_location(file, span)),
        };
        let (mut message, mut location) = (self.text(&error.message, package), self.location(error.file, error.span));
        if let Some((index, argument)) = self.argument_of_c_call(error.file, error.span) {
            let written = String::from_utf8_lossy(&argument.file.text[argument.span.range()]);
            message =
                message.replacen(&format!("_cgo{index}"), &Vec::from_iter(written.lines().map(str::trim)).join(" "), 1);
            location = Location { position: location.position, ..argument };
        }
        // What cgo declares is in a file of go's cache, which would help nobody.
        let declaration = error.declaration.map(|place| self.location(place.file, Span::at(place.offset)));
        Diagnostic {
            notes: error.notes.iter().map(|each| note(self, each)).collect(),
            help: error.help.as_ref().and_then(|help| self.help(help, error.file)),
            declaration: declaration.filter(|at| at.file.path.extension().is_some_and(|extension| extension == "go")),
            package: Some(package.import_path.clone()),
            ..Diagnostic::error(error.code, message, Some(location))
        }
    }

    /// Gives fixes to those of a matched package's `errors` that have a plain remedy.
    pub fn add_remedies(&self, errors: &mut [Diagnostic], package: &Package) {
        let mut by_file = FxHashMap::<_, Vec<_>>::default();
        for error in errors {
            by_file.entry(error.location.as_ref().map(|at| at.file.path.clone())).or_default().push(error);
        }
        for (_, file) in self.parsed {
            if let Some(errors) = by_file.get_mut(&Some(file.path.clone())).filter(|_| is_editable(package, &file.text))
            {
                fix::add_remedies(file, errors);
            }
        }
    }

    /// Absent if it is in a part of cgo's output that stands for nothing that the user wrote.
    pub fn finding(&mut self, finding: &Finding, package: &Package) -> Option<Diagnostic> {
        let location = self.spot(&finding.spot)?;
        // The edits of a fix in cgo's output would not fit the user's file.
        let may_edit = location.file.path == finding.spot.path && is_editable(package, &location.file.text);
        let fixes = if may_edit { finding.fixes.clone() } else { Vec::new() };
        let note = |(spot, message): &(Spot, String)| Note { message: message.clone(), location: self.spot(spot) };
        Some(Diagnostic {
            severity: Severity::Warning,
            rule: Some(finding.rule),
            notes: finding.related.iter().map(note).collect(),
            fixes,
            package: Some(package.import_path.clone()),
            ..Diagnostic::error(Code::Finding, finding.message.clone(), Some(location))
        })
    }

    /// Unlike the compiler, Go's other tools keep count of far columns, and take the path in a line directive to
    /// start at the file's own folder.
    fn spot(&mut self, spot: &Spot) -> Option<Location> {
        let mut location = self.location_in(&spot.path, spot.span);
        let file = Some(self.file(&location.file.path)).filter(|file| !file.generated)?;
        let exact = file.lines.exact_position(location.span.start);
        if let Some(name) = exact.file.filter(|name| !name.is_empty()) {
            location.position.path = shorten(&file.source.path.with_file_name(name), self.engine.graph.dir());
        }
        (location.position.line, location.position.column) =
            (Some(exact.line), Some(exact.column).filter(|&it| it > 0));
        Some(location)
    }

    pub fn problem(&mut self, problem: &Problem, package: Option<&Package>) -> Diagnostic {
        let code = match problem.kind {
            ProblemKind::HeaderSyntax if problem.message.starts_with("invalid import path") => Code::BadImportPath,
            ProblemKind::HeaderSyntax => Code::Syntax,
            ProblemKind::TooLarge => Code::LimitExceeded,
            ProblemKind::Import => Code::BrokenImport,
            ProblemKind::Embed => Code::InvalidEmbed,
            ProblemKind::Cgo if problem.message.contains(r#"cannot rename import "C""#) => Code::ImportCRenamed,
            ProblemKind::Cgo => Code::Cgo,
            _ => Code::InvalidPackage,
        };
        let location = problem.file.as_deref().map(|path| {
            let location = self.file(&path.into()).locate(Span::at(problem.offset.unwrap_or(0)));
            let whole_file = Position { line: None, column: None, ..location.position.clone() };
            if problem.offset.is_some() { location } else { Location { position: whole_file, ..location } }
        });
        let package = package.map(|package| package.import_path.clone());
        Diagnostic { package, ..Diagnostic::error(code, problem.message.clone(), location) }
    }

    fn text(&mut self, text: &Text, package: &Package) -> String {
        let text = text.render(|Place { file, offset }| {
            let file = self.file(self.engine.world.file_path(file));
            file.lines.cite(&file.shown, offset)
        });
        if package.uses_cgo { cgo::with_c_names(&text) } else { text }
    }

    fn help(&mut self, help: &gander_types::Help, file: FileId) -> Option<Help> {
        use gander_types::Help as Found;
        Some(match help {
            Found::NearName(name) => Help::NearName(name.to_string()),
            Found::UnknownPackage { package, member, near } => {
                let own_path = &self.engine.world.package(self.engine.world.file_package(file)).info.path;
                let import = self
                    .missing_import(file, *package, *member)
                    .filter(|path| path != own_path)
                    .map(Help::MissingImport);
                import.or_else(|| Some(Help::NearName((*near)?.to_string())))?
            }
            Found::MissingMethods(methods) => Help::MissingMethods(methods.clone()),
            Found::ConflictingArguments { param, first, second } => {
                let arguments = Box::new([first, second].map(|(span, ty)| (self.location(file, *span), ty.clone())));
                Help::ConflictingArguments { parameter: param.to_string(), arguments }
            }
            // With `--lang`, go.mod has no say.
            Found::NeedsVersion { set_by_file: false, .. } if self.engine.sources.lang.is_some() => return None,
            &Found::NeedsVersion { minor, set_by_file } => Help::NeedsVersion { minor, set_by_file },
        })
    }

    fn missing_import(&mut self, file: FileId, name: Symbol, member: Symbol) -> Option<String> {
        let chooser = self.engine.chooser.get_or_init(|| Chooser::of(self.engine.graph.catalog()));
        let reference = Reference::new(name.as_str(), [member.as_str()]);
        let choose = || chooser.choose_if_certain(self.engine.world.file_path(file), &reference);
        self.missing_imports.entry((file, name, member)).or_insert_with(choose).clone()
    }

    fn location(&mut self, file: FileId, span: Span) -> Location {
        self.location_in(self.engine.world.file_path(file), span)
    }

    fn location_in(&mut self, path: &Arc<Path>, span: Span) -> Location {
        let file = self.file(path);
        let location = file.locate(span);
        let gander_syntax::Position { file: original, line, column } = file.lines.position(span.start);
        let Some(original) = original.filter(|_| file.generated).map(|path| self.file(&Path::new(path).into())) else {
            return location;
        };
        // Cgo has rewritten the text, so only the start is known, and that may lie beyond the end of its line.
        let written = file.lines.exact_position(span.start);
        let Some(line_start) = original.lines.offset(written.line, 1) else { return location };
        let rest = original.source.text[line_start as usize..].iter().take(written.column.saturating_sub(1) as usize);
        let mut location =
            original.locate(Span::at(line_start + rest.take_while(|&&byte| byte != b'\n').count() as u32));
        location.position = Position {
            path: original.shown.clone(),
            line: Some(line),
            column: Some(column).filter(|&column| column > 0),
        };
        location
    }

    /// Where the user wrote the argument that cgo has put in the variable at `span`, and its index.
    fn argument_of_c_call(&mut self, file: FileId, span: Span) -> Option<(usize, Location)> {
        let output = Some(self.file(self.engine.world.file_path(file))).filter(|file| file.generated)?;
        let (index, function) = cgo::argument_variable(&output.source.text, span)?;
        let end = self.location(file, Span::at(function));
        let argument = cgo::argument(&end.file.text[..end.span.start as usize], index)?;
        Some((index, self.file(&end.file.path).locate(argument)))
    }

    /// The compiler leaves out the column of an error that is far to the right, but not that of a related place.
    fn related_location(&mut self, file: FileId, span: Span) -> Location {
        let mut location = self.location(file, span);
        let column = self.file(self.engine.world.file_path(file)).lines.exact_position(span.start).column;
        location.position.column = Some(column).filter(|&column| column > 0);
        location
    }

    /// Takes a file as it was parsed, so that it need not be read again.
    pub fn adopt(&mut self, file: &ParsedFile) {
        let indexed =
            self.index(&file.path, file.text.clone(), &file.syntax.line_directives, file.options.cgo_generated);
        self.files.insert(file.path.clone(), indexed);
    }

    fn file(&mut self, path: &Arc<Path>) -> Arc<Indexed> {
        if !self.files.contains_key(path) {
            match self.parsed.iter().find(|(_, file)| file.path == *path) {
                Some((_, file)) => self.adopt(file),
                None => _ = self.files.insert(path.clone(), self.read(path)),
            }
        }
        self.files[path].clone()
    }

    fn read(&self, path: &Arc<Path>) -> Arc<Indexed> {
        let text = self.engine.sources.read(path).unwrap_or_default();
        let has_directives = path.extension().is_some_and(|extension| extension == "go")
            && [&b"//line "[..], b"/*line "].iter().any(|start| memmem::find(&text, start).is_some());
        let options = Options { skip_bodies: true, ..Options::default() };
        let directives = has_directives.then(|| parse_file(&text, &options).line_directives);
        self.index(path, text, &directives.unwrap_or_default(), false)
    }

    fn index(&self, path: &Arc<Path>, text: Vec<u8>, directives: &[LineDirective], generated: bool) -> Arc<Indexed> {
        Arc::new(Indexed {
            lines: LineMap::new(&text, directives),
            source: Arc::new(SourceFile { path: path.clone(), text }),
            shown: shorten(path, self.engine.graph.dir()),
            generated,
            relative_directives: self.engine.world.release >= 27,
        })
    }
}

impl Indexed {
    fn locate(&self, span: Span) -> Location {
        let end = self.source.text.len() as u32;
        let span = Span::new(span.start.min(end), span.end.min(end));
        let (physical, reported) = (self.lines.physical(span.start), self.lines.position(span.start));
        let path = match reported.file {
            None => self.shown.clone(),
            Some("") => "??".into(),
            Some(name) if self.relative_directives => Path::new(&self.shown).with_file_name(name).display().to_string(),
            Some(name) => name.into(),
        };
        let position =
            Position { path, line: Some(reported.line), column: Some(reported.column).filter(|&column| column > 0) };
        Location { file: self.source.clone(), span, line: physical.line, column: physical.column, position }
    }
}

/// Whether a file is the user's to change: not generated, and in no dependency, vendored or not.
fn is_editable(package: &Package, text: &[u8]) -> bool {
    let is_vendored = package.import_path.split('/').rev().skip(1).any(|folder| folder == "vendor");
    package.module.as_ref().map_or(!package.is_std, |module| module.is_main) && !is_vendored && !is_generated(text)
}

/// The path as the go command shows it: relative to `dir` if that is shorter.
pub(crate) fn shorten(path: &Path, dir: &Path) -> String {
    let shared = path.components().zip(dir.components()).take_while(|(a, b)| a == b).count();
    let up = dir.components().skip(shared).map(|_| Component::ParentDir);
    let here = (path.parent() == Some(dir)).then_some(Component::CurDir);
    let relative: PathBuf = here.into_iter().chain(up).chain(path.components().skip(shared)).collect();
    let shorter = shared > 1 && relative.as_os_str().len() < path.as_os_str().len();
    if shorter { relative.display().to_string() } else { path.display().to_string() }
}
