//! The formats of `gander check`.

use serde_json::json;

use crate::{Module, Outcome};

const FORMATS: [&str; 5] = ["terminal", "go", "json", "github", "sarif"];

fn module() -> Module {
    Module::new(&[("p.go", "package p\n\nvar count int\n\nfunc f() {\n\tprintln(\"世界\", cuont)\n}\n\nfunc f() {}\n")])
}

#[test]
fn go_is_the_default_for_a_pipe() {
    let expected = "./p.go:6:20: undefined: cuont\n\
                    ./p.go:9:6: f redeclared in this block\n\t./p.go:5:6: other declaration of f\n";
    assert_eq!(module().run("check").stdout, expected);
}

#[test]
fn terminal_underlines_the_span() {
    let expected = r#"error[UndeclaredName]: undefined: cuont
 --> p.go:6:20
  |
6 |     println("世界", cuont)
  |                     ^^^^^
  |
  = help: did you mean count?

error[DuplicateDecl]: f redeclared in this block
 --> p.go:9:6
  |
9 | func f() {}
  |      ^
  |
note: other declaration of f
 --> p.go:5:6
  |
5 | func f() {
  |      -

Checked 1 package in "#;
    let stdout = module().run("check --format=terminal").stdout;
    assert!(stdout.starts_with(expected) && stdout.ends_with(" ms: 2 errors in 1 file.\n"), "{stdout}");
}

#[test]
fn no_color_turns_colour_off() {
    let module = module();
    let mut command = module.command("check --format=terminal");
    assert!(Outcome::of(command.env("CLICOLOR_FORCE", "1")).stdout.contains('\x1b'));
    assert!(!Outcome::of(command.env("NO_COLOR", "1")).stdout.contains('\x1b'));
}

#[test]
fn an_empty_span_underlines_what_starts_there() {
    let stdout = Module::new(&[("p.go", "package p\r\nimport \"m/x\"\r\n")]).run("check --format=terminal").stdout;
    assert!(stdout.contains("2 | import \"m/x\"\n  |        ^^^^^\n"), "{stdout}");
}

#[test]
fn only_go_leaves_out_far_columns() {
    let module = Module::new(&[("p.go", &format!("package p\nvar _ = \"{}\" + far\n", "é".repeat(5000)))]);
    assert_eq!(module.run("check").stdout, "./p.go:2: undefined: far\n");
    assert_eq!(module.run("check --format=json").json_lines()[0]["location"]["column"], 10014);
    assert!(module.run("check --format=github").stdout.contains("col=5014,endColumn=5017"));
    let terminal = module.run("check --format=terminal").stdout;
    assert!(terminal.contains("p.go:2:10014") && terminal.len() < 1000, "{terminal}");
}

#[test]
fn json_has_spans_notes_and_help() {
    let errors = module().run("check --format=json").json_lines();
    let [undefined, redeclared] = &errors[..] else { panic!("{errors:?}") };
    let at = &undefined["location"];
    assert_eq!(json!([undefined["code"], undefined["package"]]), json!(["UndeclaredName", "m"]));
    assert_eq!(json!([at["start"], at["end"], at["line"], at["column"], at["end_column"]]), json!([56, 61, 6, 20, 25]));
    assert_eq!(undefined["help"]["message"], "did you mean count?");
    assert_eq!(redeclared["notes"][0]["location"]["line"], 5);
}

#[test]
fn github_paths_start_at_the_checkout() {
    let module = Module::new(&[("sub/a,b.go", "package p\n\nvar _ = 1 % x\n")]);
    let outcome = Outcome::of(module.command("check -C sub --format=github").env("GITHUB_WORKSPACE", module.0.path()));
    let expected = "::error file=sub/a%2Cb.go,line=3,endLine=3,col=13,endColumn=14,title=UndeclaredName::";
    assert!(outcome.stdout.starts_with(expected), "{}", outcome.stdout);
}

#[test]
fn sarif_is_one_log_with_a_rule_for_each_code() {
    let log = module().run("check --format=sarif").json_lines().remove(0);
    let run = &log["runs"][0];
    assert_eq!(log["version"], "2.1.0");
    let rules = &run["tool"]["driver"]["rules"];
    assert_eq!(json!([rules[0]["id"], rules[1]["id"]]), json!(["DuplicateDecl", "UndeclaredName"]));
    let expected = json!({
        "artifactLocation": {"uri": "p.go", "uriBaseId": "SRCROOT"},
        "region": {"startLine": 6, "startColumn": 16, "endLine": 6, "endColumn": 21},
    });
    assert_eq!(run["results"][0]["locations"][0]["physicalLocation"], expected);
    assert_eq!(run["results"][1]["relatedLocations"][0]["message"]["text"], "other declaration of f");
    assert!(run["originalUriBaseIds"]["SRCROOT"]["uri"].as_str().unwrap().ends_with('/'));

    let clean = Module::new(&[("p.go", "package p\n")]).run("check --format=sarif");
    assert_eq!((clean.status, &clean.json_lines()[0]["runs"][0]["results"]), (0, &json!([])));
}

#[test]
fn source_text_and_file_names_stay_text() {
    let hostile = "\x1b[2J\u{9b}\u{202e}##[group]\n  ::warning::x\n::warning::y";
    let module = Module::new(&[("p.go", &format!("package p\n\nvar _ int = `{hostile}`\n"))]);
    module.write("q/q.go", b"package q\n\nvar _ = \"\xff\xfe\r\"");
    if cfg!(unix) {
        module.write(&format!("a{hostile}.go"), "package p\n\nvar _ = missing\n");
    }
    let checks = FORMATS.map(|format| format!("check --format={format}"));
    for arguments in checks.iter().map(String::as_str).chain(["list", "list --json"]) {
        let outcome = module.run(arguments);
        assert!(outcome.status < 2 && !outcome.stdout.is_empty(), "{arguments}: {}", outcome.stderr);
        for line in outcome.stdout.split('\n').chain(outcome.stderr.split('\n')) {
            let obeyed = line.contains(['\x1b', '\r', '\u{9b}', '\u{202e}']) || line.contains("##[");
            assert!(!obeyed && !line.trim_start().starts_with("::warning"), "{arguments}: {line:?}");
        }
    }
    let errors = module.run("check --format=json").json_lines();
    assert!(errors.iter().any(|error| error["message"].as_str().unwrap().contains(hostile)));
}

#[test]
fn every_format_copes_with_errors_at_the_edges_of_a_file() {
    let module = Module::new(&[("a/a.go", ""), ("b/b.go", "\u{feff}packag b"), ("c/c.go", "package c\nfunc f() {\n")]);
    for format in FORMATS {
        let outcome = module.run(&format!("check --format={format}"));
        assert_eq!((outcome.status, &*outcome.stderr), (1, ""), "{format}");
        assert!(["a.go", "b.go", "c.go"].iter().all(|name| outcome.stdout.contains(name)), "{}", outcome.stdout);
    }
}
