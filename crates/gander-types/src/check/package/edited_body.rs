//! Finds the errors in one function body after an edit, without checking the rest of its package.
//!
//! The declarations that the body needs are resolved on demand, as those of a dependency are.

use std::sync::Arc;

use gander_syntax::ast::{Body as BodySyntax, Decl};
use gander_syntax::{Bodies, Options, Span, parse_file};

use super::lone_body::check_block;
use super::syntax_errors::{code_of, stops_the_compiler, syntax_error};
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
    let (members, decls) = (world.members(package), &outline.syntax.decls);
    let file =
        members.objects.iter().map(|object| object.place.file).find(|&id| *world.file_path(id) == outline.path)?;
    let first = decls.iter().find(|decl| !matches!(decl.kind, Decl::Import(_)))?.span.start;
    let broken = || {
        let whole = parse_file(&outline.text, &Options { skip_bodies: false, ..outline.options });
        let diagnostics = whole.errors.iter().map(|error| syntax_error(file, error, code_of(error.kind))).collect();
        let span = Span::new(first, outline.text.len() as u32);
        (first < edited.start && stops_the_compiler(&whole)).then_some(EditedBody { file, span, diagnostics })
    };
    if members.may_lack_declarations || !outline.syntax.errors.is_empty() {
        return broken();
    }
    let Decl::Func(func) = decls.get(decls.partition_point(|decl| decl.span.end <= edited.start))?.kind else {
        return None;
    };
    let func = outline.syntax.tree[func];
    let BodySyntax::Skipped(span) = func.body else { return None };
    if edited.start <= span.start || span.end <= edited.end {
        return None;
    }
    let bodies = Bodies::parse(&outline.text, [span], &outline.options);
    if bodies.malformed {
        return broken();
    }
    let index =
        members.objects.iter().position(|it| (it.place.file, it.place.offset) == (file, func.name.start))? as u32;
    let function = ObjectId { package, index };
    let job = check_block(world, function, outline, func.body, bodies.block(span)?, Some(&bodies), None);
    let mut diagnostics = job.findings.take().diagnostics;
    diagnostics.retain(|error| !error.message.echoes);
    Some(EditedBody { file, span, diagnostics })
}
