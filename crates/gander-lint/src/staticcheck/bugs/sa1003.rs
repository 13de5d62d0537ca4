use gander::analysis::Cx;
use gander::{Basic, Call, TypeKind};
use rustc_hash::FxHashSet;

use crate::ssa::{boxed_argument, flag};

rule! {
    /// `binary.Write` is given a value whose size is not fixed, and will return an error.
    ///
    /// It writes sized numbers and booleans, and arrays, structs and slices of them. `int`, strings and maps have no fixed size.
    ///
    /// ```go,flagged
    /// import ("encoding/binary"; "io")
    /// func length(w io.Writer, s string) error { return binary.Write(w, binary.BigEndian, len(s)) }
    /// ```
    /// ```go,mended
    /// import ("encoding/binary"; "io")
    /// func length(w io.Writer, s string) error { return binary.Write(w, binary.BigEndian, uint32(len(s))) }
    /// ```
    SA1003, on calls_of(&["encoding/binary.Write"], no_fixed_size)
}

fn no_fixed_size<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let (argument, ty) = boxed_argument(cx, call, 2)?;
    let data = ty.pointee().unwrap_or(ty);
    let element = match data.underlying().kind() {
        TypeKind::Slice(elem) | TypeKind::Map { elem, .. } | TypeKind::Chan { elem, .. } => elem,
        _ => data,
    };
    let (mut pending, mut seen) = (vec![element], FxHashSet::default());
    while let Some(part) = pending.pop() {
        use Basic::*;
        match part.underlying().kind() {
            TypeKind::Basic(Int8 | Int16 | Int32 | Int64 | Uint8 | Uint16 | Uint32 | Uint64) => {}
            TypeKind::Basic(Float32 | Float64 | Complex64 | Complex128) => {}
            TypeKind::Basic(Bool) if call.node.file().go_version() >= 8 => {}
            TypeKind::Interface { .. } | TypeKind::Param { .. } => {}
            TypeKind::Array { elem, .. } => pending.push(elem),
            TypeKind::Struct(fields) => {
                pending.extend(fields.iter().map(|it| it.object.ty()).filter(|&it| seen.insert(it)))
            }
            _ => return flag(cx, argument, format!("value of type {ty} cannot be used with binary.Write")),
        }
    }
    None
}
