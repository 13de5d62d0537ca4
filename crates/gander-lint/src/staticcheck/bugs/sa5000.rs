use gander::analysis::Cx;
use gander::{File, Kind, Type};

use crate::ssa::{Source, Ssa, Value, assignment_to, context, flag};
use crate::support::core_type;

rule! {
    /// An entry is assigned in a map that is nil, which panics. A map must be made before it is written to.
    ///
    /// ```go,flagged
    /// func ages() map[string]int {
    ///     var m map[string]int
    ///     m["Ada"] = 36
    ///     return m
    /// }
    /// ```
    /// ```go,mended
    /// func ages() map[string]int {
    ///     m := make(map[string]int)
    ///     m["Ada"] = 36
    ///     return m
    /// }
    /// ```
    SA5000, on files(nil_map_writes)
}

fn nil_map_writes<'p>(cx: &Cx<'p>, _: File<'p>) -> Option<()> {
    let ssa = Ssa::of(cx);
    for variable in ssa.locals.variables() {
        let ty = variable.object.ty();
        let is_map = ty.is_map() || (ty.is_param() && core_type(ty).is_some_and(Type::is_map));
        let may_be_nil = |source| match source {
            Source::Expr(value) => ssa.is_nil(Value::Expr(value)) || ssa.locals.named(value).is_some(),
            _ => matches!(source, Source::Zero),
        };
        if is_map && variable.mentions.iter().filter_map(|it| it.source()).any(may_be_nil) {
            for name in variable.reads() {
                if let Some((entry, _)) = context(name).filter(|(parent, _)| parent.tag() == Kind::Index)
                    && let Some(statement) = assignment_to(entry)
                    && ssa.only_value(name).is_some_and(|value| ssa.is_nil(value))
                {
                    flag(cx, statement, "assignment to nil map");
                }
            }
        }
    }
    Some(())
}
