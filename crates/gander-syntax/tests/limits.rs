//! Long and deep input, on a thread with a small stack.

use std::thread;

use gander_syntax::{Bodies, MAX_FILE_SIZE, MAX_NESTING, NodeTable, Options, Syntax, expr_string, parse_file};

/// Also walks the tree and prints its longest expression.
fn errors_in_body(body: String) -> Vec<String> {
    let work = move || {
        let source = format!("package p; func f() {{ {body} }}");
        let file = parse_file(source.as_bytes(), &Options::default());
        let table = NodeTable::of_file(&file, &Bodies::default());
        let exprs = table
            .walk(table.roots())
            .filter_map(|node| if let Syntax::Expr(expr) = table[node].syntax { Some(expr) } else { None });
        let longest = exprs.max_by_key(|&expr| file.tree[expr].span.range().len()).unwrap();
        assert!(!expr_string(&file.tree, source.as_bytes(), longest).is_empty());
        file.errors.into_iter().map(|error| error.message).collect()
    };
    thread::Builder::new().stack_size(512 << 10).spawn(work).unwrap().join().unwrap()
}

#[test]
fn chains_have_no_limit() {
    const LENGTH: usize = 50_000;
    let numbered = |line: fn(usize) -> String| (0..LENGTH).map(line).collect::<String>();
    for body in [
        format!("_ = 1{}", " + x".repeat(LENGTH)),
        format!("x{}", ".f()[0]".repeat(LENGTH)),
        format!("_ = x{}{{}}", "[T]".repeat(LENGTH)),
        format!("_ = T{{{}}}", "{1}, ".repeat(LENGTH)),
        format!("type T[P *C{}|~D] int", "|C".repeat(LENGTH)),
        format!("L: goto L; if x {{}}{}", " else if x {}".repeat(LENGTH)),
        numbered(|i| format!("goto L{i}\n")) + &numbered(|i| format!("L{i}:\n")),
    ] {
        assert_eq!(errors_in_body(body), [""; 0]);
    }
}

#[test]
fn nesting_has_a_limit() {
    for (before, open, inside, close) in [
        ("_ = ", "(", "x", ")"),
        ("_ = ", "^", "x", ""),
        ("_ = ", "a || b && c == d + e * f(", "x", ")"),
        ("_ = ", "a[", "x", "]"),
        ("_ = T", "{", "x", "}"),
        ("L: ", "{", "goto L", "}"),
        ("", "switch { case x: ", "", "}"),
        ("", "if func() {", "", "} {}"),
        ("var _ ", "*", "T", ""),
        ("var _ ", "G[", "T", "]"),
        ("var _ ", "struct { f ", "T", "}"),
        ("var _ ", "func(", "T", ")"),
        ("var _ ", "interface { m(", "T", ") }"),
    ] {
        let nest =
            |depth: u32| format!("{before}{}{inside}{}", open.repeat(depth as usize), close.repeat(depth as usize));
        // The function's own block is the first level.
        assert_eq!(errors_in_body(nest(MAX_NESTING - 1)), [""; 0], "{open}");
        assert_eq!(errors_in_body(nest(MAX_NESTING)), ["nesting is too deep: the limit is 10000 levels"], "{open}");
    }
}

#[test]
fn files_have_a_limit() {
    let file = parse_file(&vec![0; MAX_FILE_SIZE + 1], &Options::default());
    assert_eq!(file.errors.len(), 1);
    assert_eq!(file.errors[0].message, "file is too large: the limit is 1024 MiB");
}
