//! From import paths to directories, and back.
//!
//! See <https://go.dev/ref/mod#resolve-pkg-mod>.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::dependency::ModuleSource;
use super::main_modules::Member;
use super::vendor::Vendor;
use super::{Failure, Module, ModuleVersion, Modules};
use crate::environment::enclosing_module;
use crate::paths::{self, quoted};

/// From this release on, a vendored package has to be listed in modules.txt.
const LISTED_PACKAGES_GO: u32 = 23;

/// Where a package is.
#[derive(Clone)]
pub(crate) struct Location {
    pub dir: Arc<Path>,
    /// `None` in GOROOT, for named files, and for vendored packages that no module claims.
    pub module: Option<Arc<Module>>,
    pub is_std: bool,
}

impl Location {
    pub fn standard(library: &Path, import_path: &str) -> Self {
        Self { dir: paths::below(library, import_path).into(), module: None, is_std: true }
    }
}

impl Modules<'_> {
    /// Finds the one place that provides `path`.
    pub fn resolve(&self, path: &str) -> Result<Location, Failure> {
        self.check_importable(path).map_err(Failure::import)?;
        let library = self.build.toolchain.library().filter(|_| paths::looks_standard(path));
        let standard = library.and_then(|library| self.with_go_files(&paths::below(library, path)));
        let mut found = Vec::from_iter(standard.map(|dir| Location { dir, module: None, is_std: true }));
        for Member { module, .. } in self.main.members_above(path) {
            let dir = self.package_dir(path, &module.path, &module.dir, false);
            found.extend(dir.map(|dir| Location { dir, module: Some(module.clone()), is_std: false }));
        }
        if let Some(vendor) = &self.vendor {
            found.extend(self.vendored(vendor, path));
        } else {
            let listed = &self.main.listed;
            self.add_providers(path, |prefix| listed.get(prefix), &mut found)?;
            if found.is_empty() || self.selects_eagerly() {
                let (versions, is_first) = (&self.selection()?.versions, found.is_empty());
                let others = |prefix: &str| {
                    versions
                        .get(prefix)
                        .filter(|&version| listed.get(prefix).is_none_or(|old| is_first && old != version))
                };
                self.add_providers(path, others, &mut found)?;
            }
        }
        match found.len() {
            0 => Err(self.missing(path)),
            1 => Ok(found.swap_remove(0)),
            _ => Err(Failure::import(ambiguity(path, &found))),
        }
    }

    fn check_importable(&self, path: &str) -> Result<(), String> {
        let go = self.build.toolchain.version();
        let is_pattern = matches!(path, "all" | "std" | "cmd")
            || path == "tool" && go.is_at_least(24)
            || path == "work" && go.is_at_least(25);
        let complaint = match path {
            _ if path.contains('@') => return Err(format!("import path {} should not have @version", quoted(path))),
            _ if paths::is_relative(path) => "is relative, but relative import paths are not supported in module mode",
            _ if is_pattern => "is not an importable package; see 'go help packages'",
            _ => {
                let malformed = |why| format!("malformed import path {}: {why}", quoted(path));
                return paths::check_import_path(path).map_err(malformed);
            }
        };
        Err(format!("{} {complaint}", quoted(path)))
    }

    /// Adds each place where a dependency has the package, given the version for a module path.
    fn add_providers<'v>(
        &self,
        path: &str,
        version_of: impl Fn(&str) -> Option<&'v String>,
        found: &mut Vec<Location>,
    ) -> Result<(), Failure> {
        for prefix in paths::prefixes(path) {
            let Some(version) = version_of(prefix).filter(|_| self.main.member(prefix).is_none()) else { continue };
            let id = ModuleVersion::new(prefix, version);
            let tree = self.tree_of(&id)?.ok_or_else(|| missing_sum(path, prefix))?;
            if let Some(dir) = self.package_dir(path, prefix, &tree.dir, tree.hash.is_some()) {
                found.push(Location { dir, module: Some(self.dependency(&id, &tree)?), is_std: false });
            }
        }
        Ok(())
    }

    /// The directory of `path` in the module at `root`, if it has Go files and is in no nested
    /// module. A downloaded module comes without those.
    fn package_dir(&self, path: &str, module_path: &str, root: &Path, is_downloaded: bool) -> Option<Arc<Path>> {
        let files = &self.build.files;
        let rest = path.strip_prefix(module_path).filter(|_| paths::is_within(path, module_path))?;
        let dir = paths::below(root, rest);
        let found = self.with_go_files(&dir)?;
        let mut inner = dir.ancestors().take(rest.bytes().filter(|&byte| byte == b'/').count());
        let is_nested = !is_downloaded && inner.any(|dir| files.directory(dir).is_ok_and(|inner| inner.has_go_mod));
        (!is_nested).then_some(found)
    }

    /// `dir`, if it has Go files.
    fn with_go_files(&self, dir: &Path) -> Option<Arc<Path>> {
        let directory = self.build.files.directory(dir).ok()?;
        directory.has_go_files().then(|| directory.path.clone())
    }

    fn vendored(&self, vendor: &Vendor, path: &str) -> Option<Location> {
        let module = vendor.packages.get(path).cloned();
        if module.is_none() && self.main.go.is_at_least(LISTED_PACKAGES_GO) {
            return None;
        }
        Some(Location { dir: self.with_go_files(&paths::below(&vendor.dir, path))?, module, is_std: false })
    }

    fn missing(&self, path: &str) -> Failure {
        let replaced = self.main.files().flat_map(|file| &file.replace).find_map(|line| {
            let old = &line.value.old;
            self.package_dir(path, &old.path, self.main.replacement(old)?.dir.as_ref()?, false).map(|_| old)
        });
        Failure::NotFound(match (self.build.toolchain.library(), replaced) {
            (_, Some(old)) if self.vendor.is_none() => format!(
                "module {} provides package {path} and is replaced but not required; to add it:\n\tgo get {old}",
                old.path
            ),
            (None, _) if paths::looks_standard(path) => return Failure::NoToolchain,
            (Some(library), _) if paths::looks_standard(path) => {
                format!("package {path} is not in std ({})", paths::below(library, path).display())
            }
            _ if self.vendor.is_some() => format!(
                "cannot find module providing package {path}: import lookup disabled by -mod=vendor; \
                 to sync the vendor directory:\n\tgo {} vendor",
                if self.is_workspace() { "work" } else { "mod" }
            ),
            _ if self.main.dir.is_none() => format!("no required module provides package {path}: {}", self.no_module()),
            _ => format!("no required module provides package {path}; to add it:\n\tgo get {path}"),
        })
    }

    /// Why there is no main module, and what to do about it.
    pub fn no_module(&self) -> &'static str {
        if self.is_workspace() {
            "no modules were found in the current workspace; to add one:\n\tgo work use DIR"
        } else if self.build.settings.get("GO111MODULE") == "off" {
            "modules are disabled and GOPATH mode is not supported; unset GO111MODULE"
        } else {
            "go.mod file not found in current directory or any parent directory; to create one:\n\tgo mod init NAME"
        }
    }

    /// The dependencies of the build list whose path `is_wanted`.
    pub fn dependencies(&self, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<Arc<Module>>, Failure> {
        if self.vendor.is_some() {
            return Ok(Vec::new());
        }
        let mut versions: Vec<_> = self.selection()?.versions.iter().collect();
        versions.retain(|(path, _)| is_wanted(path) && self.main.member(path).is_none());
        versions.sort_unstable();
        let locate = |(path, version): (&String, &String)| {
            let id = ModuleVersion::new(path, version);
            self.dependency(&id, &*self.tree_of(&id)?.ok_or_else(|| missing_sum(path, path))?)
        };
        versions.into_iter().map(locate).collect()
    }

    /// Below a vendor directory, go lets a pattern name only the packages that the manifest lists.
    pub fn check_not_stray_in_vendor(&self, dir: &Path) -> Result<(), String> {
        let below_vendor =
            |root: &PathBuf| paths::relative_to(&root.join("vendor"), dir).filter(|path| !path.is_empty());
        let Some(path) = self.main_modules().find_map(|module| below_vendor(&module.dir)) else { return Ok(()) };
        match &self.vendor {
            Some(vendor) if vendor.packages.contains_key(&path) => Ok(()),
            Some(_) => Err(format!("directory {} is not a package listed in vendor/modules.txt", dir.display())),
            None => Err(format!("without -mod=vendor, directory {} has no package path", dir.display())),
        }
    }

    /// The import path that `dir` would have, and its module unless it is standard or vendored.
    pub fn import_path_of(&self, dir: &Path) -> Option<(String, Option<Arc<Module>>)> {
        let within = |module: &Arc<Module>| {
            Some((paths::join(&module.path, &paths::relative_to(&module.dir, dir)?), Some(module.clone())))
        };
        if let Some(path) = self.vendor.as_ref().and_then(|vendor| paths::relative_to(&vendor.dir, dir)) {
            return Some((path, None));
        }
        let root = enclosing_module(&self.build.files, dir);
        let in_main = root.and_then(|root| self.main.member_in(root)).and_then(|member| within(&member.module));
        let in_dependency = || {
            // Go looks no further if the directory is below a main module's.
            self.main_modules().all(|module| !dir.starts_with(&module.dir) || self.cache.holds(dir)).then_some(())?;
            let versions = &self.selection().ok()?.versions;
            let may_hold = |path: &str| self.may_hold(&ModuleVersion::new(path, &versions[path]), dir, root);
            self.dependencies(may_hold).ok()?.first().and_then(within)
        };
        in_main.or_else(|| Some((self.build.toolchain.import_path_of(dir)?, None))).or_else(in_dependency)
    }

    /// Whether `dir`, whose nearest go.mod is in `root`, belongs to the dependency `id`.
    fn may_hold(&self, id: &ModuleVersion, dir: &Path, root: Option<&Path>) -> bool {
        let holds =
            |tree: Arc<ModuleSource>| root == Some(&tree.dir) || tree.hash.is_some() && dir.starts_with(&tree.dir);
        self.tree_of(id).ok().flatten().is_some_and(holds)
    }
}

fn missing_sum(package: &str, module: &str) -> Failure {
    Failure::MissingSum { package: package.into(), module: module.into() }
}

fn ambiguity(path: &str, found: &[Location]) -> String {
    let place = |location: &Location| {
        let module = location.module.as_ref().map_or("std".into(), |module| module.id().to_string().replace('@', " "));
        format!("\n\t{module} ({})", location.dir.display())
    };
    format!(
        "ambiguous import: found package {path} in multiple modules:{}",
        found.iter().map(place).collect::<String>()
    )
}
