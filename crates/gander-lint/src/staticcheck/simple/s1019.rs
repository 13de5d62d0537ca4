use gander::analysis::Cx;
use gander::{Call, Edit, Span, TypeKind};

use crate::support::{
    core_type, equal_unparen, int_literal, may_have_side_effects_with, render_list, safe_if, skip_generated,
};

rule! {
    /// A channel is unbuffered and a slice's capacity is its length, unless `make` is told otherwise.
    ///
    /// ```go,flagged
    /// func f(n int) ([]int, chan int) { return make([]int, n, n), make(chan int, 0) }
    /// ```
    /// ```go,mended
    /// func f(n int) ([]int, chan int) { return make([]int, n), make(chan int) }
    /// ```
    S1019, on calls_of(&["make"], default_size)
}

fn default_size<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let (ty, size) = (call.argument(0)?.unparen(), call.argument(1)?);
    let (kept, last) = match call.argument(2) {
        Some(capacity) if equal_unparen(size, capacity) => (vec![ty, size.unparen()], size),
        None if int_literal(size)? == 0 && matches!(core_type(ty.ty()?)?.kind(), TypeKind::Chan { .. }) => {
            (vec![ty], call.argument(0)?)
        }
        _ => return None,
    };
    skip_generated(cx, call.node)?;
    let spare = Span::new(last.span().end, call.args.last()?.span().end);
    let is_safe = !may_have_side_effects_with(size, |_| false);
    cx.report(size.unparen(), format!("should use make({}) instead", render_list(kept))).fix(
        safe_if(is_safe),
        "Remove the last argument",
        [Edit::remove(spare)],
    );
    Some(())
}
