//! What a caller decides about a load.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::environment::Build;
use crate::{DirectoryCache, Error, Target, Toolchain};

/// The inputs of [`load`](crate::load) other than its patterns.
#[derive(Clone)]
pub struct Config {
    /// Where the go command would run, as with `-C`. Other relative paths start here.
    pub dir: PathBuf,
    /// Flags from the command line. Each replaces its namesake in GOFLAGS.
    pub flags: GoFlags,
    /// Whether the matched packages come with their tests.
    pub tests: bool,
    /// A platform in place of GOOS and GOARCH. Cgo is off unless it is the host.
    pub target: Option<Target>,
    /// The N of `--lang=go1.N`: the language version of the matched packages.
    pub lang: Option<u32>,
    /// Contents that stand in for files on disk, such as an editor's unsaved buffers.
    pub overlay: Vec<(PathBuf, Arc<[u8]>)>,
    /// Variables that replace those of this process. An empty value unsets one.
    pub env: Vec<(String, OsString)>,
    /// Whether the go command may be asked to download modules and toolchains.
    /// If not, a missing module is a [`Problem`](crate::Problem) of the package that imports it.
    pub download: bool,
    /// If present, a run without patterns takes just these of the [modules](crate::module_dirs) that it finds.
    pub modules: Option<Vec<PathBuf>>,
    /// Directories already read. Clones of a `Config` share them.
    pub directories: DirectoryCache,
}

impl Config {
    /// Loads as the go command would in `dir`, with tests.
    pub fn new(dir: impl Into<PathBuf>) -> Self {
        Self {
            dir: dir.into(),
            flags: GoFlags::default(),
            tests: true,
            target: None,
            lang: None,
            overlay: Vec::new(),
            env: Vec::new(),
            download: true,
            modules: None,
            directories: DirectoryCache::default(),
        }
    }

    /// [`Self::dir`] as an absolute path, spelled as the paths of files are: through a link, if the shell came that way.
    pub fn working_directory(&self) -> Result<PathBuf, Error> {
        crate::environment::working_directory(&self.dir)
    }

    /// The toolchain that the go command would use.
    pub fn toolchain(&self) -> Result<Toolchain, Error> {
        Ok(Build::new(self)?.toolchain)
    }

    /// [`Self::flags`] together with those of GOFLAGS.
    pub fn go_flags(&self) -> Result<GoFlags, Error> {
        Ok(Build::new(self)?.flags)
    }

    /// The directory of the go.work that the go command would use, and those of its modules. Absent if it is broken.
    pub fn workspace(&self) -> Option<(PathBuf, Vec<PathBuf>)> {
        crate::module::workspace(&Build::new(self).ok()?)
    }

    /// The contents of a file as the overlay has them. `path` may be relative to [`Self::dir`].
    pub fn read(&self, path: &Path) -> Result<Vec<u8>, Error> {
        let build = Build::new(self)?;
        build.files.read(&build.dir.join(path)).map_err(|error| Error::unreadable(path, &error))
    }
}

/// The go command's build flags that bear on checking, with values as go spells them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct GoFlags {
    /// `-tags`: build tags, separated by commas or spaces.
    pub tags: Option<String>,
    /// `-mod`: `readonly`, `vendor` or `mod`.
    pub mod_mode: Option<String>,
    /// `-modfile`: a file to read in place of the main module's go.mod.
    pub modfile: Option<PathBuf>,
    /// `-overlay`: a JSON file that maps paths to the files that replace them.
    pub overlay: Option<PathBuf>,
    /// `-race`
    pub race: Option<bool>,
    /// `-msan`
    pub msan: Option<bool>,
    /// `-asan`
    pub asan: Option<bool>,
}

impl GoFlags {
    /// Takes in one flag, written `-name`, `-name=value` or with two dashes.
    /// Returns false, and changes nothing, for a flag that is not among the fields.
    pub fn set(&mut self, flag: &str) -> Result<bool, Error> {
        let Some(bare) = flag.strip_prefix("--").or_else(|| flag.strip_prefix('-')) else {
            return Err(Error::new(format!("{flag:?} is not a flag; write -name or -name=value")));
        };
        let (name, value) = bare.split_once('=').map_or((bare, None), |(name, value)| (name, Some(value)));
        let text = || value.ok_or_else(|| Error::new(format!("flag -{name} needs a value; write -{name}=VALUE")));
        let switch = || match value {
            None => Ok(true),
            Some(value) => parse_bool(value)
                .ok_or_else(|| Error::new(format!("invalid boolean value {value:?} for -{name}; use true or false"))),
        };
        match name {
            "tags" => self.tags = Some(text()?.into()),
            "mod" => self.mod_mode = Some(text()?.into()),
            "modfile" => self.modfile = Some(text()?.into()),
            "overlay" => self.overlay = Some(text()?.into()),
            "race" => self.race = Some(switch()?),
            "msan" => self.msan = Some(switch()?),
            "asan" => self.asan = Some(switch()?),
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// These flags, with those of `goflags` wherever they say nothing.
    pub(crate) fn over(&self, goflags: &str) -> Result<Self, Error> {
        let mut defaults = Self::default();
        let in_goflags = |error| Error::new(format!("parsing $GOFLAGS: {error}"));
        for flag in split_quoted(goflags).map_err(in_goflags)? {
            defaults.set(flag).map_err(in_goflags)?;
        }
        let named = |path: &PathBuf| !path.as_os_str().is_empty();
        Ok(Self {
            tags: self.tags.clone().or(defaults.tags),
            mod_mode: self.mod_mode.clone().or(defaults.mod_mode),
            modfile: self.modfile.clone().or(defaults.modfile).filter(named),
            overlay: self.overlay.clone().or(defaults.overlay).filter(named),
            race: self.race.or(defaults.race),
            msan: self.msan.or(defaults.msan),
            asan: self.asan.or(defaults.asan),
        })
    }

    pub(crate) fn tag_list(&self) -> Result<Vec<&str>, Error> {
        let tags = self.tags.as_deref().unwrap_or_default();
        match (tags.contains([' ', '\'']), tags.contains(',')) {
            (true, true) => Err(Error::new("-tags space-separated list contains comma; use commas alone")),
            (true, false) => split_quoted(tags).map_err(|error| Error::new(format!("parsing -tags: {error}"))),
            (false, _) => Ok(tags.split(',').filter(|tag| !tag.is_empty()).collect()),
        }
    }

    /// These flags with further build tags.
    pub fn with_tags(&self, tags: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, Error> {
        let given = self.tag_list()?.into_iter().map(String::from);
        let all: Vec<_> = given.chain(tags.into_iter().map(|tag| tag.as_ref().into())).collect();
        Ok(Self { tags: Some(all.join(",")), ..self.clone() })
    }

    /// The name of each instrumenting flag, which is also its build tag, and its setting.
    pub(crate) fn sanitizers(&self) -> [(&'static str, Option<bool>); 3] {
        [("race", self.race), ("msan", self.msan), ("asan", self.asan)]
    }
}

pub(crate) fn parse_bool(text: &str) -> Option<bool> {
    match text {
        "1" | "t" | "T" | "true" | "True" | "TRUE" => Some(true),
        "0" | "f" | "F" | "false" | "False" | "FALSE" => Some(false),
        _ => None,
    }
}

/// Splits at white space. A field may stand in quotes, inside which nothing is escaped.
pub(crate) fn split_quoted(text: &str) -> Result<Vec<&str>, Error> {
    let mut fields = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let (field, after) = match first {
            '"' | '\'' => {
                rest[1..].split_once(first).ok_or_else(|| Error::new(format!("unterminated {first} string")))?
            }
            _ => rest.split_once(char::is_whitespace).unwrap_or((rest, "")),
        };
        fields.push(field);
        rest = after.trim_start();
    }
    Ok(fields)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_command_line_replaces_goflags() {
        let given = GoFlags { tags: Some("c".into()), ..GoFlags::default() };
        let flags = given.over("-tags=a,b '-ldflags=-s -w' --race -mod=vendor").unwrap();
        assert_eq!(flags.tag_list().unwrap(), ["c"]);
        assert_eq!((flags.race, flags.mod_mode.as_deref()), (Some(true), Some("vendor")));
    }

    #[test]
    fn tags_have_one_kind_of_separator() {
        assert!(GoFlags { tags: Some("a b,c".into()), ..GoFlags::default() }.tag_list().is_err());
    }

    #[test]
    fn malformed_goflags_are_refused() {
        for goflags in ["tags=a", "-tags", "-race=maybe", "'-tags=a"] {
            assert!(GoFlags::default().over(goflags).is_err(), "{goflags}");
        }
    }
}
