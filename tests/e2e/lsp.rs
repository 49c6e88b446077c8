//! `spelld lsp`: documents, edits and quick fixes.

use serde_json::{Value, json};
use spelld_service::limits::MAX_TEXT_BYTES;

use crate::harness::{Sandbox, assert_mentions};
use crate::lsp_client::{Editor, range};

const NOTE: &str = "untitled:note";

/// A session whose workspace is the sandbox's folder `project`.
pub fn editor(sandbox: &Sandbox, arguments: &str) -> Editor {
    let mut editor = Editor::start(sandbox.command(&format!("lsp {arguments}")));
    let folders = [json!({"uri": uri(sandbox, "project"), "name": "project"})];
    editor.initialize(json!({"capabilities": {}, "workspaceFolders": folders}));
    editor
}

pub fn uri(sandbox: &Sandbox, name: &str) -> String {
    format!("file://{}", sandbox.path(name).display()).replace(' ', "%20")
}

/// The words of the next diagnostics for this version.
pub fn flagged(editor: &mut Editor, version: i32) -> Vec<String> {
    let word = |diagnostic: &Value| {
        let message = diagnostic["message"].as_str().unwrap();
        message.split_once(": ").unwrap().1.to_owned()
    };
    editor.diagnostics(version).iter().map(word).collect()
}

pub fn actions(editor: &mut Editor, uri: &str, at: [u32; 4]) -> Vec<Value> {
    let params =
        json!({"textDocument": {"uri": uri}, "range": range(at), "context": {"diagnostics": []}});
    serde_json::from_value(editor.request("textDocument/codeAction", params).unwrap()).unwrap()
}

pub fn warning(editor: &mut Editor) -> String {
    editor.next("window/showMessage")["message"].to_string()
}

#[test]
fn positions_are_in_the_encoding_that_the_editor_prefers() {
    let sandbox = Sandbox::new();
    for (offered, chosen, column) in [
        (json!(null), "utf-16", 8),
        (json!(["utf-8", "utf-16"]), "utf-8", 10),
        (json!(["ebcdic", "utf-32"]), "utf-32", 7),
    ] {
        let mut editor = Editor::start(sandbox.command("lsp"));
        let params = json!({"capabilities": {"general": {"positionEncodings": offered}}});
        assert_eq!(editor.initialize(params)["positionEncoding"], chosen);
        editor.open(NOTE, "plaintext", "one\r\ntwo\r🌻 nice gardn\n");
        let found = editor.diagnostics(1);
        assert_eq!(found.len(), 1);
        assert_eq!(found[0]["range"], range([2, column, 2, column + 5]));
        editor.edit(NOTE, 2, [2, column + 4, 2, column + 4], "e");
        assert_eq!(flagged(&mut editor, 2), [""; 0]);
    }
}

#[test]
fn the_kind_of_text_follows_the_language_and_the_name() {
    let sandbox = Sandbox::new();
    let mut editor = editor(&sandbox, "");
    let commit = "Mend the ketle\r\n\r\nSigned-off-by: Xyzzy Plugh <x@example.org>\n# 🌻 branche\n\
        It leeks watr\n# ------------------------ >8 ------------------------\n+gardn\n";
    for (name, language, text, expected) in [
        ("a.txt", "text", "theKetle struct", &["struct"][..]),
        (
            "a",
            "markdown",
            "```\nwatr\n```\na struct *gardn*",
            &["gardn"],
        ),
        ("a.rs", "", "pub fn the_ketle(buf: &mut usize)", &["ketle"]),
        ("a.nim", "nim", "proc theKetle()", &["Ketle"]),
        ("b", "gitcommit", commit, &["ketle", "watr"]),
        (".git/COMMIT_EDITMSG", "text", commit, &["ketle", "watr"]),
    ] {
        editor.open(&uri(&sandbox, name), language, text);
        assert_eq!(flagged(&mut editor, 1), expected, "{name}");
    }
}

#[test]
fn a_quick_fix_is_for_the_text_as_it_stands() {
    let sandbox = Sandbox::new();
    let mut editor = editor(&sandbox, "");
    for (language, text, column, fix) in [
        ("plaintext", "We will recieve it", 8, "receive"),
        ("markdown", "We will _recieve_ it", 9, "receive"),
        ("rust", "let lastRecieve = 1;", 8, "Receive"),
    ] {
        editor.open(NOTE, language, text);
        editor.edit(NOTE, 2, [0, 0, 0, 0], "gardn\n");
        let offered = actions(&mut editor, NOTE, [1, column + 7, 1, column + 7]);
        let edit = json!({"range": range([1, column, 1, column + 7]), "newText": fix});
        assert_eq!(offered[0]["edit"], json!({"changes": {NOTE: [edit]}}));
        assert_eq!(offered[0]["isPreferred"], true);
        assert_eq!(actions(&mut editor, NOTE, [1, 1, 1, 2]), [""; 0]);
    }
}

#[test]
fn the_metric_chooses_the_first_quick_fix() {
    let sandbox = Sandbox::new();
    sandbox.write("list.txt", "garden\ngardnx\n");
    for (metric, best) in [("bag", "garden"), ("hamming", "gardnx")] {
        let flags = format!("--dictionary own=list.txt --metric {metric}");
        let mut editor = editor(&sandbox, &flags);
        editor.open(NOTE, "plaintext", "gardne");
        let offered = actions(&mut editor, NOTE, [0, 0, 0, 0]);
        assert_eq!(offered[0]["edit"]["changes"][NOTE][0]["newText"], best);
    }
}

#[test]
fn a_burst_of_edits_is_coalesced_and_no_result_is_for_another_text() {
    const LAST: i32 = 200;
    let sandbox = Sandbox::new();
    let mut editor = editor(&sandbox, "");
    let text = format!("gardn\n{}", "The kettle has boiled.\n".repeat(10_000));
    editor.open(NOTE, "plaintext", &text);
    for version in 2..=LAST {
        editor.edit(NOTE, version, [0, 0, 0, 0], "\n");
    }
    let mut versions = Vec::new();
    while versions.last() != Some(&LAST) {
        let published = editor.next("textDocument/publishDiagnostics");
        let version = published["version"].as_i64().unwrap() as i32;
        assert_eq!(
            published["diagnostics"][0]["range"]["end"]["line"],
            version - 1
        );
        versions.push(version);
    }
    assert!(versions.is_sorted() && versions.len() < LAST as usize);

    editor.notify(
        "textDocument/didClose",
        json!({"textDocument": {"uri": NOTE}}),
    );
    assert_eq!(flagged(&mut editor, LAST), [""; 0]);
}

#[test]
fn nothing_that_an_editor_gets_wrong_ends_the_session() {
    let sandbox = Sandbox::new();
    let mut editor = editor(&sandbox, "--stdio");
    editor.edit("untitled:never-opened", 2, [0, 0, 0, 0], "x");
    editor.open(NOTE, "plaintext", "🌻 the\r\nend");
    editor.edit(NOTE, 2, [0, 99, 0, u32::MAX], " ketle");
    editor.edit(NOTE, 3, [u32::MAX, 0, 7, 7], " watr");
    editor.edit(NOTE, 4, [0, 2, 0, 1], "gardn");
    assert_eq!(flagged(&mut editor, 4), ["gardn", "ketle", "watr"]);
    assert_eq!(
        actions(&mut editor, "untitled:other", [9, 9, 9, 9]),
        [""; 0]
    );

    editor.notify("textDocument/didChange", json!({"textDocument": 1}));
    assert_mentions(&warning(&mut editor), &["malformed textDocument/didChange"]);
    for (method, code) in [
        ("textDocument/hover", -32601),
        ("textDocument/codeAction", -32602),
    ] {
        assert_eq!(editor.request(method, json!({})).unwrap_err().code, code);
    }
    editor.edit(NOTE, 5, [0, 0, 0, 0], &" ".repeat(MAX_TEXT_BYTES));
    assert_mentions(
        &warning(&mut editor),
        &["not being checked", "over the limit"],
    );

    editor.request("shutdown", Value::Null).unwrap();
    editor.notify("exit", Value::Null);
    assert!(editor.server.wait().unwrap().success());
}

#[test]
fn a_session_that_is_never_initialized_is_refused_and_ends() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::start(sandbox.command("lsp"));
    let early = editor.request("textDocument/codeAction", json!({}));
    assert_eq!(early.unwrap_err().code, -32002);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.server.wait().unwrap().code(), Some(1));
}

#[test]
fn the_editors_settings_win_over_flags_and_bad_ones_are_named() {
    let sandbox = Sandbox::new();
    sandbox.write("shop.txt", "gardn\n");
    sandbox.fails("lsp --severity loud", &["loud", "information"]);
    let flags = "lsp --dictionary shop=shop.txt --use en --severity error";
    for (options, word, severity) in [
        (json!([]), "gardn", 1),
        (
            json!({"dictionary": "shop", "severity": "hint"}),
            "kettle",
            4,
        ),
    ] {
        let mut editor = Editor::start(sandbox.command(flags));
        let misspelt = json!({"initializationOptions": {"dictonary": "shop"}});
        let refusal = editor.request("initialize", misspelt).unwrap_err();
        assert_mentions(&refusal.message, &["dictonary", "dictionary"]);
        editor.initialize(json!({"initializationOptions": options}));
        editor.open(NOTE, "plaintext", "gardn kettle");
        let found = editor.diagnostics(1);
        assert_eq!(found[0]["message"], format!("Unknown word: {word}"));
        assert_eq!(found[0]["severity"], severity);
    }
}

#[test]
fn a_daemon_that_starts_late_or_restarts_is_used_with_no_further_edit() {
    let sandbox = Sandbox::new();
    let address = "unix:daemon.sock";
    let mut editor = editor(&sandbox, &format!("--server {address}"));
    editor.open(NOTE, "plaintext", "the gardn");
    assert_mentions(&warning(&mut editor), &["not being checked"]);
    let daemon = sandbox.serve_on(address, "");
    assert_eq!(flagged(&mut editor, 1), ["gardn"]);

    drop(daemon);
    editor.unread.clear();
    editor.edit(NOTE, 2, [0, 0, 0, 3], "watr");
    assert_mentions(&warning(&mut editor), &["not being checked"]);
    let _daemon = sandbox.serve_on(address, "");
    assert_eq!(flagged(&mut editor, 2), ["watr", "gardn"]);
}
