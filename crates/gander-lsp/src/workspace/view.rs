//! The ways in which a file can be built.
//!
//! Most files are in the view of their module. For one that is not, this module only proposes other
//! views, the likeliest first. Whether one of them has the file is for the loader to say.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use gander::modules::{flags, toolchain};
use gander::{Config, Error, Port, Session, Target};

/// Some packages, and the platform and tags that they are built for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct View {
    pub dir: PathBuf,
    pub extent: Extent,
    pub target: Option<Target>,
    pub tags: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Extent {
    /// Every package of a module of the workspace.
    Module,
    Package,
    /// A directory outside any module, as if it were one.
    Loose,
    /// A program in one file, as `go run` takes it.
    Script(PathBuf),
    /// A file that no build has. It can be read, but its errors mean nothing.
    Stray(PathBuf),
}

impl View {
    pub fn new(dir: &Path, extent: Extent) -> View {
        View { dir: dir.into(), extent, target: None, tags: Vec::new() }
    }

    pub fn session(&self, base: &Config) -> Result<Session, Error> {
        let mut config = Config { dir: self.dir.clone(), target: self.target.clone(), ..base.clone() };
        if !self.tags.is_empty() {
            let given = flags(&config)?.tags;
            let given = given.iter().map(|tags| tags.replace(' ', ","));
            config.flags.tags = Some(given.chain(self.tags.clone()).collect::<Vec<_>>().join(","));
        }
        let pattern = match &self.extent {
            Extent::Module => "./...".into(),
            Extent::Package | Extent::Loose => ".".into(),
            Extent::Script(path) | Extent::Stray(path) => path.to_string_lossy(),
        };
        let outside_go_work = || Config { env: vec![("GOWORK".into(), "off".into())], ..config.clone() };
        if self.extent == Extent::Loose {
            let mut config = outside_go_work();
            let minor = toolchain(&config)?.version().minor();
            config.overlay.push((self.dir.join("go.mod"), format!("module loose\ngo 1.{minor}\n").as_bytes().into()));
            return Ok(Session::new(config, &[pattern]));
        }
        // A go.work above a module need not list it.
        let mut session = Session::new(config.clone(), &[&pattern]);
        if session.snapshot().is_err() && self.is_under_go_work() {
            return Ok(Session::new(outside_go_work(), &[pattern]));
        }
        Ok(session)
    }

    pub fn is_under_go_work(&self) -> bool {
        self.dir.ancestors().any(|dir| dir.join("go.work").exists())
    }

    /// Variations of this view for other platforms and tags, one of which may have the file.
    pub fn variations(&self, path: &Path, text: &[u8], base: &Config) -> Vec<View> {
        let constraint = constraint(text);
        let Ok(toolchain) = toolchain(&Config { dir: self.dir.clone(), ..base.clone() }) else { return Vec::new() };
        let mut ports: Vec<_> = toolchain.ports().collect();
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let wanted: Vec<_> = constraint.split(['(', ')', '&', '|', ' ']).filter(|word| is_tag(word)).collect();
        let words: Vec<_> = stem.split('_').skip(1).chain(wanted.iter().copied()).collect();

        let names = |port: &Port, word: &str| port.target.goos == word || port.target.goarch == word;
        let is_own = |word: &&str| !ports.iter().any(|port| names(port, word)) && !is_set_by_go(word);
        let tags: Vec<_> = wanted.iter().copied().filter(is_own).map(String::from).collect();
        let mentions = |port: &Port| words.iter().filter(|word| names(port, word)).count();
        ports.retain(|port| mentions(port) > 0 || !constraint.is_empty());
        ports.sort_by_key(|port| (Reverse(mentions(port)), !port.is_first_class, port.target.goarch != "amd64"));

        let targets = [None].into_iter().chain(ports.iter().map(|port| Some(port.target.clone())));
        let mut tag_sets = vec![Vec::new(), tags];
        tag_sets.dedup();
        let vary = |target: Option<Target>| {
            tag_sets.iter().map(move |tags| View { target: target.clone(), tags: tags.clone(), ..self.clone() })
        };
        targets.flat_map(vary).collect()
    }
}

/// By custom, `//go:build ignore` marks a program that stands alone.
pub fn is_ignored(text: &[u8]) -> bool {
    constraint(text) == "ignore"
}

fn constraint(text: &[u8]) -> String {
    let comments = gander::tokens(text).take_while(|token| token.kind == gander::TokenKind::Comment);
    let line = comments.filter_map(|comment| text[comment.span.range()].strip_prefix(b"//go:build")).next();
    String::from_utf8_lossy(line.unwrap_or_default()).trim().into()
}

fn is_tag(word: &str) -> bool {
    !word.is_empty() && !word.starts_with('!')
}

fn is_set_by_go(tag: &str) -> bool {
    matches!(tag, "unix" | "cgo" | "gc" | "gccgo") || tag.contains('.')
}
