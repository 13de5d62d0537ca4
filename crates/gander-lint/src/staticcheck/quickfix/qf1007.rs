use gander::analysis::Cx;
use gander::{Edit, Kind, Node};

use crate::support::{
    assignment, bool_literal, definition, ensure, is_plain_bool, named_object, negation, plain_if, refers_to,
    remove_statement,
};

rule! {
    /// A boolean that starts with one value and at once gets the other under a condition can start as that condition.
    ///
    /// ```go,flagged
    /// func f(n int) {
    ///     large := false
    ///     if n > 100 {
    ///         large = true
    ///     }
    ///     println(large)
    /// }
    /// ```
    /// ```go,mended
    /// func f(n int) {
    ///     large := n > 100
    ///     println(large)
    /// }
    /// ```
    QF1007, on nodes(&[Kind::If], conditional_flag)
}

fn conditional_flag<'p>(cx: &Cx<'p>, test: Node<'p>) -> Option<()> {
    let declaration = test.previous_sibling().filter(|previous| previous.tag() == Kind::Define)?;
    let ((flag, initial), (cond, then)) = (definition(declaration)?, plain_if(test)?);
    let (starts_true, (target, value)) = (bool_literal(initial)?, assignment(then)?);
    let flag = named_object(flag)?;
    ensure(bool_literal(value)? != starts_true && named_object(target)? == flag)?;
    ensure(matches!(test.parent()?.parent()?.tag(), Kind::FuncDecl | Kind::FuncLit))?;
    let finding = cx.report(declaration, "could merge conditional assignment into variable declaration");
    if is_plain_bool(cond) && !refers_to(cond, flag) {
        let value = if starts_true { negation(cond).0 } else { cond.text().into() };
        finding.safe_fix("Start with the condition", [Edit::replace(initial, value), remove_statement(test)]);
    }
    Some(())
}
