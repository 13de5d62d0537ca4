use gander::{Effort, File, Object, Program, Span, Type};

use crate::session::Workspace;
use crate::{file, node, valid};

#[test]
fn half_typed_code_keeps_its_facts() {
    let source = "package p\nimport \"strings\"\nfunc f(b *strings.Builder) {\n\tn := missing\n\tb.\n}\nvar after = 1";
    let program = Program::from_sources([("p.go", source)]).unwrap();
    assert!(!program.diagnostics().is_empty());
    assert_eq!(node(&program, "‸b.\n").ty().unwrap().to_string(), "*strings.Builder");
    assert!(node(&program, "‸n :=").definition().is_some() && node(&program, "‸missing").object().is_none());
    assert_eq!(file(&program).package().lookup("after").unwrap().ty().to_string(), "int");
}

const SAMPLE: &str = "package a
// Doc.
const ( C = len ( [ D ] int { } ) ; D = 1 << iota ; E )
var V , W = F ( )
var X = [ ... ] S { { n : C } }
type S struct { * G [ S ] ; n int ; I } // Remark.
type G [ T any ] struct { next * G [ T ] ; v [ ] T }
type I interface { M ( ... A ) ( S , error ) ; J }
type J interface { N ( ) I }
type K interface { ~ int | ~ string ; J }
type A = map [ string ] G [ int ]
func ( g * G [ T ] ) Get ( ) T { return g . v [ 0 ] }
func P [ L ~ [ ] T , T any ] ( l L ) T { return l [ 0 ] }
func F ( ) ( s S , a A ) { out : for i := range 3 { switch v := any ( i ) . ( type ) { case I : v . M ( a ) ; break out } } ; return }
";

const USER: &str =
    "package b\nimport \"m/a\"\nvar _ = []any{a.C, a.E, a.V.Get(), a.W[\"\"], a.P(a.X[:]).N().M, a.J(a.V)}";

/// Every question must have an answer, in a package that is trusted too. `GANDER_SLIPS` asks for more rounds.
#[test]
fn every_question_survives_slips() {
    let mut workspace = Workspace::new(&[("a/a.go", SAMPLE), ("b/b.go", USER)]);
    valid(workspace.session.snapshot().unwrap().check(|_| Effort::Check).unwrap());
    let words: Vec<&str> = SAMPLE.split(' ').collect();
    let names = ["S", "G", "I", "J", "K", "A", "C", "V", "X", "F", "T"];
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..std::env::var("GANDER_SLIPS").map_or(40, |count| count.parse().unwrap()) {
        let mut slipped = words.clone();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(1..words.len());
            let others = if names.contains(&words[at]) { &names[..] } else { &words[1..] };
            slipped[at] = if random.bool() { "" } else { others[random.usize(..others.len())] };
        }
        let text = slipped.join(" ");
        println!("{text}");
        workspace.edit("a/a.go", &text);
        let snapshot = workspace.session.snapshot().unwrap();
        for effort in [Effort::Trust, Effort::Record] {
            let program = snapshot.check(|unit| if unit.path() == "m/a" { effort } else { Effort::Record }).unwrap();
            assert!(program.faults().is_empty(), "{:?}", program.faults());
            let slipped = program.package("m/a").unwrap();
            slipped.members().chain(slipped.methods()).for_each(ask_about_object);
            program.files().for_each(ask_about_file);
        }
    }
}

fn ask_about_file(file: File) {
    for node in file.walk() {
        _ = (node.text(), node.doc(), node.parent(), node.value(), node.selection(), node.instance());
        node.ty().into_iter().for_each(ask_about_type);
        node.definition().into_iter().for_each(ask_about_object);
    }
    _ = (file.visible_at(file.text().len() as u32 - 9), file.enclosing(Span::at(u32::MAX)));
    file.package().init_order().for_each(|step| _ = (step.waits_for(), step.expression()));
}

fn ask_about_object(object: Object) {
    _ = (object.to_string(), object.doc(), object.span(), object.position(), object.receiver());
    ask_about_type(object.ty());
}

fn ask_about_type(ty: Type) {
    _ = (ty.underlying().kind(), ty.members(), ty.pointer().method_set(), ty.type_set(), ty.size(), ty.offset_of(1));
    _ = (ty.is_comparable(), ty.implements(ty), ty.is_convertible_to(ty.underlying()), ty.unalias().to_string());
}
