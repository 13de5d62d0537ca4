//! What several rules need.

mod callees;
mod comments;
mod constants;
mod embedding;
mod expressions;
mod files;
mod render;
mod rewrite;
mod shapes;
mod syntax;
pub mod tag;
mod types;

pub use callees::*;
pub use comments::*;
pub use constants::*;
pub use embedding::*;
pub use expressions::*;
pub use files::*;
pub use render::*;
pub use rewrite::*;
pub use shapes::*;
pub use syntax::*;
pub use types::*;

/// Lets a rule give up with `?` unless a condition holds.
pub fn ensure(condition: bool) -> Option<()> {
    condition.then_some(())
}

/// Makes room for one more level of a recursion whose depth is the input's.
pub fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 4 << 20, work)
}

/// One rule with some settings, for its tests.
#[cfg(test)]
pub fn with_settings(rule: &'static gander::analysis::Rule, settings: &[(&str, &str)]) -> gander::analysis::Analysis {
    let settings = settings.iter().map(|&(name, value)| (name.into(), vec![value.into()]));
    gander::analysis::Analysis::new([rule], settings.collect())
}
