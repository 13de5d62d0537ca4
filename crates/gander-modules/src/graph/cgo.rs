//! Has the go command run cgo. It vets the flags, and keeps the output in its build cache.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::{Arc, Mutex};

use serde_json::Value;

use super::{GoFile, Graph, PackageId, Variant};
use crate::memo::lock;
use crate::{Error, Problem, ProblemKind, paths};

/// What cgo makes of a package.
#[derive(Debug, Default)]
pub struct Generated {
    /// To be checked in place of the files that import `"C"`, after the package's others.
    /// Their `//line` directives lead back to the user's files, and
    /// [`Package::imports`](crate::Package::imports) covers what they import.
    pub files: Vec<GoFile>,
    /// If there is one, there are no `files`.
    pub problems: Vec<Problem>,
}

type Outcome = Result<Arc<Generated>, Error>;

/// By plain package. The lock is held while go runs, so that no package is asked for twice.
#[derive(Default)]
pub(super) struct Outputs(Mutex<BTreeMap<PackageId, Outcome>>);

impl Graph {
    /// Runs cgo for a package that [uses it](crate::Package::uses_cgo), unless that is done already.
    /// The variants of a package share one result.
    pub fn cgo(&self, id: PackageId) -> Result<Arc<Generated>, Error> {
        let Some(id) = self.plain_with_cgo(id) else { return Ok(Arc::default()) };
        self.prepare_cgo(&[id]);
        lock(&self.generated.0)[&id].clone()
    }

    /// Does the work of [`Self::cgo`] for several packages in one run of the go command, which
    /// takes a tenth of a second at least. Packages that do not use cgo are passed over.
    pub fn prepare_cgo(&self, ids: &[PackageId]) {
        let mut wanted: Vec<_> = ids.iter().filter_map(|&id| self.plain_with_cgo(id)).collect();
        wanted.sort_unstable();
        wanted.dedup();
        let mut outputs = lock(&self.generated.0);
        wanted.retain(|id| !outputs.contains_key(id));

        // Go takes either files or import paths.
        let (named, others): (Vec<_>, _) = wanted.into_iter().partition(|&id| self.named_files(id).is_some());
        for batch in [named, others].into_iter().filter(|batch| !batch.is_empty()) {
            let listing = self.list_compiled(&batch);
            for id in batch {
                outputs
                    .insert(id, listing.as_ref().map_err(Error::clone).and_then(|listing| self.outcome(id, listing)));
            }
        }
    }

    pub(super) fn plain_with_cgo(&self, id: PackageId) -> Option<PackageId> {
        let package = self.package(id);
        package.uses_cgo.then_some(match package.variant {
            Variant::WithTests { plain } | Variant::Intermediate { plain, .. } => plain,
            Variant::Plain | Variant::ExternalTest { .. } => id,
        })
    }

    fn named_files(&self, id: PackageId) -> Option<&[PathBuf]> {
        self.loaded.table.slot(id).named_files.as_deref()
    }

    fn list_compiled(&self, batch: &[PackageId]) -> Result<Vec<Value>, Error> {
        let arguments = |&id: &PackageId| match self.named_files(id) {
            Some(files) => files.iter().map(OsString::from).collect(),
            None => vec![self.import_path(id).into()],
        };
        let options = ["-compiled", "-json=ImportPath,GoFiles,CompiledGoFiles,Error,DepsErrors"];
        let output =
            self.build.go_list(&options, &batch.iter().flat_map(arguments).collect::<Vec<_>>(), Stdio::piped())?;
        let listing: Result<Vec<_>, _> = serde_json::Deserializer::from_slice(&output.stdout).into_iter().collect();
        listing.ok().filter(|listing| !listing.is_empty()).ok_or_else(|| {
            Error::new(format!(
                "the go command could not run cgo:\n{}",
                String::from_utf8_lossy(&output.stderr).trim_end()
            ))
        })
    }

    fn outcome(&self, id: PackageId, listing: &[Value]) -> Outcome {
        let package = self.package(id);
        let entry = listing.iter().find(|entry| entry["ImportPath"] == *package.import_path).unwrap_or(&Value::Null);
        let names = |field: &str| entry[field].as_array().into_iter().flatten().filter_map(Value::as_str);
        let is_generated = |name: &&str| {
            Path::new(name).is_absolute() && !names("GoFiles").any(|own| package.dir.join(own) == Path::new(name))
        };
        let generated: Vec<_> = names("CompiledGoFiles").filter(is_generated).collect();

        let complaint = entry["Error"]["Err"].as_str();
        if complaint.is_none() && !generated.is_empty() {
            let has_embed = package.files.iter().any(|file| file.imports_c && file.has_embed);
            let files = generated.into_iter().map(|name| generated_file(name.as_ref(), has_embed));
            return Ok(Arc::new(Generated { files: files.collect::<Result<_, _>>()?, problems: Vec::new() }));
        }
        let complaint = complaint.or(entry["DepsErrors"][0]["Err"].as_str()).unwrap_or("cgo produced no files");
        if let Some(line) = complaint.lines().find(|line| line.contains("C compiler") && line.contains("not found")) {
            return Err(Error::new(format!("{line}; install one, set CC, or turn cgo off with CGO_ENABLED=0")));
        }
        let mut problems = self.cgo_problems(complaint);
        if let Some(file) = package.files.iter().find(|file| file.imports_c) {
            problems.iter_mut().for_each(|problem| _ = problem.file.get_or_insert_with(|| file.path.to_path_buf()));
        }
        Ok(Arc::new(Generated { files: Vec::new(), problems }))
    }

    /// Makes a problem of each error that has a position, or else one of the whole `complaint`.
    fn cgo_problems(&self, complaint: &str) -> Vec<Problem> {
        let lines = || complaint.lines().filter(|line| !line.starts_with("# ") && !line.trim().is_empty());
        let mut problems: Vec<_> = lines().filter_map(|line| self.positioned(line)).collect();
        if problems.is_empty() {
            problems.push(Problem::new(ProblemKind::Cgo, lines().collect::<Vec<_>>().join("\n\t")));
        }
        problems
    }

    /// Reads `file:line:column: message`, unless it is a C compiler's note or warning.
    fn positioned(&self, line: &str) -> Option<Problem> {
        let (position, message) = line.split_once(": ")?;
        let (rest, column) = position.rsplit_once(':')?;
        let (file, row) = rest.rsplit_once(':')?;
        let (row, column): (usize, usize) = (row.parse().ok()?, column.parse().ok()?);
        if message.starts_with("note: ") || message.starts_with("warning: ") {
            return None;
        }
        let file = paths::absolute(&self.build.dir, file);
        let text = self.read(&file).ok()?;
        let mut rows = text.split_inclusive(|&byte| byte == b'\n').map(<[u8]>::len);
        let start: usize = rows.by_ref().take(row.checked_sub(1)?).sum();
        let offset = start + column.min(rows.next()?).saturating_sub(1);
        Some(Problem::new(ProblemKind::Cgo, message).at(&file, offset.try_into().ok()?))
    }
}

fn generated_file(path: &Path, has_embed: bool) -> Result<GoFile, Error> {
    let size = path.metadata().map_err(|error| Error::unreadable(path, &error))?.len();
    Ok(GoFile { path: path.into(), size, imports_c: false, has_embed })
}
