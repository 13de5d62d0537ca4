//! Code repeats itself. A word is likely here if the file has it near by, or among the same tokens elsewhere:
//! after `if err != nil { return nil,` comes what came after that before.

use gander::{Token, TokenKind};
use rustc_hash::FxHashMap;

use crate::requests::half_typed::Typing;

/// How many tokens on either side of the cursor are looked at.
const REACH: usize = 8000;

/// Each is how many tokens before and after a word have to be those around the cursor, and what that is worth.
const CONTEXTS: [(usize, usize, f32); 8] =
    [(1, 0, 1.5), (2, 0, 2.5), (3, 0, 2.5), (6, 0, 2.5), (0, 1, 1.5), (0, 2, 2.5), (0, 4, 2.0), (1, 1, 2.0)];

pub struct Habits<'t> {
    words: FxHashMap<&'t [u8], Counts>,
    all: Counts,
}

/// Near occurrences weigh more than far ones.
#[derive(Default)]
struct Counts {
    anywhere: f32,
    by_context: [f32; CONTEXTS.len()],
    /// The offset of the last one before the cursor.
    last: Option<u32>,
}

impl<'t> Habits<'t> {
    pub fn new(typing: &'t Typing) -> Self {
        let before = &typing.before[typing.before.len().saturating_sub(REACH)..];
        let after = &typing.after[..typing.after.len().min(REACH)];
        // What is on later lines says nothing of the word.
        let rest_of_line = &typing.text[typing.word.end as usize..];
        let line_end = typing.word.end as usize + memchr::memchr(b'\n', rest_of_line).unwrap_or(rest_of_line.len());
        let following = &after[..after.partition_point(|token| (token.span.start as usize) < line_end)];
        let text = |token: &Token| &typing.text[token.span.range()];
        let is_same =
            |(a, b): &(&Token, &Token)| a.kind == b.kind && (a.kind.literal_kind().is_some() || text(a) == text(b));
        let is_member = before.last().is_some_and(|token| token.kind == TokenKind::Dot);

        let mut habits = Habits { words: FxHashMap::default(), all: Counts::default() };
        for (tokens, is_before) in [(before, true), (after, false)] {
            for (index, token) in tokens.iter().enumerate() {
                let follows_dot = index.checked_sub(1).is_some_and(|it| tokens[it].kind == TokenKind::Dot);
                if follows_dot != is_member || token.kind != TokenKind::Name && !token.kind.is_keyword() {
                    continue;
                }
                let left = tokens[..index].iter().rev().zip(before.iter().rev()).take(6).take_while(is_same).count();
                let right = tokens[index + 1..].iter().zip(following).take(4).take_while(is_same).count();
                let distance = if is_before { tokens.len() - index } else { 2 * index };
                let weight = 0.25 + 1.0 / (1.0 + distance as f32 / 150.0);
                let counts = habits.words.entry(text(token)).or_default();
                counts.last = if is_before { Some(token.span.start) } else { counts.last };
                counts.add(weight, left, right);
                habits.all.add(weight, left, right);
            }
        }
        habits
    }

    pub fn score(&self, word: &str) -> f32 {
        let Some(counts) = self.words.get(word.as_bytes()) else { return 0.0 };
        let shares = counts.by_context.iter().zip(self.all.by_context).map(|(own, all)| (own / (all + 1.0)).sqrt());
        let in_context: f32 = shares.zip(CONTEXTS).map(|(share, (.., worth))| share * worth).sum();
        0.7 * in_context + 0.8 * counts.anywhere / (counts.anywhere + 1.0)
    }

    /// The offset at which the word last came before the cursor.
    pub fn last_use(&self, word: &str) -> Option<u32> {
        self.words.get(word.as_bytes())?.last
    }
}

impl Counts {
    fn add(&mut self, weight: f32, left: usize, right: usize) {
        self.anywhere += weight;
        for (count, (before, after, _)) in self.by_context.iter_mut().zip(CONTEXTS) {
            *count += if left >= before && right >= after { weight } else { 0.0 };
        }
    }
}
