//! `gander lint` under golangci-lint's configuration.

use std::process::Command;

use gander::{Cache, Config, Options};
use gander_lint::golangci::{Choice, Overrides, Project};

use crate::{Module, Outcome};

/// One finding of errcheck on line 6, and one of staticcheck on line 7.
const SLIPS: &str =
    "package p\n\nfunc fail() error { return nil }\n\nfunc F(ok bool) bool {\n\tfail()\n\treturn ok == true\n}\n";

fn configured(yaml: &str) -> Module {
    let config = format!("version: \"2\"\n{yaml}\n");
    Module::new(&[(".golangci.yml", &config), ("a.go", SLIPS), ("sub/b.go", SLIPS)])
}

fn only(linter: &str) -> String {
    format!("version: \"2\"\nlinters: {{default: none, enable: [{linter}]}}\n")
}

/// The file and line of each finding.
#[track_caller]
fn places(outcome: Outcome) -> String {
    assert_eq!(outcome.status, i32::from(!outcome.stdout.is_empty()), "{}", outcome.stderr);
    let place = |line: &str| line.split(':').take(2).collect::<Vec<_>>().join(":").replace('\\', "/");
    outcome.stdout.lines().map(place).collect::<Vec<_>>().join(" ")
}

fn git(module: &Module, arguments: &str) {
    let identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
    let output = Command::new("git").args(identity).args(arguments.split(' ')).current_dir(module.path("")).output();
    assert!(output.unwrap().status.success(), "git {arguments}");
}

#[test]
fn findings_have_the_words_of_golangci_lint() {
    let outcome = Module::new(&[("a.go", SLIPS)]).run("lint --no-config");
    let expected = "a.go:6:6: Error return value is not checked (errcheck)\n\
        a.go:7:9: S1002: should omit comparison to bool constant, can be simplified to ok (staticcheck)\n";
    assert_eq!((outcome.status, outcome.stdout.as_str()), (1, expected));
}

#[test]
fn the_configuration_chooses_and_excludes() {
    let cases = [
        ("", "a.go:6 a.go:7 sub/b.go:6 sub/b.go:7"),
        ("linters: {disable: [errcheck]}", "a.go:7 sub/b.go:7"),
        ("x: &x {default: none}\nlinters: {<<: *x, enable: errcheck}", "a.go:6 sub/b.go:6"),
        ("linters: {settings: {staticcheck: {checks: [all, '-S1*', -ST1000]}}}", "a.go:6 sub/b.go:6"),
        ("linters: {settings: {staticcheck: {checks: []}}}", "a.go:6 sub/b.go:6"),
        ("linters: {exclusions: {paths: ^sub/}}", "a.go:6 a.go:7"),
        ("linters: {exclusions: {paths-except: [sub]}}", "sub/b.go:6 sub/b.go:7"),
        ("linters: {exclusions: {rules: [{path: ^a, text: 'S1002:'}]}}", "a.go:6 sub/b.go:6 sub/b.go:7"),
        ("linters: {exclusions: {rules: [{path-except: ^a, source: 'fail\\(\\)$'}]}}", "a.go:6 a.go:7 sub/b.go:7"),
        ("issues: {max-same-issues: '1'}", "a.go:6 a.go:7"),
        ("issues: {max-issues-per-linter: -1}", "a.go:6 a.go:7 sub/b.go:6 sub/b.go:7"),
    ];
    for (yaml, expected) in cases {
        assert_eq!(places(configured(yaml).run("lint")), expected, "{yaml}");
    }
}

#[test]
fn the_command_line_overrides_the_configuration() {
    let module = configured("linters: {disable: [errcheck], exclusions: {paths: [sub]}}");
    assert_eq!(places(module.run("lint -E errcheck -D staticcheck")), "a.go:6");
    assert_eq!(places(module.run("lint --enable-only errcheck")), "a.go:6");
    assert_eq!(places(module.run("lint --no-config ./sub")), "sub/b.go:6 sub/b.go:7");
    let slip = module.run("lint --enable-only errchek");
    assert!(slip.status == 2 && slip.stderr.contains("there is no linter \"errchek\""), "{}", slip.stderr);
}

#[test]
fn each_format_is_read_as_people_save_it() {
    let files = [
        (".golangci.yaml", "\u{feff}version: 2\r\nlinters:\r\n  disable:\r\n    - errcheck\r\n"),
        (".golangci.toml", "version = \"2\"\n[linters]\ndisable = [\"errcheck\"]"),
        (".golangci.json", r#"{"version": "2", "linters": {"disable": ["errcheck"]}}"#),
    ];
    for file in files {
        assert_eq!(places(Module::new(&[file, ("a.go", SLIPS)]).run("lint")), "a.go:7", "{}", file.0);
    }
}

#[test]
fn a_malformed_file_is_one_line_with_its_place() {
    let cases = [
        (
            "yml",
            "version: \"2\"\nlinters:\n  settings:\n    errcheck:\n      check-blank: maybe",
            ":5:",
            "true or false",
        ),
        (
            "yml",
            "version: \"2\"\nlinters:\n  exclusions:\n    paths:\n      - a\n      - (",
            ":6:",
            "regular expression",
        ),
        ("yml", "version: \"2\"\nlinters:\n  exclusions:\n    rules:\n      - path: a", ":5:", "at least two"),
        ("yml", "version: \"2\"\nrun: {}\nrun: {}", ":3:", "duplicate"),
        ("toml", "version = \"2\"\n[linters\n", ":2:", "]"),
        ("json", "{\"version\": \"2\",\n}", ":2:", "comma"),
        ("yml", "linters:\n  enable-all: true", ": ", "golangci-lint migrate"),
    ];
    for (extension, text, place, cause) in cases {
        let name = format!(".golangci.{extension}");
        let Outcome { status, stdout, stderr } = Module::new(&[(&name, text), ("a.go", SLIPS)]).run("lint");
        assert_eq!((status, stdout.as_str(), stderr.lines().count()), (2, "", 1), "{stderr}");
        assert!(stderr.contains(&(name + place)) && stderr.contains(cause), "{stderr}");
    }
}

#[test]
fn what_gander_lacks_is_named() {
    let yaml = "linters: {enable: [revive, gosec], settings: {errcheck: {novel: true}}}\nseverity: {default: info}";
    let stderr = configured(yaml).run("lint").stderr;
    assert_eq!(stderr.lines().count(), 1, "{stderr}");
    for part in ["golangci-lint run --enable-only=gosec,revive", "errcheck.novel", "severity"] {
        assert!(stderr.contains(part), "{stderr}");
    }
}

#[test]
fn paths_are_matched_from_the_configuration_and_shown_from_here() {
    let module = configured("linters: {exclusions: {rules: [{path: ^sub/b, linters: [errcheck]}]}}");
    assert_eq!(places(module.run("-C sub lint")), "b.go:7");
}

#[cfg(unix)]
#[test]
fn a_link_to_the_working_directory_changes_nothing() {
    let (module, elsewhere) = (configured("linters: {exclusions: {paths: [^sub/]}}"), Module::new(&[]));
    let link = elsewhere.path("link");
    std::os::unix::fs::symlink(module.path(""), &link).unwrap();
    assert_eq!(places(Outcome::of(module.command("lint").current_dir(&link).env("PWD", &link))), "a.go:6 a.go:7");
}

#[test]
fn each_module_has_its_own_configuration() {
    let module = Module::new(&[
        (".golangci.yml", &only("errcheck")),
        ("a.go", SLIPS),
        ("own/.golangci.yml", &only("staticcheck")),
        ("own/go.mod", "module own\n\ngo 1.22\n"),
        ("own/b.go", SLIPS),
        ("plain/go.mod", "module plain\n\ngo 1.22\n"),
        ("plain/c.go", SLIPS),
    ]);
    assert_eq!(places(module.run("lint")), "a.go:6 own/b.go:7 plain/c.go:6");
    assert_eq!(places(module.run("lint own/b.go a.go")), "a.go:6 own/b.go:7");
    assert_eq!(places(module.run("lint -c own/.golangci.yml")), "a.go:7 own/b.go:7 plain/c.go:7");
    module.write("go.work", "go 1.22\n\nuse (\n\t.\n\t./own\n\t./plain\n)\n");
    assert_eq!(places(module.run("lint")), "a.go:6 own/b.go:7 plain/c.go:6");
}

#[test]
fn tags_and_tests_come_from_the_configuration() {
    let module = configured("run: {tests: 'false', build-tags: [extra]}\nlinters: {exclusions: {paths: [^a.go, sub]}}");
    module.write("b_test.go", "package p\n\nfunc init() { fail() }\n");
    module.write("tagged.go", "//go:build extra\n\npackage p\n\nfunc init() { fail() }\n");
    assert_eq!(places(module.run("lint")), "tagged.go:5");
}

#[test]
fn generated_files_are_left_out() {
    let run = |mode: &str| {
        let module = configured(&format!("linters: {{disable: [staticcheck], exclusions: {{generated: {mode}}}}}"));
        module.write("a.go", format!("// Code generated by a tool. DO NOT EDIT.\n{SLIPS}"));
        module.write("sub/b.go", format!("// Do not edit this.\n{SLIPS}"));
        places(module.run("lint"))
    };
    assert_eq!(["lax", "strict", "disable"].map(run), ["", "sub/b.go:7", "a.go:7 sub/b.go:7"]);
}

#[test]
fn nolint_holds_for_its_line_or_the_node_below() {
    let source = "package p

func fail() error { return nil }

func F() {
\tfail() //nolint
\tfail() //nolint:unused, errcheck // why
\tfail() //nolint:unused
\tfail() // not //nolint
\t//nolint:errcheck
\tif fail() == nil {
\t\tfail()
\t}
\tfail()
}

// G is excused.
//
//nolint:all
func G() {
\tfail()
}
";
    let module = Module::new(&[("a.go", source), ("sub/b.go", &format!("//nolint:errcheck\n{SLIPS}"))]);
    assert_eq!(places(module.run("lint --no-config")), "a.go:8 a.go:9 a.go:14 sub/b.go:8");
}

#[test]
fn line_directives_lead_only_to_go_files() {
    let run = |directive: &str| {
        let source = SLIPS.replace("func F", &format!("//line {directive}\nfunc F")) + "func spare() {}\n";
        places(Module::new(&[("sub/a.go", &source)]).run("lint --no-config"))
    };
    assert_eq!(run("../other.go:100"), "other.go:101 other.go:102 sub/a.go:10");
    assert_eq!(run("grammar.y:100"), "sub/a.go:8 sub/a.go:10");
}

#[test]
fn only_changed_lines_are_new() {
    let module = configured("");
    ["init -q -b main", "add .", "commit -q -m first", "checkout -q -b work"].iter().for_each(|it| git(&module, it));
    module.write("a.go", SLIPS.replace("ok == true", "ok != true"));
    git(&module, "commit -q -a -m second");
    module.write("new/c.go", SLIPS);
    assert_eq!(places(module.run("lint --new-from-rev HEAD")), "new/c.go:6 new/c.go:7");
    assert_eq!(places(module.run("lint --new-from-merge-base main")), "a.go:7 new/c.go:6 new/c.go:7");
    assert_eq!(module.run("lint --new-from-rev nowhere").status, 2);
}

#[test]
fn a_second_checkout_is_warm_and_shows_its_own_paths() {
    let (first, second) = (configured(""), configured("linters: {exclusions: {paths: [sub]}}"));
    let cache = tempfile::TempDir::new().unwrap();
    let options = Options { cache: Some(Cache::at(cache.path())), ..Options::default() };
    let [cold, warm] = [&first, &second].map(|module| {
        let config = Config::new(module.path(""));
        let project = Project::new(&config, &[], Choice::Nearest, &Overrides::default()).unwrap();
        project.check(&config, &options).unwrap()
    });
    assert_eq!([&cold, &warm].map(|it| (it.remembered, it.diagnostics.len())), [(0, 4), (2, 2)]);
    assert!(warm.diagnostics.iter().all(|it| *it.location.as_ref().unwrap().file.path == second.path("a.go")));
}

#[test]
fn a_broken_package_hides_no_other() {
    let module = configured("");
    module.write("sub/b.go", "package p\n\nvar _ int = \"\"\n");
    assert_eq!(places(module.run("lint")), "a.go:6 a.go:7 sub/b.go:3");
}
