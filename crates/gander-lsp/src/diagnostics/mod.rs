//! Keeps the client's diagnostics up to date, at two speeds, each on a thread of its own.
//!
//! - `typing` checks the edited file after each keystroke, against the declarations around it.
//! - `sweep` checks whatever else may be stale, once the user pauses. The next edit interrupts it.
//! - `errors` runs a check for either, and `board` keeps what the client shows.

mod board;
mod errors;
mod sweep;
mod typing;

use std::path::PathBuf;
use std::sync::Arc;

use board::Board;
use crossbeam_channel::{Sender, unbounded};

use crate::workers::spawn;
use crate::workspace::Workspace;

pub enum Event {
    /// A document was opened or changed.
    Edited(PathBuf),
    Closed(PathBuf),
    /// The user has written a file, or the linters' configuration has changed.
    Saved,
    DiskChanged,
}

/// An event, and the revision that it led to.
type News = (Event, Workspace);

pub struct Diagnostics {
    news: Sender<News>,
    board: Arc<Board>,
}

impl Diagnostics {
    /// News reaches `sweep` by way of `typing`, so the thorough check of a revision always has the last word.
    pub fn start(workspace: &Workspace) -> Diagnostics {
        let ((news, for_typing), (passed_on, for_sweep)) = (unbounded(), unbounded());
        let board = Arc::new(Board::default());
        let (typing_board, sweep) = (board.clone(), sweep::Sweep::new(board.clone(), workspace.clone()));
        spawn(move || typing::run(&for_typing, &passed_on, &typing_board));
        spawn(move || sweep.run(&for_sweep));
        Diagnostics { news, board }
    }

    pub fn tell(&self, event: Event, workspace: &Workspace) {
        _ = self.news.send((event, workspace.clone()));
    }

    /// Nothing is published from now on.
    pub fn stop(self) {
        self.board.close();
    }
}
