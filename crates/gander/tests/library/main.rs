//! Uses the library as a caller would.

mod analysis;
mod broken;
mod facts;
mod flow;
mod session;
mod streaming;
mod syntax;
mod types;

use gander::{File, Node, Program, Type};

/// A valid program of one file.
fn program(source: &str) -> Program {
    valid(Program::from_sources([("p.go", source)]).unwrap())
}

fn valid(program: Program) -> Program {
    assert!(program.diagnostics().is_empty() && program.faults().is_empty(), "{:?}", program.diagnostics());
    program
}

fn file(program: &Program) -> File<'_> {
    program.file("p.go").unwrap()
}

/// The offset at which `‸` stands in `context`, a piece of the file.
fn offset(file: File, context: &str) -> u32 {
    let (before, after) = context.split_once('‸').unwrap();
    (str::from_utf8(file.text()).unwrap().find(&format!("{before}{after}")).unwrap() + before.len()) as u32
}

fn node<'p>(program: &'p Program, context: &str) -> Node<'p> {
    file(program).node_at(offset(file(program), context)).unwrap()
}

/// The type of a package-level object.
fn ty<'p>(program: &'p Program, name: &str) -> Type<'p> {
    file(program).package().lookup(name).unwrap().ty()
}

fn names<'p>(objects: impl IntoIterator<Item = gander::Object<'p>>) -> Vec<&'p str> {
    objects.into_iter().map(gander::Object::name).collect()
}
