//! Declares a function, method or variable that is used but missing, with the types that its use asks for.

use gander::{Call, Category, Edit, Kind, Node, NodeKind, Type, TypeKind};

use super::stubs::{Receiver, UNIMPLEMENTED};
use super::{Action, after_declaration, free_name, name_for, statement_around};
use crate::expected::{Expected, results_around, wants_type};
use crate::spell::{Speller, TOP_LEVEL, join};
use crate::text::margin;
use crate::workspace::Workspace;

pub fn missing(name: Node<'_>, workspace: &Workspace) -> Option<Action> {
    let parent = name.parent().filter(|_| name.name().is_some() && !wants_type(name))?;
    let call_of =
        |callee: Node<'_>| callee.parent().and_then(Node::as_call).filter(|call| call.callee == callee).is_some();
    match parent.kind() {
        NodeKind::Selector { base, member } if member == name && call_of(parent) => {
            method(name, base, parent.parent()?.as_call()?, workspace)
        }
        NodeKind::Selector { .. } => None,
        _ if call_of(name) => function(name, parent.as_call()?),
        _ => variable(name),
    }
}

fn function<'p>(name: Node<'p>, call: Call<'p>) -> Option<Action> {
    let (speller, at) = (Speller::new(name.file()), after_declaration(name));
    let code = format!("\n\nfunc {}{} {UNIMPLEMENTED}", name.text(), signature(call, "", &speller)?);
    Some(Action::spelled(format!("Declare function {}", name.text()), name.file(), Edit::insert(at, code), &speller))
}

fn method<'p>(name: Node<'p>, base: Node<'p>, call: Call<'p>, workspace: &Workspace) -> Option<Action> {
    let receiver = Receiver::of(base.ty().filter(|_| base.category() != Some(Category::Type))?, workspace)?;
    let is_accessible = name.text().starts_with(char::is_uppercase) || receiver.file.package() == name.file().package();
    let speller = Speller::new(receiver.file);
    let signature = signature(call, &receiver.name, &speller).filter(|_| is_accessible)?;
    let edit = Edit::insert(receiver.end, receiver.method(&name.text(), &signature, &[]));
    Some(Action::spelled(format!("Declare method {}", name.text()), receiver.file, edit, &speller))
}

/// No parameter gets the name `taken`.
fn signature<'p>(call: Call<'p>, taken: &str, speller: &Speller<'p>) -> Option<String> {
    let spell = |ty: Option<Type<'p>>| match ty.map(Type::defaulted).filter(|ty| ty.to_string() != "untyped nil") {
        Some(ty) => speller.code_at(TOP_LEVEL, || speller.ty(ty)),
        None => Some("any".into()),
    };
    let (mut names, mut params) = (vec![taken.to_owned()], Vec::new());
    for argument in call.args {
        let types = match argument.ty().map(Type::kind) {
            Some(TypeKind::Tuple(types)) => types.into_iter().map(|ty| spell(Some(ty))).collect::<Option<_>>()?,
            Some(TypeKind::Slice(elem)) if call.spread && Some(argument) == call.args.last() => {
                vec![format!("...{}", spell(Some(elem))?)]
            }
            _ => vec![spell(argument.ty())?],
        };
        for ty in types {
            let name = free_name(&name_for(argument), |name| name == "panic" || names.iter().any(|it| it == name));
            params.push(format!("{name} {ty}"));
            names.push(name);
        }
    }
    let results = results(call.node).into_iter().map(spell).collect::<Option<Vec<_>>>()?;
    Some(match &results[..] {
        [] => format!("({})", params.join(", ")),
        [only] => format!("({}) {only}", params.join(", ")),
        _ => format!("({}) ({})", params.join(", "), join(results.into_iter(), ", ")),
    })
}

/// An unknown type is absent.
fn results(call: Node<'_>) -> Vec<Option<Type<'_>>> {
    match call.parent().map(Node::kind) {
        Some(NodeKind::ExprStmt(_) | NodeKind::Go(_) | NodeKind::Defer(_)) => Vec::new(),
        Some(NodeKind::Assign { left, right } | NodeKind::Define { left, right }) if right.only() == Some(call) => {
            let by_custom = |name: Node| {
                let ty = match name.name()? {
                    "err" => "error",
                    "ok" => "bool",
                    _ => return None,
                };
                Some(call.file().package().program().universe().lookup(ty)?.ty())
            };
            left.iter().map(|target| target.ty().or_else(|| by_custom(target))).collect()
        }
        Some(NodeKind::Return(values)) if values.only() == Some(call) => {
            results_around(call).unwrap_or_default().iter().map(|result| Some(result.ty())).collect()
        }
        _ => vec![Expected::at(call).ty],
    }
}

fn variable(name: Node<'_>) -> Option<Action> {
    let (file, statement, parent) = (name.file(), statement_around(name)?, name.parent()?);
    let title = format!("Declare variable {}", name.text());
    let ty = match parent.kind() {
        NodeKind::Assign { left, right } if left.index_of(name).is_some() => {
            if left.len() == 1 && parent == statement && right.only()?.category() != Some(Category::Nil) {
                return Some(Action::new(title, file, [Edit::insert(parent.anchor(), ":")]));
            }
            let index = left.index_of(name)?;
            match right.only().and_then(Node::ty).map(Type::kind) {
                Some(TypeKind::Tuple(types)) => *types.get(index)?,
                _ => right.get(index)?.ty()?.defaulted(),
            }
        }
        NodeKind::KeyValue { key, .. } if key == name => return None,
        _ => Expected::at(name).ty?,
    };
    let (speller, at) = (Speller::new(file), statement.span().start);
    let ty = speller
        .code_at(at, || speller.ty(ty))
        .filter(|ty| ty != "untyped nil" && statement.tag() != Kind::ConstDecl)?;
    let code = format!("var {} {ty}\n{}", name.text(), margin(file.text(), at));
    Some(Action::spelled(title, file, Edit::insert(at, code), &speller))
}
