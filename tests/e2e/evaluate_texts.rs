//! `TASK_TEXT` and `spelld eval --task text`.

use std::fs;

use spelld_proto::{CurvePoint, EvaluateRequest, FixRequest, MissKind, Task};

use crate::harness::{Sandbox, assert_mentions};

/// Rows whose tokens pair off. The name is broken only at 0, and `than` is never fixed.
const ROWS: [[&str; 2]; 4] = [
    [
        "we recieve it, becuase we can",
        "We receive it, because we can",
    ],
    ["ask about Varker today", "ask about Varker today"],
    ["it is more then enough", "it is more than enough"],
    [
        "a smal wierd thng and a bok",
        "a small weird thong and a book",
    ],
];

fn corpus() -> String {
    ROWS.map(|row| row.join("\t") + "\n").concat()
}

fn counts(point: CurvePoint) -> [u32; 4] {
    [
        point.true_positives,
        point.false_positives,
        point.true_negatives,
        point.false_negatives,
    ]
}

#[tokio::test]
async fn every_point_is_what_fix_does_at_that_confidence() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.serve("");
    let mut client = daemon.client().await;
    let request = EvaluateRequest {
        corpus: format!("written\tcorrected\n{}", corpus()).into(),
        task: Task::Text.into(),
        threshold: Some(0.9876),
        ..EvaluateRequest::default()
    };
    let report = client
        .evaluate(request)
        .await
        .unwrap()
        .into_inner()
        .reports
        .remove(0);
    assert_eq!(
        (report.pairs, report.right_words, report.curve.len()),
        (4, 15, 102)
    );
    assert_eq!(report.curve[0].false_alarm_rate, 1.0 / 15.0);
    assert!(
        report
            .misses
            .iter()
            .all(|misses| misses.kind() != MissKind::Broken)
    );

    let points = report.curve.iter().chain(&report.at_threshold);
    let points = points.map(|&point| (Some(point.threshold), point));
    for (min_confidence, point) in points.chain([(None, report.at_default.unwrap())]) {
        let mut expected = [0; 4];
        for [written, corrected] in ROWS {
            let request = FixRequest {
                text: written.into(),
                min_confidence,
                ..FixRequest::default()
            };
            let fixed = client.fix(request).await.unwrap().into_inner().text;
            let tokens = written
                .split(' ')
                .zip(corrected.split(' '))
                .zip(fixed.split(' '));
            for ((written, meant), fixed) in tokens {
                let was_right = written.eq_ignore_ascii_case(meant);
                let is_right = fixed.eq_ignore_ascii_case(meant);
                expected[0] += u32::from(!was_right && is_right);
                expected[1] += u32::from(!is_right && !fixed.eq_ignore_ascii_case(written));
                expected[2] += u32::from(was_right && is_right);
                expected[3] += u32::from(!was_right && !is_right);
            }
        }
        assert_eq!(counts(point), expected, "at {min_confidence:?}");
    }
}

#[test]
fn the_command_aligns_rows_and_writes_a_page() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "texts",
        "we recieve <b> then more\twe will receive <b> than more\n",
    );
    let printed = sandbox.succeeds("eval --task text --report page.html texts");
    let parts = [
        "wrong tokens 2, right tokens 3",
        "right tokens broken",
        "left wrong",
    ];
    assert_mentions(&printed, &parts);
    assert_mentions(&printed, &["50.0%", "line 1: then / than"]);
    let page = fs::read_to_string(sandbox.path("page.html")).unwrap();
    assert_mentions(&page, &parts);
    assert_mentions(
        &page,
        &["fixes 50.0% of wrong tokens, and breaks 0 of 3", "<svg"],
    );
}

#[test]
fn a_corpus_that_would_mislead_or_hang_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "reversed",
        ROWS.map(|[a, b]| format!("{b}\t{a}\n")).concat(),
    );
    sandbox.fails("eval --task text reversed", &["reversed:"]);
    sandbox.write(
        "long",
        format!("{}{}\tshort\n", corpus(), "word ".repeat(4_000)),
    );
    sandbox.fails("eval --task text long", &["line 5", "16384 bytes"]);
}
