//! What the fixes write, and where they hold back.

use gander::analysis::testing::{fixed, fixed_safely};

use crate::rule;

/// What the statements of each case can use.
const SURROUNDINGS: &str = r#"import ("bytes"; "errors"; "fmt"; "io"; "math"; str "strings"; "time")
var _, _, _, _, _, _ = bytes.Equal, errors.New, fmt.Sprint, math.Pow, str.Index, time.Now
type Flag bool
type Point struct{ X int }
type Inner struct{ Point }
type Outer struct{ Inner }
type Log interface{ io.Writer; io.StringWriter }
const debug = true
var (a, b, c bool; m, n int; x, y float64; s string; p Point; o Outer; flag Flag; err error; t *time.Time)
var (list []any; counts map[int]int; pipe chan int; out str.Builder; log Log; next func() time.Time)
"#;

/// The statements after the rule's safe fixes, and after all its fixes.
#[track_caller]
fn outcomes(name: &str, statements: &str) -> [String; 2] {
    let opening = format!("{SURROUNDINGS}func f() {{\n");
    let source = format!("{opening}{statements}\n}}\n");
    [fixed_safely, fixed].map(|fix| {
        let after = fix(rule(name), &source);
        // This panics if the result does not compile.
        fix(rule(name), &after);
        after.strip_prefix(&opening).and_then(|rest| rest.strip_suffix("\n}\n")).unwrap().to_owned()
    })
}

#[track_caller]
fn safe(name: &str, before: &str, after: &str) {
    assert_eq!(outcomes(name, before), [after, after]);
}

#[track_caller]
fn risky(name: &str, before: &str, after: &str) {
    assert_eq!(outcomes(name, before), [before, after]);
}

#[track_caller]
fn left(name: &str, statements: &str) {
    safe(name, statements, statements);
}

#[test]
fn negations_keep_their_meaning() {
    safe("S1002", "_ = m < n == false", "_ = m >= n");
    safe("S1002", "_ = x < y == false", "_ = !(x < y)");
    safe("S1002", "_ = a && (b || c) == false", "_ = a && (!b && !c)");
    safe("QF1001", "_ = !(a && b || !c)", "_ = (!a || !b) && c");
    safe("QF1001", "_ = a && !(b && (c || m == n))", "_ = a && (!b || !c && m != n)");
    safe("QF1001", "_ = !(a && // why\nb)", "_ = !a || // why\n!b");
    safe("QF1006", "for {\nif x > y || a { break }\nm++\n}", "for !(x > y) && !a {\nm++\n}");
    safe("QF1007", "ok := true\nif m > 0 || a { ok = false }\n_ = ok", "ok := m <= 0 && !a\n_ = ok");
}

#[test]
fn headers_keep_the_parentheses_of_composite_literals() {
    safe("QF1001", "if !(p == Point{}) {}", "if (p != Point{}) {}");
    safe("QF1001", "if !(a && p == Point{}) {}", "if (!a || p != Point{}) {}");
    left("QF1002", "switch { case Point{} == p: }");
}

#[test]
fn operands_get_parentheses() {
    safe("S1025", r#"_ = fmt.Sprintf("%s", s+s)[1:]"#, "_ = (s+s)[1:]");
    safe("ST1017", "_ = 1 < 2 == a", "_ = a == (1 < 2)");
    risky("QF1005", "_ = 1 / math.Pow(x+y, 2)", "_ = 1 / ((x+y) * (x+y))");
    risky("QF1005", "_ = math.Pow(3, 2)", "_ = float64(3 * 3)");
    risky("QF1009", "_ = *t == next()", "_ = (*t).Equal(next())");
}

#[test]
fn imports_keep_their_names() {
    safe("QF1004", r#"_ = str.SplitN(s, ",", -1)"#, r#"_ = str.Split(s, ",")"#);
}

#[test]
fn switches_are_made_of_comparisons() {
    safe("QF1002", "switch k := m; { case k == 1 || k == 2: }", "switch k := m; k { case 1, 2: }");
    safe(
        "QF1003",
        "if m == 1 {\n\tn++ // one\n} else if m == 2 {\n} else {\n\tn--\n}",
        "switch m {\ncase 1:\n\tn++ // one\ncase 2:\ndefault:\n\tn--\n}",
    );
    left("QF1003", "if m == 1 {} else if m == 1 {}");
    left("QF1003", "for { if m == 1 {} else if m == 2 {} else { break } }");
    left("QF1003", "if 1 == x {} else if 1 == y {}");
}

#[test]
fn statements_stay_statements() {
    safe("S1005", "_, _ = <-pipe", "<-pipe");
    safe("S1005", "for _, _ = range list {}", "for range list {}");
    safe(
        "S1033",
        "if a {} else if _, ok := counts[m]; ok { delete(counts, m) }",
        "if a {} else {\n\tdelete(counts, m)\n}",
    );
    left("S1039", r#"fmt.Sprint("unused")"#);
    left("S1034", "v := list[0]\nswitch v.(type) { case int: _, _ = v.(int) }");
}

#[test]
fn types_stay_as_they_were() {
    left("S1002", "flag = a == true");
    left("S1004", "flag = bytes.Compare(nil, nil) == 0");
    left("S1024", "_ = t.Sub(time.Now())");
    left("QF1007", "ok := false\nif flag { ok = true }\na = ok");
}

#[test]
fn writers_are_passed_as_they_are_needed() {
    safe("QF1012", "out.WriteString(fmt.Sprint(list...))", "fmt.Fprint(&out, list...)");
    safe("QF1012", "log.Write([]byte(fmt.Sprintln()))", "fmt.Fprintln(log)");
    risky("QF1012", "log.WriteString(fmt.Sprint(m))", "fmt.Fprint(log, m)");
    left("QF1012", "defer out.WriteString(fmt.Sprint(&m))");
}

#[test]
fn one_embedded_field_goes_at_a_time() {
    safe("QF1008", "_ = o.Inner.Point.X", "_ = o.Point.X");
}

#[test]
fn what_may_change_behaviour_or_lose_a_comment_is_unsafe() {
    risky("S1002", "_ = a == debug", "_ = a");
    risky("S1012", "_ = time.Now().Sub(next())", "_ = time.Since(next())");
    risky("S1028", r#"_ = errors.New(fmt.Sprintf("%w", err))"#, r#"_ = fmt.Errorf("%w", err)"#);
    risky("S1021", "var k int // why\nk = 1\n_ = k", "var k int = 1\n_ = k");
}

#[test]
fn the_constants_of_the_system_may_coincide_elsewhere() {
    let source =
        "import \"syscall\"\nfunc f(e syscall.Errno) { if e == syscall.EAGAIN {} else if e == syscall.EINTR {} }";
    assert_eq!(fixed_safely(rule("QF1003"), source), source);
    assert!(fixed(rule("QF1003"), source).contains("case syscall.EINTR:"));
}
