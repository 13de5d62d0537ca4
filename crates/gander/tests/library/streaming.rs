//! Typed files and packages that are shown once and dropped.

use std::sync::Mutex;

use gander::{Config, Kind, NodeKind, Program, for_each_file, for_each_package};

const FILES: [(&str, &str); 5] = [
    ("go.mod", "module m\ngo 1.24\n"),
    ("a.go", "package m\nimport \"strings\"\n// A is documented.\nfunc A() string { return strings.ToUpper(b()) }\n"),
    ("b.go", "package m\nvar f = func() int { const c = 3; return c }\nfunc b() string { return \"b\" }\n"),
    ("a_test.go", "package m\nfunc helper() string { return b() }\n"),
    ("x_test.go", "package m_test\nimport \"m\"\nvar _ = m.A()\n"),
];

fn module() -> (tempfile::TempDir, Config) {
    let dir = tempfile::tempdir().unwrap();
    FILES.iter().for_each(|(name, text)| std::fs::write(dir.path().join(name), text).unwrap());
    let config = Config::new(dir.path());
    (dir, config)
}

fn describe(file: gander::File) -> Vec<String> {
    let line = |node: gander::Node| format!("{node:?} {:?} {:?} {:?}", node.ty(), node.object(), node.value());
    file.walk().map(line).collect()
}

#[test]
fn each_file_streams_once_with_the_facts_that_a_program_keeps() {
    let (_dir, config) = module();
    let streamed = Mutex::new(Vec::new());
    let verdict = for_each_file(&config, &["./..."], |file| streamed.lock().unwrap().push(describe(file))).unwrap();
    assert!(verdict.diagnostics.is_empty());

    let program = Program::load(&config, &["./..."]).unwrap();
    let (mut streamed, mut kept) = (streamed.into_inner().unwrap(), Vec::from_iter(program.files().map(describe)));
    streamed.sort();
    kept.sort();
    assert_eq!((streamed.len(), streamed), (4, kept));
}

#[test]
fn a_streamed_file_leads_to_the_others() {
    let (_dir, config) = module();
    let docs = Mutex::new(Vec::new());
    let visit = |file: gander::File| {
        let called = file.nodes().filter_map(|node| node.as_call()?.function()).filter(|it| it.is("m.A"));
        docs.lock().unwrap().extend(called.map(|function| function.doc()));
    };
    for_each_file(&config, &["./..."], visit).unwrap();
    assert_eq!(docs.into_inner().unwrap(), [Some("A is documented.".into())]);
}

#[test]
fn packages_stream_whole() {
    let (_dir, config) = module();
    let seen = Mutex::new(Vec::new());
    let visit = |package: gander::Package| {
        let returns = package.files().flat_map(|file| file.nodes()).filter(|node| node.tag() == Kind::Return).count();
        seen.lock().unwrap().push((package.files().count(), returns, package.init_order().count()));
    };
    for_each_package(&config, &["./..."], visit).unwrap();
    let mut seen = seen.into_inner().unwrap();
    seen.sort();
    assert_eq!(seen, [(1, 0, 1), (2, 3, 1), (3, 4, 1)]);
}

#[test]
#[should_panic = "the caller's"]
fn a_panic_of_the_caller_is_no_fault() {
    let (_dir, config) = module();
    _ = for_each_file(&config, &["./..."], |_| panic!("the caller's"));
}

#[test]
fn nodes_know_their_neighbours() {
    let program = crate::program("package p\nfunc f[T, U any, V any](a, b T, c U) (d, e V) { _ = a; _ = (b); return }");
    let file = crate::file(&program);
    for node in file.walk() {
        assert_eq!(format!("{:?}", node.tag()), node.kind().label());
        assert!(file.enclosing(node.span()).contains(&node), "{node:?}");
        match node.kind() {
            NodeKind::FuncDecl { type_params, ty, .. } => {
                assert_eq!((type_params.len(), ty.tag()), (2, Kind::FuncType))
            }
            NodeKind::FuncType { params, results } => assert_eq!((params.len(), results.len()), (2, 1)),
            _ => {}
        }
        assert!(node.children().iter().all(|child| child.parent() == Some(node)));
        assert_eq!(node.next_sibling().and_then(|next| next.previous_sibling()), node.next_sibling().map(|_| node));
    }
    let (walked, all) = (file.walk().collect(), file.nodes().collect::<std::collections::HashSet<_>>());
    assert_eq!(all, walked);
}

#[test]
fn generic_types_and_functions_can_be_instantiated() {
    let program = crate::program(
        "package p\ntype List[T any] []T\nfunc First[T any](List[T]) T { panic(0) }\nvar l List[int]\nvar n int",
    );
    let ty = |name| crate::ty(&program, name);
    assert!(ty("List").instantiate(&[ty("n")]).unwrap().is_identical(ty("l")));
    assert_eq!(ty("First").instantiate(&[ty("n")]).unwrap().to_string(), "func(example.List[int]) int");
    assert!(ty("List").instantiate(&[]).is_none() && ty("l").instantiate(&[ty("n")]).is_none());
}
