//! The packages that could be imported, whether they are or not.
//!
//! It looks only at what is on this machine, and only when asked. A broken go.mod leaves the standard library.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crate::environment::{Build, enclosing_module};
use crate::graph::{select, wildcard};
use crate::module::{Modules, module_line};
use crate::{Config, Error, GoVersion, Toolchain, paths};

/// The packages of the standard library, the main modules and their requirements.
pub struct Catalog {
    build: Arc<Build>,
    standard: Vec<PackageTree>,
    modules: OnceLock<Vec<PackageTree>>,
}

/// Who provides a tree of packages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Provider {
    Standard,
    /// The main module, or a member of the workspace.
    Main,
    /// A direct requirement, or a vendor directory.
    Required,
    /// A requirement that is marked `// indirect`.
    Indirect,
}

/// A directory, and the packages in and below it.
pub struct PackageTree {
    pub provider: Provider,
    /// That of the directory. Empty for the standard library and for a vendor directory.
    pub import_path: String,
    dir: PathBuf,
    packages: OnceLock<Vec<ListedPackage>>,
}

/// A directory with Go files.
#[derive(Clone, Debug)]
pub struct ListedPackage {
    pub import_path: String,
    pub dir: Arc<Path>,
}

impl PackageTree {
    fn new(provider: Provider, import_path: &str, dir: PathBuf) -> Self {
        Self { provider, import_path: import_path.into(), dir, packages: OnceLock::new() }
    }
}

impl Catalog {
    /// As the go command would see them in the absolute `dir`. Nothing is downloaded: if the module asks for a
    /// toolchain that is not here, the installed one stands in.
    pub fn new(config: &Config, dir: &Path) -> Result<Self, Error> {
        let mut config = Config { download: false, ..config.clone() };
        let build = Build::at(&config, Some(dir)).or_else(|_| {
            config.env.push(("GOTOOLCHAIN".into(), "local".into()));
            Build::at(&config, Some(dir))
        });
        Ok(Self::of(Arc::new(build?)))
    }

    pub(crate) fn of(build: Arc<Build>) -> Self {
        let mut standard = Vec::new();
        if let Some(library) = build.toolchain.library() {
            standard.push(PackageTree::new(Provider::Standard, "", library.into()));
            // The two modules in GOROOT have packages that only they can import.
            match build.toolchain.import_path_of(&build.dir) {
                Some(path) if paths::is_within(&path, "cmd") => standard.extend([
                    PackageTree::new(Provider::Standard, "cmd", library.join("cmd")),
                    PackageTree::new(Provider::Standard, "", library.join("cmd").join("vendor")),
                ]),
                Some(_) => standard.push(PackageTree::new(Provider::Standard, "", library.join("vendor"))),
                None => {}
            }
        }
        Self { build, standard, modules: OnceLock::new() }
    }

    pub fn toolchain(&self) -> &Toolchain {
        &self.build.toolchain
    }

    /// The directory, the path and the `go` line of the module that the absolute `dir` is in.
    pub fn module_of<'d>(&self, dir: &'d Path) -> Option<(&'d Path, String, GoVersion)> {
        let root = enclosing_module(&self.build.files, dir)?;
        module_line(&self.build.files, root).map(|(path, go)| (root, path, go))
    }

    /// The path by which the package in the absolute `dir` is imported.
    pub fn import_path_of(&self, dir: &Path) -> Option<String> {
        self.build.toolchain.import_path_of(dir).or_else(|| {
            let (root, module_path, _) = self.module_of(dir)?;
            Some(paths::join(&module_path, &paths::relative_to(root, dir)?))
        })
    }

    /// The trees of one provider. Only those of the standard library are known without reading module files.
    pub fn trees(&self, provider: Provider) -> impl Iterator<Item = &PackageTree> {
        let trees = match provider {
            Provider::Standard => &self.standard,
            // Reading module files takes on other rayon jobs, which may ask too. So nobody waits for the first.
            _ => self.modules.get().unwrap_or_else(|| {
                let trees = self.module_trees();
                self.modules.get_or_init(|| trees)
            }),
        };
        trees.iter().filter(move |tree| tree.provider == provider)
    }

    fn module_trees(&self) -> Vec<PackageTree> {
        let Ok(modules) = Modules::new(&self.build) else { return Vec::new() };
        let main = modules.main_modules().map(|it| PackageTree::new(Provider::Main, &it.path, it.dir.clone()));
        if let Some(vendor) = modules.vendor_dir() {
            return main.chain([PackageTree::new(Provider::Required, "", vendor.clone())]).collect();
        }
        let required = modules.requirements().into_iter().map(|module| {
            let provider = if module.is_indirect { Provider::Indirect } else { Provider::Required };
            PackageTree::new(provider, &module.path, module.dir)
        });
        main.chain(required).collect()
    }

    /// Walks the tree the first time. Nested modules and what a wildcard skips are left out.
    pub fn packages<'t>(&self, tree: &'t PackageTree) -> &'t [ListedPackage] {
        tree.packages.get_or_init(|| {
            let mut packages = Vec::new();
            let mut pending = vec![(tree.import_path.clone(), tree.dir.clone())];
            while let Some((import_path, dir)) = pending.pop() {
                let Ok(directory) = self.build.files.directory(&dir) else { continue };
                if directory.has_go_mod && dir != tree.dir {
                    continue;
                }
                let names = directory.subdirectories.iter().rev().filter_map(|name| name.to_str());
                let names =
                    names.filter(|&name| !wildcard::is_skipped(name) && name != "vendor" && name != "node_modules");
                pending.extend(names.map(|name| (paths::join(&import_path, name), dir.join(name))));
                if directory.has_go_files() && !import_path.is_empty() {
                    packages.push(ListedPackage { import_path, dir: directory.path.clone() });
                }
            }
            packages
        })
    }

    /// Finds a package without walking any tree.
    pub fn find(&self, import_path: &str) -> Option<(Provider, ListedPackage)> {
        paths::check_import_path(import_path).ok()?;
        let providers = [Provider::Standard, Provider::Main, Provider::Required, Provider::Indirect];
        providers.into_iter().flat_map(|provider| self.trees(provider)).find_map(|tree| {
            let is_inside = tree.import_path.is_empty() || paths::is_within(import_path, &tree.import_path);
            let dir = paths::below(&tree.dir, import_path.get(tree.import_path.len()..).filter(|_| is_inside)?);
            let directory = self.build.files.directory(&dir).ok().filter(|directory| directory.has_go_files())?;
            Some((tree.provider, ListedPackage { import_path: import_path.into(), dir: directory.path.clone() }))
        })
    }

    /// The name in the package clauses of `dir`, unless no file there is for this platform.
    pub fn package_name(&self, dir: &Path) -> Option<String> {
        let directory = self.build.files.directory(dir).ok()?;
        select::first_name(&self.build, &directory, false).filter(|name| !name.is_empty()).map(String::from)
    }

    /// What the package in `dir` imports on this platform, without its tests. A path may come more than once.
    pub fn imports(&self, dir: &Path) -> Vec<&'static str> {
        let Ok(directory) = self.build.files.directory(dir) else { return Vec::new() };
        let sources = directory.go_sources().filter(|it| !it.is_test && select::is_selected(&self.build, it));
        sources.flat_map(|source| &source.header(&self.build.files).imports).map(|it| it.text.as_str()).collect()
    }

    /// The Go files in `dir`, for all platforms.
    pub fn go_files(&self, dir: &Path, with_tests: bool) -> Vec<Arc<Path>> {
        let Ok(directory) = self.build.files.directory(dir) else { return Vec::new() };
        let sources = directory.go_sources().filter(|it| it.is_regular && !it.is_hidden && (with_tests || !it.is_test));
        sources.map(|source| source.path.clone()).collect()
    }

    /// Those of them that are for this platform.
    pub fn selected_files(&self, dir: &Path, with_tests: bool) -> Vec<Arc<Path>> {
        let Ok(directory) = self.build.files.directory(dir) else { return Vec::new() };
        let sources = directory.go_sources().filter(|it| with_tests || !it.is_test);
        sources.filter(|it| select::is_selected(&self.build, it)).map(|source| source.path.clone()).collect()
    }

    /// The contents of the file at an absolute path, as the overlay has them.
    pub fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.build.files.read(path)
    }
}
