//! What no real checker can be made to do.

use serde_json::json;
use spelld_proto::{CheckRequest, CheckResponse, Options};

use super::*;
use crate::positions::Encoding;
use crate::{Settings, Severity};

struct Fragile;

impl Checker for Fragile {
    fn check(&self, request: CheckRequest) -> Result<CheckResponse, String> {
        assert_ne!(request.text, "fatal");
        Ok(CheckResponse::default())
    }
}

#[test]
fn a_panic_is_reported_and_costs_that_check_alone() {
    let ((incoming, messages), (outgoing, sent)) = (unbounded(), unbounded());
    let session = Session {
        settings: Settings {
            options: Options::default(),
            real_words: false,
            severity: Severity::Hint,
            state_dir: concat!(env!("CARGO_MANIFEST_DIR"), "/absent").into(),
            format_of: |_| None,
        },
        encoding: Encoding::Utf16,
        takes_versioned_edits: false,
        workspace_folders: Vec::new(),
    };
    thread::spawn(|| run(Editor { messages, outgoing }, Arc::new(Fragile), session));
    for (text, expected) in [("fatal", "an internal error"), ("fine", "untitled:fine")] {
        let uri = format!("untitled:{text}");
        let document = json!({"uri": uri, "languageId": "text", "version": 1, "text": text});
        let params = json!({"textDocument": document});
        let open = Notification::new("textDocument/didOpen".into(), params);
        incoming.send(open.into()).unwrap();
        let next = || sent.recv_timeout(Duration::from_secs(30)).expect(expected);
        while !next().contains(expected) {}
    }
}
