//! The syntax of `regexp.Compile`: <https://pkg.go.dev/regexp/syntax>. Its limits on size and depth are not checked.

const INVALID_ESCAPE: &str = "invalid escape sequence";
const INVALID_RANGE: &str = "invalid character class range";
const INVALID_COUNT: &str = "invalid repeat count";
/// Also for the product of nested counts.
const MAX_COUNT: u64 = 1000;

/// What is wrong, and the part of the pattern to quote.
type Error<'a> = (&'static str, &'a str);

pub fn check(pattern: &[u8]) -> Result<(), String> {
    let describe = |(problem, part): Error| format!("error parsing regexp: {problem}: `{part}`");
    match str::from_utf8(pattern) {
        Ok(pattern) => Parser { rest: pattern }.pattern().map_err(describe),
        Err(error) => Err(describe(("invalid UTF-8", &String::from_utf8_lossy(&pattern[error.valid_up_to()..])))),
    }
}

struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn pattern(mut self) -> Result<(), Error<'a>> {
        let whole = self.rest;
        // The greatest product of nested counts: in what a repetition would now apply to, and in each open group.
        let (mut last, mut groups): (Option<u64>, _) = (None, vec![1]);
        let mut last_repetition = None;
        while !self.rest.is_empty() {
            let start = self.rest;
            if let Some(count) = self.repetition()? {
                if let Some(previous) = last_repetition.replace(start) {
                    return Err(("invalid nested repetition operator", self.since(previous)));
                }
                let product = last.ok_or(("missing argument to repetition operator", self.since(start)))? * count;
                last = Some(Some(product).filter(|&it| it <= MAX_COUNT).ok_or((INVALID_COUNT, self.since(start)))?);
                continue;
            }
            last_repetition = None;
            if let Some(group) = groups.last_mut() {
                *group = last.unwrap_or(1).max(*group);
            }
            last = match self.next() {
                Some('(') if !self.opens_group(start)? => last,
                Some('(') => {
                    groups.push(1);
                    None
                }
                Some(')') if groups.len() == 1 => return Err(("unexpected )", whole)),
                Some(')') => groups.pop(),
                Some('|') => None,
                Some('[') => self.class(start).map(|()| Some(1))?,
                Some('\\') if self.eat("Q") => {
                    let literal;
                    (literal, self.rest) = self.rest.split_once("\\E").unwrap_or((self.rest, ""));
                    if literal.is_empty() { last } else { Some(1) }
                }
                Some('\\') if ["A", "b", "B", "z"].iter().any(|it| self.eat(it)) || self.class_escape(start)? => {
                    Some(1)
                }
                Some('\\') => self.escape(start).map(|_| Some(1))?,
                _ => Some(1),
            };
        }
        if groups.len() > 1 { Err(("missing closing )", whole)) } else { Ok(()) }
    }

    /// Passes `*`, `+`, `?` or `{n,m}`, and gives how many copies of its operand that makes.
    fn repetition(&mut self) -> Result<Option<u64>, Error<'a>> {
        let start = self.rest;
        let count = if ["*", "+", "?"].iter().any(|it| self.eat(it)) {
            1
        } else if let Some((min, max, rest)) = counts(self.rest) {
            self.rest = rest;
            Some(max.unwrap_or(min.max(1)))
                .filter(|it| (min..=MAX_COUNT).contains(it))
                .ok_or((INVALID_COUNT, self.since(start)))?
        } else {
            return Ok(None);
        };
        self.eat("?");
        Ok(Some(count))
    }

    /// Passes what follows a `(`. It is no group if it only sets flags.
    fn opens_group(&mut self, start: &'a str) -> Result<bool, Error<'a>> {
        if !self.eat("?") {
            return Ok(true);
        }
        if let Some(named) = self.rest.strip_prefix("P<").or(self.rest.strip_prefix('<')).filter(|it| !it.is_empty()) {
            let name;
            (name, self.rest) = named.split_once('>').ok_or(("invalid named capture", start))?;
            let is_word = !name.is_empty() && name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_');
            return if is_word { Ok(true) } else { Err(("invalid named capture", self.since(start))) };
        }
        let (mut clears, mut needs_flag) = (false, false);
        loop {
            match self.next() {
                Some('i' | 'm' | 's' | 'U') => needs_flag = false,
                Some('-') if !clears => (clears, needs_flag) = (true, true),
                Some(end @ (':' | ')')) if !needs_flag => return Ok(end == ':'),
                _ => return Err(("invalid or unsupported Perl syntax", self.since(start))),
            }
        }
    }

    /// Passes what follows a `[`.
    fn class(&mut self, class: &'a str) -> Result<(), Error<'a>> {
        self.eat("^");
        // A `]` that comes first is a member.
        loop {
            let start = self.rest;
            if let Some((name, rest)) = start.strip_prefix("[:").and_then(|it| it.split_once(":]")) {
                self.rest = rest;
                let known = "alnum alpha ascii blank cntrl digit graph lower print punct space upper word xdigit";
                known
                    .split(' ')
                    .find(|&it| it == name.strip_prefix('^').unwrap_or(name))
                    .ok_or((INVALID_RANGE, self.since(start)))?;
            } else if !(self.eat("\\") && self.class_escape(start)?) {
                self.rest = start;
                let low = self.member(class)?;
                if self.rest.len() > 1 && !self.rest.starts_with("-]") && self.eat("-") && self.member(class)? < low {
                    return Err((INVALID_RANGE, self.since(start)));
                }
            }
            if self.eat("]") {
                return Ok(());
            }
        }
    }

    fn member(&mut self, class: &'a str) -> Result<u32, Error<'a>> {
        let start = self.rest;
        match self.next().ok_or(("missing closing ]", class))? {
            '\\' => self.escape(start),
            other => Ok(other.into()),
        }
    }

    /// Passes what follows the backslash of `\d` or `\p{Greek}`, if it is one of those.
    fn class_escape(&mut self, start: &'a str) -> Result<bool, Error<'a>> {
        if !self.eat("p") && !self.eat("P") {
            return Ok(["d", "D", "s", "S", "w", "W"].iter().any(|it| self.eat(it)));
        }
        let name = match self.next() {
            Some('{') => {
                let name;
                (name, self.rest) = self.rest.split_once('}').ok_or((INVALID_RANGE, start))?;
                name
            }
            _ => &self.since(start)[2..],
        };
        let name = name.strip_prefix('^').unwrap_or(name);
        let is_known = |property| regex_syntax::parse(&format!("\\p{{{property}={name}}}")).is_ok();
        if name == "Cs" || is_known("gc") || is_known("sc") {
            Ok(true)
        } else {
            Err((INVALID_RANGE, self.since(start)))
        }
    }

    /// Passes what follows the backslash of an escape that stands for one character, and gives that.
    fn escape(&mut self, start: &'a str) -> Result<u32, Error<'a>> {
        let is_octal = |it: char| it.is_digit(8);
        let code = match self.next().ok_or(("trailing backslash at end of expression", ""))? {
            // `\1` alone would be a backreference.
            first @ '0'..='7' if first == '0' || self.rest.starts_with(is_octal) => {
                self.rest = &self.rest[self.rest.chars().take(2).take_while(|&it| is_octal(it)).count()..];
                u32::from_str_radix(&self.since(start)[1..], 8).ok()
            }
            'x' if self.eat("{") => self.braced_code(),
            'x' => {
                [self.next(), self.next()].iter().try_fold(0, |code, digit| Some(code * 16 + (*digit)?.to_digit(16)?))
            }
            other if other.is_ascii() && !other.is_ascii_alphanumeric() => Some(other.into()),
            letter => "abtnvfr".find(letter).filter(|_| letter != 'b').map(|place| 7 + place as u32),
        };
        code.ok_or((INVALID_ESCAPE, self.since(start)))
    }

    fn braced_code(&mut self) -> Option<u32> {
        let mut code = None;
        loop {
            match self.next()? {
                '}' => return code,
                digit => {
                    code =
                        Some(Some(code.unwrap_or(0) * 16 + digit.to_digit(16)?).filter(|&it| it <= char::MAX.into())?)
                }
            }
        }
    }

    fn next(&mut self) -> Option<char> {
        let next = self.rest.chars().next()?;
        self.rest = &self.rest[next.len_utf8()..];
        Some(next)
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    /// What has been passed since the rest was `start`.
    fn since(&self, start: &'a str) -> &'a str {
        &start[..start.len() - self.rest.len()]
    }
}

/// The bounds of `{n}`, `{n,}` or `{n,m}`, and the text after it. Any other brace stands for itself.
fn counts(text: &str) -> Option<(u64, Option<u64>, &str)> {
    let text = text.strip_prefix('{')?;
    let (inside, rest) = text.split_at(text.find(|it: char| !it.is_ascii_digit() && it != ',')?);
    let number = |digits: &str| {
        let is_plain = !digits.is_empty() && !digits.contains(',') && (digits == "0" || !digits.starts_with('0'));
        is_plain.then(|| digits.parse().unwrap_or(u64::MAX))
    };
    let (min, max) = inside.split_once(',').unwrap_or((inside, inside));
    Some((number(min)?, if max.is_empty() { None } else { Some(number(max)?) }, rest.strip_prefix('}')?))
}
