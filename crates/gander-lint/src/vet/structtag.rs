use std::collections::BTreeMap;
use std::collections::hash_map::Entry;
use std::ffi::OsString;

use gander::analysis::{Cx, PackageSummary};
use gander::{Field, File, Kind, Node, NodeKind, Object, Span, TypeKind};
use rustc_hash::FxHashMap;

use crate::support::tag::{self, Pair};
use crate::support::{may_have_tags, quote};

rule! {
    /// A struct tag is malformed, repeats a name, or has no effect.
    ///
    /// A tag is a list of `key:"value"` with spaces between, and `reflect` silently stops at the first slip. Packages
    /// json and xml ignore unexported fields, and drop both of two fields that have one name at the same depth.
    ///
    /// ```go,flagged
    /// type User struct {
    ///     Name string `json: "name"`
    /// }
    /// ```
    /// ```go,mended
    /// type User struct {
    ///     Name string `json:"name"`
    /// }
    /// ```
    structtag, on nodes(&[Kind::StructType], tags)
}

const ENCODINGS: [&str; 2] = ["json", "xml"];

fn tags<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    // The encoders' own tests have bad tags on purpose.
    if cx.package().path().starts_with("encoding/") {
        return None;
    }
    let mut names = FxHashMap::default();
    for field in node.ty()?.fields().filter(|field| field.embedded || !field.tag.is_empty()) {
        let (at, text) = (field.object.span()?, String::from_utf8_lossy(field.tag));
        for encoding in ENCODINGS {
            repeated_names(cx, at, field, encoding, &mut names);
        }
        if let Some(fault) = tag::pairs(&text).enumerate().find_map(|(index, pair)| fault(index, pair)) {
            let is_plain = !text.contains(|c| matches!(c, '`' | '\0'..='\x08' | '\n'..='\x1f' | '\x7f' | '\u{feff}'));
            let quoted = if is_plain { format!("`{text}`") } else { quote(&text) };
            cx.report(at, format!("struct field tag {quoted} not compatible with reflect.StructTag.Get: {fault}"));
        }
        if !field.embedded
            && !field.object.is_exported()
            && let Some(encoding) = ENCODINGS.iter().find(|key| !matches!(&*tag::get(&text, key), "" | "-"))
        {
            cx.report(at, format!("struct field {} has {encoding} tag but is not exported", field.object.name()));
        }
    }
    Some(())
}

fn fault(index: usize, pair: Result<Pair, tag::Malformed>) -> Option<&'static str> {
    let follows_space = pair.as_ref().map_or_else(|it| it.follows_space, |it| it.follows_space);
    if index > 0 && !follows_space {
        return Some("key:\"value\" pairs not separated by spaces");
    }
    let Pair { key, value, .. } = match pair {
        Ok(pair) => pair,
        Err(malformed) => return Some(malformed.reason),
    };
    let Some(value) = value else { return Some(tag::BAD_VALUE) };
    let (name, options) = value.split_once(',').unwrap_or((&value, ""));
    let has_stray_space = match key {
        "asn1" => value.contains(' '),
        "json" => options.contains(' '),
        // One space parts a namespace from a name.
        "xml" => name.starts_with(' ') || name.ends_with(' ') || name.matches(' ').count() > 1 || options.contains(' '),
        _ => false,
    };
    has_stray_space.then_some("suspicious space in struct tag value")
}

/// The first field with each name, by what is named (such as `xml attribute`), the name, and the depth of embedding.
type Names<'p> = FxHashMap<(&'static str, String, usize), Object<'p>>;

/// Looks at a field, and at those that it brings in by embedding.
fn repeated_names<'p>(cx: &Cx<'p>, at: Span, field: Field<'p>, encoding: &'static str, names: &mut Names<'p>) {
    let (mut pending, mut visits) = (vec![(field, 0)], FxHashMap::default());
    while let Some((Field { object, embedded, tag }, depth)) = pending.pop() {
        let tag = String::from_utf8_lossy(tag);
        let value = tag::get(&tag, encoding);
        let (name, options) = value.split_once(',').unwrap_or((&value, ""));
        if name.is_empty() {
            // A third way to the same struct has nothing new, and there can be exponentially many.
            if embedded
                && may_have_tags(cx, object.ty())
                && *visits.entry((object.ty(), depth)).and_modify(|count| *count += 1).or_insert(1) <= 2
                && let TypeKind::Struct(inner) = object.ty().underlying().kind()
            {
                pending.extend(inner.into_iter().rev().filter(|it| it.object.is_exported()).map(|it| (it, depth + 1)));
            }
        } else if value != "-" && (encoding, object.name()) != ("xml", "XMLName") {
            let is_attribute = encoding == "xml" && options.split(',').any(|option| option == "attr");
            let what = if is_attribute { "xml attribute" } else { encoding };
            match names.entry((what, name.into(), depth)) {
                Entry::Vacant(entry) => _ = entry.insert(object),
                Entry::Occupied(first) => {
                    let (name, place) = (quote(name), place_seen_from(cx, *first.get(), object).unwrap_or_default());
                    cx.report(at, format!("struct field {} repeats {what} tag {name} also at {place}", object.name()));
                }
            }
        }
    }
}

fn place_seen_from<'p>(cx: &Cx<'p>, field: Object<'p>, viewer: Object<'p>) -> Option<String> {
    let (path, offset) = (field.path()?, field.offset()?);
    let line = match cx.file() {
        file if file.path() == path => file.line_column(offset).0,
        _ => *cx.package_summary::<TagLines>(field.package()?).0.get(&(path.file_name()?.into(), offset))?,
    };
    Some(format!("{}:{line}", pathdiff::diff_paths(path, viewer.path()?.parent()?)?.display()))
}

/// The line of each field with a tag, by the name of its file and its offset. A message cites it, so the cache must
/// learn when it moves.
#[derive(Default, Hash)]
struct TagLines(BTreeMap<(OsString, u32), u32>);

summary!(of packages: TagLines);

impl PackageSummary for TagLines {
    fn add_file<'p>(&mut self, _: &Cx<'p>, file: File<'p>) {
        let is_tagged = |node: &Node| matches!(node.kind(), NodeKind::Field { tag: Some(_), .. });
        let parts = file.nodes().filter(is_tagged).flat_map(Node::walk);
        let entry = |name: Node| {
            let offset = name.definition()?.offset()?;
            Some(((file.path().file_name()?.into(), offset), file.line_column(offset).0))
        };
        self.0.extend(parts.filter_map(entry));
    }
}
