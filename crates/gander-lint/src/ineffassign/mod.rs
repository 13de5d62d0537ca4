use std::cell::OnceCell;

use gander::analysis::Cx;
use gander::{BinaryOp, File, Kind, Node, NodeKind, UnaryOp};
use rustc_hash::FxHashMap;

use crate::ssa::{Access, Blocks, Event, Function, Mention, Role, Source, Ssa, Variable, Versions, context};
use crate::support::{ensure, unary};

rule! {
    /// A value is assigned to a variable, and no path reads it before the variable is assigned again or goes out of scope.
    ///
    /// Often the value is an error that was meant to be checked. Declaring a variable with a zero, as in `n := 0`, does not
    /// count as assigning to it. A variable is left alone if its address may be taken or a closure shares it.
    ///
    /// ```go,flagged
    /// import "strconv"
    /// func sum(a, b string) (int, error) {
    ///     x, err := strconv.Atoi(a)
    ///     y, err := strconv.Atoi(b)
    ///     return x + y, err
    /// }
    /// ```
    /// ```go,mended
    /// import "strconv"
    /// func sum(a, b string) (int, error) {
    ///     x, err := strconv.Atoi(a)
    ///     if err != nil {
    ///         return 0, err
    ///     }
    ///     y, err := strconv.Atoi(b)
    ///     return x + y, err
    /// }
    /// ```
    ineffassign, on files(ineffectual_assignments)
}

fn ineffectual_assignments<'p>(cx: &Cx<'p>, file: File<'p>) -> Option<()> {
    ensure(!file.is_generated())?;
    let locals = Ssa::of(cx).locals;
    let mut bodies = FxHashMap::default();
    for doubts in locals.doubtful_writes().chunk_by(|a, b| a.0 == b.0) {
        let variable = &locals[doubts[0].0];
        let function = locals.function_of(variable);
        let mut writes: Vec<_> = doubts.iter().map(|&(_, write)| write).collect();
        let escape = variable.mentions.iter().position(|&mention| may_escape(cx, variable, mention));
        // Once a variable may escape, only a write that the very next mention overwrites is known to be lost.
        let is_exposed =
            |write: usize| escape.is_none_or(|it| write + 1 < it && is_assignment(variable.mentions[write + 1]));
        writes.retain(|&write| is_assignment(variable.mentions[write]) && is_exposed(write));
        if writes.is_empty() {
            continue;
        }

        let body = bodies.entry(function.body).or_insert_with(|| Body::new(function));
        let block_of = |mention: usize| body.blocks.at(variable.mentions[mention].at);
        writes.retain(|&write| escape.is_none() || block_of(write) == block_of(write + 1));
        for counts_keys in [false, true] {
            if !writes.is_empty() {
                let versions = Versions::new(&body.blocks, body.events(variable, counts_keys), false);
                writes.retain(|&write| versions.is_dead(write));
            }
        }
        for write in writes {
            cx.report(variable.mentions[write].node, format!("ineffectual assignment to {}", variable.object.name()));
        }
    }
    Some(())
}

/// A function as ineffassign sees it, which is without types.
struct Body<'a, 'p> {
    function: &'a Function<'p>,
    blocks: Blocks<'p>,
    /// The offsets, after a `defer`, of what may panic. A recovered panic returns the named results as they are.
    panics: OnceCell<Vec<u32>>,
    /// The offsets of the `x` in `T{x: 1}`, which passes for a read of a variable `x`.
    keys: OnceCell<FxHashMap<&'p str, Vec<u32>>>,
}

impl<'a, 'p> Body<'a, 'p> {
    fn new(function: &'a Function<'p>) -> Self {
        Body { function, blocks: Blocks::lenient(function.body), panics: OnceCell::new(), keys: OnceCell::new() }
    }

    fn events(&self, variable: &Variable<'p>, counts_keys: bool) -> Vec<Event> {
        let event = |at, access, mention| Event { block: self.blocks.at(at), at, access, mention };
        let declaration = variable.mentions[0];
        // A declaration that is no assignment counts as a read, even of what an earlier iteration left.
        let is_carried = !is_assignment(declaration) && self.blocks.is_in_loop(self.blocks.at(declaration.at));
        let mut events = Vec::from_iter(is_carried.then(|| event(0, Access::Write, None)));
        for (index, &mention) in variable.mentions.iter().enumerate() {
            let is_write = is_assignment(mention) || (index == 0 && !is_carried);
            events.push(event(mention.at, if is_write { Access::Write } else { Access::Read }, Some(index)));
        }
        if variable.is_result() {
            events.extend(self.panics().iter().map(|&at| event(at, Access::Read, None)));
        }
        if counts_keys && let Some(keys) = self.keys().get(variable.object.name()) {
            let mut around = std::iter::once(declaration.node).chain(declaration.node.ancestors());
            let scope = around.find(|it| opens_scope(it.tag())).map_or(0, |it| it.span().end);
            let keys = keys[keys.partition_point(|&at| at < declaration.at)..].iter().take_while(|&&at| at < scope);
            events.extend(keys.map(|&at| event(at, Access::Read, None)));
        }
        events.retain(|event| self.blocks.is_reachable(event.block));
        events
    }

    fn panics(&self) -> &[u32] {
        self.panics.get_or_init(|| {
            let Some(defer) = self.function.first_defer else { return Vec::new() };
            let nodes = self.function.nodes().filter(|&node| may_panic(node));
            nodes.map(|node| node.span().start).filter(|&at| at >= defer).collect()
        })
    }

    fn keys(&self) -> &FxHashMap<&'p str, Vec<u32>> {
        self.keys.get_or_init(|| {
            let mut keys = FxHashMap::<_, Vec<_>>::default();
            let pairs = self.function.body.walk().filter(|node| node.tag() == Kind::KeyValue);
            for (name, key) in
                pairs.filter_map(|pair| pair.children().first()).filter_map(|key| Some((key.name()?, key)))
            {
                keys.entry(name).or_default().push(key.span().start);
            }
            keys
        })
    }
}

fn opens_scope(kind: Kind) -> bool {
    matches!(
        kind,
        Kind::Block | Kind::CaseClause | Kind::CommClause | Kind::If | Kind::For | Kind::Range | Kind::Switch
    )
}

fn is_assignment(mention: Mention) -> bool {
    let is_short = || mention.statement().tag() == Kind::Define;
    match mention.source() {
        None | Some(Source::Zero | Source::Parameter) => false,
        Some(Source::Expr(value) | Source::Part(value, 0)) => !(is_short() && looks_like_zero(value)),
        Some(_) => true,
    }
}

/// `0`, `""`, `false` or `nil`, bare or in what could be a conversion.
fn looks_like_zero(value: Node) -> bool {
    let could_be_type = |callee: Node| {
        let callee = unary(callee.unparen(), UnaryOp::Star).unwrap_or(callee.unparen());
        !matches!(callee.tag(), Kind::Index | Kind::Call | Kind::FuncLit | Kind::Assert)
    };
    let converted = value.as_call().filter(|call| could_be_type(call.callee)).and_then(|call| call.args.only());
    let value = converted.unwrap_or(value);
    match value.tag() {
        Kind::Literal => matches!(&*value.text(), "0" | "0.0" | "0." | ".0" | "\"\""),
        _ => value.referent().is_some_and(|it| it.is("false") || it.is("nil")),
    }
}

/// `&x`, `&x[i]`, `x[:]` and `x.f`, any of which takes the address of a variable of some type.
fn may_escape<'p>(cx: &Cx<'p>, variable: &Variable<'p>, mention: Mention<'p>) -> bool {
    let is_address =
        |node: Option<Node>| node.is_some_and(|it| matches!(it.kind(), NodeKind::Unary { op: UnaryOp::Address, .. }));
    let Some((parent, child)) = context(mention.node).filter(|_| mention.role == Role::Read) else {
        return mention.role == Role::Capture;
    };
    let escapes = match parent.tag() {
        Kind::Selector | Kind::Slice => child.previous_sibling().is_none(),
        Kind::Index => child.previous_sibling().is_none() && is_address(parent.parent()),
        _ => is_address(Some(parent)),
    };
    let is_declared_error = || matches!(variable.mentions[0].statement().kind(), NodeKind::ValueSpec { ty: Some(ty), .. } if ty.name() == Some("error"));
    escapes && !(is_declared_error() && cx.flag("ineffassign.check-escaping-errors") == Some(true))
}

fn may_panic(node: Node) -> bool {
    match node.kind() {
        NodeKind::Call { .. } => node.parent().is_none_or(|parent| parent.tag() != Kind::Defer),
        NodeKind::Binary { op, .. } | NodeKind::Compound { op, .. } => {
            matches!(op, BinaryOp::Eq | BinaryOp::Div | BinaryOp::Rem)
        }
        NodeKind::Unary { op, .. } => op == UnaryOp::Star,
        _ => matches!(
            node.tag(),
            Kind::Send | Kind::Index | Kind::Selector | Kind::Slice | Kind::Assert | Kind::TypeGuard
        ),
    }
}
