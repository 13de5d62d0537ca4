//! Declaring a rule.

use std::fmt;
use std::sync::OnceLock;

use super::Cx;
use crate::{Call, Explanation, File, Kind, Node, Package};

/// Declares the rule of a module, as `RULE`: its page of the manual, its name, and what it wants to see.
///
/// The page is a summary, some prose, and two examples. [`testing::examples`](crate::analysis::testing::examples)
/// checks that the rule flags the first and passes the second. An example may leave out its package clause.
///
/// ````
/// use gander::Call;
/// use gander::analysis::Cx;
///
/// gander::rule! {
///     /// A program should not sleep.
///     ///
///     /// Wait for the event itself.
///     ///
///     /// ```go,flagged
///     /// import "time"
///     /// func wait(done chan bool) { time.Sleep(time.Second) }
///     /// ```
///     /// ```go,mended
///     /// func wait(done chan bool) { <-done }
///     /// ```
///     nosleep, on calls_of(&["time.Sleep"], sleep)
/// }
///
/// fn sleep<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
///     cx.report(call.node, "do not sleep");
///     Some(())
/// }
/// # gander::analysis::testing::examples(&RULE);
/// ````
#[macro_export]
macro_rules! rule {
    ($(#[doc = $page:literal])* $name:ident, $(on $trigger:ident($($argument:expr),* $(,)?)),+ $(,)?) => {
        /// The rule that this module declares.
        pub static RULE: $crate::analysis::Rule = $crate::analysis::Rule::new(
            stringify!($name),
            concat!($($page, "\n"),*),
            &[$($crate::analysis::$trigger($($argument),*)),+],
        );
    };
}

/// Something to look for in code that compiles. Declare one with [`rule!`](crate::rule).
pub struct Rule {
    name: &'static str,
    /// As a doc comment has it, with a space at the start of each line.
    comment: &'static str,
    page: OnceLock<String>,
    pub(super) triggers: &'static [Trigger],
}

/// When a rule's function is called. Its result means nothing: it is an `Option` so that `?` can give up.
#[derive(Clone, Copy)]
pub struct Trigger(pub(super) On);

pub(super) type OnNode = for<'p> fn(&Cx<'p>, Node<'p>) -> Option<()>;
pub(super) type OnCall = for<'p> fn(&Cx<'p>, Call<'p>) -> Option<()>;
pub(super) type OnFile = for<'p> fn(&Cx<'p>, File<'p>) -> Option<()>;
pub(super) type OnPackage = for<'p> fn(&Cx<'p>, Package<'p>) -> Option<()>;

#[derive(Clone, Copy)]
pub(super) enum On {
    Nodes(&'static [Kind], OnNode),
    Calls(&'static [&'static str], OnCall),
    Files(OnFile),
    Declarations(OnPackage),
    Packages(OnPackage),
}

/// Each node of these kinds, in no particular order.
pub const fn nodes(kinds: &'static [Kind], visit: OnNode) -> Trigger {
    Trigger(On::Nodes(kinds, visit))
}

/// Each call of a function, method or built-in with one of these [full names](crate::Object::full_name).
pub const fn calls_of(functions: &'static [&'static str], visit: OnCall) -> Trigger {
    Trigger(On::Calls(functions, visit))
}

/// Each Go file.
pub const fn files(visit: OnFile) -> Trigger {
    Trigger(On::Files(visit))
}

/// Each package, with its tests if it has any, and each external test. The rule can ask about its objects and
/// types, and about its [companions](Cx::companions), but its Go files are gone.
pub const fn declarations(visit: OnPackage) -> Trigger {
    Trigger(On::Declarations(visit))
}

/// The same packages, with all their typed files. Keeping those takes memory, so prefer another trigger.
pub const fn packages(visit: OnPackage) -> Trigger {
    Trigger(On::Packages(visit))
}

impl Rule {
    #[doc(hidden)]
    pub const fn new(name: &'static str, comment: &'static str, triggers: &'static [Trigger]) -> Rule {
        Rule { name, comment, page: OnceLock::new(), triggers }
    }

    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Whether it judges a whole package at once, so that its findings in one file depend on all the others.
    pub fn needs_whole_packages(&self) -> bool {
        self.triggers.iter().any(|trigger| matches!(trigger.0, On::Packages(_)))
    }

    /// Its page of the manual.
    pub fn explanation(&'static self) -> Explanation {
        let unindented = || self.comment.lines().flat_map(|line| [line.strip_prefix(' ').unwrap_or(line), "\n"]);
        let page = self.page.get_or_init(|| unindented().collect());
        let (prose, _) = page.split_once("```go,").unwrap_or((page, ""));
        let (summary, text) = prose.split_once("\n\n").unwrap_or((prose, ""));
        let example = |fence| Some(page.split_once(fence)?.1.split_once("```\n")?.0);
        let [failing, mended] = ["```go,flagged\n", "```go,mended\n"].map(|fence| example(fence).unwrap_or_default());
        Explanation { summary: summary.trim(), text: text.trim(), failing, mended }
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}
