//! Imports for a package name that is undefined. The error itself has a fix only where one package is certain.

use std::collections::BTreeSet;

use gander::fix::add_import;
use gander::{Code, Diagnostic, Node, NodeKind, Package};

use super::Action;
use crate::workspace::Workspace;

/// A package is offered if it has all that the file asks of it.
pub fn choices<'p>(error: &Diagnostic, name: Node<'p>, workspace: &Workspace) -> Vec<Action> {
    let member = |node: Node<'p>| match node.kind() {
        NodeKind::Selector { base, member } if base.name() == name.name() && base.referent().is_none() => member.name(),
        _ => None,
    };
    if error.code != Code::UndeclaredName || name.name().and(name.parent()).and_then(member).is_none() {
        return Vec::new();
    }
    let file = name.file();
    let members: BTreeSet<_> = file.nodes().filter_map(member).collect();
    let has_all =
        |package: &Package| members.iter().all(|it| package.lookup(it).is_some_and(|object| object.is_exported()));
    let add = |path: &str| Action::new(format!("Import {path:?}"), file, [add_import(file.text(), path)]);
    workspace.unimported(file, &name.text()).packages().into_iter().filter(has_all).map(|it| add(it.path())).collect()
}
