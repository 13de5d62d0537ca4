use std::borrow::Cow;

use gander::analysis::Cx;
use gander::{File, Kind, Node, NodeKind};

use crate::support::{is_blank, skip_generated};

rule! {
    /// A package imported twice has two names in the file, which suggests two packages.
    ///
    /// ```go,flagged
    /// import (
    ///     "strings"
    ///     text "strings"
    /// )
    /// var words = strings.Fields(text.ToLower("A B"))
    /// ```
    /// ```go,mended
    /// import "strings"
    /// var words = strings.Fields(strings.ToLower("A B"))
    /// ```
    ST1019, on files(repeated_imports)
}

fn repeated_imports<'p>(cx: &Cx<'p>, file: File<'p>) -> Option<()> {
    let declarations = file.declarations().take_while(|declaration| declaration.tag() == Kind::ImportDecl);
    let mut imports: Vec<_> =
        declarations.flat_map(Node::children).filter_map(|spec| Some((named_path(spec)?, spec))).collect();
    imports.sort_by(|(a, _), (b, _)| a.cmp(b));
    for same in imports.chunk_by(|(a, _), (b, _)| a == b).filter(|same| same.len() > 1) {
        skip_generated(cx, same[0].1)?;
        let (path, first) = &same[0];
        let finding = cx.report(*first, format!("package {path} is being imported more than once"));
        same[1..]
            .iter()
            .fold(finding, |finding, (_, other)| finding.related(*other, format!("other import of {path}")));
    }
    Some(())
}

/// The quoted path, unless the import is blank. Cgo adds an import of `unsafe` to the file's own.
fn named_path(spec: Node<'_>) -> Option<Cow<'_, str>> {
    let NodeKind::ImportSpec { name, path } = spec.kind() else { return None };
    Some(path?.text()).filter(|path| !name.is_some_and(is_blank) && path != "\"unsafe\"")
}
