//! Folding and selection ranges. Syntax is enough for these.

use std::path::Path;

use gander::{Kind, Span, Token, TokenKind};
use lsp_types::{FoldingRange, FoldingRangeKind, SelectionRange, SelectionRangeParams};

use super::recorded;
use crate::mend::written_tokens;
use crate::protocol::{Failure, Result};
use crate::workspace::{Workspace, is_go};

/// Nobody widens a selection more often, and some clients cannot read JSON that is nested much deeper.
const MAX_SELECTIONS: usize = 50;

pub fn folds(path: &Path, workspace: &Workspace) -> Result<Option<Vec<FoldingRange>>> {
    if !is_go(path) {
        return Err(Failure::quiet("only Go files are folded"));
    }
    let lines = workspace.lines(path)?;
    let mut spans = foldable(&lines.text, &written_tokens(&lines.text));
    spans.retain(|(span, _)| lines.text[span.range()].contains(&b'\n'));
    spans.sort_by_key(|(span, _)| span.start);
    let fold = |(span, kind): (Span, Option<FoldingRangeKind>)| {
        let whole_lines = workspace.client.folds_whole_lines;
        // The line that starts with the closing bracket stays in sight.
        let end = if whole_lines { lines.text[..span.end as usize].trim_ascii_end().len() as u32 } else { span.end };
        let range = lines.range(Span::new(span.start, end));
        let [start_character, end_character] =
            [range.start, range.end].map(|it| (!whole_lines).then_some(it.character));
        let (start_line, end_line) = (range.start.line, range.end.line);
        let fold = FoldingRange { start_line, start_character, end_line, end_character, kind, collapsed_text: None };
        (start_line < end_line).then_some(fold)
    };
    Ok(Some(spans.into_iter().filter_map(fold).collect()))
}

/// What is between brackets, the bodies of cases, runs of comments and raw strings.
fn foldable(text: &[u8], tokens: &[Token]) -> Vec<(Span, Option<FoldingRangeKind>)> {
    use TokenKind::*;
    let is_one_run = |a: &Token, b: &Token| {
        let gap = &text[a.span.end as usize..b.span.start as usize];
        let follows_code = || {
            let before = text[..a.span.start as usize].iter().rfind(|byte| !matches!(byte, b' ' | b'\t'));
            before.is_some_and(|&byte| byte != b'\n')
        };
        (a.kind, b.kind) == (Comment, Comment) && memchr::memchr_iter(b'\n', gap).count() == 1 && !follows_code()
    };
    // Each is the token that opens something, and whether `import` came before.
    let (mut spans, mut open, mut last) = (Vec::new(), Vec::<(Token, bool)>::new(), None::<Token>);
    for run in tokens.chunk_by(is_one_run) {
        let token = run[0];
        if matches!(token.kind, Case | Default | RightBrace)
            && let Some((case, _)) = open.pop_if(|(opener, _)| matches!(opener.kind, Case | Default))
        {
            let header_end = memchr::memchr(b'\n', &text[case.span.range().end..]).map_or(0, |at| at as u32);
            let body = Span::new(case.span.end + header_end, last.map_or(0, |last| last.span.end));
            spans.extend((body.start < body.end).then_some((body, None)));
        }
        match token.kind {
            Comment => {
                spans.push((Span::new(token.span.start, run[run.len() - 1].span.end), Some(FoldingRangeKind::Comment)))
            }
            String => spans.push((token.span, None)),
            LeftParen | LeftBracket | LeftBrace | Case | Default => {
                open.push((token, last.is_some_and(|last| last.kind == Import)))
            }
            RightParen | RightBracket | RightBrace => spans.extend(open.pop().map(|(opener, is_import)| {
                (Span::new(opener.span.end, token.span.start), is_import.then_some(FoldingRangeKind::Imports))
            })),
            _ => {}
        }
        last = run.last().copied();
    }
    spans
}

pub fn selections(params: SelectionRangeParams, workspace: &Workspace) -> Result<Option<Vec<SelectionRange>>> {
    let path = workspace.path(&params.text_document.uri)?;
    let (program, lines) = (workspace.record(&path)?, workspace.lines(&path)?);
    let file = recorded(&path, &program)?;
    let around = |&position| {
        let nodes = file.enclosing(Span::at(lines.offset(position)));
        let mut spans: Vec<_> = nodes.iter().filter(|node| node.tag() != Kind::Bad).map(|node| node.span()).collect();
        spans.dedup();
        let whole = SelectionRange { range: lines.range(Span::new(0, lines.text.len() as u32)), parent: None };
        let within = |outer, &span| SelectionRange { range: lines.range(span), parent: Some(Box::new(outer)) };
        spans[spans.len().saturating_sub(MAX_SELECTIONS)..].iter().fold(whole, within)
    };
    Ok(Some(params.positions.iter().map(around).collect()))
}
