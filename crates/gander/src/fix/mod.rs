//! Edits that mend what a diagnostic reports.

mod edits;
mod files;
mod imports;
mod remedies;
mod rounds;

pub use edits::apply;
pub use files::{replace_file, unified_diff};
pub(crate) use imports::add_import_to;
pub use imports::{add_import, remove_import};
pub(crate) use remedies::add_remedies;
pub use rounds::{Change, Mended, mend};

use crate::Span;

/// One way to mend a [`Diagnostic`](crate::Diagnostic), by edits to the file that it is in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    /// What it does, for a menu.
    pub title: String,
    pub safety: Safety,
    /// In order, and not overlapping.
    pub edits: Vec<Edit>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Safety {
    /// It can be applied unseen.
    Safe,
    /// It may change what the code does, or lose a comment.
    Unsafe,
}

/// Puts a text in the place of a span. Its line breaks are `\n`, whatever the file has.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    /// Takes a span or a node.
    pub fn replace(old: impl Into<Span>, text: impl Into<String>) -> Edit {
        Edit { span: old.into(), text: text.into() }
    }

    pub fn remove(old: impl Into<Span>) -> Edit {
        Edit::replace(old, "")
    }

    pub fn insert(offset: u32, text: impl Into<String>) -> Edit {
        Edit::replace(Span::at(offset), text)
    }

    /// Removes a statement or the like from `text`, and its line too if nothing else is on that.
    pub fn remove_line(old: impl Into<Span>, text: &[u8]) -> Edit {
        let span = old.into();
        let is_space = |byte: &&u8| matches!(byte, b' ' | b'\t' | b'\r');
        let start = span.start as usize - text[..span.start as usize].iter().rev().take_while(is_space).count();
        let end = span.end as usize + text[span.end as usize..].iter().take_while(is_space).count();
        match (text[..start].last(), text.get(end)) {
            (None | Some(b'\n'), Some(b'\n')) => Edit::remove(Span::new(start as u32, end as u32 + 1)),
            (_, Some(b';')) => Edit::remove(Span::new(span.start, end as u32 + 1)),
            _ => Edit::remove(span),
        }
    }
}
