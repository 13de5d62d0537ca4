//! Calls in the style of `fmt.Print`, which take no format.

use std::sync::LazyLock;

use gander::Node;
use gander::analysis::Cx;
use regex_lite::Regex;

use super::operand::{is_function, recursive_method};
use super::{Complaint, Printing};
use crate::support::{render, selector, string_value};
use crate::vet::common::pattern;

pub(super) fn complaints<'p>(cx: &Cx<'p>, printing: Printing<'p>) -> Vec<Complaint> {
    let operands = printing.call.args.skip(printing.fixed);
    let (Some(first), Some(last), true) = (operands.first(), operands.last(), printing.takes_anything) else {
        return Vec::new();
    };
    let mut faults = Vec::new();
    if printing.fixed == 0 && is_standard_stream(first) {
        faults.push(format!("does not take io.Writer but has first arg {}", render(first)));
    }
    if let Some(directive) = string_value(first).as_deref().and_then(likely_directive) {
        faults.push(format!("call has possible Printf formatting directive {directive}"));
    }
    if printing.function.name().ends_with("ln") && string_value(last).is_some_and(|text| text.ends_with('\n')) {
        faults.push("arg list ends with redundant newline".into());
    }
    for operand in operands {
        if is_function(operand) {
            faults.push(format!("arg {} is a func value, not called", render(operand)));
        }
        if let Some(method) = recursive_method(cx, operand) {
            faults.push(format!("arg {} causes recursive call to {} method", render(operand), method.full_name()));
        }
    }
    faults.into_iter().map(|fault| printing.complaint(printing.call.node.span(), fault)).collect()
}

fn is_standard_stream(node: Node) -> bool {
    selector(node).is_some_and(|(base, member)| base.name() == Some("os") && member.text().starts_with("Std"))
}

/// Only the common verbs count, and not after a space: `100% done` is prose. `%2F` is an escape in a URL.
fn likely_directive(text: &str) -> Option<&str> {
    static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
        let (index, size) = (r"(\[[0-9]+\])?", r"([0-9]+|(\[[0-9]+\])?\*)?");
        pattern(&format!(r"%[-+#]*{size}\.?{size}{index}[bcdefgopqstvxEFGTUX]"))
    });
    let is_escape = |it: &str| it.as_bytes().get(1..3).is_some_and(|digits| digits.iter().all(u8::is_ascii_hexdigit));
    text.contains('%').then(|| DIRECTIVE.find_iter(text).map(|it| it.as_str()).find(|it| !is_escape(it)))?
}
