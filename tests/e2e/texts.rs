//! `Check`, `Fix`, `FixStream` and `Complete`: offsets, limits and order.

use spelld_proto::{
    CheckRequest, CompleteRequest, CompleteResponse, FindingKind, FixRequest, FixStreamRequest,
    FixStreamResponse, Format, OffsetUnit,
};
use spelld_service::limits::{MAX_QUERY_CHARS, MAX_TEXT_BYTES};
use tokio::sync::mpsc;
use tokio_stream::wrappers::ReceiverStream;
use tonic::Code;

use crate::harness::{Sandbox, assert_refused, options, words};

fn checking(text: &str, change: impl FnOnce(&mut CheckRequest)) -> CheckRequest {
    let mut request = CheckRequest {
        text: text.into(),
        ..CheckRequest::default()
    };
    change(&mut request);
    request
}

fn fixing(text: &str, change: impl FnOnce(&mut FixRequest)) -> FixRequest {
    let mut request = FixRequest {
        text: text.into(),
        ..FixRequest::default()
    };
    change(&mut request);
    request
}

/// The part of `text` that a client gets by slicing in its own `unit`.
fn slice(text: &str, unit: OffsetUnit, start: u32, end: u32) -> String {
    let span = start as usize..end as usize;
    match unit {
        OffsetUnit::Unspecified | OffsetUnit::Utf8 => text[span].to_owned(),
        OffsetUnit::Utf16 => {
            String::from_utf16(&Vec::from_iter(text.encode_utf16())[span]).unwrap()
        }
        OffsetUnit::CodePoint => Vec::from_iter(text.chars())[span].iter().collect(),
    }
}

#[tokio::test]
async fn every_span_is_of_the_text_that_was_sent_in_the_unit_asked_for() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.serve("");
    let mut client = daemon.client().await;
    let blob = "é".repeat(500);
    let text =
        format!("🌻 We will definately ask Zörblat 🌻 about {blob} — and recieve the answer.");
    for unit in [OffsetUnit::Utf8, OffsetUnit::Utf16, OffsetUnit::CodePoint] {
        let part = |start, end| slice(&text, unit, start, end);
        let request = checking(&text, |r| r.set_offset_unit(unit));
        let checked = client.check(request).await.unwrap().into_inner();
        let found: Vec<_> = checked
            .findings
            .iter()
            .map(|f| part(f.start, f.end))
            .collect();
        assert_eq!(found, ["definately", "Zörblat", "recieve"]);
        assert!(checked.findings.iter().map(|f| &f.word).eq(&found));
        assert_eq!(part(checked.skipped[0].start, checked.skipped[0].end), blob);

        let request = fixing(&text, |r| r.set_offset_unit(unit));
        let fixed = client.fix(request).await.unwrap().into_inner();
        let edit = |e: &spelld_proto::Edit| format!("{}>{}", part(e.start, e.end), e.replacement);
        let edits: Vec<_> = fixed.edits.iter().map(edit).collect();
        assert_eq!(edits, ["definately>definitely", "recieve>receive"]);
        let meant = text
            .replace("definately", "definitely")
            .replace("recieve", "receive");
        assert_eq!(fixed.text, meant);
        assert_eq!(
            part(fixed.findings[0].start, fixed.findings[0].end),
            "Zörblat"
        );
        assert_eq!(fixed.skipped, checked.skipped);
    }
}

#[tokio::test]
async fn a_request_chooses_what_is_found() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.serve("");
    let mut client = daemon.client().await;
    let mut findings = async |change: fn(&mut CheckRequest)| {
        let request = checking("We saw the the gardn.\n\n    a speling in code\n", change);
        let findings = client.check(request).await.unwrap().into_inner().findings;
        let summary = |f: spelld_proto::Finding| (f.kind(), f.suggestions.len());
        findings.into_iter().map(summary).collect::<Vec<_>>()
    };
    let unknown = |suggestions| (FindingKind::Unknown, suggestions);
    assert_eq!(findings(|_| {}).await, [unknown(5); 2]);
    assert_eq!(findings(|r| r.no_suggestions = true).await, [unknown(0); 2]);
    assert_eq!(
        findings(|r| r.options = options(|o| o.limit = 2)).await,
        [unknown(2); 2]
    );
    assert_eq!(
        findings(|r| r.set_format(Format::Markdown)).await,
        [unknown(5)]
    );
    assert_eq!(
        findings(|r| r.real_words = true).await[0],
        (FindingKind::Doubled, 1)
    );
}

#[tokio::test]
async fn a_text_at_the_limit_is_read_whole_and_a_longer_one_is_refused() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.serve("");
    let mut client = daemon.client().await;
    let mut text = " ".repeat(MAX_TEXT_BYTES - 7) + "recieve";
    let checked = client
        .check(checking(&text, |_| {}))
        .await
        .unwrap()
        .into_inner();
    assert_eq!(checked.findings[0].end, 16 << 20);

    text.push(' ');
    let causes = ["text:", "16777216 bytes"];
    assert_refused(
        client.check(checking(&text, |_| {})).await,
        Code::InvalidArgument,
        &causes,
    );
    assert_refused(
        client.fix(fixing(&text, |_| {})).await,
        Code::InvalidArgument,
        &causes,
    );

    let query = |chars| checking(&"é".repeat(chars), |r| r.set_format(Format::Query));
    client.check(query(MAX_QUERY_CHARS)).await.unwrap();
    let outcome = client.check(query(MAX_QUERY_CHARS + 1)).await;
    assert_refused(
        outcome,
        Code::InvalidArgument,
        &["text:", "characters in a query"],
    );
}

#[tokio::test]
async fn a_bad_field_is_named() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.serve("");
    let mut client = daemon.client().await;
    let confidence = |value| fixing("teh", |r| r.min_confidence = Some(value));
    let many = "teh ".repeat(10_001);
    for (request, cause) in [
        (confidence(-0.1), "min_confidence: must be from 0 to 1"),
        (confidence(1.1), "min_confidence"),
        (confidence(f64::NAN), "min_confidence"),
        (fixing("teh", |r| r.format = 9), "format: 9"),
        (fixing("teh", |r| r.offset_unit = 9), "offset_unit: 9"),
        (
            fixing(&many, |r| r.options = options(|o| o.limit = 1_000)),
            "3000000 findings and suggestions",
        ),
    ] {
        assert_refused(client.fix(request).await, Code::InvalidArgument, &[cause]);
    }
    for (prefix, cause) in [("".into(), "empty"), ("a".repeat(65), "64 characters")] {
        let outcome = client
            .complete(CompleteRequest {
                prefix,
                options: None,
            })
            .await;
        assert_refused(outcome, Code::InvalidArgument, &["prefix:", cause]);
    }
}

#[tokio::test]
async fn a_stream_answers_each_record_before_the_next_is_sent() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.serve("");
    let (sender, records) = mpsc::channel(1);
    let mut client = daemon.client().await;
    let call = client.fix_stream(ReceiverStream::new(records));
    let mut replies = call.await.unwrap().into_inner();
    for (id, written, meant) in [("a", "we recieve it", "we receive it"), ("", "", "")] {
        let record = FixStreamRequest::new(id.into(), fixing(written, |_| {}));
        sender.send(record).await.unwrap();
        let reply = replies.message().await.unwrap().unwrap();
        assert_eq!((&*reply.id, &*reply.text, reply.error), (id, meant, None));
    }
    drop(sender);
    assert_eq!(replies.message().await.unwrap(), None);
}

#[tokio::test]
async fn a_pipelined_stream_agrees_with_fix_in_order_and_a_bad_record_keeps_its_text() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.serve("");
    let mut client = daemon.client().await;
    let text = "🌻 we recieve `teh` parcel from Varker";
    let variants = [
        fixing(text, |_| {}),
        fixing(text, |r| r.min_confidence = Some(0.0)),
        fixing(text, |r| r.min_confidence = Some(2.0)),
        fixing(text, |r| r.set_format(Format::Markdown)),
        fixing(text, |r| r.set_offset_unit(OffsetUnit::Utf16)),
        fixing(text, |r| r.options = options(|o| o.metric = "nope".into())),
        fixing(text, |r| {
            r.options = options(|o| o.extra_words = vec!["recieve".into()])
        }),
        fixing(&"a long one to recieve. ".repeat(100), |_| {}),
    ];
    let mut alone = Vec::new();
    for request in &variants {
        alone.push(client.fix(request.clone()).await);
    }
    let numbered = (0..300).zip(variants.into_iter().cycle());
    let records = numbered.map(|(id, request)| FixStreamRequest::new(id.to_string(), request));
    let call = client.fix_stream(tokio_stream::iter(records));
    let mut replies = call.await.unwrap().into_inner();
    for (id, expected) in (0..300).map(|id| id.to_string()).zip(alone.iter().cycle()) {
        let reply = replies.message().await.unwrap().unwrap();
        match expected {
            Ok(fixed) => assert_eq!(reply, FixStreamResponse::new(id, fixed.get_ref().clone())),
            Err(status) => {
                let error = reply.error.unwrap();
                assert_eq!(
                    (error.code, &*error.message),
                    (status.code().into(), status.message())
                );
                assert_eq!((reply.id, &*reply.text), (id, text));
            }
        }
    }
    assert_eq!(replies.message().await.unwrap(), None);
}

#[test]
fn the_complete_command_is_the_same_in_process_and_through_a_daemon() {
    let sandbox = Sandbox::new();
    sandbox.write("shop", "red hat\t5\nred scarf\t9\nblue hat\t20\n");
    let daemon = sandbox.serve("--dictionary shop=shop");
    let remote = format!("--server {} --use shop", daemon.address);
    for backend in ["--dictionary shop=shop", &remote] {
        let complete = format!("complete --max-distance 0 {backend} red");
        assert_eq!(sandbox.succeeds(&complete), "red scarf\nred hat\n");
        let json = sandbox.succeeds(&format!("{complete} --limit 1 --json"));
        let response: CompleteResponse = serde_json::from_str(&json).unwrap();
        assert_eq!(words(&response.suggestions), ["red scarf"]);
    }
}
