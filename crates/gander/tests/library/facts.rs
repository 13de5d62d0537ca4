use gander::{Category, EquationSource, ObjectKind, Program, SelectionKind, Variant};

use crate::{file, names, node, offset, program, valid};

#[test]
fn objects_of_dependencies_have_places_values_and_docs() {
    let program = program("package p\nimport \"io\"\nconst c = io.SeekEnd\nvar _ = io.Reader.Read");
    let constant = node(&program, "io.‸SeekEnd").object().unwrap();
    assert_eq!(constant.to_string(), "const io.SeekEnd untyped int = 2");
    assert!(constant.path().unwrap().ends_with("io/io.go") && !constant.package().unwrap().is_recorded());
    assert_eq!(constant.node().unwrap().text(), "SeekEnd");
    assert!(constant.doc().unwrap().contains("end"));
    assert_eq!(node(&program, "Reader.‸Read").object().unwrap().kind(), ObjectKind::Method);
    assert_eq!(node(&program, "‸\"io\"").implicit(), node(&program, "‸io.Seek").referent());
    assert_eq!(program.package("io").unwrap().lookup("SeekEnd"), Some(constant));
}

#[test]
fn expressions_have_their_final_types_and_values() {
    let program = program("package p\nfunc f(m map[int]byte) { const k = 1 << 3; m[0] = k + 1; _ = \"a\" + `b` }");
    let sum = node(&program, "k ‸+ 1").expression().unwrap();
    assert_eq!((sum.ty.to_string(), sum.value.unwrap().as_i64()), ("byte".into(), Some(9)));
    assert_eq!(node(&program, "‸k + 1").referent().unwrap().value().unwrap().as_i64(), Some(8));
    assert_eq!(node(&program, "‸m[0]").parent().unwrap().expression().unwrap().category, Category::MapIndex);
    assert_eq!(node(&program, "‸m[0]").expression().unwrap().category, Category::Variable);
    assert_eq!(node(&program, "‸`b`").value().unwrap().as_bytes(), Some(&b"b"[..]));
}

#[test]
fn selections_pass_through_embedded_fields() {
    let program = program("package p\ntype A struct{ _, x int }\ntype B struct{ y int; *A }\nvar _ = B{}.x");
    let selection = node(&program, "}.‸x").parent().unwrap().selection().unwrap();
    assert_eq!((selection.kind, selection.path, selection.indirect), (SelectionKind::Field, &[1, 1][..], true));
    let embedded = node(&program, "*‸A }");
    let kinds = [embedded.definition(), embedded.referent()].map(|object| object.unwrap().kind());
    assert_eq!(kinds, [ObjectKind::Field, ObjectKind::Type]);
}

#[test]
fn instances_tell_how_they_were_inferred() {
    let program = program("package p\nfunc f[S ~[]E, E, C any](S, C) {}\nfunc g() { f([]int{}, 1.5) }");
    let instance = node(&program, "‸f([]int").parent().unwrap().instance().unwrap();
    assert_eq!(format!("{:?}", instance.args), "[[]int, int, float64]");
    let steps: Vec<_> = instance.inference.iter().map(|step| (step.source, format!("{:?}", step.solved))).collect();
    assert!(
        matches!(&steps[..], [
        (EquationSource::Argument(_), s), (EquationSource::Constraint(_), e), (EquationSource::Constant(_), c),
    ] if [s, e, c] == ["[(S, []int)]", "[(E, int)]", "[(C, float64)]"]),
        "{steps:?}"
    );
}

#[test]
fn objects_are_equal_across_instances_and_clauses() {
    let program = program(
        "package p\ntype G[T any] struct{ f T }\nvar _ = G[int]{}.f
        func h(x any) { switch v := x.(type) { case int: _ = v + 1; case bool: _ = !v } }",
    );
    let object = |context| node(&program, context).object().unwrap();
    assert_eq!(object("}.‸f"), object("‸f T"));
    assert_eq!([object("‸v + 1"), object("!‸v")], [object("‸v :="); 2]);
    assert_eq!(["}.‸f", "‸v + 1", "!‸v"].map(|context| object(context).ty().to_string()), ["int", "int", "bool"]);
}

#[test]
fn scopes_begin_and_end_as_the_specification_says() {
    let program = program(
        "package p\nimport (. \"errors\"; \"io\")\nvar x, _ = io.EOF, New
        func f[T any](a int) { x := 1; { x, len := x + a, 2; _, _ = x, len }; _ = 0 }",
    );
    let file = file(&program);
    let meaning = |name, context| file.lookup(name, offset(file, context)).and_then(|object| object.offset());
    assert_eq!(meaning("x", "x := ‸1"), Some(offset(file, "var ‸x")));
    assert_eq!(meaning("x", "‸x + a"), Some(offset(file, "‸x := 1")));
    assert_eq!(meaning("x", "= ‸x, len"), Some(offset(file, "‸x, len :=")));
    assert_eq!(meaning("len", "_ = ‸0"), None);

    let visible = names(file.visible_at(offset(file, "= ‸x, len")));
    assert_eq!(visible.iter().filter(|&&name| name == "x" || name == "len").count(), 2);
    assert!(["T", "a", "io", "New", "f", "int"].iter().all(|name| visible.contains(name)), "{visible:?}");
    assert!(!visible.contains(&"_") && !visible.contains(&".") && !visible.contains(&"errorString"));
}

#[test]
fn initializers_say_what_they_wait_for() {
    let program = program(
        "package p\nvar a, b = f()\nvar c = 1\nfunc f() (int, int) { return g(), g() }\nfunc g() int { f(); return c }",
    );
    let order: Vec<_> = file(&program).package().init_order().collect();
    assert_eq!(order.iter().map(|step| names(step.variables())).collect::<Vec<_>>(), [vec!["c"], vec!["a", "b"]]);
    let [wait] = &order[1].waits_for()[..] else { panic!() };
    assert_eq!((wait.variable.name(), names(wait.through.clone())), ("c", vec!["f", "g"]));
    assert_eq!(order[1].expression().unwrap().text(), "f()");
}

#[test]
fn tests_make_variants_that_share_their_objects() {
    let sources = [
        ("p.go", "package p\ntype T int"),
        ("in_test.go", "package p\nvar In T"),
        ("out_test.go", "package p_test\nimport p \"example\"\nvar _ p.T = p.In"),
    ];
    let program = valid(Program::from_sources(sources).unwrap());
    let variants: Vec<_> = program.packages().map(|package| package.unit().unwrap().variant()).collect();
    assert_eq!(variants, [Variant::Plain, Variant::WithTests, Variant::ExternalTest]);
    assert_eq!(program.files().map(|file| file.package().is_test()).collect::<Vec<_>>(), [false, true, true]);
    let declared = program.package("example").unwrap().lookup("T").unwrap();
    assert_eq!(program.files().flat_map(|file| file.uses()).filter(|(_, used)| *used == declared).count(), 2);
}
