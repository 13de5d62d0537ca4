//! Which standard package has a name, for suggesting an import.

use std::fs;
use std::path::Path;

use gander_modules::Target;

/// The lists of exported names that come with Go: lines of the form `pkg net/url, func Parse(string) ...`.
#[derive(Default)]
pub(super) struct StandardApi(String);

impl StandardApi {
    pub fn read(goroot: &Path) -> Self {
        let entries = fs::read_dir(goroot.join("api")).into_iter().flatten().flatten();
        let releases = entries.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(b"go1"));
        StandardApi(releases.filter_map(|entry| fs::read_to_string(entry.path()).ok()).collect())
    }

    /// The import path of the package called `name` that declares `member`, unless there are several.
    pub fn only_package_with(&self, name: &str, member: &str, target: &Target) -> Option<String> {
        let mut paths = self.0.match_indices(member).filter_map(|(at, _)| {
            let (before, after) = (&self.0[..at], &self.0[at + member.len()..]);
            let (package, kind) =
                before[before.rfind('\n').map_or(0, |end| end + 1)..].strip_prefix("pkg ")?.split_once(", ")?;
            // A name that only some platforms have is listed for each: `pkg syscall (linux-386), const EPOLLIN`.
            let (path, platform) = package.split_once(" (").unwrap_or((package, &target.goos));
            platform.split('-').next().filter(|&goos| goos == target.goos)?;
            let declares = matches!(kind, "func " | "type " | "var " | "const ") && after.starts_with([' ', '(', '[']);
            (declares && path.trim_end_matches("/v2").rsplit('/').next() == Some(name)).then_some(path)
        });
        let first = paths.next()?;
        paths.all(|path| path == first).then(|| first.into())
    }
}
