//! Imports, and the names that they put in a file's block.
//!
//! Spec: <https://go.dev/ref/spec#Import_declarations>

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use gander_syntax::ast::{Decl, ImportSpec};
use gander_syntax::{Symbol, is_identifier, quote, unquote};
use rustc_hash::FxHashMap;

use crate::check::Reporter;
use crate::check::package::outline::{FileOutline, Import};
use crate::model::{FileId, ObjectId, World, WorldPackageId};
use crate::{Imported, ParsedFile};

/// What a name in a file block stands for.
#[derive(Clone, Copy)]
pub struct FileName {
    /// Among the file's imports.
    pub import: u32,
    /// For a dot import, the object; otherwise the name is that of the package.
    pub object: Option<ObjectId>,
}

/// For two packages, the exported names that both declare. Many files may import the same two.
#[derive(Default)]
pub struct CommonNames(FxHashMap<[WorldPackageId; 2], Vec<Symbol>>);

impl FileOutline {
    /// `index` counts the files of `package`.
    pub fn new(world: &World, package: WorldPackageId, id: FileId, parsed: Arc<ParsedFile>, index: u32) -> FileOutline {
        let specs = parsed.syntax.decls.iter().flat_map(|decl| match decl.kind {
            Decl::Import(specs) => &parsed.syntax.tree[specs],
            _ => &[],
        });
        let (mut imports, mut import_names, mut dot_imports) = (Vec::new(), FxHashMap::default(), Vec::new());
        let mut has_nameless_import = false;
        for spec in specs {
            let Some(import) = Import::new(world, package, &parsed, spec, imports.len() as u32) else { continue };
            match import.name {
                name if import.is_guess && !is_used_as_qualifier(name, &parsed.text[import.span.end as usize..]) => {
                    has_nameless_import = true;
                }
                Symbol::BLANK | Symbol::INIT => {}
                Symbol::DOT => dot_imports.extend(import.package.map(|package| (import.index, package))),
                name => _ = import_names.entry(name).or_insert(import.index),
            }
            imports.push(import);
        }
        FileOutline {
            id,
            index,
            version: parsed.version(),
            parsed,
            check_bodies: true,
            recorded: false,
            specific: false,
            imports,
            import_names,
            dot_imports,
            has_nameless_import,
        }
    }

    /// Looks `name` up in the file block. If several imports bring it, the first counts.
    #[inline(always)]
    pub fn find(&self, world: &World, name: Symbol) -> Option<FileName> {
        let package = self.import_names.get(&name).map(|&import| FileName { import, object: None });
        if self.dot_imports.is_empty() || !name.is_exported() {
            return package;
        }
        self.find_among_dot_imports(world, name, package)
    }

    /// `package` is the import with that name, if there is one.
    #[cold]
    fn find_among_dot_imports(&self, world: &World, name: Symbol, package: Option<FileName>) -> Option<FileName> {
        let mut earlier =
            self.dot_imports.iter().take_while(|(import, _)| package.is_none_or(|other| *import < other.import));
        let object = earlier.find_map(|&(import, package)| {
            Some(FileName { import, object: Some(ObjectId { package, index: world.members(package).find(name)? }) })
        });
        object.or(package)
    }

    pub fn dot_imported(&self) -> impl Iterator<Item = WorldPackageId> {
        self.dot_imports.iter().map(|&(_, package)| package)
    }
}

impl Import {
    fn new(
        world: &World,
        importer: WorldPackageId,
        file: &ParsedFile,
        spec: &ImportSpec,
        index: u32,
    ) -> Option<Import> {
        let path = unquote(&file.text[file.syntax.tree[spec.path?].span.range()]);
        let path = String::from_utf8_lossy(&path);
        let package = match world.loader.import(world.package(importer).key?, &path) {
            Imported::Package(key) => Some(world.package_for(key)),
            Imported::Unsafe => Some(WorldPackageId::UNSAFE),
            Imported::Failed => None,
        };
        let known = spec.name.map(|name| name.name).or(package.map(|package| world.package(package).info.name));
        let (name, is_guess) =
            (known.unwrap_or_else(|| Symbol::intern(likely_name(&path))), known.is_none() && path != "C");
        Some(Import { index, name, span: spec.span, package, is_guess, used: AtomicBool::new(name == Symbol::INIT) })
    }

    #[inline]
    pub fn mark_used(&self) {
        // Writing only once keeps threads from fighting over the cache line.
        if !self.used.load(Ordering::Relaxed) {
            self.used.store(true, Ordering::Relaxed);
        }
    }
}

/// The name that a package at `path` has by convention: `chi` for `go-chi/chi/v5`, `yaml` for `gopkg.in/yaml.v3`, and
/// `isatty` for `mattn/go-isatty`.
fn likely_name(path: &str) -> &str {
    let is_version = |element: &str| element.strip_prefix('v').is_some_and(|digits| digits.parse::<u32>().is_ok());
    let last = path.rsplit('/').find(|element| !element.is_empty() && !is_version(element)).unwrap_or(path);
    last.trim_start_matches("go-").split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or(last)
}

/// Whether `text` seems to have a `name.X`. If not, the package of a failed import has another name than was guessed.
fn is_used_as_qualifier(name: Symbol, text: &[u8]) -> bool {
    let (text, qualifier) = (String::from_utf8_lossy(text), format!("{name}."));
    let is_use = |at: usize| {
        !text[..at].ends_with(|c: char| c.is_alphanumeric() || matches!(c, '_' | '.'))
            && text[at + qualifier.len()..].starts_with(char::is_uppercase)
    };
    is_identifier(name.as_str()) && text.match_indices(&qualifier).any(|(at, _)| is_use(at))
}

impl CommonNames {
    fn of(&mut self, world: &World, packages: [WorldPackageId; 2]) -> &[Symbol] {
        self.0.entry(packages).or_insert_with(|| {
            let mut blocks = packages.map(|package| &world.members(package).by_name);
            blocks.sort_by_key(|block| block.len());
            blocks[0].keys().copied().filter(|name| name.is_exported() && blocks[1].contains_key(name)).collect()
        })
    }
}

impl Reporter<'_> {
    /// No name may be in the file block twice, or in both that and the package block.
    pub fn validate_imports(&self, common: &mut CommonNames) {
        for import in &self.file.imports {
            match (import.name, import.package) {
                (Symbol::INIT, _) => {
                    report!(self, import.span, InvalidInitDecl, "cannot import package as init - init must be a func");
                }
                (Symbol::DOT, Some(package)) => self
                    .names_that_may_clash(package, import, common)
                    .into_iter()
                    .for_each(|name| self.validate_name(import, name)),
                (Symbol::BLANK | Symbol::DOT, _) => {}
                (name, _) => self.validate_name(import, name),
            }
        }
    }

    /// Of the names that a dot import of `package` brings, in the order of their declarations.
    fn names_that_may_clash(&self, package: WorldPackageId, import: &Import, common: &mut CommonNames) -> Vec<Symbol> {
        let earlier =
            self.file.dot_imports.iter().take_while(|(other, _)| *other < import.index).map(|&(_, other)| other);
        let mut names: Vec<_> = self.file.import_names.keys().copied().filter(|name| name.is_exported()).collect();
        earlier.chain([self.package]).for_each(|other| names.extend(common.of(self.m, [package, other])));
        let members = self.m.members(package);
        names.retain(|&name| members.find(name).is_some());
        names.sort_by_key(|&name| members.find(name));
        names.dedup();
        names
    }

    fn validate_name(&self, import: &Import, name: Symbol) {
        let Some(bound) = self.file.find(self.m, name) else { return };
        let first = &self.file.imports[bound.import as usize];
        let place = bound.object.map_or(self.place(first.span.start), |id| self.m.object(id).place);
        if import.is_guess || first.is_guess {
            return;
        }
        let error = if first.index != import.index {
            error!(self, import.span, DuplicateDecl, "{} redeclared in this block", name)
        } else if let (Some(clash), Some(package)) = (self.members.find(name), import.package) {
            let (info, how) =
                (&self.m.package(package).info, if bound.object.is_some() { "dot-import" } else { "import" });
            let (at, path) = ((self.members.objects[clash as usize].place, name), quote(info.path.as_bytes()));
            error!(
                self,
                at, DuplicateDecl, "{} already declared through {} of package {} ({})", name, how, info.name, path
            )
        } else {
            return;
        };
        error.other_declaration(name, place).report();
    }

    /// For a file whose bodies have all been checked.
    pub fn report_unused_imports(&self) {
        for import in
            self.file.imports.iter().filter(|import| !import.name.is_blank() && !import.used.load(Ordering::Relaxed))
        {
            let Some(path) = import.package.map(|package| &self.m.package(package).info.path) else { continue };
            let quoted = quote(path.as_bytes());
            if [Some("."), path.rsplit('/').next()].contains(&Some(import.name.as_str())) {
                report!(self, import.span, UnusedImport, "{} imported and not used", quoted);
            } else {
                report!(self, import.span, UnusedImport, "{} imported as {} and not used", quoted, import.name);
            }
        }
    }
}
