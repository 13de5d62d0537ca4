//! What an import path says about the name of its package.

/// The name that a reader expects: `yaml` for `gopkg.in/yaml.v3`, `redis` for `example.com/go-redis/v9`.
pub(crate) fn assumed_name(path: &str) -> &str {
    let is_version = |element: &str| element.strip_prefix('v').is_some_and(|number| number.parse::<u64>().is_ok());
    let mut elements = path.rsplit('/');
    let last = elements.next().unwrap_or_default();
    let base = elements.next().filter(|_| is_version(last)).unwrap_or(last);
    let base = base.strip_prefix("go-").unwrap_or(base);
    base.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default()
}

/// Whether it is worth looking if the package at `path` is called `name`.
pub(super) fn suggests(path: &str, name: &str) -> bool {
    let is_separator = |c| matches!(c, '-' | '.' | '_');
    let spells_name = |text: &str| {
        let letters = |text| str::chars(text).filter(|&c| !is_separator(c)).map(|c| c.to_ascii_lowercase());
        letters(text).eq(letters(name))
    };
    path.rsplit('/').take(2).any(|element| spells_name(element) || element.split(is_separator).any(spells_name))
}

/// Whether the package at `importer` is allowed to import `path`. See <https://go.dev/s/go14internal>.
pub(super) fn is_visible(path: &str, importer: Option<&str>) -> bool {
    let Some(at) = format!("/{path}/").rfind("/internal/") else { return true };
    let Some(importer) = importer else { return false };
    at == 0 || format!("{importer}/").starts_with(&path[..at])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_in_paths() {
        let paths =
            ["fmt", "math/rand/v2", "gopkg.in/yaml.v3", "example.com/go-redis/v9", "example.com/client-go", "v1"];
        assert_eq!(paths.map(assumed_name), ["fmt", "rand", "yaml", "redis", "client", "v1"]);
        assert!(suggests("example.com/json-iterator/go", "jsoniterator") && suggests("example.com/api/v1", "v1"));
        assert!(!suggests("example.com/log/a/b", "log"));
    }

    #[test]
    fn internal_packages_are_for_their_own_tree() {
        let importers = [Some("m/a"), Some("m/a/b"), Some("m/ab"), None];
        assert_eq!(importers.map(|importer| is_visible("m/a/internal/x", importer)), [true, true, false, false]);
    }
}
