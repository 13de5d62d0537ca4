//! The `xml` key of a struct tag: `namespace parent>name,option,option`.
//!
//! Reference: <https://pkg.go.dev/encoding/xml#Marshal>

use gander::{Type, TypeKind};
use rustc_hash::FxHashSet;

use crate::support::quote;

/// The options that say what kind of XML a field stands for. Without any it is an element.
const MODES: [&str; 6] = ["any", "attr", "cdata", "chardata", "innerxml", "comment"];

/// What is wrong with the tag of a field that has this name and type.
pub fn faults(tag: &str, field: &str, ty: Type) -> Vec<String> {
    let mut faults: Vec<_> =
        element_name(tag, field).map_or_else(Some, |name| conflict(name?, ty)).into_iter().collect();
    let mut seen = FxHashSet::default();
    for option in tag.split(',').skip(1).filter(|option| !option.is_empty()) {
        if !MODES.contains(&option) && option != "omitempty" {
            faults.push(format!("unknown option {}", quote(option)));
        } else if !seen.insert(option) {
            faults.push(format!("duplicate option {}", quote(option)));
        }
    }
    faults.iter().map(|fault| format!("invalid XML tag: {fault}")).collect()
}

/// The name that a tag gives to an element, if it gives one, or else why the encoder refuses the tag.
fn element_name<'t>(tag: &'t str, field: &str) -> Result<Option<&'t str>, String> {
    let (namespace, rest) = tag.split_once(' ').unwrap_or(("", tag));
    let (path, options) = rest.split_once(',').unwrap_or((rest, ""));
    let has = |option: &str| options.split(',').any(|it| it == option);
    let modes: Vec<_> = MODES.into_iter().filter(|mode| has(mode)).collect();
    let is_element = matches!(modes[..], [] | ["any"]);
    Err(if modes.len() > 1 && modes != ["any", "attr"] {
        format!("invalid combination of options: {}", quote(tag))
    } else if !modes.is_empty() && field == "XMLName" {
        format!("cannot use option {} on XMLName field", modes.join(","))
    } else if !modes.is_empty() && modes != ["attr"] && !path.is_empty() {
        format!("cannot specify name together with option ,{}", modes.join(","))
    } else if has("omitempty") && !is_element && !has("attr") {
        "can only use omitempty on elements and attributes".into()
    } else if !namespace.is_empty() && path.is_empty() {
        format!("namespace without name: {}", quote(tag))
    } else if path.ends_with('>') && field != "XMLName" {
        "trailing '>'".into()
    } else if path.contains('>') && !is_element {
        format!("{path} chain not valid with {options} flag")
    } else {
        return Ok(path.rsplit('>').next().filter(|name| is_element && !name.is_empty()));
    })
}

/// A struct with an `XMLName` field names its element itself.
fn conflict(name: &str, ty: Type) -> Option<String> {
    // A type can point to itself: `type P *P`.
    const MAX_POINTERS: usize = 16;
    let target = std::iter::successors(Some(ty), |ty| ty.pointee()).take(MAX_POINTERS).last()?;
    let TypeKind::Struct(fields) = target.underlying().kind() else { return None };
    let field = fields.iter().find(|field| field.object.name() == "XMLName")?;
    let tag = String::from_utf8_lossy(field.tag);
    let tag = crate::support::tag::get(&tag, "xml");
    let own = element_name(&tag, "XMLName").ok()?.filter(|&own| own != name)?;
    Some(format!("name {} conflicts with name {} in {ty}.XMLName", quote(name), quote(own)))
}
