//! Parsing a file, whole or as an outline and separate function bodies.

use std::cell::Cell;

use crate::ast::{Decl, Ident, Node, StmtId};
use crate::parser::Parser;
use crate::{LineDirective, Linkname, Span, SyntaxError, Tree};

/// The size in bytes of the largest file that is parsed.
pub const MAX_FILE_SIZE: usize = 1 << 30;

/// How many levels of blocks, brackets, unary operators and types may enclose each other.
pub const MAX_NESTING: u32 = 10_000;

/// What the compiler's flags and environment would say about a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Options {
    /// Leave the bodies of top-level functions to [`parse_body`]. A body is still parsed if it has directives, and
    /// all are if the rest of the file has an error.
    pub skip_bodies: bool,
    /// Keep what it takes to print the file again: [`Tree::comments`], [`Tree::dropped_parens`] and
    /// [`Tree::delimiter`].
    pub layout: bool,
    /// Accept and reject the files that gofmt does, whose parser is not the compiler's. It looks at neither labels nor
    /// directives, and a few other mistakes are errors of syntax in only one of the two. The tag
    /// `v := x.(type)` is then a `KeyValue`.
    pub gofmt: bool,
    /// The minor version of the Go release to imitate. From 27, methods have type parameters and Unicode is 17.
    pub release: u32,
    /// The file is in the standard library, which has its own rules for directives.
    pub std: bool,
    /// The file is in one of the runtime's packages, which may use more directives.
    pub runtime: bool,
    /// The file was written by cgo, and may use `//go:cgo_` directives.
    pub cgo_generated: bool,
    /// `GOARCH` is `wasm`. Elsewhere `//go:wasmimport` and `//go:wasmexport` apply to nothing.
    pub wasm: bool,
    /// `GOOS` is `aix`, which has its own form of library names in `//go:cgo_import_dynamic`.
    pub aix: bool,
    /// Aliases may have type parameters, which from Go 1.23 to 1.25 is up to an experiment.
    pub generic_aliases: bool,
    /// An experiment allows ranging over functions at any language version.
    pub range_func: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            skip_bodies: false,
            layout: false,
            gofmt: false,
            release: 26,
            std: false,
            runtime: false,
            cgo_generated: false,
            wasm: false,
            aix: false,
            generic_aliases: true,
            range_func: false,
        }
    }
}

/// A parsed source file.
#[derive(Clone, Debug, Default)]
pub struct File {
    pub tree: Tree,
    pub package: Option<Ident>,
    pub decls: Vec<Node<Decl>>,
    /// In the order found. The compiler prints only the first `syntax error` of a run on one line, and sorts them.
    pub errors: Vec<SyntaxError>,
    /// There is an error up to the end of the package clause. The compiler then reports nothing more about this file
    /// or those after it. The tree has the rest of the file all the same.
    pub broken_package_clause: bool,
    /// `//go:` directives on a declaration that they do not suit. The compiler reports these only once the package
    /// has passed type checking.
    pub misplaced_directives: Vec<SyntaxError>,
    /// The lowest minor version of Go that satisfies the `//go:build` line.
    pub go_version: Option<u32>,
    pub linknames: Vec<Linkname>,
    pub line_directives: Vec<LineDirective>,
}

/// Memory that a thread keeps from one parse to the next.
#[derive(Default)]
struct Workspace {
    /// A file's tree grows here and is then copied, which is quicker and tighter than growing a new one.
    tree: Tree,
    open_lists: Tree,
}

/// A larger file gets a tree of its own, rather than have two at once.
const LARGEST_COPIED_FILE: usize = 256 << 10;
/// That starts out large enough for a table. Room that is never written to costs next to nothing.
const BYTES_PER_EXPRESSION: usize = 5;
const LARGEST_RESERVATION: usize = 4 << 20;

fn with_workspace<R>(work: impl FnOnce(&mut Workspace) -> R) -> R {
    thread_local!(static WORKSPACE: Cell<Option<Box<Workspace>>> = const { Cell::new(None) });
    let mut workspace = WORKSPACE.take().unwrap_or_default();
    let result = work(&mut workspace);
    WORKSPACE.set(Some(workspace));
    result
}

/// Parses a source file. Any bytes give a tree.
pub fn parse_file(source: &[u8], options: &Options) -> File {
    if source.len() > MAX_FILE_SIZE {
        let message = format!("file is too large: the limit is {} MiB", MAX_FILE_SIZE >> 20);
        return File { errors: vec![SyntaxError::limit(Span::at(0), message)], ..File::default() };
    }
    let file = with_workspace(|Workspace { tree, open_lists }| {
        if source.len() <= LARGEST_COPIED_FILE {
            tree.clear();
            let file = Parser::run(source, 0, options, tree, open_lists, Parser::file);
            let layout = tree.layout.take();
            return File { tree: tree.clone().with_layout(layout), ..file };
        }
        let mut tree = Tree::with_room_for(source.len().min(LARGEST_RESERVATION) / BYTES_PER_EXPRESSION);
        let file = Parser::run(source, 0, options, &mut tree, open_lists, Parser::file);
        tree.shrink_to_fit();
        File { tree, ..file }
    });
    if options.skip_bodies && !file.errors.is_empty() {
        // Recovery from an error can run into a body, or out of one.
        return parse_file(source, &Options { skip_bodies: false, ..*options });
    }
    file
}

/// Parses a [`Body::Skipped`](crate::ast::Body::Skipped) and adds it to `tree`. Returns the block and
/// whether it is free of errors. To learn the errors, parse the file without skipping.
pub fn parse_body(source: &[u8], span: Span, options: &Options, tree: &mut Tree) -> (StmtId, bool) {
    /// Keeps the scanner on its fast path up to the last brace, yet stops recovery from reading the whole file.
    const MARGIN: usize = 32;
    let source = &source[..source.len().min(span.end as usize + MARGIN)];
    with_workspace(|workspace| {
        Parser::run(source, span.start, options, tree, &mut workspace.open_lists, |parser| parser.lone_body(span))
    })
}
