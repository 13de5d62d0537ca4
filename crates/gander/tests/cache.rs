//! The cache never changes an answer, and spares what cannot have changed.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use gander::{Cache, Config, Options, Verdict, check};
use tempfile::TempDir;

struct Module {
    root: TempDir,
}

impl Module {
    fn new(files: &[(&str, &str)]) -> Module {
        let module = Module { root: tempfile::tempdir().unwrap() };
        module.write("go.mod", "module m\n\ngo 1.24\n");
        files.iter().for_each(|(name, text)| module.write(name, text));
        module
    }

    fn path(&self, name: &str) -> PathBuf {
        self.root.path().join("module").join(name)
    }

    fn cache_dir(&self) -> PathBuf {
        self.root.path().join("cache")
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn run(&self, config: &Config, cache: Option<&Path>) -> Verdict {
        // Directories are remembered by a `Config`, as they would be by a process.
        let config = Config { directories: Default::default(), ..config.clone() };
        check(&config, &["./..."], &Options { cache: cache.map(Cache::at), ..Options::default() }).unwrap()
    }

    /// Checks with the cache, and holds that against a check without.
    fn check_with(&self, config: &Config) -> Verdict {
        let (cached, fresh) = (self.run(config, Some(&self.cache_dir())), self.run(config, None));
        assert_eq!(messages(&cached), messages(&fresh));
        assert!(cached.faults.is_empty());
        cached
    }

    fn check(&self) -> Verdict {
        self.check_with(&Config::new(self.path("")))
    }
}

fn messages(verdict: &Verdict) -> Vec<String> {
    verdict.diagnostics.iter().map(ToString::to_string).collect()
}

/// How many errors there are, and how many packages had to be checked.
fn counts(verdict: Verdict) -> (usize, usize) {
    (verdict.diagnostics.len(), verdict.packages - verdict.remembered)
}

const CHAIN: [(&str, &str); 3] = [
    ("a/a.go", "package a\ntype T struct{ X int }\nfunc F() T { return T{} }\nconst Unused = 1\n"),
    ("b/b.go", "package b\nimport \"m/a\"\nvar V = a.F()\n"),
    ("c/c.go", "package c\nimport \"m/b\"\nvar _ int = b.V.X\n"),
];

#[test]
fn only_what_could_notice_is_checked_again() {
    let module = Module::new(&CHAIN);
    let mut text = CHAIN[0].1.to_owned();
    let mut edit = |old: &str, new: &str| {
        text = text.replace(old, new);
        module.write("a/a.go", &text);
        counts(module.check())
    };
    assert_eq!(counts(module.check()), (0, 3));
    assert_eq!(counts(module.check()), (0, 0));
    assert_eq!(edit("T{} }", "T{X: 1} }"), (0, 1));
    assert_eq!(edit("Unused = 1", "Unused = 2\nfunc New() {}"), (0, 1));
    assert_eq!(edit("X int", "X, Y int"), (0, 3));
    assert_eq!(edit("X, Y int", "X, Y uint"), (1, 3));
    assert_eq!(counts(module.check()), (1, 1));
}

#[test]
fn changes_that_leave_size_and_time_alone_are_noticed() {
    let module = Module::new(&CHAIN);
    // Files get their stamps only once they have been left alone for a while.
    std::thread::sleep(Duration::from_millis(4100));
    assert_eq!(counts(module.check()), (0, 3));
    assert_eq!(counts(module.check()), (0, 0));
    let modified = fs::metadata(module.path("a/a.go")).unwrap().modified().unwrap();
    for (field, errors) in [("Z int", 1), ("X int", 0), ("Q int", 1)] {
        module.write("a/a.go", &CHAIN[0].1.replace("X int", field));
        File::options().write(true).open(module.path("a/a.go")).unwrap().set_modified(modified).unwrap();
        assert_eq!(counts(module.check()).0, errors);
    }
    module.write("a/a.go", CHAIN[0].1);
    module.write("b/more.go", "package b\nvar V int\n");
    assert_eq!(counts(module.check()).0, 1);
    fs::rename(module.path("b/more.go"), module.path("b/more_plan9.go")).unwrap();
    assert_eq!(counts(module.check()).0, 0);
    fs::remove_file(module.path("a/a.go")).unwrap();
    assert_ne!(counts(module.check()).0, 0);
}

#[test]
fn circumstances_are_part_of_a_verdict() {
    let embed = "package p\nimport _ \"embed\"\n//go:embed *.txt\nvar s string\nfunc f() { for range 3 {} }\nvar _ int = 1 << 40\n";
    let module =
        Module::new(&[("p.go", embed), ("one.txt", ""), ("tagged.go", "//go:build x\npackage p\nvar s int\n")]);
    let config = Config::new(module.path(""));
    assert_eq!(counts(module.check()), (0, 1));

    let mut tagged = config.clone();
    tagged.flags.tags = Some("x".into());
    let narrow =
        Config { env: vec![("GOOS".into(), "linux".into()), ("GOARCH".into(), "386".into())], ..config.clone() };
    for other in [tagged, narrow, Config { lang: Some(21), ..config }] {
        assert_eq!(counts(module.check_with(&other)), (1, 1));
    }
    module.write("two.txt", "");
    assert_eq!(counts(module.check()), (1, 1));
    fs::remove_file(module.path("two.txt")).unwrap();
    assert_eq!(counts(module.check()), (0, 0));
    module.write("go.mod", "module m\n\ngo 1.21\n");
    assert_eq!(counts(module.check()), (1, 1));
}

#[test]
#[cfg(target_os = "linux")]
fn a_changed_c_header_is_noticed() {
    let source = "package p\n// #include \"p.h\"\nimport \"C\"\nvar _ C.int = C.f()\n";
    let module = Module::new(&[("p.go", source), ("p.h", "static int f(void) { return 0; }\n")]);
    let config = Config { env: vec![("CGO_ENABLED".into(), "1".into())], ..Config::new(module.path("")) };
    assert_eq!(counts(module.check_with(&config)), (0, 1));
    assert_eq!(counts(module.check_with(&config)), (0, 0));
    module.write("p.h", "static char f(void) { return 0; }\n");
    assert_eq!(counts(module.check_with(&config)), (1, 1));
}

#[test]
#[cfg(target_os = "linux")]
fn a_verdict_on_cgo_lasts_no_longer_than_its_output() {
    let source = "package p\n// #include \"inc/p.h\"\nimport \"C\"\nvar _ C.int = C.v\n";
    let module = Module::new(&[("p.go", source), ("inc/p.h", "extern int v;\n")]);
    let go_cache = module.root.path().join("go");
    let env = vec![("CGO_ENABLED".into(), "1".into()), ("GOCACHE".into(), go_cache.clone().into())];
    let config = Config { env, ..Config::new(module.path("")) };
    assert_eq!(counts(module.check_with(&config)), (0, 1));
    module.write("inc/p.h", "extern long v;\n");
    fs::remove_dir_all(go_cache).unwrap();
    assert_eq!(counts(module.check_with(&config)), (1, 1));
}

/// Go does not know of a header in another folder, but reads it anew in another checkout, and once an import has changed.
#[test]
#[cfg(target_os = "linux")]
fn random_edits_of_c_headers_in_two_checkouts_get_the_uncached_answer() {
    const EDITS: [(&str, [&str; 2]); 3] = [
        ("include/x.h", ["static int f(void) { return 0; }\n", "static int renamed(void) { return 0; }\n"]),
        ("near.h", ["extern int v;\n", "extern long v;\n"]),
        ("dep/dep.go", ["package dep\nfunc F() int { return 1 }\n", "package dep\nfunc F() int { return 2 }\n"]),
    ];
    let source = "package p\n// #include \"include/x.h\"\n// #include \"near.h\"\n\
        import \"C\"\nimport _ \"m/dep\"\nvar _, _ C.int = C.f(), C.v\n";
    let checkouts = [(); 2].map(|()| Module::new(&[("p.go", source)]));
    let cache = checkouts[0].cache_dir();
    let errors = |checkout: &Module| {
        let config = Config { env: vec![("CGO_ENABLED".into(), "1".into())], ..Config::new(checkout.path("")) };
        let cached = messages(&checkout.run(&config, Some(&cache)));
        assert_eq!(cached, messages(&checkout.run(&config, None)));
        cached.len()
    };
    checkouts.iter().for_each(|checkout| EDITS.iter().for_each(|(name, forms)| checkout.write(name, forms[0])));
    assert_eq!(errors(&checkouts[0]), 0);
    for (checkout, edits) in [(&checkouts[1], &[EDITS[0]][..]), (&checkouts[0], &[EDITS[0], EDITS[2]])] {
        edits.iter().for_each(|(name, forms)| checkout.write(name, forms[1]));
        assert_eq!(errors(checkout), 1);
    }

    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..20 {
        let checkout = &checkouts[random.usize(..2)];
        EDITS.iter().for_each(|(name, forms)| checkout.write(name, forms[usize::from(random.u8(..3) == 0)]));
        errors(checkout);
    }
}

#[test]
fn a_remembered_dot_import_still_clashes_with_a_test_file() {
    let module = Module::new(&[
        ("p/p.go", "package p\nvar X int\n"),
        ("p/p_test.go", "package p\n"),
        ("p/x_test.go", "package p_test\nimport _ \"m/q\"\n"),
        ("q/q.go", "package q\nimport . \"m/p\"\nvar Y = X\n"),
    ]);
    assert_eq!(counts(module.check()), (0, 2));
    module.write("p/p_test.go", "package p\nvar Y int\n");
    assert_eq!(counts(module.check()), (1, 0));
}

#[test]
fn a_package_without_a_name_causes_no_errors_in_its_importer() {
    let module = Module::new(&[("e/e.go", ""), ("a.go", "package a\nimport \"m/e\"\nvar _ = e.F\n")]);
    assert_eq!(module.check().diagnostics.len(), 1);
}

#[test]
fn a_cache_helps_another_checkout() {
    let (first, second) = (Module::new(&CHAIN), Module::new(&CHAIN));
    first.check();
    File::options().write(true).open(second.path("a/a.go")).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    assert_eq!(counts(second.run(&Config::new(second.path("")), Some(&first.cache_dir()))), (0, 0));
}

#[test]
fn a_cache_that_is_shared_or_unusable_costs_only_time() {
    let module = Module::new(&CHAIN);
    module.write("c/bad.go", "package c\nvar _ int = \"\"\n");
    std::thread::scope(|threads| (0..8).for_each(|_| _ = threads.spawn(|| assert_eq!(counts(module.check()).0, 1))));
    let not_a_folder = module.path("go.mod").join("cache");
    assert_eq!(counts(module.run(&Config::new(module.path("")), Some(&not_a_folder))), (1, 3));
}

/// Lines of files. Each has several forms, of which the first ones together are valid.
const LINES: &[(&str, &[&str])] = &[
    ("a/a.go", &["package a"]),
    ("a/a.go", &["const N = 2", "const N = 3", "const N = 2.5", "const N int8 = 2", "var N = 2", "const N = 1 + 1"]),
    (
        "a/a.go",
        &[
            "type T struct{ X int; in }",
            "type T struct{ X int8; in }",
            "type T struct{ X int; *in }",
            "type T struct{ X int; in; f func() }",
            "type T = struct{ X int; in }",
            "type T struct{ X int `t`; in }",
        ],
    ),
    (
        "a/a.go",
        &[
            "type in struct{ Y [N]byte }",
            "type in struct{ Y []byte }",
            "type in struct{ Y [N]byte; T }",
            "type in struct{ Y [N]byte; z int64 }",
            "type in struct{ y [N]byte }",
        ],
    ),
    (
        "a/a.go",
        &[
            "func (in) M() int { return 0 }",
            "func (*in) M() int { return 0 }",
            "func (in) M() uint { return 0 }",
            "",
            "func (in) M() int { return 1 }",
            "func (in) M() int { return }",
        ],
    ),
    (
        "a/a.go",
        &[
            "func f() T { return T{} }",
            "func f() *T { return nil }",
            "func f() in { return in{} }",
            "func f() T { for {} }",
            "func f() T { ) }",
        ],
    ),
    ("a/a.go", &["var V = f()", "var V T", "var V, W = f(), 1", "var v = f()"]),
    (
        "a/a.go",
        &[
            "type Num interface{ ~int | ~float64 }",
            "type Num interface{ int | float64 }",
            "type Num interface{ ~int }",
            "type Num any",
            "type Num comparable",
        ],
    ),
    (
        "a/a.go",
        &[
            "func G[P Num](p ...P) (r P) { return }",
            "func G[P Num](p []P) (r P) { return }",
            "func G[P, Q Num](p ...P) (r P) { return }",
            "func G[P Num](p ...P) (r int) { return }",
        ],
    ),
    ("a/a.go", &["", "func Extra() {}", "func Own() {}", "func (T) Y() {}", "type Sealed interface{ seal() }"]),
    ("a/a_test.go", &["package a"]),
    (
        "a/a_test.go",
        &["func (T) Peek() {}", "", "func (T) Peek() {}; func (T) Z() {}", "func (T) Peek() {}; type int string"],
    ),
    (
        "a/x_test.go",
        &["package a_test; import \"m/b\"; var _ = b.U.Peek", "package a_test; import \"m/c\"; var _ = c.K"],
    ),
    ("b/b.go", &["package b; import \"m/a\""]),
    (
        "b/b.go",
        &[
            "type E struct{ a.T; o }",
            "type E struct{ *a.T; o }",
            "type E struct{ T a.T; o }",
            "type E = struct{ a.T; o }",
        ],
    ),
    ("b/b.go", &["type o struct{ Z int }", "type o struct{ Z, X int }", "type o struct{ Z, M int }"]),
    ("b/b.go", &["var U E", "var U = a.V", "var U = &E{}", "var U = struct{ E }{}"]),
    ("b/b.go", &["const C = a.N * 2", "const C = 4", "const C = len(a.V.Y) * 2"]),
    ("b/b.go", &["type L[P a.Num] []P", "type L[P a.Num] = []P", "type L[P any] []P", "type L[P a.Num] map[int]P"]),
    ("b/b.go", &["func _() { _ = E{}.Z }", "func _() { var _ int = a.V.M() }"]),
    ("c/c.go", &["package c; import (\"m/b\"; \"unsafe\")"]),
    ("c/c.go", &["type my int", "type my float64", "type my = int"]),
    (
        "c/c.go",
        &["var _ interface{ M() int } = b.U", "var _ = b.U == b.U", "var _ int = b.U.X", "var _ [2]byte = b.U.Y"],
    ),
    ("c/c.go", &["var _ [b.C]int = [4]int{}", "var _ b.L[my]", "var _ []my = b.L[my]{}"]),
    ("c/c.go", &["const K = unsafe.Sizeof(b.U)", "const K = unsafe.Sizeof(0)"]),
    ("s/s.go", &["package s; import \"unsafe\"; var _ unsafe.Pointer"]),
    (
        "s/s.go",
        &[
            "func f([unsafe.Sizeof(V)]byte) {}",
            "func f([unsafe.Sizeof(W)]byte) {}",
            "func f([len([4]any{V})]byte) {}",
            "func f() (r [unsafe.Sizeof(W)]byte) { return }",
            "func f([8]byte) {}",
        ],
    ),
    ("s/s.go", &["var V, W = f, 0", "var V = f; var W = []any{V}", "var V = W; var W = f", "var V, W = func() {}, f"]),
    (
        "t/t.go",
        &[
            "package t; import \"m/s\"; func _() { s.V([8]byte{}) }",
            "package t; import \"m/s\"; func _() { s.V() }",
            "package t; import \"m/s\"; var _, _ = s.W, s.V",
        ],
    ),
    ("d/d.go", &["package d; import . \"m/a\"; func Own() {}; var _ my = G(my(1), 2); type my int"]),
    (
        "e/e.go",
        &["package e; import \"m/c\"; var _ [c.K]int = [3 * 8]int{}", "package e; import \"m/c\"; var _ uintptr = c.K"],
    ),
];

#[test]
#[cfg(target_pointer_width = "64")]
fn random_edits_get_the_uncached_answer() {
    let module = Module::new(&[]);
    let mut forms = vec![0; LINES.len()];
    let save = |forms: &[usize], file: &str| {
        let lines = LINES.iter().zip(forms).filter(|((name, _), _)| *name == file);
        module.write(file, &lines.flat_map(|((_, line), &form)| [line[form], "\n"]).collect::<String>());
    };
    LINES.iter().for_each(|(file, _)| save(&forms, file));
    assert_eq!(messages(&module.check()), [""; 0]);

    let mut state = 0x9e37_79b9_7f4a_7c15_u64;
    let mut random = |bound: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % bound
    };
    let (mut clean, mut remembered) = (0, 0);
    for _ in 0..3000 {
        // Undoing edits often keeps the module near the valid states, where the cache is at work.
        let edited: Vec<_> = (0..forms.len()).filter(|&line| forms[line] != 0).collect();
        let undo = random(4) < edited.len();
        let line = if undo { edited[random(edited.len())] } else { random(forms.len()) };
        forms[line] = if undo { 0 } else { random(LINES[line].1.len()) };
        save(&forms, LINES[line].0);
        let verdict = module.check();
        clean += usize::from(verdict.diagnostics.is_empty());
        remembered += verdict.remembered;
    }
    assert!(
        (300..2700).contains(&clean) && remembered > 5000,
        "{clean} clean states, {remembered} packages remembered"
    );
}

#[test]
fn a_remembered_package_still_knows_which_lengths_are_constant() {
    let lib = "package lib\nfunc f() int { return 0 }\nvar V = uint(len([2]int{f()}) - 3)\n";
    let module = Module::new(&[("lib/lib.go", lib), ("use.go", "package m\nimport \"m/lib\"\nvar _ uint = lib.V\n")]);
    assert_eq!(counts(module.check()), (0, 2));
    module.write("use.go", "package m\nimport \"m/lib\"\nvar _ string = lib.V\n");
    assert_eq!(counts(module.check()), (1, 1));
}
