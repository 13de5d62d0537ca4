//! What the checker recorded about a file, as lists and by span.

use gander_syntax::Span;
use gander_types::facts::{self, Category, ExprFact, FileFacts, SelectionKind};

use super::{File, Object, Type};
use crate::Value;

/// What is known about an expression or a written type.
#[derive(Clone, Copy, Debug)]
pub struct Expression<'p> {
    pub span: Span,
    pub category: Category,
    /// For an untyped value, the type that it takes where it stands. Invalid for a call without results.
    pub ty: Type<'p>,
    /// Present for a constant.
    pub value: Option<&'p Value>,
}

/// What an `x.f` selects, where `x` is no package.
#[derive(Clone, Copy, Debug)]
pub struct Selection<'p> {
    /// The whole `x.f`.
    pub span: Span,
    pub kind: SelectionKind,
    /// The type of `x`.
    pub receiver: Type<'p>,
    /// The indices of the embedded fields on the way, and then of `f`.
    pub path: &'p [u32],
    /// Whether a pointer is followed on the way.
    pub indirect: bool,
}

/// A generic function or type, given its type arguments.
#[derive(Clone, Debug)]
pub struct Instance<'p> {
    /// The name of the function or type.
    pub span: Span,
    /// Whether written or inferred.
    pub args: Vec<Type<'p>>,
    pub ty: Type<'p>,
    /// The steps that the checker took to infer arguments, in order.
    pub inference: Vec<Equation<'p>>,
}

/// One step of type inference: two types that had to match.
#[derive(Clone, Debug)]
pub struct Equation<'p> {
    pub source: EquationSource<'p>,
    pub left: Type<'p>,
    pub right: Type<'p>,
    /// The type parameters that this step gave a type, with that type.
    pub solved: Vec<(Type<'p>, Type<'p>)>,
}

/// Where an [`Equation`] comes from.
#[derive(Clone, Copy, Debug)]
pub enum EquationSource<'p> {
    /// A typed argument.
    Argument(Span),
    /// The constraint of this type parameter.
    Constraint(Type<'p>),
    /// A method in the constraint of this type parameter.
    Method(Type<'p>),
    /// An untyped constant argument.
    Constant(Span),
    /// The variable or result that a generic function is assigned to.
    Target,
}

/// Each list is in source order.
impl<'p> File<'p> {
    /// The objects that identifiers of the file declare.
    pub fn definitions(self) -> impl Iterator<Item = Object<'p>> {
        self.facts().definitions.iter().map(move |&(_, entity)| self.object(entity))
    }

    /// The identifiers that refer to an object, each with that object.
    pub fn uses(self) -> impl Iterator<Item = (Span, Object<'p>)> {
        self.facts().uses.iter().map(move |&(start, entity)| {
            let object = self.object(entity);
            (Span::new(start, start + object.name().len() as u32), object)
        })
    }

    /// The objects that have no identifier of their own: an import without a name, at its path, and the
    /// variable of a type switch, at each clause.
    pub fn implicits(self) -> impl Iterator<Item = (Span, Object<'p>)> {
        self.facts().implicits.iter().map(move |&(span, entity)| (span, self.object(entity)))
    }

    /// The expressions and written types.
    pub fn expressions(self) -> impl Iterator<Item = Expression<'p>> {
        self.facts().exprs.iter().map(move |fact| self.expression(fact))
    }

    pub fn selections(self) -> impl Iterator<Item = Selection<'p>> {
        self.facts().selections.iter().map(move |fact| self.selection(fact))
    }

    pub fn instances(self) -> impl Iterator<Item = Instance<'p>> {
        self.facts().instances.iter().map(move |fact| self.instance(fact))
    }

    pub(super) fn definition_at(self, offset: u32) -> Option<Object<'p>> {
        find(&self.facts().definitions, offset, |(start, _)| *start).map(|&(_, entity)| self.object(entity))
    }

    pub(super) fn use_at(self, offset: u32) -> Option<Object<'p>> {
        find(&self.facts().uses, offset, |(start, _)| *start).map(|&(_, entity)| self.object(entity))
    }

    pub(super) fn implicit_at(self, span: Span) -> Option<Object<'p>> {
        find(&self.facts().implicits, span, |(span, _)| *span).map(|&(_, entity)| self.object(entity))
    }

    pub(super) fn expression_at(self, span: Span) -> Option<Expression<'p>> {
        find(&self.facts().exprs, span, |fact| fact.span).map(|fact| self.expression(fact))
    }

    pub(super) fn selection_at(self, span: Span) -> Option<Selection<'p>> {
        find(&self.facts().selections, span, |fact| fact.span).map(|fact| self.selection(fact))
    }

    pub(super) fn instance_at(self, span: Span) -> Option<Instance<'p>> {
        find(&self.facts().instances, span, |fact| fact.span).map(|fact| self.instance(fact))
    }

    pub(super) fn local_constant_at(self, offset: u32) -> Option<&'p Value> {
        find(&self.facts().local_constants, offset, |(start, _)| *start)
            .map(|&(_, value)| &self.facts().values[value as usize])
    }

    pub(super) fn facts(self) -> &'p FileFacts {
        &self.source.facts
    }

    pub(super) fn object(self, index: u32) -> Object<'p> {
        Object { program: self.program(), entity: self.facts().entities[index as usize] }
    }

    fn expression(self, fact: &'p ExprFact) -> Expression<'p> {
        let value = fact.value().map(|index| &self.facts().values[index as usize]).filter(|value| !value.is_unknown());
        Expression { span: fact.span, category: fact.category(), ty: self.program().ty(fact.ty), value }
    }

    fn selection(self, fact: &'p facts::Selection) -> Selection<'p> {
        let &facts::Selection { span, kind, receiver, indirect, .. } = fact;
        Selection { span, kind, receiver: self.program().ty(receiver), path: self.facts().path(fact), indirect }
    }

    fn instance(self, fact: &facts::Instance) -> Instance<'p> {
        let ty = |id| self.program().ty(id);
        let equation = |step: &facts::Equation| Equation {
            source: match step.source {
                facts::Source::Argument(span) => EquationSource::Argument(span),
                facts::Source::Constraint(param) => EquationSource::Constraint(ty(param)),
                facts::Source::Method(param) => EquationSource::Method(ty(param)),
                facts::Source::Constant(span) => EquationSource::Constant(span),
                facts::Source::Target => EquationSource::Target,
            },
            left: ty(step.left),
            right: ty(step.right),
            solved: step.solved.iter().map(|&(param, solution)| (ty(param), ty(solution))).collect(),
        };
        let (args, inference) = (self.program().types(&fact.args), fact.inference.iter().map(equation).collect());
        Instance { span: fact.span, args, ty: ty(fact.ty), inference }
    }
}

fn find<T, K: Ord>(sorted: &[T], wanted: K, key: impl FnMut(&T) -> K) -> Option<&T> {
    sorted.binary_search_by_key(&wanted, key).ok().map(|index| &sorted[index])
}
