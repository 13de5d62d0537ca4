use gander::analysis::Cx;
use gander::{Call, ObjectKind, TypeKind};

use crate::ssa::{boxed_argument, flag};
use crate::support::ensure;

rule! {
    /// JSON or XML is decoded into a value that is no pointer. The decoder gets a copy, and returns an error.
    ///
    /// ```go,flagged
    /// import "encoding/json"
    /// func decode(data []byte) (m map[string]int, err error) {
    ///     err = json.Unmarshal(data, m)
    ///     return m, err
    /// }
    /// ```
    /// ```go,mended
    /// import "encoding/json"
    /// func decode(data []byte) (m map[string]int, err error) {
    ///     err = json.Unmarshal(data, &m)
    ///     return m, err
    /// }
    /// ```
    SA1014, on calls_of(FUNCTIONS, decodes_into_a_copy)
}

const FUNCTIONS: &[&str] = &[
    "encoding/json.Unmarshal",
    "encoding/xml.Unmarshal",
    "(*encoding/json.Decoder).Decode",
    "(*encoding/xml.Decoder).Decode",
    "(*encoding/xml.Decoder).DecodeElement",
];

fn decodes_into_a_copy<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let function = call.function()?;
    let is_method = function.kind() == ObjectKind::Method;
    let (argument, ty) = boxed_argument(cx, call, if is_method { 0 } else { 1 })?;
    ensure(!matches!(ty.underlying().kind(), TypeKind::Pointer(_) | TypeKind::Param { .. }))?;
    let name = if is_method { function.name().into() } else { format!("{}.Unmarshal", function.package()?.name()) };
    flag(cx, argument, format!("{name} expects to unmarshal into a pointer, but the provided value is not a pointer"))
}
