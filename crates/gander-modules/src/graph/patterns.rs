//! Turns the command line's patterns into the packages that they name.
//!
//! See <https://pkg.go.dev/cmd/go#hdr-Package_lists_and_patterns>.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::importing::{self, NAMED_FILES_PATH};
use super::select::{self, ChosenFiles, Strictness};
use super::wildcard::{self, Wildcard, WildcardWalk};
use crate::environment::{Build, enclosing_module};
use crate::error::Stop;
use crate::module::{Failure, Location, Modules};
use crate::paths::{self, quoted};
use crate::source::Files;
use crate::{Error, Module, Problem};

/// What a load is asked for.
#[derive(Clone, Default)]
pub(crate) struct Patterns {
    /// As go takes them.
    pub written: Vec<String>,
    /// Those that stand for a named file's package or for a whole module. It is no mistake if one matches nothing.
    pub implied: Vec<String>,
    /// Directories that wildcards pass over, besides those that go's do.
    pub skipped: Arc<FxHashSet<PathBuf>>,
}

impl Patterns {
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.written.iter().chain(&self.implied).map(String::as_str)
    }
}

/// A package that a pattern names.
pub(super) struct MatchedPackage {
    pub import_path: String,
    pub location: Location,
    pub named_files: Option<Vec<PathBuf>>,
    /// Whether it was named by itself, not by a wildcard.
    pub is_literal: bool,
}

#[derive(Default)]
pub(super) struct Matches {
    pub roots: Vec<MatchedPackage>,
    pub problems: Vec<Problem>,
    pub warnings: Vec<String>,
}

pub(super) fn expand(build: &Build, modules: &Modules<'_>, patterns: &Patterns) -> Result<Matches, Stop> {
    let expander = Expander { build, modules, skipped: &patterns.skipped };
    if patterns.written.iter().any(|pattern| is_file_name(&build.files, &build.dir, pattern)) {
        return Ok(Matches { roots: vec![expander.named_files(&patterns.written)?], ..Matches::default() });
    }
    let mut matches = Matches::default();
    let unmatched = |pattern| format!("{} matched no packages", quoted(pattern));
    for (index, pattern) in patterns.iter().enumerate() {
        let is_written = index < patterns.written.len();
        let (import_paths, is_literal) = expander.import_paths(pattern)?;
        let is_literal = is_literal && is_written;
        if import_paths.is_empty() && is_written {
            matches.warnings.push(unmatched(pattern));
        }
        let locations: Vec<_> = import_paths.par_iter().map(|path| modules.resolve(path)).collect();
        for (import_path, location) in import_paths.into_iter().zip(locations) {
            match location {
                Ok(location) => {
                    matches.roots.push(MatchedPackage { import_path, location, named_files: None, is_literal })
                }
                Err(failure @ (Failure::Refused(_) | Failure::MissingSum { .. })) => {
                    matches.problems.push(failure.into_problem())
                }
                Err(missing @ Failure::NotFound(_)) if !is_literal => matches.problems.push(missing.into_problem()),
                Err(Failure::NotFound(why)) => {
                    return Err(Error::new(why).with_notes(expander.advice(pattern).as_slice()).into());
                }
                Err(failure) => return Err(failure.into()),
            }
        }
    }
    if matches.roots.is_empty() && matches.problems.is_empty() {
        let advice = patterns.written.iter().find_map(|pattern| expander.advice(pattern));
        let hint = advice.unwrap_or("check the spelling, the build tags and the platform".into());
        return Err(Error::empty_match(format!(
            "{}; {hint}",
            Vec::from_iter(patterns.iter().map(unmatched)).join(", ")
        ))
        .into());
    }
    Ok(matches)
}

struct Expander<'a> {
    build: &'a Build,
    modules: &'a Modules<'a>,
    skipped: &'a FxHashSet<PathBuf>,
}

impl Expander<'_> {
    fn walk<'w>(&'w self, wildcard: Option<&'w Wildcard>, module: Option<&'w Module>) -> WildcardWalk<'w> {
        WildcardWalk { build: self.build, wildcard, module, skipped: self.skipped }
    }

    /// `modules/x` is an import path, though people mean the directory.
    fn advice(&self, pattern: &str) -> Option<String> {
        let (base, _) = split_at_wildcard(pattern);
        let is_directory =
            !is_local(pattern) && !base.is_empty() && self.build.files.is_dir(&paths::absolute(&self.build.dir, base));
        is_directory.then(|| format!("to name the directory, write ./{pattern}"))
    }

    fn named_files(&self, names: &[String]) -> Result<MatchedPackage, Error> {
        let files: Vec<_> = names.iter().map(|name| paths::absolute(&self.build.dir, name)).collect();
        let dir = paths::absolute(&files[0], "..");
        for (name, file) in names.iter().zip(&files) {
            let complaint = match file {
                _ if !name.ends_with(".go") => "named files must be .go files; name either files or packages",
                _ if !self.build.files.is_file(file) => "no such file",
                _ if file.parent() != Some(&dir) => "named files must all be in one directory",
                _ if files.iter().filter(|&other| other == file).count() > 1 => "the file is named twice",
                _ => continue,
            };
            return Err(Error::new(format!("{name}: {complaint}")));
        }
        let location = Location { dir: dir.into(), module: None, is_std: false };
        Ok(MatchedPackage {
            import_path: NAMED_FILES_PATH.into(),
            location,
            named_files: Some(files),
            is_literal: false,
        })
    }

    /// The import paths that `pattern` stands for, and whether it names one by itself.
    fn import_paths(&self, pattern: &str) -> Result<(Vec<String>, bool), Stop> {
        let has_dots = pattern.contains("...");
        if is_local(pattern) {
            let found = if has_dots { self.directory_wildcard(pattern)? } else { vec![self.directory(pattern)?] };
            return Ok((found, !has_dots));
        }
        let cleaned = paths::clean(&pattern.replace('\\', "/"));
        let go = self.build.toolchain.version();
        let mut found = match cleaned.as_str() {
            "std" => self.standard("", None)?,
            "cmd" => self.standard("cmd", None)?,
            "all" => self.all()?,
            "tool" if go.is_at_least(24) => self.modules.tools().map(String::from).collect(),
            "work" if go.is_at_least(25) => self.work()?,
            pattern if has_dots => self.import_wildcard(&Wildcard::new(pattern))?,
            path => return Ok((vec![path.into()], true)),
        };
        found.sort_unstable();
        found.dedup();
        Ok((found, false))
    }

    fn directory(&self, pattern: &str) -> Result<String, Error> {
        let dir = paths::absolute(&self.build.dir, pattern);
        let directory = self.build.files.directory(&dir).map_err(|error| Error::unreadable(&dir, &error))?;
        let (import_path, _) = self.modules.import_path_of(&dir).ok_or_else(|| self.outside(pattern, &dir))?;
        if !directory.has_go_files() {
            let why = select::why_empty(self.build, &directory);
            return Err(Error::new(format!("{why}; to name the packages below it, end the pattern with /...")));
        }
        self.modules.check_not_stray_in_vendor(&dir).map_err(Error::new)?;
        Ok(import_path)
    }

    fn directory_wildcard(&self, pattern: &str) -> Result<Vec<String>, Error> {
        let (base, rest) = split_at_wildcard(pattern);
        let dir = paths::absolute(&self.build.dir, base);
        let (prefix, module) = self.modules.import_path_of(&dir).ok_or_else(|| self.outside(pattern, &dir))?;
        let spelled_name = Path::new(base).file_name().unwrap_or_default();
        if wildcard::is_skipped(&spelled_name.to_string_lossy()) {
            return Ok(Vec::new());
        }
        let wildcard = Wildcard::new(&paths::clean(&rest.replace('\\', "/")));
        let names = self.walk(Some(&wildcard), module.as_deref()).packages(&dir, "")?;
        if pattern.contains("vendor") || prefix.contains("vendor") || module.is_none() {
            let check = |name: &String| self.modules.check_not_stray_in_vendor(&paths::below(&dir, name));
            names.iter().try_for_each(check).map_err(Error::new)?;
        }
        let mut found: Vec<_> = names.iter().map(|name| paths::join(&prefix, name)).collect();
        found.retain(|path| path != "builtin" || module.is_some());
        Ok(found)
    }

    /// Explains that `dir` belongs to none of the modules in use.
    fn outside(&self, pattern: &str, dir: &Path) -> Error {
        let mut members = self.modules.main_modules();
        let why = match enclosing_module(&self.build.files, dir) {
            Some(root) if self.modules.is_workspace() => format!(
                "the directory is in a module that is not one of the workspace modules listed in go.work; \
                 to add it:\n\tgo work use {}",
                root.display()
            ),
            _ if members.next().is_none() => self.modules.no_module().into(),
            None if self.modules.is_workspace() => {
                "the directory is outside the modules listed in go.work; to name all of them, use the pattern work"
                    .into()
            }
            Some(root) => format!("the directory is in another module; to check that one, use -C {}", root.display()),
            None => "the directory is outside the main module and its selected dependencies".into(),
        };
        Error::new(format!("pattern {pattern}: {why}"))
    }

    /// The packages of GOROOT's module at `root`, which is "" or "cmd".
    fn standard(&self, root: &str, wildcard: Option<&Wildcard>) -> Result<Vec<String>, Error> {
        let library = self.build.toolchain.library().ok_or_else(|| Error::no_toolchain("the standard library"))?;
        let mut found = self.walk(wildcard, None).packages(&paths::below(library, root), root)?;
        let is_command = |path: &str| {
            let directory = self.build.files.directory(&paths::below(library, path));
            directory.is_ok_and(|directory| select::first_name(self.build, &directory, false) == Some("main"))
        };
        found.retain(|path| match path.as_str() {
            "" | "builtin" => false,
            "runtime/cgo" => self.build.tags.cgo,
            path => !(path.starts_with("cmd/vendor/") && is_command(path)),
        });
        Ok(found)
    }

    fn import_wildcard(&self, wildcard: &Wildcard) -> Result<Vec<String>, Stop> {
        let mut found = Vec::new();
        if self.build.toolchain.library().is_some() {
            found.extend(self.standard("", Some(wildcard))?);
            found.extend(self.standard("cmd", Some(wildcard))?);
        }
        let dependencies = self.modules.dependencies(|path| wildcard.reaches(path))?;
        for module in self.modules.main_modules().chain(&dependencies) {
            let walk = self.walk(Some(wildcard), Some(module));
            found.extend(walk.packages(&module.dir, &module.path)?);
        }
        if let Some(vendor) = self.modules.vendor_dir().filter(|vendor| self.build.files.is_dir(vendor)) {
            found.extend(self.walk(Some(wildcard), None).packages(vendor, "")?);
        }
        Ok(found)
    }

    /// The packages of the main modules.
    fn work(&self) -> Result<Vec<String>, Error> {
        if self.modules.main_modules().next().is_none() {
            return Err(Error::new(self.modules.no_module()));
        }
        let (mut found, everything) = (Vec::new(), Wildcard::new("..."));
        for module in self.modules.main_modules() {
            let walk = self.walk(Some(&everything), Some(module));
            found.extend(walk.packages(&module.dir, "")?.iter().map(|name| paths::join(&module.path, name)));
        }
        Ok(found)
    }

    /// The packages and tools of the main modules, and all that they and their tests import.
    fn all(&self) -> Result<Vec<String>, Error> {
        let mut found = self.work()?;
        found.extend(self.modules.tools().map(String::from));
        let mut seen: FxHashSet<_> = found.iter().cloned().collect();
        let mut done = 0;
        while done < found.len() {
            let imports: Vec<_> = found[done..].par_iter().flat_map_iter(|path| self.imports_for_all(path)).collect();
            done = found.len();
            found.extend(imports.into_iter().filter(|path| seen.insert(path.clone())));
        }
        Ok(found)
    }

    /// Leaves out imports that cannot be resolved: their importers will report them.
    fn imports_for_all(&self, import_path: &str) -> Vec<String> {
        let Ok(location) = self.modules.resolve(import_path) else { return Vec::new() };
        let Ok(directory) = self.build.files.directory(&location.dir) else { return Vec::new() };
        // Before Go 1.16, `all` took in the tests of dependencies as well.
        let with_tests =
            location.module.is_some_and(|module| module.is_main) || !self.modules.go_version().is_at_least(16);
        let selection = ChosenFiles::new(
            self.build,
            &directory,
            if with_tests { Strictness::Tests } else { Strictness::WithoutTests },
        );
        let files = [&selection.go, &selection.internal_tests, &selection.external_tests].into_iter().flatten();
        let written: FxHashSet<_> = files.flat_map(|(_, header)| &header.imports).map(|import| import.text).collect();
        let paths =
            written.into_iter().map(|path| importing::actual_path(import_path, location.is_std, path).to_string());
        paths.filter(|path| path != "C" && self.modules.resolve(path).is_ok()).collect()
    }
}

/// Whether `pattern`, given in `dir`, names a file. An import path or a directory may end in `.go` too.
pub(crate) fn is_file_name(files: &Files, dir: &Path, pattern: &str) -> bool {
    let path = || paths::absolute(dir, pattern);
    let may_be_import_path = || pattern.contains('/') && !paths::looks_standard(pattern) && !is_local(pattern);
    pattern.ends_with(".go")
        && !pattern.contains("...")
        && (files.is_file(&path()) || !may_be_import_path() && !files.is_dir(&path()))
}

/// The directory that a local pattern starts at, and the elements from the first with `...` on.
pub(crate) fn split_at_wildcard(pattern: &str) -> (&str, &str) {
    let Some((literal, _)) = pattern.split_once("...") else { return (pattern, "") };
    pattern.split_at(literal.rfind(std::path::is_separator).map_or(0, |index| index + 1))
}

/// Whether `pattern` is about directories, not import paths.
pub(crate) fn is_local(pattern: &str) -> bool {
    paths::is_relative(&pattern.replace('\\', "/")) || Path::new(pattern).is_absolute()
}
