//! In these files, `§` marks each name that a rename has to change, and no other may change.

use serde_json::Value;

use crate::client::{Client, has_cgo, span};

fn request(client: &mut Client, name: &str, place: &str, new: &str) -> Value {
    let mut params = client.at(name, place);
    params["newName"] = new.into();
    client.request("textDocument/rename", params)
}

/// Renames from each marked place in turn.
#[track_caller]
fn renames(old: &str, new: &str, files: &[(&str, &str)]) {
    let mut client = Client::new(&[]);
    files.iter().for_each(|(name, text)| client.write(name, &text.replace('§', "")));
    for (name, text) in files {
        for (at, _) in text.match_indices('§').filter(|&(at, _)| !text[..at].contains("func Example")) {
            let response = request(&mut client, name, &format!("{}|", text[..at].replace('§', "")), new);
            for (name, marked) in files {
                let expected = marked.replace(&format!("§{old}"), new);
                assert_eq!(applied(&client, name, &response), expected, "from {:?}", &text[..at]);
            }
        }
    }
}

/// Renames from the place marked in the first file, which succeeds only once the last file is gone.
#[track_caller]
fn last_file_forbids(new: &str, reason: &str, files: &[(&str, &str)]) {
    let mut client = Client::new(&[]);
    files.iter().for_each(|(name, text)| client.write(name, &text.replace('§', "")));
    let ((name, text), (last, _)) = (files[0], files[files.len() - 1]);
    let place = text.replace('§', "|");
    assert_refused(&request(&mut client, name, &place, new), reason);
    client.remove(last);
    let response = request(&mut client, name, &place, new);
    assert!(applied(&client, name, &response).contains(new));
}

#[track_caller]
fn assert_refused(response: &Value, reason: &str) {
    assert!(response["error"]["message"].as_str().is_some_and(|it| it.contains(reason)), "{response}");
}

#[track_caller]
fn applied(client: &Client, name: &str, response: &Value) -> String {
    let changes = response["result"]["changes"].as_object().unwrap_or_else(|| panic!("{response}"));
    let (original, mut text) = (client.text(name), client.text(name));
    for edit in
        changes.iter().filter(|(uri, _)| client.name(uri) == name).flat_map(|(_, it)| it.as_array().unwrap()).rev()
    {
        text.replace_range(span(&original, &edit["range"]), edit["newText"].as_str().unwrap());
    }
    text
}

#[test]
fn across_packages_and_tests() {
    renames(
        "F",
        "Better",
        &[
            ("a/a.go", "package a\nfunc §F() {}\ntype T struct{ F int }\n"),
            ("a/a_test.go", "package a\nvar _ = §F\n"),
            (
                "a/x_test.go",
                "package a_test\nimport . \"m/a\"\nvar _ = §F\nfunc Example§F_twice() {}\nfunc ExampleFar() {}\n",
            ),
            ("b/b.go", "package b\nimport \"m/a\"\nvar F = a.§F // F\n"),
        ],
    );
}

#[test]
fn a_type_with_the_fields_that_embed_it() {
    renames(
        "Base",
        "Root",
        &[
            ("a/a.go", "package a\ntype §Base[T any] struct{}\ntype Outer struct{ *§Base[int] }\n"),
            ("b/b.go", "package b\nimport \"m/a\"\nvar _ = a.Outer{§Base: nil}.§Base\n"),
        ],
    );
}

#[test]
fn a_method_with_its_interfaces() {
    renames(
        "Run",
        "Start",
        &[
            (
                "a/a.go",
                "package a\ntype Job interface{ §Run(); Stop() }\ntype Other struct{}\nfunc (Other) Run(int) {}\n",
            ),
            ("b/b.go", "package b\ntype Half struct{}\nfunc (*Half) §Run() {}\nfunc _(h Half) { h.§Run() }\n"),
            (
                "c/c.go",
                "package c\nimport (\"m/a\"; \"m/b\")\ntype T struct{ b.Half }\nfunc (T) Stop() {}\nvar _ a.Job = &T{}\n",
            ),
            (
                "d/d.go",
                "package d\nimport \"m/a\"\ntype G[P any] struct{}\nfunc (G[P]) §Run() {}\nfunc (G[P]) Stop() {}\nvar _ a.Job = G[int]{}\n",
            ),
        ],
    );
}

#[test]
fn on_every_platform() {
    renames(
        "Open",
        "Dial",
        &[
            ("a/a.go", "package a\n"),
            ("a/a_plan9.go", "package a\nfunc §Open() {}\ntype T struct{}\nfunc (T) Open() {}\n"),
            ("a/other.go", "//go:build !plan9\n\npackage a\nfunc §Open() {}\n"),
            ("a/slow_test.go", "//go:build slow\n\npackage a\nvar _ = §Open\n"),
            ("b/b_windows.go", "package b\nimport \"m/a\"\nvar _ = a.§Open\n"),
            (
                "b/gen.go",
                "//go:build ignore\n\npackage main\nimport \"m/a\"\nfunc Open() {}\nfunc main() { a.§Open() }\n",
            ),
        ],
    );
}

#[test]
fn locals() {
    let text = "package a\nfunc f(x any) {\n\tswitch §x := x.(type) {\n\tcase int:\n\t\t_ = §x\n\tdefault:\n\t\t_ = §x\n\t}\n}\n";
    renames("x", "value", &[("a.go", text)]);
    renames("L", "M", &[("a.go", "package a\nfunc f() {\n§L:\n\tfor {\n\t\tbreak §L\n\t}\n}\n")]);
}

#[test]
fn an_import_gains_a_name() {
    let mut client = Client::new(&[("a.go", "package a\nimport \"fmt\"\nvar _ = fmt.Sprint\n")]);
    let response = request(&mut client, "a.go", "|fmt.", "format");
    assert_eq!(applied(&client, "a.go", &response), "package a\nimport format \"fmt\"\nvar _ = format.Sprint\n");
}

#[test]
fn refusals_give_the_reason() {
    let text = "package a
import \"io\"
var outer, Public int
type T struct{ io.Reader; Inner }
type Inner struct{ deep int }
type W struct{ Inner; shallow int }
func (W) Close() error { return nil }
var _ io.Closer = W{}
var _ = W{}.deep
func f(param int) int { return param + outer + len(\"\") }
func inAssembly()
";
    let mut client = Client::new(&[
        ("a.go", text),
        ("a.s", ""),
        ("a_plan9.go", "package a\nvar elsewhere int\n"),
        ("b/b.go", "package b\nimport \"m\"\nvar _ = a.Public\n"),
    ]);
    for (place, new, reason) in [
        ("|param", "outer", "would refer to something else"),
        ("|shallow", "deep", "would refer to something else"),
        ("|outer", "f", "f redeclared"),
        ("|outer", "elsewhere", "elsewhere redeclared"),
        ("|Public", "private", "would break"),
        ("W) |Close", "Shut", "does not implement io.Closer"),
        ("|outer", "func", "not a name"),
        ("func |f", "init", "not a name"),
        ("|outer", "_", "not a name"),
        ("io.|Reader", "R", "outside the workspace"),
        ("|len", "size", "built in"),
        ("|inAssembly", "g", "another language"),
        ("package |a", "b", "does not rename packages"),
    ] {
        assert_refused(&request(&mut client, "a.go", place, new), reason);
    }
}

#[test]
fn an_error_stands_in_the_way_only_if_it_hides_the_name() {
    let text = "package a\ntype T struct{ x, Y int }\nvar _ = unknown.x\n";
    let mut client = Client::new(&[("a.go", text), ("b.go", "package a\nimport \"m/gone\"\nvar _ = gone.Y\n")]);
    assert!(request(&mut client, "a.go", "|Y int", "Z")["result"].is_object());
    assert!(request(&mut client, "a.go", "|x,", "z")["error"]["message"].as_str().unwrap().contains("a.go:3:17"));
}

const CLOSER: (&str, &str) = ("a/a.go", "package a\ntype T struct{}\nfunc (T) §Close() error { return nil }\n");

#[test]
fn another_build_needs_a_method_that_it_never_names() {
    let needs = "package b\nimport (\"io\"; \"m/a\")\nvar _ io.Closer = a.T{}\n";
    for (name, header) in [
        ("b/b_plan9.go", ""),
        ("b/b_test.go", "//go:build integration\n\n"),
        ("b/b.go", "//go:build plan9 && slow\n\n"),
        ("b/gen.go", "//go:build ignore\n\n"),
    ] {
        last_file_forbids("Shut", "does not implement", &[CLOSER, (name, &format!("{header}{needs}"))]);
    }
}

#[test]
fn a_shared_file_needs_a_method_only_in_another_build() {
    let user = ("b/b.go", "package b\nimport (\"m/a\"; \"m/c\")\nvar _ c.I = a.T{}\n");
    let usual = ("c/other.go", "//go:build !plan9\n\npackage c\ntype I any\n");
    let unusual = ("c/c_plan9.go", "package c\nimport \"io\"\ntype I io.Closer\n");
    last_file_forbids("Shut", "does not implement", &[CLOSER, user, usual, unusual]);
}

#[test]
fn names_clash_only_in_a_build_that_has_both_files() {
    let (old, new) = ("package a\nfunc §f() {}\n", "package a\nfunc g() {}\n");
    last_file_forbids("g", "g redeclared", &[("a_plan9.go", old), ("b_aix.go", new), ("c_386.go", new)]);
    let tagged = |tags: &str, text: &str| format!("//go:build {tags}\n\n{text}");
    let [old, apart, both] = [tagged("x", old), tagged("!x && !y", new), tagged("y", new)];
    last_file_forbids("g", "g redeclared", &[("a.go", &old), ("b.go", &apart), ("c.go", &both)]);
}

#[test]
fn a_name_that_becomes_exported_meets_dot_imports() {
    let library = ("a/a.go", "package a\nfunc §f() {}\nvar X int\n");
    last_file_forbids("G", "G ", &[library, ("b/b_plan9.go", "package b\nimport . \"m/a\"\nvar G = X\n")]);
    let both = ("b/b_plan9.go", "package b\nimport (. \"m/a\"; . \"strings\")\nvar _, _ = X, Fields\n");
    last_file_forbids("Split", "Split redeclared", &[library, both]);
}

#[test]
fn in_imported_packages_that_patterns_pass_over() {
    let (library, user) = (("a/a.go", "package a\nfunc §F() {}\n"), "package x\nimport \"m/a\"\nvar _ = a.§F\n");
    let importer = "package b\nimport (_ \"m/_x\"; _ \"m/b/testdata/x\")\n";
    let unused = ("_y/y.go", "package y\nimport \"m/a\"\nvar _ = a.F\n");
    renames("F", "G", &[library, ("_x/x.go", user), ("b/testdata/x/x.go", user), ("b/b.go", importer), unused]);
    last_file_forbids("G", "undefined: a.F", &[library, unused, ("b/b_plan9.go", "package b\nimport _ \"m/_y\"\n")]);
}

#[test]
fn assembly_refers_to_the_name() {
    let harmless = ("a/harmless.s", "// x T size\nMOVQ b·x(SB), AX\nMOVQ p_x+0(FP), AX\nCALL ·xs(SB)\n");
    for (declaration, name, assembly) in [
        ("var §x bool", "a/a_amd64.s", "CMPB ·x(SB), $1"),
        ("var §x bool", "a/a_arm64.s", "GLOBL ·fresh(SB), 8, $1"),
        ("func §x() {}", "b/b.s", "CALL m∕a·x(SB)"),
        ("var §x bool", "include/macros.h", "#define TEST CMPB ·x(SB), $1"),
        ("const §size = 8", "a/a.s", "MOVQ $const_size, AX"),
        ("type §T struct{ x int }", "a/a.s", "MOVQ $T__size, AX"),
        ("type T struct{ §x int }; type U T", "a/a.s", "MOVQ U_x(AX), AX"),
    ] {
        let text = format!("package a\n{declaration}\n");
        last_file_forbids("fresh", "the assembly in", &[("a/a.go", &text), harmless, (name, assembly)]);
    }
}

#[test]
fn a_linkname_refers_to_the_name() {
    let linking = |target: &str| format!("package b\nimport _ \"unsafe\"\n//go:linkname g {target}\nfunc g()\n");
    for (declaration, target) in [
        ("func §f() {}", "m/a%2ev2.f"),
        ("type T int\nfunc (*T) §f() {}", "m/a%2ev2.(*T).f"),
        ("type §T int\nfunc (T) f() {}", "m/a%2ev2.T.f"),
    ] {
        let (text, harmless, harmful) = (format!("package a\n{declaration}\n"), linking("m/z.f"), linking(target));
        last_file_forbids("fresh", "linkname", &[("a.v2/a.go", &text), ("c/c.go", &harmless), ("b/b.go", &harmful)]);
    }
}

#[test]
fn a_type_defined_from_c_needs_its_method() {
    let text = "package a\nimport \"C\"\ntype T C.int\nfunc (T) §Close() error { return nil }\n";
    let user = "package b\nimport (\"io\"; \"m/a\")\nvar _ io.Closer = a.T(0)\n";
    if has_cgo() {
        last_file_forbids("Shut", "does not implement", &[("a/a.go", text), ("b/b.go", user)]);
        let tagged = format!("//go:build slow\n\n{user}");
        last_file_forbids("Shut", "does not implement", &[("a/a.go", text), ("b/b.go", &tagged)]);
        let mut client = Client::new(&[("a.go", "package a\n"), ("a_aix.go", &text.replace('§', ""))]);
        assert_refused(&request(&mut client, "a_aix.go", "|Close", "Shut"), "receiver is unknown");
    }
}

#[test]
fn a_file_that_cannot_be_loaded_has_the_new_name() {
    let [harmless, code] = ["var _ = C.g // g", "func g() {}"].map(|line| format!("package a\nimport \"C\"\n{line}\n"));
    let files = [("a.go", "package a\nfunc §f() {}\n"), ("b_aix.go", &harmless), ("c_aix.go", &code)];
    last_file_forbids("g", "c_aix.go has that name", &files);
}

#[test]
#[cfg(unix)]
fn a_file_is_linked_into_a_second_package() {
    let mut client = Client::new(&[
        ("a/a.go", "package a\nfunc f(local int) {}\n"),
        ("b/b.go", "package a\nvar _ = f\nvar other int\n"),
    ]);
    std::os::unix::fs::symlink("../a/a.go", client.path("b/link.go")).unwrap();
    assert_refused(&request(&mut client, "a/a.go", "|f(", "g"), "the same file");
    assert_refused(&request(&mut client, "b/b.go", "= |f", "g"), "the same file");
    assert!(request(&mut client, "a/a.go", "|local", "g")["result"].is_object());
    assert!(request(&mut client, "b/b.go", "|other", "g")["result"].is_object());
}

#[test]
fn a_name_is_captured_only_in_another_build() {
    let files = [
        ("a/a_plan9.go", "package a\ntype T struct{ Base; §X int }\n"),
        ("a/other.go", "//go:build !plan9\n\npackage a\ntype T struct{ Base }\n"),
        ("a/a.go", "package a\ntype Base struct{ Y int }\n"),
        ("b/b.go", "package b\nimport \"m/a\"\nvar _ = a.T{}.Y\n"),
    ];
    last_file_forbids("Y", "would refer to something else", &files);
}
