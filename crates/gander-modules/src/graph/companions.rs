//! The files beside a package that its compiler never sees.

use std::path::Path;
use std::sync::Arc;

use super::{Graph, PackageId, select};
use crate::source::{Language, Source};
use crate::{Digest, digest};

/// A source file that is not Go, such as assembly or C, or a Go file that the build leaves out.
#[derive(Clone, Debug)]
pub struct Companion {
    /// Absolute.
    pub path: Arc<Path>,
    /// Whether its name and its constraints make it part of this build. It is then not Go.
    pub is_built: bool,
}

impl Graph {
    /// Sorted by name, and without those whose name starts with `_` or `.`.
    pub fn companions(&self, id: PackageId) -> Vec<Companion> {
        self.map_companions(id, |source, is_built| Companion { path: source.path.clone(), is_built })
    }

    /// Changes whenever the [companions](Self::companions) or their contents do.
    pub fn companions_digest(&self, id: PackageId) -> Digest {
        let each = self.map_companions(id, |source, is_built| {
            let contents = source.digest(&self.build.files).unwrap_or_default();
            [source.name.as_bytes(), &[0, is_built.into()], &contents.to_le_bytes()].concat()
        });
        digest(&each.concat())
    }

    fn map_companions<T>(&self, id: PackageId, each: impl Fn(&Source, bool) -> T) -> Vec<T> {
        let directory = self.build.files.directory(&self.package(id).dir);
        let (Ok(directory), None) = (directory, &self.loaded.table.slot(id).named_files) else { return Vec::new() };
        let sources =
            directory.sources.iter().filter(|source| !source.is_hidden && (self.build.tests || !source.is_test));
        let judged = sources.map(|source| (source, select::suits_build(&self.build, source)));
        let companions = judged.filter(|&(source, is_built)| source.language != Language::Go || !is_built);
        companions.map(|(source, is_built)| each(source, is_built)).collect()
    }
}
