use std::fmt::Write;

use gander::analysis::Cx;
use gander::{Kind, Node, NodeKind, Object, Type};

use crate::ssa::flag;
use crate::support::{ensure, spell_relative};

rule! {
    /// A value of one interface type is asserted to have another, but the two have a method of the same name and different
    /// signatures. No type can implement both, so the assertion always fails.
    ///
    /// ```go,flagged
    /// import "io"
    /// type Closer interface{ Close() }
    /// func shut(c io.Closer) { c.(Closer).Close() }
    /// ```
    /// ```go,mended
    /// import "io"
    /// func shut(c io.Closer) error { return c.Close() }
    /// ```
    SA5010, on nodes(&[Kind::Assert], contradicting_interfaces)
}

fn contradicting_interfaces<'p>(cx: &Cx<'p>, node: Node<'p>) -> Option<()> {
    let NodeKind::Assert { base, ty } = node.kind() else { return None };
    let (from, to, package) = (base.ty()?, ty.ty().filter(|it| it.is_interface())?, node.file().package());
    let ours = Some(from.type_set()?.methods).filter(|methods| !methods.is_empty())?;
    let is_instance = |method: Object| method.owner().is_some_and(Type::is_generic);
    let mut details = String::new();
    for want in to.type_set()?.methods {
        let is_same =
            |have: &&Object<'p>| have.name() == want.name() && (want.is_exported() || have.package() == want.package());
        let Some(&have) = ours.iter().find(is_same) else { continue };
        if !have.ty().is_identical(want.ty()) {
            ensure(!is_instance(have) && !is_instance(want))?;
            write!(
                details,
                "\n\twrong type for {} method\n\t\thave {}\n\t\twant {}",
                have.name(),
                have.ty(),
                want.ty()
            )
            .ok()?;
        }
    }
    let [from, to] = (!details.is_empty()).then(|| [from, to].map(|ty| spell_relative(ty, package)))?;
    flag(cx, node, format!("impossible type assertion; {from} and {to} contradict each other:{details}"))
}
