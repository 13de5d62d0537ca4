//! Struct tags, as the standard library's encoders read them.

pub mod json;
pub mod xml;
