//! How the local variables of a file are used, counted in one walk for the rules that ask.

use gander::{File, Kind, Node, NodeKind, Object, ObjectKind, UnaryOp};
use rustc_hash::FxHashMap;

use super::{enclosing_function, parent_unparen};
use gander::analysis::Cx;

/// What is done with one variable.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    /// How often it is on the left of `=`, `:=` or an operator such as `+=`.
    pub assignments: u32,
    /// How often it is named anywhere else, its declaration aside.
    pub reads: u32,
    /// Whether it may change in another way: by `++`, as the variable of a `range`, or through its address.
    pub is_volatile: bool,
    /// The offset of its name in the last assignment.
    assigned_at: Option<u32>,
}

/// The usage of each variable, by the offset of its declaration.
struct Variables(FxHashMap<u32, Usage>);

gander::memo!(Variables);

impl Variables {
    fn of(file: File<'_>) -> Variables {
        let mut variables = FxHashMap::<u32, Usage>::default();
        for name in file.nodes().filter(|node| node.tag() == Kind::Name) {
            let Some(offset) = name.object().and_then(local_offset) else { continue };
            let usage = variables.entry(offset).or_default();
            let precedes = |other: Option<Node<'_>>| other.is_some_and(|other| name.span().end <= other.span().start);
            let is_assigned = match parent_unparen(name).map(Node::kind) {
                Some(NodeKind::Assign { right, .. } | NodeKind::Define { right, .. }) => precedes(right.first()),
                Some(NodeKind::Compound { right, .. }) => precedes(Some(right)),
                Some(NodeKind::Range { subject, .. }) => {
                    usage.is_volatile |= precedes(Some(subject));
                    false
                }
                Some(NodeKind::IncDec { .. } | NodeKind::Unary { op: UnaryOp::Address, .. }) => {
                    usage.is_volatile = true;
                    false
                }
                _ => false,
            };
            if is_assigned {
                usage.assignments += 1;
                usage.assigned_at = Some(name.span().start);
            } else {
                usage.reads += u32::from(name.span().start != offset);
            }
        }
        Variables(variables)
    }
}

fn local_offset(object: Object<'_>) -> Option<u32> {
    (object.kind() == ObjectKind::Var && !object.is_package_level()).then(|| object.offset())?
}

/// What is done with the local variable that an identifier denotes.
pub fn usage<'p>(cx: &Cx<'p>, name: Node<'p>) -> Option<Usage> {
    let offset = local_offset(super::named_object(name)?)?;
    cx.memo(|| Variables::of(cx.file())).0.get(&offset).copied()
}

/// The expression that a variable surely holds where this identifier reads it.
///
/// The variable must get its value once, earlier in the same block, and nothing in between may jump.
pub fn sole_value<'p>(cx: &Cx<'p>, name: Node<'p>) -> Option<Node<'p>> {
    let (usage, variable) = (usage(cx, name)?, name.unparen().object()?);
    let target = name.file().node_at(usage.assigned_at.or(variable.offset())?)?;
    let (statement, targets, values) = match target.parent()?.kind() {
        NodeKind::Assign { left, right } | NodeKind::Define { left, right } => (target.parent()?, left, right),
        NodeKind::ValueSpec { names, values, .. } => (target.parent()?.parent()?, names, values),
        _ => return None,
    };
    let is_sole = usage.assignments <= 1 && !usage.is_volatile && targets.len() == values.len();
    let mut around = name.ancestors().take_while(|node| super::statements(*node).is_none());
    let reader = around.find(|node| node.parent() == statement.parent())?;
    if !is_sole || reader.span().start < statement.span().end {
        return None;
    }
    let between = std::iter::successors(statement.next_sibling(), |node| node.next_sibling());
    let interferes = |node: Node<'p>| match node.tag() {
        Kind::Return | Kind::Branch => true,
        Kind::Name => node.object() == Some(variable) && enclosing_function(node) != enclosing_function(name),
        _ => false,
    };
    let is_direct = !between.take_while(|&node| node != reader).flat_map(Node::walk).any(interferes);
    is_direct.then(|| values.get(targets.index_of(target)?))?
}
