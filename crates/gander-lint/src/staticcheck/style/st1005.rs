use gander::analysis::Cx;
use gander::{Call, ObjectKind, Package};
use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};

use crate::ssa::{self, Ssa, string_argument};
use crate::support::{enclosing_function, ensure};

rule! {
    /// An error's text ends up in the middle of other messages, so it starts in lower case and has no final punctuation.
    ///
    /// A first word that seems to be a name or an initialism is left alone, and so are functions in tests.
    ///
    /// ```go,flagged
    /// import "errors"
    /// var ErrClosed = errors.New("The file is closed.")
    /// ```
    /// ```go,mended
    /// import "errors"
    /// var ErrClosed = errors.New("the file is closed")
    /// ```
    ST1005, on calls_of(&["errors.New", "fmt.Errorf"], error_string)
}

fn error_string<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let (argument, bytes) = string_argument(cx, call, 0)?;
    let text = String::from_utf8_lossy(&bytes);
    let is_punctuated = text.ends_with(['.', ':', '!', '\n']);
    let is_capitalized = capitalized_word(&text).is_some_and(|word| !is_declared(argument.file().package(), word));
    ensure(is_punctuated || is_capitalized)?;
    ensure(!argument.file().is_test() || enclosing_function(call.node).is_none())?;
    let ssa = Ssa::of(cx).split();
    // Staticcheck loses track of a variable's value at a branch.
    ensure(
        ssa.is_reachable(call.node)
            && (argument.value().is_some() || matches!(ssa.value(argument), ssa::Value::Expr(_))),
    )?;
    if is_punctuated {
        cx.report(call.node, "error strings should not end with punctuation or newlines");
    }
    if is_capitalized {
        cx.report(call.node, "error strings should not be capitalized");
    }
    Some(())
}

/// The first of several words, without final punctuation, if it has a capital and looks like no identifier.
fn capitalized_word(text: &str) -> Option<&str> {
    let (word, _) = text.split_once(' ')?;
    let rest = word.strip_prefix(char::is_uppercase)?;
    ensure(!rest.contains(|c: char| c.is_uppercase() || c.is_numeric() || c == '('))?;
    Some(word.trim_end_matches(|c: char| c.general_category_group() == GeneralCategoryGroup::Punctuation))
}

/// Whether the package has a type, function or method of this name.
fn is_declared(package: Package<'_>, name: &str) -> bool {
    package.lookup(name).is_some_and(|object| matches!(object.kind(), ObjectKind::Type | ObjectKind::Func))
        || package.methods().any(|method| method.name() == name)
}
