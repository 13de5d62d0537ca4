//! What must hold for any bytes. The fuzzer checks this too.

use gander_fmt::{Error, Gofumpt, ImportChange, ImportSpec, Options, format, organize_imports};
use gander_syntax::{TokenKind, Tokens, parse_file};

pub fn check(source: &[u8]) {
    let plain = format(source, &Options::default());
    if matches!(plain, Err(Error::Syntax(_))) {
        return;
    }
    let spec = |path: &str| ImportSpec { path: path.into(), name: None };
    let changes = [ImportChange::Remove(spec("os")), ImportChange::Add(spec("io")), ImportChange::Add(spec("a.b/c"))];
    let newer = format(source, &Options { release: 27, ..Options::default() });
    for formatted in [plain, newer, organize_imports(source, &changes, &[], 26)].iter().flatten() {
        assert_eq!(code(source), code(formatted.as_bytes()), "{}\n{formatted}", String::from_utf8_lossy(source));
    }
    // These rules change the code, so they only have to finish.
    let gofumpt = Gofumpt { language: 26, module_path: "m".into(), extra_rules: true };
    _ = format(source, &Options { gofumpt: Some(gofumpt), ..Options::default() });
}

/// The tokens after the imports, without the punctuation that gofmt adds and removes, or the spelling of numbers.
fn code(source: &[u8]) -> Vec<(TokenKind, Vec<u8>)> {
    use TokenKind::*;
    let options = gander_syntax::Options { gofmt: true, ..gander_syntax::Options::default() };
    let decls = parse_file(source, &options).decls;
    let first = decls.iter().find(|decl| !matches!(decl.kind, gander_syntax::ast::Decl::Import(_)));
    let tokens =
        Tokens::new(source, &options).filter(|token| first.is_some_and(|it| it.span.start <= token.span.start));
    let tokens = tokens.filter(|token| !matches!(token.kind, Semicolon | Comma | LeftParen | RightParen));
    let text = |token: &gander_syntax::Token| match token.kind {
        Int | Float | Imaginary => Vec::new(),
        _ => source[token.span.range()].iter().copied().filter(|&byte| byte != b'\r').collect(),
    };
    tokens.map(|token| (token.kind, text(&token))).collect()
}
