//! The file and its declarations.

use std::mem::discriminant;

use gander_syntax::ast::*;
use gander_syntax::{Delimiter, Span};

use super::Printer;
use super::fields::Params;
use super::list::{Frame, Indent};
use crate::imports::{Import, ImportDecl};
use crate::output::{Role, Space};

impl Printer<'_> {
    pub(super) fn file(&mut self) {
        let document = self.document;
        self.out.at(document.start);
        self.word("package");
        self.name(document.package);
        for (index, decl) in document.imports.iter().enumerate() {
            self.before_decl(decl.start, decl.start, index > 0, false);
            self.import_decl(decl);
        }
        let mut previous = None;
        for &decl in &document.decls {
            let keyword = Some(discriminant(&decl.kind));
            let is_long_func =
                matches!(decl.kind, Decl::Func(_)) && self.lines.is_broken(decl.span.start, decl.span.end);
            self.before_decl(decl.span.start, decl.anchor.min(decl.span.start), keyword == previous, is_long_func);
            self.decl(decl);
            previous = keyword;
        }
    }

    /// Declarations need no empty line between them if they are of one kind, and the second has no doc comment.
    /// A pass may have moved `start` from where the `keyword` was.
    fn before_decl(&mut self, start: u32, keyword: u32, is_same_kind: bool, ends_section: bool) {
        let is_adjacent = is_same_kind && self.out.lines_to(start) < 2 && self.document.comments.doc(keyword).is_none();
        self.out.line_breaks(if is_adjacent { 1 } else { 2 }, ends_section);
    }

    pub(super) fn decl(&mut self, Node { kind, span, anchor }: Node<Decl>) {
        let tree = self.tree;
        let parens = || tree.delimiter(Delimiter::Parens(anchor));
        self.out.at(span.start);
        match kind {
            Decl::Import(_) => unreachable!("imports are kept apart"),
            Decl::Func(func) => self.func_decl(&tree[func]),
            Decl::Const(specs) | Decl::Var(specs) => {
                self.word(if matches!(kind, Decl::Const(_)) { "const" } else { "var" });
                self.value_specs(&tree[specs], parens());
            }
            Decl::Type(specs) => {
                self.word("type");
                let separator = if specs.len() > 1 { Space::Tab } else { Space::Blank };
                let specs = tree[specs].iter().map(|spec| (spec.span.start, spec));
                self.specs(parens(), specs, |printer, spec| printer.type_spec(spec, separator));
            }
        }
    }

    /// Prints specs with their starts: the only one, or a group.
    fn specs<T>(
        &mut self,
        parens: Option<Span>,
        specs: impl Iterator<Item = (u32, T)>,
        mut print: impl FnMut(&mut Self, T),
    ) {
        let Some(parens) = parens else { return specs.for_each(|(_, spec)| print(self, spec)) };
        self.out.token_at(parens.start, "(", Role::Other);
        let mut specs = specs.peekable();
        if specs.peek().is_some() {
            self.out.space(Space::Indent);
            self.out.space(Space::Section);
            self.each_on_its_line(specs, print);
            self.out.space(Space::Unindent);
            self.out.space(Space::Section);
        }
        self.out.token_at(parens.end - 1, ")", Role::RightParen);
    }

    fn import_decl(&mut self, decl: &ImportDecl) {
        self.out.token_at(decl.start, "import", Role::Import);
        self.out.blank();
        let parens = decl.open.map(|open| Span::new(open, decl.close.unwrap_or(decl.end()) + 1));
        self.specs(parens, decl.specs.iter().map(|import| (import.span.start, import)), Self::import);
    }

    fn import(&mut self, import: &Import) {
        if let Some(name) = import.name {
            self.out.token_at(import.span.start, name, Role::Name);
            self.out.blank();
        }
        self.out.at(import.path_start);
        self.out.string(&import.literal);
        if import.has_moved {
            self.out.at(import.span.end);
        }
    }

    fn value_specs(&mut self, specs: &[ValueSpec], parens: Option<Span>) {
        if let [only] = specs {
            let indent = if parens.is_some() { Indent::Never } else { Indent::AtFirstBreak };
            return self.specs(parens, [(0, only)].into_iter(), |printer, spec| printer.lone_value_spec(spec, indent));
        }
        // Consecutive specs with values all get a column for the type if one of them has a type.
        let runs = specs.chunk_by(|a, b| !a.values.is_empty() && !b.values.is_empty());
        let specs = runs.flat_map(|run| {
            let has_types = run.iter().any(|spec| spec.ty.is_some());
            run.iter().map(move |spec| (spec.span.start, (spec, has_types)))
        });
        self.specs(parens, specs, |printer, (spec, has_types)| printer.aligned_value_spec(spec, has_types));
    }

    fn lone_value_spec(&mut self, spec: &ValueSpec, indent: Indent) {
        self.names(self.tree[spec.names].iter().copied(), indent);
        if let Some(ty) = spec.ty {
            self.out.blank();
            self.expr(ty);
        }
        self.values(spec, Space::Blank);
    }

    /// The columns are names, type, values and comment.
    fn aligned_value_spec(&mut self, spec: &ValueSpec, has_type_column: bool) {
        self.names(self.tree[spec.names].iter().copied(), Indent::Never);
        if has_type_column {
            self.out.space(Space::Tab);
        }
        if let Some(ty) = spec.ty {
            self.expr(ty);
        }
        self.values(spec, Space::Tab);
        if self.document.comments.trailing(spec.span.end).is_some() {
            let columns = usize::from(has_type_column) + usize::from(!spec.values.is_empty());
            (columns..3).for_each(|_| self.out.space(Space::Tab));
        }
    }

    fn values(&mut self, spec: &ValueSpec, separator: Space) {
        if !spec.values.is_empty() {
            self.out.space(separator);
            self.word("=");
            self.exprs(&self.tree[spec.values], 1, Frame::NONE);
        }
    }

    fn type_spec(&mut self, spec: &TypeSpec, separator: Space) {
        self.name(spec.name);
        if !spec.type_params.is_empty() {
            let brackets = self.delimiter(Delimiter::TypeParams(spec.span.start));
            self.params(&self.tree[spec.type_params], brackets, Params::OfGenericType);
        }
        self.out.space(separator);
        if spec.alias {
            self.word("=");
        }
        self.expr(spec.ty);
    }

    fn func_decl(&mut self, func: &FuncDecl) {
        self.word("func");
        // gofmt counts the blank that is not yet written, so a declaration has one column less than a literal.
        let column = self.out.column() - "func ".len() as i64;
        if let Some(parens) = self.tree.delimiter(Delimiter::Receiver(func.anchor)) {
            self.params(self.tree.receivers(func), parens, Params::Values);
            self.out.blank();
        }
        self.name(func.name);
        if !func.type_params.is_empty() {
            let brackets = self.delimiter(Delimiter::TypeParams(self.tree[func.ty].anchor));
            self.params(&self.tree[func.type_params], brackets, Params::OfGenericFunc);
        }
        self.signature(func.ty);
        if let Body::Parsed(body) = func.body {
            self.func_body(func.span.start, column, Space::Tab, body);
        }
    }
}
