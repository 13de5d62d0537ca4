use gander::analysis::Cx;
use gander::{Kind, Node, NodeKind, ObjectKind, Span};

use crate::vet::common::{callee_name, opening_paren, returns_only_string};

rule! {
    /// The result of a function that has no other purpose is dropped.
    ///
    /// That goes for `fmt.Sprintf`, `errors.New`, most of package slices and a few more, and for methods named
    /// `String` or `Error`. `-unusedresult.funcs=pkg.F,...` and `-unusedresult.stringmethods=M,...` replace the lists.
    ///
    /// ```go,flagged
    /// import "slices"
    /// func dropFirst(names []string) []string { slices.Delete(names, 0, 1); return names }
    /// ```
    /// ```go,mended
    /// import "slices"
    /// func dropFirst(names []string) []string { return slices.Delete(names, 0, 1) }
    /// ```
    unusedresult, on nodes(&[Kind::ExprStmt], dropped_result)
}

fn dropped_result<'p>(cx: &Cx<'p>, statement: Node<'p>) -> Option<()> {
    let NodeKind::ExprStmt(expr) = statement.kind() else { return None };
    let call = expr.unparen().as_call()?;
    let function = call.function()?;
    let name = function.name();
    let owner = match function.kind() {
        ObjectKind::Func => {
            let path = function.package()?.path();
            let is_listed = |list: &[String]| list.iter().any(|it| it.rsplit_once('.') == Some((path, name)));
            cx.option("unusedresult.funcs")
                .map_or_else(|| is_only_for_result(path, name), is_listed)
                .then(|| path.into())?
        }
        ObjectKind::Method if call.args.len() <= 1 => {
            let is_listed = |list: &[String]| list.iter().any(|it| it == name);
            cx.option("unusedresult.stringmethods")
                .map_or(matches!(name, "Error" | "String"), is_listed)
                .then_some(())?;
            let full_name = returns_only_string(function).then(|| callee_name(call, function))?;
            full_name.rsplit_once('.')?.0.to_string()
        }
        _ => return None,
    };
    let callee = Span::new(call.node.span().start, opening_paren(call).start);
    cx.report(callee, format!("result of {owner}.{name} call not used"));
    Some(())
}

fn is_only_for_result(path: &str, name: &str) -> bool {
    let names = match path {
        "context" => "WithCancel WithDeadline WithTimeout WithValue",
        "errors" => "New",
        "fmt" => "Append Appendf Appendln Errorf Sprint Sprintf Sprintln",
        "maps" => "All Clone Collect Equal EqualFunc Keys Values",
        "slices" => {
            "All AppendSeq Backward BinarySearch BinarySearchFunc Chunk Clip Clone Collect Compact CompactFunc Compare \
             CompareFunc Concat Contains ContainsFunc Delete DeleteFunc Equal EqualFunc Grow Index IndexFunc Insert \
             IsSorted IsSortedFunc Max MaxFunc Min MinFunc Repeat Replace Sorted SortedFunc SortedStableFunc Values"
        }
        "sort" => "Reverse",
        _ => return false,
    };
    names.split(' ').any(|it| it == name)
}
