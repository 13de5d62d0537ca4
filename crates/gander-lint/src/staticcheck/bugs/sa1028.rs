use gander::analysis::Cx;
use gander::{Call, Object, TypeKind};

use crate::ssa::{Ssa, boxed_argument, flag};
use crate::support::ensure;

rule! {
    /// `sort.Slice` and its kin accept any value, but panic unless it is a slice. An array or a pointer to a slice will not do.
    ///
    /// ```go,flagged
    /// import "sort"
    /// func order(a *[]int) { sort.Slice(a, func(i, j int) bool { return (*a)[i] < (*a)[j] }) }
    /// ```
    /// ```go,mended
    /// import "sort"
    /// func order(a *[]int) { sort.Slice(*a, func(i, j int) bool { return (*a)[i] < (*a)[j] }) }
    /// ```
    SA1028, on calls_of(&["sort.Slice", "sort.SliceIsSorted", "sort.SliceStable"], sorts_no_slice)
}

fn sorts_no_slice<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let name = || call.function().map(Object::full_name);
    let Some((argument, ty)) = boxed_argument(cx, call, 0) else {
        let (ssa, argument) = (Ssa::of(cx).split(), call.argument(0)?);
        return ssa
            .is_nil(ssa.value(argument))
            .then(|| flag(cx, argument, format!("cannot call {} on nil literal", name()?)))?;
    };
    ensure(!matches!(ty.underlying().kind(), TypeKind::Slice(_) | TypeKind::Param { .. }))?;
    flag(cx, argument, format!("{} must only be called on slices, was called on {}", name()?, ty.underlying()))
}
