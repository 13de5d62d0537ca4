//! Finds a Go toolchain: the one on PATH, or else a pinned release kept in the build folder.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, iter};

use sha2::{Digest, Sha256};

use crate::{ARCHIVE_SUFFIX, Result, build_folder, command, output, run};

/// The tests compare gander with the compiler of Go 1.N for this N, or a later one.
const OLDEST_FOR_TESTS: u32 = 26;

const PINNED: &str = "go1.26.8";

/// Rust's names for the system and the processor, Go's name for both, and the archive's SHA-256.
const ARCHIVES: &[(&str, &str, &str, &str)] = &[
    ("linux", "x86_64", "linux-amd64", "d0f743b33e8d8945e6b1f432edd15785c70507121d6e2a723b21285eddf8b57b"),
    ("linux", "aarch64", "linux-arm64", "211ffced9dcb9633a55eac6364816ec0ddd951389a740e88fa8b3337971bdda0"),
    ("macos", "x86_64", "darwin-amd64", "186be014105aa6542b767d2c6ed5cca10a0214bdff809ef1724022a8c7894150"),
    ("macos", "aarch64", "darwin-arm64", "a012b25b571bd0138a03dcd25375ceba866fe5ca822f426d2c66a4de56fd3f4b"),
    ("windows", "x86_64", "windows-amd64", "b92c3b2adae85a11ba71fe7216daf0d84e82af4c8ab6c5625807f28622043a59"),
    ("windows", "aarch64", "windows-arm64", "4bc560ed3ccb64eec0be6180b8c29185c07f5215276820adb4303d7bf3365435"),
];

pub struct Go {
    pub root: PathBuf,
    /// A PATH on which `go` is this toolchain, if the user's is not.
    path: Option<OsString>,
}

impl Go {
    pub fn any() -> Result<Go> {
        Go::on_path().map_or_else(Go::pinned, Ok)
    }

    /// A recent toolchain that has Go's own test programs, which some distributions leave out.
    pub fn for_tests() -> Result<Go> {
        let recent = || go_env("GOVERSION").and_then(|version| minor(&version)) >= Some(OLDEST_FOR_TESTS);
        match Go::on_path() {
            Some(go) if recent() && go.root.join("test").is_dir() => Ok(go),
            Some(_) => {
                eprintln!("The Go on PATH is older than 1.{OLDEST_FOR_TESTS} or lacks GOROOT/test; using {PINNED}.");
                Go::pinned()
            }
            None => Go::pinned(),
        }
    }

    /// A command that finds this toolchain, as do the programs that it starts.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = command(program);
        if let Some(path) = &self.path {
            command.env("PATH", path).env_remove("GOROOT");
        }
        command
    }

    fn on_path() -> Option<Go> {
        Some(Go { root: go_env("GOROOT")?.into(), path: None })
    }

    fn pinned() -> Result<Go> {
        let root = build_folder()?.join(PINNED);
        if !root.is_dir() {
            install(&root).map_err(|error| format!("cannot install {PINNED}: {error}\nPut a Go toolchain on PATH."))?;
        }
        let inherited = env::var_os("PATH").unwrap_or_default();
        let path = env::join_paths(iter::once(root.join("bin")).chain(env::split_paths(&inherited)))?;
        Ok(Go { root, path: Some(path) })
    }
}

fn go_env(name: &str) -> Option<String> {
    output(command("go").args(["env", name]))
}

/// The N of `go1.N.P` or `go1.NrcP`.
fn minor(version: &str) -> Option<u32> {
    version.split_once("go1.")?.1.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

fn install(root: &Path) -> Result {
    let host = (env::consts::OS, env::consts::ARCH);
    let &(.., platform, checksum) =
        ARCHIVES.iter().find(|&&(os, arch, ..)| (os, arch) == host).ok_or("none is pinned for this kind of machine")?;
    let name = format!("{PINNED}.{platform}.{ARCHIVE_SUFFIX}");
    let archive = root.with_file_name(&name);
    let url = format!("https://go.dev/dl/{name}");
    run(command("curl").args(["--fail", "--location", "--progress-bar", &url, "--output"]).arg(&archive))?;
    unpack(&archive, checksum, root)?;
    Ok(fs::remove_file(archive)?)
}

/// Makes the archive's `go` folder appear at `root`, whole or not at all.
fn unpack(archive: &Path, checksum: &str, root: &Path) -> Result {
    let actual = sha256(archive)?;
    if actual != checksum {
        return Err(format!("{} has the SHA-256 {actual}, not {checksum}", archive.display()).into());
    }
    let staging = archive.with_extension("unpacked");
    fs::create_dir_all(&staging)?;
    run(command("tar").arg("-xf").arg(archive).arg("-C").arg(&staging))?;
    fs::rename(staging.join("go"), root)?;
    Ok(fs::remove_dir_all(staging)?)
}

pub fn sha256(file: &Path) -> Result<String> {
    Ok(format!("{:x}", Sha256::digest(fs::read(file)?)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_versions() {
        assert_eq!(
            ["go1.26.8", "go1.27rc1", "devel go1.28-abc", "gccgo"].map(minor),
            [Some(26), Some(27), Some(28), None]
        );
    }

    #[test]
    fn unpacks_only_what_matches_the_checksum() -> Result {
        let folder = tempfile::tempdir()?;
        let (archive, root) = (folder.path().join(format!("go.{ARCHIVE_SUFFIX}")), folder.path().join(PINNED));
        fs::create_dir(folder.path().join("go"))?;
        fs::write(folder.path().join("go/VERSION"), PINNED)?;
        run(command("tar").current_dir(&folder).args(["-a", "-cf"]).arg(&archive).arg("go"))?;

        assert!(unpack(&archive, &"0".repeat(64), &root).is_err());
        assert!(!root.exists());
        unpack(&archive, &sha256(&archive)?, &root)?;
        assert_eq!(fs::read_to_string(root.join("VERSION"))?, PINNED);
        Ok(())
    }
}
