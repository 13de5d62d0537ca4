use gander::analysis::Cx;
use gander::{Edit, Kind, Node, NodeKind};

use crate::support::{quote, string_value};

rule! {
    /// An `http.Header` is indexed with a key that is not in canonical form.
    ///
    /// The methods of `Header` store `etag` as `Etag`, so reading the map under another spelling finds nothing.
    /// Writing such a key is a known way to send it unchanged, and is not reported.
    ///
    /// ```go,flagged
    /// import "net/http"
    /// func tags(h http.Header) []string { return h["etag"] }
    /// ```
    /// ```go,mended
    /// import "net/http"
    /// func tags(h http.Header) []string { return h["Etag"] }
    /// ```
    SA1008, on nodes(&[Kind::Index], header_key)
}

fn header_key<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let key = header_index(node)?;
    let spelled = string_value(key)?;
    let canonical = canonical_key(&spelled).filter(|canonical| *canonical != spelled)?;
    if node.ancestors().take_while(|outer| !matches!(outer.tag(), Kind::Block | Kind::If)).any(writes_header) {
        return None;
    }
    let message = format!(
        "keys in http.Header are canonicalized, {} is not canonical; fix the constant or use http.CanonicalHeaderKey",
        quote(&spelled)
    );
    let (title, mended) = match key.tag() {
        Kind::Literal => ("Canonicalize header key", quote(&canonical)),
        _ => (
            "Wrap in http.CanonicalHeaderKey",
            format!("{}({})", cx.qualified("net/http", "CanonicalHeaderKey"), key.text()),
        ),
    };
    cx.report(node, message).unsafe_fix(title, [Edit::replace(key, mended)]);
    Some(())
}

/// The `key` of `header[key]`.
fn header_index(node: Node) -> Option<Node> {
    let NodeKind::Index { base, indices } = node.kind() else { return None };
    indices.only().filter(|_| base.ty().is_some_and(|ty| ty.is("net/http.Header")))
}

fn writes_header(statement: Node) -> bool {
    match statement.kind() {
        NodeKind::Assign { left, .. } => left.iter().any(|target| header_index(target).is_some()),
        _ => false,
    }
}

/// The key with a capital at the start of each word, unless it has a character that HTTP forbids.
fn canonical_key(key: &str) -> Option<String> {
    let mut starts_word = true;
    key.chars()
        .map(|c| {
            let is_capital = std::mem::replace(&mut starts_word, c == '-');
            let is_allowed = c.is_ascii_alphanumeric() || "!#$%&'*+-.^_`|~".contains(c);
            is_allowed.then(|| if is_capital { c.to_ascii_uppercase() } else { c.to_ascii_lowercase() })
        })
        .collect()
}
