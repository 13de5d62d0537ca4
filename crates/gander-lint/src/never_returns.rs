//! Which functions never return to their caller, such as `log.Fatal`.

use std::collections::VecDeque;

use gander::analysis::{Cx, Summary};
use gander::flow::{Block, End, Graph};
use gander::{Kind, Node, NodeKind, Object};

use crate::support::static_callee;

/// Where the search ends: these stop the goroutine or the process.
const PRIMITIVES: &[&str] = &["syscall.Exit", "syscall.ExitProcess", "syscall.ExitThread", "runtime.Goexit"];

/// These could return, by their code or by a hook for tests. Analyzers newer than Go 1.26's take it that they don't.
const BY_CONVENTION: &[(&str, &[&str])] = &[
    ("runtime", &["fatalthrow", "fatalpanic", "exit"]),
    ("(*go.uber.org/zap.Logger)", &["Fatal", "Panic"]),
    ("(*go.uber.org/zap.SugaredLogger)", &["Fatal", "Fatalw", "Fatalf", "Panic", "Panicw", "Panicf"]),
    ("(*github.com/sirupsen/logrus.Logger)", &["Exit", "Panic", "Panicf", "Panicln"]),
    ("(*github.com/sirupsen/logrus.Entry)", &["Panicf", "Panicln"]),
    ("k8s.io/klog", KLOG),
    ("k8s.io/klog/v2", KLOG),
];
const KLOG: &[&str] = &["Exit", "ExitDepth", "Exitf", "Exitln", "Fatal", "FatalDepth", "Fatalf", "Fatalln"];

/// The compiler replaces these, whose bodies only panic.
const INTRINSICS: &[&str] = &["internal/abi.EscapeNonString", "hash/maphash.Comparable"];

/// Whether a call, `panic` included, is known not to return.
pub fn never_returns<'p>(cx: &Cx<'p>, call: Node<'p>) -> bool {
    stops::<true>(cx, call)
}

/// The same as Go 1.26's vet sees it, which goes by the code alone.
pub fn never_returns_by_code<'p>(cx: &Cx<'p>, call: Node<'p>) -> bool {
    stops::<false>(cx, call)
}

fn stops<'p, const KNOWS_CONVENTIONS: bool>(cx: &Cx<'p>, call: Node<'p>) -> bool {
    let Some(call) = call.as_call() else { return false };
    let Some(function) = static_callee(call) else { return call.is("panic") };
    let name = function.name();
    let by_convention =
        || BY_CONVENTION.iter().any(|(owner, names)| names.contains(&name) && function.is(&format!("{owner}.{name}")));
    if KNOWS_CONVENTIONS && INTRINSICS.iter().any(|it| function.is(it)) {
        return false;
    }
    PRIMITIVES.iter().any(|it| function.is(it))
        || (KNOWS_CONVENTIONS && by_convention())
        || cx.summary::<NeverReturns<KNOWS_CONVENTIONS>>(function).0
}

#[derive(Clone, Default, PartialEq, Hash)]
pub struct NeverReturns<const KNOWS_CONVENTIONS: bool>(bool);

summary!(NeverReturns<false>);
summary!(NeverReturns<true>);

impl<const KNOWS_CONVENTIONS: bool> Summary for NeverReturns<KNOWS_CONVENTIONS> {
    /// Looks for one path to a `return`. Each call on the way costs a look at another body, so paths without any go first.
    fn compute<'p>(cx: &Cx<'p>, _: Object<'p>, body: Option<Node<'p>>) -> Self {
        let Some(body) = body else { return Self(false) };
        let graph = Graph::new(body, |_| true);
        let (mut pending, mut seen) = (VecDeque::from([Block::ENTRY]), vec![false; graph.blocks().len()]);
        'blocks: while let Some(block) = pending.pop_front() {
            for node in graph.nodes(block) {
                match node.kind() {
                    // The deferred call may recover from a panic.
                    NodeKind::Defer(_) => return Self(false),
                    NodeKind::ExprStmt(call) if stops::<KNOWS_CONVENTIONS>(cx, call) => continue 'blocks,
                    _ => {}
                }
            }
            if matches!(graph.end(block), End::Return(_)) {
                return Self(false);
            }
            for &next in graph.successors(block).iter().filter(|it| !std::mem::replace(&mut seen[it.index()], true)) {
                let has_calls = graph.nodes(next).iter().any(|node| node.tag() == Kind::ExprStmt);
                if has_calls { pending.push_back(next) } else { pending.push_front(next) }
            }
        }
        Self(true)
    }
}
