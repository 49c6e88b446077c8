//! `spelld fix --csv` and `--jsonl`

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use spelld_input::MAX_RECORD_BYTES;

use crate::filter::{Filter, utf16};
use crate::harness::assert_mentions;

/// In these tests `§` is a misspelling that must be fixed, and `ketle` one that must stay.
fn before_and_after(template: &str) -> (String, String) {
    (
        template.replace('§', "ketle"),
        template.replace('§', "kettle"),
    )
}

/// Also asserts that exactly these lines are reported.
#[track_caller]
fn assert_fixes(filter: &Filter, arguments: &str, template: &str, malformed: &[(usize, &str)]) {
    let (before, after) = before_and_after(template);
    let (status, output, complaints) = filter.fix(arguments, before);
    assert!(
        output == after.as_bytes(),
        "{template:.300?}: {complaints:.300}"
    );
    assert_eq!(complaints.lines().count(), malformed.len(), "{complaints}");
    for (complaint, (line, cause)) in complaints.lines().zip(malformed) {
        assert_mentions(complaint, &[&format!("line {line}:"), cause]);
    }
    assert_eq!(status, if malformed.is_empty() { 0 } else { 2 });
}

#[test]
fn tables_are_read_as_people_save_them() {
    let filter = Filter::new();
    for (arguments, template) in [
        (
            "--csv NOTE",
            "\u{feff}\"Note\",id\r\n§,ketle\r\n\r\n,\r\n\"§\",ketle",
        ),
        ("--csv note", "Note;\nketle, 2024\n\nid;note\n1;§, §, §\n"),
        ("--csv 2", "sep=;\nketle\nid;ketle\n1;§\n2;§\n"),
        ("--csv 2", "ketle,,\nid,ketle,x\n1,§,2\n"),
        ("--csv 1 --no-header", "\u{feff}§\tketle\n§\tketle\n"),
        ("--csv the_note", "id, The Note\n1, \"§, §\" \n2,5\" §,\n"),
        ("--csv note", "note\r§\r\"§\r§\"\r"),
        ("--csv 2024", "id|2024|\nketle|§|\nketle|§\n"),
        ("--csv note", ""),
    ] {
        assert_fixes(&filter, arguments, template, &[]);
    }
}

#[test]
fn malformed_rows_pass_through_and_are_reported() {
    let filter = Filter::new();
    let table = "id,note\n1,\"§\n§\"\n2,\"ketle\n3,§\n4,\"§\"\n5,ketle,ketle\nketle\n6,\"a\"ketle\n7,§\n8,\"ketle";
    let reports = [
        (4, "quote"),
        (7, "3 cells"),
        (8, "1 cell"),
        (9, "quote"),
        (11, "quote"),
    ];
    assert_fixes(&filter, "--csv note", table, &reports);

    let (status, output, complaints) = filter.fix("--csv b", b"a,b\n\xe9,ketle\n2,ketle\n");
    assert_eq!(
        (status, &output[..]),
        (2, &b"a,b\n\xe9,ketle\n2,kettle\n"[..])
    );
    assert_mentions(&complaints, &["line 2", "UTF-8"]);
}

#[test]
fn neither_a_stray_quote_nor_a_long_line_swallows_what_follows() {
    let filter = Filter::new();
    let padding = format!("{},§\n", "1".repeat(1000)).repeat(MAX_RECORD_BYTES / 500);
    assert_fixes(
        &filter,
        "--csv b",
        &format!("a,b\n1,\"ketle\n{padding}"),
        &[(2, "quote")],
    );
    let long = "ketle ".repeat(MAX_RECORD_BYTES / 2);
    let table = format!("a,b\r\n1,{long}\r\n2,§\r\n3\r\n");
    assert_fixes(&filter, "--csv b", &table, &[(2, "limit"), (4, "1 cell")]);
}

#[test]
fn malformed_json_passes_through_and_is_reported() {
    let lines = r#"{"a":{"b":"§"}}
{"a":{"b":"ketle"}
["ketle"]
{"b":"ketle"}

{"a.b":null}
{"a.b":"ketle \ud800"}
{"a.b":"§","a":{"b":"ketle"}}"#;
    let reports = [
        (2, "JSON"),
        (3, "object"),
        (4, "missing"),
        (6, "string"),
        (7, "surrogate"),
    ];
    assert_fixes(&Filter::new(), "--jsonl a.b", lines, &reports);
}

#[test]
fn a_replacement_is_quoted_or_escaped_as_it_needs() {
    let filter = Filter::new();
    let options = "--extra-word big,red --extra-word tall\"hat";
    let fixed = |field: &str, input| filter.fixed(&format!("{options} {field}"), input);
    assert_eq!(
        fixed("--csv b", "a,b\n1,the bigred\n2,\"tallhat\"\n"),
        "a,b\n1,\"the big,red\"\n2,\"tall\"\"hat\"\n"
    );
    assert_eq!(
        fixed("--jsonl b", r#"{"b":"tallhat"}"#),
        r#"{"b":"tall\"hat"}"#
    );
}

#[test]
fn a_stream_that_cannot_be_used_is_refused_whole() {
    let Filter(sandbox) = Filter::new();
    sandbox.write("a.csv", "id,note,Note\n1,2,3\n");
    sandbox.write("wide.csv", utf16("id,note\n", u16::to_le_bytes));
    sandbox.fails(
        "fix --csv text a.csv",
        &["no column `text`", "id, note, Note"],
    );
    sandbox.fails("fix --csv 4 a.csv", &["no column `4`"]);
    sandbox.fails("fix --csv NOTE a.csv", &["columns 2 and 3"]);
    sandbox.fails("fix --csv note wide.csv", &["UTF-16"]);
}

#[test]
fn many_records_are_rewritten_in_order() {
    let filter = Filter::new();
    let rows = (0..20_000).map(|id| format!("{id},{}\n", if id % 7 == 6 { "§" } else { "the" }));
    let (before, after) = before_and_after(&format!("id,note\n{}", String::from_iter(rows)));
    filter.0.write("a.csv", before);
    let diff = filter.fixed("--diff --csv note a.csv", "");
    assert!(diff.starts_with("--- a/a.csv\n+++ b/a.csv\n@@ -5,"));
    filter.fixed("--write --csv note a.csv", "");
    assert!(filter.read("a.csv") == after);
}

fn words(pieces: &'static [&'static str]) -> impl Strategy<Value = String> {
    prop::collection::vec(select(pieces), 0..5).prop_map(|words| words.join(" "))
}

fn cell() -> impl Strategy<Value = String> {
    let quoted = words(&["§", "🌻", "\"\"", ",", ";", "\t", "|", "\n", "\r\n", "the"]);
    prop_oneof![
        words(&["§", "🌻", "5\"", "1.50", "", "the"]),
        quoted.prop_map(|text| format!("\"{text}\"")),
    ]
}

fn json_string() -> impl Strategy<Value = String> {
    words(&[
        "§",
        "🌻",
        r"\ud83c\udf3b",
        r"\u0074he",
        r"\n",
        r"\/",
        r"\\",
        "\\\"",
        "the",
    ])
}

proptest! {
    #![proptest_config(Config {
        cases: 24,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn no_byte_outside_the_column_changes(
        rows in prop::collection::vec([cell(), cell(), cell()], 0..30),
        chosen in 0..3_usize,
        separator in select(&[",", ";", "\t", "|"][..]),
        line_end in select(&["\n", "\r\n", "\r"][..]),
        start in select(&["", "\u{feff}", "ketle\n\n"][..]),
        is_ended: bool,
    ) {
        let header = ["a", "b", "c"].map(String::from);
        let arguments = format!("--csv {}", header[chosen]);
        let lines = [header].into_iter().chain(rows).map(|mut row| {
            for other in (0..3).filter(|&column| column != chosen) {
                row[other] = row[other].replace('§', "ketle");
            }
            row.join(separator)
        });
        let end = if is_ended { line_end } else { "" };
        let table = format!("{start}{}{end}", Vec::from_iter(lines).join(line_end));
        assert_fixes(&Filter::new(), &arguments, &table, &[]);
    }

    #[test]
    fn no_byte_outside_the_json_field_changes(
        records in prop::collection::vec((json_string(), json_string(), "[ \t]{0,2}"), 0..30),
        line_end in select(&["\n", "\r\n"][..]),
        start in select(&["", "\u{feff}"][..]),
    ) {
        let lines = records.iter().map(|(text, other, gap)| {
            let other = other.replace('§', "ketle");
            format!(r#"{gap}{{"z":1.0E+2,"n":{{"b":"{other}"}},{gap}"\u0062"{gap}:{gap}"{text}","a":-0}}"#)
        });
        let stream = format!("{start}{}", Vec::from_iter(lines).join(line_end));
        assert_fixes(&Filter::new(), "--jsonl b", &stream, &[]);
    }
}
