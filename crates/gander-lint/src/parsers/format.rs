//! The verbs of a `Printf` format, by staticcheck's grammar, which is stricter than that of `fmt`.

use smallvec::SmallVec;

use crate::support::ensure;

/// Such as `%-[2]*.3f`. Indices count operands from one.
pub struct Verb<'a> {
    pub text: &'a [u8],
    /// The width and the precision that come from operands, each with its index if one is written.
    pub stars: SmallVec<[Option<usize>; 2]>,
    pub index: Option<usize>,
    pub letter: u8,
}

/// Absent if one is malformed.
pub fn verbs(mut format: &[u8]) -> Option<Vec<Verb<'_>>> {
    let mut verbs = Vec::new();
    while let Some(start) = memchr::memchr(b'%', format) {
        let (mut rest, mut stars) = (&format[start + 1..], SmallVec::new());
        take_while(&mut rest, |it| b"+#0 -".contains(it));
        stars.extend(size(&mut rest));
        if let [b'.', after @ ..] = rest {
            rest = after;
            stars.extend(size(&mut rest));
        }
        let index = index(&mut rest);
        let &letter = rest.split_off_first().filter(|it| it.is_ascii_alphabetic() || **it == b'%')?;
        verbs.push(Verb { text: &format[start..format.len() - rest.len()], stars, index, letter });
        format = rest;
    }
    Some(verbs)
}

/// Passes a width or precision, and gives it if it is a star.
fn size(rest: &mut &[u8]) -> Option<Option<usize>> {
    ensure(take_while(rest, u8::is_ascii_digit).is_empty())?;
    let mut after = *rest;
    let index = index(&mut after);
    *rest = after.strip_prefix(b"*")?;
    Some(index)
}

fn index(rest: &mut &[u8]) -> Option<usize> {
    let mut after = rest.strip_prefix(b"[")?;
    let number = str::from_utf8(take_while(&mut after, u8::is_ascii_digit)).ok()?.parse().ok()?;
    *rest = after.strip_prefix(b"]")?;
    Some(number)
}

fn take_while<'a>(rest: &mut &'a [u8], accepts: impl Fn(&u8) -> bool) -> &'a [u8] {
    let taken;
    (taken, *rest) = rest.split_at(rest.iter().take_while(|it| accepts(it)).count());
    taken
}
