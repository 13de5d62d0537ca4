//! Loads trees of files that the tests write. They need a Go installation.

mod graph;
mod module_cache;
#[cfg(unix)]
mod symlinks;
mod toolchains;
mod trees;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use gander_modules::{Config, Graph, Package, PackageId, load};
use tempfile::TempDir;

/// A temporary directory of files.
struct Tree(TempDir);

impl Tree {
    /// Unpacks a txtar archive: each file follows a line `-- NAME --`.
    fn new(archive: &str) -> Self {
        let tree = Self(TempDir::with_prefix("tree").unwrap());
        let mut files: Vec<(&str, String)> = Vec::new();
        for line in archive.split_inclusive('\n') {
            match (line.strip_prefix("-- ").and_then(|rest| rest.strip_suffix(" --\n")), files.last_mut()) {
                (Some(name), _) => files.push((name, String::new())),
                (None, Some((_, text))) => text.push_str(line),
                (None, None) => {}
            }
        }
        files.iter().for_each(|(name, text)| tree.write(name, text));
        tree
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    /// Settings that keep the user's own, and the network, out of a test.
    fn config(&self) -> Config {
        let mut config = Config::new(self.0.path());
        for (name, value) in [("GOENV", "off"), ("GOFLAGS", ""), ("GOPROXY", "off"), ("GOTOOLCHAIN", "local")] {
            set(&mut config, name, value);
        }
        config
    }

    fn load(&self, patterns: &[&str]) -> Graph {
        load(&self.config(), patterns).unwrap()
    }
}

fn set(config: &mut Config, name: &str, value: impl Into<OsString>) {
    config.env.push((name.into(), value.into()));
}

/// The GOROOT of the Go on PATH.
fn goroot() -> PathBuf {
    Tree::new("").load(&["errors"]).toolchain().root().unwrap().into()
}

/// The messages of all problems.
fn problems(graph: &Graph) -> Vec<&str> {
    let of_packages = graph.packages_to_check().iter().flat_map(|&id| &graph.package(id).problems);
    graph.problems().iter().chain(of_packages).map(|problem| problem.message.as_str()).collect()
}

/// All that a load has to complain of, its error included.
fn complaints(config: &Config, patterns: &[&str]) -> String {
    load(config, patterns).map_or_else(|error| error.to_string(), |graph| problems(&graph).join("\n"))
}

fn import_paths<'a>(graph: &'a Graph, ids: &[PackageId]) -> Vec<&'a str> {
    ids.iter().map(|&id| graph.import_path(id)).collect()
}

fn imported(graph: &Graph, importer: PackageId, path: &str) -> PackageId {
    graph.package(importer).imports.get(path).unwrap().package().unwrap()
}

fn file_name(path: &Path) -> &str {
    path.file_name().unwrap().to_str().unwrap()
}

fn file_names(package: &Package) -> Vec<&str> {
    package.files.iter().map(|file| file_name(&file.path)).collect()
}

#[track_caller]
fn assert_mentions(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in {text:?}");
}
