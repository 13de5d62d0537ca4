use gander::Call;
use gander::analysis::Cx;

use crate::ssa::{flag, string_argument};
use crate::support::ensure;

rule! {
    /// An address to listen on is not `host:port`, where the port is a number up to 65535 or the name of a service.
    ///
    /// ```go,flagged
    /// import "net/http"
    /// func serve() error { return http.ListenAndServe("8080", nil) }
    /// ```
    /// ```go,mended
    /// import "net/http"
    /// func serve() error { return http.ListenAndServe(":8080", nil) }
    /// ```
    SA1020, on calls_of(&["net/http.ListenAndServe", "net/http.ListenAndServeTLS"], invalid_address)
}

fn invalid_address<'p>(cx: &Cx<'p>, call: Call<'p>) -> Option<()> {
    let (argument, address) = string_argument(cx, call, 0)?;
    let is_valid = address.is_empty() || port(&String::from_utf8_lossy(&address)).is_some_and(is_port);
    ensure(!is_valid)?;
    flag(cx, argument, "invalid port or service name in host:port pair")
}

fn port(address: &str) -> Option<&str> {
    let (host, port) = address.rsplit_once(':')?;
    let is_plain = match host.strip_prefix('[') {
        Some(bracketed) => !bracketed.strip_suffix(']')?.contains(['[', ']']),
        None => !host.contains([':', '[', ']']),
    };
    is_plain.then_some(port)
}

fn is_port(port: &str) -> bool {
    match port.parse::<i64>() {
        Ok(number) => (0..=65535).contains(&number),
        Err(_) => {
            port.len() <= 15
                && port.bytes().all(|it| it.is_ascii_alphanumeric())
                && port.bytes().any(|it| it.is_ascii_alphabetic())
        }
    }
}
