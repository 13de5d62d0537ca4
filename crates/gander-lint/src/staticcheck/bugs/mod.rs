//! The SA checks: code that is probably wrong.
