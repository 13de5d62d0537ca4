//! The ST checks: conventions of style.
