//! The ways in which a file can be built.
//!
//! Most files are in the view of their module. The variations of a view serve a rename, which needs builds that
//! have several files at once. Whether one of them has a file is for the loader to say.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use gander::{Config, Constraint, Error, Port, Session, Target, Toolchain, constraint};

use super::module_root;
use crate::text::has_word;

/// Some packages, and the platform and tags that they are built for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct View {
    pub dir: PathBuf,
    pub extent: Extent,
    /// Whether `dir` is that of a go.work, whose modules the view is about.
    pub is_go_work: bool,
    pub target: Option<Target>,
    pub tags: BTreeSet<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Extent {
    /// Every package of a module of the workspace, or of the modules of a go.work.
    Module,
    Package,
    /// A directory outside any module, as if it were one.
    Loose,
    /// A program in one file, as `go run` takes it.
    Script(PathBuf),
    /// A file that no build has. It can be read, but its errors mean nothing.
    Stray(PathBuf),
    /// No package at all. It is quick to load, and tells which files its platform and tags select.
    Probe,
}

impl View {
    pub fn new(dir: &Path, extent: Extent) -> View {
        View { dir: dir.into(), extent, is_go_work: false, target: None, tags: BTreeSet::new() }
    }

    pub fn of_package(dir: &Path) -> View {
        View::new(dir, if module_root(dir).is_none() { Extent::Loose } else { Extent::Package })
    }

    /// `members` are the directories of the modules, for a go.work.
    pub fn session(&self, base: Config, members: &[&Path]) -> Result<Session, Error> {
        let mut config = Config { dir: self.dir.clone(), target: self.target.clone(), ..base };
        if !self.tags.is_empty() {
            config.flags.tags = config.go_flags()?.with_tags(&self.tags)?.tags;
        }
        if self.is_go_work && self.extent == Extent::Module {
            let below = members.iter().flat_map(|dir| dir.strip_prefix(&self.dir));
            let patterns = below.map(|dir| Path::new(".").join(dir).join("...").to_string_lossy().into_owned());
            return Ok(Session::new(config, &patterns.collect::<Vec<_>>()));
        }
        let pattern = match &self.extent {
            Extent::Module => "./...".into(),
            Extent::Package | Extent::Loose => ".".into(),
            Extent::Script(path) | Extent::Stray(path) => path.to_string_lossy(),
            Extent::Probe => "unsafe".into(),
        };
        let outside_go_work = || Config { env: vec![("GOWORK".into(), "off".into())], ..config.clone() };
        if self.extent == Extent::Loose {
            let mut config = outside_go_work();
            let minor = config.toolchain()?.version().minor();
            config.overlay.push((self.dir.join("go.mod"), format!("module loose\ngo 1.{minor}\n").as_bytes().into()));
            return Ok(Session::new(config, &[pattern]));
        }
        // A go.work above a module need not list it.
        let mut session = Session::new(config.clone(), &[&pattern]);
        if self.is_under_go_work() && session.snapshot().is_err() {
            return Ok(Session::new(outside_go_work(), &[pattern]));
        }
        Ok(session)
    }

    /// Whether it is a module as the user builds it, which is the view that diagnostics keep loaded.
    pub fn is_usual(&self) -> bool {
        self.extent == Extent::Module && self.target.is_none() && self.tags.is_empty()
    }

    pub fn is_under_go_work(&self) -> bool {
        self.dir.ancestors().any(|dir| dir.join("go.work").exists())
    }

    /// Variations of this view for other platforms and tags, one of which may have files with all these conditions.
    pub fn variations(&self, files: &[&Conditions], toolchain: &Toolchain) -> Vec<View> {
        let words = || files.iter().flat_map(|file| &file.platform_words);
        let mentions = |port: &Port| words().filter(|word| names(port, word)).count();
        let has_constraint = files.iter().any(|file| !file.constraint.is_empty());
        let mut ports: Vec<_> = toolchain.ports().filter(|port| mentions(port) > 0 || has_constraint).collect();
        ports.sort_by_key(|port| (Reverse(mentions(port)), !port.is_first_class, port.target.goarch != "amd64"));

        let targets = [None].into_iter().chain(ports.iter().map(|port| Some(port.target.clone())));
        let all_tags = files.iter().flat_map(|file| &file.tags).cloned().collect();
        let each = files.iter().map(|file| file.tags.clone());
        let tag_sets: BTreeSet<_> = each.chain([BTreeSet::new(), all_tags]).collect();
        let vary = |target: Option<Target>| {
            tag_sets.iter().map(move |tags| View { target: target.clone(), tags: tags.clone(), ..self.clone() })
        };
        targets.flat_map(vary).collect()
    }
}

/// What a file's name and header say about the builds that have it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Conditions {
    constraint: String,
    /// The systems and architectures that it names.
    platform_words: Vec<String>,
    /// Those that only the user can set.
    tags: BTreeSet<String>,
    may_use_cgo: bool,
}

impl Conditions {
    pub fn of(path: &Path, text: &[u8], toolchain: &Toolchain) -> Conditions {
        let (constraint, stem) = (constraint(text), path.file_stem().unwrap_or_default().to_string_lossy());
        let wanted = constraint.as_ref().map(Constraint::wanted_tags).unwrap_or_default();
        let wanted = || wanted.iter().copied();
        let is_platform = |word: &&str| toolchain.ports().any(|port| names(port, word));
        let platform_words = stem.split('_').skip(1).chain(wanted()).filter(is_platform).map(String::from).collect();
        let tags = wanted().filter(|word| !is_platform(word) && !is_set_by_go(word)).map(String::from).collect();
        let constraint = constraint.as_ref().map(Constraint::to_string).unwrap_or_default();
        Conditions { constraint, platform_words, tags, may_use_cgo: has_word(text, "\"C\"") }
    }
}

fn names(port: &Port, word: &str) -> bool {
    port.target.goos == word || port.target.goarch == word
}

fn is_set_by_go(tag: &str) -> bool {
    matches!(tag, "unix" | "cgo" | "gc" | "gccgo") || tag.contains('.')
}
