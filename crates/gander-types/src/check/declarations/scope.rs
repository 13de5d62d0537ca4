//! The blocks inside one declaration.
//!
//! All visible local names are on one stack. A handful is quickest to scan; only those beyond are hashed.
//!
//! Spec: <https://go.dev/ref/spec#Blocks>

use gander_syntax::ast::Ident;
use gander_syntax::{Span, Symbol};
use rustc_hash::FxHashMap;

use crate::check::Checker;
use crate::model::TypeId;
use crate::operand::Constant;

#[derive(Clone, Copy, Debug)]
pub struct Local {
    pub name: Ident,
    pub kind: LocalKind,
    pub ty: TypeId,
    pub used: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LocalKind {
    Var,
    Receiver,
    Param,
    Result,
    /// The variable of a type switch, in one clause.
    Switched,
    Const(Constant),
    Type,
}

impl Local {
    pub fn new(name: Ident, kind: LocalKind, ty: TypeId) -> Self {
        Local { name, kind, ty, used: false }
    }

    pub fn is_variable(&self) -> bool {
        !matches!(self.kind, LocalKind::Const(_) | LocalKind::Type)
    }
}

/// Up to this many names, scanning beats hashing.
pub const SCANNED: usize = 32;

#[derive(Default)]
pub struct Scopes {
    pub locals: Vec<Local>,
    /// The names of the first `SCANNED` locals.
    names: [Option<Symbol>; SCANNED],
    /// A Bloom filter of those names, which rules out most names that are not local.
    filter: u64,
    /// For each bit of the filter, the index of the last local that set it. It is only a hint: that may be out of scope.
    latest: [[u8; 32]; 2],
    /// The innermost of the further locals with each name.
    hashed: FxHashMap<Symbol, usize>,
    /// For each further local, the entry that it displaced.
    displaced: Vec<Option<usize>>,
    block: Block,
}

#[derive(Clone, Copy, Default)]
pub struct Block {
    /// The index of its first local.
    start: usize,
    /// The filter outside it.
    filter: u64,
    pub span: Span,
}

fn bit(name: Symbol) -> u64 {
    1 << (name.index() % 64)
}

impl Scopes {
    #[inline(always)]
    pub fn find(&self, name: Symbol) -> Option<usize> {
        let count = self.locals.len();
        if count > SCANNED
            && let Some(index) = self.find_hashed(name)
        {
            return Some(index);
        }
        if self.filter & bit(name) == 0 {
            return None;
        }
        let (names, latest) =
            (&self.names[..count.min(SCANNED)], usize::from(self.latest.as_flattened()[name.index() % 64]));
        if names.get(latest) == Some(&Some(name)) {
            Some(latest)
        } else {
            names.iter().rposition(|&other| other == Some(name))
        }
    }

    #[inline(never)]
    fn find_hashed(&self, name: Symbol) -> Option<usize> {
        self.hashed.get(&name).copied()
    }

    /// Finds a name that the innermost block declares.
    #[inline]
    pub fn find_in_block(&self, name: Symbol) -> Option<usize> {
        self.find(name).filter(|&index| index >= self.block.start)
    }

    /// Whether the names differ from each other and from all that are visible. It can err toward no.
    pub fn are_surely_new(&self, mut names: impl Iterator<Item = Symbol>) -> bool {
        let add = |filter: u64, name| (filter & bit(name) == 0).then_some(filter | bit(name));
        self.locals.len() <= SCANNED && names.try_fold(self.filter, add).is_some()
    }

    pub fn block(&self) -> &[Local] {
        &self.locals[self.block.start..]
    }

    #[inline]
    pub fn push(&mut self, local: Local) {
        let (index, name) = (self.locals.len(), local.name.name);
        match self.names.get_mut(index) {
            Some(slot) => {
                (*slot, self.filter) = (Some(name), self.filter | bit(name));
                self.latest.as_flattened_mut()[name.index() % 64] = index as u8;
            }
            None => self.displaced.push(self.hashed.insert(name, index)),
        }
        if self.locals.capacity() == 0 {
            self.locals = Vec::with_capacity(SCANNED);
        }
        self.locals.push(local);
    }

    /// Opens a block, and returns the one around it.
    #[inline]
    pub fn open(&mut self, span: Span) -> Block {
        std::mem::replace(&mut self.block, Block { start: self.locals.len(), filter: self.filter, span })
    }

    #[inline]
    pub fn close(&mut self, outer: Block) {
        while self.locals.len() > self.block.start.max(SCANNED) {
            let (Some(local), Some(displaced)) = (self.locals.pop(), self.displaced.pop()) else { break };
            match displaced {
                Some(index) => self.hashed.insert(local.name.name, index),
                None => self.hashed.remove(&local.name.name),
            };
        }
        self.locals.truncate(self.block.start);
        (self.filter, self.block) = (self.block.filter, outer);
    }
}

impl Checker<'_> {
    /// Runs `rule` in a new block, whose variables must be used by the end of it.
    #[inline]
    pub fn in_block<T>(&mut self, span: Span, rule: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scopes.open(span);
        let result = rule(self);
        self.close_block(outer);
        result
    }

    #[inline]
    pub fn close_block(&mut self, outer: Block) {
        for local in self.scopes.block().iter().filter(|local| !local.used && matches!(local.kind, LocalKind::Var)) {
            report!(self, local.name, UnusedVar, "declared and not used: {}", local.name.name);
        }
        self.scopes.close(outer);
    }

    /// Declares a name in the innermost block. It is visible from the offset `from` on.
    pub fn declare(&mut self, local: Local, from: u32) {
        match self.scopes.find_in_block(local.name.name) {
            Some(earlier) => self.report_redeclared(local.name, self.place(self.scopes.locals[earlier].name.start)),
            None => {
                if matches!(local.kind, LocalKind::Var) && !local.name.name.is_blank() {
                    self.check_stack_allocation(local.name.span(), local.ty);
                }
                self.record_local(&local);
                self.bring_into_scope(local, from);
            }
        }
    }

    /// Makes visible a name whose declaration has been checked elsewhere.
    pub fn bring_into_scope(&mut self, local: Local, from: u32) {
        if !local.name.name.is_blank() && self.scopes.find_in_block(local.name.name).is_none() {
            self.record_visible(&local, from, self.scopes.block.span);
            self.scopes.push(local);
        }
    }
}
