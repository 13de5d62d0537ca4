use gander::analysis::Cx;
use gander::{BinaryOp, Call, Kind, Node, NodeKind, Value};

use crate::support::{assignment, ensure, equal, header, int_value, length_of, operands, skip_generated};

rule! {
    /// `TrimPrefix`, `TrimSuffix` and `Replace` do nothing if there is nothing to do, so they need no test before them.
    ///
    /// ```go,flagged
    /// import "strings"
    /// func f(s string) string {
    ///     if strings.HasPrefix(s, "./") {
    ///         s = s[2:]
    ///     }
    ///     return s
    /// }
    /// ```
    /// ```go,mended
    /// import "strings"
    /// func f(s string) string {
    ///     s = strings.TrimPrefix(s, "./")
    ///     return s
    /// }
    /// ```
    S1017, on calls_of(TESTS, trimmed_by_hand)
}

const TESTS: &[&str] = &[
    "strings.HasPrefix",
    "strings.HasSuffix",
    "strings.Contains",
    "bytes.HasPrefix",
    "bytes.HasSuffix",
    "bytes.Contains",
];

fn trimmed_by_hand<'p>(cx: &Cx<'p>, test: Call<'p>) -> Option<()> {
    let statement = test.node.parent()?;
    let NodeKind::If { init: None, then, otherwise: None, .. } = statement.kind() else { return None };
    let (target, value) = assignment(then)?;
    let [subject, part] = test.args.array()?;
    ensure(is_same_place(subject, target) && !matches!(statement.parent()?.kind(), NodeKind::If { init: None, .. }))?;

    let function = test.function()?;
    let replacement = function.full_name().replace("Has", "Trim").replace("Contains", "Replace");
    let does_the_same = match (value.kind(), function.name()) {
        (NodeKind::Call { args, .. }, _) => {
            value.as_call_of(&replacement).is_some()
                && is_same_place(subject, args.get(0)?)
                && is_same_place(part, args.get(1)?)
        }
        (NodeKind::Slice { base, low: Some(low), high: None, .. }, "HasPrefix") => {
            is_same_place(subject, base) && is_length(low, part)
        }
        (NodeKind::Slice { base, low, high: Some(high), max: None }, "HasSuffix") => {
            let (whole, cut) = operands(high, BinaryOp::Sub)?;
            is_same_place(subject, base)
                && low.is_none_or(|low| int_value(low) == Some(0))
                && is_same_place(length_of(whole)?, subject)
                && is_length(cut, part)
        }
        _ => false,
    };
    ensure(does_the_same)?;
    skip_generated(cx, test.node)?;
    cx.report(header(statement), format!("should replace this if statement with an unconditional {replacement}"));
    Some(())
}

fn is_same_place(a: Node<'_>, b: Node<'_>) -> bool {
    matches!(a.tag(), Kind::Name | Kind::Selector | Kind::Index | Kind::Literal) && equal(a, b)
}

/// Whether `length` is `len(part)`, or that number as a literal where `part` is a literal too.
fn is_length(length: Node<'_>, part: Node<'_>) -> bool {
    if length.tag() == Kind::Literal && part.tag() == Kind::Literal {
        return part.value().and_then(Value::string_len).map(|len| len as i64) == int_value(length);
    }
    length_of(length).is_some_and(|measured| is_same_place(measured, part))
}
