//! Checks the body of one function by itself, for a caller that wants the facts about it.
//!
//! The function may be in any package, whether that was checked or is only imported.

use std::sync::Arc;

use gander_syntax::Bodies;
use gander_syntax::ast::{Body as BodySyntax, Decl, Ident, StmtId};

use super::cycles::Path;
use super::job::{Body, Job};
use super::outline::{FileOutline, Outline};
use super::record::Recorder;
use super::scope::{Local, LocalKind};
use super::{Checker, ParsedFile, collect};
use crate::facts::{ExprFact, FileFacts, TypedFile};
use crate::model::{FileId, Model, ObjectId, TypeId, World};

/// A file in which only one function body has facts.
pub struct LoneBody {
    pub file: TypedFile,
    pub block: StmtId,
    /// Whether the block is in the file's [`Bodies`], and not in its outline.
    pub in_bodies: bool,
}

impl World {
    /// A file of a package that is resolved on demand, and so keeps its files.
    pub fn kept_outline(&self, file: FileId) -> Option<Arc<ParsedFile>> {
        let files = &self.members(self.file_package(file)).outline.as_ref()?.files;
        files.binary_search_by_key(&file, |file| file.id).ok().map(|index| files[index].parsed.clone())
    }
}

/// `outline` is the file that declares the function. There is no answer if that has no body, or one with errors.
pub fn check_lone_body(world: &World, function: ObjectId, outline: Arc<ParsedFile>) -> Option<LoneBody> {
    let (m, place) = (&Model::new(world), world.object(function).place);
    let decls = &outline.syntax.decls;
    let Decl::Func(func) = decls.get(decls.partition_point(|decl| decl.span.end <= place.offset))?.kind else {
        return None;
    };
    let func = Some(outline.syntax.tree[func]).filter(|func| func.name.start == place.offset)?;
    let mut facts = FileFacts::default();
    let (bodies, block, in_bodies) = match func.body {
        BodySyntax::Missing => return None,
        BodySyntax::Parsed(block) => {
            facts.exprs[0].resize(outline.syntax.tree.expr_count(), ExprFact::UNKNOWN);
            (Bodies::default(), block, false)
        }
        BodySyntax::Skipped(span) => {
            let bodies = Bodies::parse(&outline.text, [span], &outline.options);
            let block = bodies.block(span).filter(|_| !bodies.malformed)?;
            (bodies, block, true)
        }
    };

    let file = collect::outline_file(world, function.package, place.file, outline.clone(), 0);
    let alone = Outline { files: vec![FileOutline { recorded: true, ..file }], declarations: Vec::new() };
    let job = Job::new(function.package, &alone, Recorder::for_bodies(0, facts, &bodies), Path::default());
    let (signature, owner) = (m.object_type(function), Some(function.index));
    let type_params = type_params(m, signature);
    let body = Body { file: 0, syntax: func.body, signature, owner, iota: None, specific: false, type_params };
    // The model has no job, so that it resolves the package's other declarations on demand.
    let mut checker =
        Checker { job: Some(&job), recording: true, ..Checker::new(m, function.package, &alone.files[0], owner) };
    if in_bodies {
        checker.tree = &bodies.tree;
    }
    checker.outermost_body(&body, block);
    drop(checker);

    let (facts, is_valid) = (job.recorder.take().files.remove(0), !job.findings.take().has_errors());
    is_valid.then_some(LoneBody { file: TypedFile { outline, bodies, facts }, block, in_bodies })
}

/// The type parameters that the body of a function sees: `K` and `V` in `func (Map[K]) Get[V any]()`.
fn type_params(m: &Model, signature: TypeId) -> Box<[Local]> {
    let Some(signature) = m.as_signature(signature) else { return Box::default() };
    let receiver = signature.receiver.and_then(|receiver| m.named(m.strip_pointer(receiver.ty).0));
    let types = receiver.into_iter().flat_map(|named| &named.args).chain(&signature.type_params);
    let local = |&ty: &TypeId| {
        let param = m.as_param(ty)?;
        Some(Local::new(Ident { name: param.name, start: param.place.offset }, LocalKind::Type, ty))
    };
    types.filter_map(local).collect()
}
