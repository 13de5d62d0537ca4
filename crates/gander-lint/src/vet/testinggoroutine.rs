use gander::analysis::{Cx, Summary};
use gander::{Call, Kind, Node, NodeKind, Object, ObjectKind, Span, UnaryOp};

use crate::support::{selector, unary};
use crate::vet::common::{calls_in, imports, initializer};

rule! {
    /// A test is stopped from a goroutine other than its own.
    ///
    /// `Fatal`, `FailNow`, `Skip` and their kin end the goroutine that calls them, so the test itself runs on. Use
    /// `t.Error` and return. With `-testinggoroutine.subtest`, a subtest that stops an outer test is reported too.
    ///
    /// ```go,flagged
    /// import "testing"
    /// func check(t *testing.T, done chan bool) { go func() { t.Fatal("late"); done <- true }() }
    /// ```
    /// ```go,mended
    /// import "testing"
    /// func check(t *testing.T, done chan bool) { go func() { t.Error("late"); done <- true }() }
    /// ```
    testinggoroutine,
    on nodes(&[Kind::Go], launch),
    on calls_of(&["(*testing.T).Run", "(*testing.B).Run"], subtest)
}

/// A `go` statement, or a call of `Run`.
struct Launch<'p> {
    function: Node<'p>,
    /// The code that it starts: a function literal, or else the launch itself. Absent for a function of the package.
    code: Option<Node<'p>>,
}

impl<'p> Launch<'p> {
    fn of(node: Node<'p>) -> Option<Self> {
        let (function, is_declared) = match node.kind() {
            NodeKind::Go(call) => {
                let call = call.as_call()?;
                let is_concrete = |it: &Object| it.kind() == ObjectKind::Func || it.receiver().is_some();
                let home = call.function().filter(is_concrete).and_then(Object::package);
                (call.callee.unparen(), home == Some(node.file().package()))
            }
            _ => {
                let call = node
                    .as_call()
                    .filter(|call| call.node == node)
                    .filter(|call| call.is("(*testing.T).Run") || call.is("(*testing.B).Run"))?;
                (call.args.array::<2>()?[1].unparen(), false)
            }
        };
        let literal = Some(initializer(function).unwrap_or(function)).filter(|it| it.tag() == Kind::FuncLit);
        let code = if node.tag() == Kind::Go && function.tag() == Kind::FuncLit { None } else { literal };
        Some(Launch { function, code: (!is_declared).then(|| code.unwrap_or(node)) })
    }
}

fn subtest<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    cx.flag("testinggoroutine.subtest").filter(|&is_on| is_on)?;
    launch(cx, call.node)
}

fn launch<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    if !imports(cx, "testing") {
        return None;
    }
    let Launch { function, code } = Launch::of(node).filter(|_| is_in_test_function(node))?;
    let report = |at: Node<'p>, method: &str, place: &str| {
        let via = function.name().map(|name| format!(" ({name} calls {method})")).unwrap_or_default();
        cx.report(if function.tag() == Kind::FuncLit { at } else { node }, format!("call to {method} {place}{via}"));
    };
    let Some(code) = code else {
        let StopsTest(methods) = cx.summary::<StopsTest>(node.children().first()?.as_call()?.function()?);
        methods.iter().for_each(|method| report(node, method, "from a non-test goroutine"));
        return Some(());
    };
    let own = if code == node { function } else { code }.span();
    for (call, test, method) in stopping_calls(code) {
        if node.tag() == Kind::Go {
            report(call, &method, "from a non-test goroutine");
        } else if test.path() != Some(node.file().path()) || !own.range().contains(&(test.offset()? as usize)) {
            report(call, &method, &format!("on {} defined outside of the subtest", test.name()));
        }
    }
    Some(())
}

/// Whether the declaration around it is a variable, or a function with a `*testing.T` or a `*testing.B`.
fn is_in_test_function(node: Node) -> bool {
    let Some(NodeKind::FuncDecl { ty, .. }) = node.ancestors().last().map(Node::kind) else { return true };
    let is_test = |field: Node| {
        let NodeKind::Field { ty, .. } = field.kind() else { return None };
        let (package, name) = selector(unary(ty, UnaryOp::Star)?)?;
        (package.name()? == "testing" && matches!(name.name()?, "T" | "B")).then_some(())
    };
    matches!(ty.kind(), NodeKind::FuncType { params, .. } if params.iter().find_map(is_test).is_some())
}

/// The methods by which a function stops a test, such as `(*testing.T).Fatal`.
#[derive(Clone, Default, Hash)]
struct StopsTest(Vec<String>);

summary!(StopsTest);

impl Summary for StopsTest {
    fn compute<'p>(_: &Cx<'p>, _: Object<'p>, body: Option<Node<'p>>) -> Self {
        StopsTest(body.into_iter().flat_map(stopping_calls).map(|(_, _, method)| method).collect())
    }
}

/// Each with its test's variable and its method. What runs in yet another goroutine is judged with that.
fn stopping_calls(code: Node<'_>) -> Vec<(Node<'_>, Object<'_>, String)> {
    let mut calls: Vec<_> = calls_in(code).filter_map(stopping_call).collect();
    if !calls.is_empty() && is_in_test_function(code) {
        let launched = code.walk().filter_map(Launch::of).filter_map(|launch| launch.code);
        let inner: Vec<_> =
            launched.map(Node::span).filter(|&it| it != code.span() && covers(code.span(), it)).collect();
        calls.retain(|(call, ..)| !inner.iter().any(|span| covers(*span, call.span())));
    }
    calls
}

fn covers(outer: Span, inner: Span) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

fn stopping_call(call: Call<'_>) -> Option<(Node<'_>, Object<'_>, String)> {
    let callee = call.callee.unparen();
    let (base, member) = selector(callee)?;
    let name =
        member.name().filter(|&it| matches!(it, "FailNow" | "Fatal" | "Fatalf" | "Skip" | "Skipf" | "SkipNow"))?;
    callee.object()?.package().filter(|package| package.path() == "testing")?;
    let test = base.unparen().referent().filter(|it| it.kind() == ObjectKind::Var)?;
    let ty = callee.selection()?.receiver;
    Some((call.node, test, format!("({}).{name}", if ty.pointee().is_some() { ty.unalias() } else { ty })))
}
