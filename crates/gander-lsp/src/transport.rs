//! Messages over standard input and output.
//!
//! The framing is not left to `lsp-server`, whose reader stops for good at the first malformed message.

use std::io::{self, BufRead, Read, Write};
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use lsp_server::{ErrorCode, Message, RequestId};
use rustc_hash::FxHashSet;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::protocol::Failure;

pub enum Incoming {
    Message(Message),
    /// The id is null unless it could be made out.
    Malformed {
        id: Value,
        failure: Failure,
    },
}

/// The requests that the client has cancelled, known ahead of their turn.
#[derive(Clone, Default)]
pub struct Cancelled(Arc<Mutex<FxHashSet<RequestId>>>);

impl Cancelled {
    pub fn ids(&self) -> MutexGuard<'_, FxHashSet<RequestId>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Reads standard input on a thread of its own, until that ends.
pub fn listen(cancelled: Cancelled) -> Receiver<Incoming> {
    let (sender, receiver) = channel();
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        while let Ok(Some(body)) = read_frame(&mut input) {
            let incoming = decode(&body);
            if let Incoming::Message(Message::Notification(notice)) = &incoming
                && notice.method == "$/cancelRequest"
            {
                cancelled.ids().extend(RequestId::deserialize(&notice.params["id"]));
            }
            if sender.send(incoming).is_err() {
                break;
            }
        }
    });
    receiver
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

fn decode(body: &[u8]) -> Incoming {
    let malformed = |id, code, message| Incoming::Malformed { id, failure: Failure { code, message } };
    match serde_json::from_slice::<Value>(body) {
        Ok(value) => Message::deserialize(&value).map(Incoming::Message).unwrap_or_else(|_| {
            let message = "the message is no request, response or notification".into();
            malformed(value["id"].clone(), ErrorCode::InvalidRequest, message)
        }),
        Err(error) => malformed(Value::Null, ErrorCode::ParseError, format!("the message is not JSON: {error}")),
    }
}

pub fn reply(id: Value, outcome: Result<Value, Failure>) {
    let (key, value) = match outcome {
        Ok(result) => ("result", result),
        Err(Failure { code, message }) => ("error", json!({"code": code as i32, "message": message})),
    };
    let mut response = json!({"id": id});
    response[key] = value;
    send(response);
}

pub fn notify(method: &str, params: Value) {
    send(json!({"method": method, "params": params}));
}

/// A failure to write means that the client has gone, which the end of the input tells too.
pub fn send(mut message: Value) {
    message["jsonrpc"] = "2.0".into();
    let (body, mut output) = (message.to_string(), io::stdout().lock());
    let frame = format!("Content-Length: {}\r\n\r\n{body}", body.len());
    _ = output.write_all(frame.as_bytes()).and_then(|()| output.flush());
}
