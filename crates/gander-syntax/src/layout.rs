//! What only tools that print or rewrite code need of a file: comments, parentheses that leave no node, and the
//! delimiters that no span or anchor gives away.
//!
//! These are tables beside the nodes, filled if [`Options::layout`](crate::Options::layout) is set. The nodes are the
//! same either way, so the checker cannot tell the difference.

use rustc_hash::FxHashMap;

use crate::ast::{Expr, ExprId, Field, FuncDecl, Node};
use crate::{List, Span, Tree};

/// A comment with its delimiters. A line comment ends before its line feed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Comment {
    pub span: Span,
    /// The next line break will end a statement, as it does in `x++ // comment`.
    pub precedes_semicolon: bool,
}

/// A token, or a pair of brackets, that belongs to a node. Each says by which offset it knows that node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Delimiter {
    /// The parentheses of a receiver, by the anchor of the `FuncDecl`.
    Receiver(u32),
    /// The brackets of type parameters, by the start of a `TypeSpec` or the anchor of a `FuncType`.
    TypeParams(u32),
    /// The parentheses of parameters, by the anchor of the `FuncType`.
    Params(u32),
    /// The parentheses of results, by the anchor of the `FuncType`.
    Results(u32),
    /// The braces of a struct, an interface, a `switch` or a `select`, by its start.
    Braces(u32),
    /// The parentheses of a grouped declaration or of a type assertion, by its anchor.
    Parens(u32),
    /// By the anchor of its node: the `...` of a call or an array, the `<-` of `chan<-`, and the `=` or `:=` of a range clause or
    /// a type guard.
    Operator(u32),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Layout {
    pub comments: Vec<Comment>,
    pub dropped_parens: Vec<(ExprId, Span)>,
    pub delimiters: FxHashMap<Delimiter, Span>,
    /// Those of methods that have several, by anchor.
    pub receivers: FxHashMap<u32, List<Field>>,
}

impl Tree {
    /// The comments in the parsed text, in order. Those of a skipped body go to the tree that it is parsed into.
    pub fn comments(&self) -> &[Comment] {
        self.layout.as_ref().map_or(&[], |layout| &layout.comments)
    }

    /// Parentheses that leave no node, as in `var x (int)` and `&(x)`: what each pair encloses, and its span. Inner
    /// pairs come first.
    pub fn dropped_parens(&self) -> &[(ExprId, Span)] {
        self.layout.as_ref().map_or(&[], |layout| &layout.dropped_parens)
    }

    /// Where a delimiter is, if the node has it. The span of brackets runs from the opening to the closing one.
    pub fn delimiter(&self, delimiter: Delimiter) -> Option<Span> {
        self.layout.as_ref()?.delimiters.get(&delimiter).copied()
    }

    /// Moves, adds or removes a delimiter.
    pub fn set_delimiter(&mut self, delimiter: Delimiter, span: Option<Span>) {
        let delimiters = &mut self.layout.get_or_insert_default().delimiters;
        match span {
            Some(span) => delimiters.insert(delimiter, span),
            None => delimiters.remove(&delimiter),
        };
    }

    /// All that is between the parentheses of a receiver. Only a mistake makes that more or less than one field.
    pub fn receivers<'t>(&'t self, func: &'t FuncDecl) -> &'t [Field] {
        let several = self.layout.as_ref().and_then(|layout| layout.receivers.get(&func.anchor));
        several.map_or(func.receiver.as_slice(), |&list| &self[list])
    }

    /// Gives each of the [dropped parentheses](Tree::dropped_parens) a node, which takes over the id of what it
    /// encloses. The tree is then for printing, and no longer for checking.
    pub fn restore_parens(&mut self) {
        let Some(layout) = &mut self.layout else { return };
        for (id, span) in std::mem::take(&mut layout.dropped_parens) {
            let inner = self.add(self[id]);
            *self.get_mut(id) = Node { kind: Expr::Paren(inner), span, anchor: span.start };
        }
    }
}
