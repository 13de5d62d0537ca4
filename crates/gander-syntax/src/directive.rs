//! `//go:` comments. See <https://pkg.go.dev/cmd/compile#hdr-Compiler_Directives>.
//!
//! The scanner checks the form of each one as it passes. Those that apply to a declaration then wait until the parser
//! gives them to one, or finds something else after them.

use std::borrow::Cow;

use crate::ast::Directive;
use crate::constraint::Constraint;
use crate::error::Errors;
use crate::{Options, Span, Symbol, SyntaxError, quote, unquote};

/// The directives that apply to the declaration after them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Build,
    CgoUnsafeArgs,
    Embed,
    NoCheckPtr,
    NoEscape,
    NoInline,
    NoRace,
    NoSplit,
    NoWriteBarrier,
    NoWriteBarrierRec,
    RegisterParams,
    SystemStack,
    UintptrEscapes,
    UintptrKeepAlive,
    WasmExport,
    WasmImport,
    YesWriteBarrierRec,
}

/// What a directive can stand before.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Target {
    Package,
    Function,
    Variable,
    OtherDeclaration,
}

impl Verb {
    fn named(name: &str) -> Option<Verb> {
        Some(match name {
            "go:build" => Verb::Build,
            "go:cgo_unsafe_args" => Verb::CgoUnsafeArgs,
            "go:embed" => Verb::Embed,
            "go:nocheckptr" => Verb::NoCheckPtr,
            "go:noescape" => Verb::NoEscape,
            "go:noinline" => Verb::NoInline,
            "go:norace" => Verb::NoRace,
            "go:nosplit" => Verb::NoSplit,
            "go:nowritebarrier" => Verb::NoWriteBarrier,
            "go:nowritebarrierrec" => Verb::NoWriteBarrierRec,
            "go:registerparams" => Verb::RegisterParams,
            "go:systemstack" => Verb::SystemStack,
            "go:uintptrescapes" => Verb::UintptrEscapes,
            "go:uintptrkeepalive" => Verb::UintptrKeepAlive,
            "go:wasmexport" => Verb::WasmExport,
            "go:wasmimport" => Verb::WasmImport,
            "go:yeswritebarrierrec" => Verb::YesWriteBarrierRec,
            _ => return None,
        })
    }

    fn target(self) -> Target {
        match self {
            Verb::Build => Target::Package,
            Verb::Embed => Target::Variable,
            _ => Target::Function,
        }
    }

    fn is_wasm(self) -> bool {
        matches!(self, Verb::WasmExport | Verb::WasmImport)
    }

    fn misplaced(self, directive: Directive) -> SyntaxError {
        let kind = match self {
            Verb::Embed => "go:embed",
            Verb::WasmExport => "go:wasmexport",
            Verb::WasmImport => "go:wasmimport",
            _ => "compiler",
        };
        SyntaxError::new(directive.span, format!("misplaced {kind} directive"))
    }
}

impl Directive {
    /// From `go:` to the end of the line.
    pub fn text(self, source: &[u8]) -> Cow<'_, str> {
        String::from_utf8_lossy(&source[self.span.range()])
    }

    /// Every directive in a tree has one.
    pub fn verb(self, source: &[u8]) -> Option<Verb> {
        Verb::named(split_name(&self.text(source)).0)
    }

    /// The patterns of a `//go:embed` directive, without their quotes.
    pub fn embed_patterns(self, source: &[u8]) -> Vec<String> {
        let patterns = embed_patterns(split_name(&self.text(source)).1.unwrap_or("")).unwrap_or_default();
        patterns.into_iter().map(|(_, pattern)| pattern).collect()
    }
}

/// A `//go:linkname` directive.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Linkname {
    pub local: Symbol,
    pub remote: Option<String>,
    /// Of the text after the slashes.
    pub offset: u32,
}

/// What the `//go:` comments of a file have said so far.
#[derive(Default)]
pub(crate) struct Directives {
    waiting: Vec<(Verb, Directive)>,
    pub misplaced: Vec<SyntaxError>,
    pub linknames: Vec<Linkname>,
    pub go_version: Option<u32>,
}

impl Directives {
    /// `alone` says whether the comment has its line to itself.
    pub fn read(&mut self, directive: Directive, alone: bool, source: &[u8], options: &Options, errors: &mut Errors) {
        let text = directive.text(source);
        if let Some(expression) = text.strip_prefix("go:build").filter(|rest| rest.starts_with(char::is_whitespace)) {
            self.go_version =
                Constraint::parse(expression.trim()).map_or(self.go_version, |line| line.implied_version(false));
        }
        let mut check = Check { text: &text, span: directive.span, options, errors };
        if !alone {
            return check.report("misplaced compiler directive");
        }
        let verb = match split_name(&text) {
            ("go:linkname", Some(arguments)) => return self.linknames.extend(check.linkname(arguments)),
            ("go:linknamestd", Some(arguments)) if options.release >= 27 => {
                return self.linknames.extend(check.linkname(arguments));
            }
            ("go:embed", arguments) => check.embed(arguments.unwrap_or("")),
            (name @ "go:wasmimport", Some(arguments)) => check.wasm(name, arguments, "importmodule importname"),
            (name @ "go:wasmexport", Some(arguments)) => check.wasm(name, arguments, "exportname"),
            (name, _) => check.other(name),
        };
        self.waiting.extend(verb.map(|verb| (verb, directive)));
    }

    #[inline(always)]
    pub fn any_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// Hands over the waiting directives that suit `target`.
    #[cold]
    pub fn take(&mut self, target: Target) -> Vec<Directive> {
        let mut taken = Vec::new();
        for (verb, directive) in self.waiting.drain(..) {
            if verb.target() == target {
                taken.push(directive);
            } else if !verb.is_wasm() {
                self.misplaced.push(verb.misplaced(directive));
            }
        }
        taken
    }

    /// Reports the waiting directives, because no declaration follows them.
    #[cold]
    pub fn reject(&mut self, errors: &mut Errors) {
        for (verb, directive) in self.waiting.drain(..) {
            errors.push(verb.misplaced(directive));
        }
    }
}

/// Only a space ends the name. After a tab, the comment is some unknown directive.
fn split_name(text: &str) -> (&str, Option<&str>) {
    text.split_once(' ').map_or((text, None), |(name, arguments)| (name, Some(arguments)))
}

/// Checks the form of one directive. Methods return its verb if it is to wait for a declaration.
struct Check<'a> {
    text: &'a str,
    span: Span,
    options: &'a Options,
    errors: &'a mut Errors,
}

impl Check<'_> {
    fn report(&mut self, message: impl Into<String>) {
        self.errors.push(SyntaxError::new(self.span, message));
    }

    fn linkname(&mut self, arguments: &str) -> Option<Linkname> {
        let mut words = arguments.split_whitespace();
        let (Some(local), remote, None) = (words.next(), words.next(), words.next()) else {
            self.report("usage: //go:linkname localname [linkname]");
            return None;
        };
        Some(Linkname { local: Symbol::intern(local), remote: remote.map(String::from), offset: self.span.start })
    }

    fn embed(&mut self, arguments: &str) -> Option<Verb> {
        match embed_patterns(arguments) {
            Ok(patterns) if !patterns.is_empty() => return Some(Verb::Embed),
            Ok(_) => {}
            Err(text) => self.report(format!("invalid quoted string in //go:embed: {text}")),
        }
        self.report("usage: //go:embed pattern...");
        None
    }

    fn wasm(&mut self, name: &str, arguments: &str, usage: &str) -> Option<Verb> {
        if arguments.split_whitespace().count() != usage.split_whitespace().count() {
            self.report(format!("usage: //{name} {usage}"));
            return None;
        }
        Verb::named(name).filter(|_| self.options.wasm)
    }

    fn other(&mut self, name: &str) -> Option<Verb> {
        use Verb::*;
        if name.starts_with("go:cgo_") {
            self.cgo(name);
        }
        let verb = Verb::named(name).filter(|verb| !verb.is_wasm());
        match verb {
            Some(SystemStack | NoWriteBarrier | NoWriteBarrierRec | YesWriteBarrierRec) if !self.options.runtime => {
                self.report(format!("//{name} only allowed in runtime"));
            }
            Some(UintptrKeepAlive) if !self.options.std => {
                self.report(format!("//{name} is only allowed in the standard library"));
            }
            None if self.options.std && !matches!(name, "go:fix" | "go:generate") && cgo_usage(name).is_none() => {
                self.report(format!("//{name} is not allowed in the standard library"));
            }
            _ => {}
        }
        verb
    }

    fn cgo(&mut self, name: &str) {
        let words = cgo_words(self.text);
        let library = words.get(3).filter(|_| name == "go:cgo_import_dynamic").map(|word| word.trim_matches('"'));
        match library {
            _ if self.options.cgo_generated => {}
            // Any file may import from a library, unless the linker could take its name for a flag.
            Some(library)
                if library.starts_with(|c: char| c.is_ascii() && !c.is_alphanumeric() && !"._/".contains(c)) =>
            {
                let library = quote(library.as_bytes());
                self.report(format!("invalid library name {library} in cgo_import_dynamic directive"));
            }
            None if !self.options.std => self.report(format!("//{} only allowed in cgo-generated code", self.text)),
            _ => {}
        }
        let [name, arguments @ ..] = &words[..] else { return };
        let Some(usage) = cgo_usage(name) else { return };
        if !follows_usage(arguments, usage) {
            self.report(format!("usage: //{name} {usage}"));
        } else if self.options.aix && library.is_some_and(|library| !is_aix_library(library)) {
            self.report(format!(r#"usage: //{name} local [remote ["lib.a/object.o"]]"#));
        }
    }
}

fn cgo_usage(name: &str) -> Option<&'static str> {
    Some(match name {
        "go:cgo_export_static" | "go:cgo_export_dynamic" => "local [remote]",
        "go:cgo_import_dynamic" => r#"local [remote ["library"]]"#,
        "go:cgo_import_static" => "local",
        "go:cgo_dynamic_linker" => r#""path""#,
        "go:cgo_ldflag" => r#""arg""#,
        _ => return None,
    })
}

/// Each argument is quoted exactly if its word in `usage` is, and all but the first are optional.
fn follows_usage(arguments: &[&str], usage: &str) -> bool {
    let mut words = usage.split(' ');
    !arguments.is_empty()
        && arguments
            .iter()
            .all(|argument| words.next().is_some_and(|word| word.contains('"') == argument.contains('"')))
}

fn is_aix_library(name: &str) -> bool {
    let is_member = |member: &str| !member.contains('/') && (member.ends_with(".o") || member.contains(".so."));
    name.is_empty()
        || name.split_once('/').is_some_and(|(archive, member)| archive.ends_with(".a") && is_member(member))
}

/// Splits at blanks and around quoted text, which has no escapes. Text after an unmatched quote is dropped.
fn cgo_words(mut text: &str) -> Vec<&str> {
    const BLANKS: [char; 3] = [' ', '\t', '\r'];
    let mut words = Vec::new();
    loop {
        text = text.trim_start_matches(BLANKS);
        let len = match text.strip_prefix('"') {
            Some(quoted) => quoted.find('"').map_or(0, |end| end + 2),
            None => text.find(|c| c == '"' || BLANKS.contains(&c)).unwrap_or(text.len()),
        };
        if len == 0 {
            return words;
        }
        words.push(&text[..len]);
        text = &text[len..];
    }
}

/// Reads what follows `//go:embed`: bare words or string literals, each with its offset. An error is the text at fault.
pub fn embed_patterns(arguments: &str) -> Result<Vec<(usize, String)>, &str> {
    let mut patterns = Vec::new();
    let arguments = arguments.trim_end();
    let mut rest = arguments.trim_start();
    while !rest.is_empty() {
        let (word, after) = rest.split_at(embed_word_len(rest).ok_or(rest)?);
        if word.starts_with('"') && !crate::scanner::is_string_literal(word) {
            return Err(word);
        }
        if after.starts_with(|c: char| !c.is_whitespace()) {
            return Err(after);
        }
        let pattern = if word.starts_with(['"', '`']) { unquote(word.as_bytes()) } else { word.as_bytes().into() };
        patterns.push((arguments.len() - rest.len(), String::from_utf8_lossy(&pattern).into_owned()));
        rest = after.trim_start();
    }
    Ok(patterns)
}

/// Returns nothing if a quote is not closed.
fn embed_word_len(text: &str) -> Option<usize> {
    let quote @ (b'"' | b'`') = text.as_bytes()[0] else {
        return Some(text.find(char::is_whitespace).unwrap_or(text.len()));
    };
    let mut at = 1;
    loop {
        match *text.as_bytes().get(at)? {
            b'\\' if quote == b'"' => at += 2,
            byte if byte == quote => return Some(at + 1),
            _ => at += 1,
        }
    }
}
