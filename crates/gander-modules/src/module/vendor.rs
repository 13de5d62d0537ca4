//! The vendor directory and its manifest, modules.txt.
//!
//! See <https://go.dev/ref/mod#vendoring>.

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::main_modules::{MainModules, too_new};
use super::selection::PRUNING_GO;
use super::{Mode, Module, ModuleVersion, problem};
use crate::environment::Build;
use crate::error::Stop;
use crate::version::Semver;
use crate::{Error, GoVersion, paths};

/// From this release on, a vendor directory is used unasked, and its manifest has annotations.
const AUTOMATIC_GO: u32 = 14;

pub(super) struct Vendor {
    pub dir: PathBuf,
    /// The module of each package that the manifest lists.
    pub packages: FxHashMap<String, Arc<Module>>,
}

/// What the manifest says of one module.
#[derive(Default)]
struct ManifestEntry<'a> {
    is_explicit: bool,
    go: Option<GoVersion>,
    replacement: Option<ModuleVersion>,
    packages: Vec<&'a str>,
}

type Manifest<'a> = BTreeMap<ModuleVersion, ManifestEntry<'a>>;

impl Vendor {
    /// `None` if dependencies are not to come from a vendor directory.
    pub fn read(build: &Build, main: &MainModules, mode: Option<Mode>) -> Result<Option<Self>, Stop> {
        let Some(dir) = main.dir.as_ref().map(|dir| dir.join("vendor")) else { return Ok(None) };
        let declared_go = main.files().next().and_then(|file| file.go_version());
        let is_default = || declared_go.is_some_and(|go| go.is_at_least(AUTOMATIC_GO)) && build.files.is_dir(&dir);
        if !mode.map_or_else(is_default, |mode| mode == Mode::Vendor) {
            return Ok(None);
        }
        let path = dir.join("modules.txt");
        let text = match build.files.read_text(&path) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                return Err(Error::unreadable(&path, &error).into());
            }
            text => text.unwrap_or_default(),
        };
        let is_for_workspace = annotations(text.lines().next().unwrap_or_default()).any(|word| word == "workspace");
        if mode.is_none() && is_for_workspace != main.work.is_some() {
            return Ok(None);
        }

        let manifest = parse(&text);
        let is_annotated = main.work.is_some() || declared_go.is_some_and(|go| go.is_at_least(AUTOMATIC_GO));
        let differences = differences(&manifest, main, is_annotated).concat();
        if !differences.is_empty() {
            let command = if main.work.is_some() { "work" } else { "mod" };
            let message = format!(
                "inconsistent vendoring:{differences}\n\tTo ignore the vendor directory, use -mod=readonly or -mod=mod.\
                 \n\tTo sync the vendor directory, run:\n\t\tgo {command} vendor"
            );
            return Err(problem(message).in_file(&path).into());
        }

        let mut packages = FxHashMap::default();
        for (ModuleVersion { path: module_path, version }, entry) in manifest {
            if let Some(go) = entry.go.filter(|&go| build.toolchain.is_older_than(go)) {
                return Err(problem(too_new(build, &module_path, go)).in_file(&path).into());
            }
            let module = Arc::new(Module {
                dir: paths::below(&dir, &module_path),
                path: module_path,
                version,
                go: entry.go,
                is_main: false,
                hash: None,
                ignored: Vec::new(),
            });
            packages.extend(entry.packages.into_iter().map(|package| (package.into(), module.clone())));
        }
        Ok(Some(Self { dir, packages }))
    }
}

fn annotations(line: &str) -> impl Iterator<Item = &str> {
    line.strip_prefix("## ").into_iter().flat_map(|list| list.split(';')).map(str::trim)
}

fn parse(text: &str) -> Manifest<'_> {
    let mut manifest = Manifest::new();
    let mut current = None;
    for line in text.lines() {
        if let Some(heading) = line.strip_prefix("# ") {
            let words: Vec<_> = heading.split_whitespace().collect();
            let (module, rest) = match &words[..] {
                [] | [_] => continue,
                [path, "=>", ..] => (Some(ModuleVersion::new(path, "")), &words[1..]),
                [path, version, rest @ ..] => (Semver::parse(version).map(|_| ModuleVersion::new(path, version)), rest),
            };
            current = module.map(|module| manifest.entry(module).or_default());
            match (&mut current, rest) {
                (Some(entry), ["=>", dir]) => entry.replacement = Some(ModuleVersion::new(dir, "")),
                (Some(entry), ["=>", path, version]) => entry.replacement = Some(ModuleVersion::new(path, version)),
                _ => {}
            }
        } else if let Some(entry) = &mut current {
            for annotation in annotations(line) {
                entry.is_explicit |= annotation == "explicit";
                entry.go = annotation.strip_prefix("go ").and_then(GoVersion::parse).or(entry.go);
            }
            entry.packages.extend(Some(line.trim()).filter(|path| paths::check_import_path(path).is_ok()));
        }
    }
    manifest
}

/// Where the manifest and the main modules disagree, each as an indented line.
fn differences(manifest: &Manifest<'_>, main: &MainModules, is_annotated: bool) -> Vec<String> {
    let mut found = Vec::new();
    let mut report = |module: &ModuleVersion, detail: &str| found.push(format!("\n\t{module}: {detail}"));
    let vendored = || manifest.iter().filter(|(_, entry)| !entry.packages.is_empty());
    let required: Vec<_> = main.files().flat_map(|file| &file.require).map(|line| &line.value).collect();

    for &module in required.iter().filter(|module| manifest.get(module).is_none_or(|entry| !entry.is_explicit)) {
        if is_annotated {
            report(module, "is explicitly required in go.mod, but not marked as explicit in vendor/modules.txt");
        } else if let Some((other, _)) = vendored().find(|(other, _)| other.path == module.path && *other != module) {
            report(module, &format!("is explicitly required in go.mod, but vendor/modules.txt indicates {other}"));
        }
    }
    for (module, entry) in vendored().filter(|(module, _)| !required.contains(module)) {
        if entry.is_explicit {
            report(module, "is marked as explicit in vendor/modules.txt, but not explicitly required in go.mod");
        } else if main.work.is_none() && main.go.is_at_least(PRUNING_GO) {
            report(module, "is vendored, and so should be required explicitly in go.mod");
        }
    }

    for old in main.files().flat_map(|file| &file.replace).map(|line| &line.value.old) {
        let is_member = old.version.is_empty() && main.member(&old.path).is_some();
        let Some(new) = main.replacement(old).filter(|_| !is_member) else { continue };
        // A workspace's manifest spells directories from the workspace's own.
        let is_same = |marked: &ModuleVersion| match (&main.work, &main.dir, &new.dir) {
            (Some(_), Some(root), Some(dir)) => paths::absolute(root, &marked.path) == *dir,
            _ => *marked == new.written,
        };
        match manifest.get(old).and_then(|entry| entry.replacement.as_ref()) {
            None if is_annotated || vendored().any(|(module, _)| module == old) => {
                report(old, "is replaced in go.mod, but not marked as replaced in vendor/modules.txt");
            }
            Some(marked) if !is_same(marked) => {
                let new = &new.written;
                report(
                    old,
                    &format!(
                        "is replaced by {new} in go.mod, but marked as replaced by {marked} in vendor/modules.txt"
                    ),
                );
            }
            _ => {}
        }
    }
    for (module, entry) in manifest {
        // No line can replace a main module.
        let is_member = module.version.is_empty() && main.member(&module.path).is_some();
        if entry.replacement.is_some() && (is_member || main.replacement(module).is_none()) {
            report(module, "is marked as replaced in vendor/modules.txt, but not replaced in go.mod");
        }
    }
    found
}
