//! Files and declarations. Spec: <https://go.dev/ref/spec#Source_file_organization>

use std::mem;

use super::params::{Param, Params};
use super::{Branches, Parser};
use crate::TokenKind::{self, *};
use crate::ast::*;
use crate::branches::check_branches;
use crate::directive::Target;
use crate::tree::Stored;
use crate::{Delimiter, File, List, Span, Symbol, Tree};

const DECLARATION_KEYWORDS: &[TokenKind] = &[Import, Const, Type, Var, Func];

/// The first Go release in which methods may have type parameters.
const GENERIC_METHODS_RELEASE: u32 = 27;

impl Parser<'_> {
    /// The nodes stay in the parser's tree.
    pub fn file(&mut self) -> File {
        let go_version = self.scanner.directives.go_version;
        let package = self.package_clause();
        let broken_package_clause = self.scanner.errors.in_text > 0;
        self.scanner.errors.closed = broken_package_clause;
        let decls = self.top_level_decls();
        if self.scanner.options.gofmt {
            self.reject_as_gofmt();
        }
        File {
            tree: Tree::default(),
            package,
            decls,
            errors: mem::take(&mut self.scanner.errors.list),
            broken_package_clause,
            misplaced_directives: mem::take(&mut self.scanner.directives.misplaced),
            go_version,
            linknames: mem::take(&mut self.scanner.directives.linknames),
            line_directives: mem::take(&mut self.scanner.line_directives),
        }
    }

    fn package_clause(&mut self) -> Option<Ident> {
        if !self.eat(Package) {
            self.syntax_error("package statement must be first");
            return None;
        }
        self.take_directives(Target::Package);
        let is_named = self.at(Name);
        let name = self.ident();
        self.expect(Semicolon);
        is_named.then_some(name)
    }

    fn top_level_decls(&mut self) -> Vec<Node<Decl>> {
        let mut decls = Vec::new();
        let mut previous = Import;
        let mut after_signature = false;
        while !self.at(Eof) {
            if self.at(Import) && previous != Import {
                self.syntax_error("imports must appear before other declarations");
            }
            previous = self.token();
            if !DECLARATION_KEYWORDS.contains(&self.token()) {
                self.syntax_error(match self.token() {
                    LeftBrace if after_signature => "unexpected semicolon or newline before {",
                    _ => "non-declaration statement outside function body",
                });
                self.skip_to(DECLARATION_KEYWORDS);
                continue;
            }
            let decl = if self.at(Func) { self.func_decl() } else { self.decl() };
            after_signature = matches!(decl.kind, Decl::Func(func) if matches!(self.tree[func].body, Body::Missing));
            decls.push(decl);
            self.reject_directives();
            if !self.at(Eof) && !self.eat(Semicolon) {
                self.unexpected("after top level declaration");
                self.skip_to(DECLARATION_KEYWORDS);
            }
        }
        self.reject_directives();
        decls
    }

    /// At `import`, `const`, `type` or `var`.
    pub(super) fn decl(&mut self) -> Node<Decl> {
        let keyword = self.token();
        let start = self.bump();
        let decl = match keyword {
            Import => Decl::Import(self.specs(start, Self::import_spec)),
            Const => Decl::Const(self.specs(start, Self::const_spec)),
            Type => Decl::Type(self.specs(start, Self::type_spec)),
            _ => Decl::Var(self.specs(start, Self::var_spec)),
        };
        self.node(decl, start, start)
    }

    /// `Spec | "(" { Spec ";" } ")"`
    fn specs<T: Stored>(&mut self, keyword: u32, spec: impl Fn(&mut Self) -> T) -> List<T> {
        if !self.at(LeftParen) {
            let only = spec(self);
            return self.tree.add_list(&[only]);
        }
        self.reject_directives();
        let paren = self.bump();
        let specs = self.open();
        self.delimited("grouped declaration", Semicolon, RightParen, |parser| {
            let next = spec(parser);
            parser.push(next);
            true
        });
        self.note(Delimiter::Parens(keyword), paren);
        self.close(specs)
    }

    /// `[ "." | PackageName ] ImportPath`
    fn import_spec(&mut self) -> ImportSpec {
        let start = self.start();
        self.take_directives(Target::OtherDeclaration);
        let name = match self.token() {
            Name => Some(self.ident()),
            Dot => Some(Ident { name: Symbol::DOT, start: self.bump() }),
            _ => None,
        };
        let path = self.import_path();
        ImportSpec { name, path, span: self.span_from(start) }
    }

    fn import_path(&mut self) -> Option<ExprId> {
        let Some(path) = self.literal() else {
            self.syntax_error("missing import path");
            self.skip_to(&[Semicolon, RightParen]);
            return None;
        };
        match self.tree[path].kind {
            Expr::Literal { malformed: true, .. } => return None,
            Expr::Literal { kind: LiteralKind::String, .. } => return Some(path),
            _ => self.syntax_error_at(self.tree[path].span, "import path must be a string"),
        }
        None
    }

    /// `IdentifierList [ [ Type ] "=" ExpressionList ]`
    fn const_spec(&mut self) -> ValueSpec {
        let start = self.start();
        let directives = self.take_directives(Target::OtherDeclaration);
        let names = self.ident_list();
        let ty = self.optional_type();
        let values = self.initializers();
        ValueSpec { names, ty, values, directives, span: self.span_from(start) }
    }

    /// `IdentifierList ( Type [ "=" ExpressionList ] | "=" ExpressionList )`
    fn var_spec(&mut self) -> ValueSpec {
        let start = self.start();
        let directives = self.take_directives(Target::Variable);
        let names = self.ident_list();
        let ty = (!matches!(self.token(), Assign | Define)).then(|| self.ty());
        let values = self.initializers();
        ValueSpec { names, ty, values, directives, span: self.span_from(start) }
    }

    fn ident_list(&mut self) -> List<Ident> {
        let names = self.open();
        loop {
            let name = self.ident();
            self.push(name);
            if !self.eat(Comma) {
                return self.close(names);
            }
        }
    }

    fn initializers(&mut self) -> List<ExprId> {
        if self.eat_assign() { self.expr_list() } else { List::EMPTY }
    }

    /// Takes `:=` for a slip of the pen.
    fn eat_assign(&mut self) -> bool {
        if self.at(Define) {
            self.expected("=");
        }
        self.eat(Assign) || self.eat(Define)
    }

    /// `identifier [ TypeParameters ] [ "=" ] Type`
    fn type_spec(&mut self) -> TypeSpec {
        let start = self.start();
        self.take_directives(Target::OtherDeclaration);
        let name = self.ident();
        let mut type_params = List::EMPTY;
        if self.at(LeftBracket) {
            let bracket = self.bump();
            match self.type_params_or_length() {
                Bracketed::TypeParams(list) => {
                    type_params = list;
                    self.note(Delimiter::TypeParams(start), bracket);
                }
                Bracketed::Length(len) => {
                    let ty = self.array_or_slice_type(bracket, len);
                    return TypeSpec { name, type_params, alias: false, ty, span: self.span_from(start) };
                }
            }
        }
        let alias = self.eat_assign();
        let ty = self.optional_type().unwrap_or_else(|| {
            let bad = self.add_bad(self.start());
            self.unexpected("in type declaration");
            self.skip_to(&[Semicolon, RightParen]);
            bad
        });
        TypeSpec { name, type_params, alias, ty, span: self.span_from(start) }
    }

    /// After `type T [`. Spec: <https://go.dev/ref/spec#Type_parameter_declarations>
    ///
    /// `P *C` and `P (C)` could be either, so this reads an expression and then sees whether it falls apart into a
    /// name and a constraint.
    fn type_params_or_length(&mut self) -> Bracketed {
        if !self.at(Name) {
            return Bracketed::Length(None);
        }
        let name = self.ident();
        let mut expr = self.add_name(name);
        // An index expression is never constant, so a bracket here starts a constraint.
        if !self.at(LeftBracket) {
            expr = self.enclosed(|parser| parser.rest_of_expr(name.start, expr));
        }
        let constraint = match self.tree[expr].kind {
            Expr::Name(_) if !self.at(RightBracket) => None,
            _ => match self.split_off_constraint(expr) {
                None => return Bracketed::Length(Some(expr)),
                constraint => constraint,
            },
        };
        Bracketed::TypeParams(self.params_from(Param { name: Some(name), ty: constraint }, Params::Types))
    }

    /// If `expr` must be read as a name and a constraint, makes it that constraint. It must if a comma follows, or if
    /// a part of it can only be a type.
    fn split_off_constraint(&mut self, expr: ExprId) -> Option<ExprId> {
        let mut unions = Vec::new();
        let mut parts = Vec::new();
        let mut first = expr;
        while let Expr::Binary { op: BinaryOp::Or, left, right } = self.tree[first].kind {
            unions.push(first);
            parts.push(right);
            first = left;
        }
        let Node { kind, span, anchor } = self.tree[first];
        let (name, operand) = match kind {
            Expr::Binary { op: BinaryOp::Mul, left, right } => (left, right),
            Expr::Call { callee, args, spread: false } if args.len() == 1 => (callee, self.tree[args][0]),
            _ => return None,
        };
        parts.push(operand);
        if !matches!(self.tree[name].kind, Expr::Name(_))
            || !self.at(Comma) && !self.tree.any_is_type_element(parts, !self.scanner.options.gofmt)
        {
            return None;
        }
        let mut constraint = match kind {
            Expr::Call { .. } => {
                let inner = self.drop_parens(operand);
                self.note_parens(inner, Span::new(anchor, span.end));
                inner
            }
            _ => {
                let kind = Expr::Unary { op: UnaryOp::Star, operand };
                self.tree.add(Node { kind, span: Span::new(anchor, span.end), anchor })
            }
        };
        for &union in unions.iter().rev() {
            let node = self.tree.get_mut(union);
            node.span.start = anchor;
            if let Expr::Binary { left, .. } = &mut node.kind {
                *left = mem::replace(&mut constraint, union);
            }
        }
        Some(constraint)
    }

    /// `"func" [ Receiver ] identifier [ TypeParameters ] Signature [ FunctionBody ]`
    fn func_decl(&mut self) -> Node<Decl> {
        let start = self.bump();
        let anchor = self.start();
        let directives = self.take_directives(Target::Function);
        let is_method = self.eat(LeftParen);
        let receiver = if is_method { self.receiver(anchor) } else { None };
        let (name, (type_params, ty)) = if self.at(Name) {
            let not_generic = is_method && self.scanner.options.release < GENERIC_METHODS_RELEASE;
            (self.ident(), self.signature(start, not_generic.then_some("method")))
        } else {
            let offset = self.start();
            let ty = self.add_expr(Expr::FuncType { params: List::EMPTY, results: List::EMPTY }, start, offset);
            self.expected(if is_method { "name" } else { "name or (" });
            self.skip_to(&[LeftBrace, Semicolon]);
            (self.blank_ident(offset), (List::EMPTY, ty))
        };
        let body = self.top_level_body();
        let span = self.span_from(start);
        let func = self.tree.add(FuncDecl { receiver, name, type_params, ty, body, directives, span, anchor });
        Node { kind: Decl::Func(func), span, anchor }
    }

    fn receiver(&mut self, paren: u32) -> Option<Field> {
        let receivers = self.params(Params::Plain);
        self.note(Delimiter::Receiver(paren), paren);
        if receivers.len() > 1 && self.scanner.options.layout {
            self.layout().receivers.insert(paren, receivers);
        }
        match receivers.len() {
            _ if self.scanner.options.gofmt => {}
            0 => self.error("method has no receiver"),
            1 => {}
            _ => self.error("method has multiple receivers"),
        }
        self.tree[receivers].first().copied()
    }

    fn top_level_body(&mut self) -> Body {
        if !self.at(LeftBrace) {
            return Body::Missing;
        }
        // A directive in the signature would go to the first statement. After an error, looking for the end of each
        // body could read the rest of the file each time.
        if self.scanner.options.skip_bodies
            && self.scanner.errors.list.is_empty()
            && !self.scanner.directives.any_waiting()
            && let Some(span) = self.scanner.skip_block()
        {
            return Body::Skipped(span);
        }
        Body::Parsed(self.func_body())
    }

    /// At the opening brace.
    pub(super) fn func_body(&mut self) -> StmtId {
        let errors = self.scanner.errors.in_text;
        let outer = (self.function.replace(Branches::default()), mem::replace(&mut self.in_header, false));
        let body = self.block("");
        // In a body that did not parse, labels and loops may have been lost.
        if self.scanner.errors.in_text == errors {
            self.check_branches(body);
        }
        (self.function, self.in_header) = outer;
        body
    }

    /// Reads the body at `span` without looking past its end. Also returns whether it is free of errors.
    pub fn lone_body(&mut self, span: Span) -> (StmtId, bool) {
        self.function = Some(Branches::default());
        self.expect(LeftBrace);
        let kind = Stmt::Block(self.stmt_list());
        let body = self.tree.add(Node { kind, span, anchor: span.start });
        let is_parsed = self.at(RightBrace) && self.scanner.span().end == span.end && self.scanner.errors.in_text == 0;
        if is_parsed {
            self.check_branches(body);
        }
        (body, is_parsed && self.scanner.errors.list.is_empty())
    }

    fn check_branches(&mut self, body: StmtId) {
        if self.function.is_some_and(|branches| branches.need_checking) && !self.scanner.options.gofmt {
            check_branches(&self.tree, self.scanner.source, body, &mut self.scanner.errors);
        }
    }
}

/// What the bracket after the name of a type opens.
enum Bracketed {
    /// Read up to and including the closing bracket.
    TypeParams(List<Field>),
    /// An array or a slice type, with its length if that has been read.
    Length(Option<ExprId>),
}
