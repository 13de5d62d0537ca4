//! Supplies the type checker with packages and parsed files.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use gander_modules::{Error, GoFile, Graph, ImportTarget, Package, PackageId, Problem, Variant, digest};
use gander_syntax::{Options, Symbol};
use gander_types::{Imported, Loader, PackageInfo, ParsedFile};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{Platforms, Texts};

/// Below this many bytes, sharing out a package's files costs more than it saves.
const PARALLEL_PARSE: u64 = 128 << 10;

pub(crate) struct Sources {
    pub graph: Arc<Graph>,
    /// The toolchain's release, or a newer one that was asked for.
    pub release: u32,
    pub lang: Option<u32>,
    texts: Option<Texts>,
    pub platforms: Option<Arc<Platforms>>,
    /// The first failure to read a package that was only imported.
    failure: Mutex<Option<Error>>,
    /// Set once verdicts are remembered under the digests of files: whether a file was saved after its digest was taken.
    changed: OnceLock<AtomicBool>,
}

/// The files of a package as the compiler would get them.
#[derive(Default)]
pub(crate) struct Inputs {
    pub files: Vec<Arc<ParsedFile>>,
    /// Why cgo produced nothing. The files that import `"C"` are then there as they were written.
    pub problems: Vec<Problem>,
}

/// A file, and whether cgo wrote it.
type CompiledFile = (GoFile, bool);

impl Sources {
    pub fn new(graph: Arc<Graph>, lang: Option<u32>, texts: Option<Texts>, platforms: Option<Arc<Platforms>>) -> Self {
        let release = graph.toolchain().version().minor().max(lang.unwrap_or(0));
        Sources { graph, release, lang, texts, platforms, failure: Mutex::default(), changed: OnceLock::new() }
    }

    fn package(&self, key: u32) -> &Package {
        self.graph.package(PackageId::from_index(key as usize))
    }

    /// Nothing that the standard library exports has a C type.
    pub fn runs_cgo(&self, id: PackageId) -> bool {
        let as_written = self.texts.as_ref().is_some_and(|texts| texts.as_written);
        self.graph.package(id).uses_cgo && !self.graph.is_trusted(id) && !as_written
    }

    /// `parallel` must be false where other threads may be waiting for this one. With `layout`, the trees keep
    /// their comments.
    pub fn inputs(&self, id: PackageId, parallel: bool, layout: bool) -> Result<Inputs, Error> {
        let package = self.graph.package(id);
        let (files, problems) = self.compiled_files(id)?;
        let options = Options { layout, ..self.options(id, package) };
        let parse = |&(ref file, cgo_generated): &(GoFile, bool)| {
            self.parse(&file.path, Options { cgo_generated, ..options }, package.go.minor())
        };
        let files = match parallel && files.iter().map(|(file, _)| file.size).sum::<u64>() > PARALLEL_PARSE {
            true => files.par_iter().with_max_len(1).map(parse).collect::<Result<_, _>>(),
            false => files.iter().map(parse).collect(),
        };
        let files: Vec<_> = files?;
        if let Some(changed) = self.changed.get() {
            _ = changed.fetch_or(!self.match_digests(id, &files), Ordering::Relaxed);
        }
        Ok(Inputs { files, problems })
    }

    /// Also says why cgo wrote none, if it failed.
    fn compiled_files(&self, id: PackageId) -> Result<(Vec<CompiledFile>, Vec<Problem>), Error> {
        let generated = self.runs_cgo(id).then(|| self.graph.cgo(id)).transpose()?.unwrap_or_default();
        let written = self.graph.package(id).files.iter().filter(|file| !file.imports_c || generated.files.is_empty());
        let files =
            written.map(|file| (file.clone(), false)).chain(generated.files.iter().map(|it| (it.clone(), true)));
        Ok((files.collect(), generated.problems.clone()))
    }

    /// One of the package's [`inputs`](Self::inputs).
    pub fn outline(&self, id: PackageId, path: &Arc<Path>) -> Result<Arc<ParsedFile>, Error> {
        let package = self.graph.package(id);
        let cgo_generated = path.parent() != Some(&package.dir);
        self.parse(path, Options { cgo_generated, ..self.options(id, package) }, package.go.minor())
    }

    /// One of the package's files as it was written, with its comments.
    pub fn outline_with_layout(&self, id: PackageId, path: &Arc<Path>) -> Result<Arc<ParsedFile>, Error> {
        let package = self.graph.package(id);
        self.parse(path, Options { layout: true, ..self.options(id, package) }, package.go.minor())
    }

    /// Those of the package's inputs whose text is `wanted`, with their comments. The others are not parsed.
    pub fn outlines_where(&self, id: PackageId, wanted: fn(&[u8]) -> bool) -> impl Iterator<Item = Arc<ParsedFile>> {
        let package = self.graph.package(id);
        let options = Options { layout: true, ..self.options(id, package) };
        self.compiled_files(id).unwrap_or_default().0.into_iter().filter_map(move |(file, cgo_generated)| {
            let text = self.read(&file.path).ok().filter(|text| wanted(text))?;
            Some(Arc::new(ParsedFile::parse(file.path, text, Options { cgo_generated, ..options }, package.go.minor())))
        })
    }

    fn match_digests(&self, id: PackageId, parsed: &[Arc<ParsedFile>]) -> bool {
        // Cgo's output takes the place of the last files.
        let written =
            self.graph.package(id).files.iter().zip(parsed).take_while(|(file, parsed)| file.path == parsed.path);
        self.graph
            .digests(id)
            .is_some_and(|digests| written.zip(digests).all(|((_, parsed), known)| digest(&parsed.text) == known))
    }

    pub fn watch_for_changes(&self) {
        self.changed.get_or_init(AtomicBool::default);
    }

    /// Whether what was checked may not be what the digests stand for.
    pub fn saw_change(&self) -> bool {
        self.changed.get().is_none_or(|changed| changed.load(Ordering::Relaxed))
            || self.failure.lock().unwrap_or_else(PoisonError::into_inner).is_some()
    }

    pub fn options(&self, id: PackageId, package: &Package) -> Options {
        let plain = if let Variant::Intermediate { plain, .. } = package.variant { plain } else { id };
        let target = self.graph.target();
        Options {
            skip_bodies: true,
            layout: false,
            gofmt: false,
            release: self.lang.filter(|_| self.graph.roots().contains(&plain)).unwrap_or(self.release),
            std: package.is_std,
            runtime: package.is_runtime,
            cgo_generated: false,
            wasm: target.goarch == "wasm",
            aix: target.goos == "aix",
            generic_aliases: self.release >= 26 || self.graph.has_experiment("aliastypeparams"),
            range_func: self.graph.has_experiment("rangefunc"),
        }
    }

    fn parse(&self, path: &Arc<Path>, options: Options, language: u32) -> Result<Arc<ParsedFile>, Error> {
        let parsed = match &self.texts {
            Some(texts) => texts.parse(&self.graph, path, options, language),
            None => self.read(path).map(|text| Arc::new(ParsedFile::parse(path.clone(), text, options, language))),
        };
        parsed.map_err(|error| Error::unreadable(path, &error))
    }

    pub fn focus(&self) -> Option<&(Arc<Path>, gander_syntax::Span)> {
        self.texts.as_ref()?.focus.as_ref()
    }

    /// The text of a file, from its buffer if it has one.
    pub fn read(&self, path: &Path) -> std::io::Result<Vec<u8>> {
        self.texts.as_ref().map_or_else(|| self.graph.read(path), |texts| texts.read(&self.graph, path))
    }

    pub fn take_failure(&self) -> Option<Error> {
        self.failure.lock().unwrap_or_else(PoisonError::into_inner).take()
    }
}

impl Loader for Sources {
    fn describe(&self, key: u32) -> PackageInfo {
        let id = PackageId::from_index(key as usize);
        let path = self.graph.import_path(id);
        // In GOROOT, a package is named after its folder unless that names a version. This saves reading it.
        let folder = path.rsplit('/').next().filter(|folder| self.graph.is_trusted(id) && is_package_name(folder));
        PackageInfo { path: path.into(), name: Symbol::intern(folder.unwrap_or_else(|| &self.package(key).name)) }
    }

    fn files(&self, key: u32) -> Vec<Arc<ParsedFile>> {
        self.inputs(PackageId::from_index(key as usize), false, false).map(|inputs| inputs.files).unwrap_or_else(
            |error| {
                self.failure.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(error);
                Vec::new()
            },
        )
    }

    fn import(&self, key: u32, path: &str) -> Imported {
        match self.package(key).imports.get(path) {
            Some(ImportTarget::Package(id)) if !self.graph.is_trusted(id) && is_hollow(self.graph.package(id)) => {
                Imported::Failed
            }
            Some(ImportTarget::Package(id)) => Imported::Package(id.index() as u32),
            Some(ImportTarget::Unsafe) => Imported::Unsafe,
            Some(ImportTarget::C | ImportTarget::Failed) | None => Imported::Failed,
        }
    }

    fn imports(&self, key: u32) -> Vec<u32> {
        self.package(key).imports.packages().map(|id| id.index() as u32).collect()
    }

    fn embedded_files(&self, key: u32, patterns: &[String]) -> usize {
        let embeds =
            self.package(key).embeds.iter().filter(|embed| patterns.iter().any(|pattern| **pattern == *embed.pattern));
        embeds.flat_map(|embed| &embed.files).collect::<FxHashSet<_>>().len()
    }

    fn specific_files(&self, key: u32) -> Option<Arc<FxHashSet<Arc<Path>>>> {
        Some(self.platforms.as_ref()?.specific_files(&self.graph, PackageId::from_index(key as usize)))
    }
}

/// Whether it gives its importers not even a name.
fn is_hollow(package: &Package) -> bool {
    package.files.is_empty() || package.name.is_empty()
}

fn is_package_name(folder: &str) -> bool {
    let is_version = folder.strip_prefix('v').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    !is_version && folder.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}
