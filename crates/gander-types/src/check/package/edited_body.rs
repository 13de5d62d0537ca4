//! Checks one function body after an edit, and not the rest of its package.
//!
//! The declarations that the body needs are resolved on demand, as those of a dependency are.

use std::sync::Arc;

use gander_syntax::ast::{Body as BodySyntax, Decl};
use gander_syntax::{Bodies, Options, Span, parse_file};

use super::lone_body::check_block;
use super::syntax_errors::{code_of, stops_the_compiler, syntax_error};
use crate::check::record::Recorder;
use crate::facts::{ExprFact, FileFacts, TypedFile};
use crate::model::{FileId, ObjectId, World, WorldPackageId};
use crate::{Diagnostic, ParsedFile};

pub struct EditedBody {
    pub file: FileId,
    /// The body. After a syntax error, which hides all others, it is all that follows the imports.
    pub span: Span,
    pub diagnostics: Vec<Diagnostic>,
}

/// There is no answer unless `edited` is inside the body of a declared function, or the file no longer parses.
pub fn check_edited_body(
    world: &World,
    package: WorldPackageId,
    outline: &Arc<ParsedFile>,
    edited: Span,
) -> Option<EditedBody> {
    let file = file_id(world, package, outline)?;
    let first = outline.syntax.decls.iter().find(|decl| !matches!(decl.kind, Decl::Import(_)))?.span.start;
    let broken = || {
        let whole = parse_file(&outline.text, &Options { skip_bodies: false, ..outline.options });
        let diagnostics = whole.errors.iter().map(|error| syntax_error(file, error, code_of(error.kind))).collect();
        let span = Span::new(first, outline.text.len() as u32);
        (first < edited.start && stops_the_compiler(&whole)).then_some(EditedBody { file, span, diagnostics })
    };
    if world.members(package).may_lack_declarations || !outline.syntax.errors.is_empty() {
        return broken();
    }
    let (function, span, bodies) = body_around(world, package, outline, edited)?;
    if bodies.malformed {
        return broken();
    }
    let job =
        check_block(world, function, outline, BodySyntax::Skipped(span), bodies.block(span)?, Some(&bodies), None);
    let mut diagnostics = job.findings.take().diagnostics;
    diagnostics.retain(|error| !error.message.echoes);
    Some(EditedBody { file, span, diagnostics })
}

/// The file with facts about its imports, and about the name and the body of the function around `edited`.
pub fn record_edited_body(
    world: &World,
    package: WorldPackageId,
    outline: Arc<ParsedFile>,
    edited: Span,
) -> Option<TypedFile> {
    let (function, span, bodies) = body_around(world, package, &outline, edited)?;
    let mut facts = FileFacts::default();
    facts.exprs[0].resize(outline.syntax.tree.expr_count(), ExprFact::UNKNOWN);
    let (syntax, recorder) = (BodySyntax::Skipped(span), Recorder::for_bodies(0, facts, &bodies));
    let job = check_block(world, function, &outline, syntax, bodies.block(span)?, Some(&bodies), Some(recorder));
    let facts = job.recorder.take().files.remove(0);
    Some(TypedFile { outline, bodies, facts })
}

fn file_id(world: &World, package: WorldPackageId, outline: &ParsedFile) -> Option<FileId> {
    let of_each_file = world.members(package).objects.chunk_by(|a, b| a.place.file == b.place.file);
    of_each_file.map(|objects| objects[0].place.file).find(|&id| *world.file_path(id) == outline.path)
}

/// The function whose braces are around `edited`, with the span of its body and that body parsed.
fn body_around(
    world: &World,
    package: WorldPackageId,
    outline: &ParsedFile,
    edited: Span,
) -> Option<(ObjectId, Span, Bodies)> {
    let decls = &outline.syntax.decls;
    let Decl::Func(func) = decls.get(decls.partition_point(|decl| decl.span.end <= edited.start))?.kind else {
        return None;
    };
    let func = outline.syntax.tree[func];
    let BodySyntax::Skipped(span) = func.body else { return None };
    if edited.start <= span.start || span.end <= edited.end {
        return None;
    }
    let name = (file_id(world, package, outline)?, func.name.start);
    let index = world.members(package).objects.iter().position(|it| (it.place.file, it.place.offset) == name)? as u32;
    Some((ObjectId { package, index }, span, Bodies::parse(&outline.text, [span], &outline.options)))
}
