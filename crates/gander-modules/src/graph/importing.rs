//! Which package an import means, and whether its importer may have it.

use std::borrow::Cow;

use gander_syntax::Symbol;

use super::table::Slot;
use crate::module::Modules;
use crate::paths;

/// The import path of a package made of files named on the command line.
pub(super) const NAMED_FILES_PATH: &str = "command-line-arguments";

/// GOROOT's packages have their own copies of other modules, which are distinct packages.
pub(super) fn actual_path(importer: &str, importer_is_std: bool, written: Symbol) -> Symbol {
    let text = written.as_str();
    if !importer_is_std || paths::looks_standard(text) || paths::is_relative(text) {
        return written;
    }
    Symbol::intern(&paths::join(if paths::is_within(importer, "cmd") { "cmd/vendor" } else { "vendor" }, text))
}

/// The elements of an import path that restrict who may import it, and how.
#[derive(Clone, Copy)]
pub(super) struct Restrictions {
    /// Where the last `internal` starts.
    internal: Option<usize>,
    /// The length of the path from its last `vendor` on.
    vendored: Option<usize>,
}

impl Restrictions {
    pub fn of(path: &str) -> Self {
        Self {
            internal: last_element(path, "internal"),
            vendored: last_element(path, "vendor").map(|at| path.len() - at),
        }
    }
}

/// Checks the rules about `vendor` and `internal` for an import written as `written`.
///
/// See <https://pkg.go.dev/cmd/go#hdr-Internal_packages>.
pub(super) fn check_visible(
    modules: &Modules<'_>,
    importer: &Slot,
    written: &str,
    imported: &Slot,
) -> Result<(), String> {
    // What is written is the end of the actual path.
    let Restrictions { internal, vendored } = imported.restrictions;
    if let Some(length) = vendored.filter(|length| ("vendor/".len()..=written.len()).contains(length)) {
        return Err(format!("{written} must be imported as {}", &written[written.len() - length + "vendor/".len()..]));
    }
    let (path, Some(start)) = (&*imported.import_path, internal) else { return Ok(()) };
    let owner = path[..start].trim_end_matches('/');
    let (importer_path, importer_is_std) = match importer.named_files {
        None => (Cow::Borrowed(&*importer.import_path), importer.location.is_std),
        Some(_) => match modules.import_path_of(&importer.location.dir) {
            Some((path, module)) => (path.into(), module.is_none()),
            None => (".".into(), false),
        },
    };
    if paths::is_within(&importer_path, owner) && (importer_is_std || !imported.location.is_std) {
        return Ok(());
    }
    Err(format!("use of internal package {path} not allowed"))
}

/// Where the last element of `path` that equals `name` starts.
fn last_element(path: &str, name: &str) -> Option<usize> {
    let (mut start, mut last) = (0, None);
    for element in path.as_bytes().split(|&byte| byte == b'/') {
        if element == name.as_bytes() {
            last = Some(start);
        }
        start += element.len() + 1;
    }
    last
}
