//! Checks one edited function, and schedules nothing else.

use std::path::Path;

use gander_modules::PackageId;
use gander_types::{check_edited_body, record_edited_body};

use super::locate::Locator;
use super::{Engine, sort_and_dedup};
use crate::program::{Contents, Source};
use crate::{Diagnostic, Program, Span};

impl Engine {
    /// See [`Snapshot::record_function`](crate::Snapshot::record_function).
    pub fn record_function(self, id: PackageId, path: &Path, at: Span) -> Option<Program> {
        let outline = self.sources.outline_with_layout(id, &path.into()).ok().filter(|_| !self.sources.runs_cgo(id))?;
        let package = self.package_id(id);
        let file = record_edited_body(&self.world, package, outline, at)?;
        Some(Program::view(&self.into(), Contents::of_file(Source::typed(package, file))))
    }

    /// See [`Snapshot::check_function`](crate::Snapshot::check_function).
    pub fn check_function(&self, id: PackageId, path: &Path, edited: Span) -> Option<(Span, Vec<Diagnostic>)> {
        let outline = self.sources.outline(id, &path.into()).ok().filter(|_| !self.sources.runs_cgo(id))?;
        let body = check_edited_body(&self.world, self.package_id(id), &outline, edited)?;
        let (files, package) = ([(body.file, outline)], self.graph.package(id));
        let mut locator = Locator::new(self, &files);
        let mut diagnostics = locator.diagnostics(&body.diagnostics, package);
        locator.add_remedies(&mut diagnostics, package);
        sort_and_dedup(&mut diagnostics);
        Some((body.span, diagnostics))
    }
}
