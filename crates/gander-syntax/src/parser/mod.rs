//! Tokens to a tree, by recursive descent with one token of lookahead.
//!
//! After an error the parser skips exactly the tokens that the compiler skips, so that later errors are the same too.
//! That is why some productions accept more than the grammar does and complain afterwards.
//!
//! Chains (of operators, suffixes, `else if`s and labels) are read in loops. Every cycle of calls passes through
//! [`Parser::nested`], which limits the depth and provides the stack.

mod decl;
mod expr;
mod gofmt;
mod header;
mod params;
mod recovery;
mod stmt;
mod types;

use std::marker::PhantomData;
use std::mem;

use crate::ast::*;
use crate::directive::Target;
use crate::layout::Layout;
use crate::scanner::Scanner;
use crate::tree::Stored;
use crate::{Delimiter, List, MAX_NESTING, Options, Span, Symbol, TokenKind, Tree};

pub(crate) struct Parser<'a> {
    scanner: Scanner<'a>,
    tree: Tree,
    /// The items of lists that are still being read, as one stack for each kind. A finished list moves to the tree.
    open_lists: Tree,
    depth: u32,
    /// Directly in the header of an `if`, `for` or `switch`, where the brace of `T {` opens the block.
    in_header: bool,
    /// Of the innermost function, if there is one.
    function: Option<Branches>,
}

/// Enough about a function body to tell that its branches are right without looking at them again.
#[derive(Clone, Copy, Default)]
struct Branches {
    can_break: bool,
    can_continue: bool,
    need_checking: bool,
}

/// Where a list starts on its stack.
struct OpenList<T>(usize, PhantomData<T>);

/// The stack is looked at once in this many levels of nesting.
const STACK_CHECK_INTERVAL: u32 = 16;
const _: () = assert!(MAX_NESTING.is_multiple_of(STACK_CHECK_INTERVAL));

/// Runs `work` with enough stack to get to the next call of this, even in an unoptimized build.
pub(crate) fn with_stack<R>(work: impl FnOnce() -> R) -> R {
    stacker::maybe_grow(256 << 10, 4 << 20, work)
}

impl<'a> Parser<'a> {
    /// Reads one `production` from `start` into `tree`.
    pub fn run<R>(
        source: &'a [u8],
        start: u32,
        options: &Options,
        tree: &mut Tree,
        open_lists: &mut Tree,
        production: impl FnOnce(&mut Self) -> R,
    ) -> R {
        let mut parser = Parser {
            scanner: Scanner::new(source, start, options),
            tree: mem::take(tree),
            open_lists: mem::take(open_lists),
            depth: 0,
            in_header: false,
            function: None,
        };
        parser.bump();
        let result = production(&mut parser);
        if let Some(comments) = parser.scanner.comments.take() {
            parser.layout().comments.extend(comments);
        }
        (*tree, *open_lists) = (parser.tree, parser.open_lists);
        result
    }

    // Tokens.

    #[inline(always)]
    fn token(&self) -> TokenKind {
        self.scanner.token
    }

    #[inline(always)]
    fn at(&self, token: TokenKind) -> bool {
        self.scanner.token == token
    }

    /// The offset of the token.
    #[inline(always)]
    fn start(&self) -> u32 {
        self.scanner.start
    }

    /// Passes the token, and returns its offset.
    #[inline(always)]
    fn bump(&mut self) -> u32 {
        let start = self.start();
        self.scanner.next();
        start
    }

    #[inline(always)]
    fn eat(&mut self, token: TokenKind) -> bool {
        let found = self.at(token);
        if found {
            self.bump();
        }
        found
    }

    #[inline(always)]
    fn expect(&mut self, token: TokenKind) {
        if !self.eat(token) {
            self.missing_token(token);
        }
    }

    #[inline(always)]
    fn ident(&mut self) -> Ident {
        if !self.at(TokenKind::Name) {
            return self.missing_ident();
        }
        Ident { name: self.scanner.name, start: self.bump() }
    }

    /// Stands in for a name that is not there.
    fn blank_ident(&self, offset: u32) -> Ident {
        Ident { name: Symbol::BLANK, start: offset.min(self.scanner.source.len() as u32 - 1) }
    }

    /// Reads items up to and including `close`, and returns the offset of that. The last separator is optional.
    /// `item` returns whether another may follow.
    #[inline(always)]
    fn delimited(
        &mut self,
        what: &str,
        separator: TokenKind,
        close: TokenKind,
        mut item: impl FnMut(&mut Self) -> bool,
    ) -> u32 {
        let mut more = true;
        while more && !self.at(close) && !self.at(TokenKind::Eof) {
            more = item(self);
            if !self.eat(separator) && !self.at(close) && !self.missing_separator(what, separator, close) {
                return self.start();
            }
        }
        let end = self.start();
        self.expect(close);
        end
    }

    // Nodes.

    /// From `start` to the end of the last token that was passed.
    #[inline(always)]
    fn span_from(&self, start: u32) -> Span {
        Span::new(start, self.scanner.previous_end.max(start))
    }

    #[inline(always)]
    fn node<T>(&self, kind: T, start: u32, anchor: u32) -> Node<T> {
        Node { kind, span: self.span_from(start), anchor }
    }

    #[inline(always)]
    fn add_expr(&mut self, kind: Expr, start: u32, anchor: u32) -> ExprId {
        self.tree.add(self.node(kind, start, anchor))
    }

    #[inline(always)]
    fn add_stmt(&mut self, kind: Stmt, start: u32, anchor: u32) -> StmtId {
        self.tree.add(self.node(kind, start, anchor))
    }

    /// For a name that was the last token.
    #[inline(always)]
    fn add_name(&mut self, ident: Ident) -> ExprId {
        self.add_expr(Expr::Name(ident.name), ident.start, ident.start)
    }

    /// For a name that turned out to be an expression only later.
    fn add_earlier_name(&mut self, ident: Ident) -> ExprId {
        self.tree.add(Node { kind: Expr::Name(ident.name), span: ident.span(), anchor: ident.start })
    }

    #[cold]
    fn add_bad(&mut self, offset: u32) -> ExprId {
        self.tree.add(Node { kind: Expr::Bad, span: Span::at(offset), anchor: offset })
    }

    #[inline(always)]
    fn open<T: Stored>(&self) -> OpenList<T> {
        OpenList(T::all(&self.open_lists).len(), PhantomData)
    }

    /// Adds to the innermost open list of this kind.
    #[inline(always)]
    fn push<T: Stored>(&mut self, item: T) {
        T::all_mut(&mut self.open_lists).push(item);
    }

    #[inline(always)]
    fn close<T: Stored>(&mut self, OpenList(first, _): OpenList<T>) -> List<T> {
        let stack = T::all_mut(&mut self.open_lists);
        let list = self.tree.add_list(&stack[first..]);
        stack.truncate(first);
        list
    }

    // Layout.

    fn layout(&mut self) -> &mut Layout {
        self.tree.layout.get_or_insert_default()
    }

    /// Notes a delimiter that runs from `start` to the last token that was passed.
    #[inline(always)]
    fn note(&mut self, delimiter: Delimiter, start: u32) {
        if self.scanner.options.layout {
            self.note_at(delimiter, self.span_from(start));
        }
    }

    #[cold]
    #[inline(never)]
    fn note_at(&mut self, delimiter: Delimiter, span: Span) {
        if self.scanner.options.layout {
            self.layout().delimiters.insert(delimiter, span);
        }
    }

    /// Notes parentheses around `inner` that leave no node.
    #[cold]
    fn note_parens(&mut self, inner: ExprId, span: Span) {
        if self.scanner.options.layout {
            self.layout().dropped_parens.push((inner, span));
        }
    }

    /// The expression inside any parentheses, where the compiler forgets those.
    #[inline(always)]
    fn drop_parens(&mut self, expr: ExprId) -> ExprId {
        let inner = self.tree.unparen(expr);
        if inner != expr {
            let mut spans = Vec::new();
            let mut outer = expr;
            while let Node { kind: Expr::Paren(next), span, .. } = self.tree[outer] {
                spans.push(span);
                outer = next;
            }
            spans.into_iter().rev().for_each(|span| self.note_parens(inner, span));
        }
        inner
    }

    // Nesting.

    /// Reads something one level deeper.
    #[inline(always)]
    fn nested<R>(&mut self, production: impl FnOnce(&mut Self) -> R) -> R {
        self.depth += 1;
        let result = if self.depth > 1 && self.depth % STACK_CHECK_INTERVAL == 1 {
            self.nested_with_checks(production)
        } else {
            production(self)
        };
        self.depth -= 1;
        result
    }

    #[cold]
    #[inline(never)]
    fn nested_with_checks<R>(&mut self, production: impl FnOnce(&mut Self) -> R) -> R {
        if self.depth > MAX_NESTING {
            let message = format!("nesting is too deep: the limit is {MAX_NESTING} levels");
            self.scanner.errors.in_text += 1;
            self.scanner.errors.push(crate::SyntaxError::limit(self.scanner.span(), message));
            self.scanner.errors.closed = true;
            self.scanner.jump_to_end();
        }
        with_stack(|| production(self))
    }

    /// Reads something between brackets of any kind, where a brace cannot end a header.
    #[inline(always)]
    fn enclosed<R>(&mut self, production: impl FnOnce(&mut Self) -> R) -> R {
        let in_header = mem::replace(&mut self.in_header, false);
        let result = self.nested(production);
        self.in_header = in_header;
        result
    }

    // Directives. They must be dealt with before the token that ends a construct is passed, since passing it also
    // reads the comments of the next one.

    #[inline(always)]
    fn take_directives(&mut self, target: Target) -> List<Directive> {
        if !self.scanner.directives.any_waiting() {
            return List::EMPTY;
        }
        self.tree.add_list(&self.scanner.directives.take(target))
    }

    #[inline(always)]
    fn reject_directives(&mut self) {
        if self.scanner.directives.any_waiting() {
            self.scanner.directives.reject(&mut self.scanner.errors);
        }
    }
}
