//! Files: their text, lines, tokens and trees.

use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use gander_syntax::{Bodies, LineMap, NodeTable, Options, Span, Token, Tokens, parse_file};
use gander_types::facts::{FileFacts, TypedFile};
use gander_types::{LoneBody, ParsedFile, WorldPackageId};

use super::scope::Scopes;
use super::{Node, Nodes, Package, Program, Walk};
use crate::Position;
use crate::engine::shorten;

/// A file, as part of one [`Package`]. If that was not recorded, the file has syntax but no facts.
#[derive(Clone, Copy)]
pub struct File<'p> {
    pub(super) program: &'p Program,
    pub(super) source: &'p Source,
}

/// What a program keeps of one file.
pub(crate) struct Source {
    pub(super) package: WorldPackageId,
    pub outline: Arc<ParsedFile>,
    facts: FileFacts,
    /// Those that were checked. A file that was not recorded has them parsed when they are needed.
    bodies: OnceLock<Bodies>,
    table: OnceLock<NodeTable>,
    lines: OnceLock<LineMap>,
    pub(super) comments: OnceLock<Vec<Span>>,
    pub(super) scopes: OnceLock<Scopes>,
}

impl Source {
    pub fn without_facts(package: WorldPackageId, outline: Arc<ParsedFile>) -> Self {
        let (facts, bodies, table, lines, comments, scopes) = Default::default();
        Source { package, outline, facts, bodies, table, lines, comments, scopes }
    }

    /// A file whose function bodies are left out for good.
    pub(super) fn of_outline(package: WorldPackageId, outline: Arc<ParsedFile>) -> Self {
        Source { bodies: Bodies::default().into(), ..Source::without_facts(package, outline) }
    }

    pub fn typed(package: WorldPackageId, TypedFile { outline, bodies, facts }: TypedFile) -> Self {
        Source { facts, bodies: bodies.into(), ..Source::without_facts(package, outline) }
    }

    /// A file whose only nodes are those of one function's body.
    pub fn of_body(package: WorldPackageId, LoneBody { file, block, in_bodies }: LoneBody) -> Self {
        let table = NodeTable::of_block(block, in_bodies, &file.outline.syntax, &file.bodies);
        Source { table: table.into(), ..Source::typed(package, file) }
    }

    /// Gives back the room that it was given to grow in.
    pub fn shrink_to_fit(&mut self) {
        self.bodies.get_mut().into_iter().for_each(Bodies::shrink_to_fit);
        self.table.get_mut().into_iter().for_each(NodeTable::shrink_to_fit);
        self.facts.entities.shrink_to_fit();
        self.facts.visible.shrink_to_fit();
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
        Package { program: self.program, id: self.source.package }
    }

    /// The source under a span.
    pub fn text_of(self, span: Span) -> Cow<'p, str> {
        String::from_utf8_lossy(self.text().get(span.range()).unwrap_or_default())
    }

    /// The minor number of the language version in effect: that of its `//go:build` line, or else of its module.
    pub fn go_version(self) -> u32 {
        self.source.outline.version()
    }

    /// The minor number of the oldest Go release that its `//go:build` line admits, if that names one.
    pub fn constrained_version(self) -> Option<u32> {
        self.source.outline.syntax.go_version
    }

    /// Whether its name ends in `_test.go`.
    pub fn is_test(self) -> bool {
        crate::engine::is_test(&self.source.outline)
    }

    /// Whether it says that a program wrote it. See <https://go.dev/s/generatedcode>.
    pub fn is_generated(self) -> bool {
        self.is_from_cgo() || crate::text::is_generated(self.text())
    }

    /// Whether it is what cgo made of the package. Line directives lead from it to the user's files.
    pub fn is_from_cgo(self) -> bool {
        self.source.outline.options.cgo_generated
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
        Position { path: shorten(self.path(), self.program.engine.graph.dir()), line: Some(line), column: Some(column) }
    }

    /// The same, after `//line` directives.
    pub fn adjusted_position(self, offset: u32) -> Position {
        let gander_syntax::Position { file, line, column } = self.lines().exact_position(offset);
        let path = file.map_or_else(|| self.position(0).path, String::from);
        Position { path, line: Some(line), column: Some(column).filter(|&column| column > 0) }
    }

    /// The tokens, with comments and with the semicolons that Go inserts.
    pub fn tokens(self) -> impl Iterator<Item = Token> {
        Tokens::new(self.text(), &self.source.outline.options).with_comments()
    }

    /// The parser's errors, as it met them. For a checked file, [`Program::diagnostics`] has the compiler's selection.
    pub fn syntax_errors(self) -> impl Iterator<Item = (Span, String)> {
        // Recovery can run past the end of a body, so a file with a malformed one is parsed again in one piece.
        let whole = || parse_file(self.text(), &Options { skip_bodies: false, ..self.source.outline.options }).errors;
        let errors = if self.bodies().malformed { whole() } else { self.outline().errors.clone() };
        let path = self.position(0).path;
        errors.into_iter().map(move |error| (error.span, error.full_message(&path, self.lines())))
    }

    /// The name in the package clause.
    pub fn package_name(self) -> Option<Node<'p>> {
        self.roots().first().filter(|node| node.name().is_some())
    }

    /// The top-level declarations, imports included.
    pub fn declarations(self) -> impl Iterator<Item = Node<'p>> {
        self.roots().skip(self.package_name().is_some().into()).iter()
    }

    /// Visits every node in source order, each before its children.
    pub fn walk(self) -> Walk<'p> {
        self.roots().walk()
    }

    /// Every node, each after its parent but not in source order. This is quicker than [`Self::walk`].
    pub fn nodes(self) -> impl Iterator<Item = Node<'p>> {
        (0..self.table().entries().len() as u32).map(move |number| self.node(number))
    }

    /// The nodes that cover `span`, outermost first. For a cursor, pass [`Span::at`]. Where two nodes touch
    /// there, the one that starts wins.
    pub fn enclosing(self, span: Span) -> Vec<Node<'p>> {
        let covering = |nodes: Nodes<'p>| {
            let last = nodes.take(nodes.partition_point(|node| node.span().start <= span.start)).last();
            last.filter(|node| span.end <= node.span().end)
        };
        std::iter::successors(covering(self.roots()), |node| covering(node.children())).collect()
    }

    /// The innermost node at a cursor.
    pub fn node_at(self, offset: u32) -> Option<Node<'p>> {
        self.enclosing(Span::at(offset)).pop()
    }

    pub(crate) fn roots(self) -> Nodes<'p> {
        Nodes::new(self, self.table().roots())
    }

    pub(crate) fn parsed(self) -> &'p Arc<ParsedFile> {
        &self.source.outline
    }

    pub(crate) fn shared_path(self) -> &'p Arc<Path> {
        &self.source.outline.path
    }

    #[inline]
    pub(crate) fn node(self, number: u32) -> Node<'p> {
        Node { file: self, number }
    }

    #[inline]
    pub(super) fn outline(self) -> &'p gander_syntax::File {
        &self.source.outline.syntax
    }

    #[inline]
    pub(super) fn bodies(self) -> &'p Bodies {
        let parse = || Bodies::parse(self.text(), self.outline().skipped_bodies(), &self.source.outline.options);
        self.source.bodies.get_or_init(parse)
    }

    #[inline]
    pub(crate) fn table(self) -> &'p NodeTable {
        self.source.table.get_or_init(|| NodeTable::of_file(self.outline(), self.bodies()))
    }

    #[inline]
    pub(super) fn facts(self) -> &'p FileFacts {
        &self.source.facts
    }

    fn lines(self) -> &'p LineMap {
        self.source.lines.get_or_init(|| LineMap::new(self.text(), &self.outline().line_directives))
    }
}

impl Eq for File<'_> {}

impl PartialEq for File<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.source, other.source)
    }
}

impl Hash for File<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.source, state);
    }
}

impl fmt::Debug for File<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path().fmt(f)
    }
}
