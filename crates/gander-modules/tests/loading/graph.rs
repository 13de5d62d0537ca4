//! The shape of the graph that a caller gets.

use std::collections::HashSet;

use gander_modules::{Graph, ImportTarget, ProblemKind, Reason, Target, Variant, load};

use crate::{Tree, assert_mentions, complaints, file_name, file_names, goroot, import_paths, imported, problems, set};

const MODULE: &str = "-- go.mod --\nmodule m\ngo 1.22\n";

fn module(files: &str) -> Tree {
    Tree::new(&[MODULE, files].concat())
}

fn assert_ordered(graph: &Graph) {
    let listed: HashSet<_> = graph.dependency_order().iter().collect();
    let mut done = HashSet::new();
    for id in graph.dependency_order() {
        assert!(
            graph.package(*id).imports.packages().all(|import| done.contains(&import) || !listed.contains(&import))
        );
        done.insert(id);
    }
}

#[test]
fn the_standard_library_is_read_on_demand() {
    let graph = module("-- a.go --\npackage a\nimport (\"fmt\"; \"net/http\"; \"unsafe\")").load(&[]);
    let root = graph.roots()[0];
    assert_eq!((graph.package_count(), graph.packages_to_check()), (3, &[root][..]));
    assert_eq!(graph.package(root).imports.get("unsafe"), Some(ImportTarget::Unsafe));

    let http = imported(&graph, root, "net/http");
    let idna = imported(&graph, http, "golang.org/x/net/idna");
    assert!(graph.is_trusted(http) && graph.is_trusted(idna));
    assert_eq!(graph.import_path(idna), "vendor/golang.org/x/net/idna");
    assert_eq!(imported(&graph, http, "fmt"), imported(&graph, root, "fmt"));
    assert!(graph.package(imported(&graph, http, "runtime")).is_runtime && !graph.package(http).is_runtime);
}

#[test]
fn an_external_test_reaches_its_package_through_copies() {
    let graph = module(
        "-- p/p.go --\npackage p\n-- p/in_test.go --\npackage p\n\
         -- p/out_test.go --\npackage p_test\nimport (\"m/p\"; \"m/user\"; \"m/other\")\n\
         -- user/user.go --\npackage user\nimport (\"m/p\"; \"m/other\")\n-- other/other.go --\npackage other\n",
    )
    .load(&["./p"]);
    let &[plain, with_tests, external] = graph.roots() else { panic!() };
    assert_eq!(file_names(graph.package(with_tests)), ["p.go", "in_test.go"]);
    assert_eq!(graph.package(external).variant, Variant::ExternalTest { plain });

    let user = imported(&graph, external, "m/user");
    assert!(matches!(graph.package(user).variant, Variant::Intermediate { tested, .. } if tested == plain));
    assert_eq!([imported(&graph, external, "m/p"), imported(&graph, user, "m/p")], [with_tests; 2]);
    assert_eq!(graph.package(imported(&graph, user, "m/other")).variant, Variant::Plain);
    assert_ordered(&graph);
}

#[test]
fn trusted_packages_lead_back_to_a_named_one() {
    let graph = Tree::new("").load(&["strings"]);
    let &[_, with_tests, external] = graph.roots() else { panic!() };
    let testing = imported(&graph, external, "testing");
    assert!(graph.is_trusted(testing));
    assert_eq!(imported(&graph, testing, "strings"), with_tests);
    assert_eq!(graph.packages_to_check(), graph.roots());
    assert_ordered(&graph);
}

#[test]
fn package_unsafe_is_matched_but_never_checked() {
    let graph = Tree::new("").load(&["unsafe"]);
    assert_eq!((graph.roots().len(), graph.packages_to_check().len()), (1, 0));
}

#[test]
fn an_overlay_ends_the_trust_in_a_package() {
    let tree = module("-- a.go --\npackage a\nimport \"fmt\"");
    let mut config = tree.config();
    let (path, text) = (goroot().join("src/io/extra.go"), b"package io\nimport \"os\"");
    config.overlay.push((path.clone(), text[..].into()));
    let graph = load(&config, &["."]).unwrap();
    assert_eq!(import_paths(&graph, graph.packages_to_check()), ["io", "m"]);
    assert_eq!(graph.read(&path).unwrap(), text);
    assert_mentions(&problems(&graph).concat(), "import cycle not allowed");
    assert_ordered(&graph);
}

#[test]
fn a_long_cycle_is_cut_once() {
    let tree = module("");
    for n in 0..3000 {
        tree.write(&format!("p{n}/p.go"), format!("package p\nimport \"m/p{}\"", (n + 1) % 3000));
    }
    tree.write("p0/p_test.go", "package p");
    let graph = tree.load(&["./..."]);
    assert_eq!((problems(&graph).len(), graph.packages_to_check().len()), (1, 3001));
    assert_ordered(&graph);
}

#[test]
fn a_broken_header_stays_in_its_package() {
    let graph = module("-- a.go --\npackage a\nimport fmt\n").load(&[]);
    let package = graph.package(graph.roots()[0]);
    assert_eq!((file_names(package), package.problems[0].kind), (vec!["a.go"], ProblemKind::HeaderSyntax));
}

#[test]
fn a_failed_import_is_placed_where_it_is_written() {
    let graph = module("-- a.go --\npackage a\nimport x \"nowhere\"\n-- a_test.go --\npackage a\n").load(&[]);
    let package = graph.package(graph.roots()[0]);
    assert_eq!((package.imports.get("nowhere"), package.problems[0].offset), (Some(ImportTarget::Failed), Some(17)));
    assert_eq!(problems(&graph).len(), 1);
}

#[test]
fn compiler_inputs() {
    let tree = module(
        "-- a.go --\npackage a\nimport _ \"embed\"\n//go:embed d\nvar s string\n-- d/x --\n-- d/.y --\n-- a.s --\n\
         -- a_test.go --\npackage a_test\nimport . \"testing\"\nfunc TestDot(*T) {}\n",
    );
    let graph = tree.load(&[]);
    let [plain, external] = [0, 1].map(|index| graph.package(graph.roots()[index]));
    assert_eq!((plain.go.minor(), plain.is_complete, external.is_complete), (22, false, true));
    assert_eq!((plain.files[0].has_embed, &plain.embeds[0].files[..]), (true, &["d/x".to_owned()][..]));
    assert_eq!(&*external.unverified_tests[0].name, "TestDot");

    let graph = load(&gander_modules::Config { lang: Some(27), ..tree.config() }, &["."]).unwrap();
    assert_eq!(graph.package(graph.roots()[0]).go.minor(), 27);
}

#[test]
fn files_are_left_out_for_a_reason() {
    let tree = module(
        "-- _a.go --\n-- b.go --\npackage a\n-- c.go --\npackage a\nimport \"C\"\n-- d.go --\n// +build x,y\n\npackage a\n\
         -- e_linux.go --\npackage a\n-- f_test.go --\npackage a\n",
    );
    let mut config = tree.config();
    (config.target, config.tests) = (Some(Target { goos: "plan9".into(), goarch: "386".into() }), false);
    set(&mut config, "CGO_ENABLED", "1");
    let graph = load(&config, &["."]).unwrap();
    let left_out = graph.left_out(graph.roots()[0]);
    let reasons: Vec<_> = left_out.iter().map(|file| (file_name(&file.path), file.reason.clone())).collect();
    let expected = [
        ("_a.go", Reason::Hidden),
        ("c.go", Reason::NeedsCgo),
        ("d.go", Reason::Constraint("x && y".into())),
        ("e_linux.go", Reason::OtherPlatform),
        ("f_test.go", Reason::Test),
    ];
    assert_eq!(reasons, expected);
}

#[test]
fn a_shared_cache_learns_of_changes_when_told() {
    let tree = module("-- a.go --\npackage a\n");
    let mut config = tree.config();
    let count = |config: &_| load(config, &["./..."]).unwrap().roots().len();
    config.overlay.push(("unsaved/u.go".into(), b"package u"[..].into()));
    assert_eq!(count(&config), 2);
    config.overlay.clear();
    assert_eq!(count(&config), 1);

    tree.write("new/deep/b.go", "package b");
    assert_eq!(count(&config), 1);
    config.directories.invalidate(&tree.path("new/deep/b.go"));
    assert_eq!(count(&config), 2);
}

#[test]
fn cgo_sees_unsaved_files() {
    let tree = module("-- a.go --\npackage a\n-- c.go --\npackage a\n-- a_test.go --\npackage a\n");
    let mut config = tree.config();
    set(&mut config, "CGO_ENABLED", "1");
    let mut load_with = |text: &str| {
        config.overlay = vec![("c.go".into(), text.as_bytes().into())];
        load(&config, &["."]).unwrap()
    };

    let graph = load_with("package a\nimport \"C\"\nvar N C.int\n");
    assert!(graph.package(graph.roots()[0]).imports.get("runtime/cgo").is_some());
    let generated = graph.cgo(graph.roots()[1]).unwrap();
    let text: Vec<_> = generated.files.iter().flat_map(|file| graph.read(&file.path).unwrap()).collect();
    assert_mentions(str::from_utf8(&text).unwrap(), &format!("//line {}:1:1", tree.path("c.go").display()));

    let graph = load_with("package a\nimport \"C\"\nvar N = C.nothing\n");
    let problem = &graph.cgo(graph.roots()[0]).unwrap().problems[0];
    assert_eq!((&problem.file, problem.offset), (&Some(tree.path("c.go")), Some(29)), "{problem:?}");
}

#[test]
fn mistakes_of_use_name_their_cause() {
    let tree = module("-- sub/a.go --\npackage a\n");
    for (pattern, cause) in [
        (".", "no Go files"),
        ("./absent", "cannot read"),
        ("absent.go", "no such file"),
        ("example.com/absent", "no required module provides"),
        ("m/absent/...", "matched no packages"),
    ] {
        assert!(load(&tree.config(), &[pattern]).is_err());
        assert_mentions(&complaints(&tree.config(), &[pattern]), cause);
    }
}
