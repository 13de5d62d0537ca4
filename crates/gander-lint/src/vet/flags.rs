//! The flags by which `go vet` chooses its analyzers and sets them up.

use gander::analysis::{Analysis, Settings};

use crate::{Registered, rules};

/// The settings that take a list, separated by commas.
const LISTS: [&str; 3] = ["printf.funcs", "unusedresult.funcs", "unusedresult.stringmethods"];
const SWITCHES: [&str; 2] = ["composites.whitelist", "testinggoroutine.subtest"];

/// What follows the name of a flag.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Takes {
    /// Nothing, or `=true` or `=false`.
    Switch,
    List,
}

fn analyzers() -> impl Iterator<Item = Registered> {
    rules().iter().copied().filter(|rule| rule.is_in_go_vet())
}

/// Absent if `name`, which has no dash, is no flag of an analyzer.
pub fn flag(name: &str) -> Option<Takes> {
    let is_switch = || SWITCHES.contains(&name) || analyzers().any(|it| it.rule.name() == name);
    if LISTS.contains(&name) { Some(Takes::List) } else { is_switch().then_some(Takes::Switch) }
}

/// What `go vet` runs with these flags, each written as `printf`, `printf=false` or `printf.funcs=Logf,Warnf`.
///
/// If any analyzer is turned on, only those run. Otherwise all do that are not turned off.
pub fn analysis(flags: &[impl AsRef<str>]) -> Result<Analysis, String> {
    let mut settings = Settings::new();
    for written in flags.iter().map(AsRef::as_ref) {
        let (name, value) = written.split_once('=').unwrap_or((written, "true"));
        let values = match (flag(name), value) {
            (Some(Takes::List), _) => value.split(',').filter(|item| !item.is_empty()).map(String::from).collect(),
            (Some(Takes::Switch), "1" | "t" | "T" | "true" | "True" | "TRUE") => vec!["true".into()],
            (Some(Takes::Switch), "0" | "f" | "F" | "false" | "False" | "FALSE") => vec!["false".into()],
            (Some(Takes::Switch), _) => return Err(format!("-{name} is true or false, and not {value:?}")),
            (None, _) => return Err(format!("vet has no flag -{name}")),
        };
        settings.insert(name.into(), values);
    }
    // Like go vet, this takes any flag for a wish to hear about the standard library's own use of unsafe.
    settings.insert("unsafeptr.spare-std".into(), vec![flags.is_empty().to_string()]);
    let switches: Vec<_> =
        analyzers().map(|it| settings.remove(it.rule.name()).map(|value| value == ["true"])).collect();
    let default = !switches.contains(&Some(true));
    let chosen = analyzers().zip(switches).filter(|(_, switch)| switch.unwrap_or(default));
    Ok(crate::analysis(chosen.map(|(it, _)| it.rule), settings))
}
