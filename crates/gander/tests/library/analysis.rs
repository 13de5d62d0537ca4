//! Rules, summaries and fixes, as an outside crate would write them.

use std::fs;

use gander::analysis::{Analysis, Cx, Rule, Settings, Summary, testing};
use gander::{Call, Config, Edit, Kind, Node, Object, Options, Safety, Verdict};

/// Whether a function leads to a call of `os.Exit`.
#[derive(Clone, Default, Hash)]
struct Exits(bool);

impl Summary for Exits {
    fn from_declaration(function: Object<'_>) -> Option<Self> {
        function.package()?.unit()?.is_std().then(|| Exits(function.is("os.Exit")))
    }

    fn compute<'p>(cx: &Cx<'p>, _: Object<'p>, body: Option<Node<'p>>) -> Self {
        let mut called = body.into_iter().flat_map(Node::walk).filter_map(|node| node.as_call()?.function());
        Exits(called.any(|function| cx.summary::<Exits>(function).0))
    }
}

mod deferred_exit {
    use super::*;

    gander::rule! {
        /// A deferred call ends the program.
        deferredexit, on nodes(&[Kind::Defer], deferred)
    }

    fn deferred<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
        let function = node.children().first()?.as_call()?.function()?;
        cx.summary::<Exits>(function).0.then(|| _ = cx.report(node, format!("{} exits", function.full_name())))
    }
}

mod broken_rule {
    use super::*;

    gander::rule! {
        /// It fails.
        broken, on nodes(&[Kind::Defer], |_, _| panic!("a slip"))
    }
}

/// Puts the first argument of `rewrite("...")` in the place of the call.
mod rewrite {
    use super::*;

    gander::rule! {
        /// It offers any fix that a test asks for.
        rewrite, on calls_of(&["m.rewrite"], offer)
    }

    fn offer<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
        let text = String::from_utf8_lossy(call.argument(0)?.value()?.as_bytes()?);
        let text = text.replace("SINCE", &cx.qualified("time", "Since"));
        cx.report(call.node, "rewrite").safe_fix("Rewrite", [Edit::replace(call.node, text)]);
        Some(())
    }
}

fn module(files: &[(&str, &str)]) -> (tempfile::TempDir, Config) {
    let dir = tempfile::tempdir().unwrap();
    for (name, text) in [("go.mod", "module m\ngo 1.24\n")].iter().chain(files) {
        fs::create_dir_all(dir.path().join(name).parent().unwrap()).unwrap();
        fs::write(dir.path().join(name), text).unwrap();
    }
    let config = Config::new(dir.path());
    (dir, config)
}

fn run(config: &Config, rules: &[&'static Rule]) -> Result<Verdict, gander::Error> {
    let analysis = Some(Analysis::new(rules.iter().copied(), Settings::new()));
    gander::check(config, &["./..."], &Options { analysis, ..Options::default() })
}

fn messages(verdict: &Verdict) -> Vec<&str> {
    verdict.diagnostics.iter().map(|diagnostic| diagnostic.message.as_str()).collect()
}

#[test]
fn summaries_cross_files_and_packages_and_settle_in_circles() {
    let source = r#"
-- dep/dep.go --
package dep
import "os"
type T[X any] struct{}
func (T[X]) Quit(x X) { var y X = x; _ = y; ping(1) }
func ping(n int) { pong(n) }
func pong(n int) { ping(n); if n > 0 { os.Exit(n) } }
func Spin() { Spin() }
-- a.go --
package p
import "example/dep"
func f() {
	defer dep.T[int]{}.Quit(1) // want "(example/dep.T[X]).Quit exits"
	defer dep.Spin()
	defer even() // want "example.even exits"
	defer odd() // want "example.odd exits"
}
-- b.go --
package p
import "os"
func even() { odd(); os.Exit(0) }
func odd() { even() }
"#;
    testing::marked(&deferred_exit::RULE, source);
}

#[test]
fn a_long_chain_of_summaries_needs_no_deep_stack() {
    let chain: String = (0..5000).map(|n| format!("func f{n}() {{ f{}() }}\n", n + 1)).collect();
    let ends = "func f5000() { os.Exit(0) }\nfunc g() { defer f0() } // want `exits`";
    testing::marked(&deferred_exit::RULE, &format!("import \"os\"\n{chain}{ends}"));
}

#[test]
fn a_rule_that_panics_is_named_and_the_others_go_on() {
    let (_dir, config) = module(&[("a.go", "package m\nimport \"os\"\nfunc f() { defer os.Exit(0); defer f() }")]);
    let verdict = run(&config, &[&broken_rule::RULE, &deferred_exit::RULE]).unwrap();
    assert_eq!(messages(&verdict), ["os.Exit exits", "m.f exits"]);
    let faults = Vec::from_iter(verdict.faults.iter().map(|fault| (fault.rule.map(Rule::name), &*fault.message)));
    assert_eq!(faults, [(Some("broken"), "a slip")]);
}

#[test]
fn a_broken_package_has_no_findings_and_hides_none() {
    let exits = "\nimport \"os\"\nfunc f() { defer os.Exit(0) }";
    let (_dir, config) = module(&[
        ("a/a.go", &format!("package a{exits}")),
        ("a/b.go", "package a\nvar Bad missing\nvar Good int"),
        ("b/b.go", &format!("package b\nimport \"m/a\"{exits}\nvar _ = a.Good")),
        ("c/c.go", &format!("package c\nimport \"m/a\"{exits}\nvar _ = a.Bad")),
    ]);
    let verdict = run(&config, &[&deferred_exit::RULE]).unwrap();
    let found = verdict.diagnostics.iter().map(|it| (it.package.as_deref().unwrap(), it.name()));
    assert_eq!(Vec::from_iter(found), [("m/a", "UndeclaredName"), ("m/b", "deferredexit")]);
}

/// The file `a.go` after all safe fixes, given its imports and the body of its function.
fn mended(imports: &str, body: &str) -> String {
    let source = format!("package m\n\n{imports}func f() {{\n{body}}}\n");
    let (_dir, config) =
        module(&[("a.go", &source), ("b.go", "package m\nfunc rewrite(string, ...any) int { return 0 }")]);
    let mended = gander::fix::mend(&config, Safety::Safe, |config| run(config, &[&rewrite::RULE])).unwrap();
    let text = mended.changes.first().map_or(source, |change| String::from_utf8(change.new.to_vec()).unwrap());
    text.replace("package m\n\n", "")
}

#[test]
fn overlapping_fixes_take_turns_and_the_file_stays_formatted() {
    assert_eq!(mended("", "\t_ = rewrite(`1+rewrite(\"2\")`, rewrite(`3`))\n"), "func f() {\n\t_ = 1 + 2\n}\n");
}

#[test]
fn a_fix_that_adds_an_error_is_dropped_and_the_others_stay() {
    let body = "\t_ = rewrite(`1`)\n\t_ = rewrite(`missing`)\n\t_ = rewrite(`)`)\n\t_ = rewrite(`4`)\n";
    assert_eq!(mended("", body), "func f() {\n\t_ = 1\n\t_ = rewrite(`missing`)\n\t_ = rewrite(`)`)\n\t_ = 4\n}\n");
}

#[test]
fn imports_follow_the_fixes() {
    let after = mended("import \"os\"\n\n", "\t_ = rewrite(`SINCE`, os.Args)\n");
    assert_eq!(after, "import (\n\t\"time\"\n)\n\nfunc f() {\n\t_ = time.Since\n}\n");
}

#[test]
fn a_fix_that_loses_a_comment_is_unsafe() {
    let body = "\t_ = rewrite(`1` /* why */)\n";
    assert_eq!(mended("", body), format!("func f() {{\n{body}}}\n"));
}
