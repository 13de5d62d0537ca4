use gander::analysis::Cx;
use gander::{Call, Edit, Kind};

use crate::support::{int_value, quote, string_value};
use crate::vet::common::{initializer, line_of};

rule! {
    /// An address for `net.Dial` is put together with `"%s:%d"` or `"%s:%s"`.
    ///
    /// An IPv6 host has colons of its own, and needs brackets around it. `net.JoinHostPort` adds them.
    ///
    /// ```go,flagged
    /// import ("fmt"; "net")
    /// func dial(host string, port int) (net.Conn, error) { return net.Dial("tcp", fmt.Sprintf("%s:%d", host, port)) }
    /// ```
    /// ```go,mended
    /// import ("fmt"; "net")
    /// func dial(host string, port int) (net.Conn, error) { return net.Dial("tcp", net.JoinHostPort(host, fmt.Sprintf("%d", port))) }
    /// ```
    hostport, on calls_of(&["net.Dial", "net.DialTimeout", "(*net.Dialer).Dial"], formatted_address)
}

fn formatted_address<'p>(cx: &Cx<'p>, dial: Call<'p>) -> Option<()> {
    let address = dial.args.get(1)?;
    let (sprintf, usage) = match address.tag() {
        Kind::Call if dial.args.len() == 2 => (address.as_call_of("fmt.Sprintf")?, String::new()),
        Kind::Name => {
            let sprintf = initializer(address)?.as_call_of("fmt.Sprintf")?;
            (sprintf, format!(" (passed to net.Dial at L{})", line_of(dial.node)))
        }
        _ => return None,
    };
    let [format, host, port] = sprintf.args.array()?;
    let layout = string_value(format)?;
    let port = match (&*layout, port.tag(), int_value(port)) {
        ("%s:%s", ..) => port.text().into_owned(),
        ("%s:%d", Kind::Literal, Some(number)) => format!("\"{number}\""),
        ("%s:%d", ..) => format!("{}(\"%d\", {})", sprintf.callee.text(), port.text()),
        _ => return None,
    };
    let joined = format!("{}({}, {port})", cx.qualified("net", "JoinHostPort"), host.text());
    cx.report(format, format!("address format {} does not work with IPv6{usage}", quote(&layout)))
        .safe_fix("Replace fmt.Sprintf with net.JoinHostPort", [Edit::replace(sprintf.node, joined)]);
    Some(())
}
