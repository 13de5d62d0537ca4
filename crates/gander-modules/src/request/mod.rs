//! Turns a command line into loads, each of which the go command could do from some directory.
//!
//! | The command line has | Which is loaded |
//! |---|---|
//! | No pattern | Every module in and below the working directory (`tree`, `git`) |
//! | A directory of another module | From inside that module |
//! | A file | The package that holds it, or else the file alone (`home`) |
//! | Any other pattern | From the working directory, as go does |
//!
//! The members of a workspace have one build list, and so share a load.

mod git;
mod home;
mod plan;
mod tree;

use std::fmt;
use std::path::{Path, PathBuf};

pub use home::{Home, home};
pub use tree::{go_files, module_dirs};

use crate::environment::Build;
use crate::graph::patterns::Patterns;
use crate::{Config, Error, Graph, Target};

/// Some packages, and the directory and settings with which to load them.
pub struct Request {
    config: Config,
    dir: PathBuf,
    /// For messages: `dir` as the user would write it, or a file that stands alone.
    name: String,
    patterns: Patterns,
}

impl Request {
    /// Its [`Config::dir`] is the user's, wherever the packages are.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// Where the go command would run.
    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// [`Self::dir`] as the user would write it, or a file that stands alone.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn toolchain(&self) -> Result<crate::Toolchain, Error> {
        Ok(Build::at(&self.config, Some(&self.dir))?.toolchain)
    }

    pub fn load(&self) -> Result<Graph, Error> {
        crate::load_in(Build::at(&self.config, Some(&self.dir))?, &self.patterns)
    }

    pub fn load_for(&self, target: &Target) -> Result<Graph, Error> {
        let config = Config { target: Some(target.clone()), ..self.config.clone() };
        crate::load_in(Build::at(&config, Some(&self.dir))?, &self.patterns)
    }

    /// Says that this request could not be carried out.
    pub fn unchecked(&self, error: Error) -> Unchecked {
        Unchecked { name: self.name.clone(), error }
    }
}

/// A module or a file that could not be checked, in a run that had others.
#[derive(Clone, Debug)]
pub struct Unchecked {
    /// Its path, from the working directory if it is below that.
    pub name: String,
    pub error: Error,
}

impl fmt::Display for Unchecked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} was not checked: {}", self.name, self.error)
    }
}

/// The result of [`load_selected`].
pub struct Loads<T> {
    pub loaded: Vec<(Request, T)>,
    pub unchecked: Vec<Unchecked>,
    /// What the user should know about the selection. Each graph has its own warnings besides.
    pub warnings: Vec<String>,
}

/// Selects code as gander's commands do, and calls `load` for each request that this takes.
///
/// A request that fails does not stop the others. It is an error if it is the only one, or if none matches a package.
pub fn load_selected<T>(
    config: &Config,
    patterns: &[impl AsRef<str>],
    load: impl Fn(&Request) -> Result<T, Error>,
) -> Result<Loads<T>, Error> {
    let plan::Plan { requests, mut unchecked, mut warnings } =
        plan::make(config, &Vec::from_iter(patterns.iter().map(AsRef::as_ref)))?;
    let (mut loaded, mut first_empty, is_alone) = (Vec::new(), None, requests.len() == 1 && unchecked.is_empty());
    let mut unmatched = Vec::new();
    for request in requests {
        match load(&request) {
            Ok(result) => loaded.push((request, result)),
            Err(error) if is_alone => return Err(error.with_notes(&warnings)),
            Err(error) if error.is_empty_match() => {
                unmatched
                    .extend((!request.patterns.written.is_empty()).then(|| format!("in {}: {error}", request.name)));
                first_empty.get_or_insert(error);
            }
            Err(error) => unchecked.push(request.unchecked(error)),
        }
    }
    if let Some(error) = first_empty.filter(|_| loaded.is_empty() && unchecked.is_empty()) {
        return Err(error.with_notes(&warnings));
    }
    warnings.append(&mut unmatched);
    Ok(Loads { loaded, unchecked, warnings })
}
