//! Keeps the summaries of downloaded directories from one process to the next.
//!
//! Like the go command's own index, this relies on a downloaded module never being edited.

use std::path::Path;

use super::constraint::Constraint;
use super::directory::Directory;
use super::files::{Entry, EntryKind, Files};
use super::header::{Header, Located};

/// A place for summaries of directories in the module cache, such as a folder on disk.
///
/// A key holds the hash of its module, so no entry ever goes stale. The encoding may change with
/// any build of this crate. A store may forget or refuse whatever it likes, but it must return
/// exactly the bytes that this build gave it, or nothing.
pub trait SummaryStore: Send + Sync {
    fn get(&self, key: &str) -> Option<Vec<u8>>;
    fn put(&self, key: &str, summary: &[u8]);
}

/// Reads every header. A directory with a faulty one is left to be read afresh each time.
pub(super) fn encode(directory: &Directory, files: &Files) -> Option<Vec<u8>> {
    let mut writer = Writer(Vec::new());
    writer.number(directory.has_go_mod.into());
    writer.list(&directory.subdirectories, |writer, name| writer.text(name));
    writer.list(&directory.sources, |writer, source| writer.text(&source.name));
    for source in &directory.sources {
        writer.header(Some(source.header(files)).filter(|header| header.fault.is_none())?);
    }
    Some(writer.0)
}

pub(super) fn decode(bytes: &[u8], path: &Path, files: &Files) -> Option<Directory> {
    let mut reader = Reader(bytes);
    let has_go_mod = reader.number()? != 0;
    let subdirectories = reader.list(|reader| Some(reader.text()?.into()))?;
    let entries = reader.list(|reader| Some(Entry { name: reader.text()?.into(), kind: EntryKind::File }))?;
    let directory = Directory { has_go_mod, subdirectories, ..Directory::new(path, entries, files) };
    for source in &directory.sources {
        source.assume_header(reader.header()?);
    }
    reader.0.is_empty().then_some(directory)
}

struct Writer(Vec<u8>);

impl Writer {
    fn header(&mut self, header: &Header) {
        let Header {
            size,
            constraint,
            package,
            imports,
            has_standard_testing,
            embeds,
            debug_settings,
            is_binary_only,
            fault: _,
        } = header;
        self.number(*size);
        self.list(constraint.as_slice(), |writer, constraint| writer.text(&constraint.to_string()));
        for list in [package.as_slice(), imports, embeds, debug_settings] {
            self.list(list, |writer, located| {
                writer.text(&located.text);
                writer.number(located.offset.into());
            });
        }
        self.number((*has_standard_testing).into());
        self.number((*is_binary_only).into());
    }

    fn list<T>(&mut self, items: &[T], write: impl Fn(&mut Self, &T)) {
        self.number(items.len() as u64);
        items.iter().for_each(|item| write(self, item));
    }

    fn text(&mut self, text: &str) {
        self.number(text.len() as u64);
        self.0.extend(text.as_bytes());
    }

    /// Seven bits to a byte, low ones first.
    fn number(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.0.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.0.push(number as u8);
    }
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn header(&mut self) -> Option<Header> {
        let located =
            |reader: &mut Self| Some(Located { text: reader.text()?.into(), offset: reader.number()? as u32 });
        Some(Header {
            size: self.number()?,
            constraint: self.list(|reader| Constraint::parse(reader.text()?).ok())?.pop(),
            package: self.list(located)?.pop(),
            imports: self.list(located)?,
            embeds: self.list(located)?,
            debug_settings: self.list(located)?,
            has_standard_testing: self.number()? != 0,
            is_binary_only: self.number()? != 0,
            fault: None,
        })
    }

    fn list<T>(&mut self, read: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.number()?).map(|_| read(self)).collect()
    }

    fn text(&mut self) -> Option<&'a str> {
        let length = self.number()? as usize;
        str::from_utf8(self.0.split_off(..length)?).ok()
    }

    fn number(&mut self) -> Option<u64> {
        let last = self.0.iter().position(|&byte| byte < 0x80)?;
        Some(self.0.split_off(..=last)?.iter().rfold(0, |number, &byte| number << 7 | u64::from(byte & 0x7f)))
    }
}
