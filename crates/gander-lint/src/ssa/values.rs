//! From an expression back to where its value comes from.

use gander::{Category, Kind, Node, NodeKind, Span, Type, UnaryOp};
use rustc_hash::FxHashSet;

use super::versions::{Origin, Version};
use super::{Block, Mention, Source, Ssa, Variable, VariableId, context};
use crate::support::{all_terms, can_be_nil, is_nil, unary};

/// A search passes at most so many versions, so that asking about every expression of a function takes linear time.
pub(super) const REACH: usize = 128;

/// One version of a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Definition {
    pub variable: VariableId,
    pub(super) version: usize,
}

/// Equal values are the same at run time. Copying a value from one variable to another leaves it as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value<'p> {
    /// What an expression computes. If that is the name of a variable, it is loaded from memory.
    Expr(Node<'p>),
    /// One of the several values of an expression.
    Part(Node<'p>, usize),
    Zero(Definition),
    Parameter(Definition),
    Phi(Definition),
    /// It changed its type on being assigned: `var err error = &MyError{}`.
    Converted(Definition),
    /// See [`Source::Other`].
    Other(Definition),
}

/// A change of type, written or not.
#[derive(Clone, Copy)]
pub struct Conversion<'p> {
    pub operand: Value<'p>,
    pub from: Type<'p>,
    pub to: Type<'p>,
}

impl Conversion<'_> {
    /// Whether it puts a concrete value in an interface.
    pub fn is_boxing(self) -> bool {
        self.to.is_interface() && !self.from.is_interface()
    }
}

impl<'a, 'p> Ssa<'a, 'p> {
    pub fn value(self, node: Node<'p>) -> Value<'p> {
        let node = without_idle_conversions(node);
        self.definition(node).map_or(Value::Expr(node), |definition| self.value_of(definition))
    }

    /// The first version to hold the value that a name reads, if the name is that of a variable that is not in memory.
    pub fn definition(self, name: Node<'p>) -> Option<Definition> {
        Some(self.original(self.version_read(name)?))
    }

    /// The version that a mention reads or makes.
    pub fn version_of(self, variable: VariableId, mention: usize) -> Option<Definition> {
        Some(Definition { variable, version: *self.versions(variable).of_mention.get(&mention)? })
    }

    pub fn value_of(self, definition: Definition) -> Value<'p> {
        let definition = self.original(definition);
        let Some(write) = self.write(definition) else { return Value::Phi(definition) };
        match write.source() {
            Some(Source::Zero) => Value::Zero(definition),
            Some(Source::Parameter) => Value::Parameter(definition),
            Some(source) if self.locals[definition.variable].converts(source) => Value::Converted(definition),
            Some(Source::Expr(node)) => Value::Expr(without_idle_conversions(node)),
            Some(Source::Part(node, index)) => Value::Part(node, index),
            Some(Source::Other) | None => Value::Other(definition),
        }
    }

    /// The write that makes a version, unless it is a phi.
    pub fn write(self, definition: Definition) -> Option<Mention<'p>> {
        let Origin::Write(mention) = self.version(definition).origin else { return None };
        Some(self.locals[definition.variable].mentions[mention?])
    }

    /// A phi's block, and its operands in the order of that block's predecessors.
    pub fn operands(self, phi: Definition) -> Option<(Block, impl ExactSizeIterator<Item = Value<'p>>)> {
        let Origin::Phi { block, operands } = &self.version(phi).origin else { return None };
        Some((*block, operands.iter().map(move |&version| self.value_of(Definition { version, ..phi }))))
    }

    /// The values that may arrive through phis, unless there are too many.
    pub fn alternatives(self, value: Value<'p>) -> Option<Vec<Value<'p>>> {
        let (mut pending, mut seen, mut found) = (vec![value], FxHashSet::default(), Vec::new());
        while let Some(value) = pending.pop() {
            match value {
                _ if !seen.insert(value) => {}
                Value::Phi(phi) => {
                    let operands = self.operands(phi)?.1;
                    (seen.len() + pending.len() + operands.len() < REACH).then(|| pending.extend(operands))?;
                }
                _ => found.push(value),
            }
        }
        Some(found)
    }

    /// The value that an expression has on every path.
    pub fn only_value(self, node: Node<'p>) -> Option<Value<'p>> {
        match self.value(node) {
            phi @ Value::Phi(_) => self.alternatives(phi).filter(|values| values.len() == 1)?.pop(),
            value => Some(value),
        }
    }

    /// The same if it is computed by an expression that `accepts`. No SSA is built unless a write has such a one.
    pub fn only_expression(self, node: Node<'p>, accepts: impl Fn(Node<'p>) -> bool) -> Option<Node<'p>> {
        let may_hold = self.locals.may_hold(node, |_, source| matches!(source, Source::Expr(it) if accepts(it)));
        let value = if may_hold { self.only_value(node)? } else { Value::Expr(node.unparen()) };
        let Value::Expr(expression) = value else { return None };
        accepts(expression).then_some(expression)
    }

    pub fn conversion(self, value: Value<'p>) -> Option<Conversion<'p>> {
        let (source, to) = match value {
            Value::Converted(it) => (self.write(it)?.source()?, self.locals[it.variable].object.ty()),
            Value::Expr(node) => (Source::Expr(converted_by(node)?), node.ty()?),
            _ => return None,
        };
        let operand = match source {
            Source::Expr(node) if !is_nil(node) => self.value(node),
            Source::Part(node, index) => Value::Part(node, index),
            _ => return None,
        };
        Some(Conversion { operand, from: source.ty()?, to })
    }

    /// Whether it is `nil`, however that was converted, or the zero value of a variable that can be nil.
    pub fn is_nil(self, value: Value<'p>) -> bool {
        match value {
            Value::Expr(node) => is_nil(node) || converted_by(node).is_some_and(|it| is_nil(it.unparen())),
            Value::Zero(zero) => match self.locals[zero.variable].object.ty() {
                param if param.is_param() => all_terms(param, can_be_nil),
                ty => can_be_nil(ty),
            },
            _ => false,
        }
    }

    /// The text to point a reader to.
    pub fn place(self, value: Value<'p>) -> Option<Span> {
        match value {
            Value::Expr(node) => match unary(node, UnaryOp::Address).map(Node::unparen) {
                Some(field) if field.tag() == Kind::Selector => field.children().last().map(Node::span),
                Some(operand) => self.locals.named(operand).map_or(Some(operand.span()), |it| it.object.span()),
                None => Some(node.span()),
            },
            Value::Part(node, index) => match context(node)?.0 {
                spec if spec.tag() == Kind::ValueSpec => spec.children().get(index).map(Node::span),
                statement => Some(statement.span()),
            },
            Value::Zero(it) | Value::Parameter(it) | Value::Phi(it) => self.locals[it.variable].object.span(),
            Value::Converted(it) | Value::Other(it) => Some(self.write(it)?.statement().span()),
        }
    }

    pub(super) fn version(self, definition: Definition) -> &'a Version {
        &self.versions(definition.variable).all[definition.version]
    }

    fn version_read(self, name: Node<'p>) -> Option<Definition> {
        let variable = self.locals.named(name)?;
        self.version_of(variable.id, variable.read_by(name.unparen())?)
    }

    /// Goes back through copies: `y := x`.
    pub fn original(self, definition: Definition) -> Definition {
        let copied = |&copy: &Definition| match self.write(copy)?.source()? {
            source @ Source::Expr(node) if !self.locals[copy.variable].converts(source) => {
                self.version_read(without_idle_conversions(node))
            }
            _ => None,
        };
        std::iter::successors(Some(definition), copied).take(REACH).last().unwrap_or(definition)
    }
}

impl<'p> Variable<'p> {
    /// Whether assigning this changes its type.
    pub fn converts(&self, source: Source<'p>) -> bool {
        !matches!(source, Source::Expr(node) if is_nil(node))
            && source.ty().is_some_and(|ty| !ty.is_identical(self.object.ty()))
    }
}

impl<'p> Source<'p> {
    pub fn ty(self) -> Option<Type<'p>> {
        match self {
            Source::Expr(node) => node.ty().map(Type::defaulted),
            Source::Part(node, index) => match node.ty()?.kind() {
                gander::TypeKind::Tuple(types) => types.get(index).copied(),
                // The second value of `v, ok := m[k]` is untyped.
                _ => node.ty().filter(|_| index == 0),
            },
            _ => None,
        }
    }
}

/// The `x` of `T(x)`.
pub fn converted_by(node: Node<'_>) -> Option<Node<'_>> {
    let NodeKind::Call { callee, args, .. } = node.kind() else { return None };
    args.only().filter(|_| callee.category() == Some(Category::Type))
}

/// Drops parentheses, and conversions to the type that the operand has already.
fn without_idle_conversions(mut node: Node<'_>) -> Node<'_> {
    loop {
        node = node.unparen();
        match converted_by(node).filter(|operand| operand.value().is_none() && !is_nil(*operand)) {
            Some(operand) if operand.ty().zip(node.ty()).is_some_and(|(from, to)| from.is_identical(to)) => {
                node = operand
            }
            _ => return node,
        }
    }
}
