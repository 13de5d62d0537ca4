use gander::analysis::Cx;
use gander::{Basic, BinaryOp, Kind, Node, NodeKind, Type, UnaryOp};

use crate::support::{binary, ensure};
use crate::vet::common::is_type;

rule! {
    /// An integer becomes an `unsafe.Pointer` in a way that package unsafe does not allow.
    ///
    /// The garbage collector does not see an address in a `uintptr`, so it may free or move what is there. The
    /// conversion back has to be in the same expression as the conversion to the integer. For the same reason, a
    /// `reflect.SliceHeader` or `StringHeader` may only be used through a pointer to a real slice or string.
    /// The standard library is exempt, unless vet is given a flag for some analyzer.
    ///
    /// ```go,flagged
    /// import "unsafe"
    /// func next(p unsafe.Pointer) unsafe.Pointer { address := uintptr(p); return unsafe.Pointer(address + 8) }
    /// ```
    /// ```go,mended
    /// import "unsafe"
    /// func next(p unsafe.Pointer) unsafe.Pointer { return unsafe.Add(p, 8) }
    /// ```
    unsafeptr, on nodes(&[Kind::Call, Kind::Unary], misuse)
}

fn misuse<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    ensure(node.tag() == Kind::Unary || is_type(node.children().first()?))?;
    let misused = match node.kind() {
        NodeKind::Unary { op: UnaryOp::Star, .. } => node.ty().filter(|&ty| is_header(ty))?.to_string(),
        NodeKind::Unary { op: UnaryOp::Address, operand } => operand.ty().filter(|&ty| is_header(ty))?.to_string(),
        _ => {
            converted(node, Basic::Uintptr, Basic::UnsafePointer).filter(|&address| !is_fresh(address.unparen()))?;
            "unsafe.Pointer".into()
        }
    };
    let is_exempt = cx.unit().is_std() && cx.flag("unsafeptr.spare-std") == Some(true);
    (!is_exempt).then(|| _ = cx.report(node, format!("possible misuse of {misused}")))
}

/// The operand, if this is a conversion between these underlying types.
fn converted(node: Node<'_>, from: Basic, to: Basic) -> Option<Node<'_>> {
    let NodeKind::Call { callee, args, .. } = node.kind() else { return None };
    args.only().filter(|arg| {
        is_type(callee) && callee.ty().and_then(Type::basic) == Some(to) && arg.ty().and_then(Type::basic) == Some(from)
    })
}

fn is_header(ty: Type) -> bool {
    ty.is("reflect.SliceHeader") || ty.is("reflect.StringHeader")
}

/// Whether the address was a pointer a moment ago.
fn is_fresh(address: Node) -> bool {
    match address.kind() {
        NodeKind::Selector { base, member } => {
            member.name() == Some("Data") && base.ty().and_then(Type::pointee).is_some_and(is_header)
        }
        NodeKind::Call { callee, args, .. } if args.is_empty() => {
            matches!(callee.kind(), NodeKind::Selector { base, member }
                if matches!(member.name(), Some("Pointer" | "UnsafeAddr")) && base.ty().is_some_and(|ty| ty.is("reflect.Value")))
        }
        _ => is_offset_from_pointer(address),
    }
}

/// `uintptr(p) + a - b &^ c`, in which only the first term is an address.
fn is_offset_from_pointer(mut sum: Node) -> bool {
    while let Some((left, BinaryOp::Add | BinaryOp::Sub | BinaryOp::AndNot, right)) = binary(sum.unparen()) {
        if is_offset_from_pointer(right) {
            return false;
        }
        sum = left;
    }
    converted(sum.unparen(), Basic::UnsafePointer, Basic::Uintptr).is_some()
}
