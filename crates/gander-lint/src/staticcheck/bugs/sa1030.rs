use gander::Call;
use gander::analysis::Cx;

use crate::ssa::{flag, int_argument};
use crate::support::quote;

rule! {
    /// A function of `strconv` is given a base, a size in bits or a format letter that it does not accept.
    ///
    /// ```go,flagged
    /// import "strconv"
    /// func price(s string) (float64, error) { return strconv.ParseFloat(s, 10) }
    /// ```
    /// ```go,mended
    /// import "strconv"
    /// func price(s string) (float64, error) { return strconv.ParseFloat(s, 64) }
    /// ```
    SA1030, on calls_of(FUNCTIONS, invalid_conversion_argument)
}

const FUNCTIONS: &[&str] = &[
    "strconv.AppendFloat",
    "strconv.AppendInt",
    "strconv.AppendUint",
    "strconv.FormatComplex",
    "strconv.FormatFloat",
    "strconv.FormatInt",
    "strconv.FormatUint",
    "strconv.ParseComplex",
    "strconv.ParseFloat",
    "strconv.ParseInt",
    "strconv.ParseUint",
];

fn invalid_conversion_argument<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let function = call.function()?;
    for (index, parameter) in function.ty().params().enumerate() {
        if matches!(parameter.name(), "base" | "bitSize" | "fmt")
            && let Some((argument, value)) = int_argument(cx, call, index)
            && let Some(problem) = problem(function.name(), parameter.name(), value)
        {
            flag(cx, argument, problem);
        }
    }
    Some(())
}

fn problem(function: &str, parameter: &str, value: i64) -> Option<String> {
    let sizes = |allowed: &str| format!("'bitSize' argument is invalid, must be {allowed}");
    match (parameter, value) {
        ("base", 37..) => Some("'base' must not be larger than 36".into()),
        ("base", ..2) if !function.starts_with("Parse") => Some("'base' must not be smaller than 2".into()),
        ("base", ..0 | 1) => Some("'base' must not be smaller than 2, unless it is 0".into()),
        ("bitSize", _) if function.ends_with("Float") => (!matches!(value, 32 | 64)).then(|| sizes("either 32 or 64")),
        ("bitSize", _) if function.ends_with("Complex") => {
            (!matches!(value, 64 | 128)).then(|| sizes("either 64 or 128"))
        }
        ("bitSize", ..0 | 65..) => Some(sizes("within 0 and 64")),
        ("fmt", _) => {
            let letter = Some(char::from(value as u8)).filter(|&it| !"beEfgGxX".contains(it))?;
            let quoted = quote(&letter.to_string());
            Some(format!("'fmt' argument is invalid: unknown format '{}'", &quoted[1..quoted.len() - 1]))
        }
        _ => None,
    }
}
