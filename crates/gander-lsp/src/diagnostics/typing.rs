//! Checks a file after each keystroke.
//!
//! The first key has the package's declarations checked, and the file's own function bodies. While the keys after it
//! stay inside one body, no declaration changes, so that body is checked alone.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crossbeam_channel::{Receiver, Sender};
use gander::{Code, Span, TokenKind};

use super::board::{Board, Mark, Update};
use super::{Event, News, errors};
use crate::mend::written_tokens;
use crate::protocol::Result;
use crate::text::Difference;
use crate::workspace::{Cancel, Pace, View, Workspace, is_go};

/// A check of a whole file that parsed. It holds until anything else changes.
struct Basis {
    path: PathBuf,
    text: Arc<[u8]>,
    errors: Vec<Mark>,
}

/// Keys that arrive during a check are taken together.
pub fn run(news: &Receiver<News>, passed_on: &Sender<News>, board: &Board) {
    let mut basis = None::<Basis>;
    while let Ok(first) = news.recv() {
        let all: Vec<_> = [first].into_iter().chain(news.try_iter()).collect();
        let workspace = all[all.len() - 1].1.for_work(Pace::Quick, Cancel::default());
        let edited = || all.iter().map(|(event, _)| if let Event::Edited(path) = event { Some(path) } else { None });
        basis.take_if(|basis| edited().any(|path| path != Some(&basis.path)));
        for path in edited().flatten().filter(|path| is_go(path)).collect::<BTreeSet<_>>() {
            board.announce_failure(workspace.guarded(|| check(path, &mut basis, &workspace, board)));
        }
        all.into_iter().for_each(|news| _ = passed_on.send(news));
    }
}

fn check(path: &Path, basis: &mut Option<Basis>, workspace: &Workspace, board: &Board) -> Result<()> {
    let Some(document) = workspace.documents().get(path) else { return Ok(()) };
    let Some(view) = errors::view_of(path, workspace, board)? else { return Ok(()) };
    let of_function = basis
        .as_ref()
        .filter(|basis| basis.path == path)
        .and_then(|basis| check_function(basis, &document.text, &view, workspace, board));
    if let Some(errors) = of_function {
        return board.update(workspace, &view, path, Update::Edited(errors));
    }
    let (errors, parses) = errors::of_file(path, &view, workspace, board)?;
    *basis = parses.then(|| Basis { path: path.into(), text: document.text.clone(), errors: errors.clone() });
    board.update(workspace, &view, path, Update::Edited(errors))
}

/// The errors of the file, if it differs from the basis in one function body alone.
fn check_function(basis: &Basis, text: &[u8], view: &View, workspace: &Workspace, board: &Board) -> Option<Vec<Mark>> {
    let (path, difference) = (&*basis.path, Difference::between(&basis.text, text));
    let (checked, found) = workspace.snapshot(view).ok()?.check_function(path, difference.new)?;
    if found.iter().all(|error| error.code != Code::Syntax) {
        let before = checked.start as usize..(checked.end as usize + basis.text.len()).checked_sub(text.len())?;
        // The edit may have swallowed other declarations, or added or removed the last use of an import.
        if shape(basis.text.get(before)?)? != shape(&text[checked.range()])? {
            return None;
        }
    }
    let lines = workspace.lines(path).ok()?;
    let is_outside = |span: Span| span.start < checked.start || checked.end <= span.start;
    let moved = basis.errors.iter().filter_map(|mark| mark.moved(difference, &lines));
    let mut marks: Vec<_> = moved.filter(|mark| is_outside(mark.span)).collect();
    marks.extend(errors::by_file(&found, workspace, board).remove(path).unwrap_or_default());
    marks.sort_by_key(|mark| mark.span.start);
    Some(marks)
}

/// The names that stand before a dot in a text, if that is a single block.
fn shape(body: &[u8]) -> Option<BTreeSet<&[u8]>> {
    let tokens = written_tokens(body);
    let mut depths = tokens.iter().scan(0, |depth, token| {
        *depth += i32::from(token.kind == TokenKind::LeftBrace) - i32::from(token.kind == TokenKind::RightBrace);
        Some(*depth)
    });
    let is_block = depths.position(|depth| depth == 0).is_some_and(|last| last + 1 == tokens.len());
    let qualifiers = tokens.windows(2).filter(|pair| (pair[0].kind, pair[1].kind) == (TokenKind::Name, TokenKind::Dot));
    is_block.then(|| qualifiers.map(|pair| &body[pair[0].span.range()]).collect())
}
