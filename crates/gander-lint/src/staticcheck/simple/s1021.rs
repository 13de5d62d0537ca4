use gander::analysis::Cx;
use gander::{Edit, File, Kind, Node, NodeKind, Object, Span};
use rustc_hash::FxHashMap;

use crate::support::{assignment, ensure, is_blank, named_object, refers_to, skip_generated};

rule! {
    /// A variable that gets its only value on the next line can get it in its declaration.
    ///
    /// ```go,flagged
    /// func f(n int) any {
    ///     var x any
    ///     x = n
    ///     return x
    /// }
    /// ```
    /// ```go,mended
    /// func f(n int) any {
    ///     var x any = n
    ///     return x
    /// }
    /// ```
    S1021, on nodes(&[Kind::VarDecl], declared_then_assigned)
}

fn declared_then_assigned<'p>(cx: &Cx<'p>, declaration: Node<'p>) -> Option<()> {
    let NodeKind::ValueSpec { names, ty: Some(ty), values } = declaration.children().only()?.kind() else {
        return None;
    };
    let next = declaration.next_sibling().filter(|next| next.tag() == Kind::Assign)?;
    let ((target, value), name) = (assignment(next)?, names.only()?);
    ensure(values.is_empty() && declaration.parent()?.tag() == Kind::Block && target.name() == name.name())?;
    ensure(!is_blank(name) && !refers_to(value, name.object()?))?;
    ensure(cx.memo(|| Assignments::of(cx.file())).0.get(&name.object()?) == Some(&1))?;
    skip_generated(cx, declaration)?;
    let merged = format!("var {} {} = ", name.text(), ty.text());
    let edit = Edit::replace(Span::new(declaration.span().start, value.span().start), merged);
    cx.report(declaration, "should merge variable declaration with assignment on next line")
        .safe_fix("Merge the declaration and the assignment", [edit]);
    Some(())
}

/// How often each variable is on the left of `=`, `:=` or an operator such as `+=`.
struct Assignments<'p>(FxHashMap<Object<'p>, usize>);

gander::memo!(Assignments<'p>);

impl<'p> Assignments<'p> {
    fn of(file: File<'p>) -> Self {
        let targets = file.nodes().filter_map(|node| match node.kind() {
            NodeKind::Assign { left, .. } | NodeKind::Define { left, .. } => Some(left),
            NodeKind::Compound { .. } => Some(node.children().take(1)),
            _ => None,
        });
        let mut counts = FxHashMap::default();
        targets.flatten().filter_map(named_object).for_each(|variable| *counts.entry(variable).or_default() += 1);
        Assignments(counts)
    }
}
