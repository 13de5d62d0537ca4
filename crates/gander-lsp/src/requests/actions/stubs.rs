//! Adds the methods that a type lacks to implement an interface.

use gander::{Category, Edit, File, Node, NodeKind, Object, Type, TypeKind};

use super::{Action, after_declaration, free_name};
use crate::expected::Expected;
use crate::spell::{Speller, TOP_LEVEL, join};
use crate::workspace::Workspace;

pub const UNIMPLEMENTED: &str = "{\n\tpanic(\"unimplemented\")\n}";

/// `nodes` are those around an error, outermost first.
pub fn methods(nodes: &[Node<'_>], workspace: &Workspace) -> Option<Action> {
    let start = nodes.last()?.span().start;
    let (ty, interface) = nodes.iter().filter(|node| node.span().start == start).find_map(|&node| mismatch(node))?;
    let receiver = Receiver::of(ty, workspace)?;
    let (speller, mut code) = (Speller::new(receiver.file), String::new());
    for method in interface.method_set() {
        if ty.lookup(method.name(), receiver.file.package()).is_ok() {
            continue;
        }
        let signature = method
            .ty()
            .signature()
            .filter(|_| method.is_exported() || method.package() == Some(receiver.file.package()))?;
        let names: Vec<_> = signature.params.iter().chain(&signature.results).map(|it| it.name()).collect();
        code += &receiver.method(method.name(), &speller.code_at(TOP_LEVEL, || speller.signature(&signature))?, &names);
    }
    let title = format!("Add the missing methods of {}", Speller::new(nodes[0].file()).ty(interface));
    (!code.is_empty()).then(|| Action::spelled(title, receiver.file, Edit::insert(receiver.end, code), &speller))
}

/// The type of a node, and the interface that it is asked to implement but does not.
fn mismatch(node: Node<'_>) -> Option<(Type<'_>, Type<'_>)> {
    let (ty, interface) = match (node.kind(), node.parent()?.kind()) {
        (NodeKind::Assert { base, ty }, _) if base.ty().zip(ty.ty()).is_some_and(|(a, b)| !b.implements(a)) => {
            (ty.ty()?, base.ty()?)
        }
        (_, NodeKind::Call { callee, .. }) if callee != node && callee.category() == Some(Category::Type) => {
            (node.ty()?, callee.ty()?)
        }
        _ => (node.ty()?, Expected::at(node).ty?),
    };
    (interface.is_interface() && !ty.implements(interface)).then_some((ty, interface))
}

/// A type of the user's that can be given methods.
pub struct Receiver<'p> {
    pub file: File<'p>,
    /// Where new methods go.
    pub end: u32,
    pub name: String,
    ty: String,
}

impl<'p> Receiver<'p> {
    /// New methods are in the method set of `ty`, and take after those that are there.
    pub fn of(ty: Type<'p>, workspace: &Workspace) -> Option<Self> {
        let named = ty.pointee().unwrap_or(ty).unalias().object().filter(|it| it.is_package_level())?;
        let TypeKind::Named { params, .. } = named.ty().kind() else { return None };
        if named.ty().is_interface() || named.ty().pointee().is_some() || workspace.is_dependency(named.path()?) {
            return None;
        }
        let own = named.ty().members().into_iter().filter(|member| member.path.len() == 1).map(|member| member.object);
        let own: Vec<_> = own.filter(|method| method.receiver().is_some()).collect();
        let used =
            own.iter().filter_map(|method| method.receiver()).map(Object::name).find(|name| !matches!(*name, "" | "_"));
        let initial = || named.name().chars().take(1).flat_map(char::to_lowercase).collect();
        let last = own.iter().chain([&named]).filter(|it| it.path() == named.path()).max_by_key(|it| it.offset())?;
        let params = join(params.iter().filter_map(|param| Some(param.object()?.name().into())), ", ");
        let params = if params.is_empty() { params } else { format!("[{params}]") };
        Some(Receiver {
            file: named.file()?,
            end: after_declaration(last.node()?),
            name: used.map_or_else(initial, String::from),
            ty: format!("{}{}{params}", if ty.pointee().is_some() { "*" } else { "" }, named.name()),
        })
    }

    /// `taken` has the names of the parameters and results.
    pub fn method(&self, name: &str, signature: &str, taken: &[&str]) -> String {
        let receiver = free_name(&self.name, |name| taken.contains(&name));
        format!("\n\nfunc ({receiver} {}) {name}{signature} {UNIMPLEMENTED}", self.ty)
    }
}
