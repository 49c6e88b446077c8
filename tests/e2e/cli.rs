//! `spelld correct` and `spelld compare`, as a person and a pipeline use them.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::process::{Output, Stdio};

use serde_json::{Value, json};

use crate::harness::{Sandbox, assert_mentions};

fn piped(sandbox: &Sandbox, arguments: &str, input: impl AsRef<[u8]>) -> Output {
    sandbox.write("input", input);
    let input = File::open(sandbox.path("input")).unwrap();
    sandbox.command(arguments).stdin(input).output().unwrap()
}

fn text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap()
}

#[test]
fn correct_prints_a_line_for_each_word() {
    let correct = "correct --metric damerau-levenshtein --limit 1 Recieve hello qqqqqqqqqqqq";
    let output = Sandbox::new().succeeds(correct);
    let expected = "Recieve -> Receive\nhello (known)\nqqqqqqqqqqqq (no suggestions)\n";
    assert_eq!(output, expected);
}

#[test]
fn json_has_zero_values_and_is_the_same_from_a_daemon() {
    let sandbox = Sandbox::with_plugins();
    let daemon = sandbox.serve("");
    let parsed = |command: &str| {
        let local = sandbox.succeeds(command);
        let remote = sandbox.succeeds(&format!("{command} --server {}", daemon.address));
        assert_eq!(local, remote);
        serde_json::from_str::<Value>(&local).unwrap()
    };
    let reply = parsed("correct --json --limit 1 --metric jaro-winkler london");
    let confidence = reply["suggestions"][0]["confidence"].as_f64().unwrap();
    assert!(confidence > 0.9, "{reply}");
    let suggestion =
        json!({"word": "London", "distance": 0, "score": 1.0, "confidence": confidence});
    assert_eq!(
        reply,
        json!({"word": "london", "known": false, "suggestions": [suggestion]})
    );
    let same = json!({"similarity": 1.0, "distance": 0.0});
    assert_eq!(parsed("compare --json same same"), same);
}

#[test]
fn compare_prints_both_values_and_takes_parameters() {
    let sandbox = Sandbox::with_plugins();
    let output = sandbox.succeeds("compare GIFT FIT");
    assert_eq!(output, "similarity  0.5\ndistance    2\n");
    let output = sandbox.succeeds("compare TREAT TRACE --metric jaro-winkler:prefix_scale=0");
    assert_eq!(output, "similarity  0.7333\ndistance    0.2667\n");
}

#[test]
fn bad_options_and_words_are_named() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.serve("");
    for place in [String::new(), format!("--server {}", daemon.address)] {
        let fails = |arguments: &str, causes: &[&str]| {
            sandbox.fails(&format!("{arguments} {place}"), causes);
        };
        fails("correct --max-distance 5 teh", &["max_distance", "4"]);
        fails("correct --metric nope", &["nope", "jaro-winkler"]);
        fails("compare a b --metric jaro-winkler:x=1", &["prefix_scale"]);
        fails(&format!("correct {}", "a".repeat(65)), &["64"]);
    }
    let both = format!("correct --server {} --dictionary a=b", daemon.address);
    sandbox.fails(&both, &["--server", "--dictionary"]);
}

#[test]
fn standard_input_is_read_as_editors_save_it() {
    let sandbox = Sandbox::new();
    let saved = "\u{feff}londn\r\n\r\n  hello \r\nrecieve";
    let utf16 = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for input in [saved.as_bytes().to_vec(), utf16] {
        let output = piped(&sandbox, "correct --limit 1", input);
        assert!(output.status.success(), "{output:?}");
        let expected = "londn -> London\nhello (known)\nrecieve -> receive\n";
        assert_eq!(text(&output.stdout), expected);
    }
}

#[test]
fn a_bad_line_is_reported_and_the_rest_go_on() {
    let sandbox = Sandbox::new();
    let input = [b"hello\n\ncaf\xe9\n", &[b'a'; 65][..], b"\nworld\n"].concat();
    let output = piped(&sandbox, "correct --json", input);
    assert_eq!(output.status.code(), Some(2));
    assert_mentions(text(&output.stderr), &["line 3", "UTF-8", "line 4", "64"]);
    let failed: Vec<bool> = text(&output.stdout)
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap()["error"].is_object())
        .collect();
    assert_eq!(failed, [false, true, true, true, false]);

    let output = piped(&sandbox, "correct", vec![b'a'; 2 << 20]);
    assert_mentions(text(&output.stderr), &["line 1", "limit"]);
}

#[test]
fn a_long_input_keeps_its_order_across_batches() {
    let sandbox = Sandbox::new();
    sandbox.write("words.txt", "я\nты\nмы\n");
    let input = "я\nты\nмы\n".repeat(10_000);
    let output = piped(&sandbox, "correct --dictionary ru=words.txt", &input);
    assert!(text(&output.stdout) == input.replace('\n', " (known)\n"));
}

#[test]
fn a_long_input_may_have_more_suggestions_than_one_reply() {
    let sandbox = Sandbox::new();
    let letters: String = ('一'..).take(1000).flat_map(|c| [c, '\n']).collect();
    sandbox.write("words.txt", letters);
    let correct = "correct --dictionary zh=words.txt --metric hamming --limit 1000";
    let output = piped(&sandbox, correct, "x\n".repeat(3_001));
    assert_eq!(text(&output.stdout).matches(", ").count(), 3_001 * 999);
}

#[test]
fn a_reply_over_four_megabytes_reaches_the_command() {
    let sandbox = Sandbox::new();
    let stem = "語".repeat(60);
    let family: String = ('一'..)
        .take(1000)
        .map(|c| format!("{stem}{c}\n"))
        .collect();
    sandbox.write("words.txt", family);
    let daemon = sandbox.serve("--dictionary en=words.txt");
    let words = format!("{stem} ").repeat(25);
    let address = &daemon.address;
    let output = sandbox.succeeds(&format!("correct --server {address} --limit 1000 {words}"));
    assert!(output.len() > 4 << 20);
}

#[test]
fn each_line_is_answered_as_it_is_typed_and_a_closed_pipe_is_a_quiet_end() {
    let sandbox = Sandbox::new();
    let mut child = sandbox
        .command("correct --limit 1")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut keyboard = child.stdin.take().unwrap();
    let mut screen = BufReader::new(child.stdout.take().unwrap()).lines();
    for (typed, shown) in [("a", "a (known)"), ("londn", "londn -> London")] {
        writeln!(keyboard, "{typed}").unwrap();
        assert_eq!(screen.next().unwrap().unwrap(), shown);
    }
    drop(screen);
    while writeln!(keyboard, "hello").is_ok() {}
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), text(&output.stderr)), (Some(0), ""));
}

#[test]
fn control_characters_do_not_reach_the_terminal() {
    let sandbox = Sandbox::new();
    let output = sandbox.succeeds("correct \u{1b}[2Jhi\u{9b}\u{202e}");
    assert!(
        output.starts_with(r"\u{1b}[2Jhi\u{9b}\u{202e}"),
        "{output:?}"
    );
    sandbox.fails("correct teh --use \u{1b}[2J", &[r"\u{1b}[2J"]);
}
