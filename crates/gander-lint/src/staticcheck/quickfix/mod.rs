//! The QF checks: rewrites that are a matter of taste.
