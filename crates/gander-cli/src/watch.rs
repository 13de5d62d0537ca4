//! `--watch`: runs the command again whenever something that it rests on has changed.
//!
//! Each run is a process of its own, so it reads its configuration afresh, and nothing piles up.

use std::collections::BTreeSet;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use gander::{Cache, Config};
use gander_modules::{Graph, ProblemKind, Request, load_selected};
use notify::event::{EventKind, ModifyKind};
use notify::{Event, RecursiveMode, Watcher};

use crate::report;

/// A run starts once changes have stopped for this long, so that a switch of branches makes one run and not many.
const QUIET: Duration = Duration::from_millis(100);

type Events = Receiver<notify::Result<Event>>;

/// Ends only with an error, or when it is interrupted.
pub fn run(config: &Config, patterns: &[String]) -> Result<ExitCode> {
    let program = std::env::current_exe().context("cannot find gander's own program")?;
    let arguments: Vec<_> = std::env::args_os().skip(1).filter(|it| it != "--watch" && it != "-watch").collect();
    let (sender, events) = mpsc::channel();
    let mut watcher = notify::RecommendedWatcher::new(sender, notify::Config::default().with_follow_symlinks(false))?;
    let mut watched = BTreeSet::<PathBuf>::new();
    loop {
        let inputs = Inputs::find(config, patterns);
        for root in &inputs.roots {
            if !watched.iter().any(|outer| root.starts_with(outer)) {
                watcher
                    .watch(root, RecursiveMode::Recursive)
                    .with_context(|| format!("cannot watch {}", root.display()))?;
                watched.insert(root.clone());
            }
        }
        if io::stdout().is_terminal() {
            write!(anstream::stdout(), "\x1b[2J\x1b[H").and_then(|()| io::stdout().flush())?;
        }
        Command::new(&program).args(&arguments).status().context("cannot run gander")?;
        report::remark(format_args!("waiting for changes"));
        inputs.wait_for_change(&events)?;
    }
}

/// What a run rests on. The paths are real ones, as some systems give only those in events.
#[derive(Default)]
struct Inputs {
    /// The trees to watch: the working directory, the workspace, and the modules that are not downloaded ones.
    roots: BTreeSet<PathBuf>,
    /// The directories of packages, and embedded files.
    known: BTreeSet<PathBuf>,
    /// Whether a new file of any kind might mend a `//go:embed` line.
    lacks_embedded_files: bool,
    cache: Option<PathBuf>,
}

impl Inputs {
    fn find(config: &Config, patterns: &[String]) -> Inputs {
        let config = Config { download: false, directories: Default::default(), ..config.clone() };
        let cache = Cache::of_user();
        let mut inputs = Inputs { cache: cache.as_ref().map(|cache| real(cache.dir())), ..Inputs::default() };
        let dir = real(&config.dir);
        // A go.mod or go.work that is broken loads nothing, and its mending has to be seen.
        let outermost = dir.ancestors().filter(|dir| dir.join("go.work").exists()).last();
        let root = outermost.or_else(|| dir.ancestors().find(|dir| dir.join("go.mod").exists()));
        inputs.roots.insert(root.unwrap_or(&dir).into());
        let loaded = load_selected(&config, patterns, Request::load).map(|loads| loads.loaded);
        loaded.iter().flatten().for_each(|(_, graph)| inputs.add(graph));
        inputs
    }

    fn add(&mut self, graph: &Graph) {
        for package in graph.packages_to_check().iter().map(|&id| graph.package(id)) {
            if package.module.as_ref().is_some_and(|module| module.hash.is_some()) {
                continue;
            }
            let dir = real(&package.dir);
            if !dir.ancestors().any(|outer| self.roots.contains(outer)) {
                self.roots.insert(package.module.as_ref().map_or(dir.clone(), |module| real(&module.dir)));
            }
            self.known.extend(package.embeds.iter().flat_map(|embed| &embed.files).map(|name| dir.join(name)));
            self.known.insert(dir);
            self.lacks_embedded_files |= package.problems.iter().any(|problem| problem.kind == ProblemKind::Embed);
        }
    }

    fn wait_for_change(&self, events: &Events) -> Result<()> {
        while !self.is_changed_by(events.recv()?) {}
        let mut last = Instant::now();
        while let Some(event) = QUIET.checked_sub(last.elapsed()).and_then(|rest| events.recv_timeout(rest).ok()) {
            if self.is_changed_by(event) {
                last = Instant::now();
            }
        }
        Ok(())
    }

    /// An error may mean that events were lost.
    fn is_changed_by(&self, event: notify::Result<Event>) -> bool {
        let Ok(event) = event else { return true };
        let comes_or_goes = match event.kind {
            EventKind::Access(_) => return false,
            EventKind::Modify(kind) => matches!(kind, ModifyKind::Name(_)),
            _ => true,
        };
        event.need_rescan() || event.paths.iter().any(|path| self.rests_on(path, comes_or_goes))
    }

    fn rests_on(&self, path: &Path, comes_or_goes: bool) -> bool {
        const EXTENSIONS: [&str; 14] =
            ["go", "mod", "sum", "work", "pgo", "s", "S", "c", "cc", "cpp", "cxx", "m", "h", "hpp"];
        if path.iter().any(|name| name == ".git") || self.cache.as_ref().is_some_and(|cache| path.starts_with(cache)) {
            return false;
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_settings = name.starts_with(".golangci.") || name == ".gitignore" || name == "modules.txt";
        let is_source =
            !name.starts_with('.') && path.extension().is_some_and(|it| EXTENSIONS.iter().any(|known| it == *known));
        // A directory that is moved makes one event for all that is in it.
        let held_code = || self.known.range(path.to_owned()..).next().is_some_and(|known| known.starts_with(path));
        is_settings || is_source || comes_or_goes && (self.lacks_embedded_files || path.is_dir() || held_code())
    }
}

fn real(path: &Path) -> PathBuf {
    dunce::canonicalize(path).or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.into())
}
