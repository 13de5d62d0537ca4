//! The check of one `TEXT` block, line by line. It goes by patterns, and does not expand macros.

use std::sync::LazyLock;

use gander::Span;
use regex_lite::{Captures, Regex};

use super::arch::Arch;
use super::frame::{Class, Frame, Slot};
use crate::vet::common::pattern;

static DATA: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b(DATA|GLOBL)\b"));
/// `8(SP)`, but not `x+8(SP)`.
static BARE_OFFSET: LazyLock<Regex> = LazyLock::new(|| pattern(r"[^-+0-9](([0-9]+)\(([A-Z0-9]+)\))"));
/// `x+8(FP)` or `$x+8(FP)`.
static ARGUMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"\$?([a-zA-Z0-9_\xFF-\x{10FFFF}]+)\+([0-9]+)\(FP\)"));
static OPCODE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[\t ]*(?:[a-zA-Z0-9_]+:)?[\t ]*([A-Z]+)"));

pub struct Routine<'t, 'p> {
    arch: &'static Arch,
    pub name: &'t str,
    /// Absent without a Go declaration.
    frame: Option<Frame<'p>>,
    has_result_registers: bool,
    /// From the stack pointer to the arguments. Absent once the routine has moved the stack pointer.
    locals: Option<u64>,
    declared_size: u64,
    writes_result: bool,
    returns: Vec<Span>,
    pub faults: Vec<(Span, String)>,
}

impl<'t, 'p> Routine<'t, 'p> {
    /// Starts with the parts of `TEXT ·name<ABI>(SB), FLAGS, $locals-arguments`.
    pub fn new(
        at: Span,
        heading: &Captures<'t>,
        arch: &'static Arch,
        frame: impl Fn(&str) -> Option<Frame<'p>>,
    ) -> Self {
        let part = |name| heading.name(name).map_or("", |it| it.as_str());
        let abi = part("name").strip_suffix('>').and_then(|it| it.rsplit_once("<ABI"));
        let (name, flags) = (abi.map_or(part("name"), |it| it.0), part("flags"));
        let (frame, declared_size) = (frame(name), part("arguments").parse().unwrap_or(0));
        let has_frame = !flags.contains("NOFRAME");

        let may_omit_size = declared_size == 0 && (flags == "7" || flags.contains("NOSPLIT"));
        let fault = match &frame {
            Some(Frame { size, .. }) if *size != declared_size && !may_omit_size => {
                Some(format!("wrong argument size {declared_size}; expected $...-{size}"))
            }
            None if has_frame && !name.contains("<>") => Some(format!("function {name} missing Go declaration")),
            _ => None,
        };
        let saved = arch.word * (1 + u64::from(arch.has_link_register));
        Routine {
            arch,
            name,
            frame,
            has_result_registers: abi.is_some_and(|it| it.1 == "Internal"),
            locals: has_frame.then(|| saved.saturating_add_signed(part("locals").parse().unwrap_or(0))),
            declared_size,
            writes_result: false,
            returns: Vec::new(),
            faults: Vec::from_iter(fault.map(|fault| (at, fault))),
        }
    }

    /// Takes a line without its comment.
    pub fn read(&mut self, at: Span, line: &str) {
        // `RET f(SB)` is a tail call.
        if line.contains("RET") && !line.contains("(SB)") {
            self.returns.push(at);
        }
        if (line.contains("DATA") || line.contains("GLOBL")) && DATA.is_match(line) {
            self.frame = None;
        }
        let before_stack_pointer = line.match_indices(self.arch.stack_pointer).map(|(start, _)| &line[..start]);
        if before_stack_pointer.clone().any(|it| [", ", ",\t", "NOP ", "NOP\t"].iter().any(|end| it.ends_with(end))) {
            self.locals = None;
            return;
        }
        self.writes_result |= self.arch.name == "wasm" && line.contains("CallImport")
            || self.has_result_registers && self.arch.result_writers.iter().any(|it| line.contains(it));

        let has_argument = line.contains("(FP)");
        if has_argument || before_stack_pointer.clone().any(|it| it.ends_with('(')) {
            let faults: Vec<_> =
                BARE_OFFSET.captures_iter(line).filter_map(|it| self.bare_offset(it.extract().1)).collect();
            self.faults.extend(faults.into_iter().map(|fault| (at, fault)));
        }
        for (operand, [name, offset]) in
            has_argument.then(|| ARGUMENT.captures_iter(line)).into_iter().flatten().map(|it| it.extract())
        {
            self.writes_result |= name == "ret" || name.starts_with("ret_");
            self.faults.extend(self.argument(line, operand, name, offset.parse().unwrap_or(0)).map(|it| (at, it)));
        }
    }

    pub fn finish(&mut self) {
        let result = self.frame.as_ref().and_then(|frame| frame.named("ret", self.arch));
        if let Some(result) = result.filter(|_| !self.writes_result) {
            let place = if self.has_result_registers {
                "result register".into()
            } else {
                format!("{}-byte {result}", result.size)
            };
            self.faults.extend(self.returns.iter().map(|&at| (at, format!("RET without writing to {place}"))));
        }
    }

    fn bare_offset(&self, [operand, offset, register]: [&str; 3]) -> Option<String> {
        let offset: u64 = offset.parse().ok()?;
        if register == "FP" {
            return Some(format!("use of unnamed argument {operand}{}", self.hint(self.frame.as_ref()?, offset)));
        }
        let offset = offset.checked_sub(self.locals.filter(|_| register == self.arch.stack_pointer)?)?;
        Some(match self.frame.as_ref().and_then(|frame| frame.at(offset, self.arch)) {
            Some(slot) => format!("{operand} should be {}+{offset}(FP)", slot.name),
            None if offset >= self.declared_size => format!("use of {operand} points beyond argument frame"),
            None => format!("use of {operand} to access argument frame"),
        })
    }

    fn hint(&self, frame: &Frame, offset: u64) -> String {
        frame.at(offset, self.arch).map(|slot| format!("; offset {offset} is {slot}")).unwrap_or_default()
    }

    fn argument(&self, line: &str, operand: &str, name: &str, offset: u64) -> Option<String> {
        let frame = self.frame.as_ref()?;
        let Some(slot) = frame.named(name, self.arch) else {
            let is_whole_frame = (name, offset) == ("argframe", 0);
            return (!is_whole_frame).then(|| format!("unknown variable {name}{}", self.hint(frame, offset)));
        };
        let Some((_, [opcode])) = OPCODE.captures(line).map(|it| it.extract()) else {
            return Some("cannot find assembly opcode".into());
        };
        if offset != slot.offset {
            let others =
                if slot.pieces.is_empty() { String::new() } else { format!(", {}", list(&slot.pieces, ", or ")) };
            return Some(format!("invalid offset {operand}; expected {slot}{others}"));
        }

        let access = self.arch.access(opcode);
        let moved = if line.find(operand) > line.find(',') { access.destination } else { access.source }?;
        let (description, size, is_movable) = match slot.class {
            _ if access.is_address || operand.starts_with('$') => ("address", self.arch.word, true),
            Class::Header => (&*slot.pieces[0].description, self.arch.word, true),
            class => (&*slot.description, slot.size, class == Class::Scalar),
        };
        let parts = match slot.pieces.len() {
            _ if is_movable && moved == size => return None,
            0 => String::new(),
            count => format!(" containing {}", list(&slot.pieces, if count == 2 { " and " } else { ", and " })),
        };
        Some(format!("invalid {opcode} of {operand}; {description} is {size}-byte value{parts}"))
    }
}

/// Two or more slots, with commas and then `last_link` between them.
fn list(slots: &[Slot], last_link: &str) -> String {
    let mut names: Vec<_> = slots.iter().map(Slot::to_string).collect();
    let last = names.pop().unwrap_or_default();
    format!("{}{last_link}{last}", names.join(", "))
}
