use gander::Kind;

use crate::staticcheck::bugs::sa6003::range_over_runes;

rule! {
    /// A `range` over a string yields its runes, with no need to convert it to a slice first.
    ///
    /// The index differs, since it counts bytes, so a loop that uses its index is left alone.
    ///
    /// ```go,flagged
    /// func f(s string) {
    ///     for _, r := range []rune(s) {
    ///         println(r)
    ///     }
    /// }
    /// ```
    /// ```go,mended
    /// func f(s string) {
    ///     for _, r := range s {
    ///         println(r)
    ///     }
    /// }
    /// ```
    S1029, on nodes(&[Kind::Range], range_over_runes)
}
