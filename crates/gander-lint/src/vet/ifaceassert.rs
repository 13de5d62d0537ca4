use gander::analysis::Cx;
use gander::{Kind, Node, NodeKind, Object, Type, TypeKind};
use rustc_hash::FxHashSet;

use crate::support::components;

rule! {
    /// A type assertion between two interfaces can never succeed.
    ///
    /// They have a method of the same name with different signatures, and no type can have both.
    ///
    /// ```go,flagged
    /// import "io"
    /// func flush(c io.Closer) { c.(interface{ Close() }).Close() }
    /// ```
    /// ```go,mended
    /// import "io"
    /// func flush(c io.Closer) { c.(interface{ Flush() }).Flush() }
    /// ```
    ifaceassert, on nodes(&[Kind::Assert, Kind::TypeGuard], assertion)
}

fn assertion<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let (NodeKind::Assert { base, .. } | NodeKind::TypeGuard { base, .. }) = node.kind() else { return None };
    let source = base.ty()?;
    if let NodeKind::Assert { ty, .. } = node.kind() {
        return impossible(cx, source, ty);
    }
    let NodeKind::Switch { clauses, .. } = node.parent()?.kind() else { return None };
    for clause in clauses {
        let NodeKind::CaseClause { values, .. } = clause.kind() else { continue };
        for value in values {
            impossible(cx, source, value);
        }
    }
    Some(())
}

fn impossible<'p>(cx: &Cx<'p>, source: Type<'p>, at: Node<'p>) -> Option<()> {
    let target = at.ty().filter(|ty| ty.is_interface())?;
    let offered = source.type_set()?.methods;
    let mut wanted = target.type_set()?.methods;
    wanted.sort_by_key(|method| (!method.is_exported(), method.name()));
    let conflict = wanted.into_iter().find(|&wanted| {
        let is_namesake =
            |it: &&Object| it.name() == wanted.name() && (it.is_exported() || it.package() == wanted.package());
        offered.iter().find(is_namesake).is_some_and(|it| !it.ty().is_identical(wanted.ty()))
    })?;
    // The signatures may agree once the type parameters have their arguments.
    if mentions_type_parameter(vec![source, target]) {
        return None;
    }
    let reason = format!("conflicting types for {} method", conflict.name());
    cx.report(at, format!("impossible type assertion: no type can implement both {source} and {target} ({reason})"));
    Some(())
}

fn mentions_type_parameter(mut pending: Vec<Type>) -> bool {
    let mut seen = FxHashSet::default();
    while let Some(ty) = pending.pop() {
        match ty.kind() {
            _ if !seen.insert(ty) => {}
            TypeKind::Param { .. } => return true,
            TypeKind::Alias { target, .. } => pending.push(target),
            // Only a local type can mention a parameter that is not among its arguments.
            TypeKind::Named { object, args, .. } if object.is_package_level() => pending.extend(args),
            TypeKind::Named { .. } => pending.push(ty.underlying()),
            _ => pending.extend(components(ty)),
        }
    }
    false
}
