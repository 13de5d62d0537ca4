//! The invariants, on seeded random input.

mod invariants;

use std::panic;

use fastrand::Rng;

const SAMPLE: &[u8] = include_bytes!("../errors/valid.go");

/// Pieces that change how the text around them is read.
#[rustfmt::skip]
const FRAGMENTS: &[&[u8]] = &[
    b"{", b"}", b"(", b")", b"[", b"]", b"\"", b"'", b"`", b"\\", b"/", b"//", b"/*", b"*/", b"\n", b"\r", b" ", b"\0",
    b"\xff", b"\xef\xbb\xbf", b"\xc3\xa9", b",", b";", b":", b".", b"...", b":=", b"<-", b"*", b"|", b"~", b"x", b"0x",
    b"1", b"_", b"func ", b"if ", b"for ", b"case ", b"goto ", b"break ", b"type ", b"chan ", b"range ", b"L:",
    b"\n//go:noinline\n", b"\n//go:linkname a b\n", b"\n//line a.y:7\n", b"/*line :1:2*/", b"\"}\"", b"'{'", b"/*}*/",
];

fn check_many(seed: u64, generate: impl Fn(&mut Rng) -> Vec<u8>) {
    let mut rng = Rng::with_seed(seed);
    for _ in 0..1000 {
        let source = generate(&mut rng);
        let outcome = panic::catch_unwind(|| {
            invariants::check_tokens(&source);
            invariants::check_parse(&source);
        });
        assert!(outcome.is_ok(), "on this input: {}", gander_syntax::quote(&source));
    }
}

fn fragment(rng: &mut Rng) -> &'static [u8] {
    FRAGMENTS[rng.usize(..FRAGMENTS.len())]
}

#[test]
fn random_bytes() {
    check_many(1, |rng| (0..rng.usize(..100)).map(|_| rng.u8(..)).collect());
}

#[test]
fn random_fragments_in_a_body() {
    check_many(2, |rng| {
        let body: Vec<&[u8]> = (0..rng.usize(..12)).map(|_| fragment(rng)).collect();
        [b"package p; func f() {", &*body.concat(), b"}; func g() {}"].concat()
    });
}

#[test]
fn damaged_valid_code() {
    check_many(3, |rng| {
        let mut source = SAMPLE.to_vec();
        for _ in 0..rng.usize(..3) {
            let at = rng.usize(..source.len() - 2);
            source.splice(at..at + rng.usize(..3), fragment(rng).iter().copied());
        }
        source
    });
}
