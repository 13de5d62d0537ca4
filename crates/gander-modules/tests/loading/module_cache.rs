//! Dependencies in a module cache that the go command fills from a proxy on disk.

use std::fs;
use std::process::Command;

use gander_modules::{Config, load};

use crate::{Tree, assert_mentions, complaints, goroot, imported, problems, set};

const FILES: &str = "\
-- app/go.mod --
module app

go 1.22

require example.com/Big v1.0.0-RC1
-- app/app.go --
package app

import _ \"example.com/Big/sub\"
-- proxy/example.com/!big/@v/v1.0.0-!r!c1.mod --
module example.com/Big

go 1.18
-- proxy/example.com/!big/@v/v1.0.0-!r!c1.info --
{\"Version\": \"v1.0.0-RC1\"}
-- pack/main.go --
package main

import (\"archive/zip\"; \"os\")

func main() {
	w := zip.NewWriter(os.Stdout)
	f, _ := w.Create(\"example.com/Big@v1.0.0-RC1/sub/sub.go\")
	f.Write([]byte(\"//go:build !(a && b)\\n\\npackage sub\\nimport _ \\\"embed\\\"\\n//go:embed sub.go\\nvar s string\"))
	w.Close()
}
";

const DOWNLOAD: &str = "cache/download/example.com/!big/@v/v1.0.0-!r!c1";

/// A tree whose module has a right go.sum, and whose module cache is filled.
fn downloaded() -> (Tree, Config) {
    let tree = Tree::new(FILES);
    let mut config = tree.config();
    config.dir = tree.path("app");
    let proxy = tree.path("proxy").display().to_string().replace('\\', "/");
    set(&mut config, "GOPROXY", format!("file:///{}", proxy.trim_start_matches('/')));
    set(&mut config, "GOMODCACHE", tree.path("modules"));
    set(&mut config, "GOSUMDB", "off");
    set(&mut config, "GOFLAGS", "-modcacherw");
    let go = |dir: &str, arguments: &[&str]| {
        let mut command = Command::new(goroot().join("bin/go"));
        let output = command.current_dir(tree.path(dir)).envs(config.env.clone()).args(arguments).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        output.stdout
    };
    let archive = go("pack", &["run", "main.go"]);
    tree.write("proxy/example.com/!big/@v/v1.0.0-!r!c1.zip", archive);
    go("app", &["mod", "tidy"]);
    (tree, config)
}

#[test]
fn a_cached_module_loads_without_the_proxy() {
    let (tree, config) = downloaded();
    fs::remove_dir_all(tree.path("proxy")).unwrap();
    let graph = load(&config, &["."]).unwrap();
    assert_eq!(problems(&graph), [""; 0]);
    let sub = graph.package(imported(&graph, graph.roots()[0], "example.com/Big/sub"));
    assert_eq!(*sub.dir, tree.path("modules/example.com/!big@v1.0.0-!r!c1/sub"));
    assert!(sub.go.minor() == 18 && sub.module.as_ref().unwrap().hash.is_some());
}

#[test]
fn what_is_missing_or_unfinished_is_downloaded() {
    let (tree, config) = downloaded();
    let offline = Config { download: false, ..config.clone() };
    let damages: [&dyn Fn(); 4] = [
        &|| fs::remove_dir_all(tree.path("modules")).unwrap(),
        &|| fs::remove_file(tree.path(&format!("modules/{DOWNLOAD}.mod"))).unwrap(),
        &|| fs::remove_file(tree.path(&format!("modules/{DOWNLOAD}.ziphash"))).unwrap(),
        &|| tree.write(&format!("modules/{DOWNLOAD}.partial"), ""),
    ];
    for damage in damages {
        damage();
        assert_mentions(&complaints(&offline, &["."]), "example.com/Big@v1.0.0-RC1 is not downloaded");
        assert_eq!(complaints(&config, &["."]), "");
    }
}

#[test]
fn go_sum_needs_both_hashes_and_the_right_ones() {
    let (tree, config) = downloaded();
    let sums = fs::read_to_string(tree.path("app/go.sum")).unwrap();
    let (of_files, of_go_mod) = sums.split_once('\n').unwrap();
    let altered = |line: &str| line.replace("h1:", "h1:x");
    for (text, complaint) in [
        (of_go_mod.to_owned(), "missing go.sum entry for module providing package"),
        (of_files.to_owned(), "missing go.sum entry for go.mod file"),
        (format!("{}\n{of_go_mod}", altered(of_files)), "RC1: checksum mismatch"),
        (format!("{of_files}\n{}", altered(of_go_mod)), "go.mod: checksum mismatch"),
    ] {
        tree.write("app/go.sum", text);
        assert_mentions(&complaints(&config, &["."]), complaint);
    }
}

#[test]
fn mod_mod_leaves_the_users_files_alone() {
    let (tree, mut config) = downloaded();
    fs::remove_file(tree.path("app/go.sum")).unwrap();
    config.flags.mod_mode = Some("mod".into());
    assert_eq!(complaints(&config, &["."]), "");
    assert!(!tree.path("app/go.sum").exists());
}
