//! Symbolic links and other unusual files.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use gander_modules::load;

use crate::{Tree, assert_mentions, complaints, file_names, goroot, import_paths, problems, set};

const FILES: &str = "-- m/go.mod --\nmodule m\ngo 1.22\n-- m/a.go --\npackage a\n-- outside/o.go --\npackage a\n";

fn linked(links: &[(&str, &str)]) -> (Tree, gander_modules::Config) {
    let tree = Tree::new(FILES);
    links.iter().for_each(|(link, target)| symlink(target, tree.path(link)).unwrap());
    let config = gander_modules::Config { dir: tree.path("m"), ..tree.config() };
    (tree, config)
}

#[test]
fn links_to_files_are_followed_and_wildcards_skip_those_to_directories() {
    let (_tree, config) = linked(&[("m/b.go", "../outside/o.go"), ("m/dir.go", "../outside"), ("m/loop", ".")]);
    let graph = load(&config, &["./..."]).unwrap();
    assert_eq!((import_paths(&graph, graph.roots()), problems(&graph)), (vec!["m"], vec![]));
    assert_eq!(file_names(graph.package(graph.roots()[0])), ["a.go", "b.go"]);
}

#[test]
fn a_linked_directory_can_be_imported_and_worked_in() {
    let (tree, mut config) = linked(&[("m/linked", "../outside"), ("alias", "m")]);
    tree.write("m/a.go", "package a\nimport _ \"m/linked\"");
    config.dir = tree.path("alias");
    let graph = load(&config, &["./..."]).unwrap();
    assert_eq!(import_paths(&graph, graph.packages_to_check()), ["m/linked", "m"]);
    assert_eq!(*graph.package(graph.roots()[0]).dir, config.dir);
}

#[test]
fn dangling_links_and_pipes_are_refused() {
    let (tree, config) = linked(&[("m/gone.go", "nowhere"), ("m/.#lock.go", "nowhere")]);
    assert!(Command::new("mkfifo").arg(tree.path("m/pipe.go")).status().unwrap().success());
    let graph = load(&config, &["."]).unwrap();
    assert!(matches!(problems(&graph)[..], [gone, pipe] if gone.contains("cannot read") && pipe.contains("regular")));
}

#[test]
fn dangling_links_do_not_count_as_go_mod_or_on_another_platform() {
    let (tree, config) = linked(&[("m/b_plan9.go", "nowhere")]);
    tree.write("m/inner/i.go", "package inner");
    symlink("nowhere", tree.path("m/inner/go.mod")).unwrap();
    let graph = load(&config, &["./..."]).unwrap();
    assert_eq!((import_paths(&graph, graph.roots()), problems(&graph)), (vec!["m", "m/inner"], vec![]));
}

#[test]
fn links_cannot_be_embedded() {
    for (pattern, complaint) in [("file", "irregular file"), ("dir/o.go", "in non-directory dir")] {
        let (tree, config) = linked(&[("m/file", "a.go"), ("m/dir", "../outside")]);
        tree.write("m/a.go", format!("package a\nimport _ \"embed\"\n//go:embed {pattern}\nvar s string"));
        assert_mentions(&complaints(&config, &["."]), complaint);
    }
}

#[test]
fn go_is_found_behind_a_link_or_a_shim() {
    let (tree, go) = (Tree::new("-- link/keep --\n"), goroot().join("bin/go"));
    symlink(&go, tree.path("link/go")).unwrap();
    tree.write("shim/go", format!("#!/bin/sh\nexec '{}' \"$@\"\n", go.display()));
    fs::set_permissions(tree.path("shim/go"), fs::Permissions::from_mode(0o755)).unwrap();
    for dir in ["link", "shim"] {
        let mut config = tree.config();
        set(&mut config, "PATH", tree.path(dir));
        set(&mut config, "GOROOT", "");
        let graph = load(&config, &["errors"]).unwrap();
        assert_eq!(graph.toolchain().root().unwrap().canonicalize().unwrap(), goroot().canonicalize().unwrap());
    }
}
