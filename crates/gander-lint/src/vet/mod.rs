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
