use gander::analysis::testing::{marked, marked_with};

use super::RULE;
use crate::support::with_settings;

#[test]
fn a_message_names_the_function_as_it_is_written() {
    let source = r#"
import "os"
type T struct { f *os.File; close func() error }
type E struct{}
func (E) Error() string { return "" }
func t() *T { return nil }
func e() (int, *E) { return 0, nil }
func f(x T) {
    x.f.Close()          // want "value of `x.f.Close` is not"
    defer t().f.Close()  // want "value of `.Close` is not"
    go (x.f).Close()     // want "value of `(*os.File).Close` is not"
    x.close()            // want "value is not checked"
    e()                  // want "value is not checked"
    recover()            // want "value is not checked"
    t()
    _ = x.f.Close()
}"#;
    marked(&RULE, source);
}

#[test]
fn exclusions_go_by_first_arguments_and_by_embedded_interfaces() {
    let source = r#"
import ("bytes"; "fmt"; "hash"; "io"; "os")
type digest struct{ hash.Hash32 }
func f(b *bytes.Buffer, d digest, w io.Writer) {
    fmt.Fprint(b)
    fmt.Fprint(os.Stderr)
    fmt.Fprint(os.Stdout) // want "fmt.Fprint"
    d.Write(nil)
    w.Write(nil)          // want "w.Write"
}"#;
    marked(&RULE, source);
}

#[test]
fn settings_change_what_is_excluded() {
    let settings = [
        ("errcheck.disable-default-exclusions", "true"),
        ("errcheck.exclude-functions", "(io.Closer).Close"),
        ("errcheck.verbose", "true"),
    ];
    let source = r#"
import ("bytes"; "io")
func f(b *bytes.Buffer, r io.ReadCloser) {
    b.WriteByte(0) // want "`(*bytes.Buffer).WriteByte`"
    r.Close()
}"#;
    marked_with(&with_settings(&RULE, &settings), source);
}

#[test]
fn blanks_and_assertions_are_reported_on_request() {
    let settings = [("errcheck.check-blank", "true"), ("errcheck.check-type-assertions", "true")];
    let source = r#"
func g() (int, error) { return 0, nil }
func f(v any) (n int, err error, ok bool) {
    n, _ = g()     // want "not checked"
    _, err = g()
    n = v.(int)    // want "not checked"
    n, _ = v.(int) // want "not checked"
    n, ok = v.(int)
    switch v.(type) {}
    return
}"#;
    marked_with(&with_settings(&RULE, &settings), source);
}
