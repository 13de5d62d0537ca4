//! Versions of Go and of modules.

use std::cmp::Ordering;
use std::fmt;

use crate::paths::{cut, is_number};

/// A version as on a `go` line. The order is go's: 1.21 < 1.21rc1 < 1.21.0.
///
/// See <https://go.dev/doc/toolchain#version>.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GoVersion {
    major: u32,
    minor: u32,
    stage: Stage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Stage {
    Language,
    Alpha(u32),
    Beta(u32),
    Candidate(u32),
    Release(u32),
}

impl GoVersion {
    /// The language version 1.`minor`, which precedes all of its releases.
    pub const fn language(minor: u32) -> Self {
        Self { major: 1, minor, stage: Stage::Language }
    }

    /// Reads `1.N`, `1.N.P` or a pre-release such as `1.NrcP`.
    pub fn parse(text: &str) -> Option<Self> {
        let (major, rest) = text.split_once('.')?;
        let (minor, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
        let (word, count) = rest.split_at(rest.find(|c: char| c.is_ascii_digit()).unwrap_or(rest.len()));
        let stage = match word {
            "" => Stage::Language,
            "alpha" => Stage::Alpha(number(count)?),
            "beta" => Stage::Beta(number(count)?),
            "rc" => Stage::Candidate(number(count)?),
            "." => Stage::Release(number(count)?),
            _ => return None,
        };
        Some(Self { major: number(major).filter(|&major| major > 0)?, minor: number(minor)?, stage })
    }

    /// Reads a toolchain's name, such as `go1.24.2` or `go1.24.2-custom`.
    pub(crate) fn of_toolchain(name: &str) -> Option<Self> {
        Self::parse(name.strip_prefix("go")?.split(['-', ' ', '\t']).next()?)
    }

    /// The N of 1.N.
    pub fn minor(self) -> u32 {
        self.minor
    }

    pub(crate) fn is_at_least(self, minor: u32) -> bool {
        self >= Self::language(minor)
    }

    /// The name of the oldest toolchain that provides this version.
    pub(crate) fn toolchain_name(self) -> String {
        let patch = if self.stage == Stage::Language && self.is_at_least(21) { ".0" } else { "" };
        format!("go{self}{patch}")
    }

    /// Stands for the toolchain when none is installed: no release of 1.`minor` is newer.
    pub(crate) const fn last_release(minor: u32) -> Self {
        Self { major: 1, minor, stage: Stage::Release(u32::MAX) }
    }
}

impl fmt::Display for GoVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)?;
        match self.stage {
            Stage::Language | Stage::Release(u32::MAX) => Ok(()),
            Stage::Alpha(n) => write!(f, "alpha{n}"),
            Stage::Beta(n) => write!(f, "beta{n}"),
            Stage::Candidate(n) => write!(f, "rc{n}"),
            Stage::Release(n) => write!(f, ".{n}"),
        }
    }
}

fn number(text: &str) -> Option<u32> {
    is_plain_number(text).then(|| text.parse().ok())?
}

fn is_plain_number(text: &str) -> bool {
    is_number(text) && (text == "0" || !text.starts_with('0'))
}

/// A module's version, in which minor and patch may be left out.
///
/// See <https://go.dev/ref/mod#versions>.
pub(crate) struct Semver<'a> {
    numbers: [&'a str; 3],
    prerelease: Option<&'a str>,
    pub is_incompatible: bool,
}

impl<'a> Semver<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let split = |text: &'a str, at| cut(text, at).map_or((text, None), |(left, right)| (left, Some(right)));
        let (rest, build) = split(text.strip_prefix('v')?, b'+');
        let (core, prerelease) = split(rest, b'-');
        let (major, rest) = split(core, b'.');
        let (minor, patch) = rest.map(|rest| split(rest, b'.')).unzip();
        let given = [Some(major), minor, patch.flatten()];
        let numbers = given.map(|part| part.unwrap_or("0"));

        let is_word = |word: &str| !word.is_empty() && word.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'-');
        let is_ordered_word = |word: &str| is_word(word) && (!is_number(word) || is_plain_number(word));
        let is_valid = numbers.into_iter().all(is_plain_number)
            && (given[2].is_some() || prerelease.or(build).is_none())
            && prerelease.is_none_or(|words| words.split('.').all(is_ordered_word))
            && build.is_none_or(|words| words.split('.').all(is_word));
        is_valid.then_some(Self { numbers, prerelease, is_incompatible: build == Some("incompatible") })
    }

    pub fn major(&self) -> &'a str {
        self.numbers[0]
    }

    /// The one spelling that go accepts in a main module's go.mod.
    pub fn canonical(&self) -> String {
        let [major, minor, patch] = self.numbers;
        let (dash, prerelease) = self.prerelease.map_or(("", ""), |words| ("-", words));
        let build = if self.is_incompatible { "+incompatible" } else { "" };
        ["v", major, ".", minor, ".", patch, dash, prerelease, build].concat()
    }

    /// Orders two versions by precedence. What is not a version comes first.
    pub fn compare(a: &str, b: &str) -> Ordering {
        if a == b {
            return Ordering::Equal;
        }
        let (a, b) = (Semver::parse(a), Semver::parse(b));
        let (Some(a), Some(b)) = (&a, &b) else { return a.is_some().cmp(&b.is_some()) };
        a.numbers.map(precedence).cmp(&b.numbers.map(precedence)).then_with(|| match (a.prerelease, b.prerelease) {
            (Some(a), Some(b)) => a.split('.').map(precedence).cmp(b.split('.').map(precedence)),
            (a, b) => a.is_none().cmp(&b.is_none()),
        })
    }
}

/// A key that puts numbers, of any length, in their order and before all words.
fn precedence(word: &str) -> (usize, &str) {
    (if is_number(word) { word.len() } else { usize::MAX }, word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn go_versions_ascend() {
        let texts = ["1.9", "1.21", "1.21beta1", "1.21rc1", "1.21rc2", "1.21.0", "1.21.10", "1.22", "2.0"];
        let versions = texts.map(|text| GoVersion::parse(text).unwrap());
        assert!(versions.is_sorted_by(|a, b| a < b));
        assert_eq!(versions.map(|version| version.to_string()), texts);
        for bad in ["1", "1.", "1.021", "1.21.", "1.21.0rc1", "go1.21", "0.1"] {
            assert_eq!(GoVersion::parse(bad), None, "{bad}");
        }
    }

    #[test]
    fn module_versions_ascend() {
        let versions = ["x", "v0.9.0", "v0.10.0", "v1.0.0-2", "v1.0.0-10", "v1.0.0-a", "v1.0.0-a.1", "v1", "v1.0.1+b"];
        assert!(versions.is_sorted_by(|a, b| Semver::compare(a, b).is_lt()));
    }
}
