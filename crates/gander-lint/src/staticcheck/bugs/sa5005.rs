use gander::analysis::Cx;
use gander::{Call, Kind};

use crate::ssa::{Role, Ssa, flag, site};
use crate::support::ensure;

rule! {
    /// A finalizer refers to the object that it is set on. That keeps the object alive, so the finalizer never runs.
    ///
    /// It should use its own parameter.
    ///
    /// ```go,flagged
    /// import ("os"; "runtime")
    /// func guard(f *os.File) {
    ///     runtime.SetFinalizer(f, func(*os.File) { f.Close() })
    /// }
    /// ```
    /// ```go,mended
    /// import ("os"; "runtime")
    /// func guard(f *os.File) {
    ///     runtime.SetFinalizer(f, func(f *os.File) { f.Close() })
    /// }
    /// ```
    SA5005, on calls_of(&["runtime.SetFinalizer"], finalizer_holds_object)
}

fn finalizer_holds_object<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let ssa = Ssa::of(cx);
    let object = ssa.locals.named(call.argument(0)?)?;
    let finalizer = ssa.only_expression(call.argument(1)?, |it| it.tag() == Kind::FuncLit)?;
    let at = finalizer.span().start;
    let capture = object.mentions.get(object.mentions.partition_point(|it| it.at < at))?;
    ensure(capture.role == Role::Capture && capture.node == finalizer)?;
    let (file, (line, column)) = (finalizer.file(), finalizer.file().line_column(at));
    // Findings are cached, and must read the same in another copy of the module.
    let path = cx.unit().module().and_then(|module| file.path().strip_prefix(&module.dir).ok()).unwrap_or(file.path());
    let place = format!("{}:{line}:{column}", path.display());
    flag(
        cx,
        site(call),
        format!("the finalizer closes over the object, preventing the finalizer from ever running (at {place})"),
    )
}
