//! Help is given where it is true, and nowhere else.

use gander::Config;

use crate::{errors, module};

/// Code with one error, and its help.
const CASES: &[(&str, &str)] = &[
    // Inference names the types that the parameter would need, and not those of the arguments.
    (
        "func Map[T, U any]([]T, func(T) U) {}; func _() { Map([]int{1}, func(s string) int { return 0 }) }",
        "T cannot be both int and string",
    ),
    (
        "func f[K comparable, V any](map[K]V, K, V) {}; func _(s string) { f(map[string]int{}, s, s) }",
        "V cannot be both int and string",
    ),
    ("func f[T any](func(T, T)) {}; func _() { f(func(int, bool) {}) }", "T cannot be both int and bool"),
    ("func f[T any](T, T) {}; func _() { f([]int{}, []bool{}) }", "T cannot be both []int and []bool"),
    ("func f[T any](T, T) {}; func _() { f(1, `a`) }", "T cannot be both int and string"),
    ("func f[T any](T, []T) {}; func _(n int) { f(n, map[int]int{}) }", ""),
    ("func f[T any](T, func(T) int) {}; func _(n int) { f(n, func(int) bool { return true }) }", ""),
    ("func f[S ~[]E, E any](S, E) {}; func _(s string) { f([]int{}, s) }", ""),
    // A near name has to be usable where it stands.
    ("var count int; var _ = coutn", "did you mean count?"),
    ("var count = coutn", ""),
    ("var count int; var _ coutn", ""),
    ("type count int; func _(mount int) { var _ bount }", "did you mean count?"),
    ("var _ = itoa", ""),
    ("const _ = itoa", "did you mean iota?"),
    ("import `sort`; var _, _ = sort.Ints, sotr", ""),
    ("import `sort`; var _, _ = sort.Ints, sotr.Ints", "did you mean sort?"),
    ("func _(conn struct{ A int }) { _ = conm.B }", ""),
    ("func _(conn struct{ A int }) { _ = conm.A }", "did you mean conn?"),
    ("import . `sort`; var _, _ = Ints, Stirngs", "did you mean Strings?"),
    ("import `sort`; var _ = sort.Stirngs", "did you mean Strings?"),
    ("import `sort`; var _ sort.Stirngs", ""),
    ("type T struct{ name int }; var _ = T{}.nmae", "did you mean name?"),
    ("type T struct{ name int }; var _ = T.nmae", ""),
    ("type T struct{}; func (*T) close() {}; var _ = T{}.clsoe", ""),
    // An import has to exist on this platform.
    ("var _ = strings.Cut", "add import \"strings\""),
    ("var _ = syscall.EPOLLIN", "add import \"syscall\""),
    ("var _ = syscall.CreateFile", ""),
    // It has to be possible to add the methods.
    ("type T struct{}; var _ error = T{}", "the interface still needs:\n\tError() string"),
    ("type T struct{}; func (*T) Error() string { return `` }; var _ error = new(*T)", ""),
    ("import `go/ast`; type T struct{ ast.Node }; var _ ast.Expr = T{}", ""),
];

fn help(config: &Config, pattern: &str) -> Vec<String> {
    let env = vec![("GOOS".into(), "linux".into()), ("GOARCH".into(), "amd64".into())];
    let found = errors(&Config { env, ..config.clone() }, pattern);
    found.iter().map(|error| error.help.as_ref().map(ToString::to_string).unwrap_or_default()).collect()
}

#[test]
fn help_is_true() {
    let file = |(index, (code, _))| (format!("p{index:02}/a.go"), format!("package p; {code}\n"));
    let dir = module("1.26", &Vec::from_iter(CASES.iter().copied().enumerate().map(file)));
    let found = help(&Config::new(dir.path()), "./...");
    CASES.iter().zip(&found).for_each(|((code, wanted), found)| assert_eq!(found, wanted, "{code}"));
    assert_eq!(found.len(), CASES.len());
}

#[test]
fn help_names_what_sets_the_language_version() {
    let code = "package p\nfunc _() { for range 3 {} }\n";
    let dir = module("1.21", &[("a/a.go", code), ("b/b.go", &format!("//go:build go1.18\n\n{code}"))]);
    let config = Config::new(dir.path());
    assert_eq!(help(&config, "./a"), ["go.mod needs the line \"go 1.22\", or a later version"]);
    assert_eq!(help(&config, "./b"), ["raise the version in this file's //go:build line to go1.22"]);
    assert_eq!(help(&Config { lang: Some(20), ..config }, "./a"), [""]);
}

#[test]
fn help_stays_with_its_own_error() {
    let dir = module("1.26", &[("a.go", "package p\nimport . `m/missing`\nvar _ int = ``\nvar _ = Broken.Println\n")]);
    assert!(help(&Config::new(dir.path()), ".").iter().all(String::is_empty));
}

#[test]
fn a_failed_import_causes_no_more_errors_whatever_its_package_is_called() {
    let source = "package p\nimport (`m/chi/v5`; `m/yaml.v3`; `m/go-isatty`; `m/other/v5`; `m/aws-sdk`)\n\
                  var _, _, _ = chi.A, yaml.B, isatty.C\nvar aws, _ = other.D, sdk.E\nvar _ = undefined\n";
    let sure = "package p\nimport `m/chi/v5`\nvar _, _ = chi.A, forgotten.B\n";
    let dir = module("1.26", &[("a.go", source), ("b.go", sure)]);
    let mut found = errors(&Config::new(dir.path()), ".");
    found.retain(|error| error.code != gander::Code::BrokenImport);
    assert_eq!(
        Vec::from_iter(found.iter().map(|error| &error.message)),
        ["undefined: undefined", "undefined: forgotten"]
    );
}
