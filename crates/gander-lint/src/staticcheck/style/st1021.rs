use gander::analysis::Cx;
use gander::{Kind, Node, NodeKind};

use super::st1020::{exported_name, own_doc, stands_alone, starts_with_word};
use crate::support::{ensure, skip_generated};

rule! {
    /// The comment on an exported type starts with its name, which may follow an article.
    ///
    /// ```go,flagged
    /// // Holds numbers.
    /// type Stack []int
    /// ```
    /// ```go,mended
    /// // A Stack holds numbers.
    /// type Stack []int
    /// ```
    ST1021, on nodes(&[Kind::TypeSpec], type_comment)
}

fn type_comment<'p>(cx: &Cx<'p>, spec: Node<'p>) -> Option<()> {
    let NodeKind::TypeSpec { name, .. } = spec.kind() else { return None };
    let (name, declaration) = (exported_name(name)?, spec.parent().filter(|it| it.parent().is_none())?);
    let (span, text) = own_doc(if stands_alone(spec) { declaration } else { spec })?;
    let mut openings = ["", "A ", "An ", "The "].into_iter().filter_map(|article| text.strip_prefix(article));
    ensure(!openings.any(|rest| starts_with_word(rest, name)))?;
    skip_generated(cx, spec)?;
    cx.report(
        span,
        format!("comment on exported type {name} should be of the form \"{name} ...\" (with optional leading article)"),
    );
    Some(())
}
