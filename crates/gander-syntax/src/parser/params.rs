//! Signatures and lists of parameters. Spec: <https://go.dev/ref/spec#Function_types>
//!
//! A lone name is a type in `(a, b)` and a parameter in `(a, b int)`. So a list is read first and understood after.

use smallvec::SmallVec;

use super::Parser;
use super::recovery::punctuation_at;
use crate::TokenKind::{self, *};
use crate::ast::*;
use crate::{Delimiter, List, Span};

/// The kinds of list.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Params {
    /// Parameters, of which the last may be variadic.
    Input,
    /// Results or a receiver.
    Plain,
    /// Type parameters.
    Types,
    /// Brackets after a name in an interface.
    TypesOrArgs,
}

impl Params {
    fn close(self) -> TokenKind {
        match self {
            Params::Input | Params::Plain => RightParen,
            Params::Types | Params::TypesOrArgs => RightBracket,
        }
    }
}

/// An entry of a list as it was written: a name, a type or both.
#[derive(Clone, Copy, Default)]
pub(super) struct Param {
    pub name: Option<Ident>,
    pub ty: Option<ExprId>,
}

impl Parser<'_> {
    /// `[ TypeParameters ] Parameters [ Result ]`. Returns the type parameters, and a function type from `start`.
    /// `not_generic` names the construct if it may have no type parameters.
    pub(super) fn signature(&mut self, start: u32, not_generic: Option<&str>) -> (List<Field>, ExprId) {
        let anchor = self.start();
        let mut type_params = List::EMPTY;
        if self.eat(LeftBracket) {
            if let Some(what) = not_generic {
                self.syntax_error_at(punctuation_at(anchor), &format!("{what} must have no type parameters"));
            }
            if self.at(RightBracket) {
                self.syntax_error("empty type parameter list");
            }
            type_params = self.params(Params::Types);
            self.note(Delimiter::TypeParams(anchor), anchor);
        }
        let paren = self.start();
        self.expect(LeftParen);
        let params = self.params(Params::Input);
        self.note(Delimiter::Params(anchor), paren);
        let results = if self.at(LeftParen) {
            let paren = self.bump();
            let results = self.params(Params::Plain);
            self.note(Delimiter::Results(anchor), paren);
            results
        } else {
            self.optional_type().map_or(List::EMPTY, |ty| self.tree.add_list(&[Field { name: None, ty, tag: None }]))
        };
        (type_params, self.add_expr(Expr::FuncType { params, results }, start, anchor))
    }

    /// After the opening bracket.
    #[inline]
    pub(super) fn params(&mut self, kind: Params) -> List<Field> {
        if self.eat(kind.close()) { List::EMPTY } else { self.params_from(Param::default(), kind) }
    }

    /// `first` is what has been read of the first entry.
    pub(super) fn params_from(&mut self, mut first: Param, kind: Params) -> List<Field> {
        let mut list = SmallVec::<[Param; 16]>::new();
        if first.ty.is_some() && self.at(kind.close()) {
            list.push(first);
        }
        let end = self.delimited("parameter list", Comma, kind.close(), |parser| {
            match std::mem::take(&mut first) {
                whole @ Param { ty: Some(_), .. } => list.push(whole),
                Param { name, .. } => list.extend(parser.param(name, kind)),
            }
            true
        });
        if kind != Params::Types && list.iter().all(|param| param.name.is_none() || param.ty.is_none()) {
            for param in &mut list {
                param.ty = param.name.take().map(|name| self.add_earlier_name(name)).or(param.ty);
            }
        } else {
            self.complete_named(&mut list, kind, end);
        }
        self.check_variadic(&mut list, kind);
        let fields = self.open();
        for &Param { name, ty } in &list {
            self.push(Field { name, ty: ty.expect("every parameter has been given a type"), tag: None });
        }
        self.close(fields)
    }

    /// `[ identifier ] [ "..." ] Type`, or a lone name. Between square brackets the type may be a union.
    fn param(&mut self, name: Option<Ident>, kind: Params) -> Option<Param> {
        let in_brackets = kind.close() == RightBracket;
        let name = name.or_else(|| self.at(Name).then(|| self.ident()));
        let mut start = self.start();
        let mut param = match (name, self.token()) {
            (Some(name), LeftBracket) => {
                let field = self.array_field_or_instance(name);
                Param { name: field.name, ty: Some(field.ty) }
            }
            (Some(name), token) if token == Dot || in_brackets && self.at_union_bar() => {
                Param { name: None, ty: Some(self.type_name(name)) }
            }
            (_, Ellipsis) => return Some(Param { name, ty: Some(self.variadic_type()) }),
            (_, Tilde) if in_brackets => Param { name, ty: Some(self.type_term()) },
            _ => Param { name, ty: self.optional_type() },
        };
        if let (Some(name), None) = (name, param.name) {
            start = name.start;
        }
        if in_brackets {
            param.ty = param.ty.map(|first| self.rest_of_union(start, first));
        }
        if param.name.is_none() && param.ty.is_none() {
            self.expected(kind.close().as_str());
            self.skip_to(&[Comma, kind.close()]);
            return None;
        }
        Some(param)
    }

    fn variadic_type(&mut self) -> ExprId {
        let start = self.bump();
        let Some(elem) = self.optional_type() else {
            self.syntax_error("... is missing type");
            return self.add_bad(self.start());
        };
        self.add_expr(Expr::Variadic(elem), start, start)
    }

    /// Gives each lone name the next type in the list, and makes up what is missing. `end` is the closing bracket.
    fn complete_named(&mut self, list: &mut [Param], kind: Params, end: u32) {
        let mut next_type = None;
        let mut lacks_name = false;
        let mut first_fault = None;
        for param in list.iter_mut().rev() {
            next_type = param.ty.or(next_type);
            param.ty = next_type;
            match (param.name, param.ty) {
                (None, Some(ty)) => {
                    let start = self.tree.reported_start(ty);
                    param.name = Some(self.blank_ident(start));
                    first_fault = Some(Span::new(start, self.tree[ty].span.end.max(start)));
                    lacks_name = true;
                }
                (Some(name), None) => {
                    param.ty = Some(self.add_bad(name.start));
                    first_fault = Some(Span::at(end));
                }
                _ => {}
            }
        }
        let Some(span) = first_fault else { return };
        let message = match (kind == Params::Types, lacks_name) {
            (true, true) if list.len() == 1 => "missing type parameter name or invalid array length",
            (true, true) => "missing type parameter name",
            (true, false) => "missing type constraint",
            (false, true) => "missing parameter name",
            (false, false) => "missing parameter type",
        };
        self.syntax_error_at(span, message);
    }

    /// Reports the first `...` that is out of place, and drops all those.
    fn check_variadic(&mut self, list: &mut [Param], kind: Params) {
        let (fixed, message) = match kind {
            Params::Input => (list.len().saturating_sub(1), "can only use ... with final parameter"),
            _ => (list.len(), "invalid use of ..."),
        };
        let mut message = Some(message);
        for ty in list[..fixed].iter_mut().filter_map(|param| param.ty.as_mut()) {
            if let Node { kind: Expr::Variadic(elem), span, .. } = self.tree[*ty] {
                *ty = elem;
                if let Some(message) = message.take() {
                    self.error_at(span, message);
                }
            }
        }
    }
}
