use gander::analysis::Cx;
use gander::{Kind, Node};

use crate::support::{assignment, render, selector};

rule! {
    /// A benchmark assigns to `b.N`.
    ///
    /// Package `testing` chooses that count, and divides the time by it. To fix it, run `go test -benchtime=100x`.
    ///
    /// ```go,flagged
    /// import "testing"
    /// func BenchmarkWork(b *testing.B) {
    ///     b.N = 100
    ///     for range b.N {}
    /// }
    /// ```
    /// ```go,mended
    /// import "testing"
    /// func BenchmarkWork(b *testing.B) {
    ///     for range b.N {}
    /// }
    /// ```
    SA3001, on nodes(&[Kind::Assign], assigned_count)
}

fn assigned_count<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let count = assignment(node)?.0.unparen();
    let (benchmark, _) = selector(count).filter(|(_, field)| field.name() == Some("N"))?;
    benchmark.ty().filter(|ty| ty.is("*testing.B"))?;
    cx.report(node, format!("should not assign to {}", render(count)));
    Some(())
}
