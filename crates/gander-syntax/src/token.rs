//! The kinds of token. Spec: <https://go.dev/ref/spec#Tokens>

use crate::ast::LiteralKind;

macro_rules! token_kinds {
    ($($(#[$doc:meta])* $kind:ident $text:literal,)* @keywords $($keyword:ident $word:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum TokenKind {
            $($(#[$doc])* $kind,)*
            $($keyword,)*
        }

        impl TokenKind {
            /// How the token is written, or what it is called if that varies.
            pub const fn as_str(self) -> &'static str {
                match self {
                    $(TokenKind::$kind => $text,)*
                    $(TokenKind::$keyword => $word,)*
                }
            }

            pub const fn is_keyword(self) -> bool {
                matches!(self, $(TokenKind::$keyword)|*)
            }

            /// The keyword with this text, or else `Name`.
            pub fn of_word(text: &[u8]) -> TokenKind {
                match text {
                    $(_ if text == $word.as_bytes() => TokenKind::$keyword,)*
                    _ => TokenKind::Name,
                }
            }
        }
    };
}

token_kinds! {
    Eof "EOF",
    Comment "comment",
    Name "name",
    Int "integer",
    Float "float",
    Imaginary "imaginary",
    Rune "rune",
    String "string",
    /// A binary operator other than `*`.
    Operator "operator",
    Star "*",
    Not "!",
    Tilde "~",
    Arrow "<-",
    /// `+=` and the like.
    AssignOp "assignment operator",
    /// `++` or `--`.
    IncDec "increment or decrement",
    Assign "=",
    Define ":=",
    LeftParen "(",
    LeftBracket "[",
    LeftBrace "{",
    RightParen ")",
    RightBracket "]",
    RightBrace "}",
    Comma ",",
    Semicolon ";",
    Colon ":",
    Dot ".",
    Ellipsis "...",
    @keywords
    Break "break",
    Case "case",
    Chan "chan",
    Const "const",
    Continue "continue",
    Default "default",
    Defer "defer",
    Else "else",
    Fallthrough "fallthrough",
    For "for",
    Func "func",
    Go "go",
    Goto "goto",
    If "if",
    Import "import",
    Interface "interface",
    Map "map",
    Package "package",
    Range "range",
    Return "return",
    Select "select",
    Struct "struct",
    Switch "switch",
    Type "type",
    Var "var",
}

impl TokenKind {
    #[inline]
    pub const fn literal_kind(self) -> Option<LiteralKind> {
        use LiteralKind::*;
        // The literal tokens are declared in this order. A `match` would become an indirect jump.
        const KINDS: [LiteralKind; 5] = [Int, Float, Imaginary, Rune, String];
        let index = (self as usize).wrapping_sub(TokenKind::Int as usize);
        if index < KINDS.len() { Some(KINDS[index]) } else { None }
    }

    /// Whether a semicolon is inserted when this token is the last on its line.
    ///
    /// Spec: <https://go.dev/ref/spec#Semicolons>
    #[inline]
    pub(crate) const fn can_end_statement(self) -> bool {
        use TokenKind::*;
        const OPERANDS: TokenSet = TokenSet::of(&[Name, Int, Float, Imaginary, Rune, String]);
        const OTHERS: TokenSet =
            TokenSet::of(&[Break, Continue, Fallthrough, Return, IncDec, RightParen, RightBracket, RightBrace]);
        OPERANDS.union(OTHERS).contains(self)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct TokenSet(u64);

impl TokenSet {
    pub const fn of(kinds: &[TokenKind]) -> TokenSet {
        match kinds {
            [] => TokenSet(0),
            [first, rest @ ..] => TokenSet(1 << *first as u8 | TokenSet::of(rest).0),
        }
    }

    #[inline]
    pub const fn union(self, other: TokenSet) -> TokenSet {
        TokenSet(self.0 | other.0)
    }

    #[inline]
    pub const fn contains(self, kind: TokenKind) -> bool {
        self.0 >> kind as u8 & 1 != 0
    }
}
