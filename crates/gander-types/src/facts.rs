//! What the checker learned about each piece of syntax, for callers that ask.
//!
//! The facts about an expression are in a table that its id indexes. The frequent ones are small, and refer by index
//! to entities, values and selections that their file keeps once. An identifier that is no expression, such as a
//! declared name or a label, has no id, and is known by its offset.

use std::sync::{Arc, OnceLock};

use gander_constant::Value;
use gander_syntax::ast::{ExprId, LiteralKind};
use gander_syntax::{Bodies, Span, Symbol};
use rustc_hash::FxHashMap;

use crate::ParsedFile;
use crate::model::{Builtin, FileId, Member, Place, TypeId, WorldPackageId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntityKind {
    Const,
    /// A variable, parameter, result or receiver.
    Var,
    Field,
    /// A function or method.
    Func,
    Type,
    /// The name of an imported package; absent if the import failed.
    Package(Option<WorldPackageId>),
    Label,
    Builtin(Builtin),
    Nil,
}

/// Anything that an identifier can denote.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entity {
    pub kind: EntityKind,
    pub name: Symbol,
    /// With type arguments put in, for a member of an instance. Invalid for what has no type.
    pub ty: TypeId,
    pub package: WorldPackageId,
    pub place: Place,
    /// Whether it is declared at the top of a file or predeclared, and is no method or import.
    pub is_package_level: bool,
}

impl Entity {
    /// One that is not at package level.
    #[inline]
    pub fn new(kind: EntityKind, name: Symbol, ty: TypeId, package: WorldPackageId, place: Place) -> Entity {
        Entity { kind, name, ty, package, place, is_package_level: false }
    }
}

impl From<&Member> for Entity {
    fn from(member: &Member) -> Self {
        let kind = if member.is_field() { EntityKind::Field } else { EntityKind::Func };
        Entity::new(kind, member.name, member.ty, member.package, member.place)
    }
}

/// What an expression is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    /// A call without results.
    NoValue,
    Builtin,
    Type,
    Constant,
    /// It has an address.
    Variable,
    MapIndex,
    Value,
    Nil,
    /// A receive or a type assertion.
    CommaOk,
}

/// What is known about one expression or written type.
#[derive(Clone, Copy, Debug)]
pub struct ExprFact {
    /// Absent for what is neither value nor type, such as the `fmt` of `fmt.Println` or the `x` of `Point{x: 1}`.
    pub category: Option<Category>,
    pub ty: TypeId,
    /// What a name or an `x.f` refers to.
    pub(crate) entity: u32,
    /// The value of a constant, or else the selection of an `x.f`. No selection is constant.
    pub(crate) detail: u32,
}

/// In place of an index.
const NONE: u32 = u32::MAX;

impl ExprFact {
    pub(crate) const UNKNOWN: ExprFact = ExprFact { category: None, ty: TypeId::INVALID, entity: NONE, detail: NONE };
}

/// The value of a constant expression.
#[derive(Debug)]
pub(crate) enum Constant {
    Known(Value),
    /// A string literal. Most are never read.
    Quoted(Span, OnceLock<Value>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SelectionKind {
    Field,
    Method,
    MethodExpr,
}

#[derive(Clone, Copy, Debug)]
pub struct Selection {
    pub kind: SelectionKind,
    /// The type of `x`.
    pub receiver: TypeId,
    pub indirect: bool,
    pub(crate) promoted: bool,
    /// That of `f` in its type, or if it is promoted, that of its path in the file's.
    pub(crate) index: u32,
}

#[derive(Clone, Debug)]
pub struct Instance {
    /// The name of the generic function or type.
    pub span: Span,
    pub args: Box<[TypeId]>,
    pub ty: TypeId,
    /// How the arguments that were not written were found.
    pub inference: Vec<Equation>,
}

/// A use of a generic function whose type arguments could not be inferred.
#[derive(Clone, Debug)]
pub struct FailedInference {
    /// The name of the function.
    pub span: Span,
    /// The steps that went well.
    pub equations: Vec<Equation>,
    /// The one that did not. There is none if the steps only left a type parameter unknown.
    pub failed: Option<Equation>,
    /// Why, in a phrase: `T cannot be both int and string`.
    pub reason: String,
}

/// One step of type inference.
#[derive(Clone, Debug)]
pub struct Equation {
    pub source: Source,
    pub left: TypeId,
    pub right: TypeId,
    /// The type parameters that this step gave a type, with that type.
    pub solved: Vec<(TypeId, TypeId)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Argument(Span),
    /// The constraint of this type parameter.
    Constraint(TypeId),
    /// A method in the constraint of this type parameter.
    Method(TypeId),
    /// An untyped constant argument.
    Constant(Span),
    /// The variable or result that a generic function is assigned to.
    Target,
}

/// A name declared in a file or function block, and the part of the file in which it is visible.
#[derive(Clone, Copy, Debug)]
pub struct Visible {
    pub entity: u32,
    pub scope: Span,
    /// The whole block that declares it.
    pub block: Span,
}

/// The facts about one file. Entities are named by their index in [`Self::entities`].
#[derive(Debug, Default)]
pub struct FileFacts {
    /// By the id of each expression: first for the file's outline, then for its [`Bodies`].
    pub(crate) exprs: [Vec<ExprFact>; 2],
    /// The entity that the identifier at an offset declares.
    pub definitions: FxHashMap<u32, u32>,
    /// The label that the identifier at an offset refers to.
    pub labels: FxHashMap<u32, u32>,
    /// Entities without an identifier of their own, by where their node starts: an import at its path, and the
    /// variable of a type switch at each clause.
    pub implicits: FxHashMap<u32, u32>,
    /// By the offset of the name of the generic function or type.
    pub instances: FxHashMap<u32, Instance>,
    /// By the offset of the name of the function.
    pub failed_inferences: FxHashMap<u32, FailedInference>,
    /// In no particular order.
    pub visible: Vec<Visible>,
    /// Some are here more than once.
    pub entities: Vec<Entity>,
    /// The value of the local constant whose name is at an offset.
    pub(crate) local_constants: FxHashMap<u32, u32>,
    pub(crate) values: Vec<Constant>,
    pub(crate) selections: Vec<Selection>,
    pub(crate) paths: Vec<Box<[u32]>>,
}

/// A file as it was checked: the very trees, and what the checker learned about their nodes.
pub struct TypedFile {
    pub outline: Arc<ParsedFile>,
    pub bodies: Bodies,
    pub facts: FileFacts,
}

/// One initialization of package-level variables.
#[derive(Clone, Debug)]
pub struct Initializer {
    /// Indices into the package's objects. Several, for `var a, b = f()`.
    pub vars: Vec<u32>,
    pub file: FileId,
    /// The initialization expression.
    pub span: Span,
}

#[derive(Debug, Default)]
pub struct PackageFacts {
    pub init_order: Vec<Initializer>,
    /// For each of the package's objects, the variables, functions and constants that its initializer or body
    /// refers to. Constants that depend on no variable or function are left out.
    pub references: Vec<Vec<u32>>,
}

impl FileFacts {
    /// The indices of the embedded fields on the way of `x.f`, and then of `f`.
    pub fn path<'a>(&'a self, selection: &'a Selection) -> &'a [u32] {
        if selection.promoted { &self.paths[selection.index as usize] } else { std::slice::from_ref(&selection.index) }
    }

    #[inline]
    pub fn expr(&self, expr: ExprId, in_bodies: bool) -> ExprFact {
        self.exprs[usize::from(in_bodies)].get(expr.index()).copied().unwrap_or(ExprFact::UNKNOWN)
    }

    /// What a name refers to, or the `f` of an `x.f`.
    #[inline]
    pub fn referent(&self, fact: ExprFact) -> Option<&Entity> {
        self.entities.get(fact.entity as usize)
    }

    #[inline]
    pub fn selection(&self, fact: ExprFact) -> Option<&Selection> {
        self.selections.get(fact.detail as usize).filter(|_| fact.category != Some(Category::Constant))
    }

    /// The value of a constant expression, given the text of the file.
    #[inline]
    pub fn value(&self, fact: ExprFact, text: &[u8]) -> Option<&Value> {
        (fact.category == Some(Category::Constant)).then(|| self.read(fact.detail, text))
    }

    /// The value of the local constant whose name is at `offset`.
    pub fn local_constant(&self, offset: u32, text: &[u8]) -> Option<&Value> {
        self.local_constants.get(&offset).map(|&index| self.read(index, text))
    }

    fn read(&self, index: u32, text: &[u8]) -> &Value {
        match &self.values[index as usize] {
            Constant::Known(value) => value,
            Constant::Quoted(span, value) => {
                value.get_or_init(|| Value::literal(LiteralKind::String, &text[span.range()]))
            }
        }
    }
}
