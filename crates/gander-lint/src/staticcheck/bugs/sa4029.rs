use gander::analysis::Cx;
use gander::{Edit, Kind, Node, TypeKind};

use crate::support::{assignment, render};

rule! {
    /// A conversion to `sort.StringSlice` or its like is taken for a sort.
    ///
    /// Those are types that know how to be sorted. Converting to them moves no element.
    ///
    /// ```go,flagged
    /// import "sort"
    /// func order(names []string) { names = sort.StringSlice(names) }
    /// ```
    /// ```go,mended
    /// import "sort"
    /// func order(names []string) { sort.Strings(names) }
    /// ```
    SA4029, on nodes(&[Kind::Assign], conversion_for_sort)
}

const SORTS: [(&str, &str); 3] =
    [("sort.Float64Slice", "Float64s"), ("sort.IntSlice", "Ints"), ("sort.StringSlice", "Strings")];

fn conversion_for_sort<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let (target, value) = assignment(node)?;
    let (name, conversion) = (target.unparen().name()?, value.as_call()?);
    conversion.args.only().filter(|operand| operand.unparen().name() == Some(name))?;
    let converted = conversion.callee.ty()?;
    let (ty, function) = SORTS.into_iter().find(|(ty, _)| converted.is(ty))?;
    let TypeKind::Slice(_) = target.ty()?.unalias().kind() else { return None };
    let message = format!(
        "{ty} is a type, not a function, and {} doesn't sort your values; consider using sort.{function} instead",
        render(value)
    );
    let sort = format!("{}({name})", cx.qualified("sort", function));
    cx.report(node, message).unsafe_fix(format!("Replace with call to sort.{function}"), [Edit::replace(node, sort)]);
    Some(())
}
