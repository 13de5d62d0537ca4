//! Files: their text, lines, tokens and trees.

use std::fmt;
use std::path::Path;
use std::sync::{Arc, LazyLock, OnceLock};

use gander_syntax::{LineMap, Options, Span, Syntax, Token, Tokens, parse_file};
use gander_types::ParsedFile;
use gander_types::facts::FileFacts;

use super::{Node, Package, Program, Walk};
use crate::Position;
use crate::engine::shorten;

/// A file, as part of one [`Package`]. If that was not recorded, the file has syntax but no facts.
#[derive(Clone, Copy)]
pub struct File<'p> {
    pub(super) package: Package<'p>,
    pub(super) source: &'p Source,
}

/// What a program keeps of one file.
pub(super) struct Source {
    outline: Arc<ParsedFile>,
    pub facts: LazyLock<FileFacts, Box<dyn FnOnce() -> FileFacts + Send>>,
    syntax: OnceLock<gander_syntax::File>,
    lines: OnceLock<LineMap>,
    pub comments: OnceLock<Vec<Span>>,
}

impl Source {
    pub fn new(outline: Arc<ParsedFile>, mut facts: FileFacts) -> Self {
        let file = outline.clone();
        let sorted = Box::new(move || {
            facts.sort(&file.text);
            facts
        });
        let (syntax, lines, comments) = Default::default();
        Source { outline, facts: LazyLock::new(sorted), syntax, lines, comments }
    }
}

impl<'p> File<'p> {
    /// Absolute.
    pub fn path(self) -> &'p Path {
        &self.source.outline.path
    }

    /// The text that was checked. A broken file may not be UTF-8.
    pub fn text(self) -> &'p [u8] {
        &self.source.outline.text
    }

    pub fn package(self) -> Package<'p> {
        self.package
    }

    /// The line and column of an offset. Both count from one, and the column counts bytes.
    /// `//line` directives do not apply.
    pub fn line_column(self, offset: u32) -> (u32, u32) {
        let position = self.lines().physical(offset);
        (position.line, position.column)
    }

    /// The inverse of [`Self::line_column`], for a place that the file has.
    pub fn offset(self, line: u32, column: u32) -> Option<u32> {
        let offset = self.lines().offset(line, column)?;
        (offset as usize <= self.text().len() && self.line_column(offset).0 == line).then_some(offset)
    }

    /// An offset as `path:line:column`, for people to read.
    pub fn position(self, offset: u32) -> Position {
        let (line, column) = self.line_column(offset);
        Position {
            path: shorten(self.path(), self.program().engine.graph.dir()),
            line: Some(line),
            column: Some(column),
        }
    }

    /// The tokens, with comments and with the semicolons that Go inserts.
    pub fn tokens(self) -> impl Iterator<Item = Token> {
        Tokens::new(self.text(), &self.source.outline.options).with_comments()
    }

    /// The parser's errors, as it met them. For a checked file, [`Program::diagnostics`] has the compiler's selection.
    pub fn syntax_errors(self) -> impl Iterator<Item = (Span, String)> {
        let path = self.position(0).path;
        self.syntax().errors.iter().map(move |error| (error.span, error.full_message(&path, self.lines())))
    }

    /// The name in the package clause.
    pub fn package_name(self) -> Option<Node<'p>> {
        self.syntax().package.map(|name| self.node(Syntax::Ident(name)))
    }

    /// The top-level declarations, imports included.
    pub fn declarations(self) -> impl Iterator<Item = Node<'p>> {
        self.syntax().decls.iter().map(move |decl| self.node(Syntax::Decl(decl)))
    }

    /// Visits every node in source order, each before its children.
    pub fn walk(self) -> Walk<'p> {
        Walk { file: self, nodes: self.syntax().walk() }
    }

    /// The nodes that cover `span`, outermost first. For a cursor, pass [`Span::at`]. Where two nodes touch
    /// there, the one that starts wins.
    pub fn enclosing(self, span: Span) -> Vec<Node<'p>> {
        let covering = |nodes: Vec<Node<'p>>| {
            let covers = |node: &Node| node.span().start <= span.start && span.end <= node.span().end;
            // The type of a declared function starts at `func`, and so covers the receiver and the name too.
            nodes.into_iter().filter(covers).max_by_key(|node| node.span().start)
        };
        let top = covering(self.package_name().into_iter().chain(self.declarations()).collect());
        std::iter::successors(top, |node| covering(node.children())).collect()
    }

    /// The innermost node at a cursor.
    pub fn node_at(self, offset: u32) -> Option<Node<'p>> {
        self.enclosing(Span::at(offset)).pop()
    }

    pub(super) fn program(self) -> &'p Program {
        self.package.program
    }

    pub(super) fn node(self, syntax: Syntax<'p>) -> Node<'p> {
        Node { file: self, syntax }
    }

    pub(super) fn syntax(self) -> &'p gander_syntax::File {
        let options = Options { skip_bodies: false, ..self.source.outline.options };
        self.source.syntax.get_or_init(|| parse_file(self.text(), &options))
    }

    fn lines(self) -> &'p LineMap {
        self.source.lines.get_or_init(|| LineMap::new(self.text(), &[]))
    }
}

impl Eq for File<'_> {}

impl PartialEq for File<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.source, other.source)
    }
}

impl fmt::Debug for File<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path().fmt(f)
    }
}
