use crate::vet::common::operand_type;
use gander::analysis::Cx;
use gander::{Call, Edit, Kind, Type, TypeKind};

rule! {
    /// `sort.Slice` or one of its kin is given something that is not a slice.
    ///
    /// The parameter has type `any`, so this compiles, and panics when it runs.
    ///
    /// ```go,flagged
    /// import "sort"
    /// func order(a *[]int) { sort.Slice(a, func(i, j int) bool { return (*a)[i] < (*a)[j] }) }
    /// ```
    /// ```go,mended
    /// import "sort"
    /// func order(a *[]int) { sort.Slice(*a, func(i, j int) bool { return (*a)[i] < (*a)[j] }) }
    /// ```
    sortslice, on calls_of(&["sort.Slice", "sort.SliceIsSorted", "sort.SliceStable"], not_a_slice)
}

fn not_a_slice<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let is_slice = |ty: Type| matches!(ty.underlying().kind(), TypeKind::Slice(_));
    let arg = call.args.first()?;
    let ty = operand_type(arg)?;
    let sorted = if let TypeKind::Tuple(parts) = ty.kind() { *parts.first()? } else { ty };
    if is_slice(sorted) || sorted.type_set().is_some() {
        return None;
    }
    let name = call.function()?.full_name();
    let finding = cx.report(call.node, format!("{name}'s argument must be a slice; is called with {ty}"));
    let operand = if arg.tag() == Kind::Unary { format!("({})", arg.text()) } else { arg.text().into() };
    let (title, slice) = match ty.underlying().kind() {
        TypeKind::Array { .. } => ("Get a slice of the full array", format!("{operand}[:]")),
        TypeKind::Pointer(base) if is_slice(base) => {
            ("Dereference the pointer to the slice", format!("*{}", arg.text()))
        }
        TypeKind::Func(it) if it.params.is_empty() && matches!(it.results[..], [result] if is_slice(result.ty())) => {
            ("Call the function", format!("{operand}()"))
        }
        _ => return None,
    };
    finding.safe_fix(title, [Edit::replace(arg, slice)]);
    Some(())
}
