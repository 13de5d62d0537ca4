//! The choice of a toolchain, and doing without one.

use std::fs;

use gander_modules::{Target, load};

use crate::{Tree, assert_mentions, complaints, goroot, problems, set};

#[test]
fn files_that_import_nothing_need_no_go() {
    let tree = Tree::new("-- a.go --\npackage a\nimport \"unsafe\"\n-- b.go --\npackage a\nimport \"fmt\"\n");
    let mut config = tree.config();
    set(&mut config, "PATH", "");
    set(&mut config, "GOROOT", "");
    let graph = load(&config, &["a.go"]).unwrap();
    assert!(problems(&graph).is_empty() && graph.toolchain().root().is_none());
    assert_mentions(&complaints(&config, &["b.go"]), "importing \"fmt\" needs a Go installation");
}

#[test]
fn ports_are_those_of_the_installation() {
    let graph = Tree::new("").load(&["errors"]);
    let port = |name: &str| graph.toolchain().ports().find(|port| port.target.to_string() == name);
    assert!(port("linux/amd64").unwrap().is_first_class && !port("js/wasm").unwrap().supports_cgo);
    assert_eq!(port("linux/sparc64"), None);
}

#[test]
fn the_host_is_that_of_the_go_command() {
    let (tree, Target { goos, goarch }) =
        (Tree::new("-- a.go --\npackage a\n-- go/VERSION --\ngo1.26.0\n"), Target::host());
    let (other, ports) = (if goarch == "amd64" { "arm64" } else { "amd64" }, "src/internal/platform/zosarch.go");
    tree.write(&format!("go/{ports}"), fs::read(goroot().join(ports)).unwrap());
    tree.write(&format!("go/pkg/tool/{goos}_{other}/compile"), "");
    let mut config = tree.config();
    set(&mut config, "GOROOT", tree.path("go"));
    assert_eq!(load(&config, &["a.go"]).unwrap().target().goarch, other);
}

#[test]
fn the_highest_of_the_local_toolchain_and_both_lines_is_selected() {
    let tree = Tree::new("-- a.go --\npackage a\n");
    let Target { goos, goarch } = Target::host();
    for name in ["go1.90.0", "go1.91.2"] {
        let root = format!("cache/golang.org/toolchain@v0.0.1-{name}.{goos}-{goarch}");
        let ports = "src/internal/platform/zosarch.go";
        tree.write(&format!("{root}/VERSION"), name);
        tree.write(&format!("{root}/{ports}"), fs::read(goroot().join(ports)).unwrap());
    }
    let local = Tree::new("").load(&["errors"]).toolchain().version().to_string();
    for (setting, lines, expected) in [
        ("auto", "go 1.22", local.as_str()),
        ("auto", "go 1.90", "1.90.0"),
        ("auto", "go 1.90\ntoolchain go1.91.2", "1.91.2"),
        ("local", "go 1.22\ntoolchain go1.91.2", &local),
        ("go1.90.0", "go 1.22\ntoolchain go1.91.2", "1.90.0"),
        ("go1.91.2+auto", "go 1.90", "1.91.2"),
        ("path", "go 1.90", "cannot find \"go1.90.0\" in PATH"),
        ("auto", "go 1.92", "cannot download go1.92.0"),
        ("newest", "go 1.22", "invalid GOTOOLCHAIN"),
    ] {
        tree.write("go.mod", format!("module m\n{lines}\n"));
        let mut config = tree.config();
        set(&mut config, "GOMODCACHE", tree.path("cache"));
        set(&mut config, "GOSUMDB", "off");
        set(&mut config, "GOTOOLCHAIN", setting);
        let selected = load(&config, &["."]).map(|graph| graph.toolchain().version().to_string());
        assert_mentions(&selected.unwrap_or_else(|error| error.to_string()), expected);
    }
}

#[test]
fn the_settings_file_may_be_in_any_encoding_but_cannot_turn_cgo_on_by_naming_a_compiler() {
    let tree = Tree::new("-- go.mod --\nmodule m\n-- a.go --\n//go:build chosen\n\npackage a\n");
    tree.write("env", b"# \xe9\nGOFLAGS=-tags=chosen\nCC=cc\n");
    let mut config = tree.config();
    set(&mut config, "GOENV", tree.path("env"));
    set(&mut config, "GOROOT", goroot());
    ["PATH", "CC", "CGO_ENABLED"].into_iter().for_each(|name| set(&mut config, name, ""));
    let graph = load(&config, &["."]).unwrap();
    assert!(problems(&graph).is_empty() && !graph.is_cgo_enabled());
}
