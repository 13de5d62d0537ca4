//! Findings in the cache.
//!
//! They are part of the entry that says that their package has no errors, and so end whenever that does. But a verdict
//! ignores the bodies and comments of other packages, and summaries do not: making `log.Infof` a printf wrapper changes
//! no type. So the entry also lists each summary that was read from another package, with a hash of its answer. If that
//! package's source has changed since, the summary is computed again, and the findings hold if the answer is the same.

use std::collections::VecDeque;
use std::path::PathBuf;

use gander_modules::{Digest, PackageId, digest_of};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::summary::{Question, Subject};
use super::{Analyzer, Cx, Finding, Found, Spot};
use crate::engine::{Memory, SourceDigests};
use crate::program::Contents;
use crate::{Edit, Fix, Object, Package, Program, Safety, Span};

#[derive(Serialize, Deserialize)]
struct Stored {
    /// Of the source of all that the package imports, directly or not.
    dependencies: u64,
    answers: Vec<StoredAnswer>,
    findings: Vec<StoredFinding>,
}

#[derive(Serialize, Deserialize)]
struct StoredAnswer {
    /// The import path, and the digest of its source with all that it imports.
    package: (String, u64),
    /// The name of the summary's type.
    kind: String,
    /// The name of the function, after that of its receiver's type. Absent for a summary of the package.
    function: Option<(Option<String>, String)>,
    hash: u64,
}

#[derive(Serialize, Deserialize)]
struct StoredFinding {
    /// Its index among the rules of the analysis.
    rule: usize,
    spot: StoredSpot,
    message: String,
    related: Vec<(StoredSpot, String)>,
    /// Each has its title, whether it is safe, and its edits.
    fixes: Vec<(String, bool, Vec<StoredEdit>)>,
}

/// The path is relative to the package's directory, so that another checkout gets its own paths.
type StoredSpot = (PathBuf, u32, u32);
type StoredEdit = (u32, u32, String);

impl Memory for Analyzer<'_> {
    fn key(&self, id: PackageId) -> Digest {
        let (graph, is_tested) = (&self.engine.graph, self.is_tested(id));
        let companions = (!is_tested).then(|| graph.companions_digest(id));
        let module = graph.package(id).module.as_ref().map(|module| &module.path);
        let versions = (graph.toolchain().version().to_string(), graph.package(id).go.to_string());
        digest_of(&(self.analysis.identity, companions, module, versions))
    }

    fn store(&self, id: PackageId, found: &Found, sources: SourceDigests<'_>) -> Option<Vec<u8>> {
        if found.is_partial || !found.faults.is_empty() {
            return None;
        }
        let stored = Stored {
            dependencies: self.dependencies(id, sources),
            answers: self.in_view(id, |cx| self.foreign_answers(cx, id, found, sources))?,
            findings: found.findings.iter().map(|finding| self.pack(id, finding)).collect::<Option<_>>()?,
        };
        postcard::to_stdvec(&stored).ok()
    }

    fn restore(&self, id: PackageId, bytes: &[u8], sources: SourceDigests<'_>) -> Option<Vec<Finding>> {
        let Stored { dependencies, answers, findings } = postcard::from_bytes(bytes).ok()?;
        if dependencies != self.dependencies(id, sources) {
            let packages = self.find_dependencies(id, answers.iter().map(|answer| &*answer.package.0).collect())?;
            let holds = |answer: &StoredAnswer| {
                let package = packages[&*answer.package.0];
                sources(package) == answer.package.1 || self.answer_again(package, answer) == Some(answer.hash)
            };
            answers.iter().all(holds).then_some(())?;
        }
        findings.into_iter().map(|finding| self.unpack(id, finding)).collect()
    }
}

impl Analyzer<'_> {
    fn dependencies(&self, id: PackageId, sources: SourceDigests<'_>) -> u64 {
        digest_of(&Vec::from_iter(self.engine.graph.package(id).imports.packages().map(sources))) as u64
    }

    fn in_view<T>(&self, id: PackageId, work: impl for<'p> FnOnce(&Cx<'p>) -> T) -> T {
        let id = self.engine.package_id(id);
        let program = Program::view(self.engine, Contents { id, files: Vec::new(), facts: None });
        work(&Cx::new(self, program.package_with_id(id), None))
    }

    /// The summaries of other packages that were read, directly or on the way to a summary of the package itself.
    /// The standard library is left out: it changes only with the toolchain.
    fn foreign_answers(
        &self,
        cx: &Cx<'_>,
        id: PackageId,
        found: &Found,
        sources: SourceDigests<'_>,
    ) -> Option<Vec<StoredAnswer>> {
        let (graph, mut answers) = (&self.engine.graph, Vec::new());
        let (mut pending, mut seen) = (Vec::from_iter(found.asked.iter().copied()), found.asked.clone());
        while let Some(question @ Question { subject, .. }) = pending.pop() {
            let answer = self.summaries.known(question)?;
            let (package, function) = match subject {
                Subject::Function(function) => (self.engine.unit_id(function.package)?, Some(function)),
                Subject::Package(package) => (package, None),
            };
            if package == id {
                pending.extend(answer.asked.iter().filter(|&&asked| seen.insert(asked)));
            } else if !graph.is_trusted(package) {
                let function = function.map(|it| cx.package().program().package_with_id(it.package).object(it.index));
                answers.push(StoredAnswer {
                    package: (graph.import_path(package).into(), sources(package)),
                    kind: answer.kind.into(),
                    function: function.map(|it| (receiver_name(it).map(String::from), it.name().into())),
                    hash: answer.hash,
                });
            }
        }
        Some(answers)
    }

    /// The packages with these paths among those that `id` imports, directly or not.
    fn find_dependencies<'s>(
        &self,
        id: PackageId,
        mut paths: FxHashSet<&'s str>,
    ) -> Option<FxHashMap<&'s str, PackageId>> {
        let graph = &self.engine.graph;
        let (mut found, mut pending, mut seen) = (FxHashMap::default(), VecDeque::from([id]), FxHashSet::default());
        while !paths.is_empty() {
            for import in graph.package(pending.pop_front()?).imports.packages() {
                if !graph.is_trusted(import) && seen.insert(import) {
                    found.extend(paths.take(graph.import_path(import)).map(|path| (path, import)));
                    pending.push_back(import);
                }
            }
        }
        Some(found)
    }

    /// The hash of today's answer. Absent if the function is gone, or if the analysis does not know the summary.
    fn answer_again(&self, package: PackageId, stored: &StoredAnswer) -> Option<u64> {
        let ask = self.analysis.summaries.iter().find(|(kind, _)| *kind == stored.kind)?.1;
        self.in_view(package, |cx| {
            let function = stored.function.as_ref().map(|(receiver, name)| find_function(cx.package(), receiver, name));
            ask(cx, function.map_or(Some(None), |found| found.map(Some))?)
        })
    }

    /// Absent if it has a place in another package.
    fn pack(&self, id: PackageId, finding: &Finding) -> Option<StoredFinding> {
        let package = self.engine.graph.package(id);
        let spot = |Spot { path, span }: &Spot| {
            // The key of a package that uses cgo covers its directory, and cgo's output is elsewhere.
            let path = path.strip_prefix(&package.dir).ok().or(package.uses_cgo.then_some(path))?;
            Some((path.to_path_buf(), span.start, span.end))
        };
        let edit = |edit: &Edit| (edit.span.start, edit.span.end, edit.text.clone());
        let fix = |fix: &Fix| (fix.title.clone(), fix.safety == Safety::Safe, fix.edits.iter().map(edit).collect());
        Some(StoredFinding {
            rule: self.analysis.rules.iter().position(|&rule| std::ptr::eq(rule, finding.rule))?,
            spot: spot(&finding.spot)?,
            message: finding.message.clone(),
            related: finding.related.iter().map(|(at, text)| Some((spot(at)?, text.clone()))).collect::<Option<_>>()?,
            fixes: finding.fixes.iter().map(fix).collect(),
        })
    }

    fn unpack(&self, id: PackageId, stored: StoredFinding) -> Option<Finding> {
        let dir = &self.engine.graph.package(id).dir;
        let spot = |(path, start, end): StoredSpot| Spot { path: dir.join(path).into(), span: Span::new(start, end) };
        let edit = |(start, end, text): StoredEdit| Edit { span: Span::new(start, end), text };
        let fix = |(title, is_safe, edits): (_, _, Vec<_>)| Fix {
            title,
            safety: if is_safe { Safety::Safe } else { Safety::Unsafe },
            edits: edits.into_iter().map(edit).collect(),
        };
        Some(Finding {
            rule: self.analysis.rules.get(stored.rule)?,
            spot: spot(stored.spot),
            message: stored.message,
            related: stored.related.into_iter().map(|(at, text)| (spot(at), text)).collect(),
            fixes: stored.fixes.into_iter().map(fix).collect(),
        })
    }
}

fn receiver_name(function: Object<'_>) -> Option<&str> {
    let ty = function.receiver()?.ty();
    Some(ty.pointee().unwrap_or(ty).unalias().object()?.name())
}

fn find_function<'p>(package: Package<'p>, receiver: &Option<String>, name: &str) -> Option<Object<'p>> {
    match receiver {
        Some(receiver) => package.lookup(receiver)?.ty().lookup(name, package).ok().map(|member| member.object),
        None => package.lookup(name),
    }
}
