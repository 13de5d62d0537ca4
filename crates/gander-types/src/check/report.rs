//! Turning a failed rule into a [`Diagnostic`], in the compiler's words and at its position.

use gander_syntax::ast::{Expr, ExprId, Ident, Stmt, StmtId};
use gander_syntax::{Span, Symbol, expr_string};
use rustc_hash::FxHashMap;

use super::operand::Mode;
use super::{Checked, Checker, Operand, Reported};
use crate::message::{Arg, Message};
use crate::model::{FileId, Place, Speller, Type, TypeId};
use crate::{Code, Diagnostic, Help, Note, Text};

/// Something that an error can point at.
pub(super) trait At: Copy {
    fn locate(self, cx: &Checker) -> (FileId, Span);

    fn operand(self) -> Option<Operand> {
        None
    }
}

impl At for Span {
    fn locate(self, cx: &Checker) -> (FileId, Span) {
        (cx.file.id, self)
    }
}

impl At for (FileId, Span) {
    fn locate(self, _: &Checker) -> (FileId, Span) {
        self
    }
}

impl At for Ident {
    fn locate(self, cx: &Checker) -> (FileId, Span) {
        self.span().locate(cx)
    }
}

/// A name declared in any file.
impl At for (Place, Symbol) {
    fn locate(self, _: &Checker) -> (FileId, Span) {
        (self.0.file, Ident { name: self.1, start: self.0.offset }.span())
    }
}

impl At for Operand {
    fn locate(self, cx: &Checker) -> (FileId, Span) {
        self.expr.locate(cx)
    }

    fn operand(self) -> Option<Operand> {
        Some(self)
    }
}

impl At for ExprId {
    fn locate(self, cx: &Checker) -> (FileId, Span) {
        let start = cx.tree.reported_start(self);
        (cx.file.id, Span::new(start, cx.tree[self].span.end.max(start)))
    }
}

impl At for StmtId {
    fn locate(self, cx: &Checker) -> (FileId, Span) {
        let node = &cx.tree[self];
        let start = match node.kind {
            Stmt::Send { channel: left, .. } | Stmt::Compound { left, .. } | Stmt::IncDec { operand: left, .. } => {
                Some(left)
            }
            Stmt::Assign { left, .. } | Stmt::Define { left, .. } => cx.tree[left].first().copied(),
            _ => None,
        };
        let start = start.map_or(node.anchor, |left| left.locate(cx).1.start);
        (cx.file.id, Span::new(start, node.span.end.max(start)))
    }
}

impl<'a> Checker<'a> {
    /// From the operator or bracket by which the compiler knows an expression, to its end.
    pub(super) fn anchor(&self, expr: ExprId) -> Span {
        let node = &self.tree[expr];
        Span::new(node.anchor, node.span.end.max(node.anchor))
    }

    #[cold]
    pub(super) fn report(&self, at: impl At, code: Code, message: Message) -> Reported {
        if let Some(job) = self.job {
            let diagnostic = self.diagnose(
                self.context.repeating.map_or_else(|| at.locate(self), |name| name.locate(self)),
                code,
                &message,
            );
            job.findings.borrow_mut().diagnostics.push(diagnostic);
            self.blamed.borrow_mut().extend(at.operand());
        }
        Reported
    }

    /// Notes that the expression in error was being built from `x`, as [`Self::types_had`] needs to know.
    #[cold]
    pub(super) fn blame(&self, x: Operand, reported: Reported) -> Reported {
        self.blamed.borrow_mut().push(x);
        reported
    }

    pub(super) fn diagnose(&self, (file, span): (FileId, Span), code: Code, message: &Message) -> Diagnostic {
        let mut text = self.render(message);
        let help = message.final_requirement().map(|minor| {
            let set_by_file = self.file.parsed.syntax.go_version == Some(self.file.version);
            text.words += &match set_by_file {
                true => format!(" (file declares //go:build go1.{})", self.file.version),
                false => format!(" (-lang was set to go1.{}; check go.mod)", self.file.parsed.language),
            };
            Help::NeedsVersion { minor, set_by_file }
        });
        Diagnostic { code, file, span, message: text, notes: Vec::new(), help }
    }

    fn amend(&self, change: impl FnOnce(&mut Diagnostic)) {
        if let Some(job) = self.job {
            job.findings.borrow_mut().diagnostics.last_mut().map(change);
        }
    }

    /// Adds a line to the error just reported.
    pub(super) fn note(&self, message: Message) {
        let text = self.render(&message);
        self.amend(|error| error.notes.push(Note { at: None, text }));
    }

    /// Adds a related place to the error just reported.
    pub(super) fn note_at(&self, at: impl At, message: Message) {
        let note = Note { at: Some(at.locate(self)), text: self.render(&message) };
        self.amend(|error| error.notes.push(note));
    }

    pub(super) fn note_other_declaration(&self, name: Symbol, place: Place) {
        if let Some(place) = place.known() {
            self.note_at((place, name), message!("other declaration of {}", name));
        }
    }

    /// Adds help to the error just reported. Finding it can be slow, so a flood of errors gets none.
    pub(super) fn help(&self, find: impl FnOnce() -> Option<Help>) {
        self.change_help(|help| help.or_else(find));
    }

    pub(super) fn change_help(&self, change: impl FnOnce(Option<Help>) -> Option<Help>) {
        let Some(job) = self.job.filter(|job| job.findings.borrow().diagnostics.len() <= 50) else { return };
        let Some(last) = job.findings.borrow().diagnostics.len().checked_sub(1) else { return };
        let old = job.findings.borrow_mut().diagnostics[last].help.take();
        let new = change(old);
        job.findings.borrow_mut().diagnostics[last].help = new;
    }

    pub(super) fn help_with_methods(&self, ty: TypeId, interface: TypeId) {
        self.help(|| {
            let spell = |name, ty| Speller::new(self.m, Some(self.package)).spell_method(name, ty);
            let absent = self.m.absent_methods(ty, interface);
            let methods: Vec<_> = absent.iter().map(|method| spell(method.name, method.ty)).collect();
            (!methods.is_empty() && !self.m.is_pointer_to_interface(ty)).then_some(Help::MissingMethods(methods))
        });
    }

    pub(super) fn report_redeclared(&self, name: Ident, earlier: Place) {
        report!(self, name, DuplicateDecl, "{} redeclared in this block", name.name);
        self.note_other_declaration(name.name, earlier);
    }

    /// Checks that the file's language version is at least 1.`minor`.
    #[inline]
    pub(super) fn require(&self, minor: u32, at: impl At, feature: impl FnOnce() -> Message) -> Checked<()> {
        if self.file.version >= minor {
            return Ok(());
        }
        Err(report!(self, at, UnsupportedFeature, "{} {}", feature(), Arg::Requires(minor)))
    }

    pub(super) fn render(&self, message: &Message) -> Text {
        let mut out = self.speller();
        self.write_message(&mut out, message);
        out.text
    }

    fn speller(&self) -> Speller<'a> {
        let mut speller = Speller::new(self.m, Some(self.package));
        speller.for_compiler = true;
        speller
    }

    fn write_message(&self, out: &mut Speller, message: &Message) {
        let (format, args) = &*message.0;
        let mut args = args.iter();
        for words in format.split("{}") {
            out.word(words);
            if let Some(arg) = args.next() {
                self.write_arg(out, arg);
            }
        }
    }

    fn write_arg(&self, out: &mut Speller, arg: &Arg) {
        match arg {
            Arg::Str(words) => out.word(words),
            Arg::Owned(words) => out.word(words),
            Arg::Type(ty) => out.ty(*ty),
            Arg::Terms(terms) => {
                // The compiler spells terms with full package paths.
                let viewer = out.viewer.take();
                out.terms(terms);
                out.viewer = viewer;
            }
            Arg::Expr(expr) => out.word(&expr_string(self.tree, &self.file.parsed.text, *expr)),
            Arg::Operand(operand) => self.write_message(out, &self.describe(*operand)),
            Arg::Place(place) => out.text.places.push((out.text.words.len(), *place)),
            Arg::Message(message) => self.write_message(out, message),
            Arg::List(parts, separator) => parts.iter().enumerate().for_each(|(index, part)| {
                out.word(if index > 0 { separator } else { "" });
                self.write_message(out, part);
            }),
            Arg::Qualified(package, name) => out.qualified(*package, *name),
            Arg::Requires(minor) => out.word(&format!("requires go1.{minor} or later")),
            Arg::Methods { have, want, must_differ } => self.write_methods(out, [*have, *want], *must_differ),
            Arg::Echo => out.text.echoes = true,
        }
    }

    /// If two methods read the same, full package paths may tell them apart.
    fn write_methods(&self, out: &mut Speller, methods: [(Symbol, TypeId); 2], must_differ: bool) {
        for viewer in [Some(self.package), None] {
            let [have, want] = methods.map(|(name, ty)| {
                let mut speller = Speller::new(self.m, viewer);
                (speller.for_compiler, speller.param_names, speller.field_package) = (true, false, viewer.is_none());
                speller.method(name, ty);
                speller.text
            });
            if !must_differ || (&have.words, &have.places) != (&want.words, &want.places) {
                out.text.append("\n\t\thave ", have);
                return out.text.append("\n\t\twant ", want);
            }
        }
    }

    /// An operand as messages show it: `x (variable of type int)`.
    fn describe(&self, x: Operand) -> Message {
        let mode = match x.mode {
            Mode::Nil if x.ty == TypeId::UNTYPED_NIL => return message!("nil"),
            Mode::Nil => return message!("nil (of type {})", x.ty),
            Mode::NoValue => return message!("{} (no value)", x.expr),
            Mode::Builtin(_) => return message!("{} (built-in)", x.expr),
            Mode::Type => return message!("{} (type)", x.expr),
            Mode::Constant(constant) => match self.value(constant).to_string() {
                value if value == expr_string(self.tree, &self.file.parsed.text, x.expr) => message!("constant"),
                value => message!("constant {}", value),
            },
            Mode::Variable => message!("variable"),
            Mode::MapIndex => message!("map index expression"),
            Mode::CommaOk => message!("comma, ok expression"),
            Mode::Value | Mode::Result(_) | Mode::Ok | Mode::Results | Mode::GenericFunc => message!("value"),
        };
        let name = match x.mode {
            Mode::Result(number) => {
                let suffix = ["st", "nd", "rd"].get(number as usize - 1).unwrap_or(&"th");
                message!("{}{} function result", number as usize, *suffix)
            }
            Mode::Ok => message!("ok value of (comma, ok) expression"),
            _ => message!("{}", x.expr),
        };
        match x.ty.is_untyped() {
            true => message!("{} ({} {})", name, x.ty, mode),
            false => message!("{} ({} of {})", name, mode, self.describe_type(x.ty)),
        }
    }

    fn describe_type(&self, ty: TypeId) -> Message {
        let m = self.m;
        if let Some(param) = m.as_param(ty) {
            let remark = if m.type_set(ty).is_empty() { " with empty type set" } else { "" };
            return message!("type {} constrained by {}{}", ty, m.constraint(param), remark);
        }
        match (m.get(ty), m.shape(ty)) {
            _ if m.under(ty) == TypeId::INVALID => message!("invalid type{}", Arg::Echo),
            (Type::Named(_) | Type::Alias(_), shape) => {
                let kind = match m.under(ty) {
                    TypeId::UNSAFE_POINTER => message!("Pointer"),
                    under => shape.kind_name().map_or_else(|| message!("{}", under), |kind| message!("{}", kind)),
                };
                message!("{}{} type {}", if m.is_generic(ty) { "generic " } else { "" }, kind, ty)
            }
            _ => message!("type {}", ty),
        }
    }

    /// The types of the `values` of `exprs`, for a `have` line. One that is in error shows the type of
    /// the operand to blame, if the compiler was building it from that operand.
    pub(super) fn types_had(&self, exprs: &[ExprId], values: &[Checked<Operand>]) -> Vec<TypeId> {
        let blamed: FxHashMap<ExprId, TypeId> =
            self.blamed.borrow().iter().rev().take(2 * values.len()).map(|x| (x.expr, x.ty)).collect();
        let built_from = |&expr: &ExprId| match self.tree[expr].kind {
            Expr::Paren(from) | Expr::Unary { operand: from, .. } | Expr::Binary { left: from, .. } => Some(from),
            Expr::Index { base: from, .. } | Expr::Slice { base: from, .. } | Expr::Assert { base: from, .. } => {
                Some(from)
            }
            Expr::Call { callee, args, .. } => {
                Some(self.tree[args].first().copied().filter(|arg| blamed.contains_key(arg)).unwrap_or(callee))
            }
            _ => None,
        };
        let last_type = |expr| std::iter::successors(expr, built_from).find_map(|from| blamed.get(&from).copied());
        let had = |(index, x): (usize, &Checked<Operand>)| {
            x.map(|x| x.ty).ok().or_else(|| last_type(exprs.get(index).copied()))
        };
        values.iter().enumerate().map(had).map(|ty| ty.unwrap_or(TypeId::INVALID)).collect()
    }

    /// A list of types as `have` and `want` lines show it.
    pub(super) fn summary(&self, types: impl Iterator<Item = TypeId>, variadic: bool, spread: bool) -> Message {
        let mut types = types.peekable();
        let parts = std::iter::from_fn(|| {
            let (ty, last) = (types.next()?, types.peek().is_none());
            let shown = match (ty, self.m.get(ty)) {
                (_, &Type::Slice(elem)) if last && variadic => return Some(message!("...{}", elem)),
                _ if !self.m.is_valid(ty) => message!("unknown type"),
                _ if ty.is_untyped_numeric() => message!("number"),
                (TypeId::UNTYPED_NIL, _) => message!("nil"),
                _ => message!("{}", ty.defaulted()),
            };
            Some(if last && spread { message!("{}...", shown) } else { shown })
        });
        message!("({})", Message::join(parts, ", "))
    }
}
