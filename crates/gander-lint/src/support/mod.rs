//! What several rules need.

mod callees;
mod comments;
mod constants;
mod expressions;
mod files;
mod render;
mod rewrite;
mod shapes;
pub mod tag;
mod types;
mod variables;

pub use callees::*;
pub use comments::*;
pub use constants::*;
pub use expressions::*;
pub use files::*;
pub use render::*;
pub use rewrite::*;
pub use shapes::*;
pub use types::*;
pub use variables::*;

/// Lets a rule give up with `?` unless a condition holds.
pub fn ensure(condition: bool) -> Option<()> {
    condition.then_some(())
}
