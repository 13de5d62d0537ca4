//! Decides whether the compiler could use a file for profile-guided optimization.
//!
//! See <https://go.dev/doc/pgo>, and <https://github.com/google/pprof/blob/main/proto/profile.proto> for the fields.

use std::io::Read;
use std::path::Path;

use flate2::read::MultiGzDecoder;
use gander_syntax::MAX_FILE_SIZE;

use crate::source::Files;
use crate::{Problem, ProblemKind};

const SAMPLE: u64 = 2;
const STRING: u64 = 6;

pub(super) fn check(files: &Files, path: &Path) -> Option<Problem> {
    let flaw = files.read(path).map_err(|error| error.to_string()).and_then(check_contents).err()?;
    Some(Problem::new(ProblemKind::Package, format!("error parsing profile: {flaw}")).in_file(path))
}

fn check_contents(mut bytes: Vec<u8>) -> Result<(), String> {
    if bytes.starts_with(b"version https://git-lfs") {
        return Err("it is a Git LFS pointer; to fetch the file:\n\tgit lfs pull".into());
    }
    if bytes.starts_with(b"\x1f\x8b") {
        let packed = std::mem::take(&mut bytes);
        let mut decoder = MultiGzDecoder::new(&*packed).take(MAX_FILE_SIZE as u64);
        decoder.read_to_end(&mut bytes).map_err(|error| format!("decompressing profile: {error}"))?;
    }
    let (mut rest, mut has_samples, mut strings) = (&*bytes, false, Vec::new());
    while !rest.is_empty() {
        match field(&mut rest).ok_or("it is not in the format of pprof")? {
            (SAMPLE, _) => has_samples = true,
            (STRING, text) => strings.push(text),
            _ => {}
        }
    }
    let has = |name: &str| strings.contains(&name.as_bytes());
    if !bytes.is_empty() && strings.first().is_none_or(|first| !first.is_empty()) {
        return Err("it is not in the format of pprof".into());
    }
    if has_samples && !(has("samples") && has("count") || has("cpu") && has("nanoseconds")) {
        return Err("it is not a CPU profile".into());
    }
    Ok(())
}

/// Takes one field of a protocol buffer: its number, and its contents unless those are a variable-length integer.
fn field<'a>(bytes: &mut &'a [u8]) -> Option<(u64, &'a [u8])> {
    let key = integer(bytes)?;
    let length = match key & 7 {
        0 => integer(bytes).and(Some(0))?,
        1 => 8,
        2 => integer(bytes)?.try_into().ok()?,
        5 => 4,
        _ => return None,
    };
    Some((key >> 3, bytes.split_off(..length)?))
}

fn integer(bytes: &mut &[u8]) -> Option<u64> {
    let (value, rest) = postcard::take_from_bytes(bytes).ok()?;
    *bytes = rest;
    Some(value)
}
