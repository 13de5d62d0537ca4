//! What makes the go command run cgo again.
//!
//! Go does not know which C headers a package includes. It reads them afresh whenever its own key for the package
//! changes, and that covers the directory, the settings, the C compiler, and all the code that the package imports.
//! The digest here changes at least as often, so that gander never vouches for output that go would not use.

use std::path::Path;
use std::sync::OnceLock;
use std::time::SystemTime;

use rustc_hash::FxHashSet;

use super::{Graph, PackageId};
use crate::environment::Build;
use crate::memo::Memo;
use crate::{Digest, digest_of, paths};

#[derive(Default)]
pub(super) struct CgoKeys {
    settings: OnceLock<Digest>,
    /// Of one package's own inputs.
    own: Memo<PackageId, Option<Digest>>,
    /// Of those and the inputs of all that it imports.
    whole: Memo<PackageId, Option<Digest>>,
}

impl Graph {
    /// Stands for all that go's key for a package with cgo rests on. Absent if a file cannot be read.
    pub fn cgo_digest(&self, id: PackageId) -> Option<Digest> {
        let id = self.plain_with_cgo(id)?;
        self.cgo_keys.whole.get(&id, || {
            let (mut pending, mut seen, mut inputs) = (vec![id], FxHashSet::default(), Vec::new());
            while let Some(id) = pending.pop() {
                inputs.push(self.cgo_keys.own.get(&id, || self.own_inputs(id))?);
                let imports = self.package(id).imports.packages();
                pending.extend(imports.filter(|&import| !self.is_trusted(import) && seen.insert(import)));
            }
            Some(digest_of(&(self.cgo_keys.settings.get_or_init(|| settings(&self.build)), inputs)))
        })
    }

    fn own_inputs(&self, id: PackageId) -> Option<Digest> {
        let (package, files) = (self.package(id), &self.build.files);
        let directory = files.directory(&package.dir).ok()?;
        let sources = directory.sources.iter().filter(|source| !source.is_test && !source.is_hidden);
        // One that cannot be read may be for another platform. If not, the package has a problem.
        let sources: Vec<_> = sources.map(|source| (&source.name, source.digest(files))).collect();
        let embedded = package.embeds.iter().flat_map(|embed| &embed.files);
        let embedded: Vec<_> = embedded.map(|name| size_and_time(&paths::below(&package.dir, name))).collect();
        let version = package.module.as_ref().map(|module| (&module.version, module.go));
        Some(digest_of(&(package.dir.as_os_str(), &package.import_path, version, sources, embedded)))
    }
}

fn settings(build: &Build) -> Digest {
    const COMPILERS: [(&str, &[&str]); 3] =
        [("CC", &["gcc", "clang"]), ("CXX", &["g++", "clang++"]), ("FC", &["gfortran"])];
    const OTHERS: [&str; 9] = [
        "PKG_CONFIG",
        "PKG_CONFIG_PATH",
        "CPATH",
        "C_INCLUDE_PATH",
        "SDKROOT",
        "DEVELOPER_DIR",
        "GOCACHE",
        "GOFLAGS",
        "GOFIPS140",
    ];
    let Build { settings, toolchain, .. } = build;
    let flags = ["C", "CPP", "CXX", "F", "LD"]
        .map(|tool| ["", "_ALLOW", "_DISALLOW"].map(|suffix| settings.get(&format!("CGO_{tool}FLAGS{suffix}"))));
    // An upgrade replaces the program, and leaves the setting as it is. In `ccache gcc`, both words are programs.
    let compilers = COMPILERS.map(|(name, defaults)| {
        let command = settings.get(name);
        let programs = command.split_whitespace().chain(defaults.iter().copied());
        let programs: Vec<_> = programs.map(|program| size_and_time(&settings.find_program(program)?)).collect();
        (command, programs)
    });
    let mut tags: Vec<_> = build.tags.iter().collect();
    tags.sort_unstable();
    let go = (toolchain.root().map(Path::as_os_str), toolchain.version());
    digest_of(&(flags, compilers, OTHERS.map(|name| settings.get(name)), tags, go))
}

fn size_and_time(path: &Path) -> Option<(u64, SystemTime)> {
    let metadata = path.metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}
