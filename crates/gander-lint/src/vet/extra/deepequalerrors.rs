use gander::analysis::Cx;
use gander::{Call, Type, TypeKind};
use rustc_hash::FxHashSet;

rule! {
    /// `reflect.DeepEqual` compares errors, or values with errors in them.
    ///
    /// That depends on how the errors are built, which their packages are free to change. Use `errors.Is`.
    ///
    /// ```go,flagged
    /// import ("io"; "reflect")
    /// func isEnd(err error) bool { return reflect.DeepEqual(err, io.EOF) }
    /// ```
    /// ```go,mended
    /// import ("errors"; "io")
    /// func isEnd(err error) bool { return errors.Is(err, io.EOF) }
    /// ```
    deepequalerrors, on calls_of(&["reflect.DeepEqual"], compares_errors)
}

fn compares_errors<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let has_errors = call.args.array::<2>()?.iter().all(|arg| arg.ty().is_some_and(has_error));
    has_errors.then(|| _ = cx.report(call.node, "avoid using reflect.DeepEqual with errors"))
}

fn has_error(ty: Type) -> bool {
    let (mut pending, mut seen) = (vec![ty], FxHashSet::default());
    while let Some(ty) = pending.pop() {
        match ty.underlying().kind() {
            _ if !seen.insert(ty) => {}
            // `type Failure error` has the same method, and not just a like one.
            TypeKind::Interface { methods, .. } if methods.iter().any(|it| it.package().is_none()) => return true,
            TypeKind::Pointer(elem) | TypeKind::Slice(elem) | TypeKind::Array { elem, .. } => pending.push(elem),
            TypeKind::Map { key, elem } => pending.extend([key, elem]),
            TypeKind::Struct(fields) => pending.extend(fields.iter().map(|field| field.object.ty())),
            _ => {}
        }
    }
    false
}
