//! The declarations that stand in `GOROOT` only to document what is predeclared, and package `unsafe`.

use std::path::PathBuf;

use gander::{Node, NodeKind, Object, Program};

use super::Cursor;
use crate::workspace::Workspace;

pub struct Documentation {
    pub path: PathBuf,
    program: Program,
}

impl Documentation {
    /// The file that documents an object which has no declaration.
    pub fn of(object: Object<'_>, cursor: &Cursor, workspace: &Workspace) -> Option<Documentation> {
        let package = object.path().is_none().then(|| object.package().map_or("builtin", |package| package.name()))?;
        let snapshot = workspace.home_snapshot(&cursor.path).ok()?;
        let path = snapshot.toolchain().root()?.join("src").join(package).join(format!("{package}.go"));
        let program = Program::from_sources([("documentation.go", workspace.read(&path).ok()?)]).ok()?;
        Some(Documentation { path, program })
    }

    /// The identifier that declares `name`, and the declaration around it.
    pub fn find(&self, name: &str) -> Option<(Node<'_>, Node<'_>)> {
        self.program.files().next()?.walk().find_map(|node| {
            let names = match node.kind() {
                NodeKind::FuncDecl { name, .. } | NodeKind::TypeSpec { name, .. } => vec![name],
                NodeKind::ValueSpec { names, .. } => names.to_vec(),
                NodeKind::Field { names, ty, .. } if matches!(ty.kind(), NodeKind::FuncType { .. }) => names.to_vec(),
                _ => Vec::new(),
            };
            Some((names.into_iter().find(|declared| declared.name() == Some(name))?, node))
        })
    }
}
