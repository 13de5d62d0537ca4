//! The bytes in which a [snapshot](super::snapshot) holds what was read. They may change with any build.

use gander_syntax::{Constraint, Symbol};

use super::header::{Header, Located};
use super::test_functions::{Remarkable, Signature};

const SIGNATURES: [Signature; 4] = [Signature::Standard, Signature::Unverified, Signature::Wrong, Signature::Generic];

#[derive(Default)]
pub(super) struct Writer(pub Vec<u8>);

impl Writer {
    pub fn header(&mut self, header: &Header) {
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
        for names in [package.as_slice(), imports] {
            self.list(names, |writer, name| writer.located(name.text.as_str(), name.offset));
        }
        for texts in [embeds, debug_settings] {
            self.list(texts, |writer, text| writer.located(&text.text, text.offset));
        }
        self.number((*has_standard_testing).into());
        self.number((*is_binary_only).into());
    }

    pub fn test(&mut self, test: &Remarkable) {
        self.located(&test.name.text, test.name.offset);
        self.number(test.parameter.into());
        self.number(test.signature as u64);
    }

    fn located(&mut self, text: &str, offset: u32) {
        self.text(text);
        self.number(offset.into());
    }

    pub fn list<T>(&mut self, items: &[T], write: impl Fn(&mut Self, &T)) {
        self.number(items.len() as u64);
        items.iter().for_each(|item| write(self, item));
    }

    pub fn text(&mut self, text: &str) {
        self.bytes(text.as_bytes());
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        self.number(bytes.len() as u64);
        self.0.extend(bytes);
    }

    /// Seven bits to a byte, low ones first.
    pub fn number(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.0.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.0.push(number as u8);
    }
}

pub(super) struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn header(&mut self) -> Option<Header> {
        let name = |reader: &mut Self| reader.located(Symbol::intern);
        let located = |reader: &mut Self| reader.located(Box::from);
        Some(Header {
            size: self.number()?,
            constraint: self.option(|reader| Constraint::parse(reader.text()?).ok())?,
            package: self.option(name)?,
            imports: self.list(name)?,
            embeds: self.list(located)?,
            debug_settings: self.list(located)?,
            has_standard_testing: self.number()? != 0,
            is_binary_only: self.number()? != 0,
            fault: None,
        })
    }

    pub fn test(&mut self) -> Option<Remarkable> {
        let (name, parameter) = (self.located(Box::from)?, char::from_u32(self.number()? as u32)?);
        Some(Remarkable { name, parameter, signature: *SIGNATURES.get(self.number()? as usize)? })
    }

    fn located<T>(&mut self, make: impl Fn(&'a str) -> T) -> Option<Located<T>> {
        Some(Located { text: make(self.text()?), offset: self.number()? as u32 })
    }

    /// Reads a list of at most one item.
    pub fn option<T>(&mut self, read: impl Fn(&mut Self) -> Option<T>) -> Option<Option<T>> {
        if self.number()? == 0 { Some(None) } else { read(self).map(Some) }
    }

    pub fn list<T>(&mut self, read: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let length = self.number()? as usize;
        let mut items = Vec::with_capacity(length.min(self.0.len()));
        for _ in 0..length {
            items.push(read(self)?);
        }
        Some(items)
    }

    pub fn text(&mut self) -> Option<&'a str> {
        str::from_utf8(self.bytes()?).ok()
    }

    pub fn bytes(&mut self) -> Option<&'a [u8]> {
        let length = self.number()? as usize;
        self.0.split_off(..length)
    }

    pub fn number(&mut self) -> Option<u64> {
        let last = self.0.iter().position(|&byte| byte < 0x80)?;
        Some(self.0.split_off(..=last)?.iter().rfold(0, |number, &byte| number << 7 | u64::from(byte & 0x7f)))
    }
}
