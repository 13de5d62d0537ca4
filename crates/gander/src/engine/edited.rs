//! Checks one edited function, and schedules nothing else.

use std::path::Path;

use gander_modules::PackageId;
use gander_types::check_edited_body;

use super::locate::Locator;
use super::{Engine, sort_and_dedup};
use crate::{Diagnostic, Span};

impl Engine {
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
