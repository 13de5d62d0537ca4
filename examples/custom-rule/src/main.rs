use gander::analysis::Cx;
use gander::{Call, Edit};

gander::rule! {
    /// `fmt.Errorf` has nothing to format.
    ///
    /// ```go,flagged
    /// import "fmt"
    /// var ErrClosed = fmt.Errorf("closed")
    /// ```
    /// ```go,mended
    /// import "errors"
    /// var ErrClosed = errors.New("closed")
    /// ```
    plainerror, on calls_of(&["fmt.Errorf"], plain_error)
}

fn plain_error<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let format = call.args.only()?.value()?.as_bytes()?;
    if !format.contains(&b'%') {
        let edit = Edit::replace(call.callee, cx.qualified("errors", "New"));
        cx.report(call.node, "use errors.New for a fixed message").safe_fix("Call errors.New", [edit]);
    }
    Some(())
}

fn main() -> std::process::ExitCode {
    gander_cli::main_with(&[&RULE])
}

#[test]
fn flags_only_fixed_messages() {
    gander::analysis::testing::examples(&RULE);
    let source = r#"import "fmt"
        var _ = fmt.Errorf("a" + "b") // want "use errors.New"
        var _ = fmt.Errorf("100%%")"#;
    gander::analysis::testing::marked(&RULE, source);
}
