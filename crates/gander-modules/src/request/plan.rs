//! Shares out the patterns of a command line among requests.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::home::{Home, Homes};
use super::tree::{Surroundings, Tree};
use super::{Request, Unchecked};
use crate::environment::{Build, RootFile, enclosing_module, find_root};
use crate::graph::patterns::{self, Patterns};
use crate::graph::wildcard::Wildcard;
use crate::module::workspace_members;
use crate::{Config, Error, Reason, Target, paths};

pub(super) struct Plan {
    pub requests: Vec<Request>,
    pub unchecked: Vec<Unchecked>,
    pub warnings: Vec<String>,
}

/// Where and how the go command would run.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct StartingPoint {
    dir: PathBuf,
    /// Set for a module that the go.work above it does not list. Go would refuse to work there otherwise.
    is_outside_workspace: bool,
}

/// What patterns must have in common to be loaded together.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Group {
    place: StartingPoint,
    target: Option<Target>,
    tags: Vec<String>,
    /// Present for files that stand alone: their directory, or the one with `func main`.
    program: Option<PathBuf>,
}

impl Group {
    fn at(place: StartingPoint) -> Self {
        Self { place, target: None, tags: Vec::new(), program: None }
    }
}

struct Planner<'a> {
    config: &'a Config,
    here: &'a Surroundings,
    own_root: Option<RootFile>,
    own_module: Option<&'a Path>,
    /// By go.work. Absent if that is malformed.
    members: FxHashMap<PathBuf, Option<FxHashSet<PathBuf>>>,
    groups: BTreeMap<Group, Patterns>,
    unchecked: Vec<Unchecked>,
    warnings: Vec<String>,
}

pub(super) fn make(config: &Config, arguments: &[&str]) -> Result<Plan, Error> {
    let here = &Surroundings::new(config)?;
    let own_root = find_root(&here.settings, &here.files, &here.dir, None)?;
    let own_module = enclosing_module(&here.files, &here.dir);
    let (members, groups, unchecked, warnings) = Default::default();
    let mut planner = Planner { config, here, own_root, own_module, members, groups, unchecked, warnings };
    if arguments.is_empty() {
        planner.add_all_modules()?;
    }
    let (files, others): (Vec<&str>, Vec<&str>) =
        arguments.iter().partition(|argument| patterns::is_file_name(&here.files, &here.dir, argument));
    others.iter().try_for_each(|pattern| planner.add_pattern(pattern))?;
    planner.mention_nested_modules(&others);
    planner.add_files(&files)?;

    let groups = std::mem::take(&mut planner.groups);
    let requests =
        groups.into_iter().map(|(group, patterns)| planner.request(group, patterns)).collect::<Result<_, _>>()?;
    Ok(Plan { requests, unchecked: planner.unchecked, warnings: planner.warnings })
}

impl Planner<'_> {
    fn own_place(&self) -> StartingPoint {
        StartingPoint { dir: self.here.dir.clone(), is_outside_workspace: false }
    }

    fn patterns(&mut self, group: Group) -> &mut Patterns {
        self.groups.entry(group).or_default()
    }

    /// From where the packages of the module in `module` are loaded.
    fn place_of(&mut self, module: &Path) -> Result<StartingPoint, Error> {
        if let Some(RootFile::Workspace(work)) = &self.own_root
            && self.lists(&work.clone(), module)
        {
            return Ok(self.own_place());
        }
        let own_dir = if self.own_module == Some(module) { &self.here.dir } else { module };
        Ok(match find_root(&self.here.settings, &self.here.files, module, None)? {
            Some(RootFile::Workspace(work)) if self.lists(&work, module) => {
                StartingPoint { dir: paths::absolute(&work, ".."), is_outside_workspace: false }
            }
            root => StartingPoint {
                dir: own_dir.into(),
                is_outside_workspace: matches!(root, Some(RootFile::Workspace(_))),
            },
        })
    }

    /// A malformed go.work is taken to list everything, so that one load reports it.
    fn lists(&mut self, work: &Path, module: &Path) -> bool {
        let members = self.members.entry(work.into()).or_insert_with(|| workspace_members(&self.here.files, work));
        members.as_ref().is_none_or(|members| members.contains(module))
    }

    /// The module around `dir`, unless that is the copy of a dependency, which only makes sense from where it is used.
    fn module_to_enter<'d>(&self, dir: &'d Path) -> Option<&'d Path> {
        let is_downloaded = self.here.settings.module_cache().is_some_and(|cache| dir.starts_with(cache));
        let is_vendored = self.own_module.is_some_and(|own| dir.starts_with(own.join("vendor")));
        enclosing_module(&self.here.files, dir)
            .filter(|&module| Some(module) == self.own_module || !is_downloaded && !is_vendored)
    }

    fn add_all_modules(&mut self) -> Result<(), Error> {
        let here = self.here;
        let tree = Tree::without_ignored(&here.files, &here.dir);
        let skipped: Arc<FxHashSet<_>> = Arc::new(tree.ignored.iter().cloned().collect());
        let nested = tree.modules().filter(|&module| module != here.dir).map(|module| (module, module));
        for (module, dir) in self.own_module.map(|module| (module, &*here.dir)).into_iter().chain(nested) {
            if self.config.modules.as_ref().is_some_and(|wanted| !wanted.iter().any(|it| it == module)) {
                continue;
            }
            let place = self.place_of(module)?;
            let pattern = format!("{}/...", spell(&place.dir, dir));
            let patterns = self.patterns(Group::at(place));
            patterns.implied.push(pattern);
            patterns.skipped = skipped.clone();
        }
        if self.groups.is_empty() {
            // The load says what is missing.
            self.patterns(Group::at(self.own_place())).implied.push("./...".into());
            return Ok(());
        }
        // Inside a module, the load itself meets a directory that cannot be read.
        let modules: FxHashSet<_> = tree.modules().collect();
        let is_loose = |dir: &Path| self.own_module.is_none() && !dir.ancestors().any(|dir| modules.contains(dir));
        for (dir, error) in tree.unreadable.iter().filter(|(dir, _)| is_loose(dir)) {
            self.warnings.push(format!("{} was not searched for modules: {error}", spell(&here.dir, dir)));
        }
        let mut with_go_files = tree.directories().filter(|directory| directory.has_go_files());
        if let Some(directory) = with_go_files.find(|directory| is_loose(&directory.path)) {
            let name = spell(&here.dir, &directory.path);
            self.warnings.push(format!("Go files that are in no module, such as those in {name}, are left out"));
        }
        Ok(())
    }

    fn add_pattern(&mut self, pattern: &str) -> Result<(), Error> {
        let (base, rest) = patterns::split_at_wildcard(pattern);
        let dir = paths::absolute(&self.here.dir, base);
        let module = patterns::is_local(pattern).then(|| self.module_to_enter(&dir)).flatten();
        let place = match module.filter(|&module| Some(module) != self.own_module) {
            Some(module) => self.place_of(module)?,
            None => self.own_place(),
        };
        let pattern =
            if place.dir == self.here.dir { pattern.into() } else { paths::join(&spell(&place.dir, &dir), rest) };
        self.patterns(Group::at(place)).written.push(pattern);
        Ok(())
    }

    /// A wildcard stops at nested modules. Go does not say so, and people take them for checked.
    fn mention_nested_modules(&mut self, arguments: &[&str]) {
        let Surroundings { files, dir, .. } = self.here;
        let local = arguments.iter().filter(|pattern| patterns::is_local(pattern));
        let local: Vec<_> = local.map(|pattern| (pattern, patterns::split_at_wildcard(pattern))).collect();
        let entered: FxHashSet<_> = local.iter().map(|(_, (base, _))| paths::absolute(dir, base)).collect();
        for (pattern, (base, rest)) in local.into_iter().filter(|(_, (_, rest))| !rest.is_empty()) {
            let (base, wildcard) = (paths::absolute(dir, base), Wildcard::new(rest));
            let is_left_out = |module: &&Path| {
                !entered.contains(*module)
                    && paths::relative_to(&base, module).is_some_and(|name| wildcard.reaches(&name))
            };
            let count = |tree: Tree| tree.modules().filter(is_left_out).count();
            // Most trees have none, and are spared the reading of git's rules.
            let modules = match count(Tree::whole(files, &base)) {
                0 => 0,
                _ => count(Tree::without_ignored(files, &base)),
            };
            if modules > 0 {
                let noun = if modules == 1 { "module" } else { "modules" };
                self.warnings.push(format!(
                    "{pattern} leaves out {modules} nested {noun}; to take in all modules, give no pattern"
                ));
            }
        }
    }

    fn add_files(&mut self, names: &[&str]) -> Result<(), Error> {
        let mut by_directory: BTreeMap<PathBuf, Vec<PathBuf>> = BTreeMap::new();
        let mut seen = FxHashSet::default();
        for name in names {
            let path = paths::absolute(&self.here.dir, name);
            if !self.here.files.is_file(&path) {
                return Err(Error::new(format!("{name}: no such file")));
            }
            by_directory
                .entry(paths::absolute(&path, ".."))
                .or_default()
                .extend(seen.insert(path.clone()).then_some(path));
        }
        by_directory.iter().try_for_each(|(dir, files)| self.add_files_of(dir, files))
    }

    fn add_files_of(&mut self, dir: &Path, files: &[PathBuf]) -> Result<(), Error> {
        let Some(module) = enclosing_module(&self.here.files, dir) else {
            self.add_program(self.own_place(), dir, files.iter());
            return Ok(());
        };
        let place = if self.module_to_enter(dir).is_some() { self.place_of(module)? } else { self.own_place() };
        let build = match Build::at(&self.config_at(&place), Some(&place.dir)) {
            Ok(build) => build,
            Err(error) => {
                self.unchecked.push(Unchecked { name: spell(&self.here.dir, dir), error });
                return Ok(());
            }
        };
        let (homes, mut scripts, mut beside_programs) = (Homes::new(&build, dir)?, Vec::new(), Vec::new());
        for file in files {
            match homes.of(file) {
                Home::Script => scripts.push(file),
                Home::BesidePrograms => beside_programs.push(file),
                Home::Package { target, tags } => {
                    self.add_package(Group { target, tags, ..Group::at(place.clone()) }, dir)
                }
                Home::Nowhere(reason) => {
                    let name = spell(&self.here.dir, file);
                    if reason == Reason::NeedsCgo || reason == Reason::Documentation {
                        self.warnings.push(format!("{name} is left out: {reason}"));
                        self.add_package(Group::at(place.clone()), dir);
                    } else {
                        self.unchecked
                            .push(Unchecked { name, error: Error::new(format!("no build has it: {reason}")) });
                    }
                }
            }
        }
        self.add_program(place.clone(), dir, beside_programs.into_iter());
        // Each generator is a program by itself, together with any helpers that are named too.
        let (mains, helpers): (Vec<_>, Vec<_>) = scripts.into_iter().partition(|file| homes.declares_main(file));
        for &main in &mains {
            self.add_program(place.clone(), main, helpers.iter().copied().chain([main]));
        }
        if mains.is_empty() {
            self.add_program(place, dir, helpers.into_iter());
        }
        Ok(())
    }

    fn add_package(&mut self, group: Group, dir: &Path) {
        let pattern = spell(&group.place.dir, dir);
        let implied = &mut self.patterns(group).implied;
        if implied.last() != Some(&pattern) {
            implied.push(pattern);
        }
    }

    fn add_program<'f>(&mut self, place: StartingPoint, program: &Path, files: impl Iterator<Item = &'f PathBuf>) {
        for file in files {
            let group = Group { program: Some(program.into()), ..Group::at(place.clone()) };
            self.patterns(group).written.push(spell(&place.dir, file));
        }
    }

    fn config_at(&self, place: &StartingPoint) -> Config {
        let mut config = self.config.clone();
        if place.is_outside_workspace {
            config.env.push(("GOWORK".into(), "off".into()));
        }
        // The flag replaces the go.mod of the module that the user stands in, and no other.
        if place.dir != self.here.dir {
            config.flags.modfile = None;
        }
        config
    }

    fn request(&self, Group { place, target, tags, program }: Group, patterns: Patterns) -> Result<Request, Error> {
        let mut config = self.config_at(&place);
        config.target = target.or(config.target);
        if !tags.is_empty() {
            config.flags.tags = self.here.flags.with_tags(tags)?.tags;
        }
        let name = match program {
            Some(_) => spell(&self.here.dir, &paths::absolute(&place.dir, &patterns.written[0])),
            None => spell(&self.here.dir, &place.dir),
        };
        Ok(Request { config, dir: place.dir, name, patterns })
    }
}

/// A pattern for `path` that is given in `dir`.
fn spell(dir: &Path, path: &Path) -> String {
    paths::relative_to(dir, path).map_or_else(|| path.to_string_lossy().into(), |relative| paths::join(".", &relative))
}
