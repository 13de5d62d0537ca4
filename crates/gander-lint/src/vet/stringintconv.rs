use gander::analysis::Cx;
use gander::{Basic, Edit, Kind, Node, ObjectKind, Type, TypeKind};

use crate::vet::common::{alternatives, is_type};

rule! {
    /// An integer is converted to a string.
    ///
    /// `string(65)` is `"A"`, not `"65"`. For digits, use `fmt.Sprint` or `strconv.Itoa`. If the character is meant,
    /// convert to `rune` first.
    ///
    /// ```go,flagged
    /// import "fmt"
    /// func show(count int) { fmt.Println("items: " + string(count)) }
    /// ```
    /// ```go,mended
    /// import "fmt"
    /// func show(count int) { fmt.Println("items: " + fmt.Sprint(count)) }
    /// ```
    stringintconv, on nodes(&[Kind::Call], integer_to_string)
}

fn integer_to_string<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let [callee, operand] = node.children().array().filter(|&[callee, _]| is_type(callee))?;
    let target = callee.object().filter(|object| object.kind() == ObjectKind::Type)?;
    target.ty().basic().is_none_or(|basic| basic == Basic::String).then_some(())?;
    let targets = alternatives(target.ty());
    let string = *targets.iter().find(|&&ty| ty.basic() == Some(Basic::String))?;
    let sources = alternatives(operand.ty()?);
    let integer = *sources.iter().find(|&&ty| ty.basic().is_some_and(is_wide_integer))?;

    let from = describe(integer, operand.ty()?, &name_of(operand.ty()?)?)?;
    let to = describe(string, target.ty(), target.name())?;
    let mut finding =
        cx.report(node, format!("conversion from {from} to {to} yields a string of one rune, not a string of digits"));
    // With a `String` method, fmt might not print digits.
    if targets.len() == 1 && sources.len() == 1 && integer.method_set().is_empty() {
        let digits = format!("{}({})", cx.qualified("fmt", "Sprint"), operand.text());
        let is_plain = matches!(string.unalias().kind(), TypeKind::Basic(_));
        let edit = Edit::replace(if is_plain { node } else { operand }, digits);
        finding = finding.unsafe_fix("Format the number as a decimal", [edit]);
    }
    if sources.iter().all(|&ty| ty.basic().is_some_and(|it| it != Basic::String)) {
        let edit = Edit::replace(operand, format!("rune({})", operand.text()));
        finding.unsafe_fix("Convert a single rune to a string", [edit]);
    }
    Some(())
}

/// Any integer but a byte or a rune.
fn is_wide_integer(basic: Basic) -> bool {
    use Basic::*;
    matches!(basic, Int | Int8 | Int16 | Int64 | Uint | Uint16 | Uint32 | Uint64 | Uintptr | UntypedInt)
}

fn name_of(ty: Type) -> Option<String> {
    match ty.kind() {
        TypeKind::Basic(_) => Some(ty.to_string()),
        _ => ty.object().map(|object| object.name().into()),
    }
}

/// `Count (int, in T)`, for the term `Count` of the type parameter `T`.
fn describe(term: Type, whole: Type, whole_name: &str) -> Option<String> {
    let name = if term == whole { whole_name.into() } else { name_of(term)? };
    let underlying = name_of(term.underlying()).filter(|it| *it != name);
    let parameter = (whole_name != name).then(|| format!("in {whole_name}"));
    let remarks: Vec<_> = underlying.into_iter().chain(parameter).collect();
    Some(if remarks.is_empty() { name } else { format!("{name} ({})", remarks.join(", ")) })
}
