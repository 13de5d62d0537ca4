//! Finds every identifier with the old name, and which of the objects behind them have to keep one name:
//!
//! - a type, and the fields that embed it;
//! - a method, and those of the workspace's interfaces that it implements;
//! - the declarations that take one another's place on different platforms.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use gander::{File, Node, NodeKind, Object, ObjectKey, ObjectKind, Position, Program, Snapshot, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use super::foreign::Symbol;
use super::{Edits, in_dependency, syntax_error};
use crate::protocol::{Failure, Result};
use crate::requests::implementation::{matched, method_pairs, types_of};
use crate::requests::meaning;
use crate::requests::search::Reach;
use crate::text::has_word;
use crate::workspace::{Extent, View, dir_of, is_test};

pub struct Survey<'a> {
    name: &'a str,
    reach: Reach,
    origin: &'a Path,
    objects: FxHashMap<ObjectKey, Found>,
    /// The first declaration met at each address: a package, and the names that lead to it there.
    addresses: FxHashMap<(PathBuf, Vec<String>), ObjectKey>,
    /// The identifiers that declare examples, with their names.
    examples: Vec<(PathBuf, Span, String)>,
}

#[derive(Default)]
struct Found {
    path: Option<PathBuf>,
    /// The names of its package, of the declarations around it, and its own. Empty for a local.
    address: Vec<String>,
    /// Each is an identifier, or the empty span before the path of an import that has no name.
    places: BTreeSet<(PathBuf, Span)>,
    tied_to: FxHashSet<ObjectKey>,
    symbols: BTreeSet<Symbol>,
    /// Whether it is a field or a method.
    is_member: bool,
    obstacle: Option<String>,
}

#[derive(Default)]
pub struct Changes {
    pub edits: Edits,
    pub symbols: BTreeSet<Symbol>,
    /// Whether a field or method is renamed, which can break code that names neither it nor its package.
    pub alters_types: bool,
}

impl<'a> Survey<'a> {
    pub fn new(name: &'a str, reach: Reach, origin: &'a Path) -> Self {
        let (objects, addresses, examples) = Default::default();
        Survey { name, reach, origin, objects, addresses, examples }
    }

    pub fn add(&mut self, program: &Program, snapshot: &Snapshot, view: &View, own: &BTreeSet<PathBuf>) -> Result<()> {
        if let Some(error) = syntax_error(program) {
            return Err(Failure::new(format!("mend this error first: {error}")));
        }
        let (mut has_methods, reach, origin) = (false, self.reach, self.origin);
        for file in program.files().filter(|file| reach != Reach::File || file.path() == origin) {
            self.add_examples(file);
            if has_word(file.text(), self.name) || file.path() == self.origin {
                self.add_file(file, view)?;
                has_methods |= file.definitions().any(|it| it.name() == self.name && it.kind() == ObjectKind::Method);
            }
        }
        if has_methods && self.reach != Reach::File {
            let packages =
                if self.reach == Reach::Anywhere { matched(program, snapshot) } else { program.packages().collect() };
            let pairs = method_pairs(&types_of(program, packages), self.name, None);
            // Whether a dependency's interface is really needed shows when the result is checked.
            let is_own = |method: &Object| method.path().is_some_and(|path| own.contains(path));
            pairs.into_iter().filter(|pair| pair.iter().all(is_own)).for_each(|[a, b]| self.tie(a.key(), b.key()));
        }
        Ok(())
    }

    fn add_file(&mut self, file: File<'_>, view: &View) -> Result<()> {
        let name = self.name;
        for (span, import) in file.implicits().filter(|(_, it)| it.name() == name && it.kind() == ObjectKind::Package) {
            self.found(import).places.insert((file.path().into(), Span::at(span.start)));
        }
        for node in file.walk().filter(|node| node.name() == Some(name) && Some(*node) != file.package_name()) {
            let Some(object) = meaning(node) else {
                if is_from_unknown_package(node) {
                    continue;
                }
                let position = Position { path: file.path().display().to_string(), ..node.position() };
                return Err(Failure::new(format!("an error hides what it means at {position}")));
            };
            self.found(object).places.insert((file.path().into(), node.span()));
            if let Some(declared) = node.definition() {
                self.add_declaration(declared, node, view);
                self.tie(declared.key(), object.key());
            }
        }
        Ok(())
    }

    fn add_declaration(&mut self, object: Object<'_>, name: Node<'_>, view: &View) {
        let (file, address) = (name.file(), address(object, name));
        let is_foreign = matches!(name.parent().map(Node::kind), Some(NodeKind::FuncDecl { body: None, .. }))
            || object.kind() == ObjectKind::Func && has_word(file.text(), &format!("//export {}", self.name));
        // Cgo will not run on a stray file, to show which interfaces a type defined from C has to implement.
        let receiver = object.receiver().map(Object::ty).filter(|_| matches!(view.extent, Extent::Stray(_)));
        let is_opaque = receiver.is_some_and(|ty| !ty.pointee().unwrap_or(ty).underlying().is_valid());
        let found = self.found(object);
        if is_foreign {
            found.obstacle = Some(format!("code in another language shares the name at {}", name.position()));
        } else if is_opaque {
            found.obstacle = Some(format!("the type of the receiver is unknown at {}", name.position()));
        }
        found.symbols.extend(Symbol::all_of(object));
        found.address.clone_from(&address);
        if !address.is_empty() {
            let package = if let Extent::Script(path) = &view.extent { path } else { dir_of(file.path()) };
            let twin = self.addresses.entry((package.into(), address)).or_insert_with(|| object.key()).clone();
            self.tie(twin, object.key());
        }
    }

    fn add_examples(&mut self, file: File<'_>) {
        let is_example = |object: &Object| object.name().starts_with("Example") && object.kind() == ObjectKind::Func;
        if is_test(file.path()) {
            let examples = file.definitions().filter(is_example);
            self.examples.extend(examples.filter_map(|it| Some((file.path().into(), it.span()?, it.name().into()))));
        }
    }

    fn found(&mut self, object: Object<'_>) -> &mut Found {
        let found = self.objects.entry(object.key()).or_default();
        found.path = object.path().map(Path::to_owned);
        found.is_member = matches!(object.kind(), ObjectKind::Field | ObjectKind::Method);
        found
    }

    fn tie(&mut self, a: ObjectKey, b: ObjectKey) {
        self.objects.entry(a.clone()).or_default().tied_to.insert(b.clone());
        self.objects.entry(b).or_default().tied_to.insert(a);
    }

    pub fn changes(mut self, target: ObjectKey, new: &str, own: &BTreeSet<PathBuf>) -> Result<Changes> {
        let (mut changes, mut pending) = (Changes::default(), vec![target]);
        while let Some(key) = pending.pop() {
            let Some(found) = self.objects.remove(&key) else { continue };
            let obstacle = match &found.path {
                None => Some("it names a field after a type that is built in".into()),
                Some(path) if !own.contains(path) => Some(in_dependency(path)),
                Some(_) => found.obstacle.clone(),
            };
            obstacle.map_or(Ok(()), |why| Err(Failure::new(why)))?;
            for (path, span) in found.places.iter().cloned().chain(self.places_in_examples(&found, new)) {
                let text = if span.start == span.end { format!("{new} ") } else { new.into() };
                changes.edits.entry(path).or_default().insert(span, text);
            }
            changes.symbols.extend(found.symbols);
            changes.alters_types |= found.is_member;
            pending.extend(found.tied_to);
        }
        Ok(changes)
    }

    /// `go test` wants `ExampleT` and `ExampleT_M` to be named after something that exists.
    fn places_in_examples(&self, found: &Found, new: &str) -> Vec<(PathBuf, Span)> {
        let (Some(declared_in), [_, names @ ..]) = (&found.path, &found.address[..]) else { return Vec::new() };
        let prefix = format!("Example{}", names.join("_"));
        let names_it =
            |name: &str| name.strip_prefix(&prefix).is_some_and(|rest| rest.is_empty() || rest.starts_with('_'));
        let examples =
            self.examples.iter().filter(|(path, _, name)| dir_of(path) == dir_of(declared_in) && names_it(name));
        let end = |span: &Span| span.start + prefix.len() as u32;
        let places =
            examples.map(|(path, span, _)| (path.clone(), Span::new(end(span) - self.name.len() as u32, end(span))));
        places.filter(|_| new.starts_with(char::is_uppercase)).collect()
    }
}

fn address(object: Object<'_>, name: Node<'_>) -> Vec<String> {
    let mut names = vec![name.file().package().name()];
    if let Some(receiver) = object.receiver().map(Object::ty) {
        names.extend(receiver.pointee().unwrap_or(receiver).unalias().object().map(Object::name));
    } else if !object.is_package_level() {
        for node in name.file().enclosing(name.span()) {
            match node.kind() {
                _ if !matches!(object.kind(), ObjectKind::Field | ObjectKind::Method) => return Vec::new(),
                NodeKind::FuncDecl { .. } | NodeKind::ValueSpec { .. } => return Vec::new(),
                NodeKind::TypeSpec { name, .. } => names.extend(name.name()),
                NodeKind::Field { names: outer, .. } if !outer.contains(name) => {
                    names.extend(outer.first().and_then(|it| it.name()))
                }
                _ => {}
            }
        }
    }
    names.into_iter().chain([object.name()]).map(String::from).collect()
}

/// Whether the node is the `name` of `C.name`, or of another package that could not be loaded.
fn is_from_unknown_package(node: Node<'_>) -> bool {
    let Some(NodeKind::Selector { base, .. }) = node.parent().map(Node::kind) else { return false };
    let is_unknown = |import: Object| import.kind() == ObjectKind::Package && import.imported().is_none();
    base.referent().is_some_and(is_unknown)
}
