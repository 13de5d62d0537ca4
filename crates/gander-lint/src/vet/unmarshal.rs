use gander::Call;
use gander::analysis::Cx;

use crate::vet::common::{opening_paren, operand_type};

rule! {
    /// A decoder is given a value that it cannot write to.
    ///
    /// `json.Unmarshal` and its kin need a pointer, and fail at run time without one.
    ///
    /// ```go,flagged
    /// import "encoding/json"
    /// func names(data []byte) (all []string, err error) { err = json.Unmarshal(data, all); return }
    /// ```
    /// ```go,mended
    /// import "encoding/json"
    /// func names(data []byte) (all []string, err error) { err = json.Unmarshal(data, &all); return }
    /// ```
    unmarshal, on calls_of(DECODERS, non_pointer)
}

const DECODERS: &[&str] = &[
    "encoding/asn1.Unmarshal",
    "encoding/json.Unmarshal",
    "encoding/xml.Unmarshal",
    "(*encoding/gob.Decoder).Decode",
    "(*encoding/json.Decoder).Decode",
    "(*encoding/xml.Decoder).Decode",
];

fn non_pointer<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let name = call.function()?.name();
    let (index, which) = if name == "Decode" { (0, "") } else { (1, " as second argument") };
    let ty = operand_type(call.args.get(index)?)?;
    // The decoders' own tests pass bad values on purpose.
    let is_decoder = matches!(cx.package().path(), "encoding/asn1" | "encoding/gob" | "encoding/json" | "encoding/xml");
    if is_decoder || ty.pointee().is_some() || ty.type_set().is_some() {
        return None;
    }
    cx.report(opening_paren(call), format!("call of {name} passes non-pointer{which}"));
    Some(())
}
