//! Generated trees of packages get their verdict in time and memory that grow in step with them.
//!
//! `SHAPE_PERCENT` scales the sizes, as it does for the shapes of one package.

use std::fs;

use gander::{Config, Options, Verdict, check};

/// Checks a module of `size` packages, given the files of the one with each number.
fn check_tree(size: usize, files: impl Fn(usize, usize) -> Vec<(&'static str, Vec<u8>)>) -> (usize, Verdict) {
    let size = size * std::env::var("SHAPE_PERCENT").map_or(5, |percent| percent.parse().unwrap()) / 100;
    let root = tempfile::tempdir().unwrap();
    fs::write(root.path().join("go.mod"), "module m\n\ngo 1.24\n").unwrap();
    for number in 0..size {
        let dir = root.path().join(format!("p{number}"));
        fs::create_dir(&dir).unwrap();
        files(number, size).iter().for_each(|(name, text)| fs::write(dir.join(name), text).unwrap());
    }
    (size, check(&Config::new(root.path()), &["./..."], &Options::default()).unwrap())
}

fn import(number: Option<usize>) -> String {
    number.map(|number| format!("import _ \"m/p{number}\"\n")).unwrap_or_default()
}

#[test]
fn a_chain_whose_external_tests_import_the_top() {
    let (_, verdict) = check_tree(2000, |number, size| {
        let test = format!(
            "package p_test\nimport (\"m/p{number}\"; top \"m/p{}\")\nvar _, _ = p.Hidden, top.F()\n",
            size - 1
        );
        vec![
            (
                "p.go",
                format!("package p\n{}var hidden int\nfunc F() int {{ return 0 }}\n", import(number.checked_sub(1)))
                    .into(),
            ),
            ("in_test.go", b"package p\nvar Hidden = hidden\n".into()),
            ("out_test.go", test.into()),
        ]
    });
    assert!(verdict.diagnostics.is_empty() && verdict.faults.is_empty(), "{verdict:?}");
}

#[test]
fn overlapping_import_cycles() {
    let (size, verdict) = check_tree(5000, |number, size| {
        vec![(
            "p.go",
            format!("package p\n{}{}", import(Some(0)), import(Some(number + 1).filter(|&next| next < size))).into(),
        )]
    });
    assert_eq!(verdict.diagnostics.len(), size);
    assert!(
        verdict.diagnostics.iter().all(|error| error.message.starts_with("import cycle") && error.message.len() < 1000)
    );
}

/// The other tests, in a process with two minutes of processor time and 2 GiB of data.
#[test]
#[ignore = "needs an optimized build and Linux"]
fn package_shapes_stay_within_caps_at_ten_times_their_size() {
    let mut command = std::process::Command::new("sh");
    command.args(["-c", r#"ulimit -t 120 && ulimit -d 2097152 && exec "$0""#]).arg(std::env::current_exe().unwrap());
    assert!(command.env("SHAPE_PERCENT", "1000").status().unwrap().success());
}
