//! Comments that are prose start with a blank.

use gander_syntax::Tree;
use gander_syntax::ast::{Body, Decl, Expr, Stmt, StmtId};

use super::Rules;
use crate::comments::{Comment, Group};
use crate::document;

impl Rules<'_, '_> {
    pub(super) fn space_comments(&mut self) {
        let lacks_blank = |comment: &Comment| !comment.text[2..].starts_with(char::is_whitespace);
        for index in 0..self.document.comments.groups.len() {
            let group = &self.document.comments.groups[index];
            if self.document.comments.of(group).iter().any(lacks_blank) && self.is_prose(group) {
                for comment in self.document.comments.of_mut(index).iter_mut().filter(|comment| lacks_blank(comment)) {
                    comment.text.to_mut().insert(2, ' ');
                }
            }
        }
    }

    fn is_prose(&self, group: &Group) -> bool {
        let is_prose = |comment: &Comment| {
            let Some(body) = comment.text.strip_prefix("//") else { return false };
            // `//usr/bin/env go run`
            let is_shebang = !body.starts_with(' ') && body.contains("/bin/") && !self.is_broken(0, comment.start);
            body.starts_with(|c: char| c.is_alphanumeric() || c.is_whitespace()) && !is_directive(body) && !is_shebang
        };
        let comments = &self.document.comments;
        comments.of(group).iter().all(is_prose) && !is_code(&comments.plain_text(group))
    }

    pub(super) fn has_directive(&self, group: &Group) -> bool {
        self.document.comments.of(group).iter().any(|comment| comment.text.strip_prefix("//").is_some_and(is_directive))
    }
}

/// gofumpt knows those of more tools than gofmt does.
fn is_directive(body: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    let starts_with_word = |word: &&str| {
        body.strip_prefix(word).is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_'))
    };
    body.split_once(':').is_some_and(|(tool, rest)| {
        !tool.is_empty() && tool.chars().all(|c| is_plain(c) || c == '-') && rest.starts_with(is_plain)
    }) || ["export ", "extern ", "line "].iter().any(|prefix| body.starts_with(prefix))
        || ["noinspection", "nolint", "#nosec", "NOSONAR", "sys", "sysnb"].iter().any(starts_with_word)
}

/// Whether a text is statements, and more than words that happen to parse.
fn is_code(text: &str) -> bool {
    let source = format!("package p\nfunc _() {{\n{text}}}\n");
    let Ok(file) = document::parse(source.as_bytes(), super::PRINTER_RELEASE) else { return false };
    let tree = &file.tree;
    if let Decl::Func(func) = file.decls[0].kind
        && let Body::Parsed(body) = tree[func].body
        && let Stmt::Block(stmts) = tree[body].kind
    {
        return !tree[stmts].iter().all(|&stmt| is_mere_words(tree, stmt));
    }
    false
}

/// `TODO: example.com`
fn is_mere_words(tree: &Tree, mut stmt: StmtId) -> bool {
    while let Stmt::Labeled { stmt: inner, .. } = tree[stmt].kind {
        stmt = inner;
    }
    let Stmt::Expr(mut expr) = tree[stmt].kind else { return matches!(tree[stmt].kind, Stmt::Empty) };
    while let Expr::Selector { base, .. } = tree[expr].kind {
        expr = base;
    }
    matches!(tree[expr].kind, Expr::Name(_))
}
