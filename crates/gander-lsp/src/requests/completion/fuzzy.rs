//! How well what has been typed matches a name.

/// Worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Match {
    /// The name has the letters, in order.
    Letters,
    /// They are the starts of some of its words, as `notf` and `snf` are of `StatusNotFound`.
    Words,
    PrefixInOtherCase,
    Prefix,
}

pub fn matching(name: &str, typed: &str) -> Option<Match> {
    if name.starts_with(typed) {
        return Some(Match::Prefix);
    }
    let mut letters = name.chars();
    if !typed.chars().all(|wanted| letters.any(|letter| is_alike(letter, wanted))) {
        return None;
    }
    Some(match () {
        _ if typed.chars().zip(name.chars()).all(|(wanted, letter)| is_alike(letter, wanted)) => {
            Match::PrefixInOtherCase
        }
        _ if starts_words(name, typed) => Match::Words,
        _ => Match::Letters,
    })
}

fn is_alike(a: char, b: char) -> bool {
    if a.is_ascii() && b.is_ascii() { a.eq_ignore_ascii_case(&b) } else { a.to_lowercase().eq(b.to_lowercase()) }
}

/// Whether each typed letter either starts a word of the name or directly follows the one before.
fn starts_words(name: &str, typed: &str) -> bool {
    let (name, typed): (Vec<_>, Vec<_>) = (name.chars().collect(), typed.chars().collect());
    // By count of typed letters: whether so many match somewhere before here, and whether they end right here.
    let (mut earlier, mut adjacent) = (vec![false; typed.len() + 1], vec![false; typed.len() + 1]);
    earlier[0] = true;
    for (at, &letter) in name.iter().enumerate() {
        let follows_gap = at == 0 || !name[at - 1].is_alphanumeric();
        let starts_word = follows_gap || letter.is_uppercase() || letter.is_numeric();
        for count in (0..typed.len()).rev() {
            adjacent[count + 1] = is_alike(letter, typed[count]) && (adjacent[count] || earlier[count] && starts_word);
            earlier[count + 1] |= adjacent[count + 1];
        }
    }
    earlier[typed.len()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kinds_of_match() {
        for (typed, expected) in [
            ("Sta", Some(Match::Prefix)),
            ("sta", Some(Match::PrefixInOtherCase)),
            ("notf", Some(Match::Words)),
            ("snf", Some(Match::Words)),
            ("tund", Some(Match::Letters)),
            ("fn0", None),
        ] {
            assert_eq!(matching("StatusNotFound", typed), expected, "{typed}");
        }
    }
}
