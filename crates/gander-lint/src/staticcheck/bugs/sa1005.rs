use gander::Call;
use gander::analysis::Cx;

use crate::support::string_value;

rule! {
    /// `exec.Command` gets a whole command line as the name of the program.
    ///
    /// No shell splits the string, so it looks for a program with a space in its name.
    ///
    /// ```go,flagged
    /// import "os/exec"
    /// var status = exec.Command("git status")
    /// ```
    /// ```go,mended
    /// import "os/exec"
    /// var status = exec.Command("git", "status")
    /// ```
    SA1005, on calls_of(&["os/exec.Command"], command_line)
}

fn command_line<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let program = call.args.first()?.unparen();
    // A path may well have spaces.
    string_value(program).filter(|name| name.contains(' ') && !name.contains(['/', '\\']))?;
    cx.report(
        program,
        "first argument to exec.Command looks like a shell command, but a program name or path are expected",
    );
    Some(())
}
