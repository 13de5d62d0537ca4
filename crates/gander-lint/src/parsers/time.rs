//! The layouts of `time.Parse`. A sound layout is also a time written in that layout, so it is parsed by itself.

use std::fmt::Write;

use Element::{Fraction, Number, Word};

#[derive(Clone, Copy, PartialEq)]
enum Element {
    /// A number of so many digits at least and at most.
    Number(Unit, usize, usize),
    /// Words and offsets, which stand for themselves here.
    Word,
    /// `.000`, or `.999`, which is optional.
    Fraction,
}

#[derive(Clone, Copy, PartialEq)]
enum Unit {
    Year,
    Month,
    Day,
    DayOfYear,
    Hour,
    Hour12,
    Minute,
    Second,
}

/// Where one starts with another, the longer comes first.
const ELEMENTS: &[(&str, Element)] = &[
    ("January", Word),
    ("Jan", Word),
    ("Monday", Word),
    ("Mon", Word),
    ("MST", Word),
    ("PM", Word),
    ("pm", Word),
    ("-070000", Word),
    ("-07:00:00", Word),
    ("-0700", Word),
    ("-07:00", Word),
    ("-07", Word),
    ("01", Number(Unit::Month, 2, 2)),
    ("02", Number(Unit::Day, 2, 2)),
    ("03", Number(Unit::Hour12, 2, 2)),
    ("04", Number(Unit::Minute, 2, 2)),
    ("05", Number(Unit::Second, 2, 2)),
    ("06", Number(Unit::Year, 2, 2)),
    ("002", Number(Unit::DayOfYear, 3, 3)),
    ("15", Number(Unit::Hour, 1, 2)),
    ("1", Number(Unit::Month, 1, 2)),
    ("2006", Number(Unit::Year, 4, 4)),
    ("2", Number(Unit::Day, 1, 2)),
    ("3", Number(Unit::Hour12, 1, 2)),
    ("4", Number(Unit::Minute, 1, 2)),
    ("5", Number(Unit::Second, 1, 2)),
];

pub fn check(layout: &[u8]) -> Result<(), String> {
    // `_2` and `Z07:00` are not how a time is written, but ` 2` and `-07:00` are.
    let whole: Vec<u8> = layout
        .iter()
        .map(|&it| {
            if it == b'_' {
                b' '
            } else if it == b'Z' {
                b'-'
            } else {
                it
            }
        })
        .collect();
    let fail = |problem: String| format!("parsing time {}{problem}", quote(&whole));
    let mismatch =
        |rest, element| fail(format!(" as {}: cannot parse {} as {}", quote(&whole), quote(rest), quote(element)));
    let (mut layout, mut rest) = (&whole[..], &whole[..]);
    let (mut year, mut month, mut day) = (0, 1, 1);
    loop {
        let (literal, found) = next_element(layout);
        skip_literal(&mut rest, literal).ok_or_else(|| mismatch(rest, literal))?;
        let Some((text, element)) = found else { break };
        layout = &layout[literal.len() + text.len()..];
        let Number(unit, least, most) = element else {
            rest = skip_word(rest, text, element).ok_or_else(|| mismatch(rest, text))?;
            continue;
        };
        let length = digits(rest).min(most);
        if length < least {
            return Err(mismatch(rest, text));
        }
        let number = rest[..length].iter().fold(0, |number, digit| number * 10 + u32::from(digit - b'0'));
        rest = &rest[length..];
        match (unit, number) {
            (Unit::Month, 0 | 13..) => return Err(fail(": month out of range".into())),
            (Unit::Hour, 24..) | (Unit::Hour12, 13..) => return Err(fail(": hour out of range".into())),
            (Unit::Minute, 60..) => return Err(fail(": minute out of range".into())),
            (Unit::Second, 60..) => return Err(fail(": second out of range".into())),
            // Seconds may have a fraction that the layout does not mention.
            (Unit::Second, _) if next_element(layout).1.is_none_or(|(_, next)| next != Fraction) => {
                rest = skip_fraction(rest)
            }
            (Unit::Year, _) => year = number,
            (Unit::Month, _) => month = number,
            (Unit::Day, _) => day = number,
            _ => {}
        }
    }
    if !rest.is_empty() {
        return Err(fail(format!(": extra text: {}", quote(rest))));
    }
    let days = match month {
        2 => 28 + u32::from(year % 4 == 0),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    };
    if (1..=days).contains(&day) { Ok(()) } else { Err(fail(": day out of range".into())) }
}

/// The text before the first element of a layout, and that element with its own text.
fn next_element(layout: &[u8]) -> (&[u8], Option<(&[u8], Element)>) {
    let at_start = |text: &[u8]| {
        if let [b'.' | b',', digit @ (b'0' | b'9'), ..] = text {
            let count = text[1..].iter().take_while(|&it| it == digit).count();
            return (digits(&text[1..]) == count).then_some((1 + count, Fraction));
        }
        let &(name, element) = ELEMENTS.iter().find(|(name, _)| text.starts_with(name.as_bytes()))?;
        // `Month` is no weekday.
        let goes_on = matches!(name, "Jan" | "Mon") && text.get(3).is_some_and(u8::is_ascii_lowercase);
        (!goes_on).then_some((name.len(), element))
    };
    let found = (0..layout.len()).find_map(|start| at_start(&layout[start..]).map(|found| (start, found)));
    found.map_or((layout, None), |(start, (length, element))| {
        (&layout[..start], Some((&layout[start..start + length], element)))
    })
}

/// Spaces match any number of spaces.
fn skip_literal(rest: &mut &[u8], literal: &[u8]) -> Option<()> {
    for run in literal.chunk_by(|a, b| *a == b' ' && *b == b' ') {
        let spaces = rest.iter().take_while(|&&it| it == b' ').count();
        *rest =
            if run[0] == b' ' && (spaces > 0 || rest.is_empty()) { &rest[spaces..] } else { rest.strip_prefix(run)? };
    }
    Some(())
}

fn skip_word<'a>(rest: &'a [u8], text: &[u8], element: Element) -> Option<&'a [u8]> {
    match text {
        [_, b'9', ..] if element == Fraction => Some(skip_fraction(rest)),
        _ => rest.strip_prefix(text),
    }
}

fn skip_fraction(rest: &[u8]) -> &[u8] {
    match rest {
        [b'.' | b',', after @ ..] if digits(after) > 0 => &after[digits(after)..],
        _ => rest,
    }
}

fn digits(text: &[u8]) -> usize {
    text.iter().take_while(|it| it.is_ascii_digit()).count()
}

/// Package `time` escapes every byte that is not printable ASCII.
fn quote(text: &[u8]) -> String {
    let mut quoted = String::from('"');
    for &byte in text {
        match byte {
            b'"' | b'\\' => quoted.extend(['\\', byte.into()]),
            b' '..0x80 => quoted.push(byte.into()),
            _ => _ = write!(quoted, "\\x{byte:02x}"),
        }
    }
    quoted + "\""
}
