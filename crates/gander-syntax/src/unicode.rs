//! Classes of characters, in the version of Unicode that a Go release uses: 15 up to Go 1.26, then 17.

use unicode_17::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

const _: () = assert!(unicode_15::UNICODE_VERSION.0 == 15 && unicode_17::UNICODE_VERSION.0 == 17);

/// The first Go release with Unicode 17.
const UNICODE_17_RELEASE: u32 = 27;

/// Characters keep their broad class once assigned, so the older table only has to say which ones existed.
fn is_assigned(c: char, release: u32) -> bool {
    release >= UNICODE_17_RELEASE || unicode_15::get_general_category(c) != unicode_15::GeneralCategory::Unassigned
}

pub(crate) fn is_letter(c: char, release: u32) -> bool {
    c.general_category_group() == GeneralCategoryGroup::Letter && is_assigned(c, release)
}

pub(crate) fn is_digit(c: char, release: u32) -> bool {
    c.general_category() == GeneralCategory::DecimalNumber && is_assigned(c, release)
}

/// Whether `text` has the form of an identifier, in the newest Go. Keywords have too.
pub fn is_identifier(text: &str) -> bool {
    let starts = |c| c == '_' || is_letter(c, UNICODE_17_RELEASE);
    text.starts_with(starts) && text.chars().all(|c| starts(c) || is_digit(c, UNICODE_17_RELEASE))
}

pub(crate) fn is_upper(c: char) -> bool {
    c.is_ascii_uppercase() || !c.is_ascii() && c.general_category() == GeneralCategory::UppercaseLetter
}

/// `U+0041 'A'`, as Go's `%#U` writes it.
pub(crate) fn describe(code: u32, release: u32) -> String {
    match char::from_u32(code).filter(|&c| is_printable(c, release)) {
        Some(c) => format!("U+{code:04X} '{c}'"),
        None => format!("U+{code:04X}"),
    }
}

/// Whether Go shows `c` as itself when it quotes text.
pub fn is_printable(c: char, release: u32) -> bool {
    if c.is_ascii() {
        return !c.is_ascii_control();
    }
    is_assigned(c, release)
        && !matches!(c.general_category_group(), GeneralCategoryGroup::Separator | GeneralCategoryGroup::Other)
}
