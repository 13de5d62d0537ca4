//! Fills a struct literal with the fields that it lacks, and a switch with the cases.

use gander::{Edit, File, Kind, Node, NodeKind, Nodes, Object, ObjectKind, Package, Span, TokenKind, Type};
use rustc_hash::FxHashSet;

use super::Action;
use crate::expected::type_of_literal;
use crate::spell::Speller;
use crate::text::margin;

/// The innermost node of a kind, within the innermost block.
fn around(file: File<'_>, selection: Span, kind: Kind) -> Option<Node<'_>> {
    file.enclosing(selection)
        .into_iter()
        .rev()
        .take_while(|node| node.tag() != Kind::Block)
        .find(|node| node.tag() == kind)
}

pub fn literal(file: File<'_>, selection: Span) -> Option<Action> {
    let literal = around(file, selection, Kind::Composite)?;
    let (NodeKind::Composite { elements, .. }, ty) = (literal.kind(), type_of_literal(literal)?) else { return None };
    let key = |element: Node<'_>| {
        Some(element.children().first().filter(|_| element.tag() == Kind::KeyValue)?.text().into_owned())
    };
    let used = elements.iter().map(key).collect::<Option<FxHashSet<_>>>()?;
    let (speller, brace) = (Speller::new(file), literal.span().end - 1);
    let is_missing = |field: &Object| {
        field.name() != "_"
            && !used.contains(field.name())
            && (field.is_exported() || field.package() == Some(file.package()))
    };
    let missing = ty.fields().map(|field| field.object).filter(is_missing);
    let values: Vec<_> =
        missing.filter_map(|it| Some((it.name(), speller.code_at(brace, || speller.zero(it.ty()))?))).collect();

    let width = values.iter().map(|(name, _)| name.chars().count() + 1).max()?;
    let (text, margin) = (file.text(), margin(file.text(), literal.anchor()));
    let lines = values.iter().map(|(name, value)| format!("\n{margin}\t{:width$} {value},", format!("{name}:")));
    // Comments after the last element stay where they are.
    let start = elements.last().map_or(literal.anchor() + 1, |last| last.span().end);
    let gap = text.get(start as usize..brace as usize)?.trim_ascii_end();
    let has_comma = elements.is_empty() || gander::tokens(gap).any(|token| token.kind == TokenKind::Comma);
    let code = format!(
        "{}{}{}\n{margin}",
        if has_comma { "" } else { "," },
        String::from_utf8_lossy(gap),
        String::from_iter(lines)
    );
    let title = format!("Fill {}", if ty.object().is_some() { Speller::new(file).ty(ty) } else { "the struct".into() });
    Some(Action::spelled(title, file, Edit::replace(Span::new(start, brace), code), &speller))
}

pub fn switch(file: File<'_>, selection: Span) -> Option<Action> {
    let switch = around(file, selection, Kind::Switch)?;
    let NodeKind::Switch { tag: Some(tag), clauses, .. } = switch.kind() else { return None };
    let values =
        |clause| if let NodeKind::CaseClause { values, .. } = Node::kind(clause) { Some(values) } else { None };
    let is_in_body = |clause: Node| {
        clause.span().start <= selection.start
            && clause.anchor() < selection.start
            && selection.start <= clause.span().end
    };
    if clauses.iter().any(is_in_body) {
        return None;
    }
    let present: Vec<_> = clauses.iter().filter_map(values).flat_map(Nodes::iter).collect();
    let default = clauses.last().filter(|&last| values(last).is_some_and(Nodes::is_empty));
    let (speller, at) = (Speller::new(file), default.map_or(switch.span().end - 1, |it| it.span().start));
    let (ty, cases) = match tag.kind() {
        NodeKind::TypeGuard { base, .. } => {
            let types = missing_types(base.ty()?, &present, file.package())?.into_iter();
            (base.ty()?, Vec::from_iter(types.filter_map(|ty| speller.code_at(at, || speller.ty(ty)))))
        }
        _ => {
            let mut seen: FxHashSet<_> = present.iter().filter_map(|value| Some(value.value()?.to_string())).collect();
            let constants = constants_of(tag.ty()?, file.package())?;
            let missing = constants.filter(|it| it.value().is_some_and(|value| seen.insert(value.to_string())));
            (tag.ty()?, Vec::from_iter(missing.filter_map(|it| speller.code_at(at, || speller.qualified(it)))))
        }
    };
    cases.first()?;
    let margin = margin(file.text(), switch.span().start);
    let start = file.text()[..at as usize].trim_ascii_end().len() as u32;
    let code = String::from_iter(cases.iter().map(|case| format!("\n{margin}case {case}:"))) + "\n" + margin;
    let title = format!("Add the missing cases of {}", Speller::new(file).ty(ty));
    Some(Action::spelled(title, file, Edit::replace(Span::new(start, at), code), &speller))
}

fn constants_of<'p>(ty: Type<'p>, viewer: Package<'p>) -> Option<impl Iterator<Item = Object<'p>>> {
    let home = ty.unalias().object()?.package()?;
    let members = home.members().filter(move |it| it.is_exported() || home == viewer);
    Some(members.filter(move |member| member.kind() == ObjectKind::Const && member.ty().is_identical(ty)))
}

/// Those of the interface's package and of `viewer` that implement it.
fn missing_types<'p>(interface: Type<'p>, present: &[Node<'p>], viewer: Package<'p>) -> Option<Vec<Type<'p>>> {
    interface.method_set().first()?;
    let home = interface.unalias().object().and_then(Object::package).filter(|&home| home != viewer);
    let declared = home.into_iter().chain([viewer]).flat_map(Package::types).map(Object::ty);
    let concrete = declared.filter(|&ty| !ty.is_interface() && !ty.is_generic() && ty == ty.unalias());
    let is_present = |ty: Type<'p>| {
        present.iter().filter_map(|case| case.ty()).any(|case| case.pointee().unwrap_or(case).is_identical(ty))
    };
    let missing = concrete.filter(|&ty| !is_present(ty));
    Some(missing.filter_map(|ty| [ty, ty.pointer()].into_iter().find(|it| it.implements(interface))).collect())
}
