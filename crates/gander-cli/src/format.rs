//! `gander fmt`.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::{fs, path};

use anyhow::{Context, Result, bail};
use gander::Config;
use gander::fix::{replace_file, unified_diff};
use gander::format::{self, Formatter, Style};
use gander_lint::golangci::{ConfigFile, Formatting};
use rayon::prelude::*;

use crate::Failure;
use crate::report::{self, escape};

/// After these, the errors in a file are mostly consequences.
const MOST_ERRORS_PER_FILE: usize = 10;

#[derive(clap::Args)]
pub struct Fmt {
    /// Write nothing, list the files that would change, and fail if there are any
    #[arg(long)]
    check: bool,
    /// The same, but show the changes as a unified diff
    #[arg(long)]
    diff: bool,
    /// Simplify code, as gofmt -s does
    #[arg(short, long)]
    simplify: bool,
    /// Add, remove and group imports, as goimports does
    #[arg(long)]
    imports: bool,
    /// Put imports with these prefixes in a last group; implies --imports
    #[arg(long, value_name = "PREFIX", value_delimiter = ',')]
    local: Vec<String>,
    /// Apply the stricter rules of gofumpt
    #[arg(long)]
    gofumpt: bool,
    /// The file whose text is on standard input; it need not exist
    #[arg(long, value_name = "FILE")]
    stdin_path: Option<PathBuf>,
    /// Accepted as by the other commands; formatting remembers nothing
    #[arg(long)]
    no_cache: bool,
    /// Files and folders, or - for standard input [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
}

/// A file to format.
struct Input {
    /// As the user would write it.
    name: PathBuf,
    path: PathBuf,
    /// It was asked for by name, and not found below a folder.
    is_named: bool,
    /// What its project's configuration says, unless an option replaces that.
    formatting: Option<Arc<Formatting>>,
}

/// What there is to say about a file.
#[derive(Default)]
struct Outcome {
    output: Vec<u8>,
    complaints: String,
    failure: Option<Failure>,
}

impl Fmt {
    pub fn run(self, config: &Config) -> Result<ExitCode> {
        let dir = dunce::canonicalize(&config.dir).with_context(|| format!("cannot enter {}", config.dir.display()))?;
        let (formatter, style) = (Formatter::new(config), self.style());
        let mut run = Run { options: &self, formatter, style, dir, configurations: HashMap::new() };
        let outcomes = match &self.paths[..] {
            [only] if only == "-" => vec![run.standard_input()?],
            [] if self.stdin_path.is_some() => vec![run.standard_input()?],
            paths if self.stdin_path.is_some() || paths.iter().any(|path| path == "-") => {
                bail!("standard input cannot be formatted together with files")
            }
            _ => run.inputs(config)?.par_iter().with_max_len(8).map(|input| run.file(input)).collect(),
        };
        let lacking: BTreeSet<_> = run.configurations.values().flatten().flat_map(|it| it.lacking.clone()).collect();
        if !lacking.is_empty() {
            report::remark(format_args!("formatters that gander lacks: {}", Vec::from_iter(lacking).join(", ")));
        }
        let write = if self.diff { report::write_diff } else { |out: &mut dyn Write, text: &[u8]| out.write_all(text) };
        report::to_standard_output(|out| outcomes.iter().try_for_each(|outcome| write(out, &outcome.output)))?;
        _ = io::stderr().write_all(outcomes.iter().map(|outcome| &*outcome.complaints).collect::<String>().as_bytes());
        let worst = outcomes.iter().filter_map(|outcome| outcome.failure).max_by_key(|&failure| failure as u8);
        Ok(worst.map_or(ExitCode::SUCCESS, ExitCode::from))
    }

    fn style(&self) -> Style {
        let local_prefixes: Vec<_> = self.local.iter().filter(|prefix| !prefix.is_empty()).cloned().collect();
        let imports = self.imports || !self.local.is_empty();
        Style { simplify: self.simplify, imports, local_prefixes, gofumpt: self.gofumpt, ..Style::default() }
    }
}

type Formattings = HashMap<PathBuf, Option<Arc<Formatting>>>;

struct Run<'a> {
    options: &'a Fmt,
    formatter: Formatter,
    style: Style,
    /// The working directory. Absolute.
    dir: PathBuf,
    /// By the path of the file.
    configurations: Formattings,
}

impl Run<'_> {
    /// Sorted, and each once.
    fn inputs(&mut self, config: &Config) -> Result<Vec<Input>> {
        let here = [PathBuf::from(".")];
        let mut inputs = Vec::new();
        for written in if self.options.paths.is_empty() { &here } else { &self.options.paths[..] } {
            let name = written.parent().filter(|_| written.ends_with("...")).unwrap_or(written);
            let name = name.strip_prefix(".").unwrap_or(name);
            let real = dunce::canonicalize(self.dir.join(name))
                .with_context(|| format!("cannot find {}", written.display()))?;
            if !real.is_dir() {
                inputs.push(self.named(name)?);
                continue;
            }
            let mut by_dir = HashMap::from([(real.clone(), self.formatting(&real)?)]);
            for path in gander::go_files(config, &real)? {
                let formatting = self.formatting_below(path.parent().unwrap_or(&real), &mut by_dir)?;
                let name = name.join(path.strip_prefix(&real).unwrap_or(&path));
                inputs.push(Input { name, path, is_named: false, formatting });
            }
        }
        inputs.sort_by(|a, b| (a.path.as_os_str(), !a.is_named).cmp(&(b.path.as_os_str(), !b.is_named)));
        inputs.dedup_by(|a, b| a.path.as_os_str() == b.path.as_os_str());
        Ok(inputs)
    }

    fn named(&mut self, name: &Path) -> Result<Input> {
        let path = in_real_dir(&self.dir.join(name));
        let formatting = self.formatting(path.parent().unwrap_or(&path))?;
        Ok(Input { name: name.into(), path, is_named: true, formatting })
    }

    fn formatting(&mut self, dir: &Path) -> Result<Option<Arc<Formatting>>> {
        let Some(path) = (self.style == Style::default()).then(|| ConfigFile::locate(dir)).flatten() else {
            return Ok(None);
        };
        if !self.configurations.contains_key(&path) {
            self.configurations.insert(path.clone(), Formatting::find(dir)?.map(Arc::new));
        }
        Ok(self.configurations[&path].clone())
    }

    /// A nested module may have a configuration of its own. `known` has the directory at the top.
    fn formatting_below(&mut self, dir: &Path, known: &mut Formattings) -> Result<Option<Arc<Formatting>>> {
        if let Some(formatting) = known.get(dir) {
            return Ok(formatting.clone());
        }
        let formatting = match dir.parent() {
            Some(parent) if !dir.join("go.mod").is_file() => self.formatting_below(parent, known)?,
            _ => self.formatting(dir)?,
        };
        known.insert(dir.into(), formatting.clone());
        Ok(formatting)
    }

    fn standard_input(&mut self) -> Result<Outcome> {
        let mut text = Vec::new();
        io::stdin().read_to_end(&mut text).context("cannot read standard input")?;
        let name = self.options.stdin_path.clone().unwrap_or_else(|| "<standard input>".into());
        let input = self.named(&name)?;
        Ok(self.format(&input, &text, |formatted| Outcome { output: formatted.into(), ..Outcome::default() }))
    }

    fn file(&self, input: &Input) -> Outcome {
        let failed = |verb: &str, error: io::Error| Outcome {
            complaints: format!("gander: cannot {verb} {}: {error}\n", input.shown()),
            failure: Some(Failure::NotCarriedOut),
            ..Outcome::default()
        };
        match fs::read(&input.path) {
            Ok(text) => {
                self.format(input, &text, |formatted| match replace_file(&input.path, &text, formatted.as_bytes()) {
                    Ok(()) => Outcome::default(),
                    Err(error) => failed("write", error),
                })
            }
            Err(error) => failed("read", error),
        }
    }

    /// Gives the formatted text to `deliver`, unless it is only to be compared.
    fn format(&self, input: &Input, text: &[u8], deliver: impl FnOnce(String) -> Outcome) -> Outcome {
        if !input.is_named && input.formatting.as_ref().is_some_and(|it| it.excludes(&input.path, text)) {
            return Outcome::default();
        }
        // gofumpt holds generated files to its rules only if they are named.
        let is_exempt = self.style.gofumpt && !input.is_named && gander::is_generated(text);
        let milder = is_exempt.then(|| Style { gofumpt: false, ..self.style.clone() });
        let style = input.formatting.as_ref().map(|it| &it.style).or(milder.as_ref()).unwrap_or(&self.style);
        let failure = Some(Failure::ErrorsInCode);
        match self.formatter.format(&input.path, text, style) {
            Err(error) => Outcome { complaints: complaints(input, text, &error), failure, ..Outcome::default() },
            Ok(formatted) if !self.options.check && !self.options.diff => deliver(formatted),
            Ok(formatted) if formatted.as_bytes() == text => Outcome::default(),
            Ok(formatted) if self.options.diff => {
                let relative = input.path.strip_prefix(&self.dir).unwrap_or(&input.name);
                let name = relative.to_string_lossy().replace(path::MAIN_SEPARATOR, "/");
                Outcome { output: unified_diff(&name, text, formatted.as_bytes()), failure, ..Outcome::default() }
            }
            Ok(_) => Outcome { output: (input.shown() + "\n").into(), failure, ..Outcome::default() },
        }
    }
}

impl Input {
    fn shown(&self) -> String {
        escape::plain(&self.name.to_string_lossy())
    }
}

/// Resolves `..` and links in the directory of a file, which decides what module the file is in.
fn in_real_dir(path: &Path) -> PathBuf {
    let resolved =
        path.parent().zip(path.file_name()).map(|(dir, name)| Ok::<_, io::Error>(dunce::canonicalize(dir)?.join(name)));
    resolved.and_then(Result::ok).unwrap_or_else(|| path.into())
}

/// One line for each line of the file that has errors.
fn complaints(input: &Input, text: &[u8], error: &format::Error) -> String {
    let mut errors = error.located(text);
    errors.dedup_by_key(|(line, ..)| *line);
    let name = input.shown();
    if errors.is_empty() {
        return format!("{name}: {error}\n");
    }
    let errors = errors.into_iter().take(MOST_ERRORS_PER_FILE);
    errors.map(|(line, column, message)| format!("{name}:{line}:{column}: {}\n", escape::plain(message))).collect()
}
