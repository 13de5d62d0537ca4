use gander::analysis::Cx;
use gander::{Call, File, Kind};

use crate::support::{enclosing_function, ensure, selector, skip_generated};

rule! {
    /// Package `sort` has functions for slices of `int`, `float64` and `string`.
    ///
    /// A function that also passes other types to `sort.Sort` is left alone, so that its calls look alike.
    ///
    /// ```go,flagged
    /// import "sort"
    /// func f(names []string) { sort.Sort(sort.StringSlice(names)) }
    /// ```
    /// ```go,mended
    /// import "sort"
    /// func f(names []string) { sort.Strings(names) }
    /// ```
    S1032, on calls_of(&["sort.Sort"], sorts_a_basic_slice)
}

fn sorts_a_basic_slice<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let (elem, function) = (basic_element(call)?, enclosing_function(call.node)?.span());
    let others = &cx.memo(|| OtherSorts::of(cx.file())).0;
    let next = others.get(others.partition_point(|&start| start < function.start));
    ensure(next.is_none_or(|&start| start >= function.end))?;
    skip_generated(cx, call.node)?;
    cx.report(call.node, format!("should use sort.{elem}s(...) instead of sort.Sort(sort.{elem}Slice(...))"));
    Some(())
}

/// The `Int` of `sort.Sort(sort.IntSlice(x))`, or its like.
fn basic_element(call: Call<'_>) -> Option<&str> {
    let (_, name) = selector(call.argument(0)?.as_call()?.callee)?;
    ensure(name.object()?.package()?.path() == "sort")?;
    name.name()?.strip_suffix("Slice")
}

/// Where the file's other calls of `sort.Sort` start.
struct OtherSorts(Vec<u32>);

gander::memo!(OtherSorts);

impl OtherSorts {
    fn of(file: File<'_>) -> Self {
        let sorts = file.walk().filter(|node| node.tag() == Kind::Call).filter_map(|node| node.as_call_of("sort.Sort"));
        OtherSorts(sorts.filter(|&call| basic_element(call).is_none()).map(|call| call.node.span().start).collect())
    }
}
