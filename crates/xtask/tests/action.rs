//! The install step of the GitHub Action, against a release that is served on loopback.
#![cfg(unix)]

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::Command;

use sha2::{Digest, Sha256};
use tempfile::TempDir;

const VERSION: &str = env!("CARGO_PKG_VERSION");

struct Release {
    folder: TempDir,
    url: String,
    name: String,
    checksum: String,
}

impl Release {
    fn new() -> Release {
        let (folder, name) = (TempDir::new().unwrap(), format!("gander-{VERSION}-x86_64-unknown-linux-gnu"));
        let (assets, archive) = (folder.path().join(format!("v{VERSION}")), format!("{name}.tar.gz"));
        fs::create_dir_all(assets.join(&name)).unwrap();
        fs::write(assets.join(&name).join("gander"), "the program").unwrap();
        assert!(Command::new("tar").current_dir(&assets).args(["-czf", &archive, &name]).status().unwrap().success());
        let checksum = format!("{:x}", Sha256::digest(fs::read(assets.join(&archive)).unwrap()));
        let release = Release { url: serve(folder.path().into()), folder, name, checksum };
        release.list(&release.checksum);
        release
    }

    fn list(&self, checksum: &str) {
        let file = self.folder.path().join(format!("v{VERSION}/{}.tar.gz.sha256", self.name));
        fs::write(file, format!("{checksum}  {}.tar.gz\n", self.name)).unwrap();
    }

    /// The program that is on the job's PATH afterwards, or else what the step said.
    fn install(&self, version: &str, checksum: &str) -> Result<String, String> {
        let (job, action) = (TempDir::new().unwrap(), Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."));
        let mut step = Command::new("bash");
        step.arg(action.join(".github/install.sh")).env("GITHUB_ACTION_PATH", action).env("RUNNER_TEMP", job.path());
        step.env("GITHUB_PATH", job.path().join("path")).env("GITHUB_OUTPUT", job.path().join("output"));
        step.envs([("RUNNER_OS", "Linux"), ("RUNNER_ARCH", "X64"), ("no_proxy", "127.0.0.1")]);
        let output =
            step.envs([("RELEASES", &*self.url), ("VERSION", version), ("SHA256", checksum)]).output().unwrap();
        assert_eq!(output.status.success(), job.path().join(&self.name).exists());
        let path = fs::read_to_string(job.path().join("path")).map_err(|_| String::from_utf8_lossy(&output.stdout))?;
        Ok(fs::read_to_string(Path::new(path.trim_end()).join("gander")).unwrap())
    }
}

/// Serves the files below `root` until the tests end, and returns their address.
fn serve(root: PathBuf) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            let head: Vec<_> =
                BufReader::new(&client).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
            let file = fs::read(root.join(head[0].split(' ').nth(1).unwrap().trim_start_matches('/')));
            let (status, body) = file.map_or(("404 Not Found", Vec::new()), |body| ("200 OK", body));
            write!(client, "HTTP/1.0 {status}\r\nContent-Length: {}\r\n\r\n", body.len()).unwrap();
            client.write_all(&body).unwrap();
        }
    });
    url
}

#[test]
fn installs_the_release_of_its_own_version_or_the_one_that_is_named() {
    let release = Release::new();
    assert_eq!(release.install("", "").unwrap(), "the program");
    assert_eq!(release.install(&format!("v{VERSION}"), &release.checksum).unwrap(), "the program");
    assert!(release.install("99.0.0", "").unwrap_err().contains("cannot download"));
    assert!(release.install("../x", "").unwrap_err().contains("must be that of a release"));
}

#[test]
fn refuses_a_wrong_checksum() {
    let (release, wrong) = (Release::new(), "0".repeat(64));
    assert!(release.install("", &wrong).unwrap_err().contains("wrong checksum"));
    release.list(&wrong);
    assert!(release.install("", "").unwrap_err().contains("wrong checksum"));
}
