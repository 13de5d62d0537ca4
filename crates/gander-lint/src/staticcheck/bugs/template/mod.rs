//! Finds the first syntax error in a template, and words it as `text/template` does.
//!
//! Only stray characters and tokens are told. A function that is not defined may yet be, by `Funcs`, so that and all
//! other errors end the search without a message.
//!
//! Reference: <https://pkg.go.dev/text/template>

mod lexer;

use crate::support::quote;
use lexer::{Class, Token};

#[rustfmt::skip]
const PREDEFINED: &[&str] = &[
    "and", "call", "eq", "ge", "gt", "html", "index", "js", "le", "len", "lt", "ne", "not", "or", "print", "printf",
    "println", "slice", "urlquery",
];

pub fn syntax_error(template: &str) -> Option<String> {
    let mut reader = Reader { template, offset: 0, action: 0, last: 0, open: Vec::new(), variables: vec!["$"] };
    let Err(Stop::Told(message)) = reader.read() else { return None };
    Some(format!("template: :{}: {message}", reader.line(reader.last)))
}

enum Stop {
    Told(String),
    Untold,
}

/// An action that waits for its `{{end}}`.
struct Open<'t> {
    keyword: &'t str,
    has_else: bool,
    /// How many variables were in scope before it.
    variables: usize,
}

struct Reader<'t> {
    template: &'t str,
    offset: usize,
    /// Where the current action starts.
    action: usize,
    /// Where the last token starts.
    last: usize,
    open: Vec<Open<'t>>,
    variables: Vec<&'t str>,
}

impl<'t> Reader<'t> {
    fn read(&mut self) -> Result<(), Stop> {
        while let Some(skipped) = self.template[self.offset..].find("{{") {
            self.action = self.offset + skipped;
            self.offset = self.action + 2 + lexer::trim_marker(&self.template[self.action + 2..]);
            match self.template[self.offset..].strip_prefix("/*") {
                Some(comment) => {
                    let (_, after) = comment.split_once("*/").ok_or(Stop::Untold)?;
                    self.offset = self.template.len() - after.len() + lexer::closing(after).ok_or(Stop::Untold)?;
                }
                None => self.action()?,
            }
        }
        self.last = self.template.len();
        if self.open.is_empty() { Ok(()) } else { Err(Stop::Told("unexpected EOF".into())) }
    }

    fn action(&mut self) -> Result<(), Stop> {
        let variables = self.variables.len();
        let keyword = self.take_if(|token| token.class == Class::Keyword);
        let Some(keyword) = keyword else { return self.pipeline("command") };
        match keyword.text {
            "end" => return self.end(),
            "else" => return self.otherwise(),
            "break" | "continue" => {
                self.expect(Class::Close, &format!("{{{{{}}}}}", keyword.text))?;
                let is_in_loop = self.open.iter().any(|open| open.keyword == "range" && !open.has_else);
                return if is_in_loop { Ok(()) } else { Err(Stop::Untold) };
            }
            "template" => {
                self.expect(Class::String, "template clause")?;
                let has_data = self.take_if(|token| token.class == Class::Close).is_none();
                return if has_data { self.pipeline("template clause") } else { Ok(()) };
            }
            "define" if !self.open.is_empty() => return Err(self.unexpected(keyword, "command")),
            "define" => {
                self.expect(Class::String, "define clause")?;
                self.expect(Class::Close, "define clause")?;
            }
            "block" => {
                self.expect(Class::String, "block clause")?;
                self.pipeline("block clause")?;
            }
            control => self.pipeline(control)?,
        }
        self.open.push(Open { keyword: keyword.text, has_else: false, variables });
        Ok(())
    }

    fn end(&mut self) -> Result<(), Stop> {
        self.expect(Class::Close, "end")?;
        let open = self.open.pop().ok_or_else(|| Stop::Told("unexpected {{end}}".into()))?;
        self.variables.truncate(open.variables);
        Ok(())
    }

    fn otherwise(&mut self) -> Result<(), Stop> {
        let chained = self.take_if(|token| matches!(token.text, "if" | "with"));
        if chained.is_none() {
            self.expect(Class::Close, "else")?;
        }
        let open = self.open.last_mut().ok_or_else(|| Stop::Told("unexpected {{else}}".into()))?;
        match (open.keyword, chained) {
            (keyword @ ("define" | "block"), _) => {
                Err(Stop::Told(format!("unexpected {{{{else}}}} in {keyword} clause")))
            }
            _ if open.has_else => Err(Stop::Untold),
            (keyword, Some(chained)) if chained.text == keyword => self.pipeline(keyword),
            (_, Some(chained)) => Err(self.unexpected(chained, "input")),
            (_, None) => {
                open.has_else = true;
                Ok(())
            }
        }
    }

    /// Reads commands, with `|` between them, up to the end of the action.
    fn pipeline(&mut self, outermost: &str) -> Result<(), Stop> {
        self.declarations(outermost)?;
        let mut depth = 0_usize;
        // The last token other than a space, and whether the next one touches it.
        let (mut previous, mut touches) = (None::<Token>, false);
        loop {
            let token = self.take();
            let is_first = previous.is_none_or(|previous| previous.text == "(");
            let in_command = !is_first && previous.is_some_and(|previous| previous.text != "|");
            let extends = previous.filter(|_| in_command && touches);
            let context = if depth > 0 { "parenthesized pipeline" } else { outermost };
            let is_term = token.text == "("
                || matches!(
                    token.class,
                    Class::Function | Class::Field | Class::Variable | Class::Constant | Class::String
                );
            match (token.class, token.text) {
                (Class::Space, _) => {
                    touches = false;
                    continue;
                }
                (Class::Close, _) => return if depth == 0 && !is_first { Ok(()) } else { Err(Stop::Untold) },
                (_, ")") if depth == 0 => return Err(self.scanning_error("unexpected right paren".into())),
                (_, ")") if is_first => return Err(Stop::Untold),
                (_, ")") => depth -= 1,
                (_, "|") if in_command => {}
                (Class::Field, _) => {
                    if let Some(term) = extends.filter(|term| matches!(term.class, Class::Constant | Class::String)) {
                        return Err(Stop::Told(format!("unexpected . after term {}", quote(term.text))));
                    }
                }
                _ if !is_term || extends.is_some() => {
                    return Err(self.unexpected(token, if in_command { "operand" } else { context }));
                }
                (_, "(") => {
                    depth += 1;
                    self.declarations("parenthesized pipeline")?;
                }
                (Class::Function, name) if !PREDEFINED.contains(&name) => return Err(Stop::Untold),
                (Class::Variable, name) if !self.variables.contains(&name) => return Err(Stop::Untold),
                // A constant cannot take the value that is piped into it.
                (Class::Constant | Class::String, _) if !is_first && !in_command => return Err(Stop::Untold),
                _ => {}
            }
            (previous, touches) = (Some(token), true);
        }
    }

    /// Reads any `$x :=`, or the `$i, $x :=` of a `range`.
    fn declarations(&mut self, context: &str) -> Result<(), Stop> {
        for is_first in [true, false] {
            let start = self.offset;
            let variable = self.take_if(|token| token.class == Class::Variable);
            let operator = variable.and_then(|_| self.take_if(|token| matches!(token.text, ":=" | "=" | ",")));
            let Some((variable, operator)) = variable.zip(operator) else {
                self.offset = start;
                return if is_first || variable.is_some() { Ok(()) } else { Err(Stop::Untold) };
            };
            self.variables.push(variable.text);
            match operator.text {
                "," if context == "range" => {}
                "," => break,
                _ => return Ok(()),
            }
        }
        Err(Stop::Untold)
    }

    fn take(&mut self) -> Token<'t> {
        let token = lexer::token(self.template, self.offset);
        (self.last, self.offset) = (token.offset, token.offset + token.text.len());
        token
    }

    fn take_after_spaces(&mut self) -> Token<'t> {
        loop {
            let token = self.take();
            if token.class != Class::Space {
                return token;
            }
        }
    }

    fn take_if(&mut self, is_wanted: impl Fn(Token) -> bool) -> Option<Token<'t>> {
        let start = self.offset;
        let token =
            Some(self.take_after_spaces()).filter(|&token| token.class != Class::BadCharacter && is_wanted(token));
        if token.is_none() {
            self.offset = start;
        }
        token
    }

    fn expect(&mut self, class: Class, context: &str) -> Result<(), Stop> {
        let token = self.take_after_spaces();
        if token.class == class { Ok(()) } else { Err(self.unexpected(token, context)) }
    }

    fn unexpected(&self, token: Token, context: &str) -> Stop {
        let Token { class, text, .. } = token;
        let shown = match class {
            Class::Malformed => return Stop::Untold,
            Class::BadCharacter => {
                let code = text.chars().next().map_or(0, u32::from);
                let shown = if text.starts_with(char::is_control) { String::new() } else { format!(" '{text}'") };
                return self.scanning_error(format!("bad character U+{code:04X}{shown}"));
            }
            _ if class == Class::Keyword || text == "." || text == "nil" => format!("<{text}>"),
            _ if text.len() > 10 => quote(&text.chars().take(10).collect::<String>()) + "...",
            _ => quote(text),
        };
        Stop::Told(format!("unexpected {shown} in {context}"))
    }

    fn scanning_error(&self, message: String) -> Stop {
        let start = self.line(self.action);
        Stop::Told(if start == self.line(self.last) {
            message
        } else {
            format!("{message} in action started at :{start}")
        })
    }

    fn line(&self, offset: usize) -> usize {
        1 + self.template[..offset].matches('\n').count()
    }
}

#[cfg(test)]
mod tests {
    use super::syntax_error;

    #[test]
    fn errors_have_the_words_of_text_template() {
        for (template, expected) in [
            ("{{.A}", ":1: bad character U+007D '}'"),
            ("\n{{if .A}}\n\n", ":4: unexpected EOF"),
            ("{{range $i, $e := .A}}{{break}}{{end}}{{end}}", ":1: unexpected {{end}}"),
            ("{{range .A}}{{else if .B}}{{end}}", ":1: unexpected <if> in input"),
            ("{{.A == 1}}", r#":1: unexpected "=" in operand"#),
            ("{{| .A}}", r#":1: unexpected "|" in command"#),
            ("{{1.2.A}}", r#":1: unexpected . after term "1.2""#),
            ("{{.A)}}", ":1: unexpected right paren"),
            (r#"{{define "a"}}{{else}}{{end}}"#, ":1: unexpected {{else}} in define clause"),
        ] {
            assert_eq!(syntax_error(template), Some(format!("template: {expected}")), "{template}");
        }
    }

    #[test]
    fn valid_templates_and_unknown_functions_pass() {
        for template in [
            "{{- /* }} */ -}} {{- .A -}}",
            r#"{{with $x := (index .A 0).B | printf "%q}}"}}{{$x.C}}{{else with .D}}{{else}}{{end}}"#,
            "{{upper .A}}{{end}}",
        ] {
            assert_eq!(syntax_error(template), None, "{template}");
        }
    }
}
