//! Quick fixes and refactorings. A selection is written between two `|`.

use serde_json::{Value, json};

use crate::client::Client;

/// The text of the edited file after the action with this title, if that is offered.
fn apply(client: &mut Client, title: &str, marked: &str) -> Option<String> {
    client.open_as("a.go", &marked.replace('|', ""));
    let (first, last) = (marked.find('|').unwrap(), marked.rfind('|').unwrap());
    let position = |at: usize| client.at("a.go", &format!("{}|", marked[..at].replace('|', "")))["position"].clone();
    let range = json!({"start": position(first), "end": position(last)});
    let params = json!({"textDocument": {"uri": client.uri("a.go")}, "range": range, "context": {"diagnostics": []}});
    let actions = client.ask("textDocument/codeAction", params);
    let action =
        actions.as_array().unwrap().iter().find(|action| action["title"].as_str().unwrap().starts_with(title))?;
    let (uri, edits): (&String, &Value) = action["edit"]["changes"].as_object().unwrap().iter().next().unwrap();
    Some(client.edited(&client.name(uri), edits))
}

/// Each case is some declarations, and a part of the result, which is empty if there is to be no such action.
#[track_caller]
fn check(title: &str, files: &[(&str, &str)], cases: &[(&str, &str)]) {
    let mut client = Client::new(files);
    for (code, expected) in cases {
        match apply(&mut client, title, &format!("package a\n\n{code}\n")) {
            Some(text) => assert!(!expected.is_empty() && text.contains(expected), "{code}\ngave\n{text}"),
            None => assert!(expected.is_empty(), "nothing is offered for {code}"),
        }
    }
}

const LIBRARY: (&str, &str) = (
    "lib/lib.go",
    "package lib

import \"time\"

type Options struct {
	When   time.Time
	Name   string
	Hidden secret
	Next   *Options
	count  int
}

type secret struct{}

type Color int

const (
	Red Color = iota
	Green
	Verde = Green
	Blue  Color = 7
	grey  Color = 8
)

type Shape interface{ Area() int }
type Square struct{}
type Circle struct{}

func (Square) Area() int  { return 0 }
func (*Circle) Area() int { return 0 }
",
);

#[test]
fn imports_are_added_and_removed() {
    check(
        "Import",
        &[LIBRARY],
        &[
            ("var _ = |strings.Split", "package a\n\nimport \"strings\"\n\nvar"),
            ("var _ = |lib.Red", "import \"m/lib\""),
            ("var _ = |rand.Reader", "import \"crypto/rand\""),
            ("var _ = |strings.Nothing", ""),
        ],
    );
    check("Remove", &[], &[("import (\n\t|\"os\"\n\t\"io\"\n)\n\nvar _ io.Reader", "import (\n\t\"io\"\n)")]);
    check("Change", &[], &[("var count int\nvar _ = |cuont", "var _ = count")]);
}

#[test]
fn missing_methods_are_added() {
    let other = ("b.go", "package a\n\ntype Far struct{}\n");
    check(
        "Add the missing methods",
        &[other],
        &[
            (
                "import \"io\"\n\ntype T struct{}\n\nfunc (p *T) Close() error { return nil }\n\nvar _ io.ReadCloser = |&T{}",
                "nil }\n\nfunc (p2 *T) Read(p []byte) (n int, err error) {\n\tpanic(\"unimplemented\")\n}\n\nvar",
            ),
            (
                "import \"io/fs\"\n\nfunc f() fs.FileInfo { return |Far{} }",
                "\t\"io/fs\"\n\t\"time\"\n)\n\ntype Far struct{}\n\nfunc (f Far) IsDir() bool {",
            ),
            ("type L[E any] []E\n\nfunc f(error) { f(|L[int]{}) }", "func (l L[E]) Error() string {"),
            ("type T int\n\nvar _ = error(|T(0))", "func (t T) Error() string {"),
            ("type T int\n\nfunc (T) Error() {}\n\nvar _ error = |T(0)", ""),
            ("import \"os\"\n\nvar _ error = |os.Stdin", ""),
        ],
    );
}

#[test]
fn a_struct_literal_is_filled() {
    check(
        "Fill",
        &[LIBRARY],
        &[
            (
                "import \"m/lib\"\n\nvar _ = lib.Options{|}",
                "lib.Options{\n\tWhen: time.Time{},\n\tName: \"\",\n\tNext: nil,\n}",
            ),
            ("import \"m/lib\"\n\nvar _ = lib.Options{|}", "\t\"time\"\n"),
            ("type P struct{ X, Long int }\n\nvar _ = []*P{{X: 1|}}", "{{X: 1,\n\tLong: 0,\n}}"),
            ("type P struct{ X, Y int }\n\nvar _ = P{\n\tX: 1, // One.\n|}", "\tX: 1, // One.\n\tY: 0,\n}"),
            ("type P struct{ X, Y int }\n\nvar _ = P{1, |2}", ""),
            ("import \"m/lib\"\n\nfunc f(time int) { _ = lib.Options{|} }", "{\n\tName: \"\",\n\tNext: nil,\n}"),
        ],
    );
}

#[test]
fn a_switch_is_filled() {
    check(
        "Add the missing cases",
        &[LIBRARY],
        &[
            (
                "import l \"m/lib\"\n\nfunc f(c l.Color) {\n\t|switch c {\n\tcase 0:\n\tdefault:\n\t}\n}",
                "\tcase 0:\n\tcase l.Green:\n\tcase l.Blue:\n\tdefault:\n",
            ),
            (
                "import \"m/lib\"\n\nfunc f(s lib.Shape) {\n\tswitch s.(type) {|}\n}",
                "{\n\tcase lib.Square:\n\tcase *lib.Circle:\n\t}",
            ),
            ("func f(n int) {\n\t|switch n {\n\t}\n}", ""),
        ],
    );
}

#[test]
fn what_is_missing_is_declared() {
    check(
        "Declare",
        &[],
        &[
            (
                "func f(name string) (int, error) { return |load(name, 1.5, name) }",
                "}\n\nfunc load(name string, v float64, name2 string) (int, error) {\n\tpanic(",
            ),
            ("func f() { n, err := |load(); _, _ = n, err }", "func load() (any, error) {"),
            ("func f(all []int) {\n\tif |valid(all...) {\n\t}\n}", "func valid(all ...int) bool {"),
            ("type T struct{}\n\nfunc (t *T) f() { t.|g(t) }", "func (t *T) g(t2 *T) {"),
            ("func f() {\n\t|x = 1\n\tprintln(x)\n}", "\tx := 1\n"),
            ("func f(string) {\n\tf(|name)\n}", "\tvar name string\n\tf(name)"),
            ("func f() {\n\ttype local int\n\t|g(local(1))\n}", ""),
        ],
    );
}

#[test]
fn a_variable_is_extracted_where_that_changes_nothing() {
    let head = "type T struct{ n [2]int; p *T }\n\nfunc getSize() int { return 0 }\n\nfunc f(t T, ok bool) {\n\t";
    let cases = [
        ("println(|getSize()| + 1)", "\tsize := getSize()\n\tprintln(size + 1)"),
        ("println(|1 << 70| >> 68)", "\tconst v = 1 << 70\n\tprintln(v >> 68)"),
        ("if |t.p| != nil {\n\t}", "\tp := t.p\n\tif p != nil {"),
        ("if t.p != nil && |t.p.p| != nil {\n\t}", ""),
        ("if t := t.p; |t.p| != nil {\n\t}", ""),
        ("for |getSize()| > 0 {\n\t}", ""),
        ("|t.n|[0] = 1", ""),
        ("println(getSize(), |t.n[0]|)", ""),
        ("defer |getSize()|", ""),
    ];
    let cases = cases.map(|(statement, expected)| (format!("{head}{statement}\n}}"), expected));
    check("Extract", &[], &cases.each_ref().map(|(code, expected)| (code.as_str(), *expected)));
}

#[test]
fn an_action_keeps_the_line_ends_of_its_file() {
    let mut client = Client::new(&[]);
    let text = apply(&mut client, "Declare", "package a\r\n\r\nfunc f() { |g() } // Calls.\r\n").unwrap();
    assert_eq!(
        text,
        "package a\r\n\r\nfunc f() { g() } // Calls.\r\n\r\nfunc g() {\r\n\tpanic(\"unimplemented\")\r\n}\r\n"
    );
}
