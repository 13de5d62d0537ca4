//! The ST checks: conventions of style.

mod st1000;
mod st1001;
mod st1003;
mod st1005;
mod st1006;
mod st1008;
mod st1011;
mod st1012;
mod st1013;
mod st1015;
mod st1016;
mod st1017;
mod st1018;
mod st1019;
mod st1020;
mod st1021;
mod st1022;
mod st1023;

use gander::analysis::Cx;

/// Whether a word is on the list of one of staticcheck's settings, in which `inherit` stands for the default list.
fn is_listed(cx: &Cx<'_>, setting: &str, default: &[&str], word: &str) -> bool {
    let is_default = default.contains(&word);
    let has_it = |entry: &String| entry == word || (entry == "inherit" && is_default);
    cx.option(setting).filter(|list| !list.is_empty()).map_or(is_default, |list| list.iter().any(has_it))
}
