//! What rules report, before it has lines and columns.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::summary::Question;
use super::{Companion, Cx, Rule};
use crate::{Edit, Fault, File, Fix, Node, Object, Safety, Span};

/// A span of some file.
#[derive(Clone, Debug)]
pub(crate) struct Spot {
    pub path: Arc<Path>,
    pub span: Span,
}

pub(crate) struct Finding {
    pub rule: &'static Rule,
    pub spot: Spot,
    pub message: String,
    pub related: Vec<(Spot, String)>,
    pub fixes: Vec<Fix>,
}

/// The outcome of running rules over a file or a package.
#[derive(Default)]
pub(crate) struct Found {
    pub findings: Vec<Finding>,
    pub faults: Vec<Fault>,
    /// The summaries that the findings rest on.
    pub(super) asked: FxHashSet<Question>,
    /// Whether a file could not be judged, because an error in another package left holes in its types.
    pub(super) is_partial: bool,
}

impl Found {
    pub fn append(&mut self, mut later: Found) {
        self.findings.append(&mut later.findings);
        self.faults.append(&mut later.faults);
        self.asked.extend(later.asked);
        self.is_partial |= later.is_partial;
    }
}

/// A place to report. It is made from a [`Node`], the name of an [`Object`], a [`Span`] of the file at hand, or a
/// span with its [`File`] or [`Companion`].
pub struct At {
    path: Option<Arc<Path>>,
    span: Span,
}

impl From<Span> for At {
    fn from(span: Span) -> At {
        At { path: None, span }
    }
}

impl From<(File<'_>, Span)> for At {
    fn from((file, span): (File<'_>, Span)) -> At {
        At { path: Some(file.shared_path().clone()), span }
    }
}

impl From<(&Companion, Span)> for At {
    fn from((file, span): (&Companion, Span)) -> At {
        At { path: Some(file.path.clone()), span }
    }
}

impl From<Node<'_>> for At {
    fn from(node: Node<'_>) -> At {
        (node.file(), node.span()).into()
    }
}

impl From<Object<'_>> for At {
    fn from(object: Object<'_>) -> At {
        At { path: object.shared_path().cloned(), span: object.span().unwrap_or_default() }
    }
}

/// A span of the file that declares the object.
impl From<(Object<'_>, Span)> for At {
    fn from((object, span): (Object<'_>, Span)) -> At {
        At { path: object.shared_path().cloned(), span }
    }
}

/// A finding that has been reported, and can be added to.
#[derive(Clone, Copy)]
pub struct Report<'c, 'p> {
    cx: &'c Cx<'p>,
    index: usize,
}

impl<'p> Cx<'p> {
    pub fn report(&self, at: impl Into<At>, message: impl Into<String>) -> Report<'_, 'p> {
        let rule = self.rule.get().expect("only a rule reports, and no summary does");
        let (spot, message) = (self.spot(at.into()), message.into());
        let findings = &mut self.found.borrow_mut().findings;
        findings.push(Finding { rule, spot, message, related: Vec::new(), fixes: Vec::new() });
        Report { cx: self, index: findings.len() - 1 }
    }

    fn spot(&self, At { path, span }: At) -> Spot {
        Spot { path: path.unwrap_or_else(|| self.file().shared_path().clone()), span }
    }
}

impl Report<'_, '_> {
    /// Adds another place that has to do with it.
    pub fn related(self, at: impl Into<At>, message: impl Into<String>) -> Self {
        let related = (self.cx.spot(at.into()), message.into());
        self.cx.found.borrow_mut().findings[self.index].related.push(related);
        self
    }

    /// Offers edits to the finding's file that keep the code's meaning, or give it the one that was plainly meant.
    /// If they would lose a comment, the fix counts as unsafe.
    pub fn safe_fix(self, title: impl Into<String>, edits: impl IntoIterator<Item = Edit>) -> Self {
        self.fix(Safety::Safe, title, edits)
    }

    /// Offers edits that someone has to look at.
    pub fn unsafe_fix(self, title: impl Into<String>, edits: impl IntoIterator<Item = Edit>) -> Self {
        self.fix(Safety::Unsafe, title, edits)
    }

    /// Of several fixes, the first is the one to prefer.
    pub fn fix(self, safety: Safety, title: impl Into<String>, edits: impl IntoIterator<Item = Edit>) -> Self {
        let (title, mut edits): (_, Vec<_>) = (title.into(), edits.into_iter().collect());
        edits.extend(self.cx.imports_for(&edits));
        edits.sort_by_key(|edit| edit.span);
        let finding = &mut self.cx.found.borrow_mut().findings[self.index];
        let file = self.cx.file.or_else(|| self.cx.package().file(&finding.spot.path));
        let file = file.filter(|file| *file.shared_path() == finding.spot.path);
        let safety = if file.is_some_and(|file| loses_comment(file, &edits)) { Safety::Unsafe } else { safety };
        finding.fixes.push(Fix { title, safety, edits });
        self
    }
}

fn loses_comment(file: File<'_>, edits: &[Edit]) -> bool {
    let comments = file.comments();
    let replaced = |edit: &Edit| {
        let (first, end) = (comments.partition_point(|comment| comment.end <= edit.span.start), edit.span.end);
        comments[first..].iter().take_while(move |comment| comment.start < end)
    };
    let is_kept = |comment: &Span| edits.iter().any(|edit| edit.text.contains(&*file.text_of(*comment)));
    !edits.iter().flat_map(replaced).all(is_kept)
}
