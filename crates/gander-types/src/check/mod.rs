//! The rules that walk syntax.
//!
//! State is kept by how long it lives:
//!
//! - An [`Outline`] is a package's parsed declarations. It does not change.
//! - A [`Job`] is one thread's share of checking a package: its declarations, or some of its bodies.
//! - A [`Checker`] reads one declaration or one body. The modules here each add the rules of one
//!   part of the specification to it.
//!
//! A rule that fails reports why and returns [`Reported`], so that `?` adds no second message.
//!
//! A package that is only imported goes through the same rules without a job: one declaration at a
//! time, when it is first needed, and without anything that could only find errors.

/// Reports an error at a piece of syntax.
macro_rules! report {
    ($cx:expr, $at:expr, $code:ident, $($message:tt)*) => {
        $cx.report($at, $crate::Code::$code, message!($($message)*))
    };
}

mod assignment;
mod builtins;
mod builtins_unsafe;
mod call;
mod collect;
mod composite;
mod conversion;
mod cycles;
mod declarations;
mod deferred;
mod expr;
mod index;
mod infer;
mod init_order;
mod instantiate;
mod instantiation_cycles;
mod job;
mod late;
mod lone_body;
mod names;
mod operand;
mod operators;
mod outline;
mod phases;
mod portable;
mod range;
mod recent;
mod record;
mod report;
mod scope;
mod selector;
mod signature;
mod stmt;
mod switch;
mod terminating;
mod type_expr;
mod untyped;
mod validate;

use std::cell::RefCell;

pub(crate) use collect::outline_on_demand;
pub(crate) use declarations::{declare_in_order, declare_on_demand, define_on_demand};
use gander_constant::Value;
use gander_syntax::ast::{ExprId, Ident};
use gander_syntax::{Span, Tree};
pub use job::Findings;
pub(crate) use job::Job;
pub use lone_body::{LoneBody, check_lone_body};
pub(crate) use operand::Operand;
pub(crate) use outline::Outline;
pub use outline::ParsedFile;
pub use phases::{Batch, Build, Depth, PackageCheck, Plan, Report, Sharing};
pub use portable::Portable;
pub(crate) use recent::RecentNames;
use rustc_hash::FxHashMap;

use crate::model::{Members, Model, PackageId, Place, Signature, TypeId};

/// Proof that an error has been reported.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reported;

type Checked<T> = Result<T, Reported>;

/// The state of checking one declaration or one body.
struct Checker<'a> {
    m: &'a Model<'a>,
    /// Absent in a package that is only imported.
    job: Option<&'a Job<'a>>,
    package: PackageId,
    members: &'a Members,
    file: &'a outline::FileOutline,
    /// The file's tree, or that of a body which was parsed by itself.
    tree: &'a Tree,
    /// The package-level object whose initialization waits for what is referred to here.
    owner: Option<u32>,
    recording: bool,
    /// Whether an operand could have a type that is still being declared.
    wary_of_cycles: bool,
    /// A type that was found not to be such a one. The elements of a table ask about it again and again.
    last_finite: TypeId,
    scopes: scope::Scopes,
    context: Context<'a>,
    /// Constants that do not fit in an operand.
    values: Vec<Value>,
    untyped: FxHashMap<ExprId, untyped::Unsettled>,
    /// Bodies of function literals that wait for the end of a local type declaration.
    waiting: Vec<job::Body>,
    /// The operands that errors were reported at.
    blamed: RefCell<Vec<Operand>>,
    depth: u32,
}

/// What changes on entering a function body.
#[derive(Default)]
struct Context<'a> {
    function: Option<&'a Signature>,
    iota: Option<i32>,
    /// A constant that repeats an earlier expression gets the errors in that expression.
    repeating: Option<Ident>,
    /// The variable or type that is being declared, which is blamed for a type that is too large.
    subject: Option<Span>,
    in_type_params: bool,
    in_local_type: bool,
    /// Set by calls and receives, which keep `len` of an array from being constant.
    has_effect: bool,
    /// Whether the compiler may drop the code at hand unseen, say after a constant condition.
    prunable: bool,
    /// Calls of the built-in `panic`, in the order in which they end.
    panics: Vec<ExprId>,
    /// While recording: each label, and whether that is where it is declared.
    labels: Vec<(Ident, bool)>,
}

impl<'a> Checker<'a> {
    fn new(m: &'a Model<'a>, package: PackageId, file: &'a outline::FileOutline, owner: Option<u32>) -> Self {
        let job = m.job.filter(|job| job.package == package);
        Checker {
            m,
            job,
            package,
            members: m.members(package),
            file,
            tree: &file.parsed.syntax.tree,
            owner,
            recording: job.is_some_and(|job| job.is_recording(file)),
            wary_of_cycles: job.is_some_and(Job::is_wary_of_cycles),
            last_finite: TypeId::INVALID,
            scopes: scope::Scopes::default(),
            context: Context::default(),
            values: Vec::new(),
            untyped: FxHashMap::default(),
            waiting: Vec::new(),
            blamed: RefCell::default(),
            depth: 0,
        }
    }

    fn place(&self, offset: u32) -> Place {
        Place { file: self.file.id, offset }
    }

    /// The minor number of the Go release whose rules hold for this file, where they differ.
    fn release(&self) -> u32 {
        self.file.parsed.options.release
    }

    /// The source of an expression.
    fn text(&self, expr: ExprId) -> &'a [u8] {
        &self.file.parsed.text[self.tree[expr].span.range()]
    }

    /// Runs a rule for nested syntax, making sure of the stack now and then.
    #[inline]
    fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> T) -> T {
        self.depth += 1;
        let result = if self.depth.is_multiple_of(16) { self.on_enough_stack(rule) } else { rule(self) };
        self.depth -= 1;
        result
    }

    #[cold]
    #[inline(never)]
    fn on_enough_stack<T>(&mut self, rule: impl FnOnce(&mut Self) -> T) -> T {
        crate::deeper(|| rule(self))
    }
}
