//! The file of user words, under crashes, other processes, full disks and people's editors.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;
use std::time::Duration;

use rustix::process::Signal;
use tonic::Code;

use crate::harness::{assert_mentions, assert_refused};
use crate::word_kit::{Calls, WORD_FILE, eventually, sandbox_with, start};

const LOCAL: &str = "--state-dir state --dictionary en=base.txt";

/// A word cut short anywhere does not end as a whole one does.
fn numbered(series: impl std::fmt::Display, number: usize) -> String {
    format!("w{series}n{number}end")
}

/// Adds words until a call fails, and now and then makes the daemon rewrite the file.
async fn add_until_killed(calls: Calls, round: usize) -> Vec<String> {
    let mut acknowledged = Vec::new();
    loop {
        let batch = [0, 1, 2].map(|nth| numbered(round, acknowledged.len() + nth));
        if calls.add(&batch).await.is_err() {
            return acknowledged;
        }
        acknowledged.extend(batch);
        if round.is_multiple_of(4) {
            let _ = calls.add(&["passingend"]).await;
            let _ = calls.remove(&["passingend"]).await;
        }
    }
}

#[tokio::test]
async fn a_hundred_kills_during_writes_lose_no_acknowledged_word() {
    let sandbox = sandbox_with("garden\n");
    let mut random = fastrand::Rng::with_seed(6);
    let mut acknowledged = BTreeSet::new();
    for round in 0..100 {
        let (daemon, calls) = start(&sandbox).await;
        let first = numbered("first", round);
        calls.add(&[&first]).await.unwrap();
        let writer = tokio::spawn(add_until_killed(calls, round));
        tokio::time::sleep(Duration::from_micros(random.u64(..20_000))).await;
        daemon.stop(Signal::KILL);
        acknowledged.extend(writer.await.unwrap().into_iter().chain([first]));
    }
    let (_daemon, calls) = start(&sandbox).await;
    let stored = BTreeSet::from_iter(calls.list().await.words);
    assert_eq!(acknowledged.difference(&stored).next(), None);
    assert_eq!(stored.iter().find(|word| !word.ends_with("end")), None);
    for word in &acknowledged {
        assert!(calls.knows(word).await, "{word}");
    }
}

#[test]
fn what_a_crash_leaves_of_an_append_is_no_word() {
    let sandbox = sandbox_with("garden\n");
    let rows = "\"café 2\"\n".as_bytes();
    for written in 0..rows.len() {
        let room = vec![0; rows.len() - written];
        sandbox.write(WORD_FILE, [b"zorvix\n", &rows[..written], &room].concat());
        assert_eq!(sandbox.succeeds(&format!("words list {LOCAL}")), "zorvix\n");
        sandbox.succeeds(&format!("words add ab {LOCAL}"));
        assert_eq!(fs::read(sandbox.path(WORD_FILE)).unwrap(), b"zorvix\nab\n");
    }
}

#[tokio::test]
async fn two_daemons_that_share_a_folder_lose_none_of_each_others_words() {
    let sandbox = sandbox_with("garden\n");
    let (_first, one) = start(&sandbox).await;
    let (_second, other) = start(&sandbox).await;
    let write = async |calls: &Calls, series| {
        for number in 0..60 {
            calls.add(&[numbered(series, number)]).await.unwrap();
            if number % 3 == 2 {
                let removed = calls.remove(&[numbered(series, number - 1)]).await;
                assert_eq!(removed.unwrap(), 1);
            }
        }
    };
    tokio::join!(write(&one, 'a'), write(&other, 'b'));

    let kept = (0..60).filter(|number| number % 3 != 1);
    let kept = kept.flat_map(|number| ['a', 'b'].map(|series| numbered(series, number)));
    let kept = BTreeSet::from_iter(kept);
    for calls in [one, other] {
        eventually("every word", async || calls.info().await.words == 81).await;
        assert_eq!(BTreeSet::from_iter(calls.list().await.words), kept);
    }
}

#[test]
fn a_full_disk_is_an_error_and_changes_nothing() {
    let sandbox = sandbox_with("garden\n");
    let long = |letter: &str| letter.repeat(60);
    let eight = ["a", "b", "c", "d", "e", "f", "g", "h"]
        .map(long)
        .join("\n");
    // One append is cut short by the limit, and one rewrite is.
    for (content, change) in [
        (eight.clone(), format!("add {}", long("z"))),
        (
            format!("{eight}\n{}\nzorvix\n", long("i")),
            "remove zorvix".into(),
        ),
    ] {
        sandbox.write(WORD_FILE, &content);
        let script = format!("trap '' XFSZ; ulimit -f 1; exec bin/spelld words {change} {LOCAL}");
        let mut limited = Command::new("sh");
        limited.args(["-c", &script]).current_dir(sandbox.path(""));
        let output = limited.output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{output:?}");
        let complaint = String::from_utf8(output.stderr).unwrap();
        assert_mentions(&complaint, &["cannot write", "en.txt", "too large"]);
        assert_eq!(
            fs::read_to_string(sandbox.path(WORD_FILE)).unwrap(),
            content
        );
        assert_eq!(
            fs::read_dir(sandbox.path("state/words")).unwrap().count(),
            1
        );
    }
}

#[tokio::test]
async fn a_daemon_that_cannot_write_refuses_the_word_and_serves_on() {
    let sandbox = sandbox_with("garden\n");
    // Modes do not stop root, but a file in the folder's place does.
    sandbox.write("state/words", "");
    let (_daemon, calls) = start(&sandbox).await;
    let causes = ["cannot write", "en.txt"];
    assert_refused(
        calls.add(&["zorvix"]).await,
        Code::FailedPrecondition,
        &causes,
    );
    assert_refused(
        calls.remove(&["garden"]).await,
        Code::FailedPrecondition,
        &causes,
    );
    assert!(!calls.knows("zorvix").await && calls.knows("garden").await);

    fs::remove_file(sandbox.path("state/words")).unwrap();
    assert_eq!(calls.add(&["zorvix"]).await.unwrap(), 1);
}

#[tokio::test]
async fn a_persons_edits_are_served_and_kept() {
    let utf8: fn(&str) -> Vec<u8> = |text| text.into();
    let crlf: fn(&str) -> Vec<u8> = |text| format!("\u{feff}{text}").replace('\n', "\r\n").into();
    let utf16: fn(&str) -> Vec<u8> = |text| {
        let units = [0xfeff].into_iter().chain(text.encode_utf16());
        units.flat_map(u16::to_le_bytes).collect()
    };
    let sandbox = sandbox_with("garden\n");
    let (_daemon, calls) = start(&sandbox).await;
    calls.add(&["old"]).await.unwrap();
    for (save, word) in [(utf8, "première"), (crlf, "Windows 10"), (utf16, "第三")] {
        sandbox.write(
            "draft",
            save(&format!("# Ours\n\nskort # a skirt\nzorvix\n{word}")),
        );
        fs::rename(sandbox.path("draft"), sandbox.path(WORD_FILE)).unwrap();
        calls.await_word(word).await;
        assert!(calls.knows("skort").await && !calls.knows("old").await);

        calls.add(&["quembal"]).await.unwrap();
        calls.remove(&["zorvix"]).await.unwrap();
        let expected = save(&format!("# Ours\n\nskort # a skirt\n{word}\nquembal\n"));
        assert_eq!(fs::read(sandbox.path(WORD_FILE)).unwrap(), expected);
    }
    sandbox.write(WORD_FILE, "# None yet\n");
    eventually("no words", async || calls.info().await.words == 1).await;
}

#[tokio::test]
async fn a_broken_file_is_never_overwritten_and_its_line_is_named() {
    let sandbox = sandbox_with("garden\n");
    let (_daemon, calls) = start(&sandbox).await;
    calls.add(&["zorvix"]).await.unwrap();
    let too_long = format!("skort\n\n\n{}\n", "x".repeat(65));
    for (broken, line) in [
        (&b"skort\nSmith, John\n"[..], "line 2"),
        (b"skort\n\ncaf\xe9\n", "line 3"),
        (too_long.as_bytes(), "line 4"),
        (b"s\0k\0\n\0", "line 1"),
    ] {
        sandbox.write(WORD_FILE, broken);
        calls.await_problem(line).await;
        let causes = ["en.txt", line];
        assert_refused(
            calls.add(&["quembal"]).await,
            Code::FailedPrecondition,
            &causes,
        );
        sandbox.fails(&format!("words remove garden {LOCAL}"), &causes);
        assert!(calls.knows("zorvix").await && !calls.knows("skort").await);
        assert_eq!(fs::read(sandbox.path(WORD_FILE)).unwrap(), broken);
    }
    sandbox.write(WORD_FILE, "skort\n");
    calls.await_word("skort").await;
    assert_eq!(calls.info().await.problem, "");
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn no_word_is_added_to_a_file_that_an_editor_has_half_saved() {
    let sandbox = sandbox_with("garden\n");
    sandbox.write(WORD_FILE, "zorvix\n");
    let (_daemon, calls) = start(&sandbox).await;
    let mut editor = File::create(sandbox.path(WORD_FILE)).unwrap();
    editor.write_all(b"zor").unwrap();
    calls.await_problem("still writing").await;
    assert_refused(
        calls.add(&["quembal"]).await,
        Code::Unavailable,
        &["still writing"],
    );
    assert!(calls.knows("zorvix").await);
    editor.write_all(b"vix\nskort\n").unwrap();
    drop(editor);
    calls.add(&["quembal"]).await.unwrap();
    assert_eq!(calls.list().await.words, ["quembal", "skort", "zorvix"]);
}

#[test]
fn a_linked_file_keeps_its_link_and_its_mode() {
    let sandbox = sandbox_with("garden\n");
    sandbox.write("mine.txt", "zorvix\nskort\n");
    let mine = sandbox.path("mine.txt");
    fs::set_permissions(&mine, fs::Permissions::from_mode(0o640)).unwrap();
    fs::create_dir_all(sandbox.path("state/words")).unwrap();
    symlink(&mine, sandbox.path(WORD_FILE)).unwrap();
    sandbox.succeeds(&format!("words remove zorvix {LOCAL}"));
    assert_eq!(fs::read(&mine).unwrap(), b"skort\n");
    assert_eq!(
        fs::metadata(&mine).unwrap().permissions().mode() & 0o777,
        0o640
    );
}

#[test]
fn the_first_format_of_the_file_still_opens() {
    let sandbox = sandbox_with("garden\n");
    sandbox.write(
        WORD_FILE,
        include_bytes!("../fixtures/formats/user-words-1.txt"),
    );
    assert_eq!(
        sandbox.succeeds("words list --state-dir state"),
        "\"10,000 Maniacs\"\n\"C#\"\nTidewatch Pro\nquembal\n\"the \"\"Big\"\" one\"\nzorvix\n"
    );
    let hidden = sandbox.succeeds("words list --hidden --state-dir state");
    assert_eq!(hidden, "\"a,b\"\nutilize\nwhilst\n");
    let corrected = sandbox.succeeds("correct --limit 1 utilize --state-dir state");
    assert_eq!(corrected, "utilize -> use\n");
}
