//! A line on standard error that counts packages, once a run has proved slow.

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

/// Milliseconds before the line first appears, and between its updates.
const DELAY: u64 = 500;
const INTERVAL: u64 = 100;
const WIDTH: usize = 40;

pub struct Progress {
    started: Instant,
    /// In milliseconds after the start.
    next_update: AtomicU64,
}

impl Progress {
    pub fn new(started: Instant) -> Arc<Self> {
        Arc::new(Progress { started, next_update: AtomicU64::new(DELAY) })
    }

    /// For [`gander::Options::progress`]. There is none without a terminal.
    pub fn listener(self: &Arc<Self>) -> Option<Arc<dyn Fn(usize, usize) + Send + Sync>> {
        let this = self.clone();
        io::stderr().is_terminal().then(|| Arc::new(move |done, total| this.update(done, total)) as _)
    }

    fn update(&self, done: usize, total: usize) {
        let now = self.started.elapsed().as_millis() as u64;
        let claim = |due| (now >= due).then_some(now + INTERVAL);
        if self.next_update.fetch_update(Ordering::Relaxed, Ordering::Relaxed, claim).is_ok() {
            draw(&format!("Checking: {}%", 100 * done / total.max(1)));
        }
    }

    pub fn erase(&self) {
        if self.next_update.load(Ordering::Relaxed) != DELAY {
            draw("");
        }
    }
}

/// Needs no control sequence, and so leaves nothing to restore after Ctrl-C.
fn draw(line: &str) {
    _ = io::stderr().write_all(format!("{line:WIDTH$}\r").as_bytes());
}
