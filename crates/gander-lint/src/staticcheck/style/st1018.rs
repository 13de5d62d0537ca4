use gander::analysis::Cx;
use gander::{Edit, Kind, Node, Span};
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

use crate::support::{ensure, is_string_literal, quote};

rule! {
    /// A control or format character in a string literal cannot be seen, and can disguise the text around it. An escape shows it.
    ///
    /// The joiners and tags within emoji are left alone. The flagged string here has a soft hyphen between its two words.
    ///
    /// ```go,flagged
    /// const word = "data­base"
    /// ```
    /// ```go,mended
    /// const word = "data\u00adbase"
    /// ```
    ST1018, on nodes(&[Kind::Literal], invisible_characters)
}

fn invisible_characters<'p>(cx: &Cx<'p>, literal: Node<'p>) -> Option<()> {
    let bytes = &literal.file().text()[literal.span().range()];
    ensure(
        bytes.iter().any(|byte| !matches!(byte, b' '..=b'~' | b'\t' | b'\n' | b'\r')) && is_string_literal(literal),
    )?;
    let text = literal.text();
    let neighbours = text.chars().zip(text.char_indices().skip(1));
    let found: Vec<_> = neighbours.filter(|&(previous, (_, c))| is_invisible(c, previous)).map(|(_, it)| it).collect();

    let controls = found.iter().filter(|(_, c)| c.is_control()).count();
    let kind = if controls == 0 {
        "format"
    } else if controls == found.len() {
        "control"
    } else {
        "format and control"
    };
    let message = match found[..] {
        [] => return None,
        [(_, c)] => format!(
            "string literal contains the Unicode {kind} character U+{:04X}, consider using the '{}' escape sequence instead",
            u32::from(c),
            escape(c)
        ),
        _ => format!("string literal contains Unicode {kind} characters, consider using escape sequences instead"),
    };
    let finding = cx.report(literal, message);
    // A raw string has no escapes.
    if text.starts_with('"') {
        let edits = found.iter().map(|&(at, c)| {
            let start = literal.span().start + at as u32;
            Edit::replace(Span::new(start, start + c.len_utf8() as u32), escape(c))
        });
        finding.safe_fix("Use escapes", edits);
    }
    Some(())
}

fn is_invisible(c: char, previous: char) -> bool {
    let is_variation_selector =
        matches!(previous, '\u{180b}'..='\u{180d}' | '\u{180f}' | '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}');
    match c {
        '\t' | '\n' | '\r' => false,
        // The letters of a flag's country code.
        '\u{e0020}'..='\u{e007f}' => false,
        // Arabic signs that count as format characters, but can be seen.
        '\u{600}'..='\u{605}' | '\u{890}' | '\u{891}' | '\u{8e2}' => false,
        // The joiner, which makes one emoji of several.
        '\u{200d}' => !is_variation_selector && previous.general_category_group() != GeneralCategoryGroup::Symbol,
        _ => matches!(c.general_category(), GeneralCategory::Control | GeneralCategory::Format),
    }
}

fn escape(c: char) -> String {
    quote(&c.to_string()).trim_matches('"').to_owned()
}
