//! The go command's settings: the environment, then `go env -w`, then GOROOT's go.env.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::Config;

pub(crate) struct Settings {
    overrides: Vec<(String, OsString)>,
    /// The text of the file that `go env -w` writes.
    user: String,
    /// The text of go.env.
    defaults: String,
    pub may_download: bool,
}

impl Settings {
    pub fn new(config: &Config, dir: &Path) -> Self {
        let (user, defaults) = Default::default();
        let mut settings = Self { overrides: config.env.clone(), user, defaults, may_download: config.download };
        settings.user = settings.user_file().map(|file| read(&dir.join(file))).unwrap_or_default();
        settings
    }

    pub fn read_defaults(&mut self, goroot: Option<&Path>) {
        self.defaults = goroot.map(|root| read(&root.join("go.env"))).unwrap_or_default();
    }

    /// Empty if the setting is made nowhere.
    pub fn get(&self, name: &str) -> String {
        let in_file = |text: &str| {
            text.rsplit('\n').find_map(|line| line.strip_prefix(name)?.strip_prefix('=')).map(String::from)
        };
        self.text_variable(name).or_else(|| in_file(&self.user)).or_else(|| in_file(&self.defaults)).unwrap_or_default()
    }

    /// A variable of the environment alone, unless it is empty.
    pub fn variable(&self, name: &str) -> Option<OsString> {
        let replaced = self.overrides.iter().rfind(|(key, _)| key == name).map(|(_, value)| value.clone());
        replaced.or_else(|| env::var_os(name)).filter(|value| !value.is_empty())
    }

    pub fn text_variable(&self, name: &str) -> Option<String> {
        self.variable(name).map(|value| value.to_string_lossy().into())
    }

    pub fn module_cache(&self) -> Option<PathBuf> {
        let named = |path: &PathBuf| !path.as_os_str().is_empty();
        let gopath = || env::split_paths(&self.get("GOPATH")).next().filter(named).or(Some(self.home()?.join("go")));
        Some(self.get("GOMODCACHE").into()).filter(named).or_else(|| Some(gopath()?.join("pkg").join("mod")))
    }

    /// Searches PATH. Like go, it will not run a program from a relative directory.
    pub fn find_program(&self, name: &str) -> Option<PathBuf> {
        if Path::new(name).is_absolute() {
            return Some(PathBuf::from(name)).filter(|file| is_executable(file));
        }
        let extensions: &[&str] = if cfg!(windows) { &[".exe", ".cmd", ".bat"] } else { &[""] };
        env::split_paths(&self.variable("PATH")?)
            .filter(|dir| dir.is_absolute())
            .flat_map(|dir| extensions.iter().map(move |extension| dir.join([name, extension].concat())))
            .find(|file| is_executable(file))
    }

    /// A command that runs `program` in `dir` and sees these settings.
    pub fn command(&self, program: &Path, dir: &Path) -> Command {
        let mut command = Command::new(program);
        command.current_dir(dir).env("PWD", dir).envs(self.overrides.iter().map(|(name, value)| (name, value)));
        if !self.may_download {
            command.env("GOPROXY", "off").env("GONOPROXY", "none");
        }
        command
    }

    fn home(&self) -> Option<PathBuf> {
        self.variable(if cfg!(windows) { "USERPROFILE" } else { "HOME" }).map(PathBuf::from)
    }

    /// See <https://pkg.go.dev/os#UserConfigDir>.
    fn user_file(&self) -> Option<PathBuf> {
        if let Some(file) = self.variable("GOENV") {
            return (file != "off").then(|| file.into());
        }
        let dir = match env::consts::OS {
            "windows" => self.variable("AppData")?.into(),
            "macos" => self.home()?.join("Library/Application Support"),
            _ => self.variable("XDG_CONFIG_HOME").map(PathBuf::from).or_else(|| Some(self.home()?.join(".config")))?,
        };
        Some(dir.join("go").join("env"))
    }
}

/// Empty if there is no such file.
fn read(file: &Path) -> String {
    String::from_utf8_lossy(&fs::read(file).unwrap_or_default()).into()
}

fn is_executable(file: &Path) -> bool {
    #[cfg(unix)]
    let may_run = |metadata| std::os::unix::fs::MetadataExt::mode(&metadata) & 0o111 != 0;
    #[cfg(not(unix))]
    let may_run = |_| true;
    fs::metadata(file).is_ok_and(|metadata| metadata.is_file() && may_run(metadata))
}
