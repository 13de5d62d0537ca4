//! Messages that are not yet text.
//!
//! Many relations fail without that being an error, so a [`Message`] keeps its arguments as values.
//! Only the checker that reports it spells them.

use gander_syntax::Symbol;
use gander_syntax::ast::{BinaryOp, ExprId, UnaryOp};

use crate::model::{Place, Term, TypeId, WorldPackageId};
use crate::operand::Operand;

/// Builds a [`Message`]; each `{}` stands for the next argument.
macro_rules! message {
    ($format:literal $(, $arg:expr)* $(,)?) => {{
        const { assert!($crate::message::holes($format) == <[&str]>::len(&[$(stringify!($arg)),*])) };
        $crate::message::Message::new($format, [$($crate::message::Arg::from($arg)),*])
    }};
}

pub(crate) const fn holes(format: &str) -> usize {
    let (bytes, mut index, mut count) = (format.as_bytes(), 1, 0);
    while index < bytes.len() {
        count += (bytes[index - 1] == b'{' && bytes[index] == b'}') as usize;
        index += 1;
    }
    count
}

#[derive(Clone, Debug)]
pub(crate) struct Message(pub Box<(&'static str, Vec<Arg>)>);

impl Message {
    #[cold]
    pub fn new<const N: usize>(format: &'static str, args: [Arg; N]) -> Self {
        Message(Box::new((format, args.into())))
    }

    /// Appends `cause`, if there is one, after `separator`.
    pub fn because(self, separator: &'static str, cause: Option<Message>) -> Self {
        match cause {
            Some(cause) => message!("{}{}{}", self, separator, cause),
            None => self,
        }
    }

    /// Several messages with `separator` between them.
    pub fn join(parts: impl IntoIterator<Item = Message>, separator: &'static str) -> Self {
        message!("{}", Arg::List(parts.into_iter().collect(), separator))
    }

    /// The language version that the message ends by asking for.
    pub fn final_requirement(&self) -> Option<u32> {
        let (format, args) = &*self.0;
        match args.last().filter(|_| format.ends_with("{}"))? {
            Arg::Requires(minor) => Some(*minor),
            Arg::Message(inner) => inner.final_requirement(),
            _ => None,
        }
    }

    /// `1 value`, `2 values`.
    pub fn count(n: usize, unit: &'static str) -> Self {
        message!("{} {}{}", n, unit, if n == 1 { "" } else { "s" })
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Arg {
    Str(&'static str),
    Owned(String),
    Type(TypeId),
    Terms(Vec<Term>),
    Expr(ExprId),
    Operand(Operand),
    Place(Place),
    Message(Message),
    List(Vec<Message>, &'static str),
    /// A package-level name, with its package unless that is the reader's.
    Qualified(WorldPackageId, Symbol),
    /// Nothing, but marks the message as the echo of an earlier error.
    Echo,
    /// `requires go1.N or later`.
    Requires(u32),
    /// The `have` and `want` lines for two methods. With `must_differ`, equal lines are left out.
    Methods {
        have: (Symbol, TypeId),
        want: (Symbol, TypeId),
        must_differ: bool,
    },
}

macro_rules! arg_from {
    ($($source:ty => $convert:expr,)*) => {$(
        impl From<$source> for Arg {
            fn from(value: $source) -> Self {
                $convert(value)
            }
        }
    )*};
}

fn shown(value: impl ToString) -> Arg {
    Arg::Owned(value.to_string())
}

arg_from! {
    &'static str => Arg::Str,
    String => Arg::Owned,
    TypeId => Arg::Type,
    ExprId => Arg::Expr,
    Operand => Arg::Operand,
    Place => Arg::Place,
    Message => Arg::Message,
    Term => |term| Arg::Terms(vec![term]),
    Symbol => |name: Symbol| Arg::Str(name.as_str()),
    gander_constant::Value => shown,
    BinaryOp => shown,
    UnaryOp => shown,
    usize => shown,
    i64 => shown,
}
