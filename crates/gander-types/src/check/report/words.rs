//! Spelling a [`Message`] in the compiler's words.

use gander_constant::Value;
use gander_syntax::ast::{Expr, ExprId};
use gander_syntax::{Symbol, expr_string};
use rustc_hash::FxHashMap;

use super::Reporter;
use crate::Text;
use crate::check::{Checked, Checker};
use crate::message::{Arg, Message};
use crate::model::{Speller, Type, TypeId};
use crate::operand::{Mode, Operand};

/// Spells the messages about one file.
#[derive(Clone, Copy)]
pub struct Words<'a> {
    pub cx: &'a Reporter<'a>,
    /// The values of the constant operands in them.
    pub stored: &'a [Value],
}

impl Words<'_> {
    pub fn render(&self, message: &Message) -> Text {
        let mut out = Speller::new(self.cx.m, Some(self.cx.package));
        out.for_compiler = true;
        self.write_message(&mut out, message);
        out.text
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
            Arg::Expr(expr) => out.word(&expr_string(self.cx.tree, &self.cx.file.parsed.text, *expr)),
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
        for viewer in [Some(self.cx.package), None] {
            let [have, want] = methods.map(|(name, ty)| {
                let mut speller = Speller::new(self.cx.m, viewer);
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
            Mode::Constant(constant) => match self.cx.value_among(constant, self.stored).to_string() {
                value if value == expr_string(self.cx.tree, &self.cx.file.parsed.text, x.expr) => message!("constant"),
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
        let m = self.cx.m;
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
}

impl Checker<'_> {
    /// The types of the `values` of `exprs`, for a `have` line. For a value that is in error, the compiler shows the type
    /// of the operand that it was building that from: `f(x + undefined)` has the type of `x`.
    pub fn types_had(&self, exprs: &[ExprId], values: &[Checked<Operand>]) -> Vec<TypeId> {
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
    pub fn summary(&self, types: impl Iterator<Item = TypeId>, variadic: bool, spread: bool) -> Message {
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
