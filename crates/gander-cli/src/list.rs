//! `gander list`: what the loader selected, before any of it is checked.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use gander::modules::{Graph, PackageId, Variant};
use gander::{Cache, Config};
use serde_json::json;

use crate::Failure;
use crate::arguments::Patterns;
use crate::report::{self, escape};

#[derive(clap::Args)]
pub struct List {
    /// Print one JSON object for each package
    #[arg(long)]
    json: bool,
    /// Include all that the packages import, each package after its imports
    #[arg(long)]
    deps: bool,
    /// Neither read nor write what is remembered of files
    #[arg(long)]
    no_cache: bool,
    #[command(flatten)]
    packages: Patterns,
}

impl List {
    pub fn run(self, config: &Config, out: &mut dyn Write) -> Result<ExitCode> {
        let cache = Cache::of_user().filter(|_| !self.no_cache);
        gander::with_remembered_directories(config, cache.as_ref(), |config| self.list(config, out))
    }

    fn list(self, config: &Config, out: &mut dyn Write) -> Result<ExitCode> {
        let graph = &*Box::leak(Box::new(gander::modules::load(config, &self.packages.patterns)?));
        graph.warnings().iter().for_each(|warning| report::remark(format_args!("warning: {warning}")));
        for id in if self.deps { with_dependencies(graph) } else { graph.roots().to_vec() } {
            let listing = Listing { graph, id };
            if self.json { listing.write_json(out) } else { listing.write_text(out) }?;
        }
        out.flush()?;

        let of_packages = graph.packages_to_check().iter().flat_map(|&id| &graph.package(id).problems);
        let mut status = ExitCode::SUCCESS;
        for problem in graph.problems().iter().chain(of_packages) {
            let file = problem.file.as_ref().map(|file| format!("{}: ", file.display())).unwrap_or_default();
            report::remark(format_args!("{file}{}", problem.message));
            status = Failure::ErrorsInCode.into();
        }
        Ok(status)
    }
}

fn with_dependencies(graph: &Graph) -> Vec<PackageId> {
    let (mut order, mut seen) = (Vec::new(), HashSet::new());
    let mut pending: Vec<_> = graph.roots().iter().rev().map(|&id| (id, false)).collect();
    while let Some((id, has_its_imports)) = pending.pop() {
        if has_its_imports {
            order.push(id);
        } else if seen.insert(id) {
            pending.push((id, true));
            pending.extend(graph.package(id).imports.packages().map(|import| (import, false)));
        }
    }
    order
}

#[derive(Clone, Copy)]
struct Listing<'a> {
    graph: &'a Graph,
    id: PackageId,
}

impl Listing<'_> {
    /// As `go list -test` has it: `p`, or `p [q.test]` for a copy that the tests of `q` need.
    fn name(self) -> String {
        let path = self.graph.import_path(self.id);
        match self.graph.package(self.id).variant {
            Variant::Plain => path.into(),
            Variant::WithTests { plain: tested }
            | Variant::ExternalTest { plain: tested }
            | Variant::Intermediate { tested, .. } => format!("{path} [{}.test]", self.graph.import_path(tested)),
        }
    }

    fn files(self) -> Vec<String> {
        self.graph.package(self.id).files.iter().map(|file| file_name(&file.path)).collect()
    }

    fn imports(self) -> Vec<String> {
        let imports = self.graph.package(self.id).imports.iter();
        imports.map(|(path, target)| target.package().map_or(path.into(), |id| Self { id, ..self }.name())).collect()
    }

    /// Each with its reason. The copies for tests do not repeat those of their directory.
    fn left_out(self) -> Vec<(String, String)> {
        let is_plain = self.graph.package(self.id).variant == Variant::Plain;
        let files = if is_plain { self.graph.left_out(self.id) } else { Vec::new() };
        files.iter().map(|file| (file_name(&file.path), file.reason.to_string())).collect()
    }

    fn write_text(self, out: &mut dyn Write) -> io::Result<()> {
        let dir = self.graph.package(self.id).dir.display().to_string();
        let rows = [("dir", dir), ("files", self.files().join(" ")), ("imports", self.imports().join(" "))];
        let left_out = self.left_out().into_iter().map(|(file, reason)| ("left out", format!("{file}: {reason}")));
        let mut text = self.name();
        for (label, value) in rows.into_iter().chain(left_out).filter(|(_, value)| !value.is_empty()) {
            text += &format!("\n\t{label:8}  {value}");
        }
        writeln!(out, "{}", escape::plain(&text))
    }

    fn write_json(self, out: &mut dyn Write) -> io::Result<()> {
        let package = self.graph.package(self.id);
        let module = package.module.as_ref().map(|module| json!({"path": module.path, "version": module.version}));
        let left_out = self.left_out().into_iter().map(|(file, reason)| json!({"file": file, "reason": reason}));
        let listing = json!({
            "id": self.name(),
            "import_path": &*package.import_path,
            "name": &*package.name,
            "dir": package.dir.to_string_lossy(),
            "module": module,
            "go": package.go.to_string(),
            "standard": package.is_std,
            "files": self.files(),
            "imports": self.imports(),
            "left_out": left_out.collect::<Vec<_>>(),
        });
        writeln!(out, "{}", escape::json(&listing))
    }
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}
