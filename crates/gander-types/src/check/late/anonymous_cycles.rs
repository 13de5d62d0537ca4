//! Interfaces that refer to themselves without passing a defined type, which the compiler cannot name:
//! `type I interface{ M() interface{ I } }`.

use gander_syntax::ast::ExprId;
use rustc_hash::FxHashMap;

use super::Stage;
use crate::Code;
use crate::check::Checker;
use crate::check::package::WholePackage;
use crate::model::{Model, Type, TypeId};

#[derive(Default)]
pub struct CycleSearch {
    /// True while a type is being searched, or if it led to a cycle.
    open: FxHashMap<TypeId, bool>,
}

impl CycleSearch {
    fn finds_cycle(&mut self, m: &Model, ty: TypeId) -> bool {
        let ty = m.unalias(ty);
        let shape = m.get(ty);
        if matches!(shape, Type::Basic(_) | Type::Named(_) | Type::Param(_)) {
            return false;
        }
        if let Some(&open) = self.open.get(&ty) {
            return open;
        }
        self.open.insert(ty, true);
        let found = crate::deeper(|| match shape {
            Type::Interface(_) => m.type_set(ty).methods.iter().any(|method| self.finds_cycle(m, method.ty)),
            _ => shape.any_part(|part| self.finds_cycle(m, part)),
        });
        self.open.insert(ty, found);
        found
    }
}

impl Checker<'_> {
    pub fn check_anonymous_cycle(&self, written: ExprId, ty: TypeId) {
        if let Some(job) = self.role.job()
            && job.cycle_search.borrow_mut().finds_cycle(self.m, ty)
        {
            job.findings.borrow_mut().circular_interfaces.push((self.file.id, self.tree[written].span, ty));
        }
    }
}

/// Each cycle is reported once, at the first outermost interface that leads to it.
pub fn report(package: WholePackage) {
    let mut candidates = std::mem::take(&mut package.findings.borrow_mut().circular_interfaces);
    candidates
        .sort_by_key(|&(file, span, _)| (package.outline.files.iter().position(|outline| outline.id == file), span));
    candidates.dedup_by(|inner, outer| inner.0 == outer.0 && inner.1.end <= outer.1.end);
    let mut search = CycleSearch::default();
    for (file, span, ty) in candidates {
        if search.finds_cycle(package.m, ty) {
            let message = message!(
                "invalid recursive type: anonymous interface refers to itself (see https://go.dev/issue/56103)"
            );
            package.reporter(&package.outline.files[0]).report_late(
                Stage::AnonymousCycles,
                (file, span),
                Code::InvalidTypeCycle,
                message,
            );
            search.open.values_mut().for_each(|open| *open = false);
        }
    }
}
