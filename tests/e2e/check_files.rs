//! `spelld check`

use serde_json::Value;
use spelld_service::limits::MAX_TEXT_BYTES;

use crate::filter::{Filter, utf16};
use crate::harness::{Sandbox, assert_mentions};

#[test]
fn positions_count_characters_and_every_kind_of_line_end() {
    let text = "the ketle\r\n🌻 gardn watr\rboild\n";
    let expected = "<stdin>:1:5: ketle -> kettle\n<stdin>:2:3: gardn -> garden\n\
                    <stdin>:2:9: watr -> water\n<stdin>:3:1: boild -> boiled\n";
    let filter = Filter::new();
    let marked = format!("\u{feff}{text}").into_bytes();
    for input in [text.into(), marked, utf16(text, u16::to_le_bytes)] {
        assert_eq!(filter.check("-", input), (1, expected.into(), "".into()));
    }
    assert_eq!(filter.check("", "the kettle"), (0, "".into(), "".into()));
}

#[test]
fn a_folder_is_checked_in_order_by_extension_without_what_is_ignored() {
    let filter = Filter::new();
    filter.0.write("docs/.gitignore", "built/\n");
    filter.0.write("docs/built/a.txt", "watr");
    filter.0.write("docs/picture.png", b"\x89PNG\0watr");
    filter.0.write("docs/a.MD", "`watr` gardn");
    filter.0.write("docs/b/c.rs", "theKetle");
    let mut expected =
        "docs/a.MD:1:8: gardn -> garden\ndocs/b/c.rs:1:4: Ketle -> Kettle\n".to_owned();
    for number in 100..200 {
        filter.0.write(&format!("docs/n{number}.txt"), "boild");
        expected += &format!("docs/n{number}.txt:1:1: boild -> boiled\n");
    }
    assert_eq!(filter.check("docs", ""), (1, expected, "".into()));
    assert_eq!(
        filter
            .check("--list --format markdown", "    watr\n\ngardn")
            .1,
        "gardn\n"
    );
}

#[test]
fn what_cannot_be_read_is_never_clean_and_stops_nothing_else() {
    let filter = Filter::new();
    filter.0.write("docs/a.txt", b"the\ncaf\xe9");
    filter.0.write("docs/b.txt", vec![b' '; MAX_TEXT_BYTES + 1]);
    filter.0.write("docs/c.txt", b"t\0h\0e\0");
    filter.0.write("docs/d.txt", "watr");
    let (status, output, complaints) = filter.check("--list missing.txt docs", "");
    assert_eq!((status, &*output), (2, "watr\n"));
    assert_mentions(
        &complaints,
        &[
            "missing.txt: not checked",
            "a.txt: not checked: line 2: not valid UTF-8",
            "b.txt: not checked: it is over the limit",
            "c.txt: not checked: line 1: a NUL",
        ],
    );
}

#[test]
fn one_huge_line_is_checked_to_its_end() {
    let text = format!("{} {}watr", "x".repeat(500), "the ".repeat(100_000));
    let (status, output, complaints) = Filter::new().check("", text);
    assert_eq!((status, &*output), (1, "<stdin>:1:400502: watr -> water\n"));
    assert_mentions(&complaints, &["<stdin>:1:1: too long"]);
}

#[test]
fn json_names_the_file_and_a_terminal_gets_no_commands() {
    let filter = Filter::new();
    filter.0.write("docs/\x1b.txt", "the watr");
    let reply: Value = serde_json::from_str(&filter.check("--json docs", "").1).unwrap();
    assert_eq!(reply["path"], "docs/\x1b.txt");
    assert_eq!(reply["findings"][0]["start"], 4);
    assert_eq!(
        filter.check("docs", "").1,
        "docs/\\u{1b}.txt:1:5: watr -> water\n"
    );
}

#[test]
fn the_metric_chooses_what_check_suggests_and_fix_applies() {
    let sandbox = Sandbox::new();
    sandbox.write("list.txt", "garden\ngardnx\n");
    sandbox.write("text.txt", "gardne");
    for (metric, best) in [("bag", "garden"), ("hamming", "gardnx")] {
        let flags = format!("--dictionary own=list.txt --metric {metric} text.txt");
        let fixed = sandbox.succeeds(&format!("fix --min-confidence 0 {flags}"));
        assert_eq!(fixed, best);
        let mut check = sandbox.command(&format!("check --limit 1 {flags}"));
        let found = String::from_utf8(check.output().unwrap().stdout).unwrap();
        assert_eq!(found, format!("text.txt:1:1: gardne -> {best}\n"));
    }
}
