//! Leads from cgo's output back to what the user wrote.
//!
//! Where a C function takes a pointer, cgo puts the arguments in variables, and the whole call on one line. The line
//! directive before the function gives the end of the call in the source:
//!
//! ```go
//! C.free(p)
//! func() { _cgo0 := /*line :7:9*/p; _cgoCheckPointer(_cgo0, nil); /*line :7:11*/_Cfunc_free(_cgo0); }()
//! ```

use gander_syntax::{Span, Token, TokenKind};
use memchr::memmem;

/// If `span` of cgo's output is such a variable, the index of its argument and the offset of the function.
pub(super) fn argument_variable(output: &[u8], span: Span) -> Option<(usize, u32)> {
    let index = str::from_utf8(output.get(span.range())?).ok()?.strip_prefix("_cgo")?.parse().ok()?;
    let function = memmem::rfind(&output[..span.start as usize], b"*/_C")? + "*/".len();
    Some((index, function as u32))
}

/// The span of an argument of the call that `source` ends with.
pub(super) fn argument(source: &[u8], index: usize) -> Option<Span> {
    let tokens: Vec<_> =
        crate::tokens(source).filter(|token| token.kind != TokenKind::Comment && !token.inserted).collect();
    // From the last to the first. The last is empty after a trailing comma.
    let (mut arguments, mut depth) = (vec![None::<Span>], 0);
    for Token { span, .. } in tokens.into_iter().rev() {
        let text = &source[span.range()];
        let is_inside = depth > 0;
        depth += i32::from(matches!(text, b")" | b"]" | b"}")) - i32::from(matches!(text, b"(" | b"[" | b"{"));
        match (depth, arguments.last_mut()?) {
            (0, _) => break,
            (1, _) if text == b"," => arguments.push(None),
            (_, current) if is_inside => *current = Some(Span::new(span.start, current.unwrap_or(span).end)),
            _ => {}
        }
    }
    arguments.into_iter().rev().nth(index)?
}

/// Turns the names that cgo makes up back into `C.name`. Those of other packages stay: `lib.C.int` would be no Go.
pub(super) fn with_c_names(text: &str) -> String {
    const PREFIXES: [&str; 5] = ["_Ctype_", "_Cfunc_", "_C2func_", "_Cvar_", "_Cmacro_"];
    let (mut shown, mut rest) = (String::new(), text);
    while let Some(at) = rest.find("_C") {
        shown += &rest[..at];
        let is_own = shown.ends_with("...") || !shown.ends_with(|c: char| c == '.' || c.is_alphanumeric());
        let (start, after) = match PREFIXES.iter().find_map(|prefix| rest[at..].strip_prefix(prefix)) {
            Some(name) if is_own => ("C.", name),
            _ => rest[at..].split_at("_C".len()),
        };
        shown += start;
        rest = after;
    }
    shown + rest
}
