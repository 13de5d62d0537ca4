use std::path::Path;

use gander::analysis::Cx;
use gander::{File, Object, Package};
use rustc_hash::FxHashMap;

use crate::vet::common::{has_newer_analyzers, module_version};

rule! {
    /// A file uses a part of the standard library that is newer than its Go version.
    ///
    /// The compiler holds the language to the `go` line of the module, or to the file's `//go:build go1.N`, but not
    /// the library. The code builds today, and fails for someone with the release that it claims to work with.
    /// Generated files, and modules for Go 1.20 or older, are not checked.
    ///
    /// ```go,flagged
    /// //go:build go1.21
    ///
    /// package example
    /// import "cmp"
    /// var name = cmp.Or("", "nobody")
    /// ```
    /// ```go,mended
    /// //go:build go1.22
    ///
    /// package example
    /// import "cmp"
    /// var name = cmp.Or("", "nobody")
    /// ```
    stdversion, on files(too_new)
}

/// The rule holds from this version on.
const OLDEST: u32 = 21;

fn too_new<'p>(cx: &Cx<'p>, file: File<'p>) -> Option<()> {
    let version = file.go_version();
    if version >= cx.release() || module_version(cx.package()) < OLDEST || file.is_generated() {
        return None;
    }
    let goroot = cx.package().program().toolchain().root()?;
    let additions = cx.shared(|| Additions::read(goroot));
    let go_line = cx.unit().module().and_then(|module| module.go);
    let limited = if go_line.is_some_and(|it| it.to_string() == format!("1.{version}")) { "module" } else { "file" };
    for (node, object) in file.nodes().filter_map(|node| Some((node, node.referent()?))) {
        if let Some((package, addition)) = additions.find(cx, object, version) {
            let name = match &addition.owner {
                Some(owner) if cx.release() >= 27 => format!("{owner}.{}", object.name()),
                _ => object.name().into(),
            };
            let needed = format!("requires go1.{} or later", addition.version);
            cx.report(node, format!("{}.{name} {needed} ({limited} is go1.{version})", package.name()));
        }
    }
    Some(())
}

/// What releases after the oldest have added, by name.
struct Additions(FxHashMap<String, Vec<Addition>>);

struct Addition {
    package: String,
    /// For a field or method: `T`, `(T)` or `(*T)`.
    owner: Option<String>,
    version: u32,
}

impl Additions {
    /// Reads the table that the toolchain's own vet is built with. A downloaded toolchain has no `api` folder.
    fn read(goroot: &Path) -> Self {
        let path = goroot.join("src/cmd/vendor/golang.org/x/tools/internal/stdlib/manifest.go");
        let (table, mut package) = (std::fs::read_to_string(path).unwrap_or_default(), "");
        let mut additions = FxHashMap::<_, Vec<_>>::default();
        // A line is `"net/http": {`, or `{"(*Request).PathValue", Method, 22, ""},`.
        for (key, rest) in table.lines().filter_map(|line| line.split_once('"')?.1.split_once('"')) {
            if rest.starts_with(':') {
                package = key;
            } else if let Some(version) = rest.split([',', '}']).nth(2).and_then(|it| it.trim().parse().ok())
                && version > OLDEST
            {
                let (owner, name) =
                    key.rsplit_once('.').map_or((None, key), |(owner, name)| (Some(owner.into()), name));
                additions.entry(name.into()).or_default().push(Addition { package: package.into(), owner, version });
            }
        }
        Additions(additions)
    }

    fn after(&self, version: u32, package: &str, name: &str) -> impl Iterator<Item = &Addition> {
        self.0.get(name).into_iter().flatten().filter(move |it| it.version > version && it.package == package)
    }

    fn find<'p>(&self, cx: &Cx<'p>, object: Object<'p>, version: u32) -> Option<(Package<'p>, &Addition)> {
        let package = object.package().filter(|_| object.is_exported() && self.0.contains_key(object.name()))?;
        // Go 1.24 had this package as an experiment.
        if package.path() == "testing/synctest" && version >= 24 && has_newer_analyzers(cx) {
            return None;
        }
        let depth = |addition: &Addition| {
            let Some(owner) = &addition.owner else { return object.is_package_level().then_some(0) };
            // The members of a new type can only be reached through some other use, which may be guarded.
            let owner = owner.trim_matches(['(', '*', ')']);
            let is_new = self.after(version, package.path(), owner).any(|it| it.owner.is_none());
            let member = package.lookup(owner).filter(|_| !is_new)?.ty().lookup(object.name(), package).ok()?;
            (member.object == object).then_some(member.path.len())
        };
        let candidates = self.after(version, package.path(), object.name()).filter_map(|it| Some((depth(it)?, it)));
        candidates.min_by_key(|(depth, _)| *depth).map(|(_, addition)| (package, addition))
    }
}
