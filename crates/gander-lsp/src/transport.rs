//! Messages over standard input and output. Any thread may send.
//!
//! The framing is not left to `lsp-server`, whose reader stops for good at the first malformed message.

use std::io::{self, BufRead, Read, Write};

use lsp_server::{ErrorCode, Message, RequestId};
use lsp_types::{LogMessageNotification, LogMessageParams, MessageType, Notification, Request};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::protocol::{Failure, Result};

/// A message, or else its id, which is null unless it could be made out, and what is wrong with it.
pub type Incoming = Result<Message, (Value, Failure)>;

/// The messages on standard input, until that ends.
pub fn listen() -> impl Iterator<Item = Incoming> {
    let mut input = io::stdin().lock();
    std::iter::from_fn(move || read_frame(&mut input).ok()?).map(decode)
}

/// Passes over anything before the next length, and so finds its way back after a bad frame.
fn read_frame(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let (mut line, mut length) = (Vec::new(), None);
    while input.read_until(b'\n', &mut line)? > 0 {
        let header = String::from_utf8_lossy(line.trim_ascii()).to_ascii_lowercase();
        if let Some((_, number)) = header.rsplit_once("content-length:") {
            length = Some(number.trim().parse().unwrap_or(0));
        } else if let Some(length) = length.filter(|_| header.is_empty()) {
            let mut body = Vec::new();
            input.take(length).read_to_end(&mut body)?;
            return Ok(Some(body));
        }
        line.clear();
    }
    Ok(None)
}

fn decode(mut body: Vec<u8>) -> Incoming {
    replace_lone_surrogates(&mut body);
    let value: Value = serde_json::from_str(&String::from_utf8_lossy(&body)).map_err(|error| {
        (Value::Null, Failure::with_code(ErrorCode::ParseError, format!("the message is not JSON: {error}")))
    })?;
    Message::deserialize(&value).map_err(|_| {
        let message = "the message is no request, response or notification";
        (value["id"].clone(), Failure::with_code(ErrorCode::InvalidRequest, message))
    })
}

/// An editor's text can have half of a UTF-16 pair, which no Rust string can. U+FFFD takes the same single unit.
fn replace_lone_surrogates(json: &mut [u8]) {
    let unit_at = |json: &[u8], at: usize| {
        let digits = json.get(at..at + 6)?.strip_prefix(b"\\u")?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    let mut at = 0;
    while let Some(found) = json.get(at..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        at += found;
        match unit_at(json, at) {
            Some(0xd800..0xdc00) if matches!(unit_at(json, at + 6), Some(0xdc00..0xe000)) => at += 6,
            Some(0xd800..0xe000) => json[at..at + 6].copy_from_slice(b"\\ufffd"),
            _ => {}
        }
        at += 2;
    }
}

pub fn reply(id: impl Serialize, outcome: Result<impl Serialize>) {
    #[derive(Serialize)]
    #[serde(untagged)]
    enum Response<Id, T> {
        Success { id: Id, result: T },
        Failure { id: Id, error: lsp_server::ResponseError },
    }
    send(match outcome {
        Ok(result) => Response::Success { id, result },
        Err(Failure { code, message, .. }) => {
            Response::Failure { id, error: lsp_server::ResponseError { code: code as i32, message, data: None } }
        }
    });
}

pub fn refuse(id: impl Serialize, failure: Failure) {
    reply(id, Err::<(), _>(failure));
}

pub fn notify<N: Notification>(params: N::Params) {
    send(lsp_server::Notification::new(N::METHOD.as_str().into(), params));
}

/// For a request whose answer does not matter.
pub fn request<R: Request>(params: R::Params) {
    let method = R::METHOD.as_str();
    send(lsp_server::Request::new(RequestId::from(method.to_owned()), method.into(), params));
}

/// For work that has no request to fail.
pub fn log(failure: Failure) {
    notify::<LogMessageNotification>(LogMessageParams { kind: MessageType::Error, message: failure.message });
}

/// A failure to write means that the client has gone, which the end of the input tells too.
fn send(message: impl Serialize) {
    #[derive(Serialize)]
    struct Envelope<T> {
        jsonrpc: &'static str,
        #[serde(flatten)]
        message: T,
    }
    let body = serde_json::to_string(&Envelope { jsonrpc: "2.0", message }).expect("the protocol's types are JSON");
    let (frame, mut output) = (format!("Content-Length: {}\r\n\r\n{body}", body.len()), io::stdout().lock());
    _ = output.write_all(frame.as_bytes()).and_then(|()| output.flush());
}
