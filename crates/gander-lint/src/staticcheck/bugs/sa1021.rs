use gander::analysis::Cx;
use gander::{Call, Node};

use crate::ssa::{converted_by, flag, site};
use crate::support::ensure;

rule! {
    /// Two `net.IP`s are compared as bytes. One IPv4 address can be held in 4 bytes or in 16, which `Equal` allows for.
    ///
    /// ```go,flagged
    /// import ("bytes"; "net")
    /// func same(a, b net.IP) bool { return bytes.Equal(a, b) }
    /// ```
    /// ```go,mended
    /// import "net"
    /// func same(a, b net.IP) bool { return a.Equal(b) }
    /// ```
    SA1021, on calls_of(&["bytes.Equal"], addresses_as_bytes)
}

fn addresses_as_bytes<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let is_address = |node: Node| node.ty().is_some_and(|ty| ty.is("net.IP"));
    ensure(
        call.args.array::<2>()?.iter().all(|&it| is_address(it) || converted_by(it.unparen()).is_some_and(is_address)),
    )?;
    flag(cx, site(call), "use net.IP.Equal to compare net.IPs, not bytes.Equal")
}
