//! unused: declarations that nothing needs.
//!
//! Each declaration of a package is a vertex of a [graph](graph::Graph), with an edge to whatever it uses. Whatever is visible
//! from outside is used from the start, and what cannot be reached from there is reported.

mod comments;
mod declarations;
mod graph;
mod methods;
#[cfg(test)]
mod tests;
mod uses;

use gander::analysis::Cx;
use gander::{Object, ObjectKind, Package};

use crate::support::may_have_methods;
use uses::Uses;

rule! {
    /// A constant, variable, function, type, field or method is never used.
    ///
    /// Something is used if exported code, `main`, `init`, a test or a generated file leads to it. Assigning to a
    /// variable does not use it. A method is also used if its type could implement an interface of the package with
    /// it, and a constant if its neighbour in a block is. `//lint:ignore U1000 reason` marks a declaration as used,
    /// and so keeps all that it needs.
    ///
    /// Turning off the settings `field-writes-are-uses`, `exported-fields-are-used`, `parameters-are-used`,
    /// `local-variables-are-used` and `generated-is-used` reports more. `post-statements-are-reads` lets `n++` use `n`.
    ///
    /// ```go,flagged
    /// func double(n int) int { return 2 * n }
    /// func Quadruple(n int) int { return 4 * n }
    /// ```
    /// ```go,mended
    /// func double(n int) int { return 2 * n }
    /// func Quadruple(n int) int { return double(double(n)) }
    /// ```
    unused, on packages(unused_declarations)
}

#[derive(Clone, Copy)]
pub struct Settings {
    field_writes_are_uses: bool,
    post_statements_are_reads: bool,
    exported_fields_are_used: bool,
    parameters_are_used: bool,
    local_variables_are_used: bool,
    generated_is_used: bool,
}

fn unused_declarations<'p>(cx: &Cx<'p>, package: Package<'p>) -> Option<()> {
    let settings = Settings {
        field_writes_are_uses: cx.flag("unused.field-writes-are-uses").unwrap_or(true),
        post_statements_are_reads: cx.flag("unused.post-statements-are-reads").unwrap_or(false),
        exported_fields_are_used: cx.flag("unused.exported-fields-are-used").unwrap_or(true),
        parameters_are_used: cx.flag("unused.parameters-are-used").unwrap_or(true),
        local_variables_are_used: cx.flag("unused.local-variables-are-used").unwrap_or(true),
        generated_is_used: cx.flag("unused.generated-is-used").unwrap_or(true),
    };
    let mut uses = Uses::new(package, settings);
    for file in package.files() {
        let declared = uses.graph.declarations().len();
        uses.add_file(file);
        comments::obey(&mut uses.graph, file, declared, settings);
    }
    uses.named_types.retain(|&(_, ty)| may_have_methods(cx, ty));
    methods::connect(&mut uses.graph, &uses.named_types, &uses.interfaces);
    for (object, name) in uses.graph.unused() {
        cx.report(name, format!("{} is unused", describe(object)));
    }
    Some(())
}

/// `var count`, or `func (*list[T]).push`.
fn describe(object: Object) -> String {
    let name = object.name();
    let receiver = object.receiver().zip(object.package()).map(|(receiver, package)| receiver.ty().spelling(package));
    match (object.kind(), receiver) {
        (_, Some(receiver)) if receiver.starts_with('*') => format!("func ({receiver}).{name}"),
        (_, Some(receiver)) => format!("func {receiver}.{name}"),
        (ObjectKind::Const, _) => format!("const {name}"),
        (ObjectKind::Var, _) => format!("var {name}"),
        (ObjectKind::Field, _) => format!("field {name}"),
        (ObjectKind::Type, _) => format!("type {name}"),
        _ => format!("func {name}"),
    }
}
