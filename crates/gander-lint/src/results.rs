//! What is known of a function's results: whether an interface always holds a value, and whether that may be nil.

use gander::analysis::{Cx, Summary};
use gander::{Basic, BinaryOp, Kind, Node, NodeKind, Object, ObjectKind, Type, UnaryOp};
use rustc_hash::FxHashSet;

use crate::ssa::{Definition, Exit, Locals, Role, Source, Ssa, Test, Value, needs_address, own_nodes};
use crate::support::{binary, can_be_nil, is_nil, static_callee, terms, with_stack};

/// From the best news to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Nilness {
    Never,
    /// Only if a package-level variable is, which is then most likely set once and for all.
    IfGlobalIs,
    Maybe,
}

/// Whether the result with this index is an interface that always has a dynamic type, and so never equals `nil`.
pub fn is_always_typed<'p>(cx: &Cx<'p>, function: Object<'p>, index: usize) -> bool {
    cx.summary::<AlwaysTyped>(function).0.contains(&index)
}

/// Whether a result may be nil, or an interface that holds a nil pointer.
pub fn nilness<'p>(cx: &Cx<'p>, function: Object<'p>, index: usize) -> Nilness {
    cx.summary::<NilResults>(function).0.get(index).copied().unwrap_or(Nilness::Maybe)
}

#[derive(Clone, Default, Hash)]
pub struct AlwaysTyped(Vec<usize>);

#[derive(Clone, Default, Hash)]
pub struct NilResults(Vec<Nilness>);

summary!(AlwaysTyped);

impl Summary for AlwaysTyped {
    /// This is asked of every function whose error is compared with `nil`, and most have a line `return …, nil`.
    fn from_text(function: Object<'_>, body: &[u8]) -> Option<Self> {
        function.ty().results().rev().skip(1).all(|result| !result.ty().is_interface()).then_some(())?;
        let returns_nil =
            |line: &[u8]| line == b"return nil" || (line.starts_with(b"return ") && line.ends_with(b", nil"));
        let mut lines = body.strip_suffix(b"}")?.trim_ascii_end().split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
        // From the first function literal on, only the last line is surely the function's own.
        let has_literal = |line: &[u8]| memchr::memmem::find(line, b"func").is_some();
        let found =
            lines.next_back().is_some_and(returns_nil) || lines.take_while(|line| !has_literal(line)).any(returns_nil);
        found.then(Self::default)
    }

    fn compute<'p>(cx: &Cx<'p>, function: Object<'p>, body: Option<Node<'p>>) -> Self {
        let Some(body) = body else { return Self::default() };
        let interfaces = function.ty().results().enumerate().filter(|(_, result)| result.ty().is_interface());
        let mut typed: Vec<_> = interfaces.map(|(index, _)| index).collect();
        for node in own_nodes(body) {
            match node.kind() {
                NodeKind::Return(values) => typed.retain(|&index| !values.get(index).is_some_and(is_nil)),
                NodeKind::Defer(_) => typed.clear(),
                _ => {}
            }
            if typed.is_empty() {
                return Self(typed);
            }
        }
        let locals = Locals::of_body(function, body);
        let mut search = Search { cx, ssa: Ssa::over(cx, &locals).split(), phis: FxHashSet::default() };
        typed.retain(|&index| {
            let values = search.returned(function, index);
            values.is_some_and(|values| values.into_iter().all(|(value, ty)| search.is_typed(value, ty)))
        });
        Self(typed)
    }
}

summary!(NilResults);

impl Summary for NilResults {
    fn compute<'p>(cx: &Cx<'p>, function: Object<'p>, body: Option<Node<'p>>) -> Self {
        let Some(body) = body else { return Self::default() };
        let locals = Locals::of_body(function, body);
        let mut search = Search { cx, ssa: Ssa::over(cx, &locals).split(), phis: FxHashSet::default() };
        let mut worst =
            |index| search.returned(function, index)?.into_iter().map(|(value, ty)| search.nilness(value, ty)).max();
        Self((0..function.ty().results().len()).map(|index| worst(index).unwrap_or(Nilness::Maybe)).collect())
    }
}

struct Search<'a, 'p> {
    cx: &'a Cx<'p>,
    ssa: Ssa<'a, 'p>,
    /// A phi that is met again tells nothing.
    phis: FxHashSet<Definition>,
}

impl<'p> Search<'_, 'p> {
    /// What each `return` gives for a result, with its type before it becomes the result.
    /// Absent if a panic may leave the result as it is, or a deferred call may change it.
    fn returned(&mut self, function: Object<'p>, index: usize) -> Option<Vec<(Value<'p>, Type<'p>)>> {
        self.phis.clear();
        let (ssa, count) = (self.ssa, function.ty().results().len());
        let own = ssa.locals.functions().first().filter(|it| it.first_defer.is_none())?;
        let result = function.ty().results().nth(index)?;
        let returned = |&(_, exit): &(_, Exit<'p>)| {
            let Exit::Return(Some(statement)) = exit else { return None };
            if let Some(variable) = ssa.locals.variable(result) {
                let read = variable.find(statement, statement.span().end, Role::Read)?;
                return Some((ssa.value_of(ssa.version_of(variable.id, read)?), result.ty()));
            }
            match statement.children().only().filter(|_| count > 1) {
                Some(call) => Some((Value::Part(call.unparen(), index), Source::Part(call, index).ty()?)),
                None => statement.children().get(index).and_then(|it| Some((ssa.value(it), it.ty()?))),
            }
        };
        ssa.blocks(own).exits.iter().map(returned).collect::<Option<Vec<_>>>().filter(|values| !values.is_empty())
    }

    fn is_typed(&mut self, value: Value<'p>, ty: Type<'p>) -> bool {
        if !ty.is_interface() {
            return ty.basic() != Some(Basic::UntypedNil) && is_concrete(ty);
        }
        match (value, self.ssa.conversion(value)) {
            (_, Some(conversion)) => self.is_typed(conversion.operand, conversion.from),
            (Value::Phi(phi), _) => match self.operands(phi) {
                Ok(operands) => operands.into_iter().all(|operand| self.is_typed(operand, ty)),
                Err(is_checked) => is_checked,
            },
            (Value::Expr(node), _) if node.tag() == Kind::Assert => true,
            _ => callee(value).is_some_and(|(function, index)| is_always_typed(self.cx, function, index)),
        }
    }

    fn nilness(&mut self, value: Value<'p>, ty: Type<'p>) -> Nilness {
        if !can_be_nil(ty) {
            return Nilness::Never;
        } else if let Some(conversion) = self.ssa.conversion(value) {
            let changes_interface =
                conversion.from.is_interface() && !conversion.from.underlying().is_identical(ty.underlying());
            return if changes_interface { Nilness::Maybe } else { self.nilness(conversion.operand, conversion.from) };
        } else if let Some((function, index)) = callee(value) {
            return nilness(self.cx, function, index);
        }
        let node = match value {
            Value::Expr(node) => node,
            Value::Phi(phi) => {
                return match self.operands(phi) {
                    Ok(operands) => operands.into_iter().map(|it| self.nilness(it, ty)).max().unwrap_or(Nilness::Maybe),
                    Err(true) => Nilness::Never,
                    Err(false) => Nilness::Maybe,
                };
            }
            _ => return Nilness::Maybe,
        };
        match node.kind() {
            NodeKind::Slice { base, .. } if !needs_address(base) => {
                with_stack(|| self.nilness(self.ssa.value(base), base.ty().unwrap_or(ty)))
            }
            _ if is_fresh(node) => Nilness::Never,
            _ => match node.object() {
                Some(it) if it.kind() == ObjectKind::Var && it.is_package_level() => Nilness::IfGlobalIs,
                _ => Nilness::Maybe,
            },
        }
    }

    /// The operands of a phi. Of a sigma, all that is asked is whether its branch has found the value not to be nil.
    fn operands(&mut self, phi: Definition) -> Result<Vec<Value<'p>>, bool> {
        let ssa = self.ssa;
        let (block, operands) =
            ssa.operands(phi).filter(|_| self.phis.len() < 128 && self.phis.insert(phi)).ok_or(false)?;
        let operands: Vec<_> = operands.collect();
        let &[tested] = operands.as_slice() else { return Ok(operands) };
        let blocks = ssa.blocks(ssa.locals.function_of(&ssa.locals[phi.variable]));
        let Some((Test::If(condition), holds)) = blocks.guard(block) else { return Err(false) };
        let (left, op, right) = binary(condition).ok_or(false)?;
        let compares = |value, nil: Node| is_nil(nil.unparen()) && ssa.value(value) == tested;
        Err((compares(left, right) || compares(right, left)) && holds == (op == BinaryOp::Ne))
    }
}

/// Whether a value of this type, which is no interface, gives an interface a dynamic type. A type parameter may stand
/// for an interface, unless its constraint lists types.
pub fn is_concrete(ty: Type) -> bool {
    !ty.is_param() || !terms(ty).is_empty()
}

/// The function that a value is a result of, and the index of that result.
fn callee(value: Value<'_>) -> Option<(Object<'_>, usize)> {
    let (call, index) = match value {
        Value::Expr(call) => (call, 0),
        Value::Part(call, index) => (call, index),
        _ => return None,
    };
    Some((static_callee(call.as_call()?)?, index))
}

/// Whether an expression is a function, an address or newly made, and so is not nil.
pub fn is_fresh(node: Node) -> bool {
    match node.kind() {
        NodeKind::Composite { .. } | NodeKind::FuncLit { .. } => true,
        NodeKind::Slice { base, .. } => needs_address(base),
        NodeKind::Unary { op, .. } => op == UnaryOp::Address,
        NodeKind::Call { .. } => node.as_call_of("make").or(node.as_call_of("new")).is_some(),
        _ => node.object().is_some_and(|it| matches!(it.kind(), ObjectKind::Func | ObjectKind::Method)),
    }
}
