//! Makes packages out of one directory's selected files.
//!
//! In a draft, every import still leads to a plain package, and may close a cycle.

use std::path::Path;
use std::sync::Arc;

use gander_syntax::Symbol;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::select::{self, Chosen, ChosenFiles, Strictness};
use super::table::Slot;
use super::{Embed, GoFile, ImportTarget, Imports, Package, TestFunction, Variant, embed, profile};
use crate::environment::Build;
use crate::module::DEFAULT_GO;
use crate::paths::{self, quoted};
use crate::source::{Directory, Language, Located, Source, TestSignature};
use crate::{GoVersion, Problem, ProblemKind};

/// Standard packages to which the runtime supplies function bodies.
const COMPLETED_BY_RUNTIME: [&str; 10] = [
    "bytes",
    "internal/poll",
    "net",
    "os",
    "runtime/metrics",
    "runtime/pprof",
    "runtime/trace",
    "sync",
    "syscall",
    "time",
];

pub(super) struct Draft {
    pub plain: Part,
    pub with_tests: Option<Box<Part>>,
    pub external_test: Option<Box<Part>>,
}

pub(super) struct Part {
    pub package: Package,
    /// The file and offset that first have each of the package's imports.
    pub sites: Vec<(Arc<Path>, u32)>,
}

impl Part {
    /// Gives up the import at `index`. The problem is placed there unless it has a place already.
    pub fn fail_import(&mut self, index: usize, problem: Problem) {
        let (file, offset) = &self.sites[index];
        self.package.imports.targets[index] = ImportTarget::Failed;
        self.package.problems.push(if problem.file.is_some() { problem } else { problem.at(file, *offset) });
    }
}

/// How a package came to be loaded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Dependency,
    Matched,
    /// Matched by a pattern without a wildcard.
    Named,
}

/// Who imports.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Importer {
    Package,
    Test,
}

pub(super) struct Drafter<'a> {
    pub build: &'a Build,
    pub slot: &'a Slot,
    pub role: Role,
    /// Whether go would find errors in the files of other platforms.
    pub is_indexed: bool,
    /// Resolves an import path as it is written.
    pub resolve: &'a dyn Fn(Symbol, Importer) -> Result<ImportTarget, Problem>,
}

impl Drafter<'_> {
    pub fn draft(&self) -> Draft {
        let (files, dir) = (&self.build.files, &self.slot.location.dir);
        let listing = match &self.slot.named_files {
            Some(names) => Ok(Arc::new(Directory::of_files(dir, names, files))),
            None => files.directory(dir),
        };
        let directory = listing.unwrap_or_else(|_| Arc::new(Directory::of_files(dir, &[], files)));
        let wants_tests = self.build.tests && self.role != Role::Dependency;
        let mut selection = ChosenFiles::new(self.build, &directory, self.strictness(wants_tests));

        let mut plain = self.part(&selection, &selection.go, None);
        let problems = &mut plain.package.problems;
        problems.append(&mut selection.problems);
        if !self.slot.is_trusted {
            problems.extend(select::check_file_names(&directory, &plain.package.embeds));
        }
        if selection.name == "main" && self.role != Role::Dependency && !self.slot.location.is_std {
            problems.extend(self.build.profile(dir).and_then(|path| profile::check(files, &path)));
        }
        problems.extend(self.unbuildable(&selection, &directory, problems.is_empty()));

        let (mut with_tests, mut external_test) = (None, None);
        if wants_tests {
            with_tests = self.with_tests(&selection, &plain.package);
            external_test = self.external_test(&selection);
            let mut has_main = false;
            for (part, tests) in
                [(&mut with_tests, &selection.internal_tests), (&mut external_test, &selection.external_tests)]
            {
                if let Some(part) = part {
                    self.check_test_functions(&mut part.package, tests, &mut has_main);
                }
            }
        }
        Draft { plain, with_tests, external_test }
    }

    fn strictness(&self, wants_tests: bool) -> Strictness {
        let Slot { location, named_files, .. } = self.slot;
        match (location.is_std, wants_tests) {
            _ if named_files.is_some() => Strictness::NamedFiles,
            (true, false) if !self.build.files.has_overlay_in(&location.dir) => Strictness::WithoutTests,
            (false, _) if self.is_indexed => Strictness::All,
            _ => Strictness::Tests,
        }
    }

    /// Why go would not even start the compiler, if no file is to blame.
    fn unbuildable(&self, selection: &ChosenFiles<'_>, directory: &Directory, is_sound: bool) -> Option<Problem> {
        let path = &*self.slot.import_path;
        let has_tests = !selection.internal_tests.is_empty() || !selection.external_tests.is_empty();
        let tags = &self.build.tags;
        let is_linked = self.role != Role::Dependency && (selection.name == "main" || has_tests && self.build.tests);
        let message = match paths::cut_last(path, b'/').map_or(path, |(_, name)| name) {
            _ if selection.go.is_empty() && is_sound => {
                let has_tests = has_tests || select::first_name(self.build, directory, true).is_some();
                let kind = if has_tests { ProblemKind::OnlyTests } else { ProblemKind::Package };
                let is_refused = !has_tests || self.role == Role::Named;
                return is_refused.then(|| Problem::new(kind, select::why_empty(self.build, directory)));
            }
            name if !paths::is_safe_argument(name) => format!("invalid input directory name {}", quoted(name)),
            _ if path == "main" && has_tests && self.build.tests && self.role != Role::Dependency => {
                "cannot import \"main\", so its tests cannot be built; give the module another path".into()
            }
            _ if is_linked && !tags.cgo && !self.build.has_own_target && tags.target.links_externally() => {
                format!("{} requires external (cgo) linking, but cgo is not enabled", tags.target)
            }
            _ => return None,
        };
        Some(Problem::new(ProblemKind::Package, message))
    }

    fn with_tests(&self, selection: &ChosenFiles<'_>, plain: &Package) -> Option<Box<Part>> {
        if selection.internal_tests.is_empty() {
            return None;
        }
        let (go, cgo) = selection.go.split_at(selection.go.partition_point(|(_, header)| header.c_import().is_none()));
        let mut part = self.part(selection, &[go, &selection.internal_tests, cgo].concat(), Some(plain));
        part.package.problems.retain(|problem| !plain.problems.contains(problem));
        Some(Box::new(part))
    }

    fn external_test(&self, selection: &ChosenFiles<'_>) -> Option<Box<Part>> {
        if selection.external_tests.is_empty() {
            return None;
        }
        // It shares neither the package's assembly nor its cgo.
        let mut part = self.part(&ChosenFiles::default(), &selection.external_tests, None);
        let package = &mut part.package;
        package.import_path = format!("{}_test", package.import_path).into();
        package.name = format!("{}_test", selection.name).into();
        (package.is_runtime, package.is_complete) = (false, true);
        Some(Box::new(part))
    }

    /// A package of `files`. What `plain` has worked out for some of them is not done again.
    fn part(&self, selection: &ChosenFiles<'_>, files: &[Chosen<'_>], plain: Option<&Package>) -> Part {
        let Slot { import_path, location, .. } = self.slot;
        let uses_cgo = selection.has_cgo_file() || selection.has(Language::Swig);
        let is_supplied = selection.others.iter().any(|source| source.language != Language::CHeader)
            || location.is_std && COMPLETED_BY_RUNTIME.contains(&&**import_path);
        let imports = self.import_sites(files, selection);
        let mut problems = self.check_debug_settings(files);
        let package = Package {
            import_path: import_path.clone(),
            name: selection.name.into(),
            dir: location.dir.clone(),
            files: files.iter().map(go_file).collect(),
            imports: Imports {
                paths: imports.iter().map(|site| site.path).collect(),
                targets: vec![ImportTarget::Failed; imports.len()].into(),
            },
            module: location.module.clone(),
            go: self.go_version(),
            is_std: location.is_std,
            is_runtime: location.is_std && self.build.toolchain.is_runtime_package(import_path),
            is_complete: !uses_cgo && !is_supplied,
            uses_cgo,
            embeds: self.embeds(files, plain, &mut problems).into(),
            unverified_tests: Vec::new(),
            variant: Variant::Plain,
            problems,
        };
        let mut part = Part { package, sites: imports.iter().map(|site| (site.file.clone(), site.offset)).collect() };
        for (index, site) in imports.iter().enumerate() {
            let resolve = || match site.path {
                "unsafe" => Ok(ImportTarget::Unsafe),
                "C" => Ok(ImportTarget::C),
                _ => (self.resolve)(site.symbol, site.importer),
            };
            match plain.and_then(|plain| plain.imports.get(site.path)).map_or_else(resolve, Ok) {
                Ok(target) => part.package.imports.targets[index] = target,
                Err(problem) => part.fail_import(index, problem),
            }
        }
        part
    }

    fn go_version(&self) -> GoVersion {
        match (self.build.lang, &self.slot.location.module) {
            (Some(minor), _) if self.role != Role::Dependency => GoVersion::language(minor),
            (_, Some(module)) => module.go.unwrap_or(DEFAULT_GO),
            (_, None) => self.build.toolchain.version(),
        }
    }

    /// The first place of each import, sorted by path.
    fn import_sites<'a>(&self, files: &[Chosen<'a>], selection: &ChosenFiles<'a>) -> Vec<Site<'a>> {
        let most = files.iter().map(|(_, header)| header.imports.len()).sum::<usize>().min(64);
        let (mut sites, mut seen) =
            (Vec::with_capacity(most), FxHashSet::with_capacity_and_hasher(most, FxBuildHasher));
        let mut add = |path, source, offset| sites.extend(seen.insert(path).then(|| Site::new(path, source, offset)));
        for &(source, header) in files {
            header.imports.iter().for_each(|import| add(import.text, source, import.offset));
        }
        let swig = selection.others.iter().find(|source| source.language == Language::Swig).map(|&source| (source, 0));
        let cgo = files.iter().find_map(|&(source, header)| Some((source, header.c_import()?)));
        if let Some((source, offset)) = cgo.or(swig) {
            self.imports_of_cgo_output().iter().for_each(|path| add(Symbol::intern(path), source, offset));
        }
        if let Some((source, offset)) = swig {
            add(Symbol::intern("sync"), source, offset);
        }
        sites.sort_unstable_by_key(|site| site.path);
        sites
    }

    fn imports_of_cgo_output(&self) -> &'static [&'static str] {
        match (self.slot.location.is_std, &*self.slot.import_path) {
            (true, "runtime/cgo") => &["unsafe"],
            (true, "runtime/race" | "runtime/msan" | "runtime/asan") => &["unsafe", "runtime/cgo"],
            _ => &["unsafe", "runtime/cgo", "syscall"],
        }
    }

    fn embeds(&self, files: &[Chosen<'_>], plain: Option<&Package>, problems: &mut Vec<Problem>) -> Vec<Embed> {
        let all = files.iter().flat_map(|(source, header)| header.embeds.iter().map(move |pattern| (source, pattern)));
        let mut patterns: Vec<_> = all.collect();
        patterns.sort_by_key(|&(_, pattern)| &pattern.text);
        patterns.dedup_by_key(|&mut (_, pattern)| &pattern.text);
        let mut embeds = Vec::new();
        for (source, Located { text: pattern, offset }) in patterns {
            let known = plain.and_then(|plain| plain.embeds.iter().find(|embed| embed.pattern == *pattern));
            let resolve = || embed::resolve(self.build, &self.slot.location.dir, pattern);
            match known.map_or_else(resolve, |embed| Ok(embed.files.clone())) {
                Ok(files) => embeds.push(Embed { pattern: pattern.clone(), files }),
                Err(why) => {
                    let message = format!("pattern {pattern}: {why}");
                    problems.push(Problem::new(ProblemKind::Embed, message).at(&source.path, *offset));
                }
            }
        }
        embeds
    }

    /// See <https://go.dev/doc/godebug#default>.
    fn check_debug_settings(&self, files: &[Chosen<'_>]) -> Vec<Problem> {
        let (mut problems, mut keys) = (Vec::new(), Vec::new());
        for (source, header) in files {
            for Located { text, offset } in &header.debug_settings {
                let setting = text.split_once('=').ok_or_else(|| "missing key=value".to_owned());
                let check = |(key, value)| {
                    self.build.toolchain.check_debug_setting("//go:debug setting", key, value).map(|()| key)
                };
                let message = match setting.and_then(check) {
                    Err(why) => format!("invalid //go:debug: {why}"),
                    Ok(key) if keys.contains(&key) => format!("repeated //go:debug for {key}"),
                    Ok(key) => {
                        keys.push(key);
                        continue;
                    }
                };
                problems.push(Problem::new(ProblemKind::Package, message).at(&source.path, *offset));
            }
        }
        problems
    }

    /// `has_main` says whether a `TestMain` came before, since both test packages make one program.
    fn check_test_functions(&self, package: &mut Package, tests: &[Chosen<'_>], has_main: &mut bool) {
        for (source, _) in tests {
            for function in source.unusual_tests(&self.build.files) {
                let (Located { text: name, offset }, parameter) = (&function.name, function.parameter);
                let message = match function.signature {
                    TestSignature::Wrong => format!(
                        "wrong signature for {name}, must be: func {name}({} *testing.{parameter})",
                        parameter.to_ascii_lowercase()
                    ),
                    TestSignature::Generic if parameter == 'E' => {
                        format!("cannot use generic function {name} without instantiation, so go test cannot run it")
                    }
                    TestSignature::Generic => {
                        format!("wrong signature for {name}, test functions cannot have type parameters")
                    }
                    _ if parameter == 'M' && std::mem::replace(has_main, true) => {
                        "multiple definitions of TestMain".into()
                    }
                    TestSignature::Standard => continue,
                    TestSignature::Unverified => {
                        let (name, file) = (name.clone(), source.path.clone());
                        package.unverified_tests.push(TestFunction { name, file, offset: *offset, parameter });
                        continue;
                    }
                };
                package.problems.push(Problem::new(ProblemKind::Test, message).at(&source.path, *offset));
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Site<'a> {
    symbol: Symbol,
    path: &'static str,
    file: &'a Arc<Path>,
    offset: u32,
    importer: Importer,
}

impl<'a> Site<'a> {
    fn new(symbol: Symbol, source: &'a Source, offset: u32) -> Self {
        let importer = if source.is_test { Importer::Test } else { Importer::Package };
        Self { symbol, path: symbol.as_str(), file: &source.path, offset, importer }
    }
}

fn go_file(&(source, header): &Chosen<'_>) -> GoFile {
    GoFile {
        path: source.path.clone(),
        size: header.size,
        imports_c: header.c_import().is_some(),
        has_embed: !header.embeds.is_empty(),
    }
}
