use std::borrow::Cow;

use gander::analysis::Cx;
use gander::{File, Kind, Node, NodeKind};

use crate::support::{ensure, is_generated, skip_generated};

rule! {
    /// Go names are written in mixed caps, without underscores, and an initialism keeps one case throughout.
    ///
    /// The setting `initialisms` lists those.
    ///
    /// ```go,flagged
    /// const MAX_SIZE = 10
    /// func parse_url(userId int) {}
    /// ```
    /// ```go,mended
    /// const MaxSize = 10
    /// func parseURL(userID int) {}
    /// ```
    ST1003, on files(package_name), on nodes(DECLARING, declared_names)
}

const DECLARING: &[Kind] = &[Kind::Define, Kind::Range, Kind::ValueSpec, Kind::TypeSpec, Kind::FuncDecl, Kind::Field];

const INITIALISMS: &[&str] = &[
    "ACL", "AMQP", "API", "ASCII", "CPU", "CSS", "DB", "DNS", "EOF", "GID", "GUID", "HTML", "HTTP", "HTTPS", "ID",
    "IP", "JSON", "QPS", "RAM", "RPC", "RTP", "SIP", "SLA", "SMTP", "SQL", "SSH", "TCP", "TLS", "TS", "TTL", "UDP",
    "UI", "UID", "URI", "URL", "UTF8", "UUID", "VM", "XML", "XMPP", "XSRF", "XSS",
];

fn package_name<'p>(cx: &Cx<'p>, file: File<'p>) -> Option<()> {
    let node = file.package_name()?;
    let name = node.name()?;
    if name.contains('_') && !name.ends_with("_test") && !is_generated(cx, node) {
        cx.report(node, "should not use underscores in package names");
    }
    if name.contains(char::is_uppercase) && !is_generated(cx, node) {
        cx.report(node, format!("should not use MixedCaps in package name; {name} should be {}", name.to_lowercase()));
    }
    Some(())
}

fn declared_names<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let (names, role) = match node.kind() {
        NodeKind::TypeSpec { name, .. } => return check(cx, name, "type"),
        NodeKind::FuncDecl { name, .. } if !is_named_elsewhere(node) => return check(cx, name, function_role(node)?),
        NodeKind::Define { left, .. } => (left, "var".into()),
        NodeKind::Range { left, define: true, .. } => (left, "range var".into()),
        NodeKind::ValueSpec { names, .. } if node.parent()?.tag() == Kind::ConstDecl => (names, "const".into()),
        NodeKind::ValueSpec { names, .. } => (names, "var".into()),
        NodeKind::Field { names, .. } => (names, field_role(node)?),
        _ => return None,
    };
    for name in names {
        check(cx, name, &role);
    }
    Some(())
}

/// `None` for a function whose names are not the author's choice: a test, or one written in assembly.
fn function_role(function: Node<'_>) -> Option<&'static str> {
    let NodeKind::FuncDecl { receiver, name, body: Some(_), .. } = function.kind() else { return None };
    let is_test = ["Test", "Benchmark", "Example", "Fuzz"].iter().any(|prefix| name.text().starts_with(prefix));
    ensure(!(is_test && function.file().is_test()))?;
    Some(if receiver.is_some() { "method" } else { "func" })
}

fn field_role(field: Node<'_>) -> Option<Cow<'static, str>> {
    let list = field.parent()?;
    let results = match list.kind() {
        NodeKind::StructType(_) => return Some("struct field".into()),
        NodeKind::FuncType { results, .. } => results,
        _ => return None,
    };
    let owner = list.parent()?;
    let is_in_interface = owner.tag() == Kind::Field && owner.parent()?.tag() == Kind::InterfaceType;
    let owner = if is_in_interface { "interface method" } else { function_role(owner)? };
    let is_result = results.first().is_some_and(|first| first.span().start <= field.span().start);
    Some(format!("{owner} {}", if is_result { "result" } else { "parameter" }).into())
}

/// Whether a directive ties the function's name to C code or to another package.
fn is_named_elsewhere(function: Node<'_>) -> bool {
    let NodeKind::FuncDecl { receiver: None, name, .. } = function.kind() else { return false };
    let file = function.file();
    let mut doc = file.comments_above(function.span().start).iter().map(|&comment| file.text_of(comment));
    doc.any(|line| line.starts_with("//go:linkname ") || line.trim_end().strip_prefix("//export ") == name.name())
}

fn check<'p>(cx: &Cx<'p>, node: Node<'p>, role: &str) -> Option<()> {
    // `database/sql` requires the first of these, and the second is a unit.
    let name = node.name().filter(|name| !matches!(*name, "LastInsertId" | "kWh" | "_"))?;
    ensure(!name.chars().all(char::is_lowercase))?;
    let is_all_caps =
        name.bytes().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_')) && name.contains(char::is_uppercase);
    let message = if is_all_caps && name.len() >= 5 && name.contains('_') {
        "should not use ALL_CAPS in Go names; use CamelCase instead".to_owned()
    } else {
        let better = conventional(name, |word| super::is_listed(cx, "staticcheck.initialisms", INITIALISMS, word));
        ensure(better != name)?;
        let has_underscore = name.as_bytes().get(1..name.len() - 1).is_some_and(|inner| inner.contains(&b'_'));
        let reason = if has_underscore { "should not use underscores in Go names; " } else { "" };
        format!("{reason}{role} {name} should be {better}")
    };
    skip_generated(cx, node)?;
    cx.report(node, message);
    Some(())
}

/// The name in mixed caps.
fn conventional(name: &str, is_initialism: impl Fn(&str) -> bool) -> String {
    let mut better = String::new();
    for word in words(name) {
        let (upper, is_first) = (word.to_uppercase(), better.is_empty());
        if is_initialism(&upper) {
            better += &if is_first && word.starts_with(char::is_lowercase) { word.to_lowercase() } else { upper };
        } else if !is_first && !word.contains(char::is_uppercase) {
            better.extend(word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)));
        } else {
            better += word;
        }
    }
    better
}

/// Splits after a lower-case letter that no other follows, and at underscores.
/// Those are dropped, except at the start, at the very end and between digits: `_x`, `x_`, `v1_2`.
fn words(name: &str) -> Vec<&str> {
    let (mut words, mut start) = (Vec::new(), 0);
    for (at, last) in name.char_indices() {
        let end = at + last.len_utf8();
        if at < start {
            continue;
        }
        let rest = &name[end..];
        if rest.starts_with('_') && rest != "_" {
            let next = rest.trim_start_matches('_');
            words.push(&name[start..end]);
            start = name.len() - next.len() - usize::from(last.is_numeric() && next.starts_with(char::is_numeric));
        } else if rest.is_empty() || (last.is_lowercase() && !rest.starts_with(char::is_lowercase)) {
            words.push(&name[start..end]);
            start = end;
        }
    }
    words
}
