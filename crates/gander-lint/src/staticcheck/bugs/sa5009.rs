use gander::analysis::Cx;
use gander::{Basic, Call, File, Node, Nodes, Object, Package, Type, TypeKind};
use rustc_hash::FxHashSet;

use crate::parsers::format::{self, Verb};
use crate::ssa::{Ssa, boxed_type, flag, string_argument};
use crate::support::{can_be_nil, has_method, is_integer, is_nil, with_stack};

rule! {
    /// The format of a `Printf`-like call does not parse, or does not agree with the number or the types of the arguments.
    ///
    /// ```go,flagged
    /// import "fmt"
    /// func describe(name string, age int) string { return fmt.Sprintf("%d is %s", name, age) }
    /// ```
    /// ```go,mended
    /// import "fmt"
    /// func describe(name string, age int) string { return fmt.Sprintf("%s is %d", name, age) }
    /// ```
    SA5009, on calls_of(FUNCTIONS, direct_call), on files(calls_through_variables)
}

const FUNCTIONS: &[&str] = &["fmt.Errorf", "fmt.Fprintf", "fmt.Printf", "fmt.Sprintf", "golang.org/x/xerrors.Errorf"];

fn direct_call<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    mismatched_format(cx, call, call.function()?)
}

/// `errorf := fmt.Errorf`
fn calls_through_variables<'p>(cx: &Cx<'p>, _: File<'p>) -> Option<()> {
    let ssa = Ssa::of(cx);
    let is_known = |node: Node<'p>| node.object().is_some_and(|it| FUNCTIONS.iter().any(|name| it.is(name)));
    for name in ssa.locals.variables().iter().filter(|it| it.object.ty().is_variadic()).flat_map(|it| it.reads()) {
        if let Some(call) = name.parent().and_then(Node::as_call).filter(|call| call.callee == name)
            && let Some(function) = ssa.only_expression(name, is_known).and_then(Node::object)
        {
            mismatched_format(cx, call, function);
        }
    }
    Some(())
}

fn mismatched_format<'p>(cx: &Cx<'p>, call: Call<'p>, function: Object<'p>) -> Option<()> {
    let position = usize::from(function.name() == "Fprintf");
    let (argument, format) = string_argument(cx, call, position)?;
    let mut operands = call.args.skip(position + 1);
    if call.spread {
        operands = operands.skip(operands.only().filter(|&it| is_nil(it)).map(|_| 1)?);
    }
    let mut problems = Vec::new();
    let last = format::verbs(&format)
        .ok_or_else(|| "couldn't parse format string".into())
        .and_then(|verbs| check(cx, &verbs, operands, &mut problems));
    problems.into_iter().chain(last.err()).try_for_each(|problem| flag(cx, argument, problem))
}

/// Gives the problem that puts an end to the check. Those that don't go in `problems`.
fn check<'p>(cx: &Cx<'p>, verbs: &[Verb], operands: Nodes<'p>, problems: &mut Vec<String>) -> Result<(), String> {
    // Operands are counted from one.
    let (mut next, mut has_index) = (1, false);
    for verb in verbs {
        let problem = |text: String| format!("Printf format {} {text}", String::from_utf8_lossy(verb.text));
        let operand = |number: usize| match number.checked_sub(1).map(|index| operands.get(index)) {
            None => Err(problem("reads invalid arg 0; indices are 1-based".into())),
            Some(None) => Err(problem(format!("reads arg #{number}, but call has only {} args", operands.len()))),
            Some(Some(operand)) => Ok(operand),
        };
        for &index in &verb.stars {
            let number = index.unwrap_or(next);
            (next, has_index) = (number.saturating_add(1), has_index || index.is_some());
            if boxed_type(cx, operand(number)?).is_some_and(|ty| !is_integer(ty)) {
                problems.push(problem(format!("reads non-int arg #{number} as argument of *")));
            }
        }
        if verb.letter == b'%' {
            // staticcheck takes `%%` for a verb with an index, and then does not count the operands.
            has_index = true;
            continue;
        }
        let (number, given) = (verb.index.unwrap_or(next), operand(verb.index.unwrap_or(next))?);
        if b"bcdeEfFgGoOpqstUxX".contains(&verb.letter)
            && let Some(ty) = boxed_type(cx, given)
            && !(Printer { verb: verb.letter, package: cx.package(), seen: FxHashSet::default() }).accepts(ty, true)
        {
            let shown = operands.get(next - 1).and_then(|it| boxed_type(cx, it)).unwrap_or(ty);
            return Err(problem(format!("has arg #{next} of wrong type {shown}")));
        }
        (next, has_index) = (number + 1, has_index || verb.index.is_some());
    }
    if !has_index && next <= operands.len() {
        return Err(format!("Printf call needs {} args but has {} args", next - 1, operands.len()));
    }
    Ok(())
}

struct Printer<'p> {
    verb: u8,
    package: Package<'p>,
    seen: FxHashSet<Type<'p>>,
}

impl<'p> Printer<'p> {
    fn accepts(&mut self, ty: Type<'p>, is_operand: bool) -> bool {
        ty.basic().is_some_and(|basic| self.accepts_basic(basic))
            || !self.seen.insert(ty)
            || self.prints_itself(ty)
            || with_stack(|| self.accepts_structure(ty, is_operand))
    }

    fn is_one_of(&self, verbs: &str) -> bool {
        verbs.as_bytes().contains(&self.verb)
    }

    fn accepts_basic(&self, basic: Basic) -> bool {
        self.is_one_of(match basic {
            Basic::Bool => "t",
            Basic::String => "qsxX",
            Basic::Float32 | Basic::Float64 | Basic::Complex64 | Basic::Complex128 => "beEfFgGxX",
            Basic::UnsafePointer => "bdoOpxX",
            _ => "bcdoOqUxX",
        })
    }

    fn prints_itself(&self, ty: Type<'p>) -> bool {
        let is_text = |name| has_method(ty, name, &[], &["string"]);
        (self.is_one_of("qsxX") && (is_text("Error") || is_text("String")))
            || ty
                .method_named("Format", self.package)
                .is_some_and(|it| it.ty().params().len() == 2 && it.ty().results().len() == 0)
    }

    fn accepts_structure(&mut self, ty: Type<'p>, is_operand: bool) -> bool {
        let prints_addresses = self.is_one_of("bdoOxX");
        // A pointer that is an operand is printed as `&` and what it points to.
        let followed =
            ty.pointee().filter(|it| is_operand && self.verb != b'p' && (!prints_addresses || it.is_struct()));
        let ty = followed.unwrap_or(ty);
        let is_byte = |elem: Type| elem.basic() == Some(Basic::Uint8) && (followed.is_none() || ty.object().is_none());
        match ty.underlying().kind() {
            _ if followed.is_some() && self.prints_itself(ty) => true,
            TypeKind::Interface { .. } | TypeKind::Param { .. } => followed.is_none() || ty.object().is_none(),
            _ if self.verb == b'p' => can_be_nil(ty),
            TypeKind::Basic(basic) => self.accepts_basic(basic),
            TypeKind::Slice(elem) | TypeKind::Array { elem, .. } => {
                (self.is_one_of("qsxX") && is_byte(elem)) || self.accepts(elem, false)
            }
            TypeKind::Map { key, elem } => self.accepts(key, false) && self.accepts(elem, false),
            TypeKind::Struct(fields) => fields.iter().all(|field| self.accepts(field.object.ty(), false)),
            _ => prints_addresses,
        }
    }
}
