//! Finds the Go installation that the go command would use, and reads facts about it.
//!
//! Ports, built-in defaults and GODEBUG settings come from tables in the installation's own
//! source, so they are right for patched distributions and for releases yet to come.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::OnceLock;

use super::{Settings, Target, go_command};
use crate::{Error, GoVersion, paths};

const OLDEST_RELEASE: u32 = 22;
pub(super) const NEWEST_RELEASE: u32 = 27;
/// The release that code is held to when no Go is installed.
const ASSUMED_RELEASE: u32 = 26;

/// A Go installation, or the lack of one.
pub struct Toolchain {
    root: Option<PathBuf>,
    /// The `src` directory of `root`.
    library: Option<PathBuf>,
    name: String,
    version: GoVersion,
    host: OnceLock<Target>,
    build_defaults: OnceLock<String>,
    ports: OnceLock<Vec<Port>>,
    runtime_packages: OnceLock<Vec<String>>,
    debug_table: OnceLock<String>,
}

/// A platform that a toolchain can build for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Port {
    pub target: Target,
    pub is_first_class: bool,
    pub supports_cgo: bool,
    is_broken: bool,
}

impl Toolchain {
    /// GOROOT, unless no Go is installed.
    pub fn root(&self) -> Option<&Path> {
        self.root.as_deref()
    }

    pub fn version(&self) -> GoVersion {
        self.version
    }

    /// The platform that its go command runs on. That need not be gander's: Apple Silicon also runs an amd64 Go.
    pub fn host(&self) -> &Target {
        self.host.get_or_init(|| {
            let own = Target::host();
            let tools =
                self.root.iter().flat_map(|root| fs::read_dir(root.join("pkg").join("tool"))).flatten().flatten();
            let architecture = |tools: fs::DirEntry| {
                Some(tools.file_name().to_str()?.strip_prefix(&own.goos)?.strip_prefix('_')?.to_owned())
            };
            let goarch = tools.filter_map(architecture).min_by_key(|goarch| (*goarch != own.goarch, goarch.clone()));
            Target { goarch: goarch.unwrap_or(own.goarch), goos: own.goos }
        })
    }

    /// Whether this release came after the newest one that gander knows.
    pub fn is_newer_than_known(&self) -> bool {
        self.version.is_at_least(NEWEST_RELEASE + 1)
    }

    /// The ports of `go tool dist list`.
    pub fn ports(&self) -> impl Iterator<Item = &Port> {
        self.all_ports().iter().filter(|port| !port.is_broken)
    }

    /// The one that `go` on PATH belongs to, unless GOROOT says otherwise.
    pub(super) fn installed(settings: &Settings, dir: &Path) -> Result<Self, Error> {
        let goroot = settings.get("GOROOT");
        if !goroot.is_empty() {
            return Self::at(paths::absolute(dir, goroot));
        }
        match settings.find_program("go") {
            Some(program) => Self::of_program(&program, settings, dir),
            None => Ok(Self::new(None, String::new(), GoVersion::last_release(ASSUMED_RELEASE))),
        }
    }

    /// The toolchain to which this one hands over, given the text of go.work or go.mod.
    ///
    /// See <https://go.dev/doc/toolchain#select>.
    pub(super) fn select(self, settings: &Settings, dir: &Path, root_text: &str) -> Result<Self, Error> {
        let Some(root) = &self.root else { return Ok(self) };
        let setting = settings.get("GOTOOLCHAIN");
        let name = self.wanted_name(&setting, root_text)?;
        let selected = if name == self.name {
            self
        } else if let Some(program) = settings.find_program(&name) {
            Self::of_program(&program, settings, dir)?
        } else if setting.ends_with("path") {
            return Err(Error::new(format!("cannot find {name:?} in PATH; install it, or set GOTOOLCHAIN=auto")));
        } else if let Some(root) = downloaded(settings, &name, self.host()) {
            Self::at(root)?
        } else {
            Self::at(ask_for_root(&go_command::program(root), &name, settings, dir)?)?
        };
        if !selected.version.is_at_least(OLDEST_RELEASE) {
            let name = &selected.name;
            return Err(Error::new(format!("{name} is too old; install Go 1.{OLDEST_RELEASE} or later")));
        }
        Ok(selected)
    }

    fn wanted_name(&self, setting: &str, root_text: &str) -> Result<String, Error> {
        let invalid =
            || Error::new(format!("invalid GOTOOLCHAIN {setting:?}; use auto, local or a name like go1.26.0"));
        let (minimum, may_switch) = match setting.split_once('+') {
            None if matches!(setting, "auto" | "path") => ("local", true),
            None => (setting, false),
            Some((minimum, "auto" | "path")) => (minimum, true),
            Some(_) => return Err(invalid()),
        };
        let mut best = match minimum {
            "" | "local" => (self.version, self.name.clone()),
            name => (toolchain_version(name).ok_or_else(invalid)?, name.into()),
        };
        let named = directive(root_text, "toolchain");
        if may_switch && named != Some("default") {
            let by_name = named.and_then(|name| Some((toolchain_version(name)?, name.into())));
            let by_version = directive(root_text, "go").and_then(GoVersion::parse).map(|go| (go, go.toolchain_name()));
            for candidate in [by_name, by_version].into_iter().flatten() {
                if candidate.0 > best.0 {
                    best = candidate;
                }
            }
        }
        Ok(best.1)
    }

    fn of_program(program: &Path, settings: &Settings, dir: &Path) -> Result<Self, Error> {
        let root_above = |program: &Path| {
            let is_root = |dir: &&Path| dir.join("pkg").join("tool").is_dir();
            program.ancestors().skip(2).take(2).find(is_root).map(Path::to_path_buf)
        };
        match root_above(program).or_else(|| root_above(&dunce::canonicalize(program).ok()?)) {
            Some(root) => Self::at(root),
            // A version manager's shim: only running it shows where it leads.
            None => Self::at(ask_for_root(program, "local", settings, dir)?),
        }
    }

    fn at(root: PathBuf) -> Result<Self, Error> {
        let read = |file| fs::read_to_string(paths::below(&root, file)).ok();
        let released = || {
            let name = read("VERSION")?.split_whitespace().next()?.to_owned();
            Some((GoVersion::of_toolchain(&name)?, name))
        };
        let in_development = || {
            let minor = read("src/internal/goversion/goversion.go")?
                .lines()
                .find_map(|line| line.strip_prefix("const Version = ")?.parse().ok())?;
            Some((GoVersion::language(minor), format!("go1.{minor}")))
        };
        let Some((version, name)) = released().or_else(in_development) else {
            return Err(Error::new(format!("{} is not a Go installation; correct or unset GOROOT", root.display())));
        };
        Ok(Self::new(Some(root), name, version))
    }

    fn new(root: Option<PathBuf>, name: String, version: GoVersion) -> Self {
        let library = root.as_ref().map(|root| root.join("src"));
        let (host, build_defaults, ports, runtime_packages, debug_table) = Default::default();
        Self { root, library, name, version, host, build_defaults, ports, runtime_packages, debug_table }
    }

    /// Without an installation, there is nothing to be too old.
    pub(crate) fn is_older_than(&self, needed: GoVersion) -> bool {
        self.root.is_some() && self.version < needed
    }

    /// The directory of the standard library.
    pub(crate) fn library(&self) -> Option<&Path> {
        self.library.as_deref()
    }

    /// The import path of `dir`, if that is in the standard library.
    pub(crate) fn import_path_of(&self, dir: &Path) -> Option<String> {
        let library = self.library()?;
        let through_links = || paths::relative_to(&library.canonicalize().ok()?, &dir.canonicalize().ok()?);
        paths::relative_to(library, dir).or_else(through_links)
    }

    /// Empty if there is no such file.
    pub(super) fn source(&self, file: &str) -> String {
        self.library().and_then(|library| fs::read_to_string(paths::below(library, file)).ok()).unwrap_or_default()
    }

    /// The value that `setting` was given when the toolchain was built.
    pub(super) fn built_in(&self, setting: &str) -> Option<&str> {
        let text = self.build_defaults.get_or_init(|| {
            let cgo = if self.version.is_at_least(25) { String::new() } else { self.source("go/build/zcgo.go") };
            self.source("internal/buildcfg/zbootstrap.go") + &cgo
        });
        let value = text.lines().find_map(|line| {
            let (name, value) = line.strip_prefix("const ")?.split_once(" = ")?;
            (name.get("default".len()..)? == setting).then_some(value)
        });
        value?.strip_prefix(['`', '"'])?.strip_suffix(['`', '"']).filter(|value| !value.is_empty())
    }

    /// The C compiler that cgo runs for `target` unless CC is set.
    pub(super) fn default_c_compiler(&self, target: &Target) -> Option<String> {
        let text = self.source("cmd/go/internal/cfg/zdefaultcc.go");
        let function = text.split("\nfunc ").find(|function| function.starts_with("DefaultCC("))?;
        let cases = [format!("\"{target}\""), format!("\"{}\"", target.goos)];
        let start = cases.iter().find_map(|case| function.find(case)).or_else(|| function.rfind("return"))?;
        Some(function[start..].split_once("return \"")?.1.split_once('"')?.0.into())
    }

    pub(super) fn all_ports(&self) -> &[Port] {
        let port = |line: &str| {
            let (key, facts) = line.split_once("}:")?;
            let mut names = string_literals(key).map(String::from);
            Some(Port {
                target: Target { goos: names.next()?, goarch: names.next()? },
                is_first_class: facts.contains("FirstClass: true"),
                supports_cgo: facts.contains("CgoSupported: true"),
                is_broken: facts.contains("Broken: true"),
            })
        };
        self.ports.get_or_init(|| self.source("internal/platform/zosarch.go").lines().filter_map(port).collect())
    }

    /// Whether the compiler treats this standard package as part of the runtime.
    pub(crate) fn is_runtime_package(&self, import_path: &str) -> bool {
        let read = || {
            let text = self.source("cmd/internal/objabi/pkgspecial.go");
            let list = text.lines().skip_while(|line| !line.starts_with("var runtimePkgs"));
            list.take_while(|&line| line != "}").flat_map(string_literals).map(String::from).collect()
        };
        (import_path.starts_with("runtime") || import_path.starts_with("internal/"))
            && self.runtime_packages.get_or_init(read).iter().any(|path| path == import_path)
    }

    /// Checks `key=value` as go does for a `verb` in go.mod or in a Go file.
    pub(crate) fn check_debug_setting(&self, verb: &str, key: &str, value: &str) -> Result<(), String> {
        for (part, text) in [("key", key), ("value", value)] {
            if let Some(found) = text.chars().find(|c| matches!(c, ' ' | '\t' | ',')) {
                return Err(format!("{part} contains {}", if found == ',' { "comma" } else { "space" }));
            }
        }
        if key == "default" {
            return match value.strip_prefix("go").and_then(GoVersion::parse) {
                None => Err("value for default= must be goVERSION".into()),
                Some(go) if go > self.version => {
                    Err(format!("default={value} too new (toolchain is go{})", self.version))
                }
                Some(_) => Ok(()),
            };
        }
        let key = paths::quoted(key);
        let table = self.debug_table.get_or_init(|| self.source("internal/godebugs/table.go"));
        let row = table.lines().find_map(|line| line.trim_start().strip_prefix("{Name: ")?.strip_prefix(&key));
        let Some(row) = row else {
            return if table.is_empty() { Ok(()) } else { Err(format!("unknown {verb} {key}")) };
        };
        let Some((_, removal)) = row.split_once("Removed: ") else { return Ok(()) };
        // From 1.27 on, a removed setting may stay unless it asks for the behaviour that is gone.
        if self.version.is_at_least(27) && !string_literals(removal).any(|old| old == value) {
            return Ok(());
        }
        let minor = removal.split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
        Err(format!("use of removed {verb} {key}, see https://go.dev/doc/godebug#go-1{minor}"))
    }
}

/// The contents of the double-quoted strings in `line`, which have no escapes.
fn string_literals(line: &str) -> impl Iterator<Item = &str> {
    line.split('"').skip(1).step_by(2)
}

/// A name with a separator would let go.mod choose any program to run.
fn toolchain_version(name: &str) -> Option<GoVersion> {
    GoVersion::of_toolchain(name).filter(|_| !name.contains(['/', '\\']))
}

/// Finds a line without parsing the file, whose syntax may be a newer toolchain's.
fn directive<'a>(text: &'a str, verb: &str) -> Option<&'a str> {
    let rest = text.lines().find_map(|line| line.trim_start().strip_prefix(verb)?.strip_prefix([' ', '\t']))?;
    Some(rest.split_once("//").map_or(rest, |(value, _)| value).trim())
}

fn downloaded(settings: &Settings, name: &str, Target { goos, goarch }: &Target) -> Option<PathBuf> {
    let (cache, version) = (settings.module_cache()?, format!("v0.0.1-{name}.{goos}-{goarch}"));
    let root = paths::below(&cache, &format!("golang.org/toolchain@{version}"));
    let unfinished = paths::below(&cache, &format!("cache/download/golang.org/toolchain/@v/{version}.partial"));
    (root.is_dir() && !unfinished.exists()).then_some(root)
}

/// Asks `program` where the toolchain `name` is, which downloads it if need be.
fn ask_for_root(program: &Path, name: &str, settings: &Settings, dir: &Path) -> Result<PathBuf, Error> {
    let mut command = settings.command(program, dir);
    command.args(["env", "GOROOT"]).env("GOTOOLCHAIN", name).stderr(Stdio::inherit());
    let output = go_command::run(&mut command)?;
    match String::from_utf8_lossy(&output.stdout).trim() {
        root if output.status.success() && !root.is_empty() => Ok(root.into()),
        _ if name == "local" => Err(Error::new(format!("`{} env GOROOT` failed; set GOROOT", program.display()))),
        _ => Err(Error::new(format!("cannot download {name}; check the network and GOPROXY, or install it yourself"))),
    }
}
