//! The module trees that the referee also puts to the go command.
//!
//! Where it is loading that rejects a tree, a line `loader:` has some words of the complaint.
//! Every other tree has to load without any, and without a file that "must not be compiled".

use std::fs;
use std::path::Path;

use gander_modules::{Graph, Request, load_selected};

use crate::{Tree, problems, set};

#[test]
fn every_tree_gets_its_verdict() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/cases/modules");
    let archives: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(archives.len() > 100);
    let check = |path: &Path| check(&fs::read_to_string(path).unwrap()).map(|why| format!("{}: {why}", path.display()));
    let failures: Vec<_> = archives.iter().filter_map(|path| check(path)).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn check(archive: &str) -> Option<String> {
    let header = || archive.lines().take_while(|line| !line.starts_with("-- "));
    let field = |name: &str| header().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "));
    let tree = Tree::new(archive);
    let mut config = tree.config();
    config.dir = tree.path(field("dir").unwrap_or_default());
    for (name, value) in field("env").unwrap_or_default().split(' ').filter_map(|pair| pair.split_once('=')) {
        set(&mut config, name, value);
    }
    let (flags, patterns): (Vec<_>, Vec<_>) =
        field("args").unwrap_or("./...").split(' ').partition(|a| a.starts_with('-'));
    assert!(flags.iter().all(|flag| config.flags.set(flag).unwrap()));

    let module_file = || fs::read(tree.path("go.mod")).ok();
    let before = module_file();
    let said = match load_selected(&config, &patterns, Request::load) {
        Ok(loads) => {
            let unchecked = loads.unchecked.iter().map(ToString::to_string);
            loads.loaded.iter().map(|(_, graph)| complaints(graph)).chain(unchecked).collect()
        }
        Err(error) => error.to_string(),
    };
    assert_eq!(module_file(), before);
    let is_right = field("loader").map_or(said.is_empty(), |words| said.contains(words));
    (!is_right).then(|| format!("expected {:?}, got {said:?}", field("loader")))
}

fn complaints(graph: &Graph) -> String {
    let mut said: Vec<_> = problems(graph).into_iter().map(String::from).collect();
    for &id in graph.packages_to_check() {
        said.extend(graph.cgo(id).unwrap().problems.iter().map(|problem| problem.message.clone()));
        let files = graph.package(id).files.iter();
        let texts = files.map(|file| String::from_utf8(graph.read(&file.path).unwrap()).unwrap());
        said.extend(texts.filter(|text| text.contains("must not be compiled")));
    }
    said.join("\n")
}
