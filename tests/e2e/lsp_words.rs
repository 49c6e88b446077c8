//! The user's and the project's word lists, in the editor and on the command line.

use std::fs;
use std::io::Write;

use rustix::process::Signal;
use serde_json::json;
use spelld_service::limits::MAX_EXTRA_WORDS;

use crate::filter::Filter;
use crate::harness::{Sandbox, assert_mentions};
use crate::lsp::{actions, editor, flagged, uri, warning};
use crate::lsp_client::Editor;

const MINE: &str = ".local/state/spelld/words/en.txt";
const PROJECTS: &str = "project/.spelld-words.txt";

/// Carries out the action that is offered under this title.
fn choose(editor: &mut Editor, uri: &str, column: u32, title: &str) {
    let offered = actions(editor, uri, [0, column, 0, column]);
    let action = offered.iter().find(|action| action["title"] == title);
    let command = action.expect(title)["command"].clone();
    editor.request("workspace/executeCommand", command).unwrap();
}

fn words_in(sandbox: &Sandbox, list: &str) -> String {
    fs::read_to_string(sandbox.path(list)).unwrap()
}

#[test]
fn added_words_are_kept_on_the_users_side_of_a_shared_daemon() {
    let (sandbox, elsewhere) = (Sandbox::new(), Sandbox::new());
    let daemon = elsewhere.serve("");
    let server = format!("--server {}", daemon.address);
    let (note, text) = (uri(&sandbox, "project/my docs/a.md"), "zorblat quuxify's");
    sandbox.write("project/my docs/a.md", text);
    let mut editor = editor(&sandbox, &server);
    editor.open(&note, "markdown", text);
    assert_eq!(flagged(&mut editor, 1), ["zorblat", "quuxify's"]);

    choose(
        &mut editor,
        &note,
        9,
        "Add \"quuxify\" to this project's dictionary",
    );
    assert_eq!(flagged(&mut editor, 1), ["zorblat"]);
    let checked = sandbox.command("check --list project").output().unwrap();
    assert_eq!(checked.stdout, b"zorblat\n");
    choose(&mut editor, &note, 0, "Add \"zorblat\" to my dictionary");
    assert_eq!(flagged(&mut editor, 1), [""; 0]);
    assert_eq!(words_in(&sandbox, MINE), "zorblat\n");
    assert_eq!(words_in(&sandbox, PROJECTS), "quuxify\n");

    let outside = uri(&sandbox, "b.txt");
    editor.open(&outside, "text", text);
    assert_eq!(flagged(&mut editor, 1), ["quuxify's"]);
    let mut colleague = crate::lsp::editor(&elsewhere, &server);
    colleague.open("untitled:a", "text", text);
    assert_eq!(flagged(&mut colleague, 1), ["zorblat", "quuxify's"]);
    let params =
        json!({"command": "spelld.addToProjectDictionary", "arguments": ["a", "untitled:a"]});
    let refusal = colleague.request("workspace/executeCommand", params);
    assert_mentions(&refusal.unwrap_err().message, &["no project"]);
}

#[test]
fn lists_that_are_edited_by_hand_take_effect() {
    let sandbox = Sandbox::new();
    sandbox.write(MINE, "zorblat\n");
    let mut editor = editor(&sandbox, "");
    editor.open(&uri(&sandbox, "project/a.txt"), "text", "zorblat quuxify");
    assert_eq!(flagged(&mut editor, 1), ["quuxify"]);
    // Each file is replaced at once, so that no half-written state is seen.
    let save = |list: &str, bytes: &[u8]| {
        sandbox.write("project/draft", bytes);
        fs::rename(sandbox.path("project/draft"), sandbox.path(list)).unwrap();
    };
    save(PROJECTS, b"\xef\xbb\xbfquuxify\r\n");
    assert_eq!(flagged(&mut editor, 1), [""; 0]);
    save(MINE, b"");
    assert_eq!(flagged(&mut editor, 1), ["zorblat"]);
    save(PROJECTS, b"quuxify\ncaf\xe9\n");
    assert_mentions(&warning(&mut editor), &[".spelld-words.txt", "line 2"]);
    assert_eq!(flagged(&mut editor, 1), ["zorblat", "quuxify"]);
}

#[test]
fn check_and_fix_honour_the_nearest_project_list_however_long() {
    let letter = |number: usize| char::from(b'a' + (number % 26) as u8);
    let filler = |n| format!("zq{}{}{}\n", letter(n / 676), letter(n / 26), letter(n));
    for length in [0, MAX_EXTRA_WORDS] {
        let filter = Filter::new();
        let list = String::from_iter((0..length).map(filler)) + "Ketle\ngardn watr\n";
        filter.0.write(".spelld-words.txt", list);
        let text = "KETLE gardn watr boild watr";
        filter.0.write("a/b/c.txt", text);
        filter.0.write("other/.spelld-words.txt", "boild\n");
        filter.0.write("other/c.txt", "boild watr");

        assert_eq!(filter.check("--list a other", "").1, "boild\nwatr\nwatr\n");
        let fixed = "KETLE gardn watr boiled water";
        assert_eq!(filter.fixed("a/b/c.txt", ""), fixed);
        assert_eq!(filter.fixed("", text), fixed);
        assert_eq!(filter.fixed("--csv 1 --no-header", text), fixed);
    }
}

#[test]
fn a_broken_project_list_stops_a_fix() {
    let sandbox = Sandbox::new();
    sandbox.write(PROJECTS, b"caf\xe9\n");
    sandbox.write("project/a.txt", "We recieve it.");
    for command in ["check", "fix --write"] {
        sandbox.fails(
            &format!("{command} project"),
            &[".spelld-words.txt", "line 1"],
        );
    }
}

#[test]
fn check_and_fix_send_my_words_to_a_shared_daemon() {
    let (sandbox, elsewhere) = (Sandbox::new(), Sandbox::new());
    let daemon = elsewhere.serve("");
    sandbox.write(MINE, "recieve\n");
    sandbox.write("a.txt", "We recieve it.\n");
    let run = |command| sandbox.succeeds(&format!("{command} a.txt --server {}", daemon.address));
    assert_eq!(run("check"), "");
    assert_eq!(run("fix"), "We recieve it.\n");
}

#[test]
fn a_list_that_is_a_link_out_of_its_project_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("private.txt", "zorblat\n");
    sandbox.write("project/a.txt", "zorblat");
    std::os::unix::fs::symlink("../private.txt", sandbox.path(PROJECTS)).unwrap();
    sandbox.fails("check project/a.txt", &["is a link"]);
    let (mut editor, note) = (editor(&sandbox, ""), uri(&sandbox, "project/a.txt"));
    editor.open(&note, "text", "zorblat");
    assert_eq!(flagged(&mut editor, 1), ["zorblat"]);
    assert_mentions(&warning(&mut editor), &["is a link"]);
    let params = json!({"command": "spelld.addToProjectDictionary", "arguments": ["qux", note]});
    let refusal = editor.request("workspace/executeCommand", params);
    assert_mentions(&refusal.unwrap_err().message, &["is a link"]);
    assert_eq!(words_in(&sandbox, "private.txt"), "zorblat\n");
}

#[test]
fn trailers_and_lone_surrogates_are_no_words() {
    let sandbox = Sandbox::new();
    let mut editor = editor(&sandbox, "");
    let text = r"a \ud83d \ud83c\udf3b gardn\n\nCc: xyzzy\nChange-Id: plughh\n";
    let document =
        json!({"uri": "untitled:a", "languageId": "gitcommit", "version": 1, "text": "@"});
    let open = json!({"jsonrpc": "2.0", "method": "textDocument/didOpen", "params": {"textDocument": document}});
    let open = open.to_string().replace('@', text);
    write!(editor.input, "Content-Length: {}\r\n\r\n{open}", open.len()).unwrap();
    assert_eq!(flagged(&mut editor, 1), ["gardn"]);
}

#[test]
fn a_frozen_daemon_is_reported_and_the_editor_recovers() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.serve("");
    let mut editor = editor(&sandbox, &format!("--server {}", daemon.address));
    daemon.signal(Signal::STOP);
    editor.open("untitled:a", "text", "gardn");
    assert_mentions(&warning(&mut editor), &["does not answer"]);
    daemon.signal(Signal::CONT);
    assert_eq!(flagged(&mut editor, 1), ["gardn"]);
}

#[test]
fn a_changed_dictionary_shows_at_a_later_edit() {
    let sandbox = Sandbox::new();
    sandbox.write("own.txt", "zorblat\n");
    let mut editor = editor(&sandbox, "--dictionary own=own.txt --use own");
    editor.open("untitled:a", "text", "zorblat quuxify");
    assert_eq!(flagged(&mut editor, 1), ["quuxify"]);
    sandbox.write("own.txt", "zorblat\nquuxify\n");
    assert!((2..600).any(|version| {
        std::thread::sleep(std::time::Duration::from_millis(20));
        editor.edit("untitled:a", version, [0; 4], "");
        flagged(&mut editor, version).is_empty()
    }));
}

#[test]
fn failures_with_different_causes_give_one_warning() {
    let sandbox = Sandbox::new();
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    let mut editor = editor(&sandbox, &format!("--server {address}"));
    editor.open("untitled:a", "text", "gardn");
    drop(listener.accept().unwrap());
    assert_mentions(&warning(&mut editor), &["not being checked"]);
    // Long enough for a retry, which is refused where the first was hung up on.
    drop(listener);
    std::thread::sleep(std::time::Duration::from_secs(1));
    let _daemon = sandbox.serve_on(&address, "");
    assert_eq!(flagged(&mut editor, 1), ["gardn"]);
    assert!(editor.unread.is_empty());
}
