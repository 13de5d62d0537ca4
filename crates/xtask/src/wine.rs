//! Builds gander for Windows on Linux, and runs the tests of the command and the server under Wine.
//!
//! It needs Debian's `gcc-mingw-w64-x86-64-win32` and `wine`, and `rustup target add x86_64-pc-windows-gnu`.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use crate::go::Go;
use crate::{Result, build_folder, command, run};

const TARGET: &str = "x86_64-pc-windows-gnu";

/// Rust's standard library gets random bytes from a function that Wine 8 lacks.
const PROCESS_PRNG: &str = "#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return SystemFunction036(data, size); }
";

/// Wine has no git.
const NEEDING_GIT: [&str; 3] = ["what_git_ignores", "check_and_diff_write_nothing", "only_changed_lines_are_new"];

/// `filters` pick tests by name.
pub fn test(filters: &[OsString]) -> Result {
    let (go, folder) = (Go::any()?, build_folder()?.join("wine"));
    let prefix = folder.join("prefix");
    let wine = [("WINEPREFIX", prefix.as_os_str()), ("WINEDEBUG", "-all".as_ref()), ("LC_ALL", "C.UTF-8".as_ref())];
    fs::create_dir_all(&folder)?;
    run(command("wine").envs(wine).arg("wineboot"))?;
    let (source, library) = (folder.join("prng.c"), prefix.join("drive_c/windows/system32/bcryptprimitives.dll"));
    if !library.exists() {
        fs::write(&source, PROCESS_PRNG)?;
        run(command("x86_64-w64-mingw32-gcc").arg("-shared").arg(source).arg("-o").arg(library))?;
    }

    let mut cargo = command(env!("CARGO"));
    cargo.args(["test", "--locked", "--no-fail-fast", "--package", "gander-cli", "--tests", "--target", TARGET, "--"]);
    cargo.args(NEEDING_GIT.iter().flat_map(|test| ["--skip", test])).args(filters);
    cargo.envs(wine).env("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER", "wine");
    // Gander reads only the source of a toolchain, which is the same on every system.
    run(cargo.env("GOROOT", in_wine(&go.root)).env("GOTOOLCHAIN", "local"))
}

fn in_wine(path: &Path) -> String {
    format!("Z:{}", path.display()).replace('/', "\\")
}
