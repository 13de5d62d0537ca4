//! Checks a file after each keystroke: its package's declarations, and its own function bodies.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crossbeam_channel::{Receiver, Sender};
use gander::{Code, Span};

use super::board::{Board, Update};
use super::{Event, News, errors};
use crate::protocol::Result;
use crate::text::Difference;
use crate::workspace::{Cancel, Pace, WHOLE, Workspace, is_go};

/// In a file of more bytes, only the edited functions are checked at once, and the others at the next pause.
const LONG_FILE: usize = 128 << 10;

/// The text of each long document when it last parsed, and whether it has had a syntax error since.
type Texts = BTreeMap<PathBuf, (Arc<[u8]>, bool)>;

/// Keys that arrive during a check are taken together.
pub fn run(news: &Receiver<News>, passed_on: &Sender<News>, board: &Board) {
    let mut texts = Texts::new();
    while let Ok(first) = news.recv() {
        let all: Vec<_> = [first].into_iter().chain(news.try_iter()).collect();
        let workspace = all[all.len() - 1].1.for_work(Pace::Quick, Cancel::default());
        let edited =
            all.iter().filter_map(|(event, _)| if let Event::Edited(path) = event { Some(path) } else { None });
        for path in edited.filter(|path| is_go(path)).collect::<BTreeSet<_>>() {
            board.announce_failure(workspace.guarded(|| check(path, &mut texts, &workspace, board)));
        }
        texts.retain(|path, _| workspace.documents().contains_key(path));
        all.into_iter().for_each(|news| _ = passed_on.send(news));
    }
}

fn check(path: &Path, texts: &mut Texts, workspace: &Workspace, board: &Board) -> Result<()> {
    let Some(document) = workspace.documents().get(path) else { return Ok(()) };
    let Some(view) = errors::view_of(path, workspace, board)? else { return Ok(()) };
    let edited = texts
        .get(path)
        .map_or(WHOLE, |(before, _)| functions_around(Difference::between(before, &document.text).new, &document.text));
    let (errors, program) = errors::of_file(path, edited, &view, workspace, board)?;
    let is_broken = |error: &gander::Diagnostic| {
        error.code == Code::Syntax && error.location.as_ref().is_some_and(|at| *at.file.path == *path)
    };
    let is_broken = program.diagnostics().iter().any(is_broken);
    // After a brace too few, the parser's errors are anywhere below the edit, and they take the place of all others.
    let checked = if is_broken || texts.get(path).is_some_and(|&(_, was_broken)| was_broken) { WHOLE } else { edited };
    if is_broken {
        texts.entry(path.into()).and_modify(|(_, was_broken)| *was_broken = true);
    } else if document.text.len() > LONG_FILE {
        texts.insert(path.into(), (document.text.clone(), false));
    } else {
        texts.remove(path);
    }
    board.update(workspace, &view, path, Update::Edited { errors, checked })
}

/// From the last function that starts before `edited` to the first that starts after it.
fn functions_around(edited: Span, text: &[u8]) -> Span {
    let starts = |at: &usize| text[at + 1..].starts_with(b"func");
    let before = memchr::memrchr_iter(b'\n', &text[..edited.start as usize]).find(starts).unwrap_or(0);
    let after =
        memchr::memchr_iter(b'\n', &text[edited.end as usize..]).map(|at| at + edited.end as usize).find(starts);
    Span::new(before as u32, after.unwrap_or(text.len()) as u32)
}
