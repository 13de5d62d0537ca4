//! What the checker learned about each piece of syntax, for callers that ask.
//!
//! Facts are keyed by span, so they outlive the trees from which they came. There are several for
//! each line of source, and most of their cost is the fresh memory that they fill. So the frequent
//! ones are small, and refer by index to entities, values and paths that their file keeps once.

use gander_constant::Value;
use gander_syntax::ast::LiteralKind;
use gander_syntax::{Span, Symbol};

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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

impl Category {
    const ALL: [Category; 9] = {
        use Category::*;
        [NoValue, Builtin, Type, Constant, Variable, MapIndex, Value, Nil, CommaOk]
    };
}

#[derive(Clone, Copy, Debug)]
pub struct ExprFact {
    pub span: Span,
    pub ty: TypeId,
    /// A [`Category`], or from `Category::ALL.len()` on, the index of a constant's value.
    detail: u32,
}

impl ExprFact {
    const FIRST_VALUE: u32 = Category::ALL.len() as u32;

    pub(crate) fn new(span: Span, ty: TypeId, category: Category) -> Self {
        ExprFact { span, ty, detail: category as u32 }
    }

    pub(crate) fn constant(span: Span, ty: TypeId, value: u32) -> Self {
        ExprFact { span, ty, detail: Self::FIRST_VALUE + value }
    }

    pub fn category(self) -> Category {
        Category::ALL.get(self.detail as usize).copied().unwrap_or(Category::Constant)
    }

    /// For a constant, an index into [`FileFacts::values`].
    pub fn value(self) -> Option<u32> {
        self.detail.checked_sub(Self::FIRST_VALUE)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SelectionKind {
    Field,
    Method,
    MethodExpr,
}

#[derive(Clone, Copy, Debug)]
pub struct Selection {
    /// The whole `x.f`.
    pub span: Span,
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

/// The facts about one file. After [`Self::sort`], each list of facts is ordered by where they
/// start and then end, with one entry for each place.
#[derive(Debug, Default)]
pub struct FileFacts {
    /// The offset of an identifier, and the entity that it declares.
    pub definitions: Vec<(u32, u32)>,
    /// The offset of an identifier, and the entity that it refers to.
    pub uses: Vec<(u32, u32)>,
    /// Entities without an identifier of their own: imports, and a type switch's variable in each clause.
    pub implicits: Vec<(Span, u32)>,
    pub exprs: Vec<ExprFact>,
    pub selections: Vec<Selection>,
    pub instances: Vec<Instance>,
    /// In no particular order.
    pub visible: Vec<Visible>,
    /// The offset of a local constant's name, and its value.
    pub local_constants: Vec<(u32, u32)>,

    /// What the facts refer to by index. Some are here more than once.
    pub entities: Vec<Entity>,
    pub values: Vec<Value>,
    pub(crate) paths: Vec<Box<[u32]>>,
    /// The values that are yet to be read from a string literal. Most never are.
    pub(crate) quoted: Vec<(u32, Span)>,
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
    /// The indices of the embedded fields on the way of `x.f`, and then of `f`.
    pub fn path<'a>(&'a self, selection: &'a Selection) -> &'a [u32] {
        if selection.promoted { &self.paths[selection.index as usize] } else { std::slice::from_ref(&selection.index) }
    }

    /// Joins what several jobs have recorded, leaving no room to spare.
    pub(crate) fn concat(parts: Vec<FileFacts>) -> FileFacts {
        macro_rules! with_room_for {
            ($($list:ident)*) => {
                FileFacts { $($list: Vec::with_capacity(parts.iter().map(|part| part.$list.len()).sum()),)* }
            };
        }
        let mut all = with_room_for!(
            definitions uses implicits exprs selections instances visible local_constants entities values paths quoted
        );
        parts.into_iter().for_each(|part| all.append(part));
        all
    }

    fn append(&mut self, mut part: FileFacts) {
        let [entities, values, paths] =
            [self.entities.len(), self.values.len(), self.paths.len()].map(|len| len as u32);
        self.definitions.extend(part.definitions.iter().map(|&(at, entity)| (at, entity + entities)));
        self.uses.extend(part.uses.iter().map(|&(at, entity)| (at, entity + entities)));
        self.implicits.extend(part.implicits.iter().map(|&(at, entity)| (at, entity + entities)));
        self.visible.extend(part.visible.iter().map(|&name| Visible { entity: name.entity + entities, ..name }));
        self.local_constants.extend(part.local_constants.iter().map(|&(at, value)| (at, value + values)));
        self.quoted.extend(part.quoted.iter().map(|&(value, literal)| (value + values, literal)));
        self.exprs
            .extend(part.exprs.iter().map(|&x| ExprFact { detail: x.detail + x.value().map_or(0, |_| values), ..x }));
        let moved = |&x: &Selection| Selection { index: x.index + if x.promoted { paths } else { 0 }, ..x };
        self.selections.extend(part.selections.iter().map(moved));
        self.instances.append(&mut part.instances);
        self.entities.append(&mut part.entities);
        self.values.append(&mut part.values);
        self.paths.append(&mut part.paths);
    }

    /// Makes the facts ready for questions, given the file's text. Where a place was recorded twice, the later
    /// entry is the better one.
    pub fn sort(&mut self, text: &[u8]) {
        keep_last(&mut self.definitions, |&(offset, _)| Span::at(offset));
        keep_last(&mut self.uses, |&(offset, _)| Span::at(offset));
        keep_last(&mut self.implicits, |&(span, _)| span);
        keep_last(&mut self.exprs, |fact| fact.span);
        keep_last(&mut self.selections, |fact| fact.span);
        keep_last(&mut self.instances, |fact| fact.span);
        keep_last(&mut self.local_constants, |&(offset, _)| Span::at(offset));
        for (value, literal) in std::mem::take(&mut self.quoted) {
            self.values[value as usize] = Value::literal(LiteralKind::String, &text[literal.range()]);
        }
    }
}

/// Sorts by span, and keeps the last of the facts that have the same one.
fn keep_last<T: Clone>(facts: &mut Vec<T>, span: impl Fn(&T) -> Span) {
    // Facts are spread evenly over a file, so dealing them out by where they start leaves little to compare.
    let last = facts.iter().map(|fact| span(fact).start as usize).max().unwrap_or(0);
    let shift = (2 * last / facts.len().max(1)).max(1).ilog2();
    let bucket = |fact: &T| span(fact).start as usize >> shift;
    let mut next = vec![0u32; (last >> shift) + 2];
    facts.iter().for_each(|fact| next[bucket(fact) + 1] += 1);
    (1..next.len()).for_each(|index| next[index] += next[index - 1]);
    for fact in facts.clone() {
        let slot = &mut next[bucket(&fact)];
        facts[*slot as usize] = fact;
        *slot += 1;
    }
    let key = |fact: &T| u64::from(span(fact).start) << 32 | u64::from(span(fact).end);
    facts.chunk_by_mut(|a, b| bucket(a) == bucket(b)).for_each(|near| near.sort_by_key(key));
    facts.dedup_by(|later, earlier| {
        let repeated = span(later) == span(earlier);
        if repeated {
            std::mem::swap(later, earlier);
        }
        repeated
    });
}
