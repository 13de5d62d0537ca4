//! The part of a file that the go command reads: leading comments, package clause and imports.

use std::io::{self, Read, Seek, SeekFrom};
use std::sync::LazyLock;

use gander_syntax::{Constraint, MAX_FILE_SIZE, Symbol, TokenKind};
use memchr::{memchr, memmem};
use serde::{Deserialize, Serialize};

use super::encoding;
use super::scanner::{BYTE_ORDER_MARK, Lexeme, Scanner, Token, string_value};

/// Enough for the header of all but a few files.
const FIRST_READ: usize = 4096;

/// Text, and the byte offset at which its file has it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Located {
    pub text: Box<str>,
    pub offset: u32,
}

/// The same for the name of a package or an import path, which many files have in common.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct LocatedSymbol {
    #[serde(with = "encoding::symbol")]
    pub text: Symbol,
    pub offset: u32,
}

impl LocatedSymbol {
    fn new(text: &str, offset: usize) -> Self {
        Self { text: Symbol::intern(text), offset: offset as u32 }
    }
}

impl Located {
    pub(super) fn new(text: &[u8], offset: usize) -> Self {
        Self { text: String::from_utf8_lossy(text).into(), offset: offset as u32 }
    }
}

/// What is wrong with a header. The go command forgives each kind in different places.
#[derive(Debug)]
pub(crate) enum HeaderError {
    Unreadable(io::Error),
    TooLarge,
    RepeatedConstraint(u32),
    MalformedConstraint(Located),
    Syntax(Located),
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Header {
    /// Of the whole file.
    pub size: u64,
    #[serde(with = "encoding::constraint")]
    pub constraint: Option<Constraint>,
    pub package: Option<LocatedSymbol>,
    pub imports: Vec<LocatedSymbol>,
    /// Whether the name `testing` refers to the standard package.
    pub has_standard_testing: bool,
    /// The patterns of all `//go:embed` lines, if the file imports `embed`.
    pub embeds: Vec<Located>,
    /// What follows each `//go:debug`.
    pub debug_settings: Vec<Located>,
    pub is_binary_only: bool,
    /// A header that has one is never remembered.
    #[serde(skip)]
    pub fault: Option<HeaderError>,
}

impl Header {
    /// Reads no more of `file` than its header needs.
    pub(super) fn read(mut file: impl Read + Seek, is_go: bool) -> io::Result<Self> {
        let mut first = [0; FIRST_READ];
        let length = file.read(&mut first)?;
        let (first, size) = (&first[..length], file.seek(SeekFrom::End(0))?);
        if size > MAX_FILE_SIZE as u64 {
            // Its build constraint may still rule it out.
            let constraint = Self::parse(first, true, false).and_then(|header| header.constraint);
            return Ok(Self { size, constraint, fault: is_go.then_some(HeaderError::TooLarge), ..Self::default() });
        }
        let mut header = Self::parse(first, length as u64 >= size, is_go);
        let mut text = Vec::new();
        loop {
            if let Some(header) = header {
                return Ok(Self { size, ..header });
            }
            if text.is_empty() {
                text.extend(first);
                file.seek(SeekFrom::Start(length as u64))?;
            }
            let wanted = 3 * text.len().max(FIRST_READ);
            text.reserve(wanted);
            let is_whole = file.by_ref().take(wanted as u64).read_to_end(&mut text)? < wanted;
            header = Self::parse(&text, is_whole, is_go);
        }
    }

    /// Returns `None` if `text` is only a prefix of its file, and too short.
    fn parse(text: &[u8], is_whole: bool, is_go: bool) -> Option<Self> {
        let mut reader = HeaderReader { scanner: Scanner::new(text), header: Self::default() };
        let first = reader.leading_comments();
        let clauses = if is_go { reader.clauses(first) } else { Ok(first) };
        let HeaderReader { scanner, mut header } = reader;
        let imports_embed = header.imports.iter().any(|import| import.text.as_str() == "embed");
        if !is_whole && (imports_embed || scanner.offset == text.len()) {
            return None;
        }
        if is_go && !matches!(header.fault, Some(HeaderError::RepeatedConstraint(_))) {
            let end = clauses.as_ref().map_or(scanner.offset, |next| next.start);
            header.fault = encoding_error(&text[..end]).or(clauses.err()).map(HeaderError::Syntax).or(header.fault);
        }
        if imports_embed {
            header.embeds = embed_patterns(text);
        }
        Some(header)
    }

    /// The offset of `import "C"`.
    pub fn c_import(&self) -> Option<u32> {
        static C: LazyLock<Symbol> = LazyLock::new(|| Symbol::intern("C"));
        let c = *C;
        self.imports.iter().find(|import| import.text == c).map(|import| import.offset)
    }
}

struct HeaderReader<'a> {
    scanner: Scanner<'a>,
    header: Header,
}

impl<'a> HeaderReader<'a> {
    /// Takes in the directives above the first token, and returns that token.
    fn leading_comments(&mut self) -> Token<'a> {
        // `// +build` lines count once a blank line follows, and until a block comment appears.
        let (mut legacy, mut confirmed, mut accepts_legacy) = (Vec::new(), 0, true);
        let mut starts_line = true;
        let first = loop {
            let token = self.scanner.token();
            match (token.kind, token.text.strip_prefix(b"//")) {
                (Lexeme::Newline, _) if starts_line && accepts_legacy => confirmed = legacy.len(),
                (Lexeme::Newline, _) => {}
                (Lexeme::Comment, Some(line)) => {
                    self.directive(line, token.start, starts_line);
                    legacy.extend(arguments(line.trim_ascii_start(), "+build"));
                }
                (Lexeme::Comment, None) => accepts_legacy = false,
                _ => break token,
            }
            starts_line = token.kind == Lexeme::Newline;
        };
        if confirmed > 0 && self.header.constraint.is_none() {
            let lines = legacy[..confirmed].iter().map(|line| Constraint::parse_legacy(&String::from_utf8_lossy(line)));
            self.header.constraint = Some(Constraint::All(lines.collect()));
        }
        first
    }

    fn directive(&mut self, line: &[u8], offset: usize, starts_line: bool) {
        let header = &mut self.header;
        if let Some(setting) = arguments(line, "go:debug") {
            header.debug_settings.push(Located::new(setting, offset));
        } else if starts_line && let Some(expression) = arguments(line, "go:build") {
            let expression = Located::new(expression, offset);
            if header.constraint.is_some() || header.fault.is_some() {
                header.fault = Some(HeaderError::RepeatedConstraint(expression.offset));
                return;
            }
            match Constraint::parse(&expression.text) {
                Ok(constraint) => header.constraint = Some(constraint),
                Err(why) => header.fault = Some(HeaderError::MalformedConstraint(Located::new(why.as_bytes(), offset))),
            }
        } else if starts_line && line.trim_ascii_end() == b"go:binary-only-package" {
            header.is_binary_only = true;
        }
    }

    /// Reads the package clause and the imports, and returns the token after them.
    fn clauses(&mut self, first: Token<'a>) -> Result<Token<'a>, Located> {
        if !first.is("package") {
            return Err(expected("'package'", first));
        }
        let name = self.scanner.code();
        if !is_identifier(name) {
            return Err(expected("'IDENT'", name));
        }
        self.header.package = Some(LocatedSymbol::new(str::from_utf8(name.text).unwrap_or_default(), name.start));
        loop {
            let (next, is_separated) = self.after_separator();
            if !next.is("import") && ends_header(next, is_separated) {
                return Ok(next);
            }
            if !next.is("import") || !is_separated {
                return Err(expected("';'", next));
            }
            match self.scanner.code() {
                open if open.is("(") => self.import_group()?,
                first => self.import_spec(first)?,
            }
        }
    }

    fn import_group(&mut self) -> Result<(), Located> {
        let (mut next, mut is_separated) = (self.scanner.code(), true);
        while !next.is(")") {
            if next.kind == Lexeme::End {
                return Err(expected("')'", next));
            }
            if !is_separated {
                return Err(expected("';'", next));
            }
            self.import_spec(next)?;
            (next, is_separated) = self.after_separator();
        }
        Ok(())
    }

    fn import_spec(&mut self, first: Token<'a>) -> Result<(), Located> {
        let is_named = first.is(".") || is_identifier(first);
        let (literal, is_separated) = match is_named {
            true if first.is(".") => (self.scanner.code(), false),
            true => self.after_separator(),
            false => (first, false),
        };
        if literal.kind == Lexeme::Unterminated {
            return Err(expected("import path", literal));
        }
        if literal.kind != Lexeme::String || is_separated {
            return Err(Located::new(b"missing import path", literal.start));
        }
        let value =
            string_value(literal.text).ok_or_else(|| Located::new(b"unknown escape sequence", literal.start))?;
        let path =
            str::from_utf8(&value).ok().filter(|path| !path.is_empty() && path.chars().all(may_be_in_import_path));
        let path = path.ok_or_else(|| Located::new(&[b"invalid import path: ", &*value].concat(), first.start))?;
        self.header.has_standard_testing |= !is_named && path == "testing";
        self.header.imports.push(LocatedSymbol::new(path, first.start));
        Ok(())
    }

    /// The next token, and whether a semicolon comes before it, written or implied.
    fn after_separator(&mut self) -> (Token<'a>, bool) {
        loop {
            let token = self.scanner.token();
            if token.breaks_line() || token.is(";") {
                return (self.scanner.code(), true);
            }
            if token.kind != Lexeme::Comment {
                return (token, false);
            }
        }
    }
}

/// What follows the word `name` in `line`, if `line` starts with that word.
fn arguments<'a>(line: &'a [u8], name: &str) -> Option<&'a [u8]> {
    let rest = line.strip_prefix(name.as_bytes())?;
    rest.first().is_none_or(u8::is_ascii_whitespace).then(|| rest.trim_ascii())
}

/// Go looks at the token after the header only if its first byte might have continued it.
fn ends_header(next: Token<'_>, is_separated: bool) -> bool {
    match next.text {
        [b'/', b'*', ..] | [b'\0' | b'\x0c', ..] => false,
        [b'i' | b'/', ..] => is_separated,
        _ => true,
    }
}

fn has_only_letters(word: &[u8]) -> bool {
    word.is_ascii() || str::from_utf8(word).is_ok_and(|word| word.chars().all(|c| c.is_alphanumeric() || c == '_'))
}

fn is_identifier(token: Token<'_>) -> bool {
    token.kind == Lexeme::Word
        && !token.text[0].is_ascii_digit()
        && has_only_letters(token.text)
        && !TokenKind::of_word(token.text).is_keyword()
}

/// Spec: <https://go.dev/ref/spec#Import_declarations>
fn may_be_in_import_path(c: char) -> bool {
    matches!(c, 'a'..='z' | '-'..='9')
        || !(c.is_control() || c.is_whitespace() || "!\"#$%&'()*,:;<=>?[\\]^{|}`\u{fffd}".contains(c))
}

fn expected(wanted: &str, found: Token<'_>) -> Located {
    let text = String::from_utf8_lossy(found.text);
    let message = match found.kind {
        Lexeme::Unterminated if text.starts_with("/*") => "comment not terminated".into(),
        Lexeme::Unterminated => "string literal not terminated".into(),
        Lexeme::End => format!("expected {wanted}, found 'EOF'"),
        _ if found.kind == Lexeme::String || is_identifier(found) => format!("expected {wanted}, found {text}"),
        _ => format!("expected {wanted}, found '{text}'"),
    };
    Located::new(message.as_bytes(), found.start)
}

/// Spec: <https://go.dev/ref/spec#Source_code_representation>
fn encoding_error(text: &[u8]) -> Option<Located> {
    if let Some(offset) = memchr(0, text) {
        return Some(Located::new(b"unexpected NUL in input", offset));
    }
    if text.is_ascii() {
        return None;
    }
    match str::from_utf8(text) {
        Err(error) => Some(Located::new(b"illegal UTF-8 encoding", error.valid_up_to())),
        Ok(_) => memmem::find(&text[1..], BYTE_ORDER_MARK).map(|at| Located::new(b"illegal byte order mark", at + 1)),
    }
}

/// Malformed directives yield no patterns: it is the compiler that reports them.
fn embed_patterns(text: &[u8]) -> Vec<Located> {
    let mut scanner = Scanner::new(text);
    let mut patterns = Vec::new();
    let last = memmem::find_iter(text, "//go:embed").last();
    while Some(scanner.offset) <= last {
        let token = scanner.token();
        if token.kind == Lexeme::Comment && arguments(token.text, "//go:embed").is_some() {
            let (start, line) = (token.start + "//go:embed".len(), &token.text["//go:embed".len()..]);
            let found = gander_syntax::embed_patterns(&String::from_utf8_lossy(line)).unwrap_or_default();
            patterns.extend(found.into_iter().map(|(at, pattern)| Located::new(pattern.as_bytes(), start + at)));
        }
    }
    patterns
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: impl AsRef<[u8]>) -> Header {
        Header::read(io::Cursor::new(text), true).unwrap()
    }

    const SAMPLE: &str = "//go:build a\n\n/* x */ package p; import (. \"b\"; c `d`\n_ \"\\x65mbed\")\nimport \"f\"\n\
        var s = `\n//go:embed no\n`\n//go:embed x \"y z\"\nvar t string";

    #[test]
    fn the_place_where_a_read_ends_does_not_matter() {
        for sample in [SAMPLE, &SAMPLE.replace("x65", "x66")] {
            for padding in FIRST_READ - sample.len() - 2..=FIRST_READ {
                let header = read(" ".repeat(padding) + sample);
                assert!(header.fault.is_none() && header.constraint.is_some(), "{padding}");
                assert_eq!((header.imports.len(), header.size as usize), (4, padding + sample.len()));
            }
        }
    }

    #[test]
    fn imports_and_embed_patterns() {
        let header = read(SAMPLE);
        assert_eq!(Vec::from_iter(header.imports.iter().map(|import| import.text.as_str())), ["b", "d", "embed", "f"]);
        assert_eq!(Vec::from_iter(header.embeds.iter().map(|pattern| &*pattern.text)), ["x", "y z"]);
    }

    #[test]
    fn syntax_errors() {
        for (text, message) in [
            (&b""[..], "expected 'package', found 'EOF'"),
            (b"package {{.Name}}", "expected 'IDENT', found '{'"),
            (b"package type", "expected 'IDENT', found 'type'"),
            (b"package p import \"a\"", "expected ';', found 'import'"),
            (b"package p\nimport (\"a\" \"b\")", "expected ';', found \"b\""),
            (b"package p\nimport fmt\n", "missing import path"),
            (b"package p\nimport \"a b\"", "invalid import path: a b"),
            (b"package p\nimport \"a\\q\"", "unknown escape sequence"),
            (b"package p\n\0", "unexpected NUL in input"),
            (b"package p\n/* open", "comment not terminated"),
            (b"// caf\xe9\npackage p", "illegal UTF-8 encoding"),
        ] {
            assert!(
                matches!(read(text).fault, Some(HeaderError::Syntax(fault)) if &*fault.text == message),
                "{message}"
            );
        }
    }

    #[test]
    fn any_damage_is_survived() {
        for index in 0..SAMPLE.len() {
            for byte in *b"\0\n\"'`/*\\(\xff" {
                let mut text = SAMPLE.as_bytes().to_vec();
                text[index] = byte;
                assert_eq!(read(&text).size as usize, text.len());
                assert_eq!(read(&text[..=index]).size as usize, index + 1);
            }
        }
    }
}
