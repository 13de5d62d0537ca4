//! A parsed file, in the form that passes edit and the printer reads.

use gander_syntax::ast::{Decl, Ident, Node};
use gander_syntax::{File, Tree, parse_file};

use crate::Error;
use crate::comments::Comments;
use crate::imports::ImportDecl;
use crate::lines::Lines;

pub(crate) struct Document<'a> {
    pub source: &'a str,
    /// The minor version of the Go release whose printer to imitate.
    pub release: u32,
    /// Whether `0755` is printed as `0o755`.
    pub prefixes_octals: bool,
    /// gofmt counts these as line breaks, even in strings and comments.
    pub has_form_feeds: bool,
    /// Every pair of parentheses has its node here.
    pub tree: Tree,
    pub lines: Lines,
    pub comments: Comments<'a>,
    /// The offset of the keyword `package`.
    pub start: u32,
    pub package: Ident,
    pub imports: Vec<ImportDecl<'a>>,
    /// The declarations after the imports.
    pub decls: Vec<Node<Decl>>,
}

pub(crate) fn parse(source: &[u8], release: u32) -> Result<File, Error> {
    let file = parse_file(source, &gander_syntax::Options { layout: true, gofmt: true, release, ..Default::default() });
    if file.errors.is_empty() { Ok(file) } else { Err(Error::Syntax(file.errors)) }
}

impl<'a> Document<'a> {
    pub fn parse(source: &'a [u8], release: u32) -> Result<Document<'a>, Error> {
        let File { mut tree, package, mut decls, .. } = parse(source, release)?;
        let source = str::from_utf8(source).expect("the parser reports bytes that are not UTF-8");
        tree.restore_parens();
        let lines = Lines::new(source);
        let comments = Comments::new(source, tree.comments());
        let imports: Vec<_> = decls.iter().map_while(|decl| ImportDecl::new(decl, source, &tree, &comments)).collect();
        decls.drain(..imports.len());
        let start = first_token(source, &tree);
        let package = package.expect("the parser reports a missing package clause");
        let has_form_feeds = memchr::memchr(b'\x0c', source.as_bytes()).is_some();
        Ok(Document {
            source,
            release,
            prefixes_octals: false,
            has_form_feeds,
            tree,
            lines,
            comments,
            start,
            package,
            imports,
            decls,
        })
    }
}

fn first_token(source: &str, tree: &Tree) -> u32 {
    let after_blanks = |offset: u32| {
        let rest = source[offset as usize..].trim_start_matches([' ', '\t', '\r', '\n', '\u{feff}']);
        (source.len() - rest.len()) as u32
    };
    let mut offset = after_blanks(0);
    for comment in tree.comments() {
        if comment.span.start != offset {
            break;
        }
        offset = after_blanks(comment.span.end);
    }
    offset
}
