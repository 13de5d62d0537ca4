use gander::File;
use gander::analysis::Cx;
use rustc_hash::FxHashMap;

use crate::support::{has_generated_mark, package_clause, quote};

rule! {
    /// Two `// +build` lines of a file say the same.
    ///
    /// One of them is idle, or was meant to name other tags.
    ///
    /// ```go,flagged
    /// // +build !plan9 !js
    /// // +build !js !plan9
    ///
    /// package example
    /// ```
    /// ```go,mended
    /// // +build !plan9 !js
    ///
    /// package example
    /// ```
    SA4019, on files(repeated_constraint)
}

fn repeated_constraint<'p>(cx: &Cx<'p>, file: File<'p>) -> Option<()> {
    let clause = package_clause(file)?;
    let header = String::from_utf8_lossy(&file.text()[..clause.start as usize]);
    let mut earlier = FxHashMap::<_, Vec<String>>::default();
    for line in header.lines().filter_map(|line| line.strip_prefix("// +build ").or(line.strip_prefix("//+build "))) {
        let mut options: Vec<_> = line.split_whitespace().collect();
        let spelled = quote(&options.join(" "));
        options.sort_unstable();
        let alike = earlier.entry(options).or_default();
        for other in alike.iter().filter(|_| !has_generated_mark(file)) {
            cx.report(clause, format!("identical build constraints {other} and {spelled}"));
        }
        if !alike.contains(&spelled) {
            alike.push(spelled);
        }
    }
    Some(())
}
