//! Everything that a load takes from its surroundings: settings, toolchain and target.

mod go_command;
mod goflags;
mod settings;
mod target;
mod toolchain;

use std::path::{Path, PathBuf};

use tempfile::TempDir;

pub(crate) use settings::Settings;
pub use target::Target;
pub(crate) use target::{Tags, is_set_by_go};
pub use toolchain::{Port, Toolchain};

use crate::source::Files;
use crate::{Config, Error, GoFlags, paths};

/// The circumstances of one load.
pub(crate) struct Build {
    /// Where the go command would run. Absolute.
    pub dir: PathBuf,
    /// Where the user stands, which is elsewhere if another module than theirs is loaded. Absolute.
    pub user_dir: PathBuf,
    /// Those of the command line and of GOFLAGS together.
    pub flags: GoFlags,
    pub settings: Settings,
    pub toolchain: Toolchain,
    pub tags: Tags,
    pub files: Files,
    pub root: Option<RootFile>,
    pub tests: bool,
    pub lang: Option<u32>,
    /// Whether the caller chose the target, rather than the environment.
    pub has_own_target: bool,
    /// Holds the copy of go.mod that `-mod=mod` may change.
    scratch: Option<TempDir>,
}

/// The file that governs the working directory.
#[derive(PartialEq, Eq)]
pub(crate) enum RootFile {
    /// The path of a go.work.
    Workspace(PathBuf),
    /// The directory of a go.mod.
    Module(PathBuf),
}

impl Build {
    pub fn new(config: &Config) -> Result<Self, Error> {
        Self::at(config, None)
    }

    /// As go would run in the absolute `dir`, if there is one. The paths in `config` still start at its own.
    pub fn at(config: &Config, dir: Option<&Path>) -> Result<Self, Error> {
        let user_dir = working_directory(&config.dir)?;
        let dir = dir.unwrap_or(&user_dir).to_owned();
        let mut settings = Settings::new(config, &dir);
        let installed = Toolchain::installed(&settings, &dir)?;
        settings.read_defaults(installed.root());
        let flags = config.flags.over(&settings.get("GOFLAGS"))?;
        let files = Files::new(config, &user_dir, flags.overlay.as_deref())?;

        let root = find_root(&settings, &files, &dir, installed.root())?;
        let root_file = root.as_ref().map(|root| match root {
            RootFile::Workspace(file) => file.clone(),
            RootFile::Module(module) => module.join("go.mod"),
        });
        let root_text = root_file.and_then(|file| files.read_text(&file).ok()).unwrap_or_default();
        let toolchain = installed.select(&settings, &dir, &root_text)?;
        settings.read_defaults(toolchain.root());
        toolchain.root().map_or(Ok(()), |goroot| goflags::check(&settings, goroot))?;
        // The modules of GOROOT are the standard library, wherever the user stands.
        let root =
            root.filter(|root| !matches!(root, RootFile::Module(dir) if toolchain.import_path_of(dir).is_some()));

        let tags = Tags::new(config.target.as_ref(), &settings, &flags, &toolchain)?;
        let (tests, lang, has_own_target) = (config.tests, config.lang, config.target.is_some());
        Ok(Self {
            dir,
            user_dir,
            flags,
            settings,
            toolchain,
            tags,
            files,
            root,
            tests,
            lang,
            has_own_target,
            scratch: None,
        })
    }

    /// The profile that guides the compilation of the main package in `dir`, if there is one.
    pub fn profile(&self, dir: &Path) -> Option<PathBuf> {
        match goflags::value(&self.settings, "pgo").as_deref() {
            None | Some("auto") => Some(dir.join("default.pgo")).filter(|file| self.files.kind(file).is_some()),
            Some("off" | "") => None,
            Some(file) => Some(paths::absolute(&self.dir, file)),
        }
    }

    /// The file that serves as go.mod for the main module in `dir`.
    pub fn module_file(&self, dir: &Path) -> PathBuf {
        self.flags.modfile.as_ref().map_or_else(|| dir.join("go.mod"), |file| paths::absolute(&self.dir, file))
    }

    /// Makes `-modfile` name a copy of go.mod, so that the go command leaves the user's alone.
    pub fn switch_to_module_file_copy(&mut self) -> Result<(), Error> {
        let Some(RootFile::Module(dir)) = &self.root else { return Ok(()) };
        let original = self.module_file(dir);
        let scratch = go_command::scratch_directory()?;
        let copy = scratch.path().join("go.mod");
        for extension in ["mod", "sum"] {
            let contents = self.files.read(&original.with_extension(extension)).unwrap_or_default();
            go_command::write_scratch(&copy.with_extension(extension), &contents)?;
        }
        (self.flags.modfile, self.scratch) = (Some(copy), Some(scratch));
        Ok(())
    }
}

/// Like go, prefers the shell's spelling of the current directory, which keeps symbolic links.
pub(crate) fn working_directory(dir: &Path) -> Result<PathBuf, Error> {
    let mut base = PathBuf::new();
    if !dir.is_absolute() {
        base = std::env::current_dir().map_err(|error| Error::unreadable(Path::new("."), &error))?;
        let is_same = |spelled: &PathBuf| {
            *spelled != base && spelled.is_absolute() && spelled.canonicalize().is_ok_and(|real| real == base)
        };
        base = std::env::var_os("PWD").map(PathBuf::from).filter(is_same).unwrap_or(base);
    }
    let dir = paths::absolute(&base, dir);
    if dir.is_dir() { Ok(dir) } else { Err(Error::new(format!("{} is not a directory", dir.display()))) }
}

pub(crate) fn find_root(
    settings: &Settings,
    files: &Files,
    dir: &Path,
    goroot: Option<&Path>,
) -> Result<Option<RootFile>, Error> {
    if settings.get("GO111MODULE") == "off" {
        return Ok(None);
    }
    let workspace = match settings.get("GOWORK").as_str() {
        "off" => None,
        "" | "auto" => (dir.ancestors().take_while(|&dir| Some(dir) != goroot))
            .map(|dir| dir.join("go.work"))
            .find(|file| files.is_file(file)),
        file if Path::new(file).is_absolute() => Some(paths::absolute(dir, file)),
        _ => return Err(Error::new("invalid GOWORK: not an absolute path; unset it, or set it to off")),
    };
    Ok(workspace
        .map(RootFile::Workspace)
        .or_else(|| enclosing_module(files, dir).map(|dir| RootFile::Module(dir.into()))))
}

/// The nearest directory with a go.mod, from `dir` upwards.
pub(crate) fn enclosing_module<'a>(files: &Files, dir: &'a Path) -> Option<&'a Path> {
    let nearest = dir.ancestors().find(|dir| files.is_file(&dir.join("go.mod")));
    // A stray go.mod in the temporary directory would capture every experiment made there.
    nearest.filter(|&module| module != std::env::temp_dir())
}
