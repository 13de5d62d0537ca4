//! Rules about declarations and lists of fields.

use std::mem;

use gander_syntax::ast::*;
use gander_syntax::{Delimiter, List, Span};

use super::Rules;
use crate::imports::{self, Import, ImportDecl};
use crate::print::span_of;
use crate::simplify::is_same_code;

/// A function that is longer will be printed on several lines.
const LONGEST_INLINE_FUNC: u32 = 100;

impl Rules<'_, '_> {
    /// `import "a"` and `import "b"` on consecutive lines become a group.
    pub(super) fn join_lone_imports(&mut self) {
        let is_cgo = |decl: &ImportDecl| matches!(&decl.specs[..], [only] if only.path == "C");
        let mut joined: Vec<ImportDecl> = Vec::new();
        let (mut previous, count) = (0, self.document.imports.len());
        for decl in mem::take(&mut self.document.imports) {
            let previous = mem::replace(&mut previous, decl.start);
            match joined.last_mut() {
                Some(group)
                    if decl.open.is_none()
                        && !is_cgo(group)
                        && !is_cgo(&decl)
                        && self.may_join(group.start, previous, decl.start) =>
                {
                    group.open = Some(group.start + "import".len() as u32);
                    group.close = Some(self.end_with_comment(decl.end()));
                    group.specs.extend(decl.specs);
                }
                _ => joined.push(decl),
            }
        }
        self.document.imports = joined;
        if self.document.imports.len() < count {
            imports::sort(self.document);
        }
    }

    /// The same for constants, variables and types.
    pub(super) fn join_lone_decls(&mut self) {
        let decls = mem::take(&mut self.document.decls);
        let mut rest = &decls[..];
        while let Some(&first) = rest.first() {
            let joins = |pair: &&[Node<Decl>]| {
                mem::discriminant(&pair[1].kind) == mem::discriminant(&first.kind)
                    && !matches!(first.kind, Decl::Func(_))
                    && self.document.tree.delimiter(Delimiter::Parens(pair[1].anchor)).is_none()
                    && self.may_join(first.span.start, pair[0].span.start, pair[1].span.start)
            };
            let run;
            (run, rest) = rest.split_at(1 + rest.windows(2).take_while(joins).count());
            let decl = if run.len() > 1 { self.joined(run) } else { first };
            self.document.decls.push(decl);
        }
    }

    /// Whether the declaration at `next` may follow the one at `previous` into the group that starts at `group`.
    fn may_join(&self, group: u32, previous: u32, next: u32) -> bool {
        let (comments, lines) = (&self.document.comments, &self.document.lines);
        let fills_the_gap = |doc| {
            let mut above = previous;
            let is_next = |start| lines.distance(mem::replace(&mut above, start), start, 2) == 1;
            comments.of(doc).iter().map(|comment| comment.start).all(is_next) && !self.has_directive(doc)
        };
        (lines.distance(previous, next, 2) < 2 || comments.doc(next).is_some_and(fills_the_gap))
            && (group != previous || !comments.doc(group).is_some_and(|doc| self.has_directive(doc)))
    }

    fn joined(&mut self, run: &[Node<Decl>]) -> Node<Decl> {
        let (first, end) = (run[0], self.end_with_comment(run[run.len() - 1].span.end) + 1);
        let tree = &mut self.document.tree;
        let (mut values, mut types) = (Vec::new(), Vec::new());
        for decl in run {
            match decl.kind {
                Decl::Const(specs) | Decl::Var(specs) => values.extend(&tree[specs]),
                Decl::Type(specs) => types.extend(&tree[specs]),
                Decl::Import(_) | Decl::Func(_) => {}
            }
        }
        let (keyword, kind) = match first.kind {
            Decl::Const(_) => ("const", Decl::Const(tree.add_list(&values))),
            Decl::Var(_) => ("var", Decl::Var(tree.add_list(&values))),
            _ => ("type", Decl::Type(tree.add_list(&types))),
        };
        let parens = Delimiter::Parens(first.anchor);
        let open = tree.delimiter(parens).map_or(first.span.start + keyword.len() as u32, |parens| parens.start);
        tree.set_delimiter(parens, Some(Span::new(open, end)));
        Node { kind, span: Span::new(first.span.start, end), anchor: first.anchor }
    }

    /// Two declarations of several lines each get an empty line between them.
    pub(super) fn separate_long_decls(&mut self) {
        let imports = self.document.imports.iter().map(|decl| (Span::new(decl.start, decl.end()), false));
        let others = self.document.decls.iter().map(|&Node { kind, span, .. }| {
            let has_body = matches!(kind, Decl::Func(func) if matches!(self.document.tree[func].body, Body::Parsed(_)));
            (span, has_body && span.end - span.start > LONGEST_INLINE_FUNC)
        });
        let (mut previous_end, mut follows_long) = (None, false);
        for (span, will_be_long) in imports.chain(others).collect::<Vec<_>>() {
            let comments = &self.document.comments;
            // A comment on the last line of one belongs to it, and any other to the next.
            let between = comments.between(previous_end.unwrap_or(0), span.start);
            let trails = |group: &&_| previous_end.is_some_and(|end| !self.is_broken(end, comments.start(group)));
            let (trailing, leading) = between.split_at(between.iter().take_while(trails).count());
            let end = trailing.last().map(|group| comments.end(group)).or(previous_end).unwrap_or(0);
            let start = leading.first().map_or(span.start, |group| comments.start(group));
            let is_long = will_be_long || self.is_broken(start, span.end - 1);
            if is_long && follows_long && self.document.lines.distance(end, start, 2) == 1 {
                self.document.lines.set_line_start(end, true);
            }
            (previous_end, follows_long) = (Some(span.end), is_long);
        }
    }

    pub(super) fn put_standard_imports_first(&mut self) {
        let mut has_moved = false;
        for index in 0..self.document.imports.len() {
            if self.document.imports[index].open.is_some() {
                has_moved |= self.gather_standard_imports(index);
            }
        }
        if has_moved {
            imports::sort(self.document);
        }
    }

    /// Returns whether any has moved. One with a name or a comment does not leave a later run.
    fn gather_standard_imports(&mut self, index: usize) -> bool {
        let keyword = self.document.imports[index].start;
        let (mut standard, mut others) = (Vec::<Import>::new(), Vec::<Import>::new());
        let (mut previous_end, mut in_first_run, mut has_moved) = (keyword, true, false);
        for (place, mut import) in mem::take(&mut self.document.imports[index].specs).into_iter().enumerate() {
            let above = self.end_of_comments(previous_end, import.span.start).unwrap_or(previous_end);
            in_first_run &= place == 0 || self.document.lines.distance(above, import.span.start, 2) < 2;
            previous_end = import.span.end;
            if !self.is_standard(&import.path) || !in_first_run && (import.name.is_some() || import.comment.is_some()) {
                others.push(import);
                continue;
            }
            if !in_first_run || !others.is_empty() {
                import.move_to(Span::at(keyword));
                has_moved = true;
            }
            standard.push(import);
        }
        let lines = &mut self.document.lines;
        if let (Some(last), Some(next)) = (standard.last(), others.first())
            && lines.distance(last.span.end, next.span.start, 2) < 2
        {
            lines.set_line_start(next.span.start - 1, true);
            lines.set_line_start(next.span.start, true);
        }
        standard.append(&mut others);
        self.document.imports[index].specs = standard;
        has_moved
    }

    fn is_standard(&self, path: &str) -> bool {
        let first = |path| str::split(path, '/').next().unwrap_or_default();
        let is_reserved = path.starts_with("test/") || path.starts_with("example/");
        first(path).find('.').is_none_or(|dot| dot == 0)
            && !is_reserved
            && first(path) != first(&self.options.module_path)
    }

    pub(super) fn decl(&mut self, decl: Node<Decl>) -> Node<Decl> {
        match decl.kind {
            Decl::Var(specs) if specs.len() == 1 => return self.ungroup(decl, self.document.tree[specs][0].span),
            Decl::Func(func) => {
                let func = self.document.tree[func];
                if let Some(parens) = self.document.tree.delimiter(Delimiter::Receiver(func.anchor)) {
                    self.trim_inside(parens, self.extent_of(self.document.tree.receivers(&func)));
                }
                self.params(Delimiter::TypeParams(self.document.tree[func.ty].anchor), func.type_params);
            }
            _ => {}
        }
        decl
    }

    /// A group of one variable loses its parentheses, unless it has a doc comment.
    fn ungroup(&mut self, mut decl: Node<Decl>, spec: Span) -> Node<Decl> {
        let parens = Delimiter::Parens(decl.anchor);
        if self.document.tree.delimiter(parens).is_none() || self.document.comments.doc(decl.anchor).is_some() {
            return decl;
        }
        let close = decl.span.end - 1;
        match self.has_comments(decl.span.start, spec.start) {
            true => decl.span.start = spec.start,
            false => self.document.lines.join(decl.span.start, spec.start),
        }
        match self.has_comments(spec.end, close) {
            true => self.document.lines.close_gap(spec.end, close),
            false => self.document.lines.join(spec.end, close),
        }
        self.document.tree.set_delimiter(parens, None);
        Node { span: Span::new(decl.span.start, spec.end), ..decl }
    }

    pub(super) fn type_spec(&mut self, spec: TypeSpec) {
        if let Some(brackets) = self.document.tree.delimiter(Delimiter::TypeParams(spec.span.start)) {
            self.trim_fields(brackets, spec.type_params);
        }
    }

    pub(super) fn params(&mut self, delimiter: Delimiter, fields: List<Field>) {
        if let Some(brackets) = self.document.tree.delimiter(delimiter) {
            self.trim_fields(brackets, fields);
        }
        if self.options.extra_rules {
            self.group_params(fields);
        }
    }

    pub(super) fn trim_fields(&mut self, brackets: Span, fields: List<Field>) {
        self.trim_inside(brackets, self.extent_of(&self.document.tree[fields]));
    }

    fn extent_of(&self, fields: &[Field]) -> Option<Span> {
        let (tree, last) = (&self.document.tree, fields.len().checked_sub(1)?);
        Some(Span::new(span_of(tree, fields).start, span_of(tree, &fields[last..]).end))
    }

    /// A list of fields has no empty line at either end, and an empty list has no line break.
    fn trim_inside(&mut self, brackets: Span, fields: Option<Span>) {
        match self.with_comments(fields, brackets.start, brackets.end) {
            None => self.document.lines.join(brackets.start, brackets.end),
            Some(content) => {
                self.document.lines.close_gap(brackets.start, content.start);
                self.document.lines.close_gap(content.end, brackets.end);
            }
        }
    }

    /// Extends `code` over the comments in a range.
    pub(super) fn with_comments(&self, code: Option<Span>, from: u32, to: u32) -> Option<Span> {
        let Some(end) = self.end_of_comments(from, to) else { return code };
        let start = self.first_comment_or_end(from, to);
        Some(code.map_or(Span::new(start, end), |code| Span::new(start.min(code.start), end.max(code.end))))
    }

    /// `a int, b int` on one line becomes `a, b int`.
    fn group_params(&mut self, list: List<Field>) {
        let (tree, source) = (&self.document.tree, self.document.source);
        let mut fields = tree[list].to_vec();
        let mut kept: Option<(u32, ExprId)> = None;
        for group in fields.chunk_by_mut(|a, b| a.ty == b.ty) {
            let Field { name: Some(name), ty, .. } = group[0] else { return };
            let text = |ty: ExprId| &source[tree[ty].span.range()];
            match kept {
                Some((start, shared)) if !self.is_broken(start, name.start) && is_same_code(text(shared), text(ty)) => {
                    group.iter_mut().for_each(|field| field.ty = shared);
                }
                _ => kept = Some((name.start, ty)),
            }
        }
        self.document.tree.list_mut(list).copy_from_slice(&fields);
    }
}
