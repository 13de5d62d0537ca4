//! One walk over a file, which calls every rule that wants a node.

use std::panic::{AssertUnwindSafe, catch_unwind};

use gander_syntax::Symbol;
use rustc_hash::FxHashMap;

use super::rule::{On, OnCall, OnFile, OnNode, OnPackage};
use super::{Cx, Rule};
use crate::{Call, File, Kind};

type Handlers<F> = Vec<(&'static Rule, F)>;

/// The triggers of some rules, by what sets them off.
#[derive(Default)]
pub(super) struct Dispatch {
    /// By [`Kind`].
    nodes: Vec<Handlers<OnNode>>,
    /// By the last part of a function's name, and then by all of it.
    calls: FxHashMap<Symbol, Vec<(&'static str, Handlers<OnCall>)>>,
    files: Handlers<OnFile>,
    pub declarations: Handlers<OnPackage>,
    pub packages: Handlers<OnPackage>,
}

impl Dispatch {
    pub fn new(rules: &[&'static Rule]) -> Dispatch {
        let mut dispatch = Dispatch { nodes: vec![Vec::new(); Kind::ALL.len()], ..Dispatch::default() };
        for (rule, trigger) in rules.iter().flat_map(|&rule| rule.triggers.iter().map(move |it| (rule, it.0))) {
            match trigger {
                On::Nodes(kinds, visit) => {
                    kinds.iter().for_each(|&kind| dispatch.nodes[kind as usize].push((rule, visit)))
                }
                On::Calls(names, visit) => names.iter().for_each(|name| dispatch.on_calls_of(name).push((rule, visit))),
                On::Files(visit) => dispatch.files.push((rule, visit)),
                On::Declarations(visit) => dispatch.declarations.push((rule, visit)),
                On::Packages(visit) => dispatch.packages.push((rule, visit)),
            }
        }
        dispatch
    }

    fn on_calls_of(&mut self, full_name: &'static str) -> &mut Handlers<OnCall> {
        let last = full_name.rsplit_once('.').map_or(full_name, |(_, last)| last);
        let alike = self.calls.entry(Symbol::intern(last)).or_default();
        let index = alike.iter().position(|(known, _)| *known == full_name).unwrap_or_else(|| {
            alike.push((full_name, Vec::new()));
            alike.len() - 1
        });
        &mut alike[index].1
    }

    /// Goes through the file in stretches that fit the processor's cache. Within one, a rule gets all the nodes of a
    /// kind in a row, so that its branches can be predicted.
    pub fn walk<'p>(&self, cx: &Cx<'p>, file: File<'p>) {
        const STRETCH: usize = 2048;
        call_each(&self.files, cx, |visit| visit(cx, file));
        let mut by_kind = vec![Vec::new(); Kind::ALL.len()];
        for (stretch, first) in file.table().entries().chunks(STRETCH).zip((0..).step_by(STRETCH)) {
            stretch.iter().zip(first..).for_each(|(entry, number)| by_kind[entry.kind as usize].push(number));
            for call in by_kind[Kind::Call as usize].iter().filter_map(|&number| file.node(number).as_call()) {
                self.handlers_of(call).inspect(|handlers| call_each(handlers, cx, |visit| visit(cx, call)));
            }
            for (numbers, handlers) in by_kind.iter_mut().zip(&self.nodes).filter(|(numbers, _)| !numbers.is_empty()) {
                call_each(handlers, cx, |visit| numbers.iter().for_each(|&number| _ = visit(cx, file.node(number))));
                numbers.clear();
            }
        }
    }

    fn handlers_of(&self, call: Call<'_>) -> Option<&Handlers<OnCall>> {
        let function = call.function()?;
        let alike = self.calls.get(&function.symbol())?;
        alike.iter().find(|(full_name, _)| function.is(full_name)).map(|(_, handlers)| handlers)
    }
}

/// A rule that panics is named, and the others go on.
#[inline]
pub(super) fn call_each<F: Copy, R>(handlers: &Handlers<F>, cx: &Cx<'_>, call: impl Fn(F) -> R) {
    for &(rule, visit) in handlers {
        if cx.enter(rule)
            && let Err(panic) = catch_unwind(AssertUnwindSafe(|| call(visit)))
        {
            cx.fail(rule, panic);
        }
    }
}
