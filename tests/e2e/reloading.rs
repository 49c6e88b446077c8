//! Dictionary files that change under a running daemon.

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::symlink;
use std::sync::atomic::{AtomicBool, Ordering};

use rustix::process::Signal;
use spelld_proto::{CorrectStreamRequest, ReloadRequest};
use tokio::sync::mpsc;
use tokio_stream::wrappers::ReceiverStream;

use crate::harness::{Sandbox, assert_mentions, words};
use crate::word_kit::{admin_address, eventually, sandbox_with, start};

/// A list of this many words, `garden` and `last` among them.
fn list(size: usize, last: &str) -> String {
    let others = (2..size).map(|number| format!("filler{number}\n"));
    format!("garden\n{}{last}\n", others.collect::<String>())
}

fn rename_over(sandbox: &Sandbox, name: &str, content: impl AsRef<[u8]>) {
    sandbox.write("draft", content);
    fs::rename(sandbox.path("draft"), sandbox.path(name)).unwrap();
}

/// Updates a volume as Kubernetes does: a new folder, and one link renamed over another.
fn swap_volume(sandbox: &Sandbox, version: usize, content: &str) {
    sandbox.write(&format!("..v{version}/base.txt"), content);
    symlink(format!("..v{version}"), sandbox.path("..data_tmp")).unwrap();
    fs::rename(sandbox.path("..data_tmp"), sandbox.path("..data")).unwrap();
    if version > 0 {
        fs::remove_dir_all(sandbox.path(&format!("..v{}", version - 1))).unwrap();
    }
}

fn sandbox_with_volume(content: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    swap_volume(&sandbox, 0, content);
    symlink("..data/base.txt", sandbox.path("base.txt")).unwrap();
    sandbox
}

#[tokio::test]
async fn every_way_to_change_a_file_is_followed_and_fails_no_request() {
    let sandbox = sandbox_with_volume(&list(500, "first"));
    let (_daemon, calls) = start(&sandbox).await;
    calls.add(&["zorvix"]).await.unwrap();
    let is_done = AtomicBool::new(false);
    let ask = async || {
        while !is_done.load(Ordering::Relaxed) {
            assert_eq!(
                words(&calls.correct("gardem").await.suggestions),
                ["garden"]
            );
            assert!(calls.knows("zorvix").await);
        }
    };
    let change = async {
        for step in 1..=9 {
            let word = format!("version{step}");
            let content = list(500, &word);
            match step {
                1..=3 => swap_volume(&sandbox, step, &content),
                4 | 5 | 8 => sandbox.write("base.txt", content),
                _ => rename_over(&sandbox, "base.txt", content),
            }
            calls.await_word(&word).await;
        }
        is_done.store(true, Ordering::Relaxed);
    };
    tokio::join!(ask(), ask(), change);
    let info = calls.info().await;
    assert_eq!((info.words, info.revision), (501, 10));
}

#[tokio::test]
async fn an_open_stream_sees_reloads_and_new_words() {
    let sandbox = sandbox_with("garden\n");
    let (_daemon, calls) = start(&sandbox).await;
    let (requests, outgoing) = mpsc::channel(1);
    let mut speller = calls.speller.clone();
    let replies = speller.correct_stream(ReceiverStream::new(outgoing)).await;
    let mut replies = replies.unwrap().into_inner();
    let mut knows = async |word: &str| {
        let (word, options) = (word.to_owned(), None);
        requests
            .send(CorrectStreamRequest { word, options })
            .await
            .unwrap();
        replies.message().await.unwrap().unwrap().known
    };
    assert!(!knows("skort").await);
    sandbox.write("base.txt", "garden\nskort\n");
    calls.await_word("skort").await;
    assert!(knows("skort").await);
    calls.add(&["zorvix"]).await.unwrap();
    assert!(knows("zorvix").await);
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_writer_that_pauses_is_waited_for_even_by_reload() {
    let content = list(100, "skort");
    for sandbox in [
        sandbox_with(&list(100, "old")),
        sandbox_with_volume(&list(100, "old")),
    ] {
        let (_daemon, mut calls) = start(&sandbox).await;
        // What is written so far parses, and loses no words.
        let (most, rest) = content.split_at(content.len() - 3);
        let mut writer = File::create(sandbox.path("base.txt")).unwrap();
        writer.write_all(most.as_bytes()).unwrap();
        calls.await_problem("still writing").await;
        tokio::time::sleep(std::time::Duration::from_secs(1)).await;
        let reloaded = calls.admin.reload(ReloadRequest {}).await.unwrap();
        assert_mentions(
            &reloaded.get_ref().dictionaries[0].problem,
            &["still writing"],
        );
        assert!(calls.knows("old").await);

        writer.write_all(rest.as_bytes()).unwrap();
        drop(writer);
        calls.await_word("skort").await;
        let info = calls.info().await;
        assert_eq!((info.revision, &*info.problem), (1, ""));
    }
}

#[tokio::test]
async fn a_bad_file_leaves_the_last_good_one_serving_and_says_why() {
    let sandbox = sandbox_with("garden\n");
    sandbox.write("new.txt", "garden\nskort\n");
    sandbox.succeeds("dict build new.txt --output new.dict");
    let compiled = fs::read(sandbox.path("new.dict")).unwrap();
    let (_daemon, calls) = start(&sandbox).await;
    let reload = format!("reload --admin {}", admin_address(&sandbox));
    for (content, cause) in [
        (Some(&b""[..]), "no words"),
        (Some(b"garden\t1\nskort\tmany\n"), "line 2"),
        (Some(&compiled[..compiled.len() / 2]), "truncated"),
        (None, "No such file"),
    ] {
        match content {
            Some(content) => sandbox.write("base.txt", content),
            None => fs::remove_file(sandbox.path("base.txt")).unwrap(),
        }
        calls.await_problem(cause).await;
        let output = sandbox.command(&reload).output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert_mentions(
            &String::from_utf8_lossy(&output.stderr),
            &["base.txt", cause],
        );
        assert_mentions(&sandbox.log(), &[cause]);
        assert!(calls.knows("garden").await);
    }
    sandbox.write("base.txt", compiled);
    calls.await_word("skort").await;
    assert_eq!(calls.info().await.problem, "");
}

#[tokio::test]
async fn a_loss_of_over_a_tenth_is_held_until_a_reload_is_asked_for() {
    let sandbox = sandbox_with(&list(100, "first"));
    let (daemon, calls) = start(&sandbox).await;
    for (size, word) in [(95, "second"), (90, "third")] {
        sandbox.write("base.txt", list(size, word));
        calls.await_word(word).await;
    }
    sandbox.write("base.txt", list(89, "fourth"));
    calls.await_problem("89 words where it had 100").await;
    assert!(calls.knows("third").await);
    let reloaded = sandbox.succeeds(&format!("reload --admin {}", admin_address(&sandbox)));
    assert_mentions(&reloaded, &["en: 89 words, revision 3"]);

    rename_over(&sandbox, "base.txt", list(10, "fifth"));
    calls.await_problem("10 words where it had 89").await;
    daemon.signal(Signal::HUP);
    calls.await_word("fifth").await;
    eventually("no problem", async || calls.info().await.problem.is_empty()).await;
}

#[test]
fn a_hunspell_source_follows_its_affix_file_and_its_compounds_can_be_hidden() {
    let sandbox = Sandbox::new();
    sandbox.write("x.dic", "2\nrain/C\ncoat/C\n");
    sandbox.write("x.aff", "SET UTF-8\n");
    let daemon = sandbox.serve("--state-dir state --dictionary x=x.dic");
    let remote = format!("--server {}", daemon.address);
    let is_known = || {
        let reply = sandbox.succeeds(&format!("correct raincoat --json --use x {remote}"));
        reply.contains("\"known\":true")
    };
    assert!(!is_known());
    sandbox.write("x.aff", "SET UTF-8\nCOMPOUNDFLAG C\n");
    sandbox.succeeds(&format!("reload --state-dir state {remote}"));
    assert!(is_known());
    sandbox.succeeds(&format!(
        "words remove raincoat --use x --state-dir state {remote}"
    ));
    assert!(!is_known());
}
