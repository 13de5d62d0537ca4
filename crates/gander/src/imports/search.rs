//! The search for the package of one reference, from the file outwards.

use std::cmp::Reverse;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use gander_modules::{ListedPackage, PackageTree, Provider};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::names::{assumed_name, is_visible, suggests};
use super::outline::Outline;
use super::{Chooser, ImportSpec, Reference};

/// Among standard packages of one name, these come first: the one that is safe, and else the newer.
const PREFERRED: [&str; 3] = ["crypto/rand", "math/rand/v2", "html/template"];

/// How far to look.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    /// Of the requirements, only direct ones whose path suggests the name. Only files for this platform count.
    Near,
    Far,
}

/// The file that needs an import.
pub(super) struct Search<'c> {
    chooser: &'c Chooser,
    file: &'c Path,
    dir: &'c Path,
    reach: Reach,
    is_test: bool,
    /// That of its package.
    import_path: Option<String>,
    is_standard: bool,
    /// The name in its package clause.
    package: OnceLock<&'static str>,
}

impl<'c> Search<'c> {
    pub fn new(chooser: &'c Chooser, file: &'c Path, reach: Reach) -> Search<'c> {
        let dir = file.parent().unwrap_or(file);
        let catalog = &chooser.catalog;
        let is_test = file.as_os_str().as_encoded_bytes().ends_with(b"_test.go");
        let is_standard = catalog.toolchain().root().is_some_and(|root| dir.starts_with(root));
        let import_path = catalog.import_path_of(dir);
        Search { chooser, file, dir, reach, is_test, import_path, is_standard, package: OnceLock::new() }
    }

    /// For a file whose text is not the one on disk.
    pub fn in_package(self, package: &'static str) -> Search<'c> {
        Search { package: package.into(), ..self }
    }

    fn is_external_test(&self) -> bool {
        let on_disk = || self.chooser.outline(self.file).map_or("", |outline| outline.package);
        self.is_test && self.package.get_or_init(on_disk).ends_with("_test")
    }

    /// The other files in the directory. Only a test sees tests.
    pub fn siblings(&self) -> Vec<Arc<Outline>> {
        let mut files = self.chooser.catalog.go_files(self.dir, self.is_test);
        files.retain(|file| file.file_name() != self.file.file_name());
        self.chooser.outlines(&files)
    }

    pub fn can_see(&self, package: &ListedPackage) -> bool {
        let path = &package.import_path;
        let is_for_standard = path == "builtin" || path.starts_with("internal/") && !self.is_standard;
        let is_own = self.import_path.as_ref() == Some(path);
        !is_for_standard && is_visible(path, self.import_path.as_deref()) && (!is_own || self.is_external_test())
    }

    /// The matches in the first place that has any, and of those the ones that match best. The preferred is first.
    pub fn best_matches(&self, reference: &Reference) -> Vec<ImportSpec> {
        let (catalog, name) = (&self.chooser.catalog, reference.name.as_str());
        let trees = |provider, is_suggested: Option<bool>| {
            let is_wanted = |tree: &&PackageTree| is_suggested.is_none_or(|it| it == suggests(&tree.import_path, name));
            self.in_trees(catalog.trees(provider).filter(is_wanted).collect(), reference)
        };
        let near: [&dyn Fn() -> Vec<ImportSpec>; 4] = [
            &|| self.in_imports_of(&self.siblings(), reference),
            // `log` means the package at the top, and there is no need to walk the library.
            &|| self.at_top_of_library(reference),
            &|| trees(Provider::Standard, None),
            &|| trees(Provider::Main, None),
        ];
        let near_requirements: [&dyn Fn() -> Vec<ImportSpec>; 1] = [&|| trees(Provider::Required, Some(true))];
        let far: [&dyn Fn() -> Vec<ImportSpec>; 4] = [
            &|| self.in_imports_of(&self.files_of_main_modules(), reference),
            &|| trees(Provider::Required, None),
            &|| trees(Provider::Indirect, Some(true)),
            &|| trees(Provider::Indirect, Some(false)),
        ];
        let places = near.iter().chain(if self.reach == Reach::Far { &far[..] } else { &near_requirements });
        places.map(|place| place()).find(|matches| !matches.is_empty()).unwrap_or_default()
    }

    fn files_of_main_modules(&self) -> Vec<Arc<Outline>> {
        let catalog = &self.chooser.catalog;
        let packages = catalog.trees(Provider::Main).flat_map(|tree| catalog.packages(tree));
        self.chooser.outlines(&packages.flat_map(|package| catalog.go_files(&package.dir, true)).collect::<Vec<_>>())
    }

    /// What other files call by this name, the most frequent first. That may be another name than the package's own.
    fn in_imports_of(&self, files: &[Arc<Outline>], reference: &Reference) -> Vec<ImportSpec> {
        let name = reference.name.as_str();
        let mut counts = FxHashMap::<&ImportSpec, usize>::default();
        for import in files.iter().flat_map(|file| &file.imports) {
            if import.name.as_ref().map_or_else(|| suggests(&import.path, name), |given| given == name) {
                *counts.entry(import).or_default() += 1;
            }
        }
        let mut imports: Vec<_> = counts.into_iter().collect();
        imports.sort_by_key(|&(import, count)| (Reverse(count), import));
        best(imports.into_iter().filter_map(|(import, _)| {
            let score = match self.chooser.catalog.find(&import.path) {
                Some((provider, package)) => self.score(provider, &package, import.name.is_none(), reference)?,
                // A package that is not downloaded yet.
                None => (import.name.is_some() || assumed_name(&import.path) == name).then_some(0)?,
            };
            Some((score, if import.name.is_some() { import.clone() } else { spec_for(&import.path, name) }))
        }))
    }

    fn at_top_of_library(&self, reference: &Reference) -> Vec<ImportSpec> {
        let name = reference.name.as_str();
        let found = self.chooser.catalog.find(name).filter(|(provider, _)| *provider == Provider::Standard);
        let matches = found.and_then(|(provider, package)| self.score(provider, &package, true, reference));
        matches.map(|_| spec_for(name, name)).into_iter().collect()
    }

    /// The nearest to the file first, and then the shortest path.
    fn in_trees(&self, trees: Vec<&PackageTree>, reference: &Reference) -> Vec<ImportSpec> {
        let name = reference.name.as_str();
        let listed = trees.into_par_iter().flat_map_iter(|tree| {
            let packages = self.chooser.catalog.packages(tree).iter();
            packages.filter(|package| suggests(&package.import_path, name)).map(|package| (tree.provider, package))
        });
        let mut candidates: Vec<_> = listed.collect();
        candidates.sort_by_key(|(_, ListedPackage { import_path: path, .. })| {
            let own = self.import_path.as_deref().unwrap_or_default().split('/');
            let shared = own.zip(path.split('/')).take_while(|(ours, theirs)| ours == theirs).count();
            let preference = PREFERRED.iter().position(|preferred| preferred == path).unwrap_or(usize::MAX);
            (preference, Reverse(shared), path.len(), path)
        });
        best(candidates.into_iter().filter_map(|(provider, package)| {
            Some((self.score(provider, package, true, reference)?, spec_for(&package.import_path, name)))
        }))
    }

    /// If a package can be meant, how many of its methods the file seems to call. That tells `math/rand` from its
    /// second version in a file with only `r *rand.Rand` and `r.Intn(6)`.
    fn score(
        &self,
        provider: Provider,
        package: &ListedPackage,
        by_own_name: bool,
        reference: &Reference,
    ) -> Option<usize> {
        let catalog = &self.chooser.catalog;
        let has_other_name = || catalog.package_name(&package.dir).is_some_and(|own| own != reference.name.as_str());
        if !self.can_see(package) || by_own_name && has_other_name() {
            return None;
        }
        let is_own = self.import_path.as_ref() == Some(&package.import_path);
        let mut files = self.chooser.outlines(&match self.reach {
            Reach::Near => catalog.selected_files(&package.dir, is_own),
            Reach::Far => catalog.go_files(&package.dir, is_own),
        });
        let is_part = |name: &str| if by_own_name { name == reference.name.as_str() } else { !name.ends_with("_test") };
        files.retain(|file| file.package != "main" && is_part(file.package));
        let has_member = |(member, arguments): &(_, Option<usize>)| {
            let mut declarations = files.iter().filter_map(|file| file.names.get(member));
            declarations
                .any(|counts| counts.as_ref().zip(*arguments).is_none_or(|(counts, given)| counts.contains(&given)))
        };
        let could_close_cycle = provider == Provider::Main && !self.is_external_test();
        if files.is_empty()
            || !reference.members.iter().all(has_member)
            || could_close_cycle && self.leads_here(package)
        {
            return None;
        }
        Some(
            reference
                .other_selectors
                .iter()
                .filter(|name| files.iter().any(|file| file.methods.contains(name)))
                .count(),
        )
    }

    /// Whether a package of a main module imports the file's package, directly or through others there.
    fn leads_here(&self, start: &ListedPackage) -> bool {
        let catalog = &self.chooser.catalog;
        let is_main = |path: &str| catalog.trees(Provider::Main).any(|tree| path.starts_with(&tree.import_path));
        let (mut pending, mut seen) = (vec![start.dir.clone()], FxHashSet::default());
        while let Some(dir) = pending.pop() {
            for path in catalog.imports(&dir).into_iter().filter(|path| is_main(path) && seen.insert(*path)) {
                if self.import_path.as_deref() == Some(path) {
                    return true;
                }
                pending.extend(catalog.find(path).map(|(_, package)| package.dir));
            }
        }
        false
    }
}

/// Those with the highest score, in their order.
fn best(scored: impl Iterator<Item = (usize, ImportSpec)>) -> Vec<ImportSpec> {
    let scored: Vec<_> = scored.collect();
    let highest = scored.iter().map(|(score, _)| *score).max();
    let mut best: Vec<_> = scored.into_iter().filter(|(score, _)| Some(*score) == highest).map(|(_, it)| it).collect();
    best.dedup_by(|a, b| a.path == b.path);
    best
}

/// A name that the path does not tell is written out, as goimports does.
pub(super) fn spec_for(path: &str, name: &str) -> ImportSpec {
    ImportSpec { path: path.into(), name: (assumed_name(path) != name).then(|| name.into()) }
}
