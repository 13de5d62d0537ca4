use gander::analysis::{At, Cx, Summary};
use gander::{Call, Kind, Node, Object, Package, Span};

use crate::ssa::{Locals, Ssa, own_nodes, site};
use crate::support::static_callee;

rule! {
    /// `t.Fatal`, `t.Skip` and their kin end the goroutine that calls them. From any but the test's own, they do not end the
    /// test. Report with `t.Error`, and return.
    ///
    /// ```go,flagged
    /// import "testing"
    /// func start(t *testing.T, serve func() error) {
    ///     go func() {
    ///         if err := serve(); err != nil {
    ///             t.Fatal(err)
    ///         }
    ///     }()
    /// }
    /// ```
    /// ```go,mended
    /// import "testing"
    /// func start(t *testing.T, serve func() error) {
    ///     go func() {
    ///         if err := serve(); err != nil {
    ///             t.Error(err)
    ///         }
    ///     }()
    /// }
    /// ```
    SA2002, on nodes(&[Kind::Go], ends_test_elsewhere)
}

fn ends_test_elsewhere<'p>(cx: &Cx<'p>, statement: Node<'p>) -> Option<()> {
    cx.package().imports().find(|it| it.path() == "testing")?;
    let (ssa, call) = (Ssa::of(cx), statement.children().first()?.as_call()?);
    let declared = static_callee(call).filter(|it| it.package().map(Package::path) == Some(cx.package().path()));
    let endings = match declared {
        Some(function) => cx.summary::<Endings>(function),
        None => {
            Endings::of(ssa, ssa.only_expression(call.callee, |it| it.tag() == Kind::FuncLit)?.children().last()?, 0)
        }
    };
    let origin = declared.and_then(Object::offset).unwrap_or(0);
    for (name, start, end) in endings.0.into_iter().filter(|_| ssa.is_reachable(statement)) {
        let span = Span::new(origin + start, origin + end);
        let place = declared.map_or(At::from(span), |function| (function, span).into());
        cx.report(
            statement,
            format!("the goroutine calls T.{name}, which must be called in the same goroutine as the test"),
        )
        .related(place, format!("call to T.{name}"));
    }
    Some(())
}

/// The calls by which a function ends its goroutine: the method, and where the call starts and ends, counted from
/// the name of a declared function.
#[derive(Clone, Default, Hash)]
pub struct Endings(Vec<(&'static str, u32, u32)>);

impl Endings {
    fn of<'p>(ssa: Ssa<'_, 'p>, body: Node<'p>, origin: u32) -> Self {
        let calls = own_nodes(body).filter(|it| it.tag() == Kind::Call).filter_map(Node::as_call);
        let ending = |call: Call<'p>| {
            let method = call.function().filter(|_| site(call) == call.node)?;
            let name = ["FailNow", "Fatal", "Fatalf", "Skip", "SkipNow", "Skipf"]
                .into_iter()
                .find(|&it| it == method.name())?;
            let span = call.node.span();
            (method.receiver()?.ty().is("*testing.common") && ssa.is_reachable(call.node)).then_some((
                name,
                span.start - origin,
                span.end - origin,
            ))
        };
        Endings(calls.filter_map(ending).collect())
    }
}

summary!(Endings);

impl Summary for Endings {
    fn compute<'p>(cx: &Cx<'p>, function: Object<'p>, body: Option<Node<'p>>) -> Self {
        body.map(|body| {
            Endings::of(Ssa::over(cx, &Locals::of_body(function, body)), body, function.offset().unwrap_or(0))
        })
        .unwrap_or_default()
    }
}
