//! What a rule can ask, beside what nodes and types tell it.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::sync::Arc;

use better_any::{Tid, TidExt};
use rustc_hash::FxHashMap;

use super::summary::{Answer, Question, Solver};
use super::{Analyzer, Companion, Found, Rule};
use crate::{Edit, Fault, File, Package, Unit, Variant, fix};

/// Lets [`Cx::memo`] keep a type, which may borrow from the file: `gander::memo!(Functions<'p>);`
#[macro_export]
macro_rules! memo {
    ($name:ident $(<$lifetime:lifetime>)?) => {
        $crate::analysis::better_any::tid!($name $(<$lifetime>)?);
    };
}

/// The surroundings of a rule, or of a summary, at work on one file or package.
pub struct Cx<'p> {
    pub(super) analyzer: &'p Analyzer<'p>,
    package: Package<'p>,
    pub(super) file: Option<File<'p>>,
    /// Present while a summary is being computed.
    pub(super) solver: Option<&'p Solver>,
    pub(super) rule: Cell<Option<&'static Rule>>,
    pub(super) found: RefCell<Found>,
    /// The summaries that were asked for here.
    pub(super) answers: RefCell<FxHashMap<Question, Answer>>,
    /// Rules that have panicked here, and are not called again.
    failed: RefCell<Vec<&'static Rule>>,
    memos: boxcar::Vec<Box<dyn Tid<'p>>>,
    /// Packages that [`Self::qualified`] has named, but that the file does not import: `time.`, and the edit.
    missing_imports: RefCell<Vec<(String, Edit)>>,
}

impl<'p> Cx<'p> {
    pub(super) fn new(analyzer: &'p Analyzer<'p>, package: Package<'p>, file: Option<File<'p>>) -> Self {
        let (rule, found, answers, failed, memos, missing_imports) = Default::default();
        Cx { analyzer, package, file, solver: None, rule, found, answers, failed, memos, missing_imports }
    }

    pub fn package(&self) -> Package<'p> {
        self.package
    }

    /// The file at hand. It panics in a rule about packages, and in a summary without a body.
    pub fn file(&self) -> File<'p> {
        self.file.expect("no single file is at hand")
    }

    /// The package's directory, module and variant.
    pub fn unit(&self) -> Unit<'p> {
        self.package.unit().expect("only packages with files are analysed")
    }

    /// The minor number of the toolchain's Go release. For the version of the language, see [`File::go_version`].
    pub fn release(&self) -> u32 {
        self.package.program().toolchain().version().minor()
    }

    /// The files in the package's directory that the type checker never sees, sorted by name. An external test has none.
    /// Only rules on [`declarations`](super::declarations) or [`packages`](super::packages) may ask.
    pub fn companions(&self) -> Vec<Companion> {
        assert!(self.file.is_none(), "the cache ties only rules about packages to their other files");
        if self.unit().variant() == Variant::ExternalTest {
            return Vec::new();
        }
        self.analyzer.engine.graph.companions(self.unit().id)
    }

    /// The text of a [companion](Self::companions), unless it cannot be read.
    pub fn read(&self, file: &Companion) -> Option<Vec<u8>> {
        self.analyzer.engine.sources.read(&file.path).ok()
    }

    /// A setting of the [`Analysis`](super::Analysis).
    pub fn option(&self, name: &str) -> Option<&'p [String]> {
        self.analyzer.analysis.settings.get(name).map(Vec::as_slice)
    }

    /// A setting that is on or off.
    pub fn flag(&self, name: &str) -> Option<bool> {
        self.option(name)?.first()?.parse().ok()
    }

    /// The value of this type that rules share for the file at hand. The type needs [`memo!`](crate::memo).
    pub fn memo<T: Tid<'p>>(&self, make: impl FnOnce() -> T) -> &T {
        let known = self.memos.iter().find_map(|(_, memo)| memo.as_ref().downcast_ref());
        known.unwrap_or_else(|| {
            let index = self.memos.push(Box::new(make()));
            self.memos[index].as_ref().downcast_ref().expect("it was just stored")
        })
    }

    /// The value of this type that all threads share for the run, such as compiled settings. It must depend on
    /// nothing but the settings and the toolchain.
    pub fn shared<T: Any + Send + Sync>(&self, make: impl FnOnce() -> T) -> Arc<T> {
        struct Shared<T>(Arc<T>);
        better_any::tid! { impl<'a, T: 'static> TidAble<'a> for Shared<T> }
        self.memo(|| Shared(self.analyzer.shared(make))).0.clone()
    }

    /// How the file at hand can write a name of the package at `path`: `time.Since`, or `t.Since` after
    /// `import t "time"`. If the file lacks the import, a fix that has this text adds it.
    pub fn qualified(&self, path: &str, name: &str) -> String {
        if self.package.path() == path {
            return name.into();
        }
        let imports = self.file().declarations().take_while(|decl| decl.tag() == crate::Kind::ImportDecl);
        let names = imports.flat_map(|decl| decl.children()).filter_map(|spec| spec.children().first()?.object());
        let mut names = names.filter(|it| it.name() != "_" && it.imported().is_some_and(|it| it.path() == path));
        match names.next().map(|import| import.name()) {
            Some(".") => name.into(),
            Some(import) => format!("{import}.{name}"),
            None => {
                let prefix = format!("{}.", path.rsplit('/').next().unwrap_or(path));
                let mut missing = self.missing_imports.borrow_mut();
                if !missing.iter().any(|(known, _)| *known == prefix) {
                    missing.push((
                        prefix.clone(),
                        fix::add_import_to(&self.file().parsed().syntax, self.file().text(), path),
                    ));
                }
                prefix + name
            }
        }
    }

    pub(super) fn imports_for(&self, edits: &[Edit]) -> Vec<Edit> {
        let missing = self.missing_imports.borrow();
        let needed = missing.iter().filter(|(prefix, _)| edits.iter().any(|edit| edit.text.contains(prefix)));
        needed.map(|(_, import)| import.clone()).collect()
    }

    /// Makes `rule` the one that reports, unless it has failed.
    #[inline]
    pub(super) fn enter(&self, rule: &'static Rule) -> bool {
        self.rule.set(Some(rule));
        !self.failed.borrow().iter().any(|&failed| std::ptr::eq(failed, rule))
    }

    #[cold]
    pub(super) fn fail(&self, rule: &'static Rule, panic: Box<dyn Any + Send>) {
        self.failed.borrow_mut().push(rule);
        self.found.borrow_mut().faults.push(Fault::of_panic(self.package.path(), Some(rule), panic));
    }

    pub(super) fn finish(self) -> Found {
        Found { asked: self.answers.take().into_keys().collect(), ..self.found.take() }
    }
}
