//! The QF checks: rewrites that are a matter of taste.

mod qf1001;
mod qf1002;
mod qf1003;
mod qf1004;
mod qf1005;
mod qf1006;
mod qf1007;
mod qf1008;
mod qf1009;
mod qf1010;
pub(super) mod qf1011;
mod qf1012;
