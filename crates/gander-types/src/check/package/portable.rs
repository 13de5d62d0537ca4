//! What one platform's check of a package settles for the others.
//!
//! A function or variable is *portable* if checking it found no error, and took no answer that is specific to the
//! platform. Where the package has the same files, its body or value then needs no second look. All that the package
//! needs from it is what it refers to. Types, constants and signatures are checked on every platform.

use std::sync::Arc;

use super::job::{Findings, Qualified};
use super::outline::{Declared, Outline};
use crate::ParsedFile;
use crate::graph::Graph;
use crate::model::{Members, World, WorldPackageId};

/// The portable functions and variables of a package. It holds wherever the package has the same files, provided
/// that all which it imports, however indirectly, has valid declarations and [hides nothing](Members::may_hide_predeclared_names).
pub struct Portable {
    files: Vec<Arc<ParsedFile>>,
    /// By the index of an object.
    objects: Vec<bool>,
    references: Vec<(u32, u32)>,
    qualified: Vec<Qualified>,
}

impl Portable {
    /// `findings` are those of the whole package, and have no error.
    pub(crate) fn new(outline: &Outline, findings: &Findings, references: Vec<(u32, u32)>) -> Portable {
        let has_code = |syntax| matches!(syntax, Declared::Var { .. } | Declared::Func(_));
        let mut objects: Vec<_> = outline.declarations.iter().map(|declaration| has_code(declaration.syntax)).collect();
        findings.specific.iter().for_each(|&index| objects[index as usize] = false);
        exclude_users_of_specific_variables(outline, &mut objects, &references);
        let mut qualified = findings.qualified.clone();
        qualified.retain(|name| name.owner.is_some_and(|owner| objects[owner as usize]));
        qualified.sort_unstable_by_key(Qualified::key);
        qualified.dedup_by_key(|name| name.key());
        Portable {
            files: outline.files.iter().map(|file| file.parsed.clone()).collect(),
            references: references.into_iter().filter(|&(from, _)| objects[from as usize]).collect(),
            objects,
            qualified,
        }
    }

    /// Whether it is of a package with just these files.
    pub fn is_of(&self, files: &[Arc<ParsedFile>]) -> bool {
        let same =
            |a: &Arc<ParsedFile>, b: &Arc<ParsedFile>| Arc::ptr_eq(a, b) || (&a.path, &a.text) == (&b.path, &b.text);
        self.files.len() == files.len() && self.files.iter().zip(files).all(|(a, b)| same(a, b))
    }

    pub(crate) fn has(&self, object: u32) -> bool {
        self.objects[object as usize]
    }

    /// Adds what checking them again would.
    pub(crate) fn replay(&self, outline: &Outline, findings: &mut Findings) {
        findings.references.extend(&self.references);
        findings.qualified.extend(&self.qualified);
        self.qualified.iter().for_each(|name| name.import(outline).mark_used());
    }
}

/// A variable that is not portable may close an initialization cycle on another platform. Which errors follow from that
/// depends on the order in which the variables on it are resolved, and a portable one is resolved without most of its
/// value: in `var a = f(b)` only `f` is looked at. So the variables that lead to such a one are not portable either.
fn exclude_users_of_specific_variables(outline: &Outline, portable: &mut [bool], references: &[(u32, u32)]) {
    let syntax = |object: u32| outline.declarations[object as usize].syntax;
    let is_variable = |object| matches!(syntax(object), Declared::Var { .. });
    // In `var a, b = f()`, all is noted for `a`.
    let noted = |object| if let Declared::Var { first, .. } = syntax(object) { first } else { object };
    let of_values = references.iter().filter(|&&(user, _)| !matches!(syntax(user), Declared::Func(_)));
    let users = Graph::new(portable.len(), of_values.map(|&(user, used)| (noted(used), user)));
    let specific: Vec<u32> =
        users.nodes().filter(|&object| is_variable(object) && !portable[object as usize]).collect();
    users.visit_components(specific.into_iter(), |reached| {
        reached.iter().for_each(|&object| portable[object as usize] = false)
    });
}

/// Code that uses a predeclared name counts as portable, which is wrong if a file of another platform declares that name
/// (`type any = string`), or has it in its package clause.
pub fn may_hide_predeclared_names(
    world: &World,
    package: WorldPackageId,
    members: &Members,
    outline: &Outline,
) -> bool {
    let is_specific = |index| outline.declaration(index).0.specific;
    let mut predeclared = world.members(WorldPackageId::UNIVERSE).by_name.keys();
    predeclared.any(|&name| name == world.package(package).info.name || members.find(name).is_some_and(is_specific))
}
