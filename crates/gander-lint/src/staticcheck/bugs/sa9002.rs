use gander::analysis::Cx;
use gander::{Edit, Kind, Node};

use crate::support::{int_value, source};

rule! {
    /// A file mode looks octal but is decimal.
    ///
    /// Without its leading zero, `644` is `0o1204`, which grants quite other rights.
    ///
    /// ```go,flagged
    /// import "os"
    /// func share(path string) error { return os.Chmod(path, 644) }
    /// ```
    /// ```go,mended
    /// import "os"
    /// func share(path string) error { return os.Chmod(path, 0644) }
    /// ```
    SA9002, on nodes(&[Kind::Call], decimal_mode)
}

fn decimal_mode<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    for mode in node.children().iter().filter(|argument| argument.tag() == Kind::Literal) {
        if let [b'1'..=b'7', b'0'..=b'7', b'0'..=b'7'] = source(mode)
            && mode.ty().is_some_and(|ty| ty.is("io/fs.FileMode"))
        {
            let value = int_value(mode)?;
            cx.report(mode, format!("file mode '{value}' evaluates to 0{value:o}; did you mean '0{value}'?"))
                .unsafe_fix("Fix octal literal", [Edit::replace(mode, format!("0{value}"))]);
        }
    }
    Some(())
}
