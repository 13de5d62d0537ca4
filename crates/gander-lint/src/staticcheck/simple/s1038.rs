use gander::analysis::Cx;
use gander::{Call, ObjectKind};

use crate::support::{
    PRIMARY, ensure, is_imported, is_string_literal, operand, parent_unparen, render, render_source, selector,
    skip_generated,
};

rule! {
    /// The printing functions of `fmt`, `log` and `testing` have variants that take a format.
    ///
    /// ```go,flagged
    /// import "fmt"
    /// func f(n int) { fmt.Print(fmt.Sprintf("%d files", n)) }
    /// ```
    /// ```go,mended
    /// import "fmt"
    /// func f(n int) { fmt.Printf("%d files", n) }
    /// ```
    S1038, on calls_of(&["fmt.Sprintf"], printed_sprintf)
}

fn printed_sprintf<'p>(cx: &Cx<'p>, sprintf: Call<'p>) -> Option<()> {
    let print = parent_unparen(sprintf.node)?.as_call()?;
    let function = print.function()?;
    let (package, name) = (function.package()?.path(), function.name());
    let (stem, ends_line) = name.strip_suffix("ln").map_or((name, false), |stem| (stem, true));
    let position = usize::from(stem == "Fprint");
    ensure(print.args.len() == position + 1 && print.args.last()?.unparen() == sprintf.node && is_imported(sprintf))?;

    let (old, new) = match (package, stem, function.kind()) {
        ("fmt", "Print" | "Sprint" | "Fprint", _) => {
            // A format from elsewhere cannot be given a newline.
            ensure(!ends_line || is_string_literal(sprintf.argument(0)?))?;
            skip_generated(cx, sprintf.node)?;
            let advice = if ends_line { " (but don't forget the newline)" } else { "" };
            cx.report(print.node, format!("should use fmt.{stem}f instead of fmt.{name}(fmt.Sprintf(...)){advice}"));
            return Some(());
        }
        ("log", "Fatal" | "Panic" | "Print", ObjectKind::Func) => (format!("log.{name}"), format!("log.{stem}f")),
        ("log", "Fatal" | "Panic" | "Print", _) | ("testing", "Error" | "Fatal" | "Log" | "Skip", _) => {
            let (receiver, _) = selector(print.callee)?;
            // A type that embeds the logger may have a variant of its own.
            let variant = receiver.ty()?.lookup(&format!("{stem}f"), receiver.file().package()).ok()?.object;
            ensure(variant.full_name().strip_suffix(variant.name()) == function.full_name().strip_suffix(name))?;
            (
                render(print.callee.unparen()),
                render_source(&format!("{}.{stem}f", operand(receiver.unparen(), PRIMARY))),
            )
        }
        _ => return None,
    };
    cx.report(print.node, format!("should use {new}(...) instead of {old}(fmt.Sprintf(...))"));
    Some(())
}
