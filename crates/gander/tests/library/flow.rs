//! Control-flow graphs.

use gander::flow::{Block, End, Graph};
use gander::{Node, NodeKind};

use crate::{file, program};

/// Hands over the graph of a body in which `a` to `e` are calls, of which `e` does not return.
fn with_graph<T>(body: &str, read: impl FnOnce(&Graph) -> T) -> T {
    let program = program(&format!("package p\nfunc f(a, b, c, d, e func() bool, ch chan int, v any) {{ {body} }}"));
    let function = file(&program).declarations().next().unwrap();
    let NodeKind::FuncDecl { body: Some(body), .. } = function.kind() else { panic!("no body") };
    read(&Graph::new(body, |call: Node| call.text() != "e()"))
}

/// The paths that enter no block more than twice, each as the first letters of its nodes. `.` is a return.
fn paths(body: &str) -> String {
    fn follow(graph: &Graph, block: Block, mut text: String, trail: &mut Vec<Block>, found: &mut Vec<String>) {
        if trail.iter().filter(|&&it| it == block).count() == 2 {
            return;
        }
        text.extend(graph.binder(block).map(|_| '='));
        text.extend(graph.nodes(block).iter().filter_map(|node| node.text().chars().next()));
        trail.push(block);
        graph.successors(block).iter().for_each(|&next| follow(graph, next, text.clone(), trail, found));
        trail.pop();
        if graph.successors(block).is_empty() {
            found.push(text + if matches!(graph.end(block), End::Return(_)) { "." } else { "" });
        }
    }
    let mut found = Vec::new();
    with_graph(body, |graph| follow(graph, Block::ENTRY, String::new(), &mut Vec::new(), &mut found));
    found.join(" ")
}

#[test]
fn paths_follow_the_statements() {
    for (body, expected) in [
        ("a(); e(); b()", "ae"),
        ("if a() { return } else if b() { c() }; d()", "ar. abcd. abd."),
        ("for a(); b(); c() { d() }", "abdcb. ab."),
        ("for { if a() { break } }; b()", "ab. aab."),
        ("for range ch { a() }; b()", "c=ab. cb."),
        ("L: for a() { for { continue L } }", "aa. a."),
        ("switch { default: a(); fallthrough; case b(): c() }", "bc. bac."),
        ("switch v.(type) { case int, nil: a() }", "va. va. v."),
        ("select { default: a(); case _ = <-ch: b(); case ch <- 1: break }", "<c=b. <c. <ca."),
        ("select {}", ""),
        ("goto L; a(); L: b()", "b."),
    ] {
        assert_eq!(paths(body), expected, "{body}");
    }
}

#[test]
fn long_chains_and_deep_nests_are_laid_out() {
    let chain = format!("if a() {{}} {}", "else if a() {} ".repeat(20_000));
    assert!(with_graph(&chain, |graph| graph.reachable().len()) > 40_000);
    let nest = format!("{}{}", "for a() { ".repeat(900), "}".repeat(900));
    assert!(with_graph(&nest, |graph| graph.reachable().len()) > 2_700);
}
