//! The release archive: one folder with the binary, the licences and the README.

use std::ffi::OsStr;
use std::fs;

use crate::go::sha256;
use crate::{Result, build_folder, command, output, repository, run};

const DOCUMENTS: [&str; 4] = ["README.md", "CHANGELOG.md", "LICENSE-MIT", "LICENSE-APACHE"];

/// Builds the archive for a Rust target, or else for this machine, and its checksum. Prints its path.
pub fn archive(target: Option<&OsStr>) -> Result {
    let host = || output(command("rustc").args(["--print", "host-tuple"]));
    let target =
        target.map_or_else(host, |target| target.to_str().map(String::from)).ok_or("cannot tell the target")?;
    let (program, suffix) = if target.contains("windows") { ("gander.exe", "zip") } else { ("gander", "tar.gz") };

    // With the C library linked in, the binary needs nothing installed, and so also runs on Alpine.
    // The flag means nothing on macOS, where that library is part of the system.
    let mut build = command(env!("CARGO"));
    build.args(["build", "--locked", "--release", "--package", "gander-cli", "--target", &target]);
    run(build.env("RUSTFLAGS", "-C target-feature=+crt-static -C strip=symbols"))?;

    let name = format!("gander-{}-{target}", env!("CARGO_PKG_VERSION"));
    let folder = build_folder()?.join("dist");
    let contents = folder.join(&name);
    fs::create_dir_all(&contents)?;
    fs::copy(build_folder()?.join(&target).join("release").join(program), contents.join(program))?;
    for document in DOCUMENTS {
        fs::copy(repository().join(document), contents.join(document))
            .map_err(|error| format!("{document}: {error}"))?;
    }

    // `-a` picks the format by the suffix, and the tar that comes with Windows writes zip files.
    // Without the variable, macOS's tar would add `._` files for extended attributes.
    let archive = format!("{name}.{suffix}");
    run(command("tar").current_dir(&folder).env("COPYFILE_DISABLE", "1").args(["-a", "-cf", &archive, &name]))?;
    fs::remove_dir_all(contents)?;
    fs::write(folder.join(format!("{archive}.sha256")), format!("{}  {archive}\n", sha256(&folder.join(&archive))?))?;
    println!("{}", folder.join(archive).display());
    Ok(())
}
