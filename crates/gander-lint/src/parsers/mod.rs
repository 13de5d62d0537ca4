//! The little languages of the standard library, as far as it takes to find a constant's first error and to word it
//! as Go does.

pub mod format;
pub mod regexp;
pub mod time;
pub mod url;

#[cfg(test)]
mod tests {
    use super::*;

    /// Each case is an input, and a part of Go's error for it or else nothing.
    fn agree(check: impl Fn(&str) -> Result<(), String>, cases: &[(&str, &str)]) {
        for &(input, expected) in cases {
            let error = check(input).err().unwrap_or_default();
            assert!(error.ends_with(expected) && error.is_empty() == expected.is_empty(), "{input}: {error}");
        }
    }

    #[test]
    fn regular_expressions() {
        agree(
            |it| regexp::check(it.as_bytes()),
            &[
                (r"(?i)^[]a-z[:digit:]\d-]+?\pL\p{^Greek}\x{10FFFF}\Q(\E{,}a{2,}(?P<n>|\z)$", ""),
                (r"a(?=b)", "invalid or unsupported Perl syntax: `(?=`"),
                (r"(?<!a)b", "invalid named capture: `(?<!a)b`"),
                (r"(a)\1", r"invalid escape sequence: `\1`"),
                (r"a++", "invalid nested repetition operator: `++`"),
                (r"(*a)", "missing argument to repetition operator: `*`"),
                (r"(a{100}){11}", "invalid repeat count: `{11}`"),
                (r"x[z-a]", "invalid character class range: `z-a`"),
                (r"\p{Klingon}", r"invalid character class range: `\p{Klingon}`"),
                (r"x[a", "missing closing ]: `[a`"),
                (r"a)", "unexpected ): `a)`"),
            ],
        );
    }

    #[test]
    fn time_layouts() {
        agree(
            |it| time::check(it.as_bytes()),
            &[
                ("2006-01-02T15:04:05.999999999Z07:00", ""),
                ("Mon Jan _2 3:04PM MST 06", ""),
                ("12345", r#"cannot parse "" as "4""#),
                ("2006-13-02", "month out of range"),
            ],
        );
    }

    #[test]
    fn urls() {
        agree(
            url::check,
            &[
                ("https://user:p%40ss@[::1]:80/a%20b?%#c", ""),
                ("mailto:%", ""),
                ("1.2.3.4:80", "first path segment in URL cannot contain colon"),
                ("http://a:b", r#"invalid port ":b" after host"#),
                ("http://a b", r#"invalid character " " in host name"#),
                ("/100%", r#"invalid URL escape "%""#),
            ],
        );
    }
}
