//! Formatting, as gofmt, goimports and gofumpt do.
//!
//! [`format`] needs nothing but a text. A [`Formatter`] also knows where a file is: it follows the toolchain and the
//! go.mod of that module, and can mend imports.
//!
//! ```
//! use gander::format::{Options, format};
//!
//! assert_eq!(format(b"package p;var x=[]int{ 1,2 }", &Options::default())?, "package p\n\nvar x = []int{1, 2}\n");
//! # Ok::<(), gander::format::Error>(())
//! ```

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use gander_fmt::{Error, Gofumpt, Options, format, organize_imports};
use gander_modules::Memo;

use crate::Config;
use crate::imports::Chooser;

/// What to do beyond plain gofmt, which is the default.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Style {
    /// As `gofmt -s`.
    pub simplify: bool,
    /// As goimports: add, remove and group imports.
    pub imports: bool,
    /// As `goimports -local`: imports with these prefixes form the last group.
    pub local_prefixes: Vec<String>,
    pub gofumpt: bool,
    /// As `gofumpt -extra`.
    pub extra_rules: bool,
    /// As `gofumpt -modpath`, in place of that in go.mod.
    pub module_path: Option<String>,
}

/// Formats files in any number of modules, on any thread. It remembers what it reads of other files, so make a new
/// one when those have changed.
pub struct Formatter {
    config: Config,
    /// By directory. All those of one module share theirs.
    modules: Memo<PathBuf, Arc<Module>>,
}

/// What formatting needs of a module. With no go.mod, or no usable Go, there are defaults.
struct Module {
    release: u32,
    gofumpt: Gofumpt,
    chooser: Option<Chooser>,
}

impl Formatter {
    pub fn new(config: &Config) -> Formatter {
        Formatter { config: config.clone(), modules: Memo::default() }
    }

    /// Formats `text` as the contents of the file at the absolute `path`, which need not exist.
    pub fn format(&self, path: &Path, text: &[u8], style: &Style) -> Result<String, Error> {
        let module = self.module(path.parent().unwrap_or(path));
        let gofumpt = style.gofumpt.then(|| Gofumpt {
            module_path: style.module_path.clone().unwrap_or_else(|| module.gofumpt.module_path.clone()),
            extra_rules: style.extra_rules,
            ..module.gofumpt
        });
        let options = Options { release: module.release, simplify: style.simplify, gofumpt };
        if !style.imports {
            return format(text, &options);
        }
        let changes = module.chooser.as_ref().map(|chooser| chooser.changes(path, text)).unwrap_or_default();
        let organized = organize_imports(text, &changes, &style.local_prefixes, module.release)?;
        if style.simplify || style.gofumpt { format(organized.as_bytes(), &options) } else { Ok(organized) }
    }

    fn module(&self, dir: &Path) -> Arc<Module> {
        self.modules.get(dir, || match dir.parent() {
            Some(parent) if !dir.join("go.mod").is_file() => self.module(parent),
            _ => Arc::new(Module::new(&self.config, dir)),
        })
    }
}

impl Module {
    fn new(config: &Config, dir: &Path) -> Module {
        let chooser = Chooser::new(config, dir).ok();
        let catalog = chooser.as_ref().map(Chooser::catalog);
        let release = catalog.map_or(Options::default().release, |catalog| catalog.toolchain().version().minor());
        let gofumpt = catalog.and_then(|catalog| catalog.module_of(dir));
        let gofumpt =
            gofumpt.map(|(_, module_path, go)| Gofumpt { language: go.minor(), module_path, extra_rules: false });
        Module { release, gofumpt: gofumpt.unwrap_or_default(), chooser }
    }
}
