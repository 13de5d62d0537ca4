use serde_json::json;

use crate::Module;

const SOURCE: &str = "package m

var total = sum(part, 2)
var part = get()
var base = 1

func get() int { return base }

// sum adds.
func sum[T ~int | ~uint](x, y T) T { return x + y }

type File struct{ n int32 }

func (File) Name() string { return \"\" }
func (f *File) Close()    { f.n++ }
";

fn sample() -> Module {
    Module::new(&[("m.go", SOURCE)])
}

#[test]
fn tokens_show_inserted_semicolons_in_any_file() {
    let module = Module::new(&[("x.txt", "x++ // \x1b[2J\n")]);
    let outcome = module.run("tokens x.txt");
    let lines: Vec<_> =
        outcome.stdout.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    assert_eq!(lines, ["1:1 name x", "1:2 operator ++", "1:5 comment // \\x1b[2J", "1:12 punctuation ; (inserted)"]);
    assert!(outcome.status == 1 && outcome.stderr.contains("x.txt:1:1: syntax error: package statement must be first"));

    let token =
        json!({"kind": "operator", "text": "++", "inserted": false, "start": 1, "end": 3, "line": 1, "column": 2});
    assert_eq!(module.run("tokens --json x.txt").json_lines()[1], token);
}

#[test]
fn tokens_come_from_the_overlay() {
    let overlay = r#"{"Replace": {"m.go": "other.txt"}}"#;
    let module = Module::new(&[("m.go", "package saved\n"), ("other.txt", "package edited\n"), ("o.json", overlay)]);
    assert_eq!(module.run("tokens --json -overlay o.json m.go").json_lines()[1]["text"], "edited");
}

#[test]
fn ast_has_types_on_request() {
    let module = Module::new(&[("m.go", "package m\nvar v = 1 + 2.5\n")]);
    let tree = "\
1:9      Name m
2:1      VarDecl
2:5        ValueSpec
2:5          Name v  : float64
2:9          Binary +  : float64 = 3.5
2:9            Literal 1  : untyped float = 1
2:13           Literal 2.5  : untyped float = 2.5
";
    assert_eq!(module.run("ast --types m.go").stdout, tree);
    assert!(module.run("ast m.go").stdout.lines().eq(tree.lines().map(|line| line.split("  :").next().unwrap())));
    let sum = &module.run("ast --types --json m.go").json_lines()[4];
    assert_eq!([&sum["kind"], &sum["depth"], &sum["type"]], [&json!("Binary"), &json!(2), &json!("float64")]);
}

#[test]
fn inspect_shows_inference_and_sets() {
    let module = sample();
    let call = "\
./m.go:3:13: Name sum
  object      func sum[T ~int | ~uint](x T, y T) T
  declared    ./m.go:10:6
  doc         sum adds.
  type        func(x int, y int) int
  type args   int
  inferred    1. argument part: T ≡ int gives T = int
";
    assert_eq!(module.run("inspect m.go:3:14").stdout, call);
    assert!(module.run("inspect m.go:10:45").stdout.contains("type set    ~int | ~uint\n"));
    assert!(module.run("inspect m.go:15:31").stdout.contains("selects     a field of *File, at index 0\n"));

    let file = &module.run("inspect --json m.go:12:6").json_lines()[0];
    assert_eq!([&file["method_set"], &file["pointer_methods"]], [&json!(["Name() string"]), &json!(["Close()"])]);
    assert_eq!([&file["type"], &file["size"]], [&json!("m.File"), &json!(4)]);
}

#[test]
fn inspect_shows_where_inference_fails() {
    let module = sample();
    let source = "package m\nfunc Map[T, U any]([]T, func(T) U) {}\nfunc _() { Map([]int{1}, func(string) int { return 0 }) }\n\
                  func Zero[T any]() {}\nfunc _() { Zero() }\n";
    module.write("bad.go", source);
    let steps = "  inferred    1. argument []int{1}: []T ≡ []int gives T = int
              2. argument func(string) int { return 0 }: func(T) U ≡ func(string) int fails
  failed      T cannot be both int and string
";
    let answer = module.run("inspect bad.go:3:12").stdout;
    assert!(answer.contains(steps), "{answer}");
    let unsolved = &module.run("inspect --json bad.go:5:12").json_lines()[0]["failed_inference"];
    assert_eq!(unsolved, &json!({"equations": [], "failed": null, "reason": "nothing gives T a type"}));
}

#[test]
fn inspect_reaches_tests_and_ignored_files_and_refuses_bad_places() {
    let module = sample();
    module.write("m_test.go", "package m\nvar t = base\n");
    module.write("gen/gen.go", "//go:build ignore\n\npackage main\nvar g = 1.5\nfunc main() {}\n");
    assert!(module.run("inspect m_test.go:2:5").stdout.contains("var t int"));
    assert!(module.run("inspect gen/gen.go:4:5").stdout.contains("var g float64"));
    for (place, cause) in
        [("m.go:3:99", "has no 3:99"), ("m.go:2:1", "no code at"), ("no.go:1:1", "cannot read"), ("m.go:3", "such as")]
    {
        let outcome = module.run(&format!("inspect {place}"));
        assert!(outcome.status == 2 && outcome.stderr.contains(cause), "{place}: {}", outcome.stderr);
    }
}

#[test]
fn facts_are_json_lines_even_for_broken_code() {
    let module = sample();
    module.write("z.go", "package m\nvar _ = \"\u{9b}\" + missing\n");
    let outcome = module.run("facts");
    assert!(outcome.status == 1 && outcome.stderr.contains("undefined: missing") && !outcome.stdout.contains('\u{9b}'));
    let facts = outcome.json_lines();
    let at = |name: &str, text: &str| {
        facts.iter().find(|fact| fact["fact"] == name && fact["start"] == SOURCE.find(text).unwrap()).unwrap()
    };
    assert_eq!(at("use", "sum(")["decl_start"], at("def", "sum[")["start"]);
    assert_eq!(at("instance", "sum(")["type_args"], json!(["int"]));
    assert_eq!([&at("expr", "2)")["type"], &at("expr", "2)")["value"]], ["int", "2"]);
    assert_eq!(at("selection", "f.n")["index"], json!([0]));
    assert_eq!(facts.last().unwrap()["vars"], json!(["base", "part", "total", "_"]));
}

#[test]
fn init_order_says_what_waits_for_what() {
    let module = sample();
    let order = "\
1. base = 1  (./m.go:5:12)
2. part = get()  (./m.go:4:12)
     waits for base, through get
3. total = sum(part, 2)  (./m.go:3:13)
     waits for part
";
    assert_eq!(module.run("init-order").stdout, order);
    assert_eq!(
        module.run("init-order --json").json_lines()[1]["waits_for"],
        json!([{"var": "base", "through": ["get"]}])
    );
    assert!(module.run("init-order --dot").stdout.contains("  \"part\" -> \"base\" [label=\"get\"];\n"));
    module.write("n/n.go", "package n\n");
    assert_eq!(module.run("init-order ./...").stderr, "gander: 2 packages match; name one\n");
}

#[test]
fn explain_lists_codes_and_shows_one() {
    let module = Module::new(&[]);
    assert_eq!(module.run("explain").stdout.lines().count(), gander::Code::ALL.len() + gander_lint::rules().len());
    assert!(module.run("explain Unused").stderr.contains("UnusedImport"));
    let page = module.run("explain unusedvar").stdout;
    assert!(page.starts_with("UnusedVar: ") && page.contains("\nMended:\n\n    package p\n"));
    assert_eq!(module.run("explain --json DivByZero").json_lines()[0]["code"], "DivByZero");
    assert_eq!(module.run("explain Nonsense").status, 2);
}
