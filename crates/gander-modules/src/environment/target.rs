//! The platform to load for, and the build tags that hold on it.

use std::env::consts;
use std::fmt;

use rustc_hash::FxHashSet;

use super::toolchain::NEWEST_RELEASE;
use super::{Settings, Toolchain};
use crate::{Error, GoFlags, paths};

/// A pair of GOOS and GOARCH.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Target {
    pub goos: String,
    pub goarch: String,
}

impl Target {
    /// The platform that this process runs on. That of the go command is [`Toolchain::host`].
    pub fn host() -> Self {
        let goos = if consts::OS == "macos" { "darwin" } else { consts::OS };
        let goarch = match (consts::ARCH, cfg!(target_endian = "little")) {
            ("x86", _) => "386",
            ("x86_64", _) => "amd64",
            ("aarch64", _) => "arm64",
            ("loongarch64", _) => "loong64",
            ("powerpc64", true) => "ppc64le",
            ("powerpc64", false) => "ppc64",
            ("mips", true) => "mipsle",
            ("mips64", true) => "mips64le",
            (same, _) => same,
        };
        Self { goos: goos.into(), goarch: goarch.into() }
    }

    /// Whether programs need a C linker, and so cannot be built without cgo.
    pub(crate) fn links_externally(&self) -> bool {
        self.goos == "android" && self.goarch != "arm64" || self.goos == "ios" && self.goarch == "arm64"
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.goos, self.goarch)
    }
}

#[rustfmt::skip]
fn is_unix(goos: &str) -> bool {
    matches!(goos, "aix" | "android" | "darwin" | "dragonfly" | "freebsd" | "hurd" | "illumos" | "ios" | "linux"
        | "netbsd" | "openbsd" | "solaris")
}

/// Like [`is_known_arch`], it includes names that are retired or only reserved.
fn is_known_os(name: &str) -> bool {
    is_unix(name) || matches!(name, "js" | "nacl" | "plan9" | "wasip1" | "windows" | "zos")
}

#[rustfmt::skip]
fn is_known_arch(name: &str) -> bool {
    matches!(name, "386" | "amd64" | "amd64p32" | "arm" | "armbe" | "arm64" | "arm64be" | "loong64" | "mips"
        | "mipsle" | "mips64" | "mips64le" | "mips64p32" | "mips64p32le" | "ppc" | "ppc64" | "ppc64le" | "riscv"
        | "riscv64" | "s390" | "s390x" | "sparc" | "sparc64" | "wasm")
}

/// Whether a tag comes from the platform or the toolchain, as opposed to `-tags`.
pub(crate) fn is_set_by_go(tag: &str) -> bool {
    is_known_os(tag)
        || is_known_arch(tag)
        || matches!(tag, "unix" | "cgo" | "gc" | "gccgo" | "boringcrypto")
        || tag.contains('.')
}

/// The satisfied build tags.
///
/// See <https://pkg.go.dev/cmd/go#hdr-Build_constraints>.
pub(crate) struct Tags {
    pub target: Target,
    pub cgo: bool,
    set: FxHashSet<String>,
}

impl Tags {
    pub fn new(chosen: Option<&Target>, settings: &Settings, flags: &GoFlags, go: &Toolchain) -> Result<Self, Error> {
        let target = chosen.cloned().unwrap_or_else(|| default_target(settings, go));
        if go.root().is_some() && !go.all_ports().iter().any(|port| port.target == target) {
            return Err(Error::unknown_target(&target));
        }
        let cgo = (chosen.is_none() || target == *go.host()) && is_cgo_enabled(&target, settings, go);

        let implied_os = match target.goos.as_str() {
            "android" => Some("linux"),
            "illumos" => Some("solaris"),
            "ios" => Some("darwin"),
            _ => None,
        };
        let optional = [implied_os, is_unix(&target.goos).then_some("unix"), cgo.then_some("cgo")];
        let named = [&target.goos, &target.goarch, "gc"].into_iter().chain(optional.into_iter().flatten());
        let mut set: FxHashSet<_> = named.chain(flags.tag_list()?).map(String::from).collect();
        set.extend(sanitizer(flags, &target, cgo)?.map(String::from));
        set.extend((1..=go.version().minor()).map(|minor| format!("go1.{minor}")));
        set.extend(experiments(&target, settings, go)?.iter().map(|name| format!("goexperiment.{name}")));
        set.extend(levels(&target.goarch, settings, go)?.iter().map(|level| format!("{}.{level}", target.goarch)));
        set.extend(fips_tag(&set, settings, go)?);
        Ok(Self { target, cgo, set })
    }

    /// In no particular order.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.set.iter().map(String::as_str)
    }

    pub fn is_set(&self, tag: &str) -> bool {
        self.set.contains(if tag == "boringcrypto" { "goexperiment.boringcrypto" } else { tag })
    }

    /// Whether the `_GOOS`, `_GOARCH` or `_GOOS_GOARCH` that may end a file's name is satisfied.
    pub fn allow_file_name(&self, name: &str) -> bool {
        let stem = paths::stem(name);
        let Some((rest, last)) = paths::cut_last(stem.strip_suffix("_test").unwrap_or(stem), b'_') else { return true };
        match paths::cut_last(rest, b'_') {
            Some((_, os)) if is_known_arch(last) && is_known_os(os) => self.is_set(last) && self.is_set(os),
            _ if is_known_arch(last) || is_known_os(last) => self.is_set(last),
            _ => true,
        }
    }
}

fn default_target(settings: &Settings, go: &Toolchain) -> Target {
    let host = go.host().clone();
    let choose = |name, host| setting(name, settings, go).unwrap_or(host);
    Target { goos: choose("GOOS", host.goos), goarch: choose("GOARCH", host.goarch) }
}

fn setting(name: &str, settings: &Settings, go: &Toolchain) -> Option<String> {
    Some(settings.get(name)).filter(|value| !value.is_empty()).or_else(|| go.built_in(name).map(String::from))
}

fn is_cgo_enabled(target: &Target, settings: &Settings, go: &Toolchain) -> bool {
    let has_compiler = || {
        // Here go does not heed `go env -w`.
        settings.variable("CC").is_some()
            || go.default_c_compiler(target).is_some_and(|compiler| settings.find_program(&compiler).is_some())
    };
    let is_supported = || go.all_ports().iter().any(|port| port.target == *target && port.supports_cgo);
    match setting("CGO_ENABLED", settings, go).as_deref() {
        Some("0") => false,
        Some("1") => true,
        _ => target == go.host() && is_supported() && has_compiler(),
    }
}

/// The tag that `-race`, `-msan` or `-asan` adds.
fn sanitizer(flags: &GoFlags, target: &Target, cgo: bool) -> Result<Option<&'static str>, Error> {
    let mut chosen = flags.sanitizers().into_iter().filter(|&(_, on)| on == Some(true)).map(|(name, _)| name);
    let Some(name) = chosen.next() else { return Ok(None) };
    let is_supported = matches!(
        (name, target.goos.as_str(), target.goarch.as_str()),
        (_, "linux", "amd64" | "arm64" | "loong64")
            | ("race" | "asan", "linux", "ppc64le" | "riscv64")
            | ("race" | "msan", "freebsd", "amd64")
            | ("race", "linux", "s390x")
            | ("race", "darwin", _)
            | ("race", "netbsd" | "windows", "amd64")
    );
    if let Some(other) = chosen.next() {
        Err(Error::new(format!("may not use -{name} and -{other} simultaneously")))
    } else if !is_supported {
        Err(Error::new(format!("-{name} is not supported on {target}")))
    } else if !cgo && target.goos != "darwin" {
        Err(Error::new(format!("-{name} requires cgo; enable cgo by setting CGO_ENABLED=1")))
    } else {
        Ok(Some(name))
    }
}

/// The tag of the snapshot that GOFIPS140 selects, such as `fips140v1.0`. See <https://go.dev/doc/security/fips140>.
fn fips_tag(tags: &FxHashSet<String>, settings: &Settings, go: &Toolchain) -> Result<Option<String>, Error> {
    let chosen = setting("GOFIPS140", settings, go).filter(|chosen| chosen != "off" && go.version().is_at_least(24));
    let (Some(chosen), Some(root)) = (chosen, go.root()) else { return Ok(None) };
    if tags.contains("goexperiment.boringcrypto") {
        return Err(Error::new("cannot use GOFIPS140 with GOEXPERIMENT=boringcrypto"));
    }
    if tags.contains("purego") && go.version().is_at_least(26) {
        return Err(Error::new("cannot use GOFIPS140 with the purego build tag"));
    }
    if chosen == "latest" {
        return Ok(None);
    }
    // A text file makes its name an alias of the version in it.
    let file = |name: &str, extension: &str| paths::below(root, &format!("lib/fips140/{name}.{extension}"));
    let alias = std::fs::read_to_string(file(&chosen, "txt"));
    let version = alias.as_deref().map_or(chosen.as_str(), str::trim);
    if chosen.contains(['/', '\\']) || !file(version, "zip").exists() {
        return Err(Error::new(format!("unknown GOFIPS140 version {chosen:?}; correct or unset it")));
    }
    Ok(Some(format!("fips140{}", version.split('.').take(2).collect::<Vec<_>>().join("."))))
}

/// The experiments that are on, apart from the register ABI's, unless GOEXPERIMENT says otherwise.
fn default_experiments(target: &Target, release: u32) -> impl Iterator<Item = &'static str> {
    let has_byte_swap = matches!(target.goarch.as_str(), "386" | "amd64" | "arm" | "arm64" | "ppc64" | "ppc64le");
    let has_dwarf5 = !matches!(target.goos.as_str(), "aix" | "darwin" | "ios");
    let table = [
        ("allocheaders", 22..=22, true),
        ("exectracer2", 22..=22, true),
        ("coverageredesign", 22..=24, true),
        ("spinbitmutex", 24..=24, has_byte_swap),
        ("aliastypeparams", 24..=25, true),
        ("swissmap", 24..=25, true),
        ("synchashtriemap", 24..=25, true),
        ("dwarf5", 25..=27, has_dwarf5),
        ("greenteagc", 26..=27, true),
        ("randomizedheapbase64", 26..=27, true),
        ("jsonv2", 27..=27, true),
        ("sizespecializedmalloc", 27..=27, true),
    ];
    let release = release.min(NEWEST_RELEASE);
    table.into_iter().filter(move |(_, releases, applies)| *applies && releases.contains(&release)).map(|row| row.0)
}

fn experiments(target: &Target, settings: &Settings, go: &Toolchain) -> Result<FxHashSet<String>, Error> {
    const REGISTER_ABI: [&str; 2] = ["regabiargs", "regabiwrappers"];
    let release = go.version().minor();
    let mut enabled: FxHashSet<_> =
        default_experiments(target, release).chain(REGISTER_ABI).map(String::from).collect();

    let changes = setting("GOEXPERIMENT", settings, go).unwrap_or_default();
    let declared = if changes.is_empty() { String::new() } else { go.source("internal/goexperiment/flags.go") };
    let is_declared = |name: &str| {
        declared.is_empty()
            || declared.lines().any(|line| line.to_lowercase().split_whitespace().take(2).eq([name, "bool"]))
    };
    for change in changes.split(',').filter(|change| !change.is_empty()) {
        let (name, is_on) = change.strip_prefix("no").map_or((change, true), |name| (name, false));
        let names = match name {
            _ if change == "none" => enabled.iter().cloned().collect(),
            "regabi" => REGISTER_ABI.map(String::from).into(),
            _ if is_declared(name) => vec![name.to_owned()],
            _ => return Err(Error::new(format!("unknown GOEXPERIMENT {name}; correct or unset it"))),
        };
        for name in names {
            _ = if is_on { enabled.insert(name) } else { enabled.remove(&name) };
        }
    }
    match (target.goarch.as_str(), release) {
        // The register ABI is optional only on an architecture that has just gained it.
        ("loong64", 22) | ("s390x", 26..) => {}
        ("amd64" | "arm64" | "loong64" | "ppc64" | "ppc64le" | "riscv64", _) => {
            enabled.extend(REGISTER_ABI.map(String::from));
        }
        _ => enabled.retain(|name| !REGISTER_ABI.contains(&name.as_str())),
    }
    Ok(enabled)
}

/// The feature levels of an architecture. For these tags, go consults the environment alone.
fn levels(goarch: &str, settings: &Settings, go: &Toolchain) -> Result<Vec<String>, Error> {
    let release = go.version().minor();
    let (variable, default, ladder): (_, _, &[&str]) = match goarch {
        "amd64" => ("GOAMD64", "v1", &["v1", "v2", "v3", "v4"]),
        "arm" => ("GOARM", "7", &["5", "6", "7"]),
        "ppc64" | "ppc64le" => ("GOPPC64", "power8", &["power8", "power9", "power10"]),
        "riscv64" if release >= 23 => ("GORISCV64", "rva20u64", &["rva20u64", "rva22u64", "rva23u64"]),
        "arm64" if release >= 23 => ("GOARM64", "v8.0", &[]),
        "386" => ("GO386", "sse2", &[]),
        "mips" | "mipsle" => ("GOMIPS", "hardfloat", &[]),
        "mips64" | "mips64le" => ("GOMIPS64", "hardfloat", &[]),
        "wasm" if release >= 26 => return Ok(vec!["satconv".into(), "signext".into()]),
        "wasm" => ("GOWASM", "", &[]),
        _ => return Ok(Vec::new()),
    };
    let value = settings.text_variable(variable).unwrap_or_else(|| go.built_in(variable).unwrap_or(default).into());
    let level = value.split(',').next().unwrap_or_default();
    let levels = match ladder {
        [] if goarch == "arm64" => arm64_levels(level),
        [] => Some(value.split(',').map(String::from).collect()),
        _ => {
            ladder.iter().position(|&step| step == level).map(|top| ladder[..=top].iter().map(|&s| s.into()).collect())
        }
    };
    levels.ok_or_else(|| Error::new(format!("invalid {variable} {value:?}; see `go help environment`")))
}

/// Version 9.N of the architecture includes version 8.(N+5).
fn arm64_levels(level: &str) -> Option<Vec<String>> {
    let up_to = |major: u8, last: u8| (b'0'..=last).map(move |minor| format!("v{major}.{}", char::from(minor)));
    match *level.as_bytes() {
        [b'v', b'8', b'.', minor @ b'0'..=b'9'] => Some(up_to(8, minor).collect()),
        [b'v', b'9', b'.', minor @ b'0'..=b'5'] => {
            Some(up_to(9, minor).chain(up_to(8, (minor + 5).min(b'9'))).collect())
        }
        _ => None,
    }
}
