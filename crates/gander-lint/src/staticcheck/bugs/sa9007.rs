use std::path::PathBuf;

use etcetera::base_strategy::{BaseStrategy, choose_native_strategy};
use gander::analysis::Cx;
use gander::{Call, Node};

use crate::ssa::{Source, Ssa, Value, site};

rule! {
    /// `os.RemoveAll` is given the system's temporary directory, or the user's home, cache or configuration directory.
    ///
    /// That deletes other programs' files too. `os.TempDir` names the shared directory; `os.MkdirTemp` makes a new one.
    ///
    /// ```go,flagged
    /// import "os"
    /// func work() {
    ///     dir := os.TempDir()
    ///     defer os.RemoveAll(dir)
    /// }
    /// ```
    /// ```go,mended
    /// import "os"
    /// func work() {
    ///     dir, _ := os.MkdirTemp("", "work")
    ///     defer os.RemoveAll(dir)
    /// }
    /// ```
    SA9007, on calls_of(&["os.RemoveAll"], removes_a_users_directory)
}

const DIRECTORIES: &[(&str, &str)] = &[
    ("os.TempDir", "temporary"),
    ("os.UserCacheDir", "cache"),
    ("os.UserConfigDir", "config"),
    ("os.UserHomeDir", "home"),
];

fn removes_a_users_directory<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let (ssa, path) = (Ssa::of(cx), call.argument(0)?);
    let directory = |node: Node<'p>| DIRECTORIES.iter().find(|(name, _)| node.as_call_of(name).is_some());
    let may_hold = ssa.locals.may_hold(
        path,
        |_, source| matches!(source, Source::Expr(it) | Source::Part(it, 0) if directory(it).is_some()),
    );
    let value = if may_hold { ssa.only_value(path)? } else { Value::Expr(path) };
    let (Value::Expr(origin) | Value::Part(origin, 0)) = value else { return None };
    let (name, kind) = directory(origin).filter(|_| ssa.is_reachable(call.node))?;
    let example = example(kind)
        .map(|path| format!(", for example {}", path.components().as_path().display()))
        .unwrap_or_default();
    cx.report(
        site(call),
        format!("this call to os.RemoveAll deletes the user's entire {kind} directory, not a subdirectory therein"),
    )
    .related(ssa.place(value)?, format!("this call to {name} returns the user's {kind} directory{example}"));
    Some(())
}

/// The directory of this kind on the machine that gander runs on.
fn example(kind: &str) -> Option<PathBuf> {
    let user = choose_native_strategy().ok()?;
    Some(match kind {
        "cache" => user.cache_dir(),
        "config" if cfg!(target_os = "macos") => user.data_dir(),
        "config" => user.config_dir(),
        "home" => user.home_dir().into(),
        _ => std::env::temp_dir(),
    })
}
