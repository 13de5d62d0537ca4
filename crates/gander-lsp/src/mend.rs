//! Makes code that is being typed fit to be parsed.
//!
//! Brackets cannot be trusted in such code, but layout can: a declaration starts with a keyword at the left margin.

use gander::{Program, Token, TokenKind};

pub fn starts_declaration(token: &Token, text: &[u8]) -> bool {
    use TokenKind::{Const, Func, Import, Type, Var};
    matches!(token.kind, Const | Func | Import | Type | Var) && text[..token.span.start as usize].ends_with(b"\n")
}

/// The tokens that are written, comments among them.
pub fn written_tokens(text: &[u8]) -> Vec<Token> {
    gander::tokens(text).filter(|token| !token.inserted).collect()
}

/// A text that parses and declares what `text` means to, if that can be told. Broken function bodies are emptied.
pub fn declarations(text: &[u8], parser: &Program) -> Option<Vec<u8>> {
    let parses =
        |code: &[u8]| parser.parse("mended.go", [b"package p;", code].concat()).syntax_errors().next().is_none();
    let tokens = written_tokens(text);
    let mut groups = tokens.chunk_by(|_, next| !starts_declaration(next, text)).skip(1).peekable();
    let mut mended = text[..groups.peek()?[0].span.start as usize].to_vec();
    while let Some(tokens) = groups.next() {
        let start = tokens[0].span.start as usize;
        let code = &text[start..groups.peek().map_or(text.len(), |next| next[0].span.start as usize)];
        if parses(code) {
            mended.extend(code);
            continue;
        }
        // An open string or comment has swallowed other declarations.
        let last = &text[tokens.last()?.span.range()];
        if last.contains(&b'\n') && !(last.ends_with(b"`") || last.ends_with(b"*/")) {
            return None;
        }
        let code = match body_start(tokens) {
            Some(brace) => [&text[start..brace as usize], b"{for{}}"].concat(),
            None => [code, closers(tokens).as_bytes()].concat(),
        };
        if !parses(&code) {
            return None;
        }
        mended.extend(code.into_iter().chain(*b"\n"));
    }
    Some(mended)
}

fn body_start(declaration: &[Token]) -> Option<u32> {
    let is_body = |pair: &&[Token]| {
        pair[1].kind == TokenKind::LeftBrace && !matches!(pair[0].kind, TokenKind::Struct | TokenKind::Interface)
    };
    let brace = declaration.windows(2).find(is_body).filter(|_| declaration[0].kind == TokenKind::Func)?;
    Some(brace[1].span.start)
}

/// What ends the brackets, statement headers and cases that `tokens` leave open.
pub fn closers(tokens: &[Token]) -> String {
    let mut open: Vec<&str> = Vec::new();
    let mut last = TokenKind::Eof;
    for token in tokens {
        match token.kind {
            TokenKind::LeftParen => open.push(")"),
            TokenKind::LeftBracket => open.push("]"),
            TokenKind::LeftBrace => {
                open.pop_if(|closer| {
                    closer.ends_with("{}") && !matches!(last, TokenKind::Struct | TokenKind::Interface)
                });
                open.push("}");
            }
            TokenKind::If | TokenKind::Switch => open.push("; {}"),
            TokenKind::For => open.push(";; {}"),
            TokenKind::Semicolon | TokenKind::Range => {
                let header = open.pop_if(|closer| closer.starts_with(';'));
                open.extend(header.map(|rest| if token.kind == TokenKind::Range { " {}" } else { &rest[1..] }));
            }
            TokenKind::Case => open.push(":"),
            TokenKind::Colon => _ = open.pop_if(|closer| *closer == ":"),
            TokenKind::RightParen | TokenKind::RightBracket | TokenKind::RightBrace => {
                open.truncate(open.iter().rposition(|&closer| closer == token.kind.as_str()).unwrap_or(open.len()));
            }
            _ => {}
        }
        last = token.kind;
    }
    open.into_iter().rev().collect()
}
