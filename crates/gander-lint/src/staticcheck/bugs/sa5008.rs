use gander::analysis::Cx;
use gander::{Kind, Node, NodeKind, Object, Package};
use rustc_hash::FxHashSet;

use super::tags::{json, xml};
use crate::support::quote;
use crate::support::tag;

rule! {
    /// A struct tag is not valid for `encoding/json` or `encoding/xml`, or has a key twice.
    ///
    /// The encoders pass over an option that they do not know, so a misspelling goes unnoticed.
    ///
    /// ```go,flagged
    /// type User struct {
    ///     Name string `json:"name,omitEmpty"`
    /// }
    /// ```
    /// ```go,mended
    /// type User struct {
    ///     Name string `json:"name,omitempty"`
    /// }
    /// ```
    SA5008, on nodes(&[Kind::Field], invalid_tag)
}

fn invalid_tag<'p>(cx: &Cx<'p>, field: Node<'p>) -> Option<()> {
    let NodeKind::Field { names, ty, tag: Some(literal) } = field.kind() else { return None };
    // staticcheck does not undo the escapes of a tag in double quotes.
    let text = literal.text();
    let pairs = tag::pairs(&text[1..text.len() - 1]).flatten().map(|pair| Some((pair.key, pair.value?)));
    let Some(pairs) = pairs.collect::<Option<Vec<_>>>() else {
        cx.report(literal, "unparseable struct tag: invalid syntax");
        return None;
    };
    let package = field.file().package();
    let name = names.first().and_then(Node::definition);
    let mut keys = FxHashSet::default();
    for (key, value) in &pairs {
        let faults = match *key {
            key if !keys.insert(key) => match may_repeat(key, package) {
                true => continue,
                false => vec![format!("duplicate struct tag {}", quote(key))],
            },
            // That package tests itself with bad tags.
            "json" if matches!(package.path().trim_end_matches("_test"), "encoding/json" | "encoding/json/v2") => {
                continue;
            }
            "json" => json::faults(value, name.is_none_or(Object::is_exported), ty.ty()?),
            "xml" => xml::faults(value, name.map_or("", Object::name), ty.ty()?),
            _ => continue,
        };
        for fault in faults {
            cx.report(literal, fault);
        }
    }
    Some(())
}

/// go-flags makes a list of the values of a repeated key.
fn may_repeat(key: &str, package: Package) -> bool {
    matches!(key, "choice" | "default" | "optional-value")
        && package.imports().any(|import| import.path() == "github.com/jessevdk/go-flags")
}
