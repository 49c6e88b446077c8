//! The time from an edit of a 1 MB document to its diagnostics, beside one `Check` of that document.
//!
//! Both go through the real binary: the edit over `spelld lsp`'s standard input and output, and the
//! `Check`, with default options, to a daemon on loopback. Both include decoding the answer.

#[allow(dead_code)]
#[path = "../tests/e2e/harness.rs"]
mod harness;
#[allow(dead_code)]
#[path = "../tests/e2e/lsp_client.rs"]
mod lsp_client;
mod prose;

use std::time::Instant;

use serde_json::json;
use spelld_proto::{CheckRequest, Format};

use harness::Sandbox;
use lsp_client::Editor;

const BYTES: usize = 1_000_000;
const URI: &str = "untitled:document";
/// Each side is timed this many times, in turns, and its median counts.
const ROUNDS: i32 = 31;

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.serve("");
    let mut client = daemon.client().await.max_decoding_message_size(usize::MAX);
    let shared = format!("lsp --server {}", daemon.address);

    println!("\n| 1 MB of | findings | server | edit to diagnostics | `Check` | ratio |");
    println!("|---|--:|---|--:|--:|--:|");
    for (language, format, words_per_slip) in [
        ("plaintext", Format::Plain, 20),
        ("plaintext", Format::Plain, 200),
        ("plaintext", Format::Plain, u32::MAX),
        ("markdown", Format::Markdown, 200),
    ] {
        let request = CheckRequest {
            text: prose::drawn_words(BYTES, words_per_slip),
            format: format.into(),
            ..CheckRequest::default()
        };
        for (server, arguments) in [("in process", "lsp"), ("`--server`", &shared)] {
            let mut editor = Editor::start(sandbox.command(arguments));
            editor.initialize(json!({"capabilities": {}}));
            editor.open(URI, language, &request.text);
            let findings = editor.diagnostics(1).len();

            let (mut edits, mut checks) = (Vec::new(), Vec::new());
            for version in 2..2 + ROUNDS {
                let start = Instant::now();
                editor.edit(URI, version, [100, 0, 100, 0], "a ");
                editor.diagnostics(version);
                edits.push(start.elapsed());

                let (request, start) = (request.clone(), Instant::now());
                client.check(request).await.unwrap();
                checks.push(start.elapsed());
            }
            let [edit, check] = [edits, checks].map(|mut times| {
                times.sort();
                times[times.len() / 2].as_secs_f64() * 1e3
            });
            println!(
                "| {language} | {findings} | {server} | {edit:.1} ms | {check:.1} ms | {:.2} |",
                edit / check
            );
        }
    }
}
