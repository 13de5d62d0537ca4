//! Which value a local variable holds where, and where a value goes: static single assignment (SSA) form.
//!
//! There are no instructions. A value is the expression that computes it, or else a *version* of a variable: a
//! parameter, a zero, or a phi, which merges the versions that arrive at a block. Rules read the syntax itself, and
//! ask here only to see through variables.
//!
//! Each layer is built when it is first needed, and most functions need only the first:
//!
//! 1. [`Locals`] lists where each variable of a file is read and written, in one walk. [`glance`] settles from that
//!    alone that most writes are read.
//! 2. [`Blocks`] is the control-flow graph of one function, with `&&` and `||` as branches, and its dominators.
//! 3. [`Versions`] is the SSA form of one variable.
//!
//! The work on a function is limited in proportion to its size. Past the limit its variables count as living in
//! memory, about which nothing is known and no rule reports.

mod arguments;
mod blocks;
mod dominators;
mod escapes;
mod glance;
mod locals;
mod mention;
#[cfg(test)]
mod tests;
mod uses;
mod values;
mod versions;

use gander::Node;
use gander::analysis::Cx;

pub use arguments::{boxed_argument, boxed_type, constant, flag, int_argument, site, string_argument};
pub use blocks::{Blocks, Exit, Test, is_named_as_if_it_stops};
pub use dominators::Block;
pub use escapes::{is_address_taken, needs_address};
pub use locals::{Function, Locals, Variable, VariableId, own_nodes};
pub use mention::{Mention, Role, Source, assignee, assignment_to, conditional_of, context, stored_literal};
pub use uses::{Start, Use};
pub use values::{Conversion, Definition, Value, converted_by};
pub use versions::{Access, Event, Versions};

/// Answers questions about the variables of some [`Locals`].
#[derive(Clone, Copy)]
pub struct Ssa<'a, 'p> {
    cx: &'a Cx<'p>,
    pub locals: &'a Locals<'p>,
    form: Form,
}

/// The linters that gander follows differ in which reads they take for the same value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    /// A variable is followed up to where its address is taken.
    Plain,
    /// Besides, it gets a new version on each side of a branch that decides whether it is read. Such a version, a
    /// *sigma*, is a phi with one operand.
    Split,
    /// A variable whose address is taken anywhere is not followed at all.
    Strict,
}

impl<'a, 'p> Ssa<'a, 'p> {
    /// For the file at hand.
    pub fn of(cx: &'a Cx<'p>) -> Self {
        Self::over(cx, cx.memo(|| Locals::of_file(cx.file())))
    }

    pub fn over(cx: &'a Cx<'p>, locals: &'a Locals<'p>) -> Self {
        Ssa { cx, locals, form: Form::Plain }
    }

    /// Tells apart what a variable holds on the two sides of a branch, as staticcheck does.
    pub fn split(self) -> Self {
        Ssa { form: Form::Split, ..self }
    }

    pub fn plain(self) -> Self {
        Ssa { form: Form::Plain, ..self }
    }

    /// Ignores the variables whose address is ever taken, as go vet does.
    pub fn strict(self) -> Self {
        Ssa { form: Form::Strict, ..self }
    }

    pub fn blocks(self, function: &'a Function<'p>) -> &'a Blocks<'p> {
        function.blocks.get_or_init(|| Blocks::new(self.cx, function.body))
    }

    /// Whether some path leads to an expression or simple statement. Those outside functions always run.
    pub fn is_reachable(self, node: Node<'p>) -> bool {
        self.locals.function_around(node).is_none_or(|function| {
            let blocks = self.blocks(function);
            blocks.is_reachable(blocks.of(node))
        })
    }

    fn versions(self, id: VariableId) -> &'a Versions {
        let variable = &self.locals[id];
        variable.versions[self.form as usize].get_or_init(|| {
            let function = self.locals.function_of(variable);
            let blocks = self.blocks(function);
            let events = escapes::events(function, variable, blocks, self.form == Form::Strict);
            Box::new(Versions::new(blocks, events.unwrap_or_default(), self.form == Form::Split))
        })
    }
}
