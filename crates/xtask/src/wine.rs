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

/// `arguments` go to `cargo test`.
pub fn test(arguments: &[OsString]) -> Result {
    let (go, folder) = (Go::any()?, build_folder()?.join("wine"));
    fs::create_dir_all(&folder)?;
    fs::write(folder.join("prng.c"), PROCESS_PRNG)?;
    run(command("x86_64-w64-mingw32-gcc").current_dir(&folder).args([
        "-shared",
        "-o",
        "bcryptprimitives.dll",
        "prng.c",
    ]))?;

    let mut cargo = command(env!("CARGO"));
    cargo.args(["test", "--locked", "--no-fail-fast", "--package", "gander-cli", "--target", TARGET]).args(arguments);
    cargo.env("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER", "wine");
    cargo.env("WINEPREFIX", folder.join("prefix")).env("WINEDEBUG", "-all").env("WINEPATH", in_wine(&folder));
    // Gander reads only the source of a toolchain, which is the same on every system.
    run(cargo.env("GOROOT", in_wine(&go.root)).env("GOTOOLCHAIN", "local").env("LC_ALL", "C.UTF-8"))
}

fn in_wine(path: &Path) -> String {
    format!("Z:{}", path.display()).replace('/', "\\")
}
