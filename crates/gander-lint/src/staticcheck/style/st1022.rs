use gander::analysis::Cx;
use gander::{Kind, Node, NodeKind};

use super::st1020::{exported_name, own_doc, stands_alone, starts_with_word};
use crate::support::{ensure, skip_generated};

rule! {
    /// The comment on an exported variable or constant starts with its name.
    ///
    /// Groups in parentheses are left alone, since their comments may speak of several names.
    ///
    /// ```go,flagged
    /// // The largest size.
    /// const Limit = 10
    /// ```
    /// ```go,mended
    /// // Limit is the largest size.
    /// const Limit = 10
    /// ```
    ST1022, on nodes(&[Kind::ValueSpec], value_comment)
}

fn value_comment<'p>(cx: &Cx<'p>, spec: Node<'p>) -> Option<()> {
    let NodeKind::ValueSpec { names, .. } = spec.kind() else { return None };
    let (name, declaration) = (exported_name(names.only()?)?, spec.parent().filter(|_| stands_alone(spec))?);
    let (span, text) = own_doc(declaration)?;
    ensure(!starts_with_word(&text, name))?;
    skip_generated(cx, spec)?;
    let kind = if declaration.tag() == Kind::ConstDecl { "const" } else { "var" };
    cx.report(span, format!("comment on exported {kind} {name} should be of the form \"{name} ...\""));
    Some(())
}
