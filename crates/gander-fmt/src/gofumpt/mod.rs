//! gofumpt's stricter rules, as of its version 0.10. See <https://github.com/mvdan/gofumpt#added-rules>.
//!
//! Most of them only add or remove line breaks. A rule sees the breaks that earlier ones have left, so their order
//! matters: the top level comes first, then each node before those inside it, but literals and calls after.

mod blocks;
mod comments;
mod decls;
mod exprs;

use gander_syntax::Syntax;
use gander_syntax::ast::*;

use crate::comments::Comment;
use crate::document::Document;

/// The release whose printer gofumpt carries.
const PRINTER_RELEASE: u32 = 26;
/// The language version from which there is `0o`.
const OCTAL_PREFIX_VERSION: u32 = 13;

/// What gofumpt learns from go.mod and from its flags.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Gofumpt {
    /// The N of the module's `go 1.N`.
    pub language: u32,
    /// The module's own imports are not taken for standard ones, even if they have no dot.
    pub module_path: String,
    /// As `-extra`: group parameters of one type, and spell out the results of a bare `return`.
    pub extra_rules: bool,
}

/// What is around a node.
#[derive(Clone, Copy)]
struct Context {
    parent: Syntax,
    /// The type of the innermost function.
    signature: Option<ExprId>,
    block_depth: u32,
    /// Between the keyword and the brace of an `if`, `for` or `switch`.
    in_header: bool,
}

enum Step {
    Enter(Syntax, Context),
    Leave(Syntax),
}

struct Rules<'d, 'a> {
    document: &'d mut Document<'a>,
    options: &'d Gofumpt,
}

pub(crate) fn apply(document: &mut Document, options: &Gofumpt) {
    document.release = document.release.min(PRINTER_RELEASE);
    document.prefixes_octals = options.language >= OCTAL_PREFIX_VERSION;
    let mut rules = Rules { document, options };
    rules.join_lone_imports();
    rules.join_lone_decls();
    rules.separate_long_decls();
    rules.space_comments();
    rules.put_standard_imports_first();
    for index in 0..rules.document.decls.len() as u32 {
        rules.walk(Syntax::Decl(index));
    }
}

impl Rules<'_, '_> {
    fn walk(&mut self, root: Syntax) {
        let mut steps =
            vec![Step::Enter(root, Context { parent: root, signature: None, block_depth: 0, in_header: false })];
        while let Some(step) = steps.pop() {
            match step {
                Step::Leave(node) => self.leave(node),
                Step::Enter(node, context) => {
                    self.enter(node, context);
                    steps.push(Step::Leave(node));
                    let (inner, first) = (self.context_inside(node, context), steps.len());
                    let Document { tree, decls, .. } = &*self.document;
                    node.for_each_child(tree, decls, |child| steps.push(Step::Enter(child, inner)));
                    steps[first..].reverse();
                }
            }
        }
    }

    fn context_inside(&self, node: Syntax, outer: Context) -> Context {
        let mut context = Context { parent: node, signature: self.signature_of(node).or(outer.signature), ..outer };
        match node {
            Syntax::Stmt(stmt) => match self.document.tree[stmt].kind {
                Stmt::Block(_) => (context.block_depth, context.in_header) = (outer.block_depth + 1, false),
                Stmt::If { .. } | Stmt::For { .. } | Stmt::Range { .. } | Stmt::Switch { .. } => {
                    context.in_header = true
                }
                _ => {}
            },
            Syntax::CaseClause(_) | Syntax::CommClause(_) => {
                (context.block_depth, context.in_header) = (outer.block_depth + 1, false);
            }
            _ => {}
        }
        context
    }

    /// The type of a function declaration or literal.
    fn signature_of(&self, node: Syntax) -> Option<ExprId> {
        let Document { tree, decls, .. } = &*self.document;
        match node {
            Syntax::Decl(index) => match decls[index as usize].kind {
                Decl::Func(func) => Some(tree[func].ty),
                _ => None,
            },
            Syntax::Expr(expr) => match tree[expr].kind {
                Expr::FuncLit { ty, .. } => Some(ty),
                _ => None,
            },
            _ => None,
        }
    }

    fn enter(&mut self, node: Syntax, context: Context) {
        match node {
            Syntax::Decl(index) => self.document.decls[index as usize] = self.decl(self.document.decls[index as usize]),
            Syntax::Stmt(stmt) => self.stmt(stmt, context),
            Syntax::Expr(expr) => self.expr(expr, context),
            Syntax::TypeSpec(spec) => self.type_spec(self.document.tree[spec]),
            Syntax::CaseClause(clause) => self.case_clause(self.document.tree[clause], context),
            Syntax::CommClause(clause) => self.keep_error_checks_close(self.document.tree[clause].body),
            _ => {}
        }
    }

    fn leave(&mut self, node: Syntax) {
        self.update_start(node);
        let Syntax::Expr(expr) = node else { return };
        let Node { kind, span, anchor } = self.document.tree[expr];
        match kind {
            Expr::Composite { elements, .. } => self.break_literal_evenly(elements, anchor, span.end - 1),
            Expr::Call { args, .. } => self.break_call_evenly(args, anchor, span.end - 1),
            _ => {}
        }
    }

    fn is_broken(&self, from: u32, to: u32) -> bool {
        self.document.lines.is_broken(from, to)
    }

    fn has_comments(&self, from: u32, to: u32) -> bool {
        !self.document.comments.between(from, to).is_empty()
    }

    /// The start of the first comment in a range, or else its end.
    fn first_comment_or_end(&self, from: u32, to: u32) -> u32 {
        let comments = &self.document.comments;
        comments.between(from, to).first().map_or(to, |group| comments.start(group))
    }

    /// The end of the last comment that starts in a range.
    fn end_of_comments(&self, from: u32, to: u32) -> Option<u32> {
        self.document.comments.between(from, to).last().map(|group| self.document.comments.end(group))
    }

    /// The next comment, if it is on the line of `offset`.
    fn comment_on_line(&self, offset: u32) -> Option<&Comment<'_>> {
        let comments = &self.document.comments;
        let next = &comments.of(comments.groups.get(comments.first_from(offset))?)[0];
        (!self.is_broken(offset, next.start)).then_some(next)
    }

    /// `offset`, or the end of a comment after it on its line.
    fn end_with_comment(&self, offset: u32) -> u32 {
        self.comment_on_line(offset).map_or(offset, Comment::end)
    }
}
