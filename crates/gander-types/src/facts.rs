//! What the checker learned about each piece of syntax, for callers that ask.
//!
//! Facts are keyed by span, so they outlive the trees from which they came.

use gander_constant::Value;
use gander_syntax::{Span, Symbol};
use smallvec::SmallVec;

use crate::model::{Builtin, FileId, Member, PackageId, Place, TypeId};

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
    Package(Option<PackageId>),
    Label,
    Builtin(Builtin),
    Nil,
}

/// Anything that an identifier can denote.
#[derive(Clone, Copy, Debug)]
pub struct Entity {
    pub kind: EntityKind,
    pub name: Symbol,
    /// With type arguments put in, for a member of an instance. Invalid for what has no type.
    pub ty: TypeId,
    pub package: PackageId,
    pub place: Place,
}

impl From<&Member> for Entity {
    fn from(member: &Member) -> Self {
        let kind = if member.is_field() { EntityKind::Field } else { EntityKind::Func };
        Entity { kind, name: member.name, ty: member.ty, package: member.package, place: member.place }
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

#[derive(Clone, Debug)]
pub struct ExprFact {
    pub span: Span,
    pub category: Category,
    pub ty: TypeId,
    /// Unknown unless it is a constant.
    pub value: Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SelectionKind {
    Field,
    Method,
    MethodExpr,
}

#[derive(Clone, Debug)]
pub struct Selection {
    /// The whole `x.f`.
    pub span: Span,
    pub kind: SelectionKind,
    /// The type of `x`.
    pub receiver: TypeId,
    pub indirect: bool,
    /// The indices of the embedded fields on the way, and then of `f`.
    pub path: SmallVec<[u32; 4]>,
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
    pub entity: Entity,
    pub scope: Span,
    /// The whole block that declares it.
    pub block: Span,
}

/// The facts about one file. In a [`Report`](crate::Report) each list is sorted by where its spans
/// start and then end, with one entry for each span.
#[derive(Debug, Default)]
pub struct FileFacts {
    /// Each stands at its entity's place.
    pub definitions: Vec<Entity>,
    /// By the offset of the identifier.
    pub uses: Vec<(u32, Entity)>,
    /// Objects without an identifier of their own: imports, and a type switch's variable in each clause.
    pub implicits: Vec<(Span, Entity)>,
    pub exprs: Vec<ExprFact>,
    pub selections: Vec<Selection>,
    pub instances: Vec<Instance>,
    /// In no particular order.
    pub visible: Vec<Visible>,
    /// The values of local constants, by the offset of their names.
    pub local_constants: Vec<(u32, Value)>,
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
    pub files: Vec<(FileId, FileFacts)>,
    pub init_order: Vec<Initializer>,
    /// For each of the package's objects, the variables, functions and constants that its initializer or body
    /// refers to. Constants that depend on no variable or function are left out.
    pub references: Vec<Vec<u32>>,
}

impl FileFacts {
    pub(crate) fn append(&mut self, mut other: FileFacts) {
        self.definitions.append(&mut other.definitions);
        self.uses.append(&mut other.uses);
        self.implicits.append(&mut other.implicits);
        self.exprs.append(&mut other.exprs);
        self.selections.append(&mut other.selections);
        self.instances.append(&mut other.instances);
        self.visible.append(&mut other.visible);
        self.local_constants.append(&mut other.local_constants);
    }

    /// Sorts the lists. Where a span was recorded twice, the later entry is the better one.
    pub fn sort(&mut self) {
        fn keep_last<T, K: Ord>(list: &mut Vec<T>, key: impl Fn(&T) -> K) {
            list.sort_by_key(&key);
            list.dedup_by(|later, earlier| {
                let repeated = key(later) == key(earlier);
                if repeated {
                    std::mem::swap(later, earlier);
                }
                repeated
            });
        }
        keep_last(&mut self.definitions, |entity| entity.place.offset);
        keep_last(&mut self.uses, |(offset, _)| *offset);
        keep_last(&mut self.implicits, |(span, _)| *span);
        keep_last(&mut self.exprs, |fact| fact.span);
        keep_last(&mut self.selections, |fact| fact.span);
        keep_last(&mut self.instances, |fact| fact.span);
        keep_last(&mut self.local_constants, |(offset, _)| *offset);
    }
}
