//! The directives of go.mod and go.work.
//!
//! See <https://go.dev/ref/mod#go-mod-file> and <https://go.dev/ref/mod#go-work-file>.

use std::path::{Path, PathBuf};

use super::syntax::{self, Directive, string};
use super::{ModuleVersion, problem};
use crate::paths::{is_number, quoted};
use crate::source::Located;
use crate::version::Semver;
use crate::{GoVersion, Problem};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    Main,
    /// Directives that only matter in a main module, and unknown ones, are skipped.
    Dependency,
    Workspace,
}

/// A value, and the byte offset of its line.
pub(super) struct Line<T> {
    pub value: T,
    pub offset: u32,
}

pub(super) struct Replace {
    pub old: ModuleVersion,
    pub new: ModuleVersion,
}

#[derive(Default)]
pub(super) struct ModuleFile {
    pub path: PathBuf,
    pub module: Option<Located>,
    pub go: Option<Line<GoVersion>>,
    pub toolchain: Option<Located>,
    pub require: Vec<Line<ModuleVersion>>,
    pub exclude: Vec<ModuleVersion>,
    pub replace: Vec<Line<Replace>>,
    pub debug_settings: Vec<Located>,
    pub tools: Vec<Located>,
    pub ignored: Vec<String>,
    pub uses: Vec<Located>,
    /// Their check needs the module's path, which may come later.
    retracted: Vec<Located>,
    /// Every malformed line.
    pub problems: Vec<Problem>,
}

impl ModuleFile {
    /// Reads `text` as the toolchain of release 1.`release` does.
    pub fn parse(path: &Path, text: &str, dialect: Dialect, release: u32) -> Self {
        let mut file = Self { path: path.into(), ..Self::default() };
        let parsed = syntax::parse(text, |directive| {
            let outcome = match directive.block {
                None if knows(dialect, release, directive.verb) => file.add(&directive, dialect),
                Some([verb]) if knows(dialect, release, verb) && !matches!(*verb, "go" | "toolchain") => {
                    file.add(&directive, dialect)
                }
                _ if dialect == Dialect::Dependency => Ok(()),
                None => Err(format!("unknown directive: {}", directive.verb)),
                Some(head) => Err(format!("unknown block type: {}", head.join(" "))),
            };
            file.problems.extend(outcome.err().map(|message| problem(message).at(path, directive.offset as u32)));
        });
        if let Err((offset, message)) = parsed {
            file.problems = vec![problem(message).at(path, offset as u32)];
        }
        for retracted in std::mem::take(&mut file.retracted) {
            let Some(module) = &file.module else { break };
            if let Err(message) = matching_version("retract", &module.text, &retracted.text, dialect) {
                file.problems.push(file.problem_at(retracted.offset, message));
            }
        }
        file
    }

    pub fn problem_at(&self, offset: u32, message: impl Into<String>) -> Problem {
        problem(message).at(&self.path, offset)
    }

    pub fn go_version(&self) -> Option<GoVersion> {
        self.go.as_ref().map(|line| line.value)
    }

    fn add(&mut self, directive: &Directive<'_, '_>, dialect: Dialect) -> Result<(), String> {
        let (verb, offset) = (directive.verb, directive.offset as u32);
        let located = |text: &str| Located { text: text.into(), offset };
        let repeated = || Err(format!("repeated {verb} statement"));
        match (verb, directive.arguments) {
            ("go", _) if self.go.is_some() => return repeated(),
            ("toolchain", _) if self.toolchain.is_some() => return repeated(),
            ("module", _) if self.module.is_some() => return repeated(),
            ("go", [version]) => self.go = Some(Line { value: go_version(version, dialect)?, offset }),
            ("toolchain", [name]) => self.toolchain = Some(located(toolchain_name(name)?)),
            ("module", [path]) => self.module = Some(located(&string(path)?)),
            ("godebug", [setting]) if setting.contains('=') && !setting.contains(['"', '`', '\'', ',']) => {
                self.debug_settings.push(located(setting));
            }
            ("require", [path, version]) => {
                self.require.push(Line { value: module_version(verb, path, version, dialect)?, offset });
            }
            ("exclude", [path, version]) => self.exclude.push(module_version(verb, path, version, dialect)?),
            ("replace", arguments) => self.replace.push(Line { value: replace(arguments, dialect)?, offset }),
            ("retract", [version]) => self.retracted.push(located(version)),
            ("retract", ["[", low, ",", high, "]"]) => self.retracted.extend([located(low), located(high)]),
            ("tool", [path]) => self.tools.push(located(&string(path)?)),
            ("ignore", [path]) => self.ignored.push(string(path)?),
            ("use", [path]) => self.uses.push(located(&string(path)?)),
            _ => return Err(usage(verb)),
        }
        Ok(())
    }
}

fn knows(dialect: Dialect, release: u32, verb: &str) -> bool {
    match (verb, dialect) {
        ("go", _) | ("module" | "require", Dialect::Main | Dialect::Dependency) => true,
        ("ignore", Dialect::Main | Dialect::Dependency) => release >= 25,
        (_, Dialect::Dependency) => false,
        ("toolchain" | "replace", _) | ("exclude" | "retract", Dialect::Main) | ("use", Dialect::Workspace) => true,
        ("godebug", _) => release >= 23,
        ("tool", Dialect::Main) => release >= 24,
        _ => false,
    }
}

fn usage(verb: &str) -> String {
    let operands = match verb {
        "module" => "module/path",
        "godebug" => "key=value",
        "require" | "exclude" => "module/path v1.2.3",
        "replace" => {
            "module/path [v1.2.3] => other/module v1.4\n\t or replace module/path [v1.2.3] => ../local/directory"
        }
        "retract" => "v1.2.3 or retract [v1.2.3, v1.2.4]",
        "use" => "local/dir",
        _ => return format!("{verb} directive expects exactly one argument"),
    };
    format!("usage: {verb} {operands}")
}

fn go_version(word: &str, dialect: Dialect) -> Result<GoVersion, String> {
    // Published modules have all sorts of suffixes, and the go command reads past them.
    let leading = || {
        let (major, rest) = word.strip_prefix('v').unwrap_or(word).split_once('.')?;
        GoVersion::parse(&format!("{major}.{}", &rest[..rest.find(|c: char| !c.is_ascii_digit())?]))
    };
    GoVersion::parse(word)
        .or_else(|| leading().filter(|_| dialect == Dialect::Dependency))
        .ok_or_else(|| format!("invalid go version '{word}': must match format 1.23.0"))
}

fn toolchain_name(word: &str) -> Result<&str, String> {
    let is_valid = matches!(word, "default" | "go1") || word.starts_with("go1.");
    is_valid
        .then_some(word)
        .ok_or_else(|| format!("invalid toolchain version '{word}': must match format go1.23.0 or default"))
}

fn module_version(verb: &str, path: &str, version: &str, dialect: Dialect) -> Result<ModuleVersion, String> {
    let path = string(path)?;
    Ok(ModuleVersion { version: matching_version(verb, &path, version, dialect)?, path })
}

/// Reads a version of the module at `path`, whose major version it has to have.
///
/// See <https://go.dev/ref/mod#major-version-suffixes>.
fn matching_version(verb: &str, path: &str, word: &str, dialect: Dialect) -> Result<String, String> {
    let written = string(word)?;
    let invalid = |why: &str| format!("{verb} {path}: version {} invalid: {why}", quoted(&written));
    let semver = Semver::parse(&written).ok_or_else(|| invalid("must be of the form v1.2.3"))?;
    let (version, major) = (semver.canonical(), semver.major());
    if dialect == Dialect::Main && version != written {
        return Err(invalid("must be of the form v1.2.3; to update it:\n\tgo mod tidy"));
    }
    match major_suffix(path).map_err(|()| invalid(&format!("malformed module path {}", quoted(path))))? {
        None if matches!(major, "0" | "1") || semver.is_incompatible => Ok(version),
        None => Err(invalid(&format!("should be v0 or v1, not v{major}"))),
        // Early pseudo-versions of gopkg.in's v1 paths start at v0.
        Some(suffix) if suffix == major || suffix == "1" && version.starts_with("v0.0.0-") => Ok(version),
        Some(suffix) => Err(invalid(&format!("should be v{suffix}, not v{major}"))),
    }
}

/// The N of a path that ends in `/vN`, or in `.vN` at gopkg.in.
fn major_suffix(path: &str) -> Result<Option<&str>, ()> {
    if path.starts_with("gopkg.in/") {
        let (_, major) = path.strip_suffix("-unstable").unwrap_or(path).rsplit_once(".v").ok_or(())?;
        return if is_number(major) && (major == "0" || !major.starts_with('0')) { Ok(Some(major)) } else { Err(()) };
    }
    let is_numeric = |text: &&str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    match path.rsplit_once('/').and_then(|(_, last)| last.strip_prefix('v')).filter(is_numeric) {
        Some(major) if major == "1" || major.starts_with('0') || major.contains('.') => Err(()),
        major => Ok(major),
    }
}

fn replace(arguments: &[&str], dialect: Dialect) -> Result<Replace, String> {
    let (old, new) = match arguments {
        [path, "=>", new @ ..] => (ModuleVersion { path: string(path)?, version: String::new() }, new),
        [path, version, "=>", new @ ..] => (module_version("replace", path, version, dialect)?, new),
        _ => return Err(usage("replace")),
    };
    major_suffix(&old.path).map_err(|()| format!("replace {}: invalid module path", old.path))?;
    let ([path] | [path, _]) = new else { return Err(usage("replace")) };
    let path = string(path)?;
    let flaw = match (new.get(1), is_directory(&path)) {
        (Some(version), false) => return Ok(Replace { old, new: module_version("replace", &path, version, dialect)? }),
        (Some(_), true) => &format!("replacement module directory path {} cannot have version", quoted(&path)),
        (None, true) if cfg!(windows) || !path.contains('\\') => {
            return Ok(Replace { old, new: ModuleVersion { path, version: String::new() } });
        }
        (None, true) => "replacement directory appears to be Windows path (on a non-windows system)",
        (None, false) if path.contains('@') => {
            "replacement module must match format 'path version', not 'path@version'"
        }
        (None, false) => "replacement module without version must be directory path (rooted or starting with . or ..)",
    };
    Err(flaw.into())
}

/// Judged alike on all systems, since go.mod files travel between them.
fn is_directory(path: &str) -> bool {
    let first = path.split(['/', '\\']).next().unwrap_or_default();
    let has_drive = matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
    !path.is_empty() && (has_drive || matches!(first, "" | "." | ".."))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn problems(line: &str, dialect: Dialect) -> Vec<String> {
        let file = ModuleFile::parse(Path::new("go.mod"), &format!("module m\n{line}"), dialect, 26);
        file.problems.into_iter().map(|problem| problem.message).collect()
    }

    #[test]
    fn malformed_lines() {
        for (line, message) in [
            ("go 1.24 1.25", "go directive expects exactly one argument"),
            ("go v1.24", "invalid go version"),
            ("module n", "repeated module statement"),
            ("use ./x", "unknown directive: use"),
            ("go (\n1.24\n)", "unknown block type: go"),
            ("require (\na v1.0.0", "unterminated block"),
            ("require (a v1.0.0)", "usage: require"),
            ("require a/v2 v1.0.0", "should be v2, not v1"),
            ("require a/v1 v1.0.0", "malformed module path"),
            ("require a v1.0", "must be of the form v1.2.3"),
            ("require `a` v1.0.0", "cannot contain quote"),
            ("require \"a v1.0.0", "unexpected newline in string"),
            ("retract [v1.0.0, v2.0.0]", "should be v0 or v1, not v2"),
            ("replace a => b", "must be directory path"),
            ("replace a => ./b v1.0.0", "cannot have version"),
            ("replace a => \"..\\lib\"", "invalid quoted string"),
            ("/* c */", "must use // comments"),
            ("\u{feff}", "unexpected input character"),
        ] {
            assert!(matches!(&problems(line, Dialect::Main)[..], [only] if only.contains(message)), "{line}");
        }
    }

    #[test]
    fn dependencies_are_read_leniently() {
        for line in ["future x", "future (\nx\n)", "replace a", "go 1.21-pre", "require a v1.0", "retract x y"] {
            assert_eq!(problems(line, Dialect::Dependency), [""; 0], "{line}");
        }
    }
}
