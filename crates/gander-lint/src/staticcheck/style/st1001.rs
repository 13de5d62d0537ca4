use gander::analysis::Cx;
use gander::{Kind, Node, NodeKind};

use crate::support::{ensure, skip_generated};

rule! {
    /// A dot import hides where names come from.
    ///
    /// Tests may use one, and so may the packages in the setting `dot-import-whitelist`.
    ///
    /// ```go,flagged
    /// import . "strings"
    /// var words = Fields("a b")
    /// ```
    /// ```go,mended
    /// import "strings"
    /// var words = strings.Fields("a b")
    /// ```
    ST1001, on nodes(&[Kind::ImportSpec], dot_import)
}

/// Packages that are designed to be imported with a dot.
const ALLOWED: &[&str] = &[
    "simd/archsimd",
    "github.com/mmcloughlin/avo/build",
    "github.com/mmcloughlin/avo/operand",
    "github.com/mmcloughlin/avo/reg",
];

fn dot_import<'p>(cx: &Cx<'p>, spec: Node<'p>) -> Option<()> {
    let NodeKind::ImportSpec { name, path } = spec.kind() else { return None };
    ensure(name?.name()? == "." && !spec.file().is_test())?;
    ensure(!super::is_listed(cx, "staticcheck.dot-import-whitelist", ALLOWED, path?.text().trim_matches(['"', '`'])))?;
    skip_generated(cx, spec)?;
    cx.report(spec, "should not use dot imports");
    Some(())
}
