//! The analyzers of `go vet`, with its positions and words.

pub mod flags;

mod appends;
mod asmdecl;
mod assign;
mod atomic;
mod bools;
mod buildtag;
mod cgocall;
mod composites;
mod copylocks;
mod defers;
mod directive;
mod errorsas;
mod extra;
mod framepointer;
mod hostport;
mod httpresponse;
mod ifaceassert;
mod loopclosure;
mod lostcancel;
mod nilfunc;
mod printf;
mod shift;
mod sigchanyzer;
mod slog;
mod stdmethods;
mod stdversion;
mod stringintconv;
mod structtag;
mod testinggoroutine;
mod tests;
mod timeformat;
mod unmarshal;
mod unreachable;
mod unsafeptr;
mod unusedresult;
mod waitgroup;

mod common;

/// Each archive in `tests/vet` is named for its analyzer. The referee confirms their marks with `go vet`.
#[test]
fn marked_archives() {
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/vet")).unwrap() {
        let path = entry.unwrap().path();
        let analyzer = crate::find(path.file_stem().unwrap().to_str().unwrap()).unwrap();
        println!("{}", path.display());
        gander::analysis::testing::marked(analyzer.rule, &std::fs::read_to_string(&path).unwrap());
    }
}
