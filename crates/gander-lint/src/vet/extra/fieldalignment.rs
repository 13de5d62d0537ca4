use std::cell::RefCell;
use std::cmp::Reverse;

use gander::analysis::Cx;
use gander::{Basic, Edit, Kind, Node, NodeKind, Span, Type, TypeKind};
use rustc_hash::FxHashMap;

use crate::support::with_stack;

rule! {
    /// A struct would be smaller, or quicker for the garbage collector to scan, with its fields in another order.
    ///
    /// Padding is least with the most aligned fields first. The collector reads a value up to its last pointer, so
    /// that work is least with the pointers first. Neither matters unless there are very many of the values.
    ///
    /// ```go,flagged
    /// type entry struct { valid bool; count int32; dirty bool }
    /// ```
    /// ```go,mended
    /// type entry struct { count int32; valid, dirty bool }
    /// ```
    fieldalignment, on nodes(&[Kind::StructType], order)
}

fn order<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let ty = node.ty()?;
    let TypeKind::Struct(fields) = ty.underlying().kind() else { return None };
    let word = ty.pointer().size()?;
    let layouts = cx.memo(|| Layouts { word, known: RefCell::default() });
    let mut fields: Vec<_> = fields.iter().map(|field| layouts.of(field.object.ty())).enumerate().collect();
    let now = Layout::of_struct(fields.iter().map(|it| it.1));
    fields.sort_by_key(|(_, it)| {
        let tail = if it.pointer_bytes == 0 { u64::MAX } else { it.size - it.pointer_bytes };
        (it.size != 0, Reverse(it.align), tail, Reverse(it.size))
    });
    let best = Layout::of_struct(fields.iter().map(|it| it.1));

    let message = if now.size != best.size {
        format!("struct of size {} could be {}", now.size, best.size)
    } else if now.pointer_bytes != best.pointer_bytes {
        format!("struct with {} pointer bytes could be {}", now.pointer_bytes, best.pointer_bytes)
    } else {
        return None;
    };
    let lines: Vec<_> = node.children().iter().flat_map(field_lines).collect();
    let reordered: String = fields.iter().map(|&(index, _)| format!("\t{}\n", lines[index])).collect();
    // Literals without keys, encodings and C all depend on the order.
    cx.report(Span::new(node.span().start, node.span().start + "struct".len() as u32), message)
        .unsafe_fix("Rearrange fields", [Edit::replace(node, format!("struct {{\n{reordered}}}"))]);
    Some(())
}

/// `a, b T` as two fields.
fn field_lines(field: Node) -> Vec<String> {
    match field.kind() {
        NodeKind::Field { names, ty, .. } if names.len() > 1 => {
            let rest = field.file().text_of(Span::new(ty.span().start, field.span().end));
            names.iter().map(|name| format!("{} {rest}", name.text())).collect()
        }
        _ => vec![field.text().into()],
    }
}

#[derive(Clone, Copy)]
struct Layout {
    size: u64,
    align: u64,
    /// From the start to the end of the last pointer.
    pointer_bytes: u64,
}

impl Layout {
    fn of_struct(fields: impl Iterator<Item = Layout>) -> Layout {
        let round = |size: u64, align| size.checked_next_multiple_of(align).unwrap_or(u64::MAX);
        let (mut whole, mut ends_empty) = (Layout { size: 0, align: 1, pointer_bytes: 0 }, false);
        for field in fields {
            let offset = round(whole.size, field.align);
            if field.pointer_bytes > 0 {
                whole.pointer_bytes = offset.saturating_add(field.pointer_bytes);
            }
            (whole.size, whole.align) = (offset.saturating_add(field.size), whole.align.max(field.align));
            ends_empty = field.size == 0 && offset > 0;
        }
        // The address of an empty last field must not be that of the next value.
        Layout { size: round(whole.size.saturating_add(ends_empty.into()), whole.align), ..whole }
    }
}

/// Unlike the compiler's, these layouts cover type parameters, which count as interfaces.
struct Layouts<'p> {
    word: u64,
    known: RefCell<FxHashMap<Type<'p>, Layout>>,
}

gander::memo!(Layouts<'p>);

impl<'p> Layouts<'p> {
    fn of(&self, ty: Type<'p>) -> Layout {
        if let Some(&layout) = self.known.borrow().get(&ty) {
            return layout;
        }
        let words =
            |size, pointers| Layout { size: size * self.word, align: self.word, pointer_bytes: pointers * self.word };
        let layout = with_stack(|| match ty.underlying().kind() {
            TypeKind::Struct(fields) => Layout::of_struct(fields.iter().map(|field| self.of(field.object.ty()))),
            TypeKind::Array { len, elem } => {
                let elem = self.of(elem);
                let size = elem.size.saturating_mul(len as u64);
                let has_pointers = size > 0 && elem.pointer_bytes > 0;
                Layout {
                    size,
                    pointer_bytes: if has_pointers { size - elem.size + elem.pointer_bytes } else { 0 },
                    ..elem
                }
            }
            TypeKind::Interface { .. } | TypeKind::Param { .. } => words(2, 2),
            TypeKind::Slice(_) => words(3, 1),
            TypeKind::Basic(Basic::String) => words(2, 1),
            TypeKind::Basic(basic) if basic != Basic::UnsafePointer => {
                let size = ty.size().unwrap_or(self.word);
                Layout { size, align: size.min(self.word), pointer_bytes: 0 }
            }
            _ => words(1, 1),
        });
        self.known.borrow_mut().insert(ty, layout);
        layout
    }
}
