//! Carries messages over standard input and output.
//!
//! An editor that holds text as UTF-16 may send half of a surrogate pair, which JSON allows and a
//! Rust string does not. It becomes U+FFFD, which is as long in the editor's units.

use std::io::{self, BufRead, ErrorKind, Read, Write};
use std::thread;

use crossbeam_channel::{Receiver, Sender, bounded};
use lsp_server::{Message, Response};
use lsp_types::Notification;
use serde::Serialize;

const ESCAPE_BYTES: usize = 6;

/// The other end.
pub struct Editor {
    /// It closes after `exit`, and at the end of the input.
    pub messages: Receiver<Message>,
    /// Takes each message as JSON.
    pub outgoing: Sender<String>,
}

impl Editor {
    pub fn respond(&self, response: Response) {
        self.send(response);
    }

    /// Not as a [`Message`], which would first make a tree of values of thousands of diagnostics.
    pub fn notify<N: Notification>(&self, params: N::Params) {
        #[derive(Serialize)]
        struct Body<P> {
            method: String,
            params: P,
        }
        let method = N::METHOD.into();
        self.send(Body { method, params });
    }

    fn send(&self, body: impl Serialize) {
        #[derive(Serialize)]
        struct Envelope<B> {
            jsonrpc: &'static str,
            #[serde(flatten)]
            body: B,
        }
        let jsonrpc = "2.0";
        let json = serde_json::to_string(&Envelope { jsonrpc, body });
        // If the editor has gone, the next read says so.
        let _ = (self.outgoing).send(json.expect("the protocol's types are JSON"));
    }
}

/// The function waits until all is read and written. Drop the editor first.
pub fn stdio() -> (Editor, impl FnOnce() -> io::Result<()>) {
    let (outgoing, unwritten) = bounded::<String>(0);
    let (incoming, messages) = bounded(0);
    let reader = thread::spawn(move || read_until_exit(&incoming));
    let writer = thread::spawn(move || {
        let mut output = io::stdout().lock();
        unwritten.iter().try_for_each(|json| {
            write!(output, "Content-Length: {}\r\n\r\n{json}", json.len())?;
            output.flush()
        })
    });
    let finish = move || {
        [reader, writer]
            .into_iter()
            .try_for_each(|thread| thread.join().expect("the transport does not panic"))
    };
    (Editor { messages, outgoing }, finish)
}

fn read_until_exit(incoming: &Sender<Message>) -> io::Result<()> {
    let mut input = io::stdin().lock();
    while let Some(message) = read(&mut input)? {
        let is_exit = matches!(&message, Message::Notification(it) if it.method == "exit");
        if incoming.send(message).is_err() || is_exit {
            break;
        }
    }
    Ok(())
}

fn read(input: &mut impl BufRead) -> io::Result<Option<Message>> {
    let mut length = None;
    loop {
        let mut line = String::new();
        if input.read_line(&mut line)? == 0 {
            return Ok(None);
        } else if line == "\r\n" {
            break;
        }
        let (name, value) = line.split_once(':').ok_or(ErrorKind::InvalidData)?;
        if name.eq_ignore_ascii_case("content-length") {
            length = value.trim().parse().ok();
        }
    }
    let mut json = Vec::new();
    (input.take(length.ok_or(ErrorKind::InvalidData)?)).read_to_end(&mut json)?;
    replace_lone_surrogates(&mut json);
    Ok(Some(serde_json::from_slice(&json)?))
}

fn replace_lone_surrogates(json: &mut [u8]) {
    let mut at = 0;
    while at < json.len() {
        if json[at] != b'\\' {
            at += 1;
            continue;
        }
        at += match (code_unit(json, at), code_unit(json, at + ESCAPE_BYTES)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => 2 * ESCAPE_BYTES,
            (Some(0xd800..=0xdfff), _) => {
                json[at..at + ESCAPE_BYTES].copy_from_slice(br"\ufffd");
                ESCAPE_BYTES
            }
            _ => 2,
        };
    }
}

fn code_unit(json: &[u8], at: usize) -> Option<u16> {
    let digits = json.get(at..at + ESCAPE_BYTES)?.strip_prefix(br"\u")?;
    u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
}
