//! `AddWords`, `RemoveWords`, `ListWords` and `spelld words`.

use std::fs::{self, File};

use spelld_proto::{AddWordsRequest, CheckRequest, CompleteRequest};
use tonic::Code;

use crate::harness::{Sandbox, assert_mentions, assert_refused, words};
use crate::word_kit::{Calls, WORD_FILE, admin_address, eventually, sandbox_with, start};

async fn findings(calls: &Calls, text: &str) -> Vec<String> {
    let request = CheckRequest {
        text: text.into(),
        ..CheckRequest::default()
    };
    let reply = calls.speller.clone().check(request).await.unwrap();
    let findings = reply.into_inner().findings.into_iter();
    findings.map(|finding| finding.word).collect()
}

#[tokio::test]
async fn a_word_is_known_suggested_completed_and_stored_when_the_call_returns() {
    let sandbox = sandbox_with("garden\n");
    let (_daemon, mut calls) = start(&sandbox).await;
    assert!(!calls.knows("zorvix").await);
    assert_eq!(calls.add(&["zorvix", " zorvix "]).await.unwrap(), 1);

    assert!(calls.knows("zorvix").await);
    assert_eq!(
        words(&calls.correct("zorvex").await.suggestions),
        ["zorvix"]
    );
    let request = CompleteRequest {
        prefix: "zor".into(),
        ..CompleteRequest::default()
    };
    let completed = calls.speller.complete(request).await.unwrap();
    assert_eq!(words(&completed.get_ref().suggestions), ["zorvix"]);
    assert_eq!(calls.add(&["zorvix"]).await.unwrap(), 0);
    assert_eq!(fs::read(sandbox.path(WORD_FILE)).unwrap(), b"zorvix\n");
    let info = calls.info().await;
    assert_eq!((info.words, info.revision), (2, 1));
}

#[tokio::test]
async fn user_words_may_differ_in_case_take_a_possessive_and_hold_digits() {
    let sandbox = sandbox_with("PayDesk\nlog\n");
    let (_daemon, calls) = start(&sandbox).await;
    assert_eq!(findings(&calls, "Paydesk PayDesk").await, ["Paydesk"]);
    assert_eq!(findings(&calls, "Tidewatch's log").await.len(), 1);
    assert_eq!(
        calls.add(&["Paydesk", "Tidewatch", "cat6a"]).await.unwrap(),
        3
    );
    for text in ["Paydesk PayDesk", "Tidewatch's log", "cat6a"] {
        assert_eq!(findings(&calls, text).await, [""; 0], "{text}");
    }
    assert!(calls.knows("cat6a").await);
}

#[tokio::test]
async fn user_words_outlive_restarts_and_are_still_suggested() {
    let sandbox = sandbox_with("garden\n");
    for word in ["zorvix", "quembal"] {
        let (_daemon, calls) = start(&sandbox).await;
        calls.add(&[word]).await.unwrap();
    }
    let (_daemon, calls) = start(&sandbox).await;
    assert_eq!(findings(&calls, "zorvix quembal").await, [""; 0]);
    let first = &calls.correct("zorvex").await.suggestions[0];
    assert_eq!((&*first.word, first.distance), ("zorvix", 1));
}

#[tokio::test]
async fn removing_deletes_an_added_word_and_hides_any_other() {
    let sandbox = sandbox_with("garden\nwarden\nLondon\nPayDesk\n");
    let (_daemon, calls) = start(&sandbox).await;
    calls.add(&["zorvix", "warden", "Paydesk"]).await.unwrap();
    let gone = ["zorvix", "warden", "garden", "london", "Paydesk", "absent"];
    assert_eq!(calls.remove(&gone).await.unwrap(), 5);
    for word in ["zorvix", "warden", "garden", "Garden", "London", "Paydesk"] {
        assert!(!calls.knows(word).await, "{word}");
    }
    assert!(calls.knows("PayDesk").await);
    assert_eq!(calls.correct("gardem").await.suggestions, []);
    let text = || fs::read_to_string(sandbox.path(WORD_FILE)).unwrap();
    assert_eq!(
        text(),
        "London,always-flag\ngarden,always-flag\nwarden,always-flag\n"
    );

    assert_eq!(calls.remove(&["garden"]).await.unwrap(), 0);
    assert_eq!(calls.add(&["garden"]).await.unwrap(), 1);
    assert!(calls.knows("garden").await);
    let listed = calls.list().await;
    assert_eq!(listed.words, ["garden"]);
    assert_eq!(listed.hidden, ["London", "warden"]);
    assert_eq!(calls.add(&["london"]).await.unwrap(), 1);
}

#[tokio::test]
async fn no_word_is_lost_as_the_list_grows_through_its_tiers() {
    let sandbox = sandbox_with("garden\n");
    let (_daemon, calls) = start(&sandbox).await;
    let mut total = 0;
    for size in [1, 63, 1, 10, 4_000, 64, 1, 1, 70, 3] {
        let batch: Vec<_> = (total..total + size).map(|n| format!("w{n}")).collect();
        total += calls.add(&batch).await.unwrap();
        assert_eq!(calls.info().await.words, total + 1);
        assert!(calls.knows(&batch[0]).await);
    }
    assert_eq!(total, 4_214);
}

#[tokio::test]
async fn one_bad_word_fails_the_call_and_nothing_is_added() {
    let sandbox = sandbox_with("garden\n");
    let (_daemon, mut calls) = start(&sandbox).await;
    for (bad, cause) in [
        (" ", "empty"),
        (&*"x".repeat(65), "64"),
        ("a\nb", "control"),
        ("\u{1b}[2J", "control"),
    ] {
        let outcome = calls.add(&["zorvix", bad]).await;
        assert_refused(outcome, Code::InvalidArgument, &["words[1]", cause]);
    }
    let too_many = calls.add(&["zorvix"; 10_001]).await;
    assert_refused(too_many, Code::InvalidArgument, &["words", "10000"]);
    let request = AddWordsRequest {
        dictionary: "../x".into(),
        words: vec!["zorvix".into()],
    };
    let unknown = calls.admin.add_words(request).await;
    assert_refused(unknown, Code::NotFound, &["en-GB"]);
    assert!(!sandbox.path("state/words").exists());
}

#[tokio::test]
async fn the_command_works_in_process_or_through_a_daemon_and_each_sees_the_other() {
    let sandbox = sandbox_with("garden\n");
    let daemon = sandbox.serve("--state-dir state --dictionary shop=base.txt");
    let added = sandbox.succeeds("words add zorvix quembal --state-dir state");
    assert_eq!(added, "added 2 words\n");
    let ask = format!("correct --limit 1 quembel --server {}", daemon.address);
    let is_served = async || sandbox.succeeds(&ask) == "quembel -> quembal\n";
    eventually("quembal", is_served).await;

    let remote = format!("--server {} --state-dir state", daemon.address);
    let removed = sandbox.succeeds(&format!("words remove zorvix whilst {remote}"));
    assert_eq!(removed, "removed 2 words\n");
    assert_eq!(
        sandbox.succeeds("words list --state-dir state"),
        "quembal\n"
    );
    let hidden = sandbox.succeeds(&format!("words list --hidden {remote}"));
    assert_eq!(hidden, "whilst\n");

    sandbox.fails("words add skort --use shop", &["shop", "en-GB"]);
    let admin = admin_address(&sandbox);
    let added = sandbox.succeeds(&format!(
        "words add skort --use shop --admin {admin} --json"
    ));
    assert_eq!(added, "{\"added\":1}\n");
    let corrected = sandbox.succeeds("correct skorr --dictionary shop=base.txt --state-dir state");
    assert_eq!(corrected, "skorr -> skort\n");
}

#[test]
fn standard_input_gives_the_words_that_a_word_file_would_or_none() {
    let sandbox = Sandbox::new();
    let add = |input: &[u8]| {
        sandbox.write("input", input);
        let input = File::open(sandbox.path("input")).unwrap();
        sandbox.command("words add").stdin(input).output().unwrap()
    };
    for (bad, cause) in [
        (&b"fine\n\ncaf\xe9\n"[..], "UTF-8"),
        (b"fine\n\na\tb\n", "count"),
        (b"fine\n\nutilize,always-flag,use\n", "no marks"),
    ] {
        let complaint = String::from_utf8(add(bad).stderr).unwrap();
        assert_mentions(&complaint, &["line 3", cause]);
    }
    for separator in [",", "\t"] {
        let rows =
            format!("# comment\r\nriver{separator}12000\r\nWindows 10\r\n\"#tag\"\r\nC#\r\n");
        assert!(add(rows.as_bytes()).status.success());
        sandbox.write("state/words/en.txt", rows);
        for list in ["words list", "words list --state-dir state"] {
            assert_eq!(
                sandbox.succeeds(list),
                "\"#tag\"\n\"C#\"\n\"Windows 10\"\nriver\n"
            );
        }
    }
}

#[test]
fn a_dictionary_name_cannot_leave_the_folder() {
    let sandbox = sandbox_with("garden\n");
    sandbox.succeeds("words add zorvix --dictionary ../up=base.txt --state-dir state");
    assert!(sandbox.path("state/words/%2E%2E%2Fup.txt").exists());
}
