use gander::analysis::Cx;
use gander::{Kind, Node, NodeKind, Object, Type, TypeKind};

use crate::support::{ensure, is_blank, skip_generated};

rule! {
    /// A receiver is named after its type, like any parameter, and not `this` or `self`. An unused one needs no name.
    ///
    /// ```go,flagged
    /// type Stack []int
    /// func (self Stack) Len() int { return len(self) }
    /// ```
    /// ```go,mended
    /// type Stack []int
    /// func (s Stack) Len() int { return len(s) }
    /// ```
    ST1006, on nodes(&[Kind::FuncDecl], receiver_name)
}

fn receiver_name<'p>(cx: &Cx<'p>, function: Node<'p>) -> Option<()> {
    let NodeKind::FuncDecl { receiver, name: method, .. } = function.kind() else { return None };
    let NodeKind::Field { names, ty, .. } = receiver?.kind() else { return None };
    let name = names.only()?;
    let message = match name.name()? {
        "this" | "self" => {
            r#"receiver name should be a reflection of its identity; don't use generic names such as "this" or "self""#
        }
        "_" => "receiver name should not be an underscore, omit the name if it is unused",
        _ => return None,
    };
    ensure(!is_blank(method) && plain_receiver_type(ty.ty()?).is_some())?;
    skip_generated(cx, function)?;
    cx.report(name, message);
    Some(())
}

/// The `T` of a receiver of type `T` or `*T`. Staticcheck passes over generic types and aliases.
pub(super) fn plain_receiver_type(ty: Type<'_>) -> Option<Object<'_>> {
    let TypeKind::Named { object, params, args } = ty.pointee().unwrap_or(ty).kind() else { return None };
    (params.is_empty() && args.is_empty()).then_some(object)
}
