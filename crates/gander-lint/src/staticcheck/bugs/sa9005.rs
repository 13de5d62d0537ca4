use gander::analysis::Cx;
use gander::{Call, Type};
use rustc_hash::FxHashSet;

use crate::ssa::{boxed_argument, flag};
use crate::support::{ensure, is_generated};

rule! {
    /// A struct without exported fields is encoded or decoded as JSON or XML, and has no method for that. The encoders see only
    /// exported fields, so nothing is written or read.
    ///
    /// ```go,flagged
    /// import "encoding/json"
    /// type point struct{ x, y int }
    /// func save(p point) ([]byte, error) { return json.Marshal(p) }
    /// ```
    /// ```go,mended
    /// import "encoding/json"
    /// type point struct{ X, Y int }
    /// func save(p point) ([]byte, error) { return json.Marshal(p) }
    /// ```
    SA9005, on calls_of(FUNCTIONS, nothing_to_marshal)
}

const FUNCTIONS: &[&str] = &[
    "encoding/json.Marshal",
    "encoding/json.Unmarshal",
    "encoding/xml.Marshal",
    "encoding/xml.Unmarshal",
    "(*encoding/json.Decoder).Decode",
    "(*encoding/json.Encoder).Encode",
    "(*encoding/xml.Decoder).Decode",
    "(*encoding/xml.Encoder).Encode",
];

fn nothing_to_marshal<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let function = call.function()?;
    let (argument, ty) = boxed_argument(cx, call, usize::from(function.name() == "Unmarshal"))?;
    let inside = |ty: Type<'p>| ty.pointee().unwrap_or(ty);
    let (mut pending, mut seen) = (Vec::from_iter(inside(ty).fields()), FxHashSet::default());
    ensure(!pending.is_empty())?;
    while let Some(field) = pending.pop() {
        match inside(field.object.ty()) {
            embedded if field.embedded && embedded.is_struct() => {
                pending.extend(seen.insert(embedded).then(|| embedded.fields()).into_iter().flatten())
            }
            _ if field.object.is_exported() => return None,
            _ => {}
        }
    }
    let action = if matches!(function.name(), "Marshal" | "Encode") { "Marshal" } else { "Unmarshal" };
    let format = function.package()?.name().to_uppercase();
    let has_own_way =
        [&format, "Text"].iter().any(|it| ty.method_named(&format!("{action}{it}"), cx.package()).is_some());
    let message = format!("struct type '{}' doesn't have any exported fields, nor custom marshaling", inside(ty));
    ensure(!has_own_way && !is_generated(cx, call.node))?;
    flag(cx, argument, message)
}
