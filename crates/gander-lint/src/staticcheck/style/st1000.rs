use gander::analysis::Cx;
use gander::{Package, Span, TokenKind};

use crate::support::{doc_span, ensure};

rule! {
    /// A package other than `main` should have a comment that starts with `Package` and its name.
    ///
    /// ```go,flagged
    /// // Sorts things.
    /// package p
    /// ```
    /// ```go,mended
    /// // Package p sorts things.
    /// package p
    /// ```
    ST1000, on packages(package_comment)
}

fn package_comment<'p>(cx: &Cx<'p>, package: Package<'p>) -> Option<()> {
    ensure(package.name() != "main")?;
    let files = || package.files().filter(|file| !file.is_test());
    let (is_documented, opening) = (files().any(|file| file.doc().is_some()), format!("Package {}", package.name()));
    for file in files() {
        let keyword = file.tokens().find(|token| token.kind != TokenKind::Comment)?.span.start;
        if !is_documented {
            let clause = Span::new(keyword, file.package_name()?.span().end);
            cx.report((file, clause), "at least one file in a package should have a package comment");
        } else if let Some((doc, span)) = file.doc().zip(doc_span(file, keyword))
            && doc.trim_start().strip_prefix(&opening).is_none_or(|rest| rest.starts_with(char::is_alphanumeric))
        {
            cx.report((file, span), format!("package comment should be of the form \"{opening}...\""));
        }
    }
    Some(())
}
