//! Finds the functions that `go test` would call, and judges their signatures by spelling as it does.
//!
//! Nearly every such function takes `*testing.T` or the like and needs no further thought. So a
//! first pass looks only at what follows each `func`, even inside strings and comments. Just the
//! files in which it finds something unusual are scanned from the start.

use memchr::memmem;
use serde::{Deserialize, Serialize};

use super::header::Located;
use super::scanner::{Lexeme, Scanner, Token};

/// A test, benchmark, fuzz target, example or `TestMain` that calls for a check or a complaint.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct UnusualTest {
    /// Its name, placed at the keyword `func`.
    pub name: Located,
    /// The type of package testing to which its parameter has to point. An example has none, and `E` here.
    pub parameter: char,
    pub signature: TestSignature,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum TestSignature {
    Standard,
    /// Spelled acceptably, but only types can tell whether it is right.
    Unverified,
    Wrong,
    Generic,
}

/// Every `TestMain`, and the other functions unless their signature is [`Signature::Standard`].
pub(super) fn unusual_tests(text: &[u8], has_standard_testing: bool) -> Vec<UnusualTest> {
    let function_at = |start| function(text, start, has_standard_testing);
    if !memmem::find_iter(text, "func")
        .any(|start| may_be_named_test(&text[start + 4..]) && function_at(start).is_some())
    {
        return Vec::new();
    }
    top_level_functions(text).into_iter().filter_map(function_at).collect()
}

/// Whether the file has `func main`.
pub(crate) fn declares_main(text: &[u8]) -> bool {
    let is_main = |start: usize| Scanner::at(text, start + "func".len()).code().is("main");
    memmem::find_iter(text, "func").any(is_main) && top_level_functions(text).into_iter().any(is_main)
}

/// The offset of each `func` that starts a declaration.
fn top_level_functions(text: &[u8]) -> Vec<usize> {
    let mut scanner = Scanner::new(text);
    let (mut found, mut depth, mut starts_declaration) = (Vec::new(), 0, true);
    loop {
        let token = scanner.token();
        match token.kind {
            Lexeme::End => return found,
            Lexeme::Comment if !token.breaks_line() => continue,
            _ if depth == 0 && starts_declaration && token.is("func") => found.push(token.start),
            _ => depth += nesting(token),
        }
        starts_declaration = token.breaks_line() || token.is(";");
    }
}

fn may_be_named_test(after_keyword: &[u8]) -> bool {
    matches!(after_keyword.trim_ascii_start().first(), Some(b'T' | b'B' | b'F' | b'E' | b'/'))
}

fn nesting(token: Token<'_>) -> isize {
    match token.text {
        b"(" | b"[" | b"{" => 1,
        b")" | b"]" | b"}" => -1,
        _ => 0,
    }
}

/// Judges the function whose keyword is at `start`.
fn function(text: &[u8], start: usize, has_standard_testing: bool) -> Option<UnusualTest> {
    let mut scanner = Scanner::at(text, start + "func".len());
    let name = scanner.code().text;
    let mut parameter = parameter_for(str::from_utf8(name).ok()?)?;
    let is_generic = scanner.clone().code().is("[");
    if parameter == 'E' {
        let is_called = is_generic && is_run_as_example(&mut scanner);
        return is_called.then(|| UnusualTest {
            name: Located::new(name, start),
            parameter,
            signature: TestSignature::Generic,
        });
    }
    let spelled = pointer_parameter(&mut scanner);
    if name == b"TestMain" && !spelled.is_some_and(|(_, name)| name.is("T")) {
        parameter = 'M';
    }
    let signature = match spelled {
        _ if is_generic => TestSignature::Generic,
        Some((_, name)) if name.text != [parameter as u8] => TestSignature::Wrong,
        Some((Some(package), _)) if package.is("testing") && has_standard_testing => TestSignature::Standard,
        Some(_) => TestSignature::Unverified,
        None => TestSignature::Wrong,
    };
    (signature != TestSignature::Standard || parameter == 'M').then(|| UnusualTest {
        name: Located::new(name, start),
        parameter,
        signature,
    })
}

/// See <https://pkg.go.dev/cmd/go#hdr-Testing_functions>.
fn parameter_for(name: &str) -> Option<char> {
    let prefix = ["Test", "Benchmark", "Fuzz", "Example"].into_iter().find(|prefix| name.starts_with(prefix))?;
    if name[prefix.len()..].starts_with(char::is_lowercase) { None } else { prefix.chars().next() }
}

/// Matches `"[" ... "]" "(" ")" "{" ... "}"`, where the last group of comments in the body starts with `Output:`.
fn is_run_as_example(scanner: &mut Scanner<'_>) -> bool {
    first_of_last_comments(scanner);
    let mut marks = |texts: &[&str]| texts.iter().all(|text| take(scanner, |token| token.is(text)).is_some());
    if !marks(&["(", ")"]) {
        return false;
    }
    marks(&["(", ")"]);
    let is_output = |comment: &[u8]| {
        let comment = comment.to_ascii_lowercase();
        comment.strip_prefix(b"unordered ").unwrap_or(&comment).starts_with(b"output:")
    };
    scanner.clone().code().is("{") && first_of_last_comments(scanner).is_some_and(is_output)
}

/// Moves past a pair of brackets. Returns the first text in the last group of adjacent comments between them.
fn first_of_last_comments<'a>(scanner: &mut Scanner<'a>) -> Option<&'a [u8]> {
    let (mut depth, mut first) = (nesting(scanner.code()), None);
    // How many line breaks the present group of comments may still take. One that follows code ends with its line.
    let (mut breaks_left, mut breaks_allowed, mut follows_code) = (-1, 0, true);
    while depth > 0 {
        let token = scanner.token();
        match token.kind {
            Lexeme::End => break,
            Lexeme::Newline => (breaks_left, follows_code) = (breaks_left - 1, false),
            Lexeme::Comment => {
                if breaks_left < 0 {
                    (first, breaks_allowed) = (None, i32::from(!follows_code));
                }
                let text = token.text[2..].trim_ascii_start();
                first = first.or(Some(text).filter(|text| !text.is_empty()));
                breaks_left = breaks_allowed;
            }
            _ => (depth, breaks_left, follows_code) = (depth + nesting(token), -1, true),
        }
    }
    first
}

/// Matches `"(" [name] "*" [package "."] type [","] ")"` without results, giving package and type.
fn pointer_parameter<'a>(scanner: &mut Scanner<'a>) -> Option<(Option<Token<'a>>, Token<'a>)> {
    let word = |scanner: &mut Scanner<'a>| take(scanner, |token| token.kind == Lexeme::Word);
    let mark = |scanner: &mut Scanner<'a>, text| take(scanner, |token| token.is(text));
    mark(scanner, "(")?;
    word(scanner);
    mark(scanner, "*")?;
    let first = word(scanner)?;
    let spelled = if mark(scanner, ".").is_some() { (Some(first), word(scanner)?) } else { (None, first) };
    mark(scanner, ",");
    mark(scanner, ")")?;
    loop {
        let next = scanner.token();
        if next.breaks_line() || next.kind == Lexeme::End || next.is("{") || next.is(";") {
            return Some(spelled);
        } else if next.is("(") {
            mark(scanner, ")")?;
        } else if next.kind != Lexeme::Comment {
            return None;
        }
    }
}

fn take<'a>(scanner: &mut Scanner<'a>, is_wanted: impl Fn(&Token<'a>) -> bool) -> Option<Token<'a>> {
    let mut ahead = scanner.clone();
    let token = Some(ahead.code()).filter(is_wanted)?;
    *scanner = ahead;
    Some(token)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_top_level_functions_are_judged() {
        let text = "package p
            func TestFine(t *testing.T) { f(func(TestInner int) {}) }
            func Testify() {}
            func (s) TestMethod() {}
            const source = `\nfunc TestInString() {}`
            // func TestInComment() {}
            func TestMain(m *testing.M,) () {}
            func /* ! */ TestAlias(*T) {}; func FuzzResult(f *testing.F) error {}
            func Benchmark(a, b *testing.B) {}
            func Test_generic[P any](t *testing.T) {}
            func ExampleRun[P any]() { f() // first\n// Unordered output:\n// x\n}
            func ExampleNotRun[P any]() {\n// Output: x\n\n// last\n}
            func ExampleWithParameter[P any](P) { /* Output: */ }";
        let found = unusual_tests(text.as_bytes(), true);
        let found: Vec<_> = found.iter().map(|f| (&*f.name.text, f.parameter, f.signature)).collect();
        let expected = [
            ("TestMain", 'M', TestSignature::Standard),
            ("TestAlias", 'T', TestSignature::Unverified),
            ("FuzzResult", 'F', TestSignature::Wrong),
            ("Benchmark", 'B', TestSignature::Wrong),
            ("Test_generic", 'T', TestSignature::Generic),
            ("ExampleRun", 'E', TestSignature::Generic),
        ];
        assert_eq!(found, expected);
    }
}
