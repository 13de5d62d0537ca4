mod example;
mod fuzz;

use gander::analysis::Cx;
use gander::{Kind, Node, NodeKind, Span, UnaryOp};

use crate::support::{selector, unary};

rule! {
    /// A test, benchmark, example or fuzz test is not what `go test` takes it for.
    ///
    /// `Testfoo` and a test with type parameters are never run. An example must be named for something that exists,
    /// take and return nothing, and have its `Output:` comment last. A fuzz target takes a `*testing.T` and then
    /// values of the basic types, which `f.Add` must match, and calls no methods of `f`.
    ///
    /// ```go,flagged
    /// -- parse_test.go --
    /// import "testing"
    /// func Testparse(t *testing.T) {}
    /// ```
    /// ```go,mended
    /// -- parse_test.go --
    /// import "testing"
    /// func TestParse(t *testing.T) {}
    /// ```
    tests, on nodes(&[Kind::FuncDecl], function)
}

fn function<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let NodeKind::FuncDecl { receiver: None, name, type_params, ty, .. } = node.kind() else { return None };
    let text = name.name()?;
    let prefix = ["Test", "Benchmark", "Example", "Fuzz"].into_iter().find(|prefix| text.starts_with(prefix))?;
    match prefix {
        _ if !node.file().is_test() => return None,
        "Example" => return example::check(cx, node),
        "Fuzz" => fuzz::check(cx, node),
        _ => {}
    }

    only_parameter_type(ty).filter(|&name| name == &prefix[..1])?;
    if !type_params.is_empty() {
        let before = &node.file().text()[name.span().end as usize..];
        let bracket = name.span().end + before.iter().position(|&byte| byte == b'[')? as u32;
        let message = format!("{text} has type parameters: it will not be run by go test as a {prefix}XXX function");
        cx.report(Span::new(bracket, ty.span().start), message);
    }
    if starts_in_lower_case(&text[prefix.len()..]) {
        cx.report(name, format!("{text} has malformed name: first letter after '{prefix}' must not be lowercase"));
    }
    Some(())
}

/// The `T` of `func(t *testing.T)`.
fn only_parameter_type(function: Node<'_>) -> Option<&str> {
    let NodeKind::FuncType { params, results } = function.kind() else { return None };
    let NodeKind::Field { names, ty, .. } = params.only()?.kind() else { return None };
    let base = unary(ty, UnaryOp::Star).filter(|_| names.len() <= 1 && results.is_empty())?;
    selector(base).map_or(base, |(_, member)| member).name()
}

fn starts_in_lower_case(name: &str) -> bool {
    name.starts_with(char::is_lowercase)
}
