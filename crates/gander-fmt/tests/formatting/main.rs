//! Each `cases/NAME.input` has the answers of the real tools beside it, for example from
//! `gofmt -s < NAME.input > NAME.simplify`. The referee compares on far more files.

mod invariants;

use std::path::{Path, PathBuf};
use std::{fs, thread};

use gander_fmt::{Error, Gofumpt, ImportChange, ImportSpec, Options, format, organize_imports};

fn cases() -> Vec<PathBuf> {
    let dir = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join("cases");
    let mut paths: Vec<_> = fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn with_gofumpt(extra_rules: bool) -> Options {
    Options { gofumpt: Some(Gofumpt { language: 22, module_path: "own".into(), extra_rules }), ..Options::default() }
}

#[test]
fn answers_are_those_of_the_real_tools() {
    for path in cases() {
        let source = fs::read(path.with_extension("input")).unwrap();
        let formatted = match path.extension().unwrap().to_str().unwrap() {
            "input" => continue,
            "gofmt" => format(&source, &Options::default()),
            "gofmt27" => format(&source, &Options { release: 27, ..Options::default() }),
            "simplify" => format(&source, &Options { simplify: true, ..Options::default() }),
            "gofumpt" => format(&source, &with_gofumpt(false)),
            "extra" => format(&source, &with_gofumpt(true)),
            "goimports" => organize_imports(&source, &[], &["own".into()], 26),
            other => panic!("no tool is called {other}"),
        };
        assert_eq!(formatted.unwrap(), fs::read_to_string(&path).unwrap(), "{}", path.display());
    }
}

#[test]
fn files_as_windows_saves_them() {
    let source = "\u{feff}package p\r\n\r\n//Doc\r\nvar s = `a\r\nb` /* c\r\n d */";
    let expected = "package p\n\n//Doc\nvar s = `a\nb` /* c\nd */\n";
    assert_eq!(format(source.as_bytes(), &Options::default()).unwrap(), expected);
}

#[test]
fn what_only_the_compiler_refuses_is_formatted() {
    let source =
        "package p\n\nfunc (a, b T) m() {\n\tbreak\n\tgoto L //go:nosplit\n\tswitch f() := x.(type) {\n\t}\n}\n";
    assert_eq!(format(source.as_bytes(), &Options::default()).unwrap(), source);
    let error = format(b"package p\nfunc f() { go x }", &Options::default()).unwrap_err();
    assert_eq!(error.to_string(), "syntax error: expression in go must be function call");
}

#[test]
fn code_is_never_broken_where_the_real_tools_break_it() {
    let constraint = "package p\n\nfunc f() {\n\tx := 1 // +build a\n\ty := 2\n}\n";
    assert_eq!(format(constraint.as_bytes(), &Options::default()).unwrap(), constraint);
    let header = "package p\n\nfunc f() {\n\tif x && (T{}.ok) {\n\t}\n}\n";
    assert_eq!(format(header.as_bytes(), &with_gofumpt(false)).unwrap(), header);
    let moved = b"package p\nvar x [\n/* c */] int";
    assert_eq!(format(moved, &Options::default()), Err(Error::WouldBreak));
}

#[test]
fn imports_are_added_beside_their_like() {
    let spec = |path: &str| ImportSpec { path: path.into(), name: None };
    let changes = [ImportChange::Remove(spec("os")), ImportChange::Add(spec("a.b/c")), ImportChange::Add(spec("io"))];
    for (before, after) in [
        ("", "import (\n\t\"io\"\n\n\t\"a.b/c\"\n)\n"),
        ("// C code\nimport \"C\"\nimport \"os\"\n", "// C code\nimport \"C\"\nimport (\n\t\"io\"\n\n\t\"a.b/c\"\n)\n"),
        (
            "import (\n\t\"fmt\" // f\n\t\"os\"\n\t\"sort\"\n\n\t\"a.b/d\"\n)\n",
            "import (\n\t\"fmt\" // f\n\t\"io\"\n\t\"sort\"\n\n\t\"a.b/c\"\n\t\"a.b/d\"\n)\n",
        ),
    ] {
        let organized = organize_imports(format!("package p\n\n{before}").as_bytes(), &changes, &[], 26);
        assert_eq!(organized.unwrap(), format!("package p\n\n{after}"));
    }
}

#[test]
fn long_and_deep_code_needs_no_large_stack() {
    const LENGTH: usize = 30_000;
    const DEPTH: usize = 1_500;
    let nest = |open: &str, core: &str, close: &str| format!("{}{core}{}", open.repeat(DEPTH), close.repeat(DEPTH));
    let bodies = [
        format!("_ = 1{}", " + x*y".repeat(LENGTH)),
        format!("x{}", ".\nf(a)[0]".repeat(LENGTH)),
        format!("if x {{}}{}", " else if x {}".repeat(LENGTH)),
        format!("{} x", "L: ".repeat(LENGTH)),
        format!("_ = T{{\n{}}}", "k: {1}, // c\n".repeat(LENGTH)),
        format!("f({})", "a /* c */, ".repeat(LENGTH)),
        nest("f(", "x", ",\ny)"),
        nest("func() { ", "x", " }()"),
        format!("var _ {}", nest("struct{ a ", "T", " }")),
        format!("if {} {{}}", nest("(", "x", ")")),
    ];
    for body in bodies {
        let work = move || {
            let source = format!("package p; func f() {{ {body} }}");
            for options in [Options::default(), with_gofumpt(true)] {
                assert!(format(source.as_bytes(), &options).is_ok(), "{}", &source[..60]);
            }
        };
        thread::Builder::new().stack_size(1 << 20).spawn(work).unwrap().join().unwrap();
    }
}

#[test]
fn edited_cases_keep_their_code() {
    const INSERTS: [&str; 12] = ["\n", "\n\n", " ", ";", ",", "(", ")", "/* c */", "// c\n", "/*\n c */", "\r", "\x0c"];
    let mut rng = fastrand::Rng::with_seed(1);
    for path in cases().iter().filter(|path| path.extension().is_some_and(|it| it == "input")) {
        let mut source = fs::read(path).unwrap();
        for _ in 0..100 {
            let (mut edited, at) = (source.clone(), rng.usize(..source.len()));
            edited.splice(at..at + rng.usize(..2), rng.choice(INSERTS).unwrap().bytes());
            invariants::check(&edited);
            if format(&edited, &Options::default()).is_ok() {
                source = edited;
            }
        }
    }
}
