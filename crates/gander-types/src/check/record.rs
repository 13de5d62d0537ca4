//! Recording facts. Each method costs one test of a flag when nobody listens.

use gander_constant::Value;
use gander_syntax::Span;
use gander_syntax::ast::{Expr, ExprId, Ident};
use rustc_hash::FxHashMap;

use super::operand::Mode;
use super::outline::Import;
use super::scope::{Local, LocalKind};
use super::{Checker, Job, Operand};
use crate::facts::{
    Category, Entity, EntityKind, Equation, ExprFact, FileFacts, Instance, Selection, SelectionKind, Visible,
};
use crate::model::{Member, Model, Object, ObjectId, ObjectKind, PackageId, TypeId};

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
    Entity { kind, name: object.name, ty, package: id.package, place: object.place }
}

/// Records the definitions of the package-level objects, once all have their types.
pub(super) fn record_objects(m: &Model, job: &Job) {
    for (declaration, index) in job.outline.declarations.iter().zip(0..).filter(|_| job.recording) {
        let entity = m.entity(ObjectId { package: job.package, index });
        job.findings.borrow_mut().facts[declaration.file as usize].definitions.push(entity);
    }
}

impl Checker<'_> {
    /// `add` must not resolve anything: that would record more.
    #[inline]
    fn facts(&self, add: impl FnOnce(&mut FileFacts)) {
        #[inline(never)]
        fn record(cx: &Checker, add: impl FnOnce(&mut FileFacts)) {
            cx.job.inspect(|job| add(&mut job.findings.borrow_mut().facts[cx.file.index as usize]));
        }
        if self.recording {
            record(self, add);
        }
    }

    /// Records an expression with its final type.
    #[inline]
    pub(super) fn record(&self, x: Operand) {
        self.facts(|facts| {
            let category = match x.mode {
                Mode::Constant(_) => Category::Constant,
                Mode::Variable => Category::Variable,
                Mode::MapIndex => Category::MapIndex,
                Mode::Value | Mode::Results | Mode::GenericFunc => Category::Value,
                Mode::Nil => Category::Nil,
                Mode::CommaOk => Category::CommaOk,
                Mode::NoValue => Category::NoValue,
                Mode::Builtin(_) => Category::Builtin,
                Mode::Type => Category::Type,
            };
            let value = self.value_of(x).unwrap_or(Value::Unknown);
            facts.exprs.push(ExprFact {
                span: self.tree[x.expr].span,
                category,
                ty: if x.mode == Mode::NoValue { TypeId::INVALID } else { x.ty },
                value,
            });
        });
    }

    #[inline]
    pub(super) fn record_definition(&self, entity: Entity) {
        self.facts(|facts| facts.definitions.push(entity));
    }

    #[inline]
    pub(super) fn record_use(&self, offset: u32, entity: impl FnOnce() -> Entity) {
        self.facts(|facts| facts.uses.push((offset, entity())));
    }

    #[inline]
    pub(super) fn record_implicit(&self, span: Span, entity: impl FnOnce() -> Entity) {
        self.facts(|facts| facts.implicits.push((span, entity())));
    }

    pub(super) fn local_entity(&self, local: &Local) -> Entity {
        let kind = match local.kind {
            LocalKind::Const(_) => EntityKind::Const,
            LocalKind::Type => EntityKind::Type,
            _ => EntityKind::Var,
        };
        Entity { kind, name: local.name.name, ty: local.ty, package: self.package, place: self.place(local.name.start) }
    }

    #[inline]
    pub(super) fn record_local(&self, local: &Local) {
        self.facts(|facts| {
            facts.definitions.push(self.local_entity(local));
            if let LocalKind::Const(constant) = local.kind {
                facts.local_constants.push((local.name.start, self.value(constant)));
            }
        });
    }

    #[inline]
    pub(super) fn record_visible(&self, local: &Local, from: u32, block: Span) {
        self.facts(|facts| {
            let scope = (from < block.end).then(|| Span::new(from, block.end));
            facts.visible.extend(scope.map(|scope| Visible { entity: self.local_entity(local), scope, block }));
        });
    }

    #[inline]
    pub(super) fn record_local_use(&self, offset: u32, index: usize) {
        self.record_use(offset, || self.local_entity(&self.scopes.locals[index]));
    }

    #[inline]
    pub(super) fn record_object_use(&self, offset: u32, id: ObjectId, object: &Object, ty: TypeId) {
        self.record_use(offset, || object_entity(id, object, ty));
    }

    fn import_entity(&self, import: &Import) -> Entity {
        let (kind, place) = (EntityKind::Package(import.package), self.place(import.span.start));
        Entity { kind, name: import.name, ty: TypeId::INVALID, package: self.package, place }
    }

    #[inline]
    pub(super) fn record_package_use(&self, expr: ExprId, import: &Import) {
        self.record_use(self.tree[expr].span.start, || self.import_entity(import));
    }

    pub(super) fn record_import(&self, import: &Import) {
        self.facts(|facts| {
            let (entity, text) = (self.import_entity(import), &self.file.parsed.text);
            match text[import.span.start as usize] {
                b'"' | b'`' => facts.implicits.push((import.span, entity)),
                _ => facts.definitions.push(entity),
            }
            let block = Span::new(0, text.len() as u32);
            facts.visible.push(Visible { entity, scope: block, block });
        });
    }

    #[inline]
    pub(super) fn record_selection(
        &self,
        expr: ExprId,
        name: Ident,
        kind: SelectionKind,
        receiver: TypeId,
        member: &Member,
    ) {
        if self.recording {
            let (span, path) = (self.tree[expr].span, self.m.member_path(receiver, member));
            self.record_use(name.start, || member.into());
            self.facts(|facts| {
                facts.selections.push(Selection { span, kind, receiver, indirect: member.indirect, path })
            });
        }
    }

    /// `expr` names the generic function or type, with or without type arguments.
    #[inline]
    pub(super) fn record_instance(&self, expr: ExprId, args: &[TypeId], ty: TypeId, inference: Vec<Equation>) {
        self.facts(|facts| {
            facts.instances.push(Instance { span: self.instantiated_name(expr), args: args.into(), ty, inference })
        });
    }

    pub(super) fn instantiated_name(&self, expr: ExprId) -> Span {
        match self.tree[self.tree.unparen(expr)].kind {
            Expr::Index { base, .. } => self.instantiated_name(base),
            Expr::Selector { member, .. } => member.span(),
            _ => self.tree[self.tree.unparen(expr)].span,
        }
    }

    /// Resolves the labels of a function, whose scope is all of its body.
    pub(super) fn record_labels(&self, labels: &[(Ident, bool)]) {
        let mut declared = FxHashMap::default();
        for (label, _) in labels.iter().filter(|(_, declares)| *declares) {
            let (package, place): (PackageId, _) = (self.package, self.place(label.start));
            let entity = Entity { kind: EntityKind::Label, name: label.name, ty: TypeId::INVALID, package, place };
            self.record_definition(entity);
            declared.entry(label.name).or_insert(entity);
        }
        for (label, _) in labels.iter().filter(|(_, declares)| !*declares) {
            declared.get(&label.name).inspect(|&&entity| self.record_use(label.start, || entity));
        }
    }
}
