//! The module cache, and the go.sum files that vouch for it.
//!
//! See <https://go.dev/ref/mod#module-cache> and <https://go.dev/ref/mod#authenticating>.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use super::dependency::ModuleSource;
use super::main_modules::MainModules;
use super::{Failure, ModuleVersion, problem};
use crate::environment::Build;
use crate::paths::{self, quoted};

/// Early releases wrote this into go.sum by mistake, so the go command overlooks it.
const EMPTY_GO_MOD_HASH: &str = "h1:G7mAYYxgmS0lVkHyy2hEOLQCFB0DlQFTMLWggykrydY=";

/// Hashes by `PATH VERSION` for a module's files, and by `PATH VERSION/go.mod` for that file.
type Sums = FxHashMap<String, Vec<Box<str>>>;

pub(super) struct ModuleCache<'a> {
    build: &'a Build,
    dir: Option<PathBuf>,
    sum_files: Vec<PathBuf>,
    /// In a workspace, go adds a missing sum and goes on.
    needs_sums: bool,
    sums: OnceLock<Result<Sums, Failure>>,
}

impl<'a> ModuleCache<'a> {
    pub fn new(build: &'a Build, main: &MainModules) -> Self {
        let of_workspace = main.work.iter().map(|work| [work.path.as_os_str(), ".sum".as_ref()].into_iter().collect());
        let of_members = main.members.iter().map(|member| member.file.path.with_extension("sum").into_os_string());
        let sum_files = of_workspace.chain(of_members).map(PathBuf::from).collect();
        let dir = build.settings.module_cache().map(|dir| paths::absolute(&build.dir, dir));
        Self { build, dir, sum_files, needs_sums: main.work.is_none(), sums: OnceLock::new() }
    }

    /// The path and text of a module's go.mod.
    pub fn go_mod(&self, module: &ModuleVersion) -> Result<(PathBuf, String), Failure> {
        let expected = self.sums_of(module, "/go.mod")?;
        if expected.is_empty() && self.needs_sums {
            return Err(Failure::module(format!(
                "{module}: missing go.sum entry for go.mod file; to add it:\n\tgo mod download {}",
                module.path
            )));
        }
        let path = self.download_file(module, "mod")?;
        let text = fs::read(&path).map_err(|_| Failure::NotDownloaded(module.to_string()))?;
        if !expected.is_empty() {
            verify(&format_args!("{module}/go.mod"), &go_mod_hash(&text), expected)?;
        }
        Ok((path, String::from_utf8_lossy(&text).into()))
    }

    /// A module's files, or `None` if go.sum lacks a hash for them.
    pub fn extracted(&self, module: &ModuleVersion) -> Result<Option<ModuleSource>, Failure> {
        let expected = self.sums_of(module, "")?;
        if expected.is_empty() && self.needs_sums {
            return Ok(None);
        }
        let dir = paths::below(self.root_for(module)?, &escape(&module.to_string()));
        let is_complete = dir.is_dir() && !self.download_file(module, "partial")?.exists();
        let hash = fs::read_to_string(self.download_file(module, "ziphash")?).ok().filter(|_| is_complete);
        let hash = hash.ok_or_else(|| Failure::NotDownloaded(module.to_string()))?.trim().to_owned();
        verify(module, &hash, expected)?;
        Ok(Some(ModuleSource { dir, hash: Some(hash) }))
    }

    /// Whether `dir` is inside the cache.
    pub fn holds(&self, dir: &Path) -> bool {
        self.dir.as_ref().is_some_and(|cache| dir.starts_with(cache))
    }

    fn download_file(&self, module: &ModuleVersion, extension: &str) -> Result<PathBuf, Failure> {
        let name = format!("cache/download/{}/@v/{}.{extension}", module.path, module.version);
        Ok(paths::below(self.root_for(module)?, &escape(&name)))
    }

    /// The cache's directory, given a module whose path cannot lead out of it.
    fn root_for(&self, module: &ModuleVersion) -> Result<&Path, Failure> {
        let malformed = |why: &str| Failure::module(format!("malformed module path {}: {why}", quoted(&module.path)));
        paths::check_import_path(&module.path).map_err(|why| malformed(&why))?;
        if paths::looks_standard(&module.path) {
            return Err(malformed("missing dot in first path element"));
        }
        self.dir.as_deref().ok_or_else(|| Failure::module("module cache not found: set GOMODCACHE or GOPATH".into()))
    }

    fn sums_of(&self, module: &ModuleVersion, suffix: &str) -> Result<&[Box<str>], Failure> {
        let sums = self.sums.get_or_init(|| self.read_sums()).as_ref().map_err(Failure::clone)?;
        Ok(sums.get(&[&module.path, " ", &module.version, suffix].concat()).map_or(&[], Vec::as_slice))
    }

    fn read_sums(&self) -> Result<Sums, Failure> {
        let mut sums = Sums::default();
        for file in &self.sum_files {
            let mut offset = 0;
            for line in self.build.files.read_text(file).unwrap_or_default().split_inclusive('\n') {
                let mut fields = line.split_ascii_whitespace();
                match [(); 4].map(|()| fields.next()) {
                    [None, ..] => {}
                    [Some(path), Some(version), Some(hash), None] => {
                        let hashes = sums.entry([path, " ", version].concat()).or_default();
                        hashes.extend((hash.starts_with("h1:") && hash != EMPTY_GO_MOD_HASH).then(|| hash.into()));
                    }
                    _ => {
                        let message =
                            "malformed go.sum: wrong number of fields; remove the line and run:\n\tgo mod tidy";
                        return Err(Failure::Refused(problem(message).at(file, offset)));
                    }
                }
                offset += line.len() as u32;
            }
        }
        Ok(sums)
    }
}

/// Spells capitals as `!x`, for file systems that ignore case.
fn escape(name: &str) -> String {
    let mut escaped = String::with_capacity(name.len());
    for c in name.chars() {
        if c.is_ascii_uppercase() {
            escaped.push('!');
        }
        escaped.push(c.to_ascii_lowercase());
    }
    escaped
}

fn go_mod_hash(text: &[u8]) -> String {
    let listing = format!("{:x}  go.mod\n", Sha256::digest(text));
    format!("h1:{}", STANDARD.encode(Sha256::digest(listing)))
}

fn verify(what: &dyn std::fmt::Display, hash: &str, expected: &[Box<str>]) -> Result<(), Failure> {
    match expected.first() {
        Some(first) if **first != *hash => Err(Failure::module(format!(
            "verifying {what}: checksum mismatch\n\tdownloaded: {hash}\n\tgo.sum:     {first}\n\t\
             the module or go.sum was altered; see 'go help module-auth'"
        ))),
        _ => Ok(()),
    }
}
