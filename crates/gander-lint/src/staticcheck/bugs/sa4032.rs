use gander::analysis::Cx;
use gander::{BinaryOp, Constraint, File, Kind, Node, NodeKind};

use crate::support::{is_string_literal, names_any, package_clause, quote, string_value};

rule! {
    /// `runtime.GOOS` or `runtime.GOARCH` is compared with a platform that the file is never built for.
    ///
    /// The file's name or its `//go:build` line has already ruled that platform out.
    ///
    /// ```go,flagged
    /// //go:build !plan9
    ///
    /// package example
    /// import "runtime"
    /// var hasLinks = runtime.GOOS != "plan9"
    /// ```
    /// ```go,mended
    /// package example
    /// import "runtime"
    /// var hasLinks = runtime.GOOS != "plan9"
    /// ```
    SA4032, on nodes(&[Kind::Binary], impossible_platform)
}

#[rustfmt::skip]
const SYSTEMS: &[&str] = &[
    "aix", "android", "darwin", "dragonfly", "freebsd", "hurd", "illumos", "ios", "js", "linux", "netbsd", "openbsd",
    "plan9", "solaris", "wasip1", "windows",
];

#[rustfmt::skip]
const ARCHITECTURES: &[&str] = &[
    "386", "amd64", "arm", "arm64", "loong64", "mips", "mips64", "mips64le", "mipsle", "ppc64", "ppc64le", "riscv64",
    "s390x", "sparc64", "wasm",
];

/// Every way to set the tags that the platform leaves open is tried, so there is a limit on them.
const MAX_OPEN_TAGS: usize = 10;

fn impossible_platform<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let NodeKind::Binary { op: BinaryOp::Eq | BinaryOp::Ne, left, right } = node.kind() else { return None };
    if !is_string_literal(right.unparen()) {
        return None;
    }
    let (variable, known) = [("runtime.GOOS", SYSTEMS), ("runtime.GOARCH", ARCHITECTURES)]
        .into_iter()
        .find(|&(variable, _)| names_any(left.unparen(), &[variable]))?;
    let platform = string_value(right).filter(|platform| known.contains(&&**platform))?;
    let settled = |tag: &str| match (tag, &*platform) {
        ("unix", _) if known == SYSTEMS => Some(!matches!(&*platform, "js" | "plan9" | "wasip1" | "windows")),
        ("linux", "android") | ("darwin", "ios") | ("solaris", "illumos") => Some(true),
        _ => known.contains(&tag).then_some(tag == platform),
    };

    let constraint = constraint(node.file());
    let mut open = Vec::new();
    collect_tags(&constraint, &mut open);
    open.retain(|tag| settled(tag).is_none());
    let is_built = |choice: u32| {
        constraint.holds(&|tag| {
            open.iter().position(|&it| it == tag).map_or(settled(tag) == Some(true), |bit| choice >> bit & 1 == 1)
        })
    };
    if open.len() <= MAX_OPEN_TAGS && !(0..1 << open.len()).any(is_built) {
        cx.report(
            node,
            format!("due to the file's build constraints, {variable} will never equal {}", quote(&platform)),
        );
    }
    Some(())
}

/// What the file's `//go:build` line and its name ask for together.
fn constraint(file: File) -> Constraint {
    let header = &file.text()[..package_clause(file).map_or(0, |clause| clause.start as usize)];
    let header = String::from_utf8_lossy(header);
    let line = header.trim_start_matches('\u{feff}').lines().find_map(|line| line.strip_prefix("//go:build"));
    let mut all: Vec<_> = line.and_then(|line| Constraint::parse(line).ok()).into_iter().collect();

    let stem = file.path().file_stem().unwrap_or_default().to_string_lossy();
    let mut suffixes: Vec<_> = stem.trim_end_matches("_test").split('_').skip(1).collect();
    for known in [ARCHITECTURES, SYSTEMS] {
        all.extend(suffixes.pop_if(|suffix| known.contains(suffix)).map(|tag| Constraint::Tag(tag.into())));
    }
    Constraint::All(all)
}

fn collect_tags<'c>(constraint: &'c Constraint, tags: &mut Vec<&'c str>) {
    match constraint {
        Constraint::Tag(tag) if tags.contains(&&**tag) => {}
        Constraint::Tag(tag) => tags.push(tag),
        Constraint::Not(inner) => collect_tags(inner, tags),
        Constraint::All(parts) | Constraint::Any(parts) => parts.iter().for_each(|part| collect_tags(part, tags)),
    }
}
