use gander::analysis::Cx;
use gander::{Call, Type};

use crate::vet::common::{is_error, operand_type};

rule! {
    /// The target of `errors.As` cannot take an error.
    ///
    /// It must point to an interface, or to a type that implements `error`; anything else makes `errors.As` panic.
    /// A pointer to `error` itself is reported too, because every error matches it.
    ///
    /// ```go,flagged
    /// import ("errors"; "io/fs")
    /// func isPathError(err error) bool { var target *fs.PathError; return errors.As(err, target) }
    /// ```
    /// ```go,mended
    /// import ("errors"; "io/fs")
    /// func isPathError(err error) bool { var target *fs.PathError; return errors.As(err, &target) }
    /// ```
    errorsas, on calls_of(&["errors.As"], bad_target)
}

fn bad_target<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let target = operand_type(call.args.get(1)?)?;
    if matches!(cx.package().path(), "errors" | "errors_test") || is_any(target) {
        return None;
    }
    let demand = match target.pointee() {
        Some(base) if base.is_error() => "should not be *error",
        Some(base) if base.type_set().is_some() || is_error(base) => return None,
        _ => "must be a non-nil pointer to either a type that implements error, or to any interface type",
    };
    cx.report(call.node, format!("second argument to errors.As {demand}"));
    Some(())
}

fn is_any(ty: Type) -> bool {
    ty.type_set().is_some_and(|set| set.methods.is_empty() && set.terms.is_none() && !set.comparable)
}
