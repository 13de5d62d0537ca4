use gander::Call;
use gander::analysis::Cx;

use crate::support::{int_literal, render};

rule! {
    /// A random number below one is always zero.
    ///
    /// The bound is not among the results, so a coin toss is `rand.Intn(2)`.
    ///
    /// ```go,flagged
    /// import "math/rand"
    /// func toss() bool { return rand.Intn(1) == 0 }
    /// ```
    /// ```go,mended
    /// import "math/rand"
    /// func toss() bool { return rand.Intn(2) == 0 }
    /// ```
    SA4030, on calls_of(BOUNDED, bound_of_one)
}

#[rustfmt::skip]
const BOUNDED: &[&str] = &[
    "math/rand.Intn", "(*math/rand.Rand).Intn",
    "math/rand.Int31n", "(*math/rand.Rand).Int31n",
    "math/rand.Int63n", "(*math/rand.Rand).Int63n",
    "math/rand/v2.N",
    "math/rand/v2.IntN", "(*math/rand/v2.Rand).IntN",
    "math/rand/v2.Int32N", "(*math/rand/v2.Rand).Int32N",
    "math/rand/v2.Int64N", "(*math/rand/v2.Rand).Int64N",
    "math/rand/v2.UintN", "(*math/rand/v2.Rand).UintN",
    "math/rand/v2.Uint32N", "(*math/rand/v2.Rand).Uint32N",
    "math/rand/v2.Uint64N", "(*math/rand/v2.Rand).Uint64N",
];

fn bound_of_one<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    int_literal(call.args.only()?).filter(|&bound| bound == 1)?;
    let (function, whole) = (call.function()?.full_name(), render(call.node));
    let range = "generates a random value 0 <= x < n; that is, the generated values don't include n";
    cx.report(call.node, format!("{function}(n) {range}; {whole} therefore always returns 0"));
    Some(())
}
