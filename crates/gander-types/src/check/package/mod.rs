//! What concerns a whole package: collecting its objects, the phases of its check, and its initialization.

pub mod collect;
mod edited_body;
mod init_order;
pub mod job;
mod lone_body;
mod on_demand;
pub mod outline;
mod phases;
pub mod portable;
pub mod syntax_errors;

use std::cell::RefCell;

pub use self::edited_body::{EditedBody, check_edited_body, record_edited_body};
pub use self::job::Findings;
pub use self::lone_body::{LoneBody, check_lone_body};
use self::outline::{FileOutline, Outline};
pub use self::phases::{Batch, Build, Depth, PackageCheck, Plan, Report, Sharing};
pub use self::portable::Portable;
use super::Reporter;
use crate::model::{Members, Model, WorldPackageId};

/// A package under check, as the rules see it that are about all of its files at once and evaluate no expression.
#[derive(Clone, Copy)]
pub struct WholePackage<'a> {
    pub m: &'a Model<'a>,
    pub id: WorldPackageId,
    pub outline: &'a Outline,
    pub findings: &'a RefCell<Findings>,
}

impl<'a> WholePackage<'a> {
    pub fn members(self) -> &'a Members {
        self.m.members(self.id)
    }

    pub fn reporter(self, file: &'a FileOutline) -> Reporter<'a> {
        Reporter::new(self.m, self.id, file, Some(self.findings))
    }

    /// One for each file.
    pub fn reporters(self) -> impl Iterator<Item = Reporter<'a>> {
        self.outline.files.iter().map(move |file| self.reporter(file))
    }

    /// The index of the object whose name is at `offset` of `file`. Unlike a search by name, this finds `_` too.
    pub fn object_at(self, file: &FileOutline, offset: u32) -> Option<u32> {
        let first = self.outline.declarations.partition_point(|declaration| declaration.file < file.index);
        let end = self.outline.declarations.partition_point(|declaration| declaration.file <= file.index);
        let found = self.members().objects[first..end].binary_search_by_key(&offset, |object| object.place.offset);
        found.ok().map(|position| (first + position) as u32)
    }

    /// For the file that declares the object with this index.
    pub fn reporter_for(self, object: u32) -> Reporter<'a> {
        self.reporter(self.outline.declaration(object).0)
    }
}
