//! Lists of fields: parameters, results, the fields of structs and the elements of interfaces.

use gander_syntax::ast::*;
use gander_syntax::{Delimiter, List, Span, Tree};

use super::Printer;
use super::list::Indent;
use crate::output::{Role, Space};

/// The widest type in a struct or an interface that stays on one line, with a blank before it if it has names.
const MAX_INLINE_MEMBER: u32 = 30;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Params {
    Values,
    OfGenericFunc,
    /// The type parameters of a type, which must not look like the length of an array.
    OfGenericType,
}

/// From the first name of `a, b T` to the end of its type.
pub(crate) fn span_of(tree: &Tree, group: &[Field]) -> Span {
    let Field { name, ty, tag } = group[0];
    Span::new(name.map_or(tree[ty].span.start, |name| name.start), tree[tag.unwrap_or(ty)].span.end)
}

fn names(group: &[Field]) -> impl Iterator<Item = Ident> {
    group.iter().filter_map(|field| field.name)
}

impl Printer<'_> {
    /// The parameters and results of a function type.
    pub(super) fn signature(&mut self, ty: ExprId) {
        let Node { kind: Expr::FuncType { params, results }, anchor, .. } = self.tree[ty] else {
            unreachable!("not a function type")
        };
        self.params(&self.tree[params], self.delimiter(Delimiter::Params(anchor)), Params::Values);
        match &self.tree[results] {
            [] => {}
            &[Field { name: None, ty, .. }] => {
                self.out.blank();
                self.expr(self.tree.unparen(ty));
            }
            results => {
                self.out.blank();
                self.params(results, self.delimiter(Delimiter::Results(anchor)), Params::Values);
            }
        }
    }

    pub(super) fn params(&mut self, fields: &[Field], brackets: Span, kind: Params) {
        let close = brackets.end - 1;
        self.out.token_at(brackets.start, if kind == Params::Values { "(" } else { "[" }, Role::Other);
        let mut indent = Indent::AtFirstBreak;
        let mut previous_end = brackets.start;
        for (index, group) in Field::groups(fields).enumerate() {
            let span = span_of(self.tree, group);
            self.separator(index, span.start, self.lines.is_broken(previous_end, span.start), &mut indent, true);
            if group[0].name.is_some() {
                self.names(names(group), if indent == Indent::Done { Indent::Never } else { indent });
                self.out.blank();
            }
            self.expr(self.tree.unparen(group[0].ty));
            previous_end = span.end;
        }
        if !fields.is_empty() && self.lines.is_broken(previous_end, close) {
            self.out.token(",", Role::Comma);
            self.out.line_breaks(self.out.lines_to(close), true);
        } else if let (Params::OfGenericType, [only]) = (kind, fields)
            && self.reads_as_expression(self.tree.unparen(only.ty))
        {
            self.out.token(",", Role::Comma);
        }
        self.end_indent(indent);
        match kind {
            Params::Values => self.out.token_at(close, ")", Role::RightParen),
            _ => self.out.token_at(close, "]", Role::RightBracket),
        }
    }

    /// Whether a name and this constraint could be an expression, as `P *C` could.
    fn reads_as_expression(&self, mut constraint: ExprId) -> bool {
        let mut parts = Vec::new();
        while let Expr::Binary { left, right, .. } = self.tree[constraint].kind {
            parts.push(right);
            constraint = left;
        }
        let (Expr::Unary { op: UnaryOp::Star, operand } | Expr::Paren(operand)) = self.tree[constraint].kind else {
            return false;
        };
        parts.push(operand);
        !self.tree.any_is_type_element(parts, false)
    }

    pub(super) fn struct_type(&mut self, start: u32, fields: List<Field>) {
        self.out.token("struct", Role::Other);
        let fields = &self.tree[fields];
        let is_alone = Field::groups(fields).nth(1).is_none();
        self.members(start, fields, |printer, group, is_inline| match is_inline {
            true => printer.inline_field(group),
            false => printer.field(group, if is_alone { Space::Blank } else { Space::Tab }),
        });
    }

    pub(super) fn interface_type(&mut self, start: u32, elements: List<Field>) {
        self.out.token("interface", Role::Other);
        self.members(start, &self.tree[elements], |printer, group, _| match group[0] {
            Field { name: Some(name), ty, .. } => {
                printer.name(name);
                printer.signature(ty);
            }
            Field { ty, .. } => printer.expr(ty),
        });
    }

    /// `print` is told whether the member is on the line of the braces.
    fn members(&mut self, start: u32, fields: &[Field], print: impl Fn(&mut Self, &[Field], bool)) {
        let braces = self.delimiter(Delimiter::Braces(start));
        let close = braces.end - 1;
        let has_comments = self.out.has_comment_before(close);
        if !has_comments && !self.lines.is_broken(braces.start, close) && self.fits_inline(fields) {
            self.out.token_at(braces.start, "{", Role::Other);
            if !fields.is_empty() {
                self.out.blank();
                print(self, fields, true);
                self.out.blank();
            }
        } else {
            self.out.blank();
            self.out.token_at(braces.start, "{", Role::Other);
            self.out.space(Space::Indent);
            if has_comments || !fields.is_empty() {
                self.out.space(Space::Section);
            }
            let tree = self.tree;
            let groups = Field::groups(fields).map(|group| (span_of(tree, group).start, group));
            self.each_on_its_line(groups, |printer, group| print(printer, group, false));
            self.out.space(Space::Unindent);
            self.out.space(Space::Section);
        }
        self.out.token_at(close, "}", Role::RightBrace);
    }

    fn fits_inline(&mut self, fields: &[Field]) -> bool {
        let Some(&Field { name, ty, tag }) = fields.first() else { return true };
        if tag.is_some() || Field::groups(fields).nth(1).is_some() {
            return false;
        }
        let width = self.type_widths.get(&ty).copied().unwrap_or_else(|| self.width_of(|printer| printer.expr(ty)));
        self.type_widths.insert(ty, width);
        width.is_some_and(|width| width + u32::from(name.is_some()) <= MAX_INLINE_MEMBER)
    }

    fn inline_field(&mut self, group: &[Field]) {
        for (index, name) in names(group).enumerate() {
            self.name(name);
            if index + 1 < group.len() {
                self.out.token(",", Role::Comma);
            }
            self.out.blank();
        }
        self.expr(group[0].ty);
    }

    /// The columns are names, type, a comment or nothing, and tag.
    fn field(&mut self, group: &[Field], separator: Space) {
        let Field { name, ty, tag } = group[0];
        if name.is_some() {
            self.names(names(group), Indent::Never);
            self.out.space(separator);
        }
        self.expr(ty);
        let separators = match tag {
            Some(_) => 1 + usize::from(name.is_some() && separator == Space::Tab),
            None if self.document.comments.trailing(self.end(ty)).is_some() => 1 + usize::from(name.is_none()),
            None => 0,
        };
        (0..separators).for_each(|_| self.out.space(separator));
        if let Some(tag) = tag {
            self.expr(tag);
        }
    }
}
