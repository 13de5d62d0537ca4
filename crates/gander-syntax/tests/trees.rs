//! What the parser makes of valid code.

use gander_syntax::ast::{Body, Decl, Expr};
use gander_syntax::{
    Bodies, File, LineMap, NodeTable, Options, Position, Syntax, TokenKind, Tokens, Verb, comments, expr_string,
    parse_file,
};

fn parse(source: &str) -> File {
    let file = parse_file(source.as_bytes(), &Options::default());
    assert_eq!(file.errors, []);
    file
}

/// The text of each node of the only declaration, with `^` at its anchor and its depth before it.
fn outline(declaration: &str) -> Vec<String> {
    let source = format!("package p; {declaration}");
    let file = parse(&source);
    let bodies = Bodies::default();
    let table = NodeTable::of_file(&file, &bodies);
    let mut walk = table.walk(1..2);
    let mut lines = Vec::new();
    while let Some(index) = walk.next() {
        let (node, span) = (table[index].syntax, table.span(index, &file, &bodies));
        let mut text = source[span.range()].to_string();
        match node {
            Syntax::Expr(expr) => text.insert((file.tree[expr].anchor - span.start) as usize, '^'),
            Syntax::Stmt(stmt) => text.insert((file.tree[stmt].anchor - span.start) as usize, '^'),
            _ => {}
        }
        lines.push(format!("{} {text}", walk.depth()));
    }
    lines.split_off(1)
}

#[test]
fn extents_and_anchors() {
    let expected =
        ["1 v = a + f(b).c*2", "2 v", "2 a ^+ f(b).c*2", "3 ^a", "3 f(b).c^*2", "4 f(b)^.c", "5 f^(b)", "6 ^f", "6 ^b"];
    assert_eq!(outline("var v = a + f(b).c*2"), [&expected[..], &["5 c", "4 ^2"]].concat());
    let expected = ["1 f", "1 ^(a, b T)", "2 a, b T", "3 a", "3 b", "3 ^T", "1 ^{ a++ }", "2 a^++", "3 ^a"];
    assert_eq!(outline("func f(a, b T) { a++ }"), expected);
}

#[test]
fn each_if_of_a_chain_reaches_its_end() {
    let lines = outline("func f() { if a {} else if b {} else {} }");
    assert_eq!(lines[3], "2 ^if a {} else if b {} else {}");
    assert_eq!(lines[6], "3 ^if b {} else {}");
}

#[test]
fn type_parameters_or_an_array_length() {
    for (brackets, constraint) in [
        ("[N]", None),
        ("[P *C]", None),
        ("[P (C)]", None),
        ("[P *C | D]", None),
        ("[P C]", Some("C")),
        ("[P *C,]", Some("*C")),
        ("[P (C),]", Some("C")),
        ("[P []C]", Some("[]C")),
        ("[P *[]C]", Some("*[]C")),
        ("[P *C | D | ~E]", Some("*C | D | ~E")),
    ] {
        let source = format!("package p; type T{brackets} int");
        let File { tree, decls, .. } = parse(&source);
        let Decl::Type(specs) = decls[0].kind else { panic!("not a type") };
        let first = tree[tree[specs][0].type_params].first();
        assert_eq!(first.map(|param| expr_string(&tree, source.as_bytes(), param.ty)).as_deref(), constraint);
    }
}

#[test]
fn expressions_in_messages() {
    for (written, printed) in [
        ("f( a+b*-c, xs... )", "f(a + b * -c, xs...)"),
        ("(a)[1:][:2:3].(T)", "(a)[1:][:2:3].(T)"),
        ("&(T{1}).f", "&(T{…}).f"),
        ("&([...]*(T){})", "&[...]*T{}"),
        ("func(a, b int, c ...T) (x, y U) { g() }", "func(a, b int, c ...T) (x, y U) {…}"),
        ("func() (int) {}", "func() int {}"),
        ("struct { a, b int `t`\n *p.E[K, V] }", "struct{a, b int `t`; *p.E[K, V]}"),
        ("interface { m(int) (a, b)\n ~int | string }", "interface{m(int) (a, b); ~int | string}"),
        ("map[K]chan (<-chan V)", "map[K]chan (<-chan V)"),
        ("<-chan<- chan int", "<-chan <-chan int"),
        ("<-chan int(c)", "<-chan int(c)"),
    ] {
        let source = format!("package p; var _ = {written}");
        let File { tree, decls, .. } = parse(&source);
        let Decl::Var(specs) = decls[0].kind else { panic!("not a variable") };
        let value = tree[tree[specs][0].values][0];
        assert_eq!(expr_string(&tree, source.as_bytes(), value), printed);
        assert_eq!(&source[tree[value].span.range()], written);
        assert_eq!(matches!(tree[value].kind, Expr::ChanType { .. }), written.ends_with("chan int"));
    }
}

#[test]
fn only_bodies_without_directives_are_skipped() {
    let source = b"package p\nfunc a() { _ = \"}\" /* } */ }\nfunc b() {\n//line b.y:1\n}\nfunc c()";
    let file = parse_file(source, &Options { skip_bodies: true, ..Options::default() });
    let body = |i: usize| if let Decl::Func(func) = file.decls[i].kind { file.tree[func].body } else { panic!() };
    assert!(matches!(body(0), Body::Skipped(span) if source[span.range()] == *b"{ _ = \"}\" /* } */ }"));
    assert!(matches!((body(1), body(2)), (Body::Parsed(_), Body::Missing)));
}

#[test]
fn directives_go_to_their_declarations() {
    let source =
        "package p\n//go:embed a \"b c\" `d`\nvar v T\n//go:linkname f q.g\n//go:noescape\n//go:embed e\nfunc f()";
    let File { tree, decls, linknames, misplaced_directives, .. } = parse(source);
    let (Decl::Var(specs), Decl::Func(func)) = (decls[0].kind, decls[1].kind) else { panic!("other declarations") };
    assert_eq!(tree[tree[specs][0].directives][0].embed_patterns(source.as_bytes()), ["a", "b c", "d"]);
    let verbs: Vec<_> = tree[tree[func].directives].iter().map(|directive| directive.verb(source.as_bytes())).collect();
    assert_eq!(verbs, [Some(Verb::NoEscape)]);
    assert_eq!((linknames[0].local.as_str(), linknames[0].remote.as_deref()), ("f", Some("q.g")));
    assert_eq!(
        misplaced_directives.iter().map(|error| &source[error.span.range()]).collect::<Vec<_>>(),
        ["go:embed e"]
    );
}

#[test]
fn the_version_that_a_build_line_implies() {
    for (expression, version) in [
        ("go1.21", Some(21)),
        ("linux && go1.22 && go1.9", Some(22)),
        ("(a && go1.22) || (b && go1.20)", Some(20)),
        ("linux || go1.22", None),
        ("!go1.22", None),
        ("!(!go1.22 || !go1.5)", Some(22)),
        ("go1", Some(0)),
        ("go1.21 &&", None),
    ] {
        assert_eq!(parse(&format!("//go:build {expression}\n\npackage p")).go_version, version, "{expression}");
    }
}

#[test]
fn line_directives_change_positions() {
    let far = " ".repeat(300);
    let source = format!(
        "package p\nvar A,{far}B,\n//line c:\\x.y:10\nC,\n D, /*line :20:5*/E,\n F,\n //line no:1\n/*line :3*/G int"
    );
    let file = parse(&source);
    let lines = LineMap::new(source.as_bytes(), &file.line_directives);
    let offset = |name| source.find(name).unwrap() as u32;
    let at = |file, line, column| Position { file, line, column };
    let named = Some("c:\\x.y");
    assert_eq!(lines.position(offset('A')), at(None, 2, 5));
    assert_eq!(lines.position(offset('B')), at(None, 2, 0));
    assert_eq!(lines.physical(offset('B')), at(None, 2, 307));
    assert_eq!(lines.position(offset('D')), at(named, 11, 0));
    assert_eq!(lines.position(offset('E')), at(named, 20, 5));
    assert_eq!(lines.position(offset('F')), at(named, 21, 2));
    assert_eq!(lines.position(offset('G')), at(Some(""), 3, 0));
    assert_eq!(lines.cite("a.go", offset('B')), "a.go:2:307");
    assert_eq!(lines.cite("a.go", offset('C')), "c:\\x.y:10[a.go:4:1]");
}

#[test]
fn tokens_with_comments_and_inserted_semicolons() {
    let source = "x &^= 0x1p2 // a\nreturn /* b\n */ if; 'c'";
    let tokens = Tokens::new(source.as_bytes(), &Options::default()).with_comments();
    let found: Vec<_> = tokens.map(|token| (token.kind, &source[token.span.range()], token.inserted)).collect();
    let written = |kind, text| (kind, text, false);
    let inserted = (TokenKind::Semicolon, "", true);
    let expected = [
        written(TokenKind::Name, "x"),
        written(TokenKind::AssignOp, "&^="),
        written(TokenKind::Float, "0x1p2"),
        written(TokenKind::Comment, "// a"),
        inserted,
        written(TokenKind::Return, "return"),
        inserted,
        written(TokenKind::Comment, "/* b\n */"),
        written(TokenKind::If, "if"),
        written(TokenKind::Semicolon, ";"),
        written(TokenKind::Rune, "'c'"),
        inserted,
    ];
    assert_eq!(found, expected);
    assert_eq!(
        comments(source.as_bytes()).map(|span| &source[span.range()]).collect::<Vec<_>>(),
        ["// a", "/* b\n */"]
    );
}
