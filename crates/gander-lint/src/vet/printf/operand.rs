//! Which values a verb can print.

use gander::analysis::Cx;
use gander::{Basic, Node, Object, Type, TypeKind, UnaryOp};
use rustc_hash::FxHashSet;

use crate::support::{method, unary, with_stack};
use crate::vet::common::{is_error, operand_type, returns_only_string};

bitflags::bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub struct Accepts: u8 {
        const BOOL = 1;
        const INTEGER = 1 << 1;
        /// Bytes and runes, of all the integers.
        const CHARACTER = 1 << 2;
        /// Complex numbers too.
        const FLOAT = 1 << 3;
        const STRING = 1 << 4;
        const POINTER = 1 << 5;
        const ERROR = 1 << 6;
    }
}

/// The error names the term of a type parameter that is to blame, if one is: ` (contains ~int)`.
pub fn check(operand: Node, accepts: Accepts) -> Result<(), String> {
    let Some(ty) = operand_type(operand).filter(|_| !accepts.is_all()) else { return Ok(()) };
    if accepts == Accepts::ERROR {
        return if ty.basic() == Some(Basic::UntypedNil) || is_error(ty) { Ok(()) } else { Err(String::new()) };
    }
    let fits = |ty| Matcher { accepts, printed: operand.unparen().object(), seen: FxHashSet::default() }.fits(ty, true);
    if fits(ty) {
        return Ok(());
    }
    let terms = ty.type_set().and_then(|set| set.terms).unwrap_or_default();
    let culprit = terms.into_iter().find(|term| !fits(term.ty));
    Err(culprit.map(|it| format!(" (contains {}{})", if it.tilde { "~" } else { "" }, it.ty)).unwrap_or_default())
}

struct Matcher<'p> {
    accepts: Accepts,
    /// In `Printf("%x", list.next)`, vet does not hold that very field against the struct that it points to.
    printed: Option<Object<'p>>,
    seen: FxHashSet<Type<'p>>,
}

impl<'p> Matcher<'p> {
    /// fmt applies the verb to each element and field. It follows a pointer only at the top.
    fn fits(&mut self, ty: Type<'p>, is_top: bool) -> bool {
        if ty.basic().is_some_and(|basic| self.accepts.intersects(class(basic)))
            || ty.is_interface()
            || self.prints_as_string(ty)
            || may_be_formatter(ty)
            || ty.pointee().is_none() && !self.seen.insert(ty.underlying())
        {
            return true;
        }
        let (accepts, is_p) = (self.accepts, self.accepts == Accepts::POINTER);
        let is_text = |elem: Type| accepts.contains(Accepts::STRING) && elem.basic() == Some(Basic::Uint8);
        with_stack(|| match ty.underlying().kind() {
            TypeKind::Param { .. } => {
                let terms = ty.type_set().and_then(|set| set.terms);
                terms.is_some_and(|terms| terms.iter().all(|term| self.fits(term.ty, is_top)))
            }
            TypeKind::Func(_) => is_p,
            TypeKind::Chan { .. } => accepts.contains(Accepts::POINTER),
            TypeKind::Map { key, elem } => is_p || self.fits(key, false) && self.fits(elem, false),
            TypeKind::Slice(elem) => is_p || is_text(elem) || self.fits(elem, false),
            TypeKind::Array { elem, .. } => is_text(elem) || self.fits(elem, false),
            TypeKind::Pointer(base) => match base.underlying().kind() {
                TypeKind::Param { .. } => true,
                TypeKind::Struct(_) | TypeKind::Array { .. } | TypeKind::Slice(_) | TypeKind::Map { .. } => {
                    is_p || is_top && self.fits(base.underlying(), false)
                }
                _ => accepts.contains(Accepts::POINTER),
            },
            // fmt cannot call the methods of an unexported field.
            TypeKind::Struct(fields) => fields.iter().map(|field| field.object).all(|field| {
                (Some(field) == self.printed || self.fits(field.ty(), false))
                    && (field.is_exported() || !self.prints_as_string(field.ty()))
            }),
            _ => false,
        })
    }

    fn prints_as_string(&self, ty: Type<'p>) -> bool {
        self.accepts.contains(Accepts::STRING)
            && (is_error(ty) || method(ty, "String").is_some_and(returns_only_string))
    }
}

fn class(basic: Basic) -> Accepts {
    use Basic::*;
    match basic {
        Bool | UntypedBool => Accepts::BOOL,
        Uint8 | Int32 | UntypedRune => Accepts::INTEGER | Accepts::CHARACTER,
        Int | Int8 | Int16 | Int64 | Uint | Uint16 | Uint32 | Uint64 | Uintptr | UntypedInt => Accepts::INTEGER,
        Float32 | Float64 | Complex64 | Complex128 | UntypedFloat | UntypedComplex => Accepts::FLOAT,
        String | UntypedString => Accepts::STRING,
        UnsafePointer => Accepts::POINTER | Accepts::INTEGER,
        UntypedNil => Accepts::empty(),
        Invalid => Accepts::all(),
    }
}

/// Whether it implements `fmt.Formatter`, or is an interface and could hold what does.
pub fn may_be_formatter(ty: Type) -> bool {
    ty.is_interface()
        || method(ty, "Format").and_then(|format| format.ty().signature()).is_some_and(|it| {
            let is_rune = |ty: Type| matches!(ty.unalias().kind(), TypeKind::Basic(Basic::Int32));
            it.results.is_empty()
                && matches!(it.params[..], [state, verb] if state.ty().is("fmt.State") && is_rune(verb.ty()))
        })
}

/// A named function type does not count: it may have a `String` method.
pub fn is_function(operand: Node) -> bool {
    operand.ty().is_some_and(|ty| ty.underlying() == ty && ty.signature().is_some())
}

/// The `String` or `Error` method that prints its own receiver here, and so calls itself for ever.
pub fn recursive_method<'p>(cx: &Cx<'p>, operand: Node<'p>) -> Option<Object<'p>> {
    let variable = unary(operand, UnaryOp::Address).unwrap_or(operand).referent()?;
    let ty = operand.ty()?;
    let TypeKind::Named { object, args, .. } = ty.pointee().unwrap_or(ty).unalias().kind() else { return None };
    // Before Go 1.27, vet does not see it through a pointer receiver of a generic type.
    let is_unseen = !args.is_empty() && variable.ty().pointee().is_some() && cx.release() < 27;
    if object.package() != Some(cx.package()) || is_unseen {
        return None;
    }
    let mut methods = ["String", "Error"].into_iter().filter_map(|name| method(ty, name));
    methods
        .find(|method| method.receiver() == Some(variable))
        .filter(|&it| returns_only_string(it) && !may_be_formatter(ty))
}
