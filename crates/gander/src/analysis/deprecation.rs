//! What doc comments say is deprecated, or is to be inlined.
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
const INLINE: &str = "//go:fix inline";

/// The notices in one package. Few files have any, and the others are not parsed.
#[derive(Default)]
pub(super) struct Deprecations {
    package: Option<String>,
    /// Sorted by offset.
    objects: Vec<Notice>,
    inlined: Vec<Notice>,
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
        self.package.hash(state);
        for notices in [&self.objects, &self.inlined] {
            let mut notices: Vec<_> = notices.iter().map(|notice| (&notice.name, &notice.text)).collect();
            notices.sort();
            notices.hash(state);
        }
    }
}

impl<'p> Cx<'p> {
    /// What follows "Deprecated: " in the doc comment of a package-level object, a method, or a member of a
    /// package-level struct or interface. Each line break of the paragraph is a space, even one that ends the comment.
    pub fn deprecation(&self, object: Object<'p>) -> Option<String> {
        text_for(object, &self.deprecations(object.package()?)?.objects)
    }

    /// Present if a package-level object or a method is marked `//go:fix inline`. For a constant, this is the source
    /// of its value.
    pub fn inlining(&self, object: Object<'p>) -> Option<String> {
        text_for(object, &self.deprecations(object.package()?)?.inlined)
    }

    /// What follows "Deprecated: " in the comment on a package clause.
    pub fn package_deprecation(&self, package: Package<'p>) -> Option<String> {
        self.deprecations(package)?.package.clone()
    }

    pub(super) fn deprecations(&self, package: Package<'p>) -> Option<Arc<Deprecations>> {
        let (unit, sources) = (package.unit()?, &self.analyzer.engine.sources);
        Some(self.ask(Subject::Package(unit.id), |solver| {
            self.summarize(solver, Contents { id: package.id, files: Vec::new(), facts: None }, |cx| {
                let mut all = Deprecations::default();
                let has_mark =
                    |text: &[u8]| [MARK, INLINE].iter().any(|it| memmem::find(text, it.as_bytes()).is_some());
                let marked = sources.outlines_where(unit.id, has_mark);
                marked.for_each(|outline| all.add_file(cx.package().program().adopt_outline(outline)));
                all.objects.sort_by_key(|notice| notice.offset);
                all.inlined.sort_by_key(|notice| notice.offset);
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
                    self.inlined.extend(decl.has_directive(INLINE).then(|| Notice::new(&owner, name, String::new())));
                }
                NodeKind::ConstDecl(specs) | NodeKind::VarDecl(specs) | NodeKind::TypeDecl(specs) => {
                    let of_group = notice(decl.comment_above());
                    specs.iter().for_each(|spec| self.add_spec(spec, &of_group));
                    let is_marked = |spec: &Node<'_>| decl.has_directive(INLINE) || spec.has_directive(INLINE);
                    specs.iter().filter(is_marked).for_each(|spec| self.add_inlined(spec));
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

    fn add_inlined(&mut self, spec: Node<'_>) {
        match spec.kind() {
            NodeKind::ValueSpec { names, values, .. } => {
                self.inlined.extend(names.iter().zip(values).map(|(name, it)| Notice::new("", name, it.text().into())));
            }
            NodeKind::TypeSpec { name, .. } => self.inlined.push(Notice::new("", name, String::new())),
            _ => {}
        }
    }

    fn add<'p>(&mut self, owner: &str, names: impl IntoIterator<Item = Node<'p>>, text: Option<String>) {
        let Some(text) = text else { return };
        self.objects.extend(names.into_iter().map(|name| Notice::new(owner, name, text.clone())));
    }
}

impl Notice {
    fn new(owner: &str, name: Node<'_>, text: String) -> Notice {
        let path = name.file().shared_path().clone();
        Notice { offset: name.span().start, path, name: format!("{owner}.{}", name.text()), text }
    }
}

fn text_for(object: Object<'_>, notices: &[Notice]) -> Option<String> {
    let offset = object.offset()?;
    let from = notices.partition_point(|notice| notice.offset < offset);
    let mut alike = notices[from..].iter().take_while(|notice| notice.offset == offset);
    alike.find(|notice| object.path() == Some(&notice.path)).map(|notice| notice.text.clone())
}

fn notice(doc: Option<String>) -> Option<String> {
    let doc = doc? + "\n";
    doc.split("\n\n").find_map(|paragraph| paragraph.strip_prefix(MARK)).map(|text| text.replace('\n', " "))
}
