//! The module that the user stands in, or the members of the workspace.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::file::{Dialect, ModuleFile};
use super::{DEFAULT_GO, Module, ModuleVersion, problem};
use crate::environment::{Build, RootFile};
use crate::error::Stop;
use crate::paths::{self, quoted};
use crate::{Error, GoVersion, Problem};

/// What a go.work without a `go` line is taken to say.
const DEFAULT_WORKSPACE_GO: GoVersion = GoVersion::language(18);

/// From this release on, a `go` line is a requirement and not just advice.
pub(super) const STRICT_GO: u32 = 21;

pub(super) struct MainModules {
    /// Empty outside any module.
    pub members: Vec<Member>,
    /// Places in `members`. A workspace may have thousands, and every import looks for some.
    by_path: FxHashMap<String, usize>,
    by_dir: FxHashMap<PathBuf, usize>,
    pub work: Option<ModuleFile>,
    /// The directory of go.work, or else of go.mod.
    pub dir: Option<PathBuf>,
    pub go: GoVersion,
    /// The versions that go.mod requires, by path. Empty in a workspace, where they settle nothing.
    pub listed: FxHashMap<String, String>,
    pub excluded: FxHashSet<ModuleVersion>,
    /// Those of go.work, then those of the members.
    replacements: [FxHashMap<ModuleVersion, Replacement>; 2],
}

pub(super) struct Member {
    pub module: Arc<Module>,
    pub file: ModuleFile,
}

pub(super) struct Replacement {
    pub written: ModuleVersion,
    /// Present if `written` is a directory.
    pub dir: Option<PathBuf>,
}

impl MainModules {
    pub fn read(build: &Build) -> Result<Self, Stop> {
        check_modfile_flag(build)?;
        let (members, work, dir, go) = match &build.root {
            None => (Vec::new(), None, None, build.toolchain.version()),
            Some(RootFile::Module(dir)) => {
                let member = Member::read(build, dir)?;
                check_toolchain_line(build, &member.file)?;
                check_debug_settings(build, &member.file)?;
                let go = member.module.go.unwrap_or(DEFAULT_GO);
                (vec![member], None, Some(dir.clone()), go)
            }
            Some(RootFile::Workspace(path)) => {
                let work = read_file(build, path, Dialect::Workspace)?;
                check_toolchain_line(build, &work)?;
                check_debug_settings(build, &work)?;
                let (dir, go) = (paths::absolute(path, ".."), work.go_version().unwrap_or(DEFAULT_WORKSPACE_GO));
                (read_members(build, &work, &dir, go)?, Some(work), Some(dir), go)
            }
        };
        let excluded: FxHashSet<_> = members.iter().flat_map(|member| &member.file.exclude).cloned().collect();
        let required = members.iter().filter(|_| work.is_none()).flat_map(|member| &member.file.require);
        let required = required.map(|line| &line.value).filter(|module| !excluded.contains(module));
        let listed = required.map(|module| (module.path.clone(), module.version.clone())).collect();
        let by_path = members.iter().map(|member| member.module.path.clone()).zip(0..).collect();
        let by_dir = members.iter().map(|member| member.module.dir.clone()).zip(0..).collect();
        let mut main =
            Self { members, by_path, by_dir, work, dir, go, listed, excluded, replacements: Default::default() };
        main.replacements = main.gather_replacements()?;
        Ok(main)
    }

    pub fn member(&self, path: &str) -> Option<&Member> {
        self.by_path.get(path).map(|&index| &self.members[index])
    }

    pub fn member_in(&self, dir: &Path) -> Option<&Member> {
        self.by_dir.get(dir).map(|&index| &self.members[index])
    }

    /// The members whose path is a prefix of `import_path`, in the order of go.work.
    pub fn members_above(&self, import_path: &str) -> impl Iterator<Item = &Member> {
        let mut places: Vec<_> = paths::prefixes(import_path).filter_map(|path| self.by_path.get(path)).collect();
        places.sort_unstable();
        places.into_iter().map(|&index| &self.members[index])
    }

    /// The main module's go.mod, unless this is a workspace.
    pub fn only_file(&self) -> Option<&ModuleFile> {
        self.members.first().filter(|_| self.work.is_none()).map(|member| &member.file)
    }

    pub fn files(&self) -> impl Iterator<Item = &ModuleFile> {
        self.work.iter().chain(self.members.iter().map(|member| &member.file))
    }

    /// A replacement of this very version wins over one of all versions.
    pub fn replacement(&self, module: &ModuleVersion) -> Option<&Replacement> {
        let mut tables = self.replacements.iter().filter(|table| !table.is_empty());
        tables.find_map(|table| table.get(module).or_else(|| table.get(&ModuleVersion::new(&module.path, ""))))
    }

    fn gather_replacements(&self) -> Result<[FxHashMap<ModuleVersion, Replacement>; 2], Problem> {
        let (mut of_workspace, mut of_members) = Default::default();
        let mut overridden = FxHashSet::default();
        if let (Some(work), Some(dir)) = (&self.work, &self.dir) {
            add_replacements(&mut of_workspace, work, dir, &overridden)?;
            for line in &work.replace {
                let old = &line.value.old;
                if old.version.is_empty() && self.member(&old.path).is_some() {
                    let message = format!(
                        "workspace module {old} is replaced at all versions in the go.work file. To fix, remove the \
                         replacement from the go.work file or specify the version at which to replace the module."
                    );
                    return Err(work.problem_at(line.offset, message));
                }
                overridden.insert(old.path.as_str());
            }
        }
        for Member { module, file } in &self.members {
            add_replacements(&mut of_members, file, &module.dir, &overridden)?;
        }
        Ok([of_workspace, of_members])
    }
}

/// Adds the replacements of `file`, which may conflict only where go.work has `overridden` them.
fn add_replacements(
    table: &mut FxHashMap<ModuleVersion, Replacement>,
    file: &ModuleFile,
    dir: &Path,
    overridden: &FxHashSet<&str>,
) -> Result<(), Problem> {
    for line in &file.replace {
        let (old, new) = (&line.value.old, &line.value.new);
        let dir = new.version.is_empty().then(|| paths::absolute(dir, &new.path));
        let previous = table.insert(old.clone(), Replacement { written: new.clone(), dir: dir.clone() });
        let differs = |previous: &Replacement| previous.dir != dir || dir.is_none() && previous.written != *new;
        if let Some(previous) = previous.filter(differs).filter(|_| !overridden.contains(old.path.as_str())) {
            let remedy = "remove one of them, or replace the module in go.work";
            let message = format!("conflicting replacements for {old}:\n\t{}\n\t{new}\n\t{remedy}", previous.written);
            return Err(file.problem_at(line.offset, message));
        }
    }
    Ok(())
}

impl Member {
    fn read(build: &Build, dir: &Path) -> Result<Self, Stop> {
        let file = read_file(build, &build.module_file(dir), Dialect::Main)?;
        let Some(path) = &file.module else {
            let message =
                "missing module declaration. To specify the module path:\n\tgo mod edit -module=example.com/mod";
            return Err(problem(message).in_file(&file.path).into());
        };
        if matches!(&*path.text, "go" | "toolchain") {
            return Err(file.problem_at(path.offset, format!("invalid module path: {}", quoted(&path.text))).into());
        }
        for (kind, path) in file.tools.iter().map(|tool| ("tool", tool)).chain([("module", path)]) {
            paths::check_import_path(&path.text).map_err(|why| {
                file.problem_at(path.offset, format!("malformed {kind} path {}: {why}", quoted(&path.text)))
            })?;
        }
        let module = Module {
            path: path.text.to_string(),
            version: String::new(),
            dir: dir.into(),
            go: file.go_version(),
            is_main: true,
            hash: None,
            ignored: file.ignored.clone(),
        };
        Ok(Self { module: module.into(), file })
    }
}

fn read_members(build: &Build, work: &ModuleFile, dir: &Path, go: GoVersion) -> Result<Vec<Member>, Stop> {
    let (mut members, mut seen) = (Vec::new(), FxHashSet::default());
    for used in &work.uses {
        let refuse = |message| Err(work.problem_at(used.offset, message).into());
        let (name, dir) = (&used.text, paths::absolute(dir, &*used.text));
        if !build.files.is_file(&dir.join("go.mod")) {
            return refuse(format!(
                "cannot load module {name} listed in go.work file: it has no go.mod; to drop it:\n\tgo work use -r ."
            ));
        }
        let member = Member::read(build, &dir)?;
        if !seen.insert(member.module.path.clone()) {
            return refuse(format!("module {} appears multiple times in workspace", member.module.path));
        }
        if let Some(needed) = member.module.go.filter(|&needed| needed > go && needed.is_at_least(STRICT_GO)) {
            let verb = if work.go.is_some() { "lists" } else { "implicitly requires" };
            return refuse(format!(
                "module {name} listed in go.work file requires go >= {needed}, but go.work {verb} go {go}; \
                 to update it:\n\tgo work use"
            ));
        }
        members.push(member);
    }
    Ok(members)
}

fn read_file(build: &Build, path: &Path, dialect: Dialect) -> Result<ModuleFile, Stop> {
    let text = build.files.read_text(path).map_err(|error| Error::unreadable(path, &error))?;
    let file = ModuleFile::parse(path, &text, dialect, build.toolchain.version().minor());
    // A newer Go may know the lines that this one does not, so its lack is the cause to name.
    if let Some(go) = file.go.as_ref().filter(|go| build.toolchain.is_older_than(go.value)) {
        let name = path.file_name().unwrap_or_default().display();
        return Err(file.problem_at(go.offset, too_new(build, &name, go.value)).into());
    }
    if file.problems.is_empty() { Ok(file) } else { Err(Stop::Problems(file.problems)) }
}

pub(super) fn too_new(build: &Build, what: &dyn std::fmt::Display, needed: GoVersion) -> String {
    let running = build.toolchain.version();
    match build.settings.get("GOTOOLCHAIN").as_str() {
        "" | "auto" => format!("{what} requires go >= {needed} (running go {running})"),
        setting => format!("{what} requires go >= {needed} (running go {running}; GOTOOLCHAIN={setting})"),
    }
}

/// Go reads the name only if it may switch to that toolchain.
fn check_toolchain_line(build: &Build, file: &ModuleFile) -> Result<(), Problem> {
    let setting = build.settings.get("GOTOOLCHAIN");
    let may_switch = setting.ends_with("auto") || setting.ends_with("path");
    match &file.toolchain {
        Some(line) if may_switch && &*line.text != "default" && GoVersion::of_toolchain(&line.text).is_none() => {
            let (name, place) = (quoted(&line.text), file.path.file_name().unwrap_or_default().display());
            Err(file.problem_at(
                line.offset,
                format!("invalid toolchain {name} in {place}; name a release, such as go1.26.0"),
            ))
        }
        _ => Ok(()),
    }
}

fn check_debug_settings(build: &Build, file: &ModuleFile) -> Result<(), Problem> {
    file.debug_settings.iter().try_for_each(|setting| {
        let (key, value) = setting.text.split_once('=').unwrap_or_default();
        build.toolchain.check_debug_setting("godebug", key, value).map_err(|why| file.problem_at(setting.offset, why))
    })
}

fn check_modfile_flag(build: &Build) -> Result<(), Error> {
    let Some(file) = &build.flags.modfile else { return Ok(()) };
    Err(Error::new(match build.root {
        None => "cannot find main module, but -modfile was set; run this inside a module".into(),
        Some(RootFile::Workspace(_)) => "-modfile cannot be used in workspace mode; set GOWORK=off".into(),
        _ if file.extension().is_some_and(|extension| extension == "mod") => return Ok(()),
        _ => format!("-modfile={}: file does not have .mod extension", file.display()),
    }))
}
