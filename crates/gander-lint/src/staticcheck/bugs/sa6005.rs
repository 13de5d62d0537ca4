use gander::analysis::Cx;
use gander::{BinaryOp, Edit, Kind, Node, NodeKind};

rule! {
    /// Two strings are converted to one case only to be compared.
    ///
    /// `strings.EqualFold` allocates nothing, and stops at the first difference.
    ///
    /// ```go,flagged
    /// import "strings"
    /// func same(a, b string) bool { return strings.ToLower(a) == strings.ToLower(b) }
    /// ```
    /// ```go,mended
    /// import "strings"
    /// func same(a, b string) bool { return strings.EqualFold(a, b) }
    /// ```
    SA6005, on nodes(&[Kind::Binary], compared_in_one_case)
}

fn compared_in_one_case<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let NodeKind::Binary { op: op @ (BinaryOp::Eq | BinaryOp::Ne), left, right } = node.kind() else { return None };
    let (left, right) = (left.as_call()?, right.as_call()?);
    ["strings.ToLower", "strings.ToUpper"].into_iter().find(|name| left.is(name) && right.is(name))?;
    let (not, function) = (if op == BinaryOp::Ne { "!" } else { "" }, cx.qualified("strings", "EqualFold"));
    let mended = format!("{not}{function}({}, {})", left.args.only()?.text(), right.args.only()?.text());
    // Folding and lowering differ for a few letters, such as the Greek final sigma.
    cx.report(node, "should use strings.EqualFold instead")
        .unsafe_fix("Replace with strings.EqualFold", [Edit::replace(node, mended)]);
    Some(())
}
