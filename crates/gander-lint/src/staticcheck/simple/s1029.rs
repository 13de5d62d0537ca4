use gander::analysis::Cx;
use gander::{Basic, Category, Kind, Node, NodeKind, TypeKind};

use crate::support::{core_type, ensure, header, is_basic, is_blank, sole_value, usage};

rule! {
    /// A `range` over a string yields its runes, with no need to convert it to a slice first.
    ///
    /// The index differs, since it counts bytes, so a loop that uses its index is left alone.
    ///
    /// ```go,flagged
    /// func f(s string) {
    ///     for _, r := range []rune(s) {
    ///         println(r)
    ///     }
    /// }
    /// ```
    /// ```go,mended
    /// func f(s string) {
    ///     for _, r := range s {
    ///         println(r)
    ///     }
    /// }
    /// ```
    S1029, on nodes(&[Kind::Range], ranges_over_runes)
}

fn ranges_over_runes<'p>(cx: &Cx<'p>, statement: Node<'p>) -> Option<()> {
    let NodeKind::Range { left, subject, .. } = statement.kind() else { return None };
    let [key, value] = left.array()?;
    ensure(is_blank(key) && !is_blank(value))?;
    let TypeKind::Slice(elem) = core_type(subject.ty()?)?.kind() else { return None };
    ensure(is_basic(elem, Basic::Int32))?;
    let runes = match subject.unparen().tag() {
        Kind::Name if usage(cx, subject)?.reads == 1 => sole_value(cx, subject)?,
        _ => subject,
    };
    let conversion = runes.as_call()?;
    ensure(conversion.callee.expression()?.category == Category::Type)?;
    ensure(core_type(conversion.args.only()?.ty()?.defaulted())?.basic()? == Basic::String)?;
    cx.report(header(statement), "should range over string, not []rune(string)");
    Some(())
}
