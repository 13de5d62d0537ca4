//! Finds which Go files form which package, as the go command does, without running it.
//!
//! ```no_run
//! let graph = gander_modules::load(&gander_modules::Config::new("."), &["./..."])?;
//! for &id in graph.packages_to_check() {
//!     let package = graph.package(id);
//!     println!("{}: {} files", package.import_path, package.files.len());
//! }
//! # Ok::<(), gander_modules::Error>(())
//! ```
//!
//! Each layer uses only those before it:
//!
//! - `source` reads directories and file headers. What it learns holds on every platform.
//! - `environment` finds the settings, the toolchain and the target's build tags.
//! - `module` reads module files and says which directory provides an import path.
//! - `graph` expands patterns, selects files, follows imports and derives test variants.
//! - `request` decides which loads a command line takes, where it goes beyond one module.
//!
//! The go command is started only to download what is missing, to run cgo, to see through a
//! version manager's shim, and to update a private copy of go.mod under `-mod=mod`.

mod catalog;
mod config;
mod digest;
mod environment;
mod error;
mod graph;
mod memo;
mod module;
mod paths;
mod request;
mod source;
mod version;

pub use catalog::{Catalog, ListedPackage, PackageTree, Provider};
pub use config::{Config, GoFlags};
pub use digest::{Digest, digest, digest_of};
pub use environment::{Port, Target, Toolchain};
pub use error::{Error, Problem, ProblemKind};
pub use graph::{
    Companion, Embed, Generated, GoFile, Graph, ImportTarget, Imports, LeftOut, Package, PackageId, Reason,
    TestFunction, Variant,
};
pub use memo::Memo;
pub use module::Module;
pub use request::{Home, Loads, Request, Unchecked, go_files, home, load_selected, module_dirs};
pub use source::{DirectoryCache, constraint};
pub use version::GoVersion;

use environment::Build;
use graph::patterns::Patterns;
use module::Mode;

/// Loads the packages that `patterns` name, and all that they import.
///
/// Patterns are those of `go help packages`, or Go files of one directory. None means `.`.
/// What go would reject comes back inside the graph, as [`Problem`]s.
pub fn load(config: &Config, patterns: &[impl AsRef<str>]) -> Result<Graph, Error> {
    let written = if patterns.is_empty() {
        vec![".".into()]
    } else {
        patterns.iter().map(|pattern| pattern.as_ref().into()).collect()
    };
    load_in(Build::new(config)?, &Patterns { written, ..Patterns::default() })
}

fn load_in(mut build: Build, patterns: &Patterns) -> Result<Graph, Error> {
    let mut loaded = graph::load(&build, patterns)?;

    if Mode::requested(&build)? == Some(Mode::Update) && loaded.may_need_module_changes() {
        build.switch_to_module_file_copy()?;
        build.go_fetch(&Vec::from_iter(patterns.iter()))?;
        build.flags.mod_mode = Some("readonly".into());
        // What go could not mend is better shown in the user's file than in the copy.
        loaded = Some(graph::load(&build, patterns)?).filter(|mended| !mended.blames_a_module_file()).unwrap_or(loaded);
    } else if loaded.not_downloaded.is_some() && build.settings.may_download {
        let complaints = build.go_fetch(&Vec::from_iter(patterns.iter()))?;
        loaded = graph::load(&build, patterns)?;
        if let Some(module) = loaded.not_downloaded {
            return Err(Error::new(format!(
                "cannot download {module}; check the network and GOPROXY, then run:\n\tgo mod download{complaints}"
            )));
        }
    }
    Ok(Graph::new(build, loaded))
}
