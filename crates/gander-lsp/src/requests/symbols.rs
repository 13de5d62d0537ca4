//! The declarations of a file, or of all files. Syntax is enough for these.

use std::path::Path;

use gander::{Effort, File, Node, NodeKind, Snapshot, Span};
use lsp_types::{
    BaseSymbolInformation, DocumentSymbol, DocumentSymbolResponse, SymbolInformation, SymbolKind as Kind,
    WorkspaceSymbolParams, WorkspaceSymbolResponse,
};
use rustc_hash::FxHashSet;

use crate::protocol::Result;
use crate::workspace::{Places, Workspace};

const MAX_MATCHES: usize = 200;
/// A program keeps the trees that it has parsed, so a search starts a new one every so often.
const PACKAGES_PER_PROGRAM: usize = 16;

struct Symbol {
    /// A method's has its receiver type before it.
    name: String,
    kind: Kind,
    detail: String,
    whole: Span,
    identifier: Span,
    members: Vec<Symbol>,
}

pub fn of_document(path: &Path, workspace: &Workspace) -> Result<Option<DocumentSymbolResponse>> {
    let snapshot = workspace.home_snapshot(path)?;
    let program = snapshot.check(|_| Effort::Trust)?;
    let file = snapshot.holding(path).first().and_then(|&unit| program.package_of(unit).file(path));
    let (symbols, places) = (file.map(symbols).unwrap_or_default(), &mut workspace.places());
    Ok(Some(match workspace.client.nests_symbols {
        true => symbols.iter().map(|symbol| symbol.nested(path, places)).collect::<Vec<_>>().into(),
        false => flatten(symbols).map(|symbol| symbol.located(path, places)).collect::<Vec<_>>().into(),
    }))
}

/// Matches any part of a name, in either case. Whole names come first, then short ones.
pub fn of_workspace(params: WorkspaceSymbolParams, workspace: &Workspace) -> Result<Option<WorkspaceSymbolResponse>> {
    let query = params.query.to_lowercase();
    let last_part = query.rsplit('.').next().unwrap_or_default();
    let rank = |name: &str| (name.rsplit('.').next().map(str::to_lowercase).as_deref() != Some(last_part), name.len());
    let mut found = Vec::new();
    workspace.rescan();
    for view in workspace.modules() {
        let Ok(snapshot) = workspace.snapshot(&view).map(Snapshot::transient) else { continue };
        let mut unseen: FxHashSet<_> = snapshot.files().collect();
        let may_match = |text: Vec<u8>| String::from_utf8_lossy(&text).to_lowercase().contains(last_part);
        unseen.retain(|path| snapshot.read(path).is_ok_and(may_match));
        let units: Vec<_> = snapshot.units().filter(|unit| unit.files().any(|path| unseen.contains(path))).collect();
        for units in units.chunks(PACKAGES_PER_PROGRAM) {
            let program = workspace.check(&snapshot, |_| Effort::Trust)?;
            let files = units.iter().flat_map(|&unit| program.package_of(unit).files());
            for file in files.filter(|file| unseen.remove(file.path())) {
                let matches = flatten(symbols(file)).filter(|symbol| symbol.name.to_lowercase().contains(&query));
                found.extend(matches.map(|symbol| (file.path().to_owned(), symbol)));
            }
            found.sort_by_cached_key(|(_, symbol)| rank(&symbol.name));
            found.truncate(MAX_MATCHES);
        }
    }
    let places = &mut workspace.places();
    Ok(Some(found.iter().map(|(path, symbol)| symbol.located(path, places)).collect::<Vec<_>>().into()))
}

fn symbols(file: File<'_>) -> Vec<Symbol> {
    let of_declaration = |declaration: Node<'_>| match declaration.kind() {
        NodeKind::FuncDecl { receiver: None, name, ty, .. } => {
            vec![Symbol::new(name, Kind::Function, declaration, Some(ty))]
        }
        NodeKind::FuncDecl { receiver: Some(receiver), name, ty, .. } => {
            let NodeKind::Field { ty: owner, .. } = receiver.kind() else { return Vec::new() };
            let owner = owner.walk().find_map(Node::name).unwrap_or_default();
            vec![Symbol::new(name, Kind::Method, declaration, Some(ty)).within(owner)]
        }
        NodeKind::ConstDecl(specs) => specs.into_iter().flat_map(|spec| of_spec(spec, Kind::Constant)).collect(),
        NodeKind::VarDecl(specs) => specs.into_iter().flat_map(|spec| of_spec(spec, Kind::Variable)).collect(),
        NodeKind::TypeDecl(specs) => specs.into_iter().flat_map(|spec| of_spec(spec, Kind::Class)).collect(),
        _ => Vec::new(),
    };
    file.declarations().flat_map(of_declaration).filter(|symbol| symbol.name != "_" && symbol.has_name()).collect()
}

fn of_spec(spec: Node<'_>, kind: Kind) -> Vec<Symbol> {
    let members = |fields: Vec<Node<'_>>, kind| {
        fields.into_iter().flat_map(|field| of_spec(field, kind)).filter(Symbol::has_name).collect()
    };
    match spec.kind() {
        NodeKind::ValueSpec { names, ty, .. } => {
            names.into_iter().map(|name| Symbol::new(name, kind, spec, ty)).collect()
        }
        NodeKind::Field { names, ty, .. } if names.is_empty() => vec![Symbol::new(ty, Kind::Field, spec, None)],
        NodeKind::Field { names, ty, .. } => {
            names.into_iter().map(|name| Symbol::new(name, kind, spec, Some(ty))).collect()
        }
        NodeKind::TypeSpec { name, ty, .. } => vec![match ty.kind() {
            NodeKind::StructType(fields) => {
                Symbol { members: members(fields.to_vec(), Kind::Field), ..Symbol::new(name, Kind::Struct, spec, None) }
            }
            NodeKind::InterfaceType(fields) => Symbol {
                members: members(fields.to_vec(), Kind::Method),
                ..Symbol::new(name, Kind::Interface, spec, None)
            },
            _ => Symbol::new(name, kind, spec, Some(ty)),
        }],
        _ => Vec::new(),
    }
}

fn flatten(symbols: Vec<Symbol>) -> impl Iterator<Item = Symbol> {
    symbols.into_iter().flat_map(|mut symbol| {
        let members: Vec<_> = symbol.members.drain(..).map(|member| member.within(&symbol.name)).collect();
        [symbol].into_iter().chain(members)
    })
}

impl Symbol {
    fn new(name: Node<'_>, kind: Kind, declaration: Node<'_>, ty: Option<Node<'_>>) -> Symbol {
        let (identifier, around) = (name.span(), declaration.span());
        Symbol {
            name: name.name().map_or_else(|| name.text().into(), String::from),
            kind,
            detail: ty.and_then(|ty| ty.text().lines().next().map(String::from)).unwrap_or_default(),
            // In broken code, a name can stick out of its declaration.
            whole: Span::new(around.start.min(identifier.start), around.end.max(identifier.end)),
            identifier,
            members: Vec::new(),
        }
    }

    /// Broken code can declare something without one, and editors then refuse the whole answer.
    fn has_name(&self) -> bool {
        !self.name.trim().is_empty()
    }

    fn within(self, owner: &str) -> Symbol {
        Symbol { name: format!("{owner}.{}", self.name), ..self }
    }

    #[expect(deprecated, reason = "the field has to be given")]
    fn nested(&self, path: &Path, places: &mut Places<'_>) -> DocumentSymbol {
        DocumentSymbol {
            name: self.name.clone(),
            kind: self.kind,
            detail: Some(self.detail.clone()),
            range: places.range(path, self.whole),
            selection_range: places.range(path, self.identifier),
            children: Some(self.members.iter().map(|member| member.nested(path, places)).collect()),
            tags: None,
            deprecated: None,
        }
    }

    fn located(&self, path: &Path, places: &mut Places<'_>) -> SymbolInformation {
        let about = BaseSymbolInformation::new(self.name.clone(), self.kind, None, None);
        SymbolInformation::new(None, places.location(path, self.identifier), about)
    }
}
