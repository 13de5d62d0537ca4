//! Says where a file belongs: in which build of its directory's package, or on its own.

use std::cell::OnceCell;
use std::path::Path;
use std::sync::Arc;

use gander_syntax::Constraint;

use crate::environment::{Build, Tags, is_set_by_go, working_directory};
use crate::graph::select;
use crate::source::{Directory, Source, declares_main};
use crate::{Config, Error, Reason, Target, paths};

/// Of a constraint with more tags of the user's own, not every combination is tried.
const MAX_TAGS_TO_COMBINE: usize = 4;

/// How a Go file is built.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Home {
    /// With the other files of its directory.
    Package {
        /// Present if the file is not for the platform that the settings select.
        target: Option<Target>,
        /// Those that it needs besides the ones that are set.
        tags: Vec<String>,
    },
    /// On its own, being under `//go:build ignore`.
    Script,
    /// On its own, because several files of its directory declare `main`.
    BesidePrograms,
    /// No platform and no tags select it.
    Nowhere(Reason),
}

/// Finds how the file at `path` is built, whether or not it is in a module. `path` may be relative to [`Config::dir`].
pub fn home(config: &Config, path: &Path) -> Result<Home, Error> {
    let path = paths::absolute(&working_directory(&config.dir)?, path);
    let dir = paths::absolute(&path, "..");
    Ok(Homes::new(&Build::at(config, dir.ancestors().find(|dir| dir.is_dir()))?, &dir)?.of(&path))
}

/// Answers for the files of one directory.
pub(super) struct Homes<'a> {
    build: &'a Build,
    directory: Arc<Directory>,
    /// Under the build's own tags.
    has_several_mains: OnceCell<bool>,
}

impl<'a> Homes<'a> {
    pub fn new(build: &'a Build, dir: &Path) -> Result<Self, Error> {
        let directory = build.files.directory(dir).map_err(|error| Error::unreadable(dir, &error))?;
        Ok(Self { build, directory, has_several_mains: OnceCell::new() })
    }

    pub fn of(&self, path: &Path) -> Home {
        let Build { files, tags, .. } = self.build;
        let usual = Home::Package { target: None, tags: Vec::new() };
        let Some(source) = self.source(path) else { return usual };
        match select::why_left_out(tags, files, source) {
            None if *self.has_several_mains.get_or_init(|| self.count_mains() > 1) => Home::BesidePrograms,
            // Loading the package reports what is broken.
            None | Some(Reason::Broken) => usual,
            Some(reason @ (Reason::OtherPlatform | Reason::Constraint(_))) => {
                self.other_build(source).unwrap_or(Home::Nowhere(reason))
            }
            Some(reason) => Home::Nowhere(reason),
        }
    }

    pub fn declares_main(&self, path: &Path) -> bool {
        self.build.files.read(path).is_ok_and(|text| declares_main(&text))
    }

    /// The file system may know a file by a name in another case.
    fn source(&self, path: &Path) -> Option<&Source> {
        let name = path.file_name()?.to_str()?;
        self.directory
            .source(name)
            .or_else(|| self.directory.go_sources().find(|source| source.name.eq_ignore_ascii_case(name)))
    }

    fn count_mains(&self) -> usize {
        let Build { files, tags, .. } = self.build;
        let is_in_program = |source: &&Source| {
            !source.is_test
                && select::why_left_out(tags, files, source).is_none()
                && select::package_name(source.header(files)) == "main"
        };
        self.directory.go_sources().filter(is_in_program).filter(|source| self.declares_main(&source.path)).count()
    }

    /// The platform and tags nearest to the build's own that select the file.
    fn other_build(&self, source: &Source) -> Option<Home> {
        let Build { files, flags, settings, toolchain, tags: own, .. } = self.build;
        let mut mentioned = source.header(files).constraint.as_ref().map(Constraint::wanted_tags).unwrap_or_default();
        if mentioned.contains(&"ignore") {
            return Some(Home::Script);
        }
        mentioned.retain(|tag| !is_set_by_go(tag) && !own.is_set(tag));
        mentioned.sort_unstable();
        mentioned.dedup();

        let mut ports: Vec<_> = toolchain.ports().collect();
        ports.sort_by_key(|port| {
            let Target { goos, goarch } = &port.target;
            (*goos != own.target.goos, !port.is_first_class, *goarch != own.target.goarch, !goarch.contains("64"))
        });
        let tag_sets = combinations(&mentioned);
        let targets = [None].into_iter().chain(ports.iter().map(|port| Some(&port.target)));
        let mut builds = targets.flat_map(|target| tag_sets.iter().map(move |tags| (target, tags)));
        let (target, tags) = builds.find(|&(target, tags)| {
            let target = target.or(Some(&own.target).filter(|_| self.build.has_own_target));
            let all = flags.with_tags(tags).and_then(|flags| Tags::new(target, settings, &flags, toolchain));
            all.is_ok_and(|all| select::why_left_out(&all, files, source).is_none())
        })?;
        Some(Home::Package { target: target.cloned(), tags: tags.iter().map(|&tag| tag.into()).collect() })
    }
}

/// Subsets of `tags`, the smallest first and the whole last.
fn combinations<'t>(tags: &[&'t str]) -> Vec<Vec<&'t str>> {
    let mut sets = vec![Vec::new()];
    for &tag in tags.iter().take(MAX_TAGS_TO_COMBINE) {
        sets.extend(sets.clone().into_iter().map(|set| [set, vec![tag]].concat()));
    }
    sets.sort_by_key(Vec::len);
    sets.extend((tags.len() > MAX_TAGS_TO_COMBINE).then(|| tags.to_vec()));
    sets
}
