//! The tree, with its layout, holds the whole file: its tokens and comments can be rebuilt from it.
//!
//! The comparison leaves out what Go lets one omit: semicolons, and a comma before a closing bracket.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use gander_syntax::ast::*;
use gander_syntax::{Delimiter, List, Options, Span, TokenKind, Tokens, Tree, comments, parse_body, parse_file};

fn with_layout() -> Options {
    Options { layout: true, release: 27, ..Options::default() }
}

#[test]
fn unusual_syntax_is_rebuilt() {
    assert_rebuilt(
        "example",
        b"package p; import (); import . `a`
        type (A[P (~int) | (*T), Q ((E)),] = (map[(K)]([]V)); B [P * C](chan<- (<-chan int)))
        func /* a */ (r (T)) m(a, b (int), c ...(T)) ((T)) { // b
            L: for k, v := /* c */ range &((x)) { continue L; ; }
            switch f(a...); v := /* d */ x.(type) { case (int), nil: default: }
            select { case a = <-c: }
            for i := 0; ; i++ { _ = x.((T))[1:2:3][:] }
            _ = struct /* e */ { a, b int `t`; *T }{} ; _ = (<-chan<- chan interface{ m() (); ~A | B })(nil)
        }",
    );
}

#[test]
fn every_file_of_the_standard_library_is_rebuilt() {
    let goroot = Command::new("go").args(["env", "GOROOT"]).output().expect("the tests need Go").stdout;
    let mut files = Vec::new();
    go_files(&Path::new(str::from_utf8(&goroot).unwrap().trim()).join("src"), &mut files);
    assert!(files.len() > 1000);
    for path in files {
        assert_rebuilt(&path.to_string_lossy(), &fs::read(&path).unwrap());
    }
}

#[test]
fn the_comments_of_a_skipped_body_go_to_its_own_tree() {
    let source = b"package p /* a */\nfunc f( /* b */ ) { /* c */ } // d";
    let options = Options { skip_bodies: true, ..with_layout() };
    let file = parse_file(source, &options);
    let Decl::Func(func) = file.decls[0].kind else { panic!("not a function") };
    let Body::Skipped(span) = file.tree[func].body else { panic!("not skipped") };
    let mut body = Tree::default();
    parse_body(source, span, &options, &mut body);
    let letters = |tree: &Tree| tree.comments().iter().map(|c| source[c.span.range()][3]).collect::<Vec<_>>();
    assert_eq!((letters(&file.tree), letters(&body)), (b"abd".into(), b"c".into()));
}

fn go_files(dir: &Path, files: &mut Vec<PathBuf>) {
    for path in fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() && !path.ends_with("testdata") {
            go_files(&path, files);
        } else if path.extension().is_some_and(|extension| extension == "go") {
            files.push(path);
        }
    }
}

fn assert_rebuilt(name: &str, source: &[u8]) {
    let mut file = parse_file(source, &with_layout());
    assert!(!file.errors.iter().any(|error| error.is_grammatical()), "{name}: {:?}", file.errors);
    assert!(file.tree.comments().iter().map(|comment| comment.span).eq(comments(source)), "{name}");
    file.tree.restore_parens();
    let mut rebuilt = Rebuilt { tree: &file.tree, source, tokens: Vec::new() };
    rebuilt.word("package").ident(file.package.unwrap());
    for decl in &file.decls {
        rebuilt.decl(decl.kind, decl.span.start);
    }
    let scanned: Vec<_> =
        Tokens::new(source, &with_layout()).filter(|token| token.kind != TokenKind::Semicolon).collect();
    let text = |index: usize| scanned.get(index).map_or(&[][..], |token| &source[token.span.range()]);
    let mut expected = (0..scanned.len()).filter(|&i| !matches!((text(i), text(i + 1)), (b",", b")" | b"]" | b"}")));
    for (parts, offset) in rebuilt.tokens {
        let index = expected.next().unwrap_or_else(|| panic!("{name}: too many tokens"));
        let start = scanned[index].span.start;
        let is_same = text(index).strip_prefix(parts[0]) == Some(parts[1]) && offset.is_none_or(|at| at == start);
        assert!(is_same, "{name}: at {start} the tree has {:?} at {offset:?}", parts.map(String::from_utf8_lossy));
    }
    assert_eq!(expected.next(), None, "{name}");
}

/// Each token's text, in two parts, and its offset where the tree tells it.
struct Rebuilt<'t> {
    tree: &'t Tree,
    source: &'t [u8],
    tokens: Vec<([&'t [u8]; 2], Option<u32>)>,
}

impl<'t> Rebuilt<'t> {
    fn push(&mut self, first: &'t str, second: &'t str, offset: Option<u32>) -> &mut Self {
        self.tokens.push(([first.as_bytes(), second.as_bytes()], offset));
        self
    }

    fn word(&mut self, text: &'t str) -> &mut Self {
        self.push(text, "", None)
    }

    fn at(&mut self, text: &'t str, offset: u32) -> &mut Self {
        self.push(text, "", Some(offset))
    }

    fn ident(&mut self, ident: Ident) -> &mut Self {
        self.at(ident.name.as_str(), ident.start)
    }

    fn operator(&mut self, text: &'t str, anchor: u32) -> &mut Self {
        self.at(text, self.tree.delimiter(Delimiter::Operator(anchor)).unwrap().start)
    }

    fn each<T>(&mut self, items: impl IntoIterator<Item = T>, item: impl Fn(&mut Self, T) -> &mut Self) -> &mut Self {
        items.into_iter().fold(self, item)
    }

    fn commas<T>(&mut self, items: impl IntoIterator<Item = T>, item: impl Fn(&mut Self, T) -> &mut Self) -> &mut Self {
        self.each(items.into_iter().enumerate(), |r, (i, next)| item(if i > 0 { r.word(",") } else { r }, next))
    }

    fn within(&mut self, pair: &'t str, span: Option<Span>, inside: impl FnOnce(&mut Self) -> &mut Self) -> &mut Self {
        let Some(span) = span else { return inside(self) };
        inside(self.at(&pair[..1], span.start)).at(&pair[1..], span.end - 1)
    }

    fn exprs(&mut self, list: List<ExprId>) -> &mut Self {
        self.commas(self.tree[list].iter().copied(), Self::expr)
    }

    fn stmts(&mut self, list: List<StmtId>) -> &mut Self {
        self.each(self.tree[list].iter().copied(), Self::stmt)
    }

    fn field(&mut self, group: &[Field]) -> &mut Self {
        self.commas(group.iter().filter_map(|field| field.name), Self::ident);
        self.expr(group[0].ty).each(group[0].tag, Self::expr)
    }

    fn params(&mut self, pair: &'t str, delimiter: Delimiter, fields: &[Field]) -> &mut Self {
        self.within(pair, self.tree.delimiter(delimiter), |r| r.commas(Field::groups(fields), Self::field))
    }

    fn signature(&mut self, ty: ExprId) -> &mut Self {
        let tree = self.tree;
        let Node { kind: Expr::FuncType { params, results }, anchor, .. } = tree[ty] else { panic!("no signature") };
        self.params("()", Delimiter::Params(anchor), &tree[params]);
        self.params("()", Delimiter::Results(anchor), &tree[results])
    }

    fn decl(&mut self, decl: Decl, start: u32) -> &mut Self {
        let tree = self.tree;
        let parens = tree.delimiter(Delimiter::Parens(start));
        match decl {
            Decl::Import(specs) => self.at("import", start).within("()", parens, |r| {
                r.each(&tree[specs], |r, spec| r.each(spec.name, Self::ident).each(spec.path, Self::expr))
            }),
            Decl::Const(specs) | Decl::Var(specs) => self
                .at(if matches!(decl, Decl::Const(_)) { "const" } else { "var" }, start)
                .within("()", parens, |r| r.each(&tree[specs], Self::value_spec)),
            Decl::Type(specs) => self.at("type", start).within("()", parens, |r| r.each(&tree[specs], Self::type_spec)),
            Decl::Func(func) => {
                let func = &tree[func];
                self.at("func", start).params("()", Delimiter::Receiver(func.anchor), tree.receivers(func));
                self.ident(func.name).params(
                    "[]",
                    Delimiter::TypeParams(tree[func.ty].anchor),
                    &tree[func.type_params],
                );
                self.signature(func.ty);
                if let Body::Parsed(body) = func.body { self.stmt(body) } else { self }
            }
        }
    }

    fn value_spec(&mut self, spec: &ValueSpec) -> &mut Self {
        self.commas(self.tree[spec.names].iter().copied(), Self::ident).each(spec.ty, Self::expr);
        if spec.values.is_empty() { self } else { self.word("=").exprs(spec.values) }
    }

    fn type_spec(&mut self, spec: &TypeSpec) -> &mut Self {
        let params = &self.tree[spec.type_params];
        self.ident(spec.name).params("[]", Delimiter::TypeParams(spec.span.start), params);
        self.each(spec.alias.then_some("="), Self::word).expr(spec.ty)
    }

    fn stmt(&mut self, stmt: StmtId) -> &mut Self {
        let tree = self.tree;
        let Node { kind, span, anchor } = tree[stmt];
        let braces = || tree.delimiter(Delimiter::Braces(span.start));
        let case = |is_default| if is_default { "default" } else { "case" };
        match kind {
            Stmt::Empty => self,
            Stmt::Labeled { label, stmt } => self.ident(label).at(":", anchor).stmt(stmt),
            Stmt::Block(list) => self.within("{}", Some(span), |r| r.stmts(list)),
            Stmt::Expr(expr) => self.expr(expr),
            Stmt::Send { channel, value } => self.expr(channel).at("<-", anchor).expr(value),
            Stmt::Decl(decl) => self.decl(decl, span.start),
            Stmt::Assign { left, right } => self.exprs(left).at("=", anchor).exprs(right),
            Stmt::Define { left, right } => self.exprs(left).at(":=", anchor).exprs(right),
            Stmt::Compound { op, left, right } => self.expr(left).push(op.as_str(), "=", Some(anchor)).expr(right),
            Stmt::IncDec { op, operand } => self.expr(operand).push(op.as_str(), op.as_str(), Some(anchor)),
            Stmt::Branch { kind, label } => {
                self.at(["break", "continue", "goto", "fallthrough"][kind as usize], anchor).each(label, Self::ident)
            }
            Stmt::Go(call) => self.at("go", anchor).expr(call),
            Stmt::Defer(call) => self.at("defer", anchor).expr(call),
            Stmt::Return(results) => self.at("return", anchor).exprs(results),
            Stmt::If { init, cond, then, otherwise } => {
                self.at("if", anchor).each(init, Self::stmt).expr(cond).stmt(then);
                self.each(otherwise, |r, otherwise| r.word("else").stmt(otherwise))
            }
            Stmt::For { init, cond, post, body } => {
                self.at("for", anchor).each(init, Self::stmt).each(cond, Self::expr).each(post, Self::stmt).stmt(body)
            }
            Stmt::Range { left, define, subject, body } => {
                self.at("for", anchor).exprs(left);
                if !left.is_empty() {
                    self.operator(if define { ":=" } else { "=" }, anchor);
                }
                self.word("range").expr(subject).stmt(body)
            }
            Stmt::Switch { init, tag, clauses } => {
                self.at("switch", anchor).each(init, Self::stmt).each(tag, Self::expr).within("{}", braces(), |r| {
                    r.each(&tree[clauses], |r, &CaseClause { values, body, colon, span }| {
                        r.at(case(values.is_empty()), span.start).exprs(values).at(":", colon).stmts(body)
                    })
                })
            }
            Stmt::Select(clauses) => self.at("select", anchor).within("{}", braces(), |r| {
                r.each(&tree[clauses], |r, &CommClause { comm, body, colon, span }| {
                    r.at(case(comm.is_none()), span.start).each(comm, Self::stmt).at(":", colon).stmts(body)
                })
            }),
        }
    }

    fn expr(&mut self, expr: ExprId) -> &mut Self {
        stacker::maybe_grow(256 << 10, 4 << 20, || self.expr_here(expr))
    }

    fn expr_here(&mut self, expr: ExprId) -> &mut Self {
        let tree = self.tree;
        let Node { kind, span, anchor } = tree[expr];
        let suffix = Some(Span::new(anchor, span.end));
        let (parens, braces) =
            (|| tree.delimiter(Delimiter::Parens(anchor)), || tree.delimiter(Delimiter::Braces(anchor)));
        match kind {
            Expr::Bad => panic!("a bad expression at {anchor}"),
            Expr::Name(name) => self.at(name.as_str(), anchor),
            Expr::Literal { .. } => self.at(str::from_utf8(&self.source[span.range()]).unwrap(), anchor),
            Expr::Composite { ty, elements } => self.each(ty, Self::expr).within("{}", suffix, |r| r.exprs(elements)),
            Expr::KeyValue { key, value } => self.expr(key).at(":", anchor).expr(value),
            Expr::FuncLit { ty, body } => self.expr(ty).stmt(body),
            Expr::Paren(inner) => self.within("()", Some(span), |r| r.expr(inner)),
            Expr::Selector { base, member } => self.expr(base).at(".", anchor).ident(member),
            Expr::Index { base, indices } => self.expr(base).within("[]", suffix, |r| r.exprs(indices)),
            Expr::Slice { base, low, high, max, .. } => self.expr(base).within("[]", suffix, |r| {
                r.each(low, Self::expr).word(":").each(high, Self::expr).each(max, |r, max| r.word(":").expr(max))
            }),
            Expr::Assert { base, ty } => self.expr(base).at(".", anchor).within("()", parens(), |r| r.expr(ty)),
            Expr::TypeGuard { binding, base } => {
                self.each(binding, |r, binding| r.ident(binding).operator(":=", anchor));
                self.expr(base).at(".", anchor).within("()", parens(), |r| r.word("type"))
            }
            Expr::Unary { op, operand } => self.at(op.as_str(), anchor).expr(operand),
            Expr::Binary { op, left, right } => self.expr(left).at(op.as_str(), anchor).expr(right),
            Expr::Call { callee, args, spread } => self.expr(callee).within("()", suffix, |r| {
                r.exprs(args).each(spread.then_some("..."), |r, dots| r.operator(dots, anchor))
            }),
            Expr::ArrayType { len: Some(len), elem } => self.at("[", anchor).expr(len).word("]").expr(elem),
            Expr::ArrayType { len: None, elem } => self.at("[", anchor).operator("...", anchor).word("]").expr(elem),
            Expr::SliceType(elem) => self.at("[", anchor).word("]").expr(elem),
            Expr::Variadic(elem) => self.at("...", anchor).expr(elem),
            Expr::StructType(fields) => {
                self.at("struct", anchor).within("{}", braces(), |r| r.each(Field::groups(&tree[fields]), Self::field))
            }
            Expr::InterfaceType(fields) => self.at("interface", anchor).within("{}", braces(), |r| {
                r.each(&tree[fields], |r, field| match field.name {
                    Some(name) => r.ident(name).signature(field.ty),
                    None => r.expr(field.ty),
                })
            }),
            Expr::FuncType { .. } => self.at("func", span.start).signature(expr),
            Expr::MapType { key, elem } => self.at("map", anchor).word("[").expr(key).word("]").expr(elem),
            Expr::ChanType { dir: ChanDir::Both, elem } => self.at("chan", anchor).expr(elem),
            Expr::ChanType { dir: ChanDir::Send, elem } => self.at("chan", anchor).operator("<-", anchor).expr(elem),
            Expr::ChanType { dir: ChanDir::Receive, elem } => self.at("<-", span.start).word("chan").expr(elem),
        }
    }
}
