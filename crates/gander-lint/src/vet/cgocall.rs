use gander::analysis::Cx;
use gander::{Basic, File, Node, Type, TypeKind, UnaryOp};
use rustc_hash::FxHashSet;

use crate::support::unary;
use crate::vet::common::{calls_in, initializer};

rule! {
    /// C is handed a Go value that has Go pointers in it.
    ///
    /// C may not hold such pointers, and the runtime panics if it notices. Channels, maps, functions and slices always
    /// have them. Pass the first element of a slice, or a `cgo.Handle` for the value.
    ///
    /// ```go,flagged
    /// // static void fill(void *buffer) {}
    /// import "C"
    /// import "unsafe"
    /// func fill(buffer []byte) { C.fill(unsafe.Pointer(&buffer)) }
    /// ```
    /// ```go,mended
    /// // static void fill(void *buffer) {}
    /// import "C"
    /// import "unsafe"
    /// func fill(buffer []byte) { C.fill(unsafe.Pointer(&buffer[0])) }
    /// ```
    cgocall, on files(calls_of_c)
}

/// Rules see what cgo makes of a file. There, `C.f(x)` is `_Cfunc_f(x)`, or `_cgo0 := x; ...; _Cfunc_f(_cgo0)`.
fn calls_of_c<'p>(cx: &Cx<'p>, file: File<'p>) -> Option<()> {
    if !file.is_from_cgo() {
        return None;
    }
    for call in file.declarations().flat_map(calls_in) {
        let name =
            call.callee.unparen().name().and_then(|it| it.strip_prefix("_Cfunc_").or(it.strip_prefix("_C2func_")));
        if name.is_some_and(|name| name != "CBytes")
            && let Some(arg) =
                call.args.iter().map(as_written).find(|&arg| hidden_type(arg).is_some_and(has_go_pointer))
        {
            cx.report(arg, "possibly passing Go type with embedded pointer to C");
        }
    }
    Some(())
}

fn as_written(arg: Node<'_>) -> Node<'_> {
    arg.name().filter(|name| name.starts_with("_cgo")).and_then(|_| initializer(arg)).unwrap_or(arg)
}

/// The type of the `x` in `unsafe.Pointer(x)` and in `*(*unsafe.Pointer)(unsafe.Pointer(&x))`.
fn hidden_type(mut arg: Node<'_>) -> Option<Type<'_>> {
    let is_unsafe = |ty: Type| ty.basic() == Some(Basic::UnsafePointer);
    let converted = |node| Node::as_call(node).filter(|it| it.callee.ty().is_some_and(is_unsafe))?.args.only();
    let reinterpreted = |node| {
        let cast = unary(node, UnaryOp::Star)?.as_call()?;
        cast.callee.ty()?.pointee().filter(|&base| is_unsafe(base))?;
        unary(converted(cast.args.only()?)?, UnaryOp::Address)
    };
    while let Some(inner) = converted(arg).or_else(|| reinterpreted(arg)) {
        arg = inner;
    }
    arg.ty()
}

fn has_go_pointer(ty: Type) -> bool {
    let (mut pending, mut seen) = (vec![ty], FxHashSet::default());
    while let Some(ty) = pending.pop() {
        match ty.underlying().kind() {
            _ if !seen.insert(ty) => {}
            TypeKind::Chan { .. } | TypeKind::Map { .. } | TypeKind::Func(_) | TypeKind::Slice(_) => return true,
            TypeKind::Pointer(elem) | TypeKind::Array { elem, .. } => pending.push(elem),
            TypeKind::Struct(fields) => pending.extend(fields.iter().map(|field| field.object.ty())),
            _ => {}
        }
    }
    false
}
