//! Recording facts. Each method costs one test of a flag when nobody listens.

use std::hash::BuildHasher;

use std::sync::OnceLock;

use gander_constant::Value;
use gander_syntax::ast::{Expr, ExprId, Ident};
use gander_syntax::{Bodies, Span};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::check::declarations::order::Declarations;
use crate::check::declarations::scope::{Local, LocalKind};
use crate::check::package::outline::{FileOutline, Import};
use crate::check::{Checker, Operand};
use crate::facts::{
    self, Category, Entity, EntityKind, Equation, ExprFact, FailedInference, FileFacts, Instance, Selection,
    SelectionKind, Visible,
};
use crate::model::{Member, Model, Object, ObjectId, ObjectKind, TypeId};
use crate::operand::{Constant, Mode};

impl Model<'_> {
    /// A package-level or predeclared object, as facts describe it.
    pub fn entity(&self, id: ObjectId) -> Entity {
        object_entity(id, self.object(id), self.object_type(id))
    }
}

fn object_entity(id: ObjectId, object: &Object, ty: TypeId) -> Entity {
    let kind = match object.kind {
        ObjectKind::Const => EntityKind::Const,
        ObjectKind::Var => EntityKind::Var,
        ObjectKind::Type => EntityKind::Type,
        ObjectKind::Func | ObjectKind::Method { .. } => EntityKind::Func,
        ObjectKind::Builtin(builtin) => EntityKind::Builtin(builtin),
        ObjectKind::Nil => EntityKind::Nil,
    };
    let is_package_level = !matches!(object.kind, ObjectKind::Method { .. });
    Entity { is_package_level, ..Entity::new(kind, object.name, ty, id.package, object.place) }
}

/// Records the imports, and the definitions of the package-level objects once all have their types.
pub fn record_package_level(m: &Model, declarations: &Declarations) {
    let Declarations { job, package, outline, .. } = declarations;
    for file in outline.files.iter().filter(|file| job.is_recording(file)) {
        let cx = declarations.checker(m, file);
        file.imports.iter().for_each(|import| cx.record_import(import));
    }
    for (declaration, index) in outline.declarations.iter().zip(0..) {
        if job.is_recording(&outline.files[declaration.file as usize]) {
            let entity = m.entity(ObjectId { package: *package, index });
            job.recorder.borrow_mut().sink(declaration.file).define(entity);
        }
    }
}

/// The facts of the files that one job records.
#[derive(Default)]
pub struct Recorder {
    /// For the files from the index `first` on.
    pub files: Vec<FileFacts>,
    first: u32,
    /// Where recent entities and integers were put, by their hashes. A stale entry only costs a second copy.
    recent: Box<[u32]>,
}

const RECENT: usize = 1024;

impl Recorder {
    /// For the job that resolves the declarations of these files.
    pub fn for_declarations(files: &[FileOutline]) -> Self {
        if !files.iter().any(|file| file.recorded) {
            return Recorder::default();
        }
        let start = |file: &FileOutline| {
            let mut facts = FileFacts::default();
            facts.exprs[0]
                .resize(if file.recorded { file.parsed.syntax.tree.expr_count() } else { 0 }, ExprFact::UNKNOWN);
            facts
        };
        Recorder { files: files.iter().map(start).collect(), first: 0, recent: vec![0; RECENT].into() }
    }

    /// For a job that checks `bodies` of the file with this index, and adds to the `facts` about its declarations.
    pub fn for_bodies(file: u32, mut facts: FileFacts, bodies: &Bodies) -> Self {
        let exprs = bodies.tree.expr_count();
        facts.exprs[1].resize(exprs, ExprFact::UNKNOWN);
        // These shares are usual, and spare most of the copying that growth would take.
        facts.definitions.reserve(exprs / 20);
        facts.visible.reserve(exprs / 12);
        facts.entities.reserve(exprs / 6);
        facts.selections.reserve(exprs / 8);
        Recorder { files: vec![facts], first: file, recent: vec![0; RECENT].into() }
    }

    #[inline]
    fn sink(&mut self, file: u32) -> Sink<'_> {
        Sink { facts: &mut self.files[(file - self.first) as usize], recent: &mut self.recent }
    }
}

/// Takes in the facts of one file.
struct Sink<'r> {
    facts: &'r mut FileFacts,
    recent: &'r mut [u32],
}

/// The index of an item that `is_same` accepts: the one that `hint` names, or else a new one.
#[inline(always)]
fn share<T>(items: &mut Vec<T>, hint: &mut u32, is_same: impl FnOnce(&T) -> bool, make: impl FnOnce() -> T) -> u32 {
    if !items.get(*hint as usize).is_some_and(is_same) {
        *hint = items.len() as u32;
        items.push(make());
    }
    *hint
}

impl Sink<'_> {
    #[inline(always)]
    fn entity(&mut self, entity: Entity) -> u32 {
        let hint = &mut self.recent[FxBuildHasher.hash_one((entity.place.offset, entity.name)) as usize % RECENT];
        share(&mut self.facts.entities, hint, |known| *known == entity, || entity)
    }

    /// The entry for an expression of the tree that `cx` is reading.
    #[inline(always)]
    fn expr(&mut self, cx: &Checker, expr: ExprId) -> &mut ExprFact {
        let in_bodies = !std::ptr::eq(cx.tree, &cx.file.parsed.syntax.tree);
        &mut self.facts.exprs[usize::from(in_bodies)][expr.index()]
    }

    #[inline(always)]
    fn refer(&mut self, cx: &Checker, expr: ExprId, entity: Entity) {
        self.expr(cx, expr).entity = self.entity(entity);
    }

    fn define(&mut self, entity: Entity) {
        let index = self.entity(entity);
        self.facts.definitions.insert(entity.place.offset, index);
    }

    fn imply(&mut self, span: Span, entity: Entity) {
        let index = self.entity(entity);
        self.facts.implicits.insert(span.start, index);
    }

    fn show(&mut self, entity: Entity, scope: Span, block: Span) {
        let entity = self.entity(entity);
        self.facts.visible.push(Visible { entity, scope, block });
    }

    #[inline]
    fn value(&mut self, cx: &Checker, constant: Constant) -> u32 {
        let (next, values) = (self.facts.values.len() as u32, &mut self.facts.values);
        match constant {
            Constant::Int(n) => {
                let (hint, n) = (&mut self.recent[n as usize % RECENT], i64::from(n));
                let is_same = |known: &_| matches!(known, &facts::Constant::Known(Value::Int(m)) if m == n);
                return share(values, hint, is_same, || facts::Constant::Known(Value::Int(n)));
            }
            Constant::Quoted(literal) => values.push(facts::Constant::Quoted(cx.tree[literal].span, OnceLock::new())),
            _ => values.push(facts::Constant::Known(cx.value(constant))),
        }
        next
    }
}

impl Checker<'_> {
    /// `add` must not resolve anything: that would record more.
    #[inline]
    fn facts(&self, add: impl FnOnce(&mut Sink)) {
        #[cold]
        #[inline(never)]
        fn record(cx: &Checker, add: impl FnOnce(&mut Sink)) {
            if let Some(recorder) = cx.recorder {
                add(&mut recorder.borrow_mut().sink(cx.file.index));
            }
        }
        if self.is_recording() {
            // A new closure, so that what `add` captures is put in memory only here.
            record(self, move |sink| add(sink));
        }
    }

    /// Records an expression with its final type.
    #[inline]
    pub fn record(&self, x: Operand) {
        self.facts(move |sink| {
            let category = match x.mode {
                Mode::Constant(constant) => {
                    sink.expr(self, x.expr).detail = sink.value(self, constant);
                    Category::Constant
                }
                Mode::Variable => Category::Variable,
                Mode::MapIndex => Category::MapIndex,
                Mode::Value | Mode::Result(_) | Mode::Ok | Mode::Results | Mode::GenericFunc => Category::Value,
                Mode::Nil => Category::Nil,
                Mode::CommaOk => Category::CommaOk,
                Mode::NoValue => Category::NoValue,
                Mode::Builtin(_) => Category::Builtin,
                Mode::Type => Category::Type,
            };
            let fact = sink.expr(self, x.expr);
            (fact.category, fact.ty) = (Some(category), x.ty);
        });
    }

    #[inline]
    pub fn record_definition(&self, entity: Entity) {
        self.facts(move |sink| sink.define(entity));
    }

    /// Records what a name refers to, or the `f` of an `x.f`.
    #[inline]
    pub fn record_use(&self, expr: ExprId, entity: impl FnOnce() -> Entity) {
        self.facts(move |sink| sink.refer(self, expr, entity()));
    }

    #[inline]
    pub fn record_implicit(&self, span: Span, entity: impl FnOnce() -> Entity) {
        self.facts(move |sink| sink.imply(span, entity()));
    }

    pub fn local_entity(&self, local: &Local) -> Entity {
        let kind = match local.kind {
            LocalKind::Const(_) => EntityKind::Const,
            LocalKind::Type => EntityKind::Type,
            _ => EntityKind::Var,
        };
        Entity::new(kind, local.name.name, local.ty, self.package, self.place(local.name.start))
    }

    #[inline]
    pub fn record_local(&self, local: &Local) {
        self.facts(move |sink| {
            sink.define(self.local_entity(local));
            if let LocalKind::Const(constant) = local.kind {
                let value = sink.value(self, constant);
                sink.facts.local_constants.insert(local.name.start, value);
            }
        });
    }

    #[inline]
    pub fn record_visible(&self, local: &Local, from: u32, block: Span) {
        self.facts(move |sink| {
            if from < block.end {
                sink.show(self.local_entity(local), Span::new(from, block.end), block);
            }
        });
    }

    #[inline]
    pub fn record_local_use(&self, expr: ExprId, index: usize) {
        self.record_use(expr, move || self.local_entity(&self.scopes.locals[index]));
    }

    #[inline]
    pub fn record_object_use(&self, expr: ExprId, id: ObjectId, object: &Object, ty: TypeId) {
        self.record_use(expr, move || object_entity(id, object, ty));
    }

    fn import_entity(&self, import: &Import) -> Entity {
        let (kind, place) = (EntityKind::Package(import.package), self.place(import.span.start));
        Entity::new(kind, import.name, TypeId::INVALID, self.package, place)
    }

    #[inline]
    pub fn record_package_use(&self, expr: ExprId, import: &Import) {
        self.record_use(expr, || self.import_entity(import));
    }

    pub fn record_import(&self, import: &Import) {
        self.facts(move |sink| {
            let (entity, text) = (self.import_entity(import), &self.file.parsed.text);
            match text[import.span.start as usize] {
                b'"' | b'`' => sink.imply(import.span, entity),
                _ => sink.define(entity),
            }
            let block = Span::new(0, text.len() as u32);
            sink.show(entity, block, block);
        });
    }

    #[inline(always)]
    pub fn record_selection(&self, expr: ExprId, kind: SelectionKind, receiver: TypeId, member: Member) {
        if self.is_recording() {
            let Member { indirect, promoted, index, .. } = member;
            // A copy, so that the caller's need not be in memory.
            let member = &Member { ..member };
            let path = promoted.then(|| self.m.member_path(receiver, member).into_boxed_slice());
            self.facts(move |sink| {
                sink.refer(self, expr, member.into());
                sink.expr(self, expr).detail = sink.facts.selections.len() as u32;
                let index = if promoted { sink.facts.paths.len() as u32 } else { index };
                sink.facts.paths.extend(path);
                sink.facts.selections.push(Selection { kind, receiver, indirect, promoted, index });
            });
        }
    }

    /// `expr` names the generic function or type, with or without type arguments.
    #[inline]
    pub fn record_instance(&self, expr: ExprId, args: &[TypeId], ty: TypeId, inference: Vec<Equation>) {
        self.facts(move |sink| {
            let span = self.instantiated_name(expr);
            sink.facts.instances.insert(span.start, Instance { span, args: args.into(), ty, inference });
        });
    }

    pub fn record_failed_inference(&self, failure: FailedInference) {
        self.facts(move |sink| _ = sink.facts.failed_inferences.insert(failure.span.start, failure));
    }

    pub fn instantiated_name(&self, expr: ExprId) -> Span {
        match self.tree[self.tree.unparen(expr)].kind {
            Expr::Index { base, .. } => self.instantiated_name(base),
            Expr::Selector { member, .. } => member.span(),
            _ => self.tree[self.tree.unparen(expr)].span,
        }
    }

    /// Resolves the labels of a function, whose scope is all of its body.
    pub fn record_labels(&self, labels: &[(Ident, bool)]) {
        let mut declared = FxHashMap::default();
        for (label, _) in labels.iter().filter(|(_, declares)| *declares) {
            let (package, place) = (self.package, self.place(label.start));
            let entity = Entity::new(EntityKind::Label, label.name, TypeId::INVALID, package, place);
            self.record_definition(entity);
            declared.entry(label.name).or_insert(entity);
        }
        for (label, _) in labels.iter().filter(|(_, declares)| !*declares) {
            if let Some(&entity) = declared.get(&label.name) {
                self.facts(|sink| {
                    let index = sink.entity(entity);
                    sink.facts.labels.insert(label.start, index);
                });
            }
        }
    }
}
