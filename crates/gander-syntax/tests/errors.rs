//! Errors and their positions.
//!
//! In the files of `tests/errors`, a line `//~ COLUMN: message` expects an error on the last line above it that is not
//! such a mark. Lines without a mark must have no error. The marks are what the Go 1.26 compiler prints.

use std::fs;
use std::path::Path;

use gander_syntax::{LineMap, Options, parse_file};

/// What the compiler would print, without the file's name.
fn errors_with(source: &[u8], options: Options) -> Vec<String> {
    let file = parse_file(source, &options);
    let lines = LineMap::new(source, &file.line_directives);
    let mut errors = file.errors;
    let mut last_line = 0;
    errors.retain(|error| {
        let line = lines.physical(error.span.start).line;
        !error.message.starts_with("syntax error") || std::mem::replace(&mut last_line, line) != line
    });
    errors.sort_by_key(|error| error.span.start);
    errors.dedup();
    let print = |error: &gander_syntax::SyntaxError| {
        let position = lines.position(error.span.start);
        format!("{}:{}: {}", position.line, position.column, error.full_message("a.go", &lines))
    };
    errors.iter().map(print).collect()
}

fn errors(source: impl AsRef<[u8]>) -> Vec<String> {
    errors_with(source.as_ref(), Options::default())
}

#[test]
fn marked_files() {
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/errors")).unwrap() {
        let path = entry.unwrap().path();
        let source = fs::read_to_string(&path).unwrap();
        let mut expected = Vec::new();
        let mut marked_line = 0;
        for (index, line) in source.lines().enumerate() {
            match line.trim_start().strip_prefix("//~ ") {
                Some(mark) => expected.push(format!("{marked_line}:{mark}")),
                None => marked_line = index + 1,
            }
        }
        assert_eq!(errors(&source), expected, "in {}", path.display());
    }
}

#[test]
fn the_end_of_the_file() {
    assert_eq!(errors(""), ["1:1: syntax error: package statement must be first"]);
    assert_eq!(errors("package p; var x"), ["1:17: syntax error: unexpected EOF, expected type"]);
    assert_eq!(errors("package p; func f() {"), ["1:22: syntax error: unexpected EOF, expected }"]);
    assert_eq!(errors("package p; /* "), ["1:12: comment not terminated"]);
    assert_eq!(
        errors("package p; var x = (`a"),
        ["1:21: string not terminated", "1:23: syntax error: unexpected EOF, expected )"]
    );
    assert_eq!(errors("package p; var x = '\\"), ["1:20: rune literal not terminated"]);
}

#[test]
fn a_broken_package_clause_silences_the_rest() {
    let source = "package p q\nvar = 1\nfunc f() {}";
    assert_eq!(errors(source), ["1:11: syntax error: unexpected name q, expected semicolon or newline"]);
    let file = parse_file(source.as_bytes(), &Options::default());
    assert!(file.broken_package_clause);
    assert_eq!(file.decls.len(), 2);
}

#[test]
fn encoding() {
    assert_eq!(errors("\u{feff}//go:build x\r\n\r\npackage p\r\nvar x = `\r\n`"), [""; 0]);
    assert_eq!(errors("\u{feff}package 1"), ["1:12: syntax error: unexpected literal 1, expected name"]);
    assert_eq!(errors("package p\n// \u{feff}"), ["2:4: invalid BOM in the middle of the file"]);
    assert_eq!(errors(b"package p\nvar x = \"\xc3\""), ["2:10: invalid UTF-8 encoding"]);
    assert_eq!(errors("package p\nfunc f() { x +\0= 1 }"), ["2:15: invalid NUL character"]);
}

#[test]
fn go_1_27() {
    let in_1_27 = |source: &str| errors_with(source.as_bytes(), Options { release: 27, ..Options::default() });
    let method = "package p; func (T) m[P any]()";
    assert_eq!(errors(method), ["1:22: syntax error: method must have no type parameters"]);
    assert_eq!(in_1_27(method), [""; 0]);
    let new_letter = "package p; var \u{1c89} int";
    assert_eq!(errors(new_letter), ["1:16: invalid character U+1C89 in identifier"]);
    assert_eq!(in_1_27(new_letter), [""; 0]);
}

#[test]
fn directives_that_depend_on_the_package() {
    let plain = Options::default();
    let std = Options { std: true, ..plain };
    let check = |directive: &str, accepted: Options, rejected: Options, message: &str| {
        let source = format!("package p\n//{directive}\nfunc f()");
        assert_eq!(errors_with(source.as_bytes(), accepted), [""; 0]);
        assert_eq!(errors_with(source.as_bytes(), rejected), [format!("2:3: {message}")]);
    };
    check("go:new", plain, std, "//go:new is not allowed in the standard library");
    check("go:systemstack", Options { runtime: true, ..std }, std, "//go:systemstack only allowed in runtime");
    check("go:uintptrkeepalive", std, plain, "//go:uintptrkeepalive is only allowed in the standard library");
    let generated = Options { cgo_generated: true, ..plain };
    check("go:cgo_import_static x", generated, plain, "//go:cgo_import_static x only allowed in cgo-generated code");
    let usage = r#"usage: //go:cgo_import_dynamic local [remote ["lib.a/object.o"]]"#;
    check(r#"go:cgo_import_dynamic a b "c.so""#, plain, Options { aix: true, ..plain }, usage);
    let stray = b"package p\n//go:wasmexport f\n";
    assert_eq!(errors(stray), [""; 0]);
    assert_eq!(errors_with(stray, Options { wasm: true, ..plain }), ["2:3: misplaced go:wasmexport directive"]);
}
