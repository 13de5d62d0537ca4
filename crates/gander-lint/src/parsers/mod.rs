//! The little languages of the standard library, as far as it takes to find a constant's first error and to word it
//! as Go does.

pub mod format;
pub mod regexp;
pub mod time;
pub mod url;
