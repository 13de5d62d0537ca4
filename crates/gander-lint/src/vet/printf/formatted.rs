//! Calls in the style of `fmt.Printf`. Only the first fault of a call is reported.

use gander::analysis::Cx;
use gander::{Kind, Node, Nodes, Span};

use super::format::{self, Directive};
use super::operand::{self, Accepts};
use super::wrappers::Style;
use super::{Complaint, Printing};
use crate::support::render;
use crate::vet::common::{has_newer_analyzers, is_error, operand_type};

pub(super) fn complaint<'p>(cx: &Cx<'p>, printing: Printing<'p>, style: Style) -> Option<Complaint> {
    let Printing { call, fixed, .. } = printing;
    let (format, operands) = (call.args.get(fixed.checked_sub(1)?)?, call.args.skip(fixed));
    // Vet passes over a variable of a named function type.
    call.callee.ty()?.object().is_none().then_some(())?;

    let Some(text) = format.value().and_then(|value| value.as_bytes()) else {
        let message = || format!("non-constant format string in call to {}", printing.name());
        let is_reported = operands.is_empty() && format.file().go_version() >= 24;
        return is_reported.then(|| Complaint { span: format.span(), message: message(), lacks_format: true });
    };
    let directives = match format::parse(text) {
        Ok(directives) if directives.is_empty() => {
            return Some(
                printing.complaint(operands.first()?.span(), "call has arguments but no formatting directives"),
            );
        }
        Ok(directives) => directives,
        Err(fault) => return Some(printing.complaint(format.span(), fault)),
    };
    for directive in &directives {
        let check = DirectiveCheck { cx, printing, operands, directive };
        match check.run(style) {
            Ok(()) => {}
            Err(Stop::Unknown) => return None,
            Err(Stop::Fault(message)) => {
                return Some(Complaint { span: span_of(directive, format), message, lacks_format: false });
            }
        }
    }

    let read = |it: &Directive| it.stars.into_iter().flatten().chain((it.verb != '%').then_some(it.operand)).max();
    let needed = directives.iter().filter_map(read).max().map_or(0, |last| last + 1);
    // With an index, skipping an operand may be meant. A final `...` may stand for none.
    let has_surplus = needed + usize::from(call.spread) < operands.len() && !directives.iter().any(|it| it.is_indexed);
    let fault = || format!("call needs {} but has {}", arguments(needed), arguments(operands.len()));
    has_surplus.then(|| printing.complaint(call.node.span(), fault()))
}

fn arguments(count: usize) -> String {
    format!("{count} arg{}", if count == 1 { "" } else { "s" })
}

fn span_of(directive: &Directive, format: Node) -> Span {
    if format.tag() != Kind::Literal {
        return format.span();
    }
    // A raw string's value has no carriage returns, and vet does not count them.
    let literal = format.text().replace('\r', "");
    let place = |offset| format.span().start + format::offset_in_literal(&literal, offset) as u32;
    Span::new(place(directive.range.start), place(directive.range.end))
}

/// The flags that a verb takes besides `0`, and what it can print.
fn verb_rule(verb: char, language: u32) -> Option<(&'static str, Accepts)> {
    use Accepts as A;
    Some(match verb {
        '%' => ("", A::empty()),
        'b' => (" -+#", A::INTEGER | A::FLOAT | A::POINTER),
        'c' => ("-", A::INTEGER),
        'd' => (" -+", A::INTEGER | A::POINTER),
        'e' | 'E' | 'f' | 'F' | 'g' | 'G' => (" -+#", A::FLOAT),
        'o' | 'O' => (" -+#", A::INTEGER | A::POINTER),
        'p' => ("-#", A::POINTER),
        'q' if language >= 26 => (" -+#", A::CHARACTER | A::STRING),
        'q' => (" -+#", A::INTEGER | A::STRING),
        's' => (" -+", A::STRING),
        't' => ("-", A::BOOL),
        'T' => ("-", A::all()),
        'U' => ("-#", A::INTEGER),
        'v' => (" -+#", A::all()),
        'w' => (" -+#", A::ERROR),
        'x' | 'X' => (" -+#", A::INTEGER | A::FLOAT | A::STRING | A::POINTER),
        _ => return None,
    })
}

/// Why the rest of a format is not checked.
enum Stop {
    Fault(String),
    /// The operands from here on come from a slice.
    Unknown,
}

struct DirectiveCheck<'a, 'p> {
    cx: &'a Cx<'p>,
    printing: Printing<'p>,
    operands: Nodes<'p>,
    directive: &'a Directive<'a>,
}

impl<'p> DirectiveCheck<'_, 'p> {
    fn run(&self, style: Style) -> Result<(), Stop> {
        let wrapping = || match (self.directive.verb, style) {
            ('w', Style::Printf) => {
                Err(Stop::Fault(format!("{} does not support error-wrapping directive %w", self.printing.name())))
            }
            _ => Ok(()),
        };
        if has_newer_analyzers(self.cx) {
            wrapping()?;
        }
        self.verb_and_operands().and_then(|()| wrapping())
    }

    fn verb_and_operands(&self) -> Result<(), Stop> {
        let Directive { verb, flags, stars, operand, .. } = *self.directive;
        let rule = verb_rule(verb, self.printing.call.node.file().go_version());
        let misfit = rule.map_or_else(
            || Some(format!("has unknown verb {verb}")),
            |(allowed, _)| {
                let flag =
                    flags.iter().map(|&flag| char::from(flag)).find(|&flag| flag != '0' && !allowed.contains(flag));
                flag.map(|flag| format!("has unrecognized flag {flag}"))
            },
        );
        self.unless_formatter(misfit)?;

        for star in stars.into_iter().flatten() {
            let size = self.operand(star)?;
            if let Err(why) = operand::check(size, Accepts::INTEGER) {
                return Err(self.fault(format!("uses non-int {}{why} as argument of *", render(size))));
            }
        }
        let Some((_, accepts)) = rule.filter(|_| verb != '%') else { return Ok(()) };
        let operand = self.operand(operand)?;
        if verb == 'w' {
            self.pointer_to_error(operand)?;
        }
        self.unless_formatter(self.operand_fault(operand, accepts))
    }

    fn operand_fault(&self, operand: Node<'p>, accepts: Accepts) -> Option<String> {
        let Directive { verb, flags, .. } = *self.directive;
        if !matches!(verb, 'p' | 'T') && operand::is_function(operand) {
            return Some(format!("arg {} is a func value, not called", render(operand)));
        }
        if let Err(why) = operand::check(operand, accepts) {
            return Some(format!("has arg {} of wrong type {}{why}", render(operand), operand_type(operand)?));
        }
        let calls_method = matches!(verb, 'q' | 'x' | 'X') || matches!(verb, 's' | 'v') && !flags.contains(&b'#');
        let method = calls_method.then(|| operand::recursive_method(self.cx, operand))??;
        Some(format!("with arg {} causes recursive {} method call", render(operand), method.full_name()))
    }

    /// If `E` is an error, so is `*E`, but `errors.Is` and `errors.As` will look for an `E`.
    fn pointer_to_error(&self, operand: Node<'p>) -> Result<(), Stop> {
        let Some(ty) = operand.ty().filter(|_| operand.file().go_version() >= 27) else { return Ok(()) };
        let Some(base) = ty.pointee().filter(|&base| is_error(base)) else { return Ok(()) };
        let (base, ty) = (base.spelling(self.cx.package()), ty.spelling(self.cx.package()));
        Err(Stop::Fault(format!("%w wants operand of error type {base}, not pointer type {ty} (defeats errors.Is)")))
    }

    /// A type with a `Format` method gives verbs and flags what meaning it likes.
    fn unless_formatter(&self, fault: Option<String>) -> Result<(), Stop> {
        let ty = || operand_type(self.operands.get(self.directive.operand)?).filter(|_| self.directive.verb != 'w');
        match fault {
            Some(fault) if !ty().is_some_and(|ty| operand::may_be_formatter(ty)) => Err(self.fault(fault)),
            _ => Ok(()),
        }
    }

    fn operand(&self, index: usize) -> Result<Node<'p>, Stop> {
        let count = self.operands.len();
        if self.printing.call.spread && index + 1 >= count {
            return Err(Stop::Unknown);
        }
        let missing = || self.fault(format!("reads arg #{}, but call has {}", index + 1, arguments(count)));
        self.operands.get(index).ok_or_else(missing)
    }

    fn fault(&self, fault: String) -> Stop {
        Stop::Fault(format!("{} format {} {fault}", self.printing.name(), self.directive.text))
    }
}
