//! The URLs that `url.Parse` accepts.

use std::net::IpAddr;

use crate::support::quote;

pub fn check(url: &str) -> Result<(), String> {
    let (address, fragment) = url.split_once('#').unwrap_or((url, ""));
    let within = |text| move |problem| format!("parse {}: {problem}", quote(text));
    check_address(address).map_err(within(address))?;
    check_escapes(fragment, false).map_err(within(url))
}

fn check_address(address: &str) -> Result<(), String> {
    require(!address.bytes().any(|it| it.is_ascii_control()), "net/url: invalid control character in URL")?;
    require(!address.starts_with(':'), "missing protocol scheme")?;
    let is_scheme = |text: &str| {
        text.starts_with(|it: char| it.is_ascii_alphabetic())
            && text.chars().all(|it| it.is_ascii_alphanumeric() || "+-.".contains(it))
    };
    let (scheme, rest) = address.split_once(':').filter(|(scheme, _)| is_scheme(scheme)).unwrap_or(("", address));
    let mut path = rest.split('?').next().unwrap_or_default();
    if !scheme.is_empty() && !path.starts_with('/') {
        // What follows `mailto:` is not looked into.
        return Ok(());
    }
    require(
        !path.split('/').next().unwrap_or_default().contains(':'),
        "first path segment in URL cannot contain colon",
    )?;

    if let Some(rest) = path.strip_prefix("//") {
        let authority;
        (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        let (user, host) = authority.rsplit_once('@').unwrap_or(("", authority));
        check_host(host, ["http", "https"].iter().any(|it| scheme.eq_ignore_ascii_case(it)))?;
        require(
            user.chars().all(|it| it.is_ascii_alphanumeric() || "-._:~!$&'()*+,;=%@".contains(it)),
            "net/url: invalid userinfo",
        )?;
        user.splitn(2, ':').try_for_each(|part| check_escapes(part, false))?;
    }
    check_escapes(path, false)
}

fn check_host(host: &str, is_http: bool) -> Result<(), String> {
    let check_port = |port: &str| {
        let is_number = port.strip_prefix(':').map_or(port.is_empty(), |it| it.bytes().all(|it| it.is_ascii_digit()));
        require(is_number, &format!("invalid port {} after host", quote(port)))
    };
    match host.rfind('[') {
        None => {
            // Other schemes may list several hosts, each with a port.
            check_port(if is_http { host.find(':') } else { host.rfind(':') }.map_or("", |colon| &host[colon..]))?;
            check_escapes(host, true)
        }
        Some(0) => {
            let (literal, port) = host[1..].rsplit_once(']').ok_or("missing ']' in host")?;
            check_port(port)?;
            let address = literal.split("%25").next().unwrap_or_default();
            check_escapes(address, true)?;
            match address.parse() {
                Ok(IpAddr::V6(_)) => Ok(()),
                Ok(IpAddr::V4(_)) => Err("invalid IP-literal".into()),
                Err(_) => Err(format!("invalid host: ParseAddr({}): unable to parse IP", quote(address))),
            }
        }
        Some(_) => Err("invalid IP-literal".into()),
    }
}

fn check_escapes(text: &str, is_host: bool) -> Result<(), String> {
    for (at, character) in text.char_indices() {
        if character == '%' {
            let escape = &text.as_bytes()[at..text.len().min(at + 3)];
            // In a host, only what is not ASCII may be escaped, and `%` itself.
            let is_valid = matches!(escape, [_, high, low] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() && (!is_host || *high >= b'8' || escape == b"%25"));
            require(is_valid, &format!("invalid URL escape {}", quote(&String::from_utf8_lossy(escape))))?;
        } else if is_host
            && character.is_ascii()
            && !character.is_ascii_alphanumeric()
            && !"-_.~!$&'()*+,;=:[]<>\"".contains(character)
        {
            return Err(format!("invalid character {} in host name", quote(&character.to_string())));
        }
    }
    Ok(())
}

fn require(holds: bool, problem: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(problem.into()) }
}
