use gander::analysis::Cx;
use gander::{Call, Kind, Node, NodeKind};

use crate::support::stdlib_version;

rule! {
    /// `TestMain` runs the tests and drops their result.
    ///
    /// Before Go 1.15, the test binary then exits with status 0 even if tests failed.
    ///
    /// ```go,flagged
    /// -- go.mod --
    /// module example
    /// go 1.14
    /// -- main_test.go --
    /// import "testing"
    /// func TestMain(m *testing.M) { m.Run() }
    /// ```
    /// ```go,mended
    /// -- go.mod --
    /// module example
    /// go 1.14
    /// -- main_test.go --
    /// import ("os"; "testing")
    /// func TestMain(m *testing.M) { os.Exit(m.Run()) }
    /// ```
    SA3000, on nodes(&[Kind::FuncDecl], lost_exit_code)
}

fn lost_exit_code<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let NodeKind::FuncDecl { name, body: Some(body), .. } = node.kind() else { return None };
    if name.name() != Some("TestMain") || stdlib_version(cx) >= 15 {
        return None;
    }
    let &[tests] = &name.definition()?.ty().signature()?.params[..] else { return None };
    let calls = || body.walk().filter_map(Node::as_call);
    let runs_tests =
        |call: Call| call.is("(*testing.M).Run") && call.receiver().and_then(Node::referent) == Some(tests);
    if calls().any(runs_tests) && !calls().any(|call| call.is("os.Exit")) {
        cx.report(node, "TestMain should call os.Exit to set exit code");
    }
    Some(())
}
