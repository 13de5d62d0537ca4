//! `gander list`: what the loader selected, before any of it is checked.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fmt::Write as _;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use gander::{Cache, Config, LeftOut};
use gander_modules::{Graph, Loads, PackageId, Request, Variant, load_selected};
use rayon::prelude::*;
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
    pub fn run(self, config: &Config) -> Result<ExitCode> {
        let cache = Cache::of_user().filter(|_| !self.no_cache);
        gander::with_remembered_directories(config, cache.as_ref(), |config| self.list(config))
    }

    fn list(self, config: &Config) -> Result<ExitCode> {
        let loads = load_selected(config, &self.packages.patterns, Request::load)?;
        let Loads { loaded, unchecked, warnings } = &*Box::leak(Box::new(loads));
        let graphs = || loaded.iter().map(|(_, graph)| graph);
        let warnings = warnings.iter().chain(graphs().flat_map(Graph::warnings));
        warnings.for_each(|warning| report::remark(format_args!("warning: {warning}")));

        let render = if self.json { Listing::json } else { Listing::text };
        let listings = graphs().flat_map(|graph| {
            let ids = if self.deps { with_dependencies(graph) } else { graph.roots().to_vec() };
            ids.into_par_iter().map(|id| render(Listing { graph, id })).collect::<Vec<_>>()
        });
        // Modules have dependencies in common.
        let mut seen = HashSet::new();
        let mut listings = listings.filter(|text| loaded.len() == 1 || seen.insert(text.clone()));
        report::to_standard_output(|out| listings.try_for_each(|text| writeln!(out, "{text}")))?;

        let mut status = ExitCode::SUCCESS;
        for problem in graphs().flat_map(problems) {
            let file = problem.file.as_ref().map(|file| format!("{}: ", file.display())).unwrap_or_default();
            report::remark(format_args!("{file}{}", problem.message));
            status = Failure::ErrorsInCode.into();
        }
        for module in unchecked {
            report::remark(format_args!("{} was not loaded: {}", module.name, module.error));
            status = Failure::NotCarriedOut.into();
        }
        Ok(status)
    }
}

fn problems(graph: &Graph) -> impl Iterator<Item = &gander_modules::Problem> {
    graph.problems().iter().chain(graph.packages_to_check().iter().flat_map(|&id| &graph.package(id).problems))
}

fn with_dependencies(graph: &Graph) -> Vec<PackageId> {
    graph.read_trusted();
    let (mut order, mut seen) = (Vec::new(), vec![false; graph.package_count()]);
    let mut pending: Vec<_> = graph.roots().iter().rev().map(|&id| (id, false)).collect();
    while let Some((id, has_its_imports)) = pending.pop() {
        if has_its_imports {
            order.push(id);
        } else if !std::mem::replace(&mut seen[id.index()], true) {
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

impl<'a> Listing<'a> {
    /// As `go list -test` has it: `p`, or `p [q.test]` for a copy that the tests of `q` need.
    fn name(self) -> Cow<'a, str> {
        let path = self.graph.import_path(self.id);
        match self.graph.package(self.id).variant {
            Variant::Plain => path.into(),
            Variant::WithTests { plain: tested }
            | Variant::ExternalTest { plain: tested }
            | Variant::Intermediate { tested, .. } => {
                [path, " [", self.graph.import_path(tested), ".test]"].concat().into()
            }
        }
    }

    fn files(self) -> Vec<Cow<'a, str>> {
        self.graph.package(self.id).files.iter().map(|file| file_name(&file.path)).collect()
    }

    fn imports(self) -> Vec<Cow<'a, str>> {
        let imports = self.graph.package(self.id).imports.iter();
        imports.map(|(path, target)| target.package().map_or(path.into(), |id| Self { id, ..self }.name())).collect()
    }

    /// The copies for tests do not repeat those of their directory.
    fn left_out(self) -> Vec<LeftOut> {
        let is_plain = self.graph.package(self.id).variant == Variant::Plain;
        if is_plain { self.graph.left_out(self.id) } else { Vec::new() }
    }

    fn text(self) -> String {
        let dir = self.graph.package(self.id).dir.display().to_string();
        let rows = [("dir", dir), ("files", self.files().join(" ")), ("imports", self.imports().join(" "))];
        let mut text = self.name().into_owned();
        for (label, value) in rows.iter().filter(|(_, value)| !value.is_empty()) {
            _ = write!(text, "\n\t{label:8}  {value}");
        }
        for file in self.left_out() {
            _ = write!(text, "\n\tleft out  {}: {}", file_name(&file.path), file.reason);
        }
        escape::plain(&text)
    }

    fn json(self) -> String {
        let package = self.graph.package(self.id);
        let module = package.module.as_ref().map(|module| json!({"path": module.path, "version": module.version}));
        let left_out = self
            .left_out()
            .into_iter()
            .map(|file| json!({"file": file_name(&file.path), "reason": file.reason.to_string()}));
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
        escape::json(&listing)
    }
}

fn file_name(path: &Path) -> Cow<'_, str> {
    let name = path.file_name().unwrap_or_default();
    name.to_str().map_or_else(|| name.to_string_lossy(), Cow::from)
}
