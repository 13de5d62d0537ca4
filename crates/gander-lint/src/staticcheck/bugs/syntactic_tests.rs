//! The finer points of the checks that need no flow of values. The expected findings are golangci-lint's.

use gander::analysis::testing::{fixed, marked};

use super::*;

#[test]
fn deprecation_counts_from_the_release_that_a_module_targets() {
    let source = r#"
-- go.mod --
module example.com/m
go 1.20
-- old/old.go --
// Deprecated: Use another.
package old
type Box[T any] struct {
    // Deprecated: Use Len.
    Size int
}
// Deprecated: Use New.
func Make() {}
func init() { Make() }
-- m.go --
package m
import (
    "io/ioutil" // want `"io/ioutil" has been deprecated since Go 1.19: As of`
    "math/rand"
    "reflect"
    "example.com/m/old" // want `"example.com/m/old" is deprecated: Use another. `
)
var _, _ = ioutil.Discard, reflect.PtrTo
var _ = rand.Seed // want "since Go 1.20 and an alternative has been available since Go 1.0: "
var _ = rand.Read // want "since Go 1.20 because it shouldn't be used: "
var _ = old.Box[int]{}.Size // want "old.Box[int]{}.Size is deprecated: Use Len."
// Deprecated: Use nothing.
func Wrapper() { old.Make() }
"#;
    marked(&sa1019::RULE, source);
}

#[test]
fn identical_operands_are_fine_for_floats_random_numbers_and_assertions() {
    let source = r#"
import "math/rand"
type point struct{ at [2]float64 }
type key struct{ n int }
var _ = key{} == key{}
func f(n int, p point, v any) {
    _ = n+1 < n + 1 // want "'<' operator"
    _, _, _, _ = n + n, p == p, v == v, rand.Intn(2) - rand.Intn(2)
}"#;
    marked(&sa4000::RULE, source);
}

#[test]
fn extremes_are_named_by_type() {
    let source = r#"
import "math"
func f(b byte, n int32, u uint64) {
    _ = 0 > b // want "no value of type byte is less than 0"
    _ = b <= 0xff // want "every value of type byte is <= math.MaxUint8"
    _ = n >= math.MinInt32 // want "every value of type int32 is >= math.MinInt32"
    _ = u > 18446744073709551615 // want "no value of type uint64 is greater than math.MaxUint64"
    _, _ = b <= 0, n < 0
}"#;
    marked(&sa4003::RULE, source);
}

#[test]
fn only_conditions_after_the_last_side_effect_are_compared() {
    let source = r#"
func f(a, b bool, next func() bool) {
    if a {
    } else if next() {
    } else if a {
    } else if b {
    } else if b { // want "multiple times"
    } else if b {
    }
}"#;
    marked(&sa4014::RULE, source);
}

#[test]
fn a_platform_is_impossible_only_under_all_other_tags() {
    let source = r#"
//go:build !plan9 && (!js || custom) && !(linux && !android && custom && !custom)

package example
import "runtime"
var _ = runtime.GOOS == "plan9" // want `runtime.GOOS will never equal "plan9"`
var _, _, _ = runtime.GOOS == "js", runtime.GOOS == "linux", runtime.GOOS == "future"
"#;
    marked(&sa4032::RULE, source);
}

#[test]
fn tags_are_read_as_the_encoders_read_them() {
    let source = r#"
type Named struct{ XMLName struct{} `xml:"named"` }
type T struct {
    A int   `json:"'a,b',omitzero,case:ignore,format:'x y'" xml:"ns a>b,omitempty"`
    B []int `json:",string"` // want "invalid appearance of `string`"
    C int   `json:"c,"` // want "invalid trailing ','"
    D int   `json:"d,format:x,inline"` // want "was not specified last"
    E int   `json:"e" json:"e"` // want `duplicate struct tag "json"`
    F int   `json:"\q"` // want "unparseable struct tag"
    g int   `json:"g"` // want "unexported struct field"
    H int   `xml:"h,chardata"` // want "cannot specify name together with option ,chardata"
    I Named `xml:"other"` // want `name "other" conflicts with name "named"`
}"#;
    marked(&sa5008::RULE, source);
}

#[test]
fn the_only_signal_of_a_call_is_never_removed() {
    let source = r#"import ("os/signal"; "syscall")
func f() { signal.Ignore(syscall.SIGKILL, syscall.SIGTERM); signal.Reset(syscall.SIGTERM, syscall.SIGKILL) }"#;
    assert_eq!(fixed(&sa1016::RULE, source), source.replace(", syscall.SIGKILL", ""));
}

#[test]
fn a_negative_zero_keeps_its_type_and_constants_stay_constant() {
    let source = "import \"math\"\nconst c = -0.0\nvar _, v float32 = math.Pi, -0.0\n";
    assert_eq!(fixed(&sa4026::RULE, source), source.replace("Pi, -0.0", "Pi, float32(math.Copysign(0, -1))"));
}
