//! What the checker recorded about a file, as lists.

use gander_syntax::{Kind, Span};
use gander_types::facts::{self, Category, SelectionKind};

use super::{File, Node, Object, Type};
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

/// A use of a generic function whose type arguments could not be inferred.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FailedInference<'p> {
    /// The name of the function.
    pub span: Span,
    /// The steps that went well, in order.
    pub equations: Vec<Equation<'p>>,
    /// The one that did not. There is none if the steps only left a type parameter unknown.
    pub failed: Option<Equation<'p>>,
    /// Why, in a phrase: `T cannot be both int and string`.
    pub reason: &'p str,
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
        self.walk().filter_map(Node::definition)
    }

    /// The identifiers that refer to an object, each with that object.
    pub fn uses(self) -> impl Iterator<Item = (Span, Object<'p>)> {
        self.walk().filter_map(|node| node.referent().map(|object| (node.span(), object)))
    }

    /// The objects that have no identifier of their own: an import without a name, at its path, and the
    /// variable of a type switch, at each clause.
    pub fn implicits(self) -> impl Iterator<Item = (Span, Object<'p>)> {
        let nodes = self.walk().filter(|node| node.tag() != Kind::ImportSpec);
        nodes.filter_map(|node| node.implicit().map(|object| (node.span(), object)))
    }

    /// The expressions and written types.
    pub fn expressions(self) -> impl Iterator<Item = Expression<'p>> {
        self.walk().filter_map(Node::expression)
    }

    pub fn selections(self) -> impl Iterator<Item = Selection<'p>> {
        self.walk().filter_map(Node::selection)
    }

    pub fn instances(self) -> impl Iterator<Item = Instance<'p>> {
        let mut instances: Vec<_> = self.facts().instances.values().collect();
        instances.sort_by_key(|instance| instance.span);
        instances.into_iter().map(move |fact| self.instance(fact))
    }

    pub(super) fn instance_at(self, offset: u32) -> Option<Instance<'p>> {
        self.facts().instances.get(&offset).map(|fact| self.instance(fact))
    }

    pub(super) fn object(self, index: u32) -> Object<'p> {
        Object { program: self.program, entity: self.facts().entities[index as usize] }
    }

    fn instance(self, fact: &facts::Instance) -> Instance<'p> {
        let inference = fact.inference.iter().map(|step| self.equation(step)).collect();
        Instance { span: fact.span, args: self.program.types(&fact.args), ty: self.program.ty(fact.ty), inference }
    }

    pub(super) fn failed_inference_at(self, offset: u32) -> Option<FailedInference<'p>> {
        let fact = self.facts().failed_inferences.get(&offset)?;
        let equations = fact.equations.iter().map(|step| self.equation(step)).collect();
        let failed = fact.failed.as_ref().map(|step| self.equation(step));
        Some(FailedInference { span: fact.span, equations, failed, reason: &fact.reason })
    }

    fn equation(self, step: &facts::Equation) -> Equation<'p> {
        let ty = |id| self.program.ty(id);
        Equation {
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
        }
    }
}
