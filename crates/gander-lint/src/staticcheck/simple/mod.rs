//! The S checks: code that has a simpler form.

mod s1012;
