//! Function bodies and statements. The parser has checked labels and where branches may stand.
//!
//! Spec: <https://go.dev/ref/spec#Statements>

pub mod assignment;
mod range;
mod switch;
mod terminating;

use gander_syntax::ast::{ChanDir, CommClause, Expr, ExprId, Stmt, StmtId, UnaryOp};
use gander_syntax::{List, Span};
use smallvec::SmallVec;

use self::assignment::Initialized;
use crate::Code;
use crate::check::declarations::scope::Local;
use crate::check::expressions::call::CallKind;
use crate::check::package::job::Body;
use crate::check::types::signature::locals_of;
use crate::check::{Checked, Checker, Context};
use crate::model::{Class, TypeId};
use crate::operand::Mode;

impl Checker<'_> {
    /// A body that is inside no other.
    pub fn outermost_body(&mut self, body: &Body, block: StmtId) {
        (self.owner, self.context.iota) = (body.owner, body.iota);
        self.function_body(body.signature, block, &body.type_params);
        if let Some(owner) = body.owner.filter(|_| body.is_compiled) {
            self.submit_demands(owner);
        }
        self.record_leftover_untyped();
    }

    /// Spec: <https://go.dev/ref/spec#Function_declarations>
    pub fn function_body(&mut self, ty: TypeId, block: StmtId, type_params: &[Local]) {
        let (Some(signature), Stmt::Block(list)) = (self.m.as_signature(ty), self.tree[block].kind) else { return };
        let span = self.tree[block].span;
        let inner = Context { function: Some(signature), iota: self.context.iota, ..Context::default() };
        let (outer, first_demand) = (std::mem::replace(&mut self.context, inner), self.demands.len());
        for var in signature.receiver.iter().chain(&signature.vars) {
            self.check_stack_allocation(Span::at(var.place.offset), var.ty);
        }
        self.in_block(span, |cx| {
            type_params
                .iter()
                .copied()
                .chain(locals_of(signature))
                .for_each(|local| cx.bring_into_scope(local, span.start));
            cx.statements(list);
        });
        if !signature.results().is_empty() && !self.is_terminating(block) {
            report!(self, Span::new(span.end - 1, span.end), MissingReturn, "missing return");
        }
        if self.demands.len() > first_demand {
            self.drop_demands_of_dead_code(block, first_demand);
        }
        let finished = std::mem::replace(&mut self.context, outer);
        if !finished.labels.is_empty() {
            self.record_labels(&finished.labels);
        }
    }

    #[inline]
    pub fn statements(&mut self, list: List<StmtId>) {
        self.tree[list].iter().for_each(|&stmt| self.statement(stmt));
    }

    #[inline]
    pub fn statement(&mut self, stmt: StmtId) {
        self.nested(|cx| cx.dispatch(stmt));
    }

    fn dispatch(&mut self, stmt: StmtId) {
        let (tree, span) = (self.tree, self.tree[stmt].span);
        match tree[stmt].kind {
            Stmt::Empty => {}
            Stmt::Expr(expr) => _ = self.expression_statement(expr),
            Stmt::Assign { left, right } => self.assignment(&tree[left], &tree[right]),
            Stmt::Define { left, right } => self.short_declaration(stmt, &tree[left], &tree[right]),
            Stmt::Compound { op, left, right } => _ = self.compound_assignment(left, op, right),
            Stmt::IncDec { op, operand } => _ = self.increment(operand, op),
            Stmt::Send { channel, value } => _ = self.send(stmt, channel, value),
            Stmt::Decl(decl) => self.local_declaration(decl),
            Stmt::Return(values) => self.return_statement(stmt, &tree[values]),
            Stmt::Go(call) => _ = self.suspended_call("go", Code::InvalidGo, call),
            Stmt::Defer(call) => _ = self.suspended_call("defer", Code::InvalidDefer, call),
            Stmt::Branch { label, .. } => {
                self.context.labels.extend(label.filter(|_| self.is_recording()).map(|label| (label, false)))
            }
            Stmt::Labeled { label, stmt } => {
                self.context.labels.extend(self.is_recording().then_some((label, true)));
                self.statement(stmt);
            }
            Stmt::Block(list) => self.in_block(span, |cx| cx.statements(list)),
            Stmt::If { .. } => self.if_chain(stmt),
            Stmt::For { init, cond, post, body } => self.in_block(span, |cx| cx.for_statement(init, cond, post, body)),
            Stmt::Range { left, define, subject, body } => {
                self.range_statement(stmt, &tree[left], define, subject, body)
            }
            Stmt::Switch { init, tag, clauses } => {
                self.in_block(span, |cx| cx.switch_statement(init, tag, &tree[clauses]))
            }
            Stmt::Select(clauses) => self.select_statement(&tree[clauses]),
        }
    }

    /// Spec: <https://go.dev/ref/spec#Expression_statements>
    #[inline(never)]
    fn expression_statement(&mut self, expr: ExprId) -> Checked<()> {
        let bare = self.tree.unparen(expr);
        let x = match self.tree[bare].kind {
            Expr::Call { .. } => match self.call(bare)? {
                (x, CallKind::Statement) => return self.finish(x).map(|_| ()),
                (x, _) => self.finish(x)?.at(expr),
            },
            _ => self.operand(expr).and_then(|x| self.require_instantiated(x))?,
        };
        match x.mode {
            _ if self.is_receive(bare) => Ok(()),
            Mode::Builtin(_) | Mode::Type => Err(self.not_a_value(x, "value")),
            _ => Err(report!(self, x, UnusedExpr, "{} is not used", x)),
        }
    }

    fn is_receive(&self, expr: ExprId) -> bool {
        matches!(self.tree[self.tree.unparen(expr)].kind, Expr::Unary { op: UnaryOp::Receive, .. })
    }

    /// Spec: <https://go.dev/ref/spec#Go_statements>, <https://go.dev/ref/spec#Defer_statements>
    #[inline(never)]
    fn suspended_call(&mut self, keyword: &'static str, code: Code, expr: ExprId) -> Checked<()> {
        if !matches!(self.tree[expr].kind, Expr::Call { .. }) {
            self.report(expr, code, message!("expression in {} must be function call", keyword));
            return self.use_all(&[expr]);
        }
        let (x, kind) = self.call(expr)?;
        match (self.finish(x)?, kind) {
            (_, CallKind::Statement) => Ok(()),
            (x, CallKind::Conversion) => {
                Err(self.report(x, code, message!("{} requires function call, not conversion {}", keyword, x)))
            }
            (x, CallKind::Expression) => Err(report!(self, x, UnusedResults, "{} discards result of {}", keyword, x)),
        }
    }

    /// Spec: <https://go.dev/ref/spec#Send_statements>
    #[inline(never)]
    fn send(&mut self, stmt: StmtId, channel: ExprId, value: ExprId) -> Checked<()> {
        // Both sides come first: a broken channel must not hide errors in the value.
        let channel = self.single(channel);
        let shape = channel.ok().and_then(|channel| self.m.common_under(channel.ty).ok()).map(|ty| self.m.get(ty));
        let target = if let Some(&crate::model::Type::Chan { elem, .. }) = shape { Some(elem) } else { None };
        let value = self.single_in(value, target, "send")?;
        let elem = self.channel_element(stmt, channel?, ChanDir::Send)?;
        self.assign(value, elem, "send").map(|_| ())
    }

    /// Spec: <https://go.dev/ref/spec#Return_statements>
    #[inline(never)]
    fn return_statement(&mut self, stmt: StmtId, values: &[ExprId]) {
        let results = self.context.function.map_or(&[][..], |function| function.results());
        if !values.is_empty() || results.first().is_none_or(|result| result.name.is_none()) {
            let mut results: SmallVec<[_; 4]> =
                results.iter().map(|result| Initialized { name: result.name, ty: Some(result.ty) }).collect();
            return self.initialize(&mut results, values, "return statement".into(), Some(stmt));
        }
        for result in results {
            let visible = result.name.and_then(|name| self.scopes.find(name)).map(|index| self.scopes.locals[index]);
            if let Some(inner) = visible.filter(|local| local.name.start != result.place.offset) {
                error!(self, stmt, OutOfScopeResult, "result parameter {} not in scope at return", inner.name.name)
                    .note_at(inner.name, message!("inner declaration of var {} {}", inner.name.name, result.ty))
                    .report();
            }
        }
    }

    fn condition(&mut self, expr: ExprId, keyword: &'static str) {
        let Ok(x) = self.single(expr) else { return };
        if !self.m.all(x.ty, Class::BOOLEAN) {
            report!(self, expr, InvalidCond, "non-boolean condition in {} statement", keyword);
        }
        self.note_condition(x);
    }

    /// Each `else if` is inside the block of the one before. There can be any number, so this is a loop.
    ///
    /// Spec: <https://go.dev/ref/spec#If_statements>
    #[inline(never)]
    fn if_chain(&mut self, first: StmtId) {
        let mut blocks = SmallVec::<[_; 2]>::new();
        let mut next = Some(first);
        while let Some(stmt) = next.take() {
            let Stmt::If { init, cond, then, otherwise } = self.tree[stmt].kind else {
                self.statement(stmt);
                break;
            };
            if let Some(init) = init {
                blocks.push(self.scopes.open(self.tree[stmt].span));
                self.statement(init);
            }
            self.condition(cond, "if");
            self.statement(then);
            next = otherwise;
        }

        blocks.into_iter().rev().for_each(|outer| self.close_block(outer));
    }

    /// Spec: <https://go.dev/ref/spec#For_statements>
    #[inline(never)]
    fn for_statement(&mut self, init: Option<StmtId>, cond: Option<ExprId>, post: Option<StmtId>, body: StmtId) {
        if let Some(init) = init {
            self.statement(init);
        }
        if let Some(cond) = cond {
            self.condition(cond, "for");
        }
        if let Some(post) = post {
            self.statement(post);
            // The parser has reported this; the variables need not be reported as well.
            if let Stmt::Define { left, .. } = self.tree[post].kind {
                _ = self.use_all(&self.tree[left]);
            }
        }
        self.statement(body);
    }

    /// Spec: <https://go.dev/ref/spec#Select_statements>
    #[inline(never)]
    fn select_statement(&mut self, clauses: &[CommClause]) {
        self.check_one_default(
            clauses
                .iter()
                .filter(|clause| clause.comm.is_none())
                .map(|clause| Span::new(clause.span.start, clause.colon)),
        );
        for clause in clauses {
            if clause.comm.is_none_or(|comm| self.require_communication(comm).is_ok()) {
                self.in_block(clause.span, |cx| {
                    if let Some(comm) = clause.comm {
                        cx.check_compound_case(comm);
                        cx.statement(comm);
                    }
                    cx.statements(clause.body);
                });
            }
        }
    }

    fn require_communication(&self, stmt: StmtId) -> Checked<()> {
        let communicates = match self.tree[stmt].kind {
            Stmt::Send { .. } => true,
            Stmt::Expr(value) | Stmt::Compound { right: value, .. } => self.is_receive(value),
            Stmt::Assign { right, .. } | Stmt::Define { right, .. } => {
                matches!(self.tree[right], [value] if self.is_receive(value))
            }
            _ => false,
        };
        match communicates {
            true => Ok(()),
            false => Err(report!(
                self,
                stmt,
                InvalidSelectCase,
                "select case must be send or receive (possibly with assignment)"
            )),
        }
    }

    pub fn check_one_default(&self, mut defaults: impl Iterator<Item = Span>) {
        let Some(first) = defaults.next() else { return };
        for other in defaults {
            report!(self, other, DuplicateDefault, "multiple defaults (first at {})", self.place(first.start));
        }
    }
}
