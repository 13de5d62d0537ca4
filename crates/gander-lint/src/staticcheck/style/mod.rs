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

/// Whether a word is on the list of one of staticcheck's settings, or on the default list if that is not set.
fn is_listed(cx: &Cx<'_>, setting: &str, default: &[&str], word: &str) -> bool {
    cx.option(setting).map_or_else(|| default.contains(&word), |list| list.iter().any(|entry| entry == word))
}
