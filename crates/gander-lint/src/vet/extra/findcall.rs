use gander::analysis::Cx;
use gander::{Kind, Node};

use crate::support::selector;
use crate::vet::common::opening_paren;

rule! {
    /// A function or method is called that has the name in the setting `findcall.name`.
    ///
    /// It finds nothing without that setting.
    ///
    /// ```go,flagged
    /// -- settings --
    /// findcall.name=println
    /// -- greet.go --
    /// func greet() { println("hello") }
    /// ```
    /// ```go,mended
    /// -- settings --
    /// findcall.name=println
    /// -- greet.go --
    /// import "fmt"
    /// func greet() { fmt.Println("hello") }
    /// ```
    findcall, on nodes(&[Kind::Call], named_call)
}

fn named_call<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let (wanted, call) = (cx.option("findcall.name")?.first()?, node.as_call()?);
    let name = selector(call.callee).map_or(call.callee, |(_, member)| member).name().filter(|name| name == wanted)?;
    cx.report(opening_paren(call), format!("call of {name}(...)"));
    Some(())
}
