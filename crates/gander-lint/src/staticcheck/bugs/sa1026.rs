use gander::Call;
use gander::analysis::Cx;

use crate::marshaling::{self, Obstacle};
use crate::ssa::{boxed_argument, flag};
use crate::support::spell_relative;

rule! {
    /// A value is encoded as JSON or XML, but it has a part that the format cannot hold, such as a channel or a function.
    ///
    /// Give that field the tag `json:"-"`, or the type a method that marshals it.
    ///
    /// ```go,flagged
    /// import "encoding/json"
    /// type Job struct {
    ///     Name string
    ///     Done chan bool
    /// }
    /// func save(job Job) ([]byte, error) { return json.Marshal(job) }
    /// ```
    /// ```go,mended
    /// import "encoding/json"
    /// type Job struct {
    ///     Name string
    ///     Done chan bool `json:"-"`
    /// }
    /// func save(job Job) ([]byte, error) { return json.Marshal(job) }
    /// ```
    SA1026, on calls_of(FUNCTIONS, cannot_be_marshaled)
}

const FUNCTIONS: &[&str] = &[
    "encoding/json.Marshal",
    "encoding/xml.Marshal",
    "(*encoding/json.Encoder).Encode",
    "(*encoding/xml.Encoder).Encode",
];

fn cannot_be_marshaled<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let (argument, ty) = boxed_argument(cx, call, 0)?;
    let check = if call.function()?.package()?.name() == "json" { marshaling::json } else { marshaling::xml };
    let Obstacle { problem, ty, path } = check(ty)?;
    let via = if path.is_empty() { path } else { format!(", via x{path}") };
    flag(cx, argument, format!("trying to marshal {problem} type {}{via}", spell_relative(ty, cx.package())))
}
