//! Applying the fixes of a whole run, in rounds, without ever making the code worse.
//!
//! Nothing here writes a file. Each round puts the fixed texts in an overlay and checks again. Fixes that overlap wait
//! for the next round, and a fix that adds an error is found by halving, and dropped.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use gander_modules::digest_of;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Edit, Safety, apply};
use crate::format::{self, format};
use crate::{Code, Config, Diagnostic, Severity, Verdict};

/// Fixes that undo each other are noticed sooner. This is for those that grow the code for ever.
const MAX_ROUNDS: usize = 100;

/// What [`mend`] would do.
pub struct Mended {
    /// Sorted by path.
    pub changes: Vec<Change>,
    /// How many fixes were applied.
    pub fixed: usize,
    /// The verdict on the code with all the changes.
    pub verdict: Verdict,
}

/// A new text for a file. Give it to [`replace_file`](super::replace_file) or [`unified_diff`](super::unified_diff).
pub struct Change {
    pub path: Arc<Path>,
    pub old: Arc<[u8]>,
    pub new: Arc<[u8]>,
}

/// Applies all fixes that are no less safe than `safety` to what `check` reports, until none is left. A file that was
/// formatted stays so. `check` is given `config` with the changes so far as an overlay.
pub fn mend<E>(config: &Config, safety: Safety, check: impl Fn(&Config) -> Result<Verdict, E>) -> Result<Mended, E> {
    let release =
        config.toolchain().map_or(format::Options::default().release, |toolchain| toolchain.version().minor());
    let mut mender = Mender {
        config,
        check,
        style: format::Options { release, ..Default::default() },
        harmful: FxHashSet::default(),
    };
    let mut state = State { files: BTreeMap::new(), verdict: (mender.check)(config)?, fixed: 0 };
    let mut seen = FxHashSet::default();
    while seen.len() < MAX_ROUNDS && seen.insert((state.digest(), mender.harmful.len())) {
        if let Some(next) = mender.round(&state, safety)? {
            state = next;
        }
    }
    let changes = state.files.into_iter().map(|(path, Text { old, new, .. })| Change { path, old, new });
    Ok(Mended { changes: changes.filter(|it| it.old != it.new).collect(), fixed: state.fixed, verdict: state.verdict })
}

struct Mender<'a, C> {
    config: &'a Config,
    check: C,
    style: format::Options,
    /// The [identities](Candidate::identity) of the fixes that were seen to add an error.
    harmful: FxHashSet<u128>,
}

/// The code after some fixes.
struct State {
    files: BTreeMap<Arc<Path>, Text>,
    verdict: Verdict,
    fixed: usize,
}

#[derive(Clone)]
struct Text {
    old: Arc<[u8]>,
    new: Arc<[u8]>,
    was_formatted: bool,
}

/// A diagnostic, and the edits of the fix that is chosen for it.
#[derive(Clone, Copy)]
struct Candidate<'d> {
    path: &'d Arc<Path>,
    text: &'d [u8],
    diagnostic: &'d Diagnostic,
    edits: &'d [Edit],
}

impl<'d> Candidate<'d> {
    fn of(diagnostic: &'d Diagnostic, safety: Safety) -> Option<Self> {
        let (file, fix) =
            (&diagnostic.location.as_ref()?.file, diagnostic.fixes.iter().find(|fix| fix.safety <= safety)?);
        Some(Candidate { path: &file.path, text: &file.text, diagnostic, edits: &fix.edits })
    }

    /// It stays the same when other fixes move the code.
    fn identity(self) -> u128 {
        let edits = Vec::from_iter(self.edits.iter().map(|edit| (self.text.get(edit.span.range()), &edit.text)));
        digest_of(&(self.path, &self.diagnostic.message, edits))
    }
}

impl State {
    fn digest(&self) -> u128 {
        digest_of(&Vec::from_iter(self.files.iter().map(|(path, text)| (path, &text.new))))
    }

    /// The errors that it has and `earlier` had not. Places do not count, because fixes move them.
    fn new_errors<'s>(&'s self, earlier: &State) -> Vec<&'s Diagnostic> {
        let key = |error: &Diagnostic| (error.location.as_ref().map(|at| at.file.path.clone()), error.message.clone());
        let is_error = |diagnostic: &&Diagnostic| diagnostic.severity == Severity::Error;
        let mut known = FxHashMap::<_, isize>::default();
        earlier
            .verdict
            .diagnostics
            .iter()
            .filter(is_error)
            .for_each(|error| *known.entry(key(error)).or_default() += 1);
        let is_new = |error: &&Diagnostic| *known.entry(key(error)).and_modify(|count| *count -= 1).or_insert(-1) < 0;
        self.verdict.diagnostics.iter().filter(is_error).filter(is_new).collect()
    }

    /// Whether some of the code was not checked, so that a new error might have gone unseen.
    fn omissions(&self) -> usize {
        self.verdict.unchecked.len() + self.verdict.faults.iter().filter(|fault| fault.rule.is_none()).count()
    }
}

impl<E, C: Fn(&Config) -> Result<Verdict, E>> Mender<'_, C> {
    /// Absent if no fix could be applied.
    fn round(&mut self, start: &State, safety: Safety) -> Result<Option<State>, E> {
        let candidates = start.verdict.diagnostics.iter().filter_map(|diagnostic| Candidate::of(diagnostic, safety));
        let candidates: Vec<_> = candidates.filter(|fix| !self.harmful.contains(&fix.identity())).collect();
        let (mut accepted, mut best, mut groups) = (Vec::new(), None, vec![candidates]);
        while let Some(mut group) = groups.pop().filter(|group| !group.is_empty()) {
            let tried = self.attempt(start, &[&accepted[..], &group].concat())?;
            let errors = tried.new_errors(start);
            if errors.is_empty() && tried.omissions() <= start.omissions() {
                accepted.append(&mut group);
                best = Some(tried);
            } else if let [only] = group[..] {
                self.harmful.insert(only.identity());
            } else {
                // Most likely the fixes in the files with new errors are to blame, and the others can go in at once.
                let broken: FxHashSet<_> =
                    errors.iter().filter_map(|it| Some(&it.location.as_ref()?.file.path)).collect();
                let (mut suspects, mut others): (Vec<_>, Vec<_>) =
                    group.iter().partition(|fix| broken.contains(fix.path));
                if suspects.is_empty() || others.is_empty() {
                    suspects = group.split_off(group.len() / 2);
                    others = group;
                }
                groups.extend([suspects, others]);
            }
        }
        Ok(best)
    }

    /// The state after `fixes`, and after removing the imports that only the code which they replaced had used.
    fn attempt(&self, start: &State, fixes: &[Candidate<'_>]) -> Result<State, E> {
        let fixed = self.apply(start, fixes)?;
        let orphans = fixed.new_errors(start).into_iter().filter(|error| error.code == Code::UnusedImport);
        let orphans: Vec<_> = orphans.filter_map(|error| Candidate::of(error, Safety::Safe)).collect();
        if orphans.is_empty() { Ok(fixed) } else { Ok(State { fixed: fixed.fixed, ..self.apply(&fixed, &orphans)? }) }
    }

    fn apply(&self, start: &State, fixes: &[Candidate<'_>]) -> Result<State, E> {
        let mut by_file = BTreeMap::<_, Vec<Candidate<'_>>>::new();
        fixes.iter().for_each(|&fix| by_file.entry(fix.path).or_default().push(fix));
        let (mut files, mut fixed) = (start.files.clone(), start.fixed);
        for (path, fixes) in by_file {
            let current = fixes[0].text;
            let (new, applied) = apply(current, fixes.iter().filter(|fix| fix.text == current).map(|fix| fix.edits));
            fixed += applied.iter().filter(|&&applied| applied).count();
            let text = files.entry(path.clone()).or_insert_with(|| {
                let was_formatted = format(current, &self.style).is_ok_and(|tidy| tidy.as_bytes() == current);
                Text { old: current.into(), new: current.into(), was_formatted }
            });
            let tidy = text.was_formatted.then(|| format(&new, &self.style).ok()).flatten();
            text.new = tidy.map_or(new, String::into_bytes).into();
        }
        let mut config = self.config.clone();
        config.overlay.retain(|(path, _)| !files.contains_key(&**path));
        config.overlay.extend(files.iter().map(|(path, text)| (path.to_path_buf(), text.new.clone())));
        Ok(State { verdict: (self.check)(&config)?, files, fixed })
    }
}
