use gander::Call;
use gander::analysis::Cx;

use crate::support::{is_byte_slice, is_predeclared};

rule! {
    /// Bytes are converted to a string only to be written.
    ///
    /// The conversion copies them, and `io.WriteString` may copy them back.
    ///
    /// ```go,flagged
    /// import "io"
    /// func send(w io.Writer, data []byte) (int, error) { return io.WriteString(w, string(data)) }
    /// ```
    /// ```go,mended
    /// import "io"
    /// func send(w io.Writer, data []byte) (int, error) { return w.Write(data) }
    /// ```
    SA6006, on calls_of(&["io.WriteString"], bytes_as_string)
}

fn bytes_as_string<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let conversion = call.args.get(1)?.as_call().filter(|it| is_predeclared(it.callee.unparen(), "string"))?;
    if is_byte_slice(conversion.args.only()?) {
        cx.report(call.node, "use io.Writer.Write instead of converting from []byte to string to use io.WriteString");
    }
    Some(())
}
