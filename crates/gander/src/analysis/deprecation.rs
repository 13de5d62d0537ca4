//! What doc comments say is deprecated.
//!
//! Reference: <https://go.dev/wiki/Deprecated>

use std::hash::{Hash, Hasher};
use std::path::Path;
use std::sync::Arc;

use memchr::memmem;

use super::Cx;
use super::summary::Subject;
use crate::program::Contents;
use crate::{File, Node, NodeKind, Object, Package};

const MARK: &str = "Deprecated: ";

/// The notices in one package. Few files have any, and the others are not parsed.
#[derive(Default)]
pub(super) struct Deprecations {
    package: Option<String>,
    /// Sorted by offset.
    objects: Vec<Notice>,
}

struct Notice {
    offset: u32,
    path: Arc<Path>,
    /// With that of its type, for a field or method.
    name: String,
    text: String,
}

/// Places do not count, so that moving a declaration changes no importer's findings.
impl Hash for Deprecations {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let mut notices: Vec<_> = self.objects.iter().map(|notice| (&notice.name, &notice.text)).collect();
        notices.sort();
        (&self.package, notices).hash(state);
    }
}

impl<'p> Cx<'p> {
    /// What follows "Deprecated: " in the doc comment of a package-level object, a method, or a member of a
    /// package-level struct or interface. Each line break of the paragraph is a space, even one that ends the comment.
    pub fn deprecation(&self, object: Object<'p>) -> Option<String> {
        let (all, offset) = (self.deprecations(object.package()?)?, object.offset()?);
        let from = all.objects.partition_point(|notice| notice.offset < offset);
        let mut alike = all.objects[from..].iter().take_while(|notice| notice.offset == offset);
        alike.find(|notice| object.path() == Some(&notice.path)).map(|notice| notice.text.clone())
    }

    /// The same for the comment on a package clause.
    pub fn package_deprecation(&self, package: Package<'p>) -> Option<String> {
        self.deprecations(package)?.package.clone()
    }

    pub(super) fn deprecations(&self, package: Package<'p>) -> Option<Arc<Deprecations>> {
        let (unit, sources) = (package.unit()?, &self.analyzer.engine.sources);
        Some(self.ask(Subject::Package(unit.id), |solver| {
            self.summarize(solver, Contents { id: package.id, files: Vec::new(), facts: None }, |cx| {
                let mut all = Deprecations::default();
                let marked = sources.outlines_where(unit.id, |text| memmem::find(text, MARK.as_bytes()).is_some());
                marked.for_each(|outline| all.add_file(cx.package().program().adopt_outline(outline)));
                all.objects.sort_by_key(|notice| notice.offset);
                all
            })
        }))
    }
}

impl Deprecations {
    fn add_file(&mut self, file: File<'_>) {
        self.package = self.package.take().or_else(|| notice(file.doc()));
        for decl in file.declarations() {
            match decl.kind() {
                NodeKind::FuncDecl { receiver, name, .. } => {
                    let owner = receiver.and_then(|field| field.children().last()).map(Node::text).unwrap_or_default();
                    self.add(&owner, [name], notice(decl.comment_above()));
                }
                NodeKind::ConstDecl(specs) | NodeKind::VarDecl(specs) | NodeKind::TypeDecl(specs) => {
                    let of_group = notice(decl.comment_above());
                    specs.iter().for_each(|spec| self.add_spec(spec, &of_group));
                }
                _ => {}
            }
        }
    }

    fn add_spec(&mut self, spec: Node<'_>, of_group: &Option<String>) {
        let text = notice(spec.comment_above()).or_else(|| of_group.clone());
        match spec.kind() {
            NodeKind::ValueSpec { names, .. } => self.add("", names, text),
            NodeKind::TypeSpec { name, ty, .. } => {
                self.add("", [name], text);
                let (NodeKind::StructType(members) | NodeKind::InterfaceType(members)) = ty.kind() else { return };
                for member in members {
                    if let NodeKind::Field { names, .. } = member.kind() {
                        self.add(&name.text(), names, notice(member.comment_above()));
                    }
                }
            }
            _ => {}
        }
    }

    fn add<'p>(&mut self, owner: &str, names: impl IntoIterator<Item = Node<'p>>, text: Option<String>) {
        let Some(text) = text else { return };
        self.objects.extend(names.into_iter().map(|name| Notice {
            offset: name.span().start,
            path: name.file().shared_path().clone(),
            name: format!("{owner}.{}", name.text()),
            text: text.clone(),
        }));
    }
}

fn notice(doc: Option<String>) -> Option<String> {
    let doc = doc? + "\n";
    doc.split("\n\n").find_map(|paragraph| paragraph.strip_prefix(MARK)).map(|text| text.replace('\n', " "))
}
