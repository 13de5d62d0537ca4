//! The release archive: one folder with the binary, the licences and the README.

use std::fs;

use crate::{ARCHIVE_SUFFIX, Result, build_folder, build_gander, command, executable, output, repository, run};

const DOCUMENTS: [&str; 3] = ["README.md", "LICENSE-MIT", "LICENSE-APACHE"];

/// Builds the archive for this machine and prints its path.
pub fn archive() -> Result {
    let gander = build_gander("release")?;
    let host = output(command("rustc").args(["--print", "host-tuple"])).ok_or("cannot ask rustc for the host")?;
    let name = format!("gander-{}-{host}", env!("CARGO_PKG_VERSION"));
    let folder = build_folder()?.join("dist");

    let contents = folder.join(&name);
    fs::create_dir_all(&contents)?;
    fs::copy(gander, contents.join(executable("gander")))?;
    for document in DOCUMENTS {
        fs::copy(repository().join(document), contents.join(document))
            .map_err(|error| format!("{document}: {error}"))?;
    }

    // `-a` picks the format by the suffix, and the tar that comes with Windows writes zip files.
    // Without the variable, macOS's tar would add `._` files for extended attributes.
    let archive = format!("{name}.{ARCHIVE_SUFFIX}");
    run(command("tar").current_dir(&folder).env("COPYFILE_DISABLE", "1").args(["-a", "-cf", &archive, &name]))?;
    fs::remove_dir_all(contents)?;
    println!("{}", folder.join(archive).display());
    Ok(())
}
