use gander::{BinaryOp, NodeKind, Span};

use crate::{file, node, offset, program};

#[test]
fn nodes_come_apart_by_kind() {
    let program = program("package p\nfunc f(a, b int) int { return (a + b) }");
    let NodeKind::FuncDecl { name, ty, body: Some(body), .. } = file(&program).declarations().next().unwrap().kind()
    else {
        panic!()
    };
    assert_eq!((name.name(), &*ty.text()), (Some("f"), "(a, b int) int"));
    let NodeKind::Return(results) = body.children().get(0).unwrap().kind() else { panic!() };
    let NodeKind::Binary { op: BinaryOp::Add, right, .. } = results.get(0).unwrap().unparen().kind() else { panic!() };
    assert_eq!(right.position().to_string().replace('\\', "/"), "./p.go:2:36");
    assert_eq!(right.parent().unwrap().parent(), Some(results.get(0).unwrap()));
}

#[test]
fn a_cursor_finds_each_part_of_a_method() {
    let program = program("package p\ntype T int\nfunc (r *T) m(x int) {}");
    for (context, text) in [("(‸r *T)", "r"), ("*‸T)", "T"), (" ‸m(", "m"), ("m(‸x", "x"), ("m(x‸", "x")] {
        assert_eq!(node(&program, context).text(), text);
    }
    let around = file(&program).enclosing(Span::at(offset(file(&program), "x ‸int")));
    assert_eq!(
        around.iter().map(|node| node.kind().label()).collect::<Vec<_>>(),
        ["FuncDecl", "FuncType", "Field", "Name"]
    );
}

#[test]
fn a_walk_can_skip_and_has_no_limit_on_depth() {
    let program = program(&format!("package p\nfunc f() {{ _ = 0 }}\nconst c = 1{}", " + 1".repeat(50_000)));
    let (mut walk, mut literals, mut deepest) = (file(&program).walk(), 0, 0);
    while let Some(node) = walk.next() {
        match node.kind() {
            NodeKind::Block(_) => walk.skip_children(),
            NodeKind::Literal(_) => (literals, deepest) = (literals + 1, walk.depth().max(deepest)),
            _ => {}
        }
    }
    assert_eq!((literals, deepest), (50_001, 50_002));
}

#[test]
fn doc_comments_follow_the_conventions() {
    let source = "\u{feff}// Package p.
package p

// Not attached.

// F does
// two things.
//
//go:noinline
func F(param int) { local := 1; _ = local }

// The group.
const (
	// Above.
	A = 1 // Ignored.
	B = 2 // Beside.
	C = 3
)

/* Block. */
type T struct {
	x int // Of x.
	y int
}
var V int
";
    for source in [source, &source.replace('\n', "\r\n")] {
        let program = program(source);
        let doc = |context| node(&program, context).definition().unwrap().doc().unwrap_or_default();
        assert_eq!(file(&program).package().doc().as_deref(), Some("Package p."));
        assert_eq!(doc("func ‸F"), "F does\ntwo things.");
        assert_eq!([doc("‸A ="), doc("‸B ="), doc("‸C =")], ["Above.", "Beside.", "The group."]);
        assert_eq!([doc("type ‸T"), doc("‸x int")], ["Block.", "Of x."]);
        assert_eq!([doc("‸y int"), doc("‸V int"), doc("‸param"), doc("‸local")], [""; 4]);
    }
}
