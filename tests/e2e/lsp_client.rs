//! The editor's side of the Language Server Protocol, over a child's standard input and output.

use std::collections::VecDeque;
use std::io::BufReader;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::thread;
use std::time::Duration;

use lsp_server::{Message, Notification, Request, ResponseError};
use serde_json::{Value, json};

/// Only a server that is broken makes anything wait this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// The server is killed when this is dropped.
pub struct Editor {
    pub server: Child,
    pub input: ChildStdin,
    output: Receiver<Message>,
    /// Received while something else was awaited.
    pub unread: VecDeque<Notification>,
    last_id: i32,
}

impl Editor {
    pub fn start(mut command: Command) -> Self {
        let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = piped.spawn().unwrap();
        let mut stdout = BufReader::new(server.stdout.take().unwrap());
        let (received, output) = channel();
        thread::spawn(move || {
            while let Ok(Some(message)) = Message::read(&mut stdout) {
                let _ = received.send(message);
            }
        });
        Self {
            input: server.stdin.take().unwrap(),
            server,
            output,
            unread: VecDeque::new(),
            last_id: 0,
        }
    }

    /// Gives the server's capabilities.
    pub fn initialize(&mut self, params: Value) -> Value {
        let mut result = self.request("initialize", params).unwrap();
        self.notify("initialized", json!({}));
        result["capabilities"].take()
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        let message = Message::from(Notification::new(method.into(), params));
        message.write(&mut self.input).unwrap();
    }

    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        self.last_id += 1;
        let message = Message::from(Request::new(self.last_id.into(), method.into(), params));
        message.write(&mut self.input).unwrap();
        loop {
            match self.output.recv_timeout(PATIENCE).unwrap() {
                Message::Response(response) => return response.response_result,
                Message::Notification(notification) => self.unread.push_back(notification),
                Message::Request(request) => panic!("unexpected {request:?}"),
            }
        }
    }

    /// The parameters of the next notification of this kind.
    pub fn next(&mut self, method: &str) -> Value {
        loop {
            if let Some(at) = self.unread.iter().position(|it| it.method == method) {
                return self.unread.remove(at).unwrap().params;
            }
            match self.output.recv_timeout(PATIENCE).unwrap() {
                Message::Notification(notification) => self.unread.push_back(notification),
                other => panic!("unexpected {other:?}"),
            }
        }
    }

    /// The text is version 1.
    pub fn open(&mut self, uri: &str, language: &str, text: &str) {
        let document = json!({"uri": uri, "languageId": language, "version": 1, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": document}));
    }

    pub fn edit(&mut self, uri: &str, version: i32, replaced: [u32; 4], text: &str) {
        let params = json!({
            "textDocument": {"uri": uri, "version": version},
            "contentChanges": [{"range": range(replaced), "text": text}],
        });
        self.notify("textDocument/didChange", params);
    }

    /// The next diagnostics that are published for this version of a text.
    pub fn diagnostics(&mut self, version: i32) -> Vec<Value> {
        loop {
            let mut published = self.next("textDocument/publishDiagnostics");
            if published["version"] == version {
                return std::mem::take(published["diagnostics"].as_array_mut().unwrap());
            }
        }
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

/// From a line and column to a line and column.
pub fn range([line, character, end_line, end_character]: [u32; 4]) -> Value {
    json!({
        "start": {"line": line, "character": character},
        "end": {"line": end_line, "character": end_character},
    })
}
