use gander::analysis::Cx;
use gander::{Kind, Node, NodeKind, TypeKind};

use crate::support::ensure;

rule! {
    /// A `time.Duration` is no count of seconds or milliseconds, so its name should not say that it is.
    ///
    /// ```go,flagged
    /// import "time"
    /// var timeoutSecs = 5 * time.Second
    /// ```
    /// ```go,mended
    /// import "time"
    /// var timeout = 5 * time.Second
    /// ```
    ST1011, on nodes(&[Kind::ValueSpec, Kind::Field, Kind::Define], duration_with_unit)
}

const UNITS: &[&str] = &[
    "Sec",
    "Secs",
    "Seconds",
    "Msec",
    "Msecs",
    "Milli",
    "Millis",
    "Milliseconds",
    "MS",
    "Ms",
    "Usec",
    "Usecs",
    "Microseconds",
];

fn duration_with_unit<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    use NodeKind::*;
    let (ValueSpec { names, .. } | Field { names, .. } | Define { left: names, .. }) = node.kind() else { return None };
    for name in names {
        check(cx, name);
    }
    Some(())
}

fn check<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let name = node.name()?;
    let unit = UNITS.iter().find(|&unit| name.ends_with(unit))?;
    let ty = node.definition()?.ty();
    let value = if let TypeKind::Pointer(pointee) = ty.unalias().kind() { pointee } else { ty };
    ensure(value.is("time.Duration"))?;
    cx.report(node, format!("var {name} is of type {ty}; don't use unit-specific suffix \"{unit}\""));
    Some(())
}
