//! Reading a package's assembly.

use gander::Span;
use gander::analysis::{Companion, Cx};

/// The `.s` files that are part of the build, with their text.
pub fn files(cx: &Cx) -> impl Iterator<Item = (Companion, Vec<u8>)> {
    let is_wanted = |file: &Companion| file.is_built && file.path.extension().is_some_and(|it| it == "s");
    cx.companions().into_iter().filter(is_wanted).filter_map(|file| cx.read(&file).map(|text| (file, text)))
}

/// Each line without its `//` comment, and where it is.
pub fn lines(text: &[u8]) -> impl Iterator<Item = (Span, &str)> {
    text.split_inclusive(|&byte| byte == b'\n').scan(0, |next, line| {
        let start = std::mem::replace(next, *next + line.len() as u32);
        let line = line.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let code = line.split_once("//").map_or(line, |(code, _)| code).trim_end();
        Some((Span::new(start, start + code.len() as u32), code))
    })
}
