use gander::{Missing, TypeKind};

use crate::{file, names, program, ty};

#[test]
fn relations_follow_the_specification() {
    let program = program("package p\ntype N []byte\ntype A = []uint8\nvar (b []byte; s string)");
    let [named, alias, bytes, string] = ["N", "A", "b", "s"].map(|name| ty(&program, name));
    assert!(alias.is_identical(bytes) && !named.is_identical(bytes) && named.underlying().is_identical(alias));
    assert!(bytes.is_assignable_to(named) && !string.is_assignable_to(named));
    assert!(string.is_convertible_to(named) && !string.is_convertible_to(named.pointer()));
    assert!(string.is_comparable() && !bytes.is_comparable());
}

#[test]
fn method_sets_depend_on_receivers() {
    let program = program(
        "package p\ntype E struct{ n int }\nfunc (*E) Error() string { return \"\" }\nfunc (E) Value() {}
        type F struct{ n int }\ntype T struct{ E; F }",
    );
    let (t, error) = (ty(&program, "T"), program.universe().lookup("error").unwrap().ty());
    assert_eq!((names(t.method_set()), names(t.pointer().method_set())), (vec!["Value"], vec!["Error", "Value"]));
    assert!(t.pointer().implements(error) && !t.implements(error) && !t.implements(t));

    let here = file(&program).package();
    let found = t.lookup("Error", here).unwrap();
    assert_eq!((found.object.describe(here), found.path), ("func (*E) Error() string".into(), vec![0, 0]));
    assert_eq!(t.lookup("n", here).unwrap_err(), Missing::Ambiguous);
    assert_eq!(ty(&program, "F").lookup("n", program.universe()).unwrap_err(), Missing::Absent);
}

#[test]
fn type_sets_are_intersections() {
    let program = program("package p\ntype A interface{ ~int | ~string; M() }\ntype B interface{ A; ~int | bool }");
    let set = ty(&program, "B").type_set().unwrap();
    let terms: Vec<_> = set.terms.unwrap().iter().map(|term| (term.tilde, term.ty.to_string())).collect();
    assert_eq!((names(set.methods), terms), (vec!["M"], vec![(true, "int".into())]));
}

#[test]
fn instances_have_parts_sizes_and_spellings() {
    let program =
        program("package p\nimport \"io/fs\"\ntype G[T any] struct{ a byte `tag`; b T }\nvar v G[fs.FileMode]");
    let (generic, instance) = (ty(&program, "G"), ty(&program, "v"));
    assert_eq!(instance.to_string(), "example.G[io/fs.FileMode]");
    assert_eq!(instance.spelling(file(&program).package()), "G[fs.FileMode]");
    assert_eq!((instance.object().unwrap().ty(), generic.is_generic(), instance.is_generic()), (generic, true, false));
    let TypeKind::Struct(fields) = instance.underlying().kind() else { panic!() };
    assert_eq!((fields[0].tag, fields[1].object.to_string()), (&b"tag"[..], "field b io/fs.FileMode".into()));
    assert_eq!([instance.size(), instance.align(), instance.offset_of(1)], [Some(8), Some(4), Some(4)]);
    assert_eq!([generic.size(), instance.offset_of(2)], [None; 2]);
}
