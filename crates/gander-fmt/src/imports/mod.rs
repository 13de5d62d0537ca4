//! Import declarations, in a form in which specs can move.
//!
//! A spec that moves takes the offsets of its new place, and so do its comments. The printer then finds the line
//! breaks and the comments of that place.

mod organize;
mod sort;

use std::borrow::Cow;

use gander_syntax::ast::{self, Decl, Node};
use gander_syntax::{Delimiter, Span, Tree, is_printable, quote, unquote};

pub use self::organize::{ImportChange, ImportSpec};
pub(crate) use self::sort::sort;
use crate::comments::Comments;

pub(crate) struct ImportDecl<'a> {
    /// The offset of the keyword.
    pub start: u32,
    /// The offsets of the parentheses. A pass that adds them may leave the second to follow the last spec.
    pub open: Option<u32>,
    pub close: Option<u32>,
    pub specs: Vec<Import<'a>>,
}

#[derive(Clone)]
pub(crate) struct Import<'a> {
    pub name: Option<&'a str>,
    pub path: Cow<'a, str>,
    /// The path as it is printed.
    pub literal: Cow<'a, str>,
    pub comment: Option<LineComment>,
    pub span: Span,
    pub path_start: u32,
    /// Its span is that of another spec, and does not match its text.
    pub has_moved: bool,
}

/// The comment at the end of the line of a spec.
#[derive(Clone)]
pub(crate) struct LineComment {
    pub text: String,
    pub span: Span,
}

impl<'a> ImportDecl<'a> {
    /// Gives nothing for any other kind of declaration.
    pub fn new(decl: &Node<Decl>, source: &'a str, tree: &Tree, comments: &Comments) -> Option<ImportDecl<'a>> {
        let Decl::Import(specs) = decl.kind else { return None };
        let specs = tree[specs].iter().filter_map(|spec| Import::new(spec, source, tree, comments)).collect();
        let (open, close) =
            tree.delimiter(Delimiter::Parens(decl.anchor)).map(|span| (span.start, span.end - 1)).unzip();
        Some(ImportDecl { start: decl.span.start, open, close, specs })
    }

    pub fn end(&self) -> u32 {
        self.close.map(|close| close + 1).or(self.specs.last().map(|last| last.span.end)).unwrap_or(self.start)
    }

    pub fn imports_c(&self) -> bool {
        self.specs.iter().any(|import| import.path == "C")
    }
}

impl<'a> Import<'a> {
    fn new(spec: &ast::ImportSpec, source: &'a str, tree: &Tree, comments: &Comments) -> Option<Import<'a>> {
        let span = tree[spec.path?].span;
        let written = &source[span.range()];
        let path = match unquote(written.as_bytes()) {
            Cow::Borrowed(bytes) => String::from_utf8_lossy(bytes),
            Cow::Owned(bytes) => String::from_utf8_lossy(&bytes).into_owned().into(),
        };
        let is_plain = written.starts_with('"') && written.len() == path.len() + 2;
        let literal = if is_plain || !is_valid(&path) { written.into() } else { quote(path.as_bytes()).into() };
        let comment = comments.trailing(span.end).and_then(|start| comments.groups.get(comments.first_from(start)));
        Some(Import {
            name: spec.name.map(|name| name.name.as_str()),
            path,
            literal,
            comment: comment.map(|group| LineComment {
                text: comments.plain_text(group),
                span: Span::new(comments.start(group), comments.end(group)),
            }),
            span: spec.span,
            path_start: span.start,
            has_moved: false,
        })
    }

    pub fn move_to(&mut self, span: Span) {
        (self.span, self.path_start, self.has_moved) = (span, span.start, true);
    }
}

/// Spec: <https://go.dev/ref/spec#Import_declarations>
fn is_valid(path: &str) -> bool {
    let is_allowed = |c: char| is_printable(c, u32::MAX) && !" !\"#$%&'()*,:;<=>?[\\]^`{|}\u{fffd}".contains(c);
    !path.is_empty() && path.chars().all(is_allowed)
}
