//! The corners of SSA, seen through the rules that use it.

use gander::analysis::Settings;
use gander::analysis::testing::marked_with;

const HELPERS: &str = "
func get() int { println(); return 0 }
func maybe() bool { return get() > 0 }
func use(...any) {}
func die() { panic(0) }
type T struct{ a, b int }
func (*T) Error() string { return `` }
";

fn marked(rules: &str, source: &str) {
    let rules = rules.split(' ').map(|name| crate::find(name).unwrap().rule);
    marked_with(&crate::registry::analysis(rules, Settings::new()), &format!("{source}\n{HELPERS}"));
}

#[test]
fn ineffassign_follows_paths_without_types() {
    marked(
        "ineffassign",
        r#"
func branches() {
    x := get() // want "to x"
    if maybe() { x = 1 } else { x = 2 }
    if maybe() {
        x = 3 // want "to x"
        return
    }
    use(x)
}
func zeros() { x := 0; x = get(); use(x); for maybe() { y := 0; use(y); y = 1 } }
func loops() { x := get(); for { x = get(); if maybe() { break } }; use(x) }
func carried() { x := get(); for maybe() { use(x); x = get() } }
func shared() { x := get(); defer func() { use(x) }(); x = 2 }
func keys() { a := get(); use(T{a: 1}); a = 2; use(a) }
func recovered() (n int) { defer recover(); n = 1; get(); return 2 }
func returned() (n int) {
    n = 1 // want "to n"
    return 2
}
"#,
    );
}

#[test]
fn values_are_followed_through_copies_and_up_to_memory() {
    marked(
        "SA4006",
        r#"
func copied() {
    x := get() // want "of x"
    y := x // want "of y"
    y = get()
    use(y)
}
func stopped() {
    x := get()
    if maybe() {
        x = get() // want "of x"
        die()
    }
    use(x)
}
func escapes() {
    x := get()
    use(x)
    x = get() // want "of x"
    x = get()
    use(&x)
    x = get()
}
func idle() {
    ok := maybe() // want "of ok"
    if ok {
    }
}
func cutOff() {
    x := get() // want "of x"
    for {
    }
    use(x)
}
func iterated(seq func(func() bool)) { x := get(); for range seq { use(x); x = get() } }
func deferred() (n int) { defer recover(); n = get(); return 2 }
"#,
    );
}

#[test]
fn a_branch_that_guards_a_pointer_gives_it_a_new_version() {
    marked(
        "SA5011",
        r#"
func logs(p *T) {
    if p == nil { use() }
    use(p.a) // want "possible nil"
}
func stops(p *T) { if p == nil { die() }; use(p.a) }
func mends(p *T) { if p == nil { p = new(T) }; use(p.a) }
func guards(p *T) bool { return p != nil && p.a > 0 }
"#,
    );
}

#[test]
fn nil_is_known_under_the_side_of_a_branch() {
    marked(
        "nilness",
        r#"
func either(p *T) bool { return p != nil || p.a > 0 } // want "field selection"
func twice(err error) {
    if err != nil { return }
    if err != nil { use() } // want "impossible condition: nil != nil"
}
func asserted(v any) { if p, ok := v.(*T); !ok { use(*p) } } // want "in load"
func merged(p *T) { if p == nil { use() }; use(p.a) }
func shared() { var p *T; use(&p); use(p.a) }
"#,
    );
}

#[test]
fn summaries_see_through_calls_and_circles() {
    marked(
        "SA4017 SA4023 SA5012",
        r#"
func typed() error { var p *T; return p }
func passed() (int, error) { return 0, typed() }
func fresh() error { return &T{} }
func ping() error { return pong() }
func pong() error { return ping() }
func double(n int) int { return n + n }
func loud(n int) int { return double(n) + get() }
func pairs(all ...int) { if len(all)%2 != 0 { panic(0) } }
func forward(all ...int) { pairs(all...) }
func f() {
    _, err := passed()
    use(err == nil) // want "never true"
    use(fresh() == nil, ping() == nil)
    double(1) // want "side effects"
    loud(1)
    forward(1, 2, 3) // want "has 3 elements"
}
"#,
    );
}

#[test]
fn long_functions_and_chains_are_followed_to_their_ends() {
    let repeat = |text: &str| text.repeat(5_000);
    let source = format!(
        "func f(p *T) {{\n x := get()\n{}if maybe() {{ x = 0 }}{}\n use(x, {}true)\n x = get() // want ` x` ` x`\n}}",
        repeat("if p != nil && p.a > 0 { x = get() }\n"),
        repeat(" else if maybe() { x = get() }"),
        repeat("maybe() && "),
    );
    marked("SA4006 SA4031 SA5011 ineffassign nilness", &source);
}
