//! The analyzers that `go vet` lacks, but that golangci-lint's govet can run.

mod atomicalign;
mod deepequalerrors;
mod fieldalignment;
mod findcall;
mod httpmux;
mod inline;
mod nilness;
mod reflectvaluecompare;
mod shadow;
mod sortslice;
mod unusedwrite;
