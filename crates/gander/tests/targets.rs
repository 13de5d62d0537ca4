//! One run for several platforms says what a run for each would.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use gander::{Code, Config, Diagnostic, Options, Target, Verdict, check};

const FILES: [(&str, &str); 6] = [
    ("go.mod", "module m\n\ngo 1.24\n"),
    (
        "all.go",
        "package m\nimport \"syscall\"\nvar _ int = 1 << 40\nvar _ = syscall.SIGUSR1\nvar _ = everywhere\nvar _ int = special\n",
    ),
    ("special_unix.go", "//go:build unix\n\npackage m\nconst special = 1\n"),
    ("special_windows.go", "package m\nconst special = \"\"\n"),
    ("native/c.go", "package native\nimport \"C\"\n"),
    ("native/go.go", "package native\n"),
];

fn run(config: &Config, targets: Option<&str>) -> Result<Verdict, gander::Error> {
    check(config, &["./..."], &Options { targets: targets.map(|text| text.parse().unwrap()), ..Options::default() })
}

fn module(files: &[(impl AsRef<Path>, impl AsRef<[u8]>)]) -> (tempfile::TempDir, Config) {
    let dir = tempfile::tempdir().unwrap();
    for (name, text) in files {
        fs::create_dir_all(dir.path().join(name).parent().unwrap()).unwrap();
        fs::write(dir.path().join(name), text).unwrap();
    }
    let config = Config { env: vec![("CGO_ENABLED".into(), "0".into())], ..Config::new(dir.path()) };
    (dir, config)
}

/// Checks for all the platforms at once, and asserts that this says what a run for each does.
fn run_both_ways(config: &Config, names: &[&str]) -> Verdict {
    let describe =
        |error: &Diagnostic| format!("{:?} {error}", error.location.as_ref().map(|at| (&at.file.path, at.span)));
    let mut alone: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for name in names {
        let (goos, goarch) = name.split_once('/').unwrap();
        let config = Config { target: Some(Target { goos: goos.into(), goarch: goarch.into() }), ..config.clone() };
        for error in run(&config, None).unwrap().diagnostics {
            alone.entry(describe(&error)).or_default().push(name.to_string());
        }
    }
    alone.values_mut().filter(|platforms| platforms.len() == names.len()).for_each(Vec::clear);
    let verdict = run(config, Some(&names.join(","))).unwrap();
    let with_platforms =
        |error: &Diagnostic| (describe(error), error.platforms.iter().map(Target::to_string).collect());
    assert_eq!(BTreeMap::from_iter(verdict.diagnostics.iter().map(with_platforms)), alone);
    assert_eq!(verdict.diagnostics.len(), alone.len());
    verdict
}

#[test]
fn each_error_comes_once_with_its_platforms() {
    let (_dir, config) = module(&FILES);
    let verdict = run_both_ways(&config, &["darwin/arm64", "linux/386", "linux/amd64", "windows/386", "windows/arm64"]);
    assert_eq!(verdict.diagnostics.len(), 4);
    assert_eq!(verdict.warnings, ["cgo is off, so files of m/native were not checked"]);
}

/// Declarations for all platforms, for macOS and for 32-bit Windows, and a statement that is wrong only on the last.
const DIFFERENCES: &[[&str; 4]] = &[
    ["", "const C = 1", "const C = 256", "var _ byte = C"],
    ["", "func F() {}", "", "F()"],
    ["const C = c + 1", "const c = 1", "const c = 255", "var _ byte = C"],
    ["const C int = c", "const c = 1", "const c = 256", "_ = byte(C)"],
    ["var V = f()", "func f() int { return 0 }", "func f() bool { return true }", "V++"],
    ["var _, V = f()", "func f() (int, int) { return 0, 0 }", "func f() (int, error) { return 0, nil }", "V++"],
    ["var V t", "type t = int", "type t = bool", "V++"],
    ["var V = g(c); func g[T any](x T) T { return x }", "const c = 1", "const c = true", "V++"],
    ["var V = [...]int{c: 0}", "const c = 2", "const c = 1", "_ = V[2]"],
    ["func F(t) {}", "type t int", "type t string", "F(1)"],
    ["type T t", "type t int", "type t string", "_ = T(1) * 2"],
    ["type T U; type U t", "type t int", "type t string", "_ = T(1) * 2"],
    ["type T = U; type U = t", "type t = int", "type t = string", "var _ T = 1"],
    ["type T struct{ F t }", "type t = int", "type t = string", "_ = T{F: 1}"],
    ["type T struct{ f u }; type u struct{ g t }", "type t int", "type t []int", "_ = T{} == T{}"],
    ["type T struct{ f u }; type u struct{ g t }", "type t int", "type t []int", "var _ map[T]int"],
    ["type T struct{ f u }; type u [n]byte", "const n = 1", "const n = 1 << 20", "_ = make(chan T)"],
    ["type T struct{}", "func (T) M() {}", "", "T{}.M()"],
    ["type T struct{}", "func (T) M() {}", "func (*T) M() {}", "var _ interface{ M() } = T{}"],
    ["type T struct{ e }; type e struct{}; func (e) M() {}", "", "func (T) M(int) {}", "T{}.M()"],
    ["type T struct{ a; b }; type a struct{ F int }; type b struct{}", "", "func (b) F() {}", "_ = T{}.F"],
    ["type T struct{}; func (r) M() {}; type U struct{}", "type r = T", "type r = U", "T{}.M()"],
    ["type I interface{ J }; type J interface{ i }", "type i any", "type i interface{ M() }", "var _ I = 1"],
    ["type I interface{ i }", "type i any", "type i comparable", "var _ I"],
    ["type G[T c] struct{}", "type c any", "type c interface{ ~string }", "var _ G[int]"],
    ["type G[T t | bool] struct{}", "type t = int", "type t = string", "var _ G[int]"],
    ["func F[T c](T) {}", "type c any", "type c interface{ ~string }", "F(1)"],
    ["type G[T any] struct{ F h[T] }", "type h[T any] []T", "type h[T any] map[int]T", "_ = G[int]{}.F[:]"],
    ["type G[T any] h[T]", "type h[T any] struct{ p *T }", "type h[T any] struct{ v T }", "type L struct{ g G[L] }"],
    ["func F(any) {}", "", "type any = string", "F(1)"],
    ["func F(int) {}", "", "func F(string) {}", "F(1)"],
    ["func F() {}", "", "const R = 1", "F()"],
    ["const C = 1 << 31", "", "", "var _ int = C"],
    ["const C = 1 << 63", "", "", "_ = uintptr(C)"],
    ["const C int = 1 << 30", "", "", "_ = C * 4"],
    ["const C = ^uint(0) >> 63", "", "", "_ = 1 / C"],
    ["var V = uint(len([2]int{f()}) - 3); func f() int { return 0 }", "", "", "_ = V + 1<<40"],
    ["var V []int", "", "", "_ = V[1<<40]"],
    ["import `unsafe`; type T [unsafe.Sizeof(0)]byte", "", "", "_ = T{}[7]"],
    ["type T [1 << 28]int64", "", "", "_ = (*[2]T)(nil)"],
];

#[test]
fn what_one_platform_found_is_kept_only_where_it_holds() {
    // Each use comes twice, so that the second finds whatever the first has had remembered.
    const USES: [&str; 3] = [
        "import . `LIB`; func f() { USE }; func g() { USE; var _ R }; type R int",
        "import . `LIB`; var f, g = func() { USE }, func() { USE }",
        "import . `LIB`; type R struct{}; func (R) f() { USE }; func g[P any]() { USE }",
    ];
    let mut files = vec![("go.mod".to_owned(), FILES[0].1.to_owned())];
    for (case, [common, darwin, windows, statement]) in DIFFERENCES.iter().enumerate() {
        for (name, code) in [("a_darwin", darwin), ("a_windows", windows), ("common", common)] {
            files.push((format!("c{case}/lib/{name}.go"), format!("package lib; {code}\n")));
        }
        for (index, code) in USES.iter().enumerate() {
            let code = code.replace("LIB", &format!("m/c{case}/lib")).replace("USE", statement);
            files.push((format!("c{case}/use{index}/use.go"), format!("package use; {code}\n")));
        }
    }
    let (_dir, config) = module(&files);
    let verdict = run_both_ways(&config, &["darwin/amd64", "darwin/arm64", "windows/386"]);
    let folders = verdict.diagnostics.iter().map(|error| {
        assert_eq!(Vec::from_iter(error.platforms.iter().map(Target::to_string)), ["windows/386"], "{error}");
        error.location.as_ref().unwrap().file.path.parent().unwrap()
    });
    let folders = Vec::from_iter(folders);
    for (case, difference) in DIFFERENCES.iter().enumerate() {
        assert!(folders.iter().any(|folder| folder.ends_with(format!("c{case}/use0"))), "{difference:?}");
    }
}

#[test]
fn a_test_of_one_platform_can_break_the_external_test() {
    let (_dir, config) = module(&[
        FILES[0],
        ("lib.go", "package m\ntype T struct{ e }\ntype e struct{}\nfunc (e) M() {}\n"),
        ("a_windows_test.go", "package m\nfunc (T) M(int) {}\n"),
        ("x_test.go", "package m_test\nimport `m`\nfunc f() { m.T{}.M() }\n"),
    ]);
    assert_eq!(run_both_ways(&config, &["darwin/arm64", "windows/arm64"]).diagnostics.len(), 1);
}

#[test]
fn portable_code_still_counts_toward_imports_and_initialization() {
    let (_dir, config) = module(&[
        FILES[0],
        ("lib/a_darwin.go", "package lib\ntype T struct{ v int; V int }\n"),
        ("lib/a_windows.go", "package lib\ntype T map[any]int\n"),
        (
            "use.go",
            "package m\nimport (`m/lib`; `strings`; . `math`)\nvar V = f()\nvar table = []any{Pi}\n\
             func f() int { strings.Clone(``); return g() }\nfunc g() int { _ = lib.T{V: 1}; return 0 }\n",
        ),
    ]);
    let verdict = run_both_ways(&config, &["darwin/arm64", "windows/arm64"]);
    assert!(matches!(&verdict.diagnostics[..], [cycle] if cycle.code == Code::InvalidInitCycle));
}

#[test]
fn a_cycle_on_one_platform_silences_the_same_errors_as_in_a_separate_run() {
    let (_dir, config) = module(&[
        FILES[0],
        ("lib/a_darwin.go", "package lib\ntype T struct{ A int }\nconst C = 1\n"),
        ("lib/a_windows.go", "package lib\ntype T map[any]int\nconst C = 1.5\n"),
        (
            "use.go",
            "package m\nimport `m/lib`\nfunc num(any) int { return 0 }\n\
             var A = num(B)\nvar B int = num(lib.T{A: 1})\nvar _ int = A + lib.C\n",
        ),
    ]);
    let verdict = run_both_ways(&config, &["darwin/arm64", "windows/arm64"]);
    assert!(matches!(&verdict.diagnostics[..], [cycle] if cycle.code == Code::InvalidInitCycle));
}

/// The forms that each declaration of a library can have. Its platforms choose apart.
const LIBRARY: &[&[&str]] = &[
    &["const C = 1", "const C = 1 << 31", "const C = 300", "const C = 1.5"],
    &["type T struct{ V0, V1, V2, V3 int }", "type T map[any]int", "type T struct{ V0, V1, V2, V3 any }"],
    &["type N int", "type N = int", "type N int8", "type N []int"],
    &["func F(any) int { return 0 }", "func F(...any) int { return 0 }", "func F(any) int64 { return 0 }"],
    &["type A [2]int", "type A [1 << 14]int", "type A [1 << 13]int", "type A [2]func()"],
    &["type I any", "type I interface{ M() }", "type I interface{ ~int }"],
];

/// In these, `@` is an expression of type `int` wherever the code is valid, and `#` picks a variable or function.
const EXPRESSIONS: &[&str] = &[
    "1",
    "V#",
    "f#()",
    "id(@)",
    "num(@)",
    "num(@)",
    "@ + @",
    "len([]any{@})",
    "num(lib.T{V#: 1})",
    "num(lib.T{V#: @})",
    "lib.F(@)",
    "lib.C",
    "int(lib.N(@))",
    "num(make(chan lib.A))",
    "num(queue[lib.A]())",
    "int(unsafe.Sizeof(V#))",
    "func() int { return @ }()",
    "num(lib.A{} == lib.A{})",
    "num(Box[lib.N]{})",
    "num(only[int])",
    "num(byte(lib.C))",
];

fn expression(random: &mut fastrand::Rng, template: &str, depth: usize) -> String {
    let expand = |letter| match letter {
        '#' => random.usize(..4).to_string(),
        '@' if depth == 3 => "1".into(),
        '@' => {
            let choice = EXPRESSIONS[random.usize(..EXPRESSIONS.len())];
            expression(random, choice, depth + 1)
        }
        _ => letter.to_string(),
    };
    template.chars().map(expand).collect()
}

/// Makes a package that is valid where the library has its first forms. Only such a one is shared between platforms.
fn random_user(random: &mut fastrand::Rng, library: &str) -> String {
    let mut code = format!(
        "package use\nimport (`unsafe`; `{library}`)\nvar _, _ = unsafe.Pointer(nil), lib.F\nfunc id[P any](p P) P {{ return p }}\n\
         func num(any) int {{ return 0 }}\nfunc queue[P any]() any {{ return make(chan P) }}\n\
         type Box[P comparable] struct{{}}\nfunc only[P lib.I]() {{}}\n"
    );
    for index in 0..4 {
        let variable = ["var V? = @\n", "var V? int = @\n"][random.usize(..2)];
        for template in [variable, "func f?() int { return @ }\n", "var _ int = V? + @\n"] {
            // Using only later variables and functions keeps out cycles, but for those that a platform adds with its keys.
            let is_acyclic = |line: &String| {
                let names_earlier = |name: char| {
                    (0..=index).any(|earlier| {
                        line.replace(&format!("{name}{earlier}:"), "").contains(&format!("{name}{earlier}"))
                    })
                };
                template.starts_with("var _") || !names_earlier('V') && !names_earlier('f')
            };
            let line = std::iter::repeat_with(|| expression(random, template, 0)).find(is_acyclic).unwrap();
            code += &line.replace('?', &index.to_string());
        }
    }
    code
}

#[test]
fn random_programs_get_the_answers_of_separate_runs() {
    let (mut random, mut files) = (fastrand::Rng::with_seed(20), vec![("go.mod".to_owned(), FILES[0].1.to_owned())]);
    for case in 0..60 {
        for (platform, changes) in [("darwin", 0), ("linux", 1), ("windows", 2)] {
            let mut forms = Vec::from_iter(LIBRARY.iter().map(|forms| forms[0]));
            for _ in 0..changes {
                let line = random.usize(..forms.len());
                forms[line] = LIBRARY[line][random.usize(..LIBRARY[line].len())];
            }
            files.push((format!("c{case}/lib/a_{platform}.go"), format!("package lib\n{}\n", forms.join("\n"))));
        }
        for index in 0..8 {
            files.push((format!("c{case}/use{index}/a.go"), random_user(&mut random, &format!("m/c{case}/lib"))));
        }
    }
    let (_dir, config) = module(&files);
    let verdict = run_both_ways(&config, &["darwin/arm64", "linux/386", "linux/amd64", "windows/386", "windows/arm64"]);
    let is_uneven = |error: &&Diagnostic| !error.platforms.is_empty() && error.platforms[0].goos != "darwin";
    let (uneven, cycles) = (verdict.diagnostics.iter().filter(is_uneven), Code::InvalidInitCycle);
    assert!(uneven.clone().count() > 100 && uneven.filter(|error| error.code == cycles).count() > 5);
    assert!(verdict.diagnostics.iter().all(|error| is_uneven(&error)), "the programs are valid on the first platform");
}

#[test]
fn a_platform_without_packages_is_mentioned() {
    let (_dir, config) = module(&[FILES[0], ("only_linux.go", "package m\n")]);
    let verdict = run(&config, Some("first-class")).unwrap();
    assert!(verdict.diagnostics.is_empty() && verdict.packages == 1);
    assert!(matches!(&verdict.warnings[..], [warning] if warning.contains("windows/amd64: nothing was checked")));
    assert!(run(&config, Some("windows/amd64")).unwrap_err().to_string().contains("matched no packages"));
    assert!(run(&config, Some("linux/z80")).unwrap_err().to_string().contains("go tool dist list"));
}
