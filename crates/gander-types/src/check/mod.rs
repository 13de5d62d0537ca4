//! The rules that walk syntax, in folders that follow the chapters of the specification.
//!
//! | Folder | Rules |
//! |---|---|
//! | [`types`] | Types as they are written, and signatures |
//! | [`declarations`] | Declarations and scope, imports, and cycles of declarations |
//! | [`expressions`] | Operands, operators, calls, conversions and built-in functions |
//! | [`generics`] | Instantiation and type inference |
//! | [`statements`] | Statements and function bodies |
//! | [`package`] | The phases of a package's check, and its initialization |
//! | [`late`] | What the compiler rejects after type checking |
//!
//! A rule gets only the state that it needs:
//!
//! - A [`Reporter`] reads one file and reports errors in it. That is enough for a rule that evaluates no expression,
//!   such as those for repeated names, unused imports and directives.
//! - A [`Checker`] adds scopes and operands, for one declaration or one body. Its [`Role`] says which.
//!
//! A rule that fails reports why and returns [`Reported`], so that `?` adds no second message.

/// Starts an error at a piece of syntax, to which notes and help can be added before it is reported.
macro_rules! error {
    ($cx:expr, $at:expr, $code:ident, $($message:tt)*) => {
        $cx.error($at, $crate::Code::$code, message!($($message)*))
    };
}

/// Reports an error at a piece of syntax.
macro_rules! report {
    ($cx:expr, $at:expr, $code:ident, $($message:tt)*) => {
        $cx.report($at, $crate::Code::$code, message!($($message)*))
    };
}

mod declarations;
mod expressions;
mod generics;
mod late;
mod package;
mod record;
mod report;
mod statements;
mod types;

use std::cell::RefCell;
use std::ops::Deref;

use gander_constant::Value;
use gander_syntax::Span;
use gander_syntax::ast::{ExprId, Ident};
use rustc_hash::FxHashMap;

use self::declarations::order::Declarations;
use self::declarations::scope::Scopes;
use self::expressions::untyped::Unsettled;
use self::late::demands::Demand;
use self::package::job::{Body, Job};
use self::package::outline::FileOutline;
pub use self::package::{
    Batch, Build, Depth, EditedBody, Findings, LoneBody, PackageCheck, Plan, Portable, Report, Sharing,
    check_edited_body, check_lone_body, record_edited_body,
};
use self::record::Recorder;
use self::report::{Reported, Reporter};
use crate::model::{Model, Signature, TypeId, WorldPackageId};
use crate::operand::Operand;

type Checked<T> = Result<T, Reported>;

/// What a [`Checker`] is reading, and so where its findings go.
#[derive(Clone, Copy)]
enum Role<'a> {
    /// A declaration of a package that is only imported, and known to be valid. Whatever could only find errors, such
    /// as the arguments in `var V = f(1, 2)`, is skipped.
    Imported,
    /// A package-level declaration. Other declarations may be unfinished, so function bodies and some checks wait.
    Declaration(&'a Declarations<'a>),
    /// A function body. All package-level declarations are finished.
    Body(&'a Job),
}

/// The state of checking one declaration or one body.
struct Checker<'a> {
    reporter: Reporter<'a>,
    role: Role<'a>,
    /// The package-level object whose initialization waits for what is referred to here.
    owner: Option<u32>,
    /// Present if the facts about this file are wanted.
    recorder: Option<&'a RefCell<Recorder>>,
    /// Whether an operand could have a type that is still being declared, as `T{}` has in
    /// `type T [unsafe.Sizeof(T{})]byte`. In most bodies none can, which spares them the question.
    may_meet_unfinished_type: bool,
    /// The last type that was asked about and is finished. All elements of a table ask about the same one.
    last_finished_type: TypeId,
    scopes: Scopes,
    context: Context<'a>,
    /// Constants that do not fit in an operand.
    values: Vec<Value>,
    untyped: FxHashMap<ExprId, Unsettled>,
    /// Bodies of function literals that wait for the end of a local type declaration.
    waiting: Vec<Body>,
    /// The operands that errors were reported at.
    blamed: RefCell<Vec<Operand>>,
    /// What compiling the code so far would take, in the order in which it was checked.
    demands: Vec<Demand>,
    /// Whether each constant condition holds, and whether each constant case of a constant switch matches.
    constant_conditions: FxHashMap<ExprId, bool>,
    depth: u32,
}

/// What changes on entering a function body.
#[derive(Default)]
struct Context<'a> {
    function: Option<&'a Signature>,
    iota: Option<i32>,
    /// The `b` of `const (a = 1 / iota; b)`, while the expression that it repeats is checked. Errors are reported there.
    repeating: Option<Ident>,
    /// The variable or type that is being declared, which is blamed for a type that is too large.
    subject: Option<Span>,
    /// The whole value of the package-level variable that is being declared.
    initializer: Option<ExprId>,
    in_type_params: bool,
    in_local_type: bool,
    /// Whether this is in the argument of `len` or `cap`.
    in_length: bool,
    /// Set by calls and receives: `len([1]int{f()})` is not constant.
    has_effect: bool,
    /// Calls of the built-in `panic`, in the order in which they end.
    panics: Vec<ExprId>,
    /// While recording: each label, and whether that is where it is declared.
    labels: Vec<(Ident, bool)>,
}

impl<'a> Checker<'a> {
    fn new(m: &'a Model<'a>, package: WorldPackageId, file: &'a FileOutline, role: Role<'a>) -> Self {
        let job = role.job();
        Checker {
            reporter: Reporter::new(m, package, file, job.map(|job| &job.findings)),
            role,
            owner: None,
            recorder: job.filter(|job| job.is_recording(file)).map(|job| &job.recorder),
            may_meet_unfinished_type: match role {
                Role::Imported => false,
                Role::Declaration(_) => true,
                Role::Body(job) => job.path.borrow().knows_infinite_types(),
            },
            last_finished_type: TypeId::INVALID,
            scopes: Scopes::default(),
            context: Context::default(),
            values: Vec::new(),
            untyped: FxHashMap::default(),
            waiting: Vec::new(),
            blamed: RefCell::default(),
            demands: Vec::new(),
            constant_conditions: FxHashMap::default(),
            depth: 0,
        }
    }

    /// Whether the code is known to be valid, so that only its types are wanted.
    #[inline]
    fn is_trusted(&self) -> bool {
        matches!(self.role, Role::Imported)
    }

    #[inline]
    fn is_recording(&self) -> bool {
        self.recorder.is_some()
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

impl<'a> Role<'a> {
    #[inline]
    fn job(self) -> Option<&'a Job> {
        match self {
            Role::Imported => None,
            Role::Declaration(declarations) => Some(&declarations.job),
            Role::Body(job) => Some(job),
        }
    }
}

impl<'a> Deref for Checker<'a> {
    type Target = Reporter<'a>;

    #[inline(always)]
    fn deref(&self) -> &Reporter<'a> {
        &self.reporter
    }
}
