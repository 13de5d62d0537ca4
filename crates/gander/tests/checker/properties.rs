//! What holds for any program, tried on seeded random ones.

use gander::Config;

use crate::in_memory::Pair;
use crate::{errors, module};

/// How many declarations of each kind a package has.
const EACH: usize = 4;

/// Writes code that is well formed, and often ill typed.
struct Generator(u64);

impl Generator {
    fn new(seed: u64) -> Self {
        Generator(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }

    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % bound
    }

    /// In a `template`, `%` is a type, `@` an expression, `#` a number, and `$` the `qualifier`.
    fn fill(&mut self, template: &str, qualifier: &str, depth: usize) -> String {
        let types = [
            "int",
            "string",
            "$T#",
            "$A#",
            "*$T#",
            "[]%",
            "[$C#]%",
            "map[int]%",
            "func(%) %",
            "$G#[%]",
            "struct{ X %; $T# }",
            "interface{ M() % }",
        ];
        let exprs = [
            "1",
            "$C#",
            "$V#",
            "$F#",
            "$F#(@)",
            "new(%)",
            "*new(%)",
            "$V#.X",
            "$V#.M",
            "new($G#[%]).M()",
            "$Id(@)",
            "[]%{@}",
            "(@ + @)",
            "(@)[$C#]",
            "(%)(@)",
        ];
        let expand = |letter| {
            let choices: &[&str] = match letter {
                '%' => &types,
                '@' => &exprs,
                '#' => return self.below(EACH).to_string(),
                '$' => return qualifier.into(),
                _ => return letter.to_string(),
            };
            let choice = choices[self.below(if depth < 3 { choices.len() } else { 4 })];
            self.fill(choice, qualifier, depth + 1)
        };
        template.chars().map(expand).collect()
    }

    fn declarations(&mut self) -> Vec<String> {
        templates().map(|template| self.fill(&template, "", 0)).collect()
    }

    /// Assigning to `bool` makes the messages spell out the types.
    fn uses(&mut self, qualifier: &str, count: usize) -> String {
        (0..count).map(|_| self.fill("func _() { var _ bool = @ }\n", qualifier, 0)).collect()
    }
}

fn templates() -> impl Iterator<Item = String> {
    let kinds = [
        "type T? %",
        "type A? = %",
        "type G?[P any] struct{ X P; Y % }",
        "const C? = len([#]%{})",
        "var V? = @",
        "func F?(%) % { panic(0) }",
        "func (T?) M() % { panic(0) }",
        "func (G?[P]) M() map[*P]% { return nil }",
    ];
    kinds.into_iter().flat_map(|kind| (0..EACH).map(move |index| kind.replace('?', &index.to_string())))
}

fn package(name: &str, declarations: &[String]) -> String {
    format!("package {name}; func Id[P any](p P) P {{ return p }}\n{}\n", declarations.join("\n"))
}

/// Starts from plain declarations, and takes each random one that leaves the package valid.
fn valid_package(generator: &mut Generator) -> Vec<u8> {
    let plain = |template: String| template.replace('%', "int").replace(['@', '#'], "1");
    let mut declarations: Vec<_> = templates().map(plain).collect();
    for (index, mut other) in [(); 2].iter().flat_map(|()| generator.declarations().into_iter().enumerate()) {
        std::mem::swap(&mut declarations[index], &mut other);
        let sources = [package("dep", &declarations).into(), b"package p".into()];
        if !(Pair { sources, release: 26, recording: false }).check_in_full()[0].is_empty() {
            declarations[index] = other;
        }
    }
    package("dep", &declarations).into()
}

#[test]
fn a_dependency_resolved_on_demand_gives_its_importer_the_same_errors() {
    for seed in 0..20 {
        let generator = &mut Generator::new(seed);
        let importer = format!("package p; import \"m/dep\"\n{}", generator.uses("dep.", 50));
        let pair = Pair { sources: [valid_package(generator), importer.into()], release: 26, recording: seed % 2 == 0 };
        let [in_dep, errors] = pair.check_in_full();
        assert!(in_dep.is_empty() && !errors.is_empty());
        assert_eq!(pair.check_on_demand(), errors, "seed {seed}");
    }
}

/// Valid declarations in which the signature of `f` leads back to `f`. Each has a `V` that can be called with one array.
const SIGNATURE_CYCLES: &[&str] = &[
    "func f([unsafe.Sizeof(V)]byte) {}; var V = f",
    "func f([C]byte) {}; const C = unsafe.Sizeof(V); var V = f",
    "func f([len([8]any{W})]byte) {}; var V = W; var W = f",
    "func f([unsafe.Sizeof(V)]byte) {}; var V = id(f); func id[T any](x T) T { return x }",
    "func f([unsafe.Sizeof(W)]byte) {}; var V, W = two(f); func two[T any](T) (T, *T) { panic(0) }",
    "func f([unsafe.Sizeof(W)]byte) {}; var W = g(); func g() [unsafe.Sizeof(V)]byte { panic(0) }; var V = f",
    "func f([unsafe.Sizeof(W)]byte) {}; var W = T{}.m; type T struct{}; func (T) m([unsafe.Sizeof(V)]int) {}; var V = f",
];

#[test]
fn a_cycle_through_a_signature_has_one_meaning() {
    for declarations in SIGNATURE_CYCLES {
        let dependency = format!("package dep; import \"unsafe\"; var _ unsafe.Pointer; {declarations}");
        let importer = "package p; import \"m/dep\"; func _() { dep.V([8]byte{}); dep.V() }";
        let pair = Pair { sources: [dependency.into(), importer.into()], release: 26, recording: false };
        let [in_dep, errors] = pair.check_in_full();
        assert!(in_dep.is_empty(), "{declarations}: {in_dep:?}");
        assert!(
            matches!(&errors[..], [(_, _, words)] if words.contains("want ([8]byte)")),
            "{declarations}: {errors:?}"
        );
        assert_eq!(pair.check_on_demand(), errors, "{declarations}");
    }
}

#[test]
fn the_output_is_the_same_for_any_number_of_threads() {
    for seed in 0..5 {
        let generator = &mut Generator::new(seed);
        let mut files = Vec::new();
        for index in 0..8 {
            let name = format!("p{index}");
            files.push((format!("{name}/a.go"), package(&name, &generator.declarations())));
            if index > 0 {
                // Long comments spread the bodies over several tasks.
                let padded = format!("{{ /*{}*/", " ".repeat(4000));
                let uses = generator.uses("dep.", 100).replace("_() {", &format!("_() {padded}"));
                let import = format!("import dep \"m/p{}\"", generator.below(index));
                files.push((format!("{name}/b.go"), format!("package {name}; {import}\n{uses}")));
            }
        }
        let dir = module("1.26", &files);
        let [one, two, eight] = [1, 2, 8].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| errors(&Config::new(dir.path()), "./..."))
                .iter()
                .map(ToString::to_string)
                .collect::<Vec<_>>()
        });
        assert!(one.len() > 100 && one.iter().all(|error| !error.contains("syntax error")), "seed {seed}: {one:?}");
        for other in [two, eight] {
            one.iter().zip(&other).for_each(|(ours, theirs)| assert_eq!(ours, theirs, "seed {seed}"));
            assert_eq!(one.len(), other.len(), "seed {seed}");
        }
    }
}
