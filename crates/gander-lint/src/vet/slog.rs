use gander::analysis::Cx;
use gander::{Basic, Call, TypeKind};

use crate::support::{quote, render};
use crate::vet::common::operand_type;

rule! {
    /// The keys and values of a call to package slog do not pair up.
    ///
    /// Each attribute is a `slog.Attr`, or a string followed by a value. Anything else is logged under `!BADKEY`.
    ///
    /// ```go,flagged
    /// import "log/slog"
    /// func failed(err error) { slog.Error("cannot save", err) }
    /// ```
    /// ```go,mended
    /// import "log/slog"
    /// func failed(err error) { slog.Error("cannot save", "err", err) }
    /// ```
    slog, on calls_of(WITH_PAIRS, unpaired)
}

const WITH_PAIRS: &[&str] = &[
    "log/slog.Debug",
    "log/slog.DebugContext",
    "log/slog.Error",
    "log/slog.ErrorContext",
    "log/slog.Group",
    "log/slog.Info",
    "log/slog.InfoContext",
    "log/slog.Log",
    "log/slog.Warn",
    "log/slog.WarnContext",
    "(*log/slog.Logger).Debug",
    "(*log/slog.Logger).DebugContext",
    "(*log/slog.Logger).Error",
    "(*log/slog.Logger).ErrorContext",
    "(*log/slog.Logger).Info",
    "(*log/slog.Logger).InfoContext",
    "(*log/slog.Logger).Log",
    "(*log/slog.Logger).Warn",
    "(*log/slog.Logger).WarnContext",
    "(*log/slog.Logger).With",
    "(*log/slog.Record).Add",
];

/// What the next argument has to be.
#[derive(Clone, Copy, PartialEq)]
enum Expected {
    Key,
    Value,
    /// An interface stood for a key, and may have held a string or an `Attr`.
    Either,
}

fn unpaired<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let function = call.function().filter(|_| !call.spread)?;
    let name = || function.full_name().replace(['(', '*', ')'], "").replace("log/", "");
    let attr = function.package()?.lookup("Attr")?.ty();
    let first = call.callee.ty()?.signature()?.params.len() - 1;

    let (mut expected, mut last_unclear) = (Expected::Key, None);
    for arg in call.args.iter().skip(first) {
        let ty = operand_type(arg)?;
        let (is_string, is_attr) = (matches!(ty.kind(), TypeKind::Basic(Basic::String)), ty.is_identical(attr));
        let methods = ty.type_set().map(|set| set.methods);
        expected = match expected {
            Expected::Value => Expected::Key,
            Expected::Either => {
                last_unclear = Some(arg);
                if is_string || is_attr || methods.is_some() { Expected::Either } else { Expected::Key }
            }
            Expected::Key if is_string => Expected::Value,
            Expected::Key if ty.is_interface() && methods.is_some_and(|it| it.is_empty()) => Expected::Either,
            Expected::Key if is_attr || attr.implements(ty) => Expected::Key,
            Expected::Key => {
                let (how_sure, why) = match last_unclear {
                    None => ("", "possible missing key or value".into()),
                    Some(it) => (" probably", format!("previous arg {} cannot be a key", quote(&render(it)))),
                };
                let subject = format!("{} arg {}", name(), quote(&render(arg)));
                cx.report(arg, format!("{subject} should{how_sure} be a string or a slog.Attr ({why})"));
                return Some(());
            }
        };
    }
    let fault = if last_unclear.is_none() { "missing a final value" } else { "has a missing or misplaced value" };
    (expected == Expected::Value).then(|| _ = cx.report(call.node, format!("call to {} {fault}", name())))
}
