//! Checks the body of one function by itself, for a caller that wants the facts about it.
//!
//! The function may be in any package, whether that was checked or is only imported.

use std::sync::Arc;

use gander_syntax::Bodies;
use gander_syntax::ast::{Body as BodySyntax, Decl, Ident, StmtId};

use super::job::{Body, Job};
use super::outline::FileOutline;
use crate::ParsedFile;
use crate::check::declarations::cycles::Path;
use crate::check::declarations::scope::{Local, LocalKind};
use crate::check::record::Recorder;
use crate::check::{Checker, Role};
use crate::facts::{ExprFact, FileFacts, TypedFile};
use crate::model::{Model, ObjectId, TypeId, World};

/// A file in which only one function body has facts.
pub struct LoneBody {
    pub file: TypedFile,
    pub block: StmtId,
    /// Whether the block is in the file's [`Bodies`], and not in its outline.
    pub in_bodies: bool,
}

/// `outline` is the file that declares the function. There is no answer if that has no body, or one with errors.
pub fn check_lone_body(world: &World, function: ObjectId, outline: Arc<ParsedFile>) -> Option<LoneBody> {
    let place = world.object(function).place;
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

    let recorder = Recorder::for_bodies(0, facts, &bodies);
    let job = check_block(world, function, &outline, func.body, block, in_bodies.then_some(&bodies), Some(recorder));
    let (facts, is_valid) = (job.recorder.take().files.remove(0), !job.findings.take().has_errors());
    is_valid.then_some(LoneBody { file: TypedFile { outline, bodies, facts }, block, in_bodies })
}

/// `block` is in `bodies` if those are given, and else in the outline.
pub(super) fn check_block(
    world: &World,
    function: ObjectId,
    outline: &Arc<ParsedFile>,
    syntax: BodySyntax,
    block: StmtId,
    bodies: Option<&Bodies>,
    recorder: Option<Recorder>,
) -> Job {
    let (m, id) = (&Model::new(world), world.object(function).place.file);
    let file = FileOutline {
        recorded: recorder.is_some(),
        ..FileOutline::new(world, function.package, id, outline.clone(), 0)
    };
    let job = Job::new(recorder.unwrap_or_default(), Path::default());
    let (signature, owner) = (m.object_type(function), Some(function.index));
    let type_params = type_params(m, signature);
    let body = Body { file: 0, syntax, signature, owner, iota: None, specific: false, is_compiled: true, type_params };
    let mut checker = Checker::new(m, function.package, &file, Role::Body(&job));
    if file.recorded {
        file.imports.iter().for_each(|import| checker.record_import(import));
        checker.record_definition(m.entity(function));
    }
    if let Some(bodies) = bodies {
        checker.reporter.tree = &bodies.tree;
    }
    checker.outermost_body(&body, block);
    drop(checker);
    job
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
