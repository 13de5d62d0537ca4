mod conversions;
mod format;
mod formatted;
mod operand;
mod plain;
mod wrappers;

use gander::analysis::Cx;
use gander::{Call, Edit, Kind, Node, Object, ObjectKind, Span, Type, TypeKind};

use self::wrappers::Style;
use crate::vet::common::callee_name;

rule! {
    /// A call of `fmt.Printf` or its like does not match its format.
    ///
    /// The rule reports unknown verbs and flags, too many or too few arguments, an argument that its verb cannot
    /// print, `%w` outside `fmt.Errorf`, a function that is printed rather than called, and a `String` method that
    /// prints its own receiver. From Go 1.24 on it reports a format that is not constant and has no arguments, since
    /// any `%` in it would be garbled. In calls of `fmt.Print` and its like, it reports what looks like a format.
    ///
    /// A function that passes its `format` and `args...` on to such a function is checked in the same way, in
    /// whichever package it is. `-printf.funcs=Warnf,(*my/pkg.Log).Info` names more: those that end in `f` take a format.
    ///
    /// ```go,flagged
    /// import "fmt"
    /// func greet(name string) { fmt.Printf("Hello, %d\n", name) }
    /// ```
    /// ```go,mended
    /// import "fmt"
    /// func greet(name string) { fmt.Printf("Hello, %s\n", name) }
    /// ```
    printf,
    on nodes(&[Kind::Call], call),
    on nodes(&[Kind::Variadic], wrappers::missing_dots)
}

/// A call of something variadic.
#[derive(Clone, Copy)]
struct Printing<'p> {
    call: Call<'p>,
    function: Object<'p>,
    /// The number of parameters before the `...`.
    fixed: usize,
    /// Whether the last parameter is `...any`.
    takes_anything: bool,
}

/// A finding, if the function turns out to print.
struct Complaint {
    span: Span,
    message: String,
    lacks_format: bool,
}

fn call<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    node.children().first()?.ty().filter(|callee| callee.is_variadic())?;
    let printing = Printing::of(node.as_call()?)?;
    let complaints = |style| match style {
        Style::Print => plain::complaints(cx, printing),
        _ => Vec::from_iter(formatted::complaint(cx, printing, style)),
    };
    let style = wrappers::listed_style(cx, printing.function).or_else(|| {
        // Few calls would be wrong in any style, and only those need a look into the function.
        let is_suspect = |style| !complaints(style).is_empty();
        (printing.takes_anything && (is_suspect(Style::Printf) || is_suspect(Style::Print))).then_some(())?;
        wrappers::inferred_style(cx, printing.function)
    })?;
    for Complaint { span, message, lacks_format } in complaints(style) {
        let finding = cx.report(span, message);
        if lacks_format {
            finding.safe_fix("Insert \"%s\" format string", [Edit::insert(span.start, "\"%s\", ")]);
        }
    }
    Some(())
}

/// The number of parameters before the `...`, and whether that is `...any`.
fn variadic_shape(function: Type) -> Option<(usize, bool)> {
    let (fixed, last) = function.is_variadic().then(|| function.params().enumerate().next_back())??;
    let TypeKind::Slice(elem) = last.ty().kind() else { return None };
    let is_any = matches!(elem.unalias().kind(), TypeKind::Interface { methods, embedded } if methods.is_empty() && embedded.is_empty());
    Some((fixed, is_any))
}

impl<'p> Printing<'p> {
    fn of(call: Call<'p>) -> Option<Self> {
        let ty = call.callee.ty()?;
        let (fixed, takes_anything) = variadic_shape(ty)?;
        let function = call.function().or_else(|| call.callee.unparen().object())?;
        let is_callable = !matches!(function.kind(), ObjectKind::Type | ObjectKind::Builtin);
        is_callable.then_some(Printing { call, function, fixed, takes_anything })
    }

    fn name(self) -> String {
        match self.function.kind() {
            ObjectKind::Func | ObjectKind::Method => callee_name(self.call, self.function),
            _ => self.function.name().into(),
        }
    }

    /// A message that starts with the name of the function.
    fn complaint(self, span: Span, predicate: impl std::fmt::Display) -> Complaint {
        Complaint { span, message: format!("{} {predicate}", self.name()), lacks_format: false }
    }
}
