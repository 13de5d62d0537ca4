use std::fs;
use std::path::PathBuf;

use gander::{Config, Effort, Session, Unit};
use tempfile::TempDir;

pub struct Workspace {
    dir: TempDir,
    pub session: Session,
}

impl Workspace {
    pub fn new(files: &[(&str, &str)]) -> Workspace {
        let dir = TempDir::new().unwrap();
        let workspace = Workspace { session: Session::new(Config::new(dir.path()), &["./..."]), dir };
        [("go.mod", "module m\ngo 1.24\n")].iter().chain(files).for_each(|(name, text)| workspace.write(name, text));
        workspace
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.dir.path().join(name.split('/').collect::<PathBuf>())
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn edit(&mut self, name: &str, text: &str) {
        self.session.set_buffer(&self.path(name), text.as_bytes());
    }

    fn errors(&mut self) -> Vec<String> {
        let program = self.session.snapshot().unwrap().check(|_| Effort::Check).unwrap();
        program.diagnostics().iter().map(|error| error.message.clone()).collect()
    }

    /// Whether an edit keeps the graph, whose units are equal only to themselves.
    fn keeps_graph(&mut self, name: &str, text: &str) -> bool {
        let before = self.session.snapshot().unwrap();
        self.edit(name, text);
        let after = self.session.snapshot().unwrap();
        before.units().eq(after.units())
    }
}

const A: (&str, &str) = ("a/a.go", "package a\nfunc F() {}\n");
const B: (&str, &str) = ("b/b.go", "package b\nimport \"m/a\"\nvar V = a.F\n");

#[test]
fn buffers_stand_in_for_files_until_they_are_closed() {
    let mut workspace = Workspace::new(&[A, B]);
    let first = workspace.session.snapshot().unwrap();
    workspace.edit("a/a.go", "package a\nfunc G() {}\n");
    assert_eq!(workspace.errors(), ["undefined: a.F"]);
    assert!(first.check(|_| Effort::Check).unwrap().diagnostics().is_empty());
    assert_eq!(workspace.errors(), ["undefined: a.F"]);

    workspace.edit("a/new.go", "package a\nimport \"os\"\nvar F = os.Args\n");
    assert_eq!(workspace.errors(), [""; 0]);
    workspace.session.close_buffer(&workspace.path("a/a.go"));
    assert_eq!(workspace.errors(), ["F redeclared in this block"]);
}

#[test]
fn the_disk_is_read_again_only_on_request() {
    let mut workspace = Workspace::new(&[A, B]);
    assert_eq!(workspace.errors(), [""; 0]);
    workspace.write("a/a.go", "package a\n");
    assert_eq!(workspace.errors(), [""; 0]);
    workspace.session.disk_changed(&workspace.path("a"));
    assert_eq!(workspace.errors(), ["undefined: a.F"]);
}

#[test]
fn only_what_the_go_command_reads_reloads_the_graph() {
    let embed = |name| format!("package a\nimport _ \"embed\"\n//go:embed {name}\nvar s string\n");
    let mut workspace = Workspace::new(&[A, ("a/a_test.go", "package a\n"), ("a/x.txt", "")]);
    assert!(workspace.keeps_graph("a/a.go", "package a\n// Doc.\nfunc G() { broken("));
    assert!(!workspace.keeps_graph("a/a.go", "//go:build go1.22\n\npackage a\n"));
    assert!(!workspace.keeps_graph("a/a.go", &embed("x.txt")));
    assert!(workspace.keeps_graph("a/a.go", &(embed("x.txt") + "var t = s\n")));
    assert!(!workspace.keeps_graph("a/a.go", &embed("y.txt")));
    assert!(!workspace.keeps_graph("a/a_test.go", "package a\nfunc TestX() {}\n"));
    assert!(!workspace.keeps_graph("go.mod", "module m\ngo 1.21\n"));
}

#[test]
fn the_graph_knows_holders_and_importers() {
    let test = ("a/a_test.go", "package a\n");
    let outer = ("a/x_test.go", "package a_test\nimport _ \"m/b\"\n");
    let mut workspace = Workspace::new(&[A, B, test, outer, ("c/c.go", "package c\nimport _ \"m/b\"\n")]);
    let snapshot = workspace.session.snapshot().unwrap();
    let sorted = |units: Vec<Unit>| std::collections::BTreeSet::from_iter(units.iter().map(|unit| format!("{unit:?}")));
    let holding = |name| snapshot.holding(&workspace.path(name));
    assert_eq!(format!("{:?}", holding("a/a.go")), "[m/a (Plain), m/a (WithTests)]");
    assert!(sorted(snapshot.importers(&holding("b/b.go"))).iter().eq(["m/a_test (ExternalTest)", "m/c (Plain)"]));
    assert_eq!(snapshot.importers(&holding("a/a.go")).len(), 3);
    assert_eq!(snapshot.files().count(), 5);
}

#[test]
fn trusted_packages_are_resolved_but_not_judged() {
    let mut workspace = Workspace::new(&[("a/a.go", "package a\nfunc F() int { missing }\n"), B]);
    let snapshot = workspace.session.snapshot().unwrap();
    let program = snapshot.check(|unit| if unit.path() == "m/b" { Effort::Record } else { Effort::Trust }).unwrap();
    assert!(program.diagnostics().is_empty());
    assert_eq!(program.packages().next().unwrap().lookup("V").unwrap().ty().to_string(), "func() int");
}

#[test]
fn an_import_that_fails_is_a_problem_of_the_importer() {
    let mut workspace = Workspace::new(&[("a/a.go", "package main\n"), B]);
    let snapshot = workspace.session.snapshot().unwrap();
    assert_eq!(snapshot.importers(&snapshot.holding(&workspace.path(A.0))), []);
    assert!(snapshot.holding(&workspace.path(B.0))[0].problems()[0].message.contains("is a program"));
}

#[test]
fn snapshots_that_share_files_keep_their_own_buffers_and_tags() {
    let mut workspace = Workspace::new(&[A, B, ("a/slow.go", "//go:build slow\n\npackage a\n")]);
    let mut config = Config::new(workspace.dir.path());
    config.flags.tags = Some("slow".into());
    workspace.edit(A.0, "package a\n");
    let edited = workspace.session.snapshot().unwrap();
    let slow = Session::new(config, &["./..."]).snapshot().unwrap().sharing_files_with(&edited);
    let errors = [&edited, &slow, &edited].map(|it| it.check(|_| Effort::Check).unwrap().diagnostics().len());
    assert_eq!(errors, [1, 0, 1]);
    assert_eq!(edited.selection_difference(&slow, &workspace.path("a")), [workspace.path("a/slow.go").into()]);
}
