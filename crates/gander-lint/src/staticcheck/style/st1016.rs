use std::collections::BTreeMap;

use gander::analysis::Cx;
use gander::{File, Object, Package};
use rustc_hash::FxHashSet;

use super::st1006::plain_receiver_type;
use crate::support::{ensure, has_generated_mark};

rule! {
    /// The methods of one type should all give their receiver the same name.
    ///
    /// ```go,flagged
    /// type Stack []int
    /// func (s Stack) Len() int { return len(s) }
    /// func (stack Stack) Top() int { return stack[len(stack)-1] }
    /// ```
    /// ```go,mended
    /// type Stack []int
    /// func (s Stack) Len() int { return len(s) }
    /// func (s Stack) Top() int { return s[len(s)-1] }
    /// ```
    ST1016, on packages(receiver_names)
}

fn receiver_names<'p>(cx: &Cx<'p>, package: Package<'p>) -> Option<()> {
    let generated: FxHashSet<_> = package.files().filter(|&file| has_generated_mark(file)).map(File::path).collect();
    let mut by_type = BTreeMap::<&str, Vec<Object<'p>>>::new();
    for method in package.methods().filter(|it| it.name() != "_" && it.path().is_some_and(|it| !generated.contains(it)))
    {
        if let Some(owner) = method.receiver().and_then(|receiver| plain_receiver_type(receiver.ty())) {
            by_type.entry(owner.name()).or_default().push(method);
        }
    }
    for methods in by_type.values() {
        check(cx, package, methods);
    }
    Some(())
}

fn check<'p>(cx: &Cx<'p>, package: Package<'p>, methods: &[Object<'p>]) -> Option<()> {
    let mut counts = BTreeMap::<&str, usize>::new();
    for receiver in methods.iter().filter_map(|method| method.receiver()).filter(|it| !matches!(it.name(), "" | "_")) {
        *counts.entry(receiver.name()).or_default() += 1;
    }
    ensure(counts.len() > 1)?;
    let mut seen: Vec<_> = counts.iter().map(|(name, count)| format!("{count}x \"{name}\"")).collect();
    seen.sort();
    // A method set is sorted by name, with the package's path before each name that is not exported.
    let rank = |it: &&Object<'p>| {
        if it.is_exported() { it.name().into() } else { format!("{}.{}", package.path(), it.name()) }
    };
    let message = format!("methods on the same type should have the same receiver name (seen {})", seen.join(", "));
    cx.report(*methods.iter().min_by_key(rank)?, message);
    Some(())
}
