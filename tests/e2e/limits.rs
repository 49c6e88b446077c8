//! Overload, and clients that stall: each is refused by name, and the daemon recovers.

use std::time::Duration;

use http_body_util::BodyExt;
use hyper_util::rt::TokioExecutor;
use serde_json::json;
use spelld_proto::speller_service_client::SpellerServiceClient;
use spelld_proto::{CheckRequest, CorrectBatchRequest, EvaluateRequest, FixStreamRequest};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpSocket, TcpStream};
use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tokio_stream::StreamExt;
use tokio_stream::wrappers::ReceiverStream;
use tonic::transport::Channel;
use tonic::{Code, Status};
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_client::HealthClient;

use crate::harness::{Daemon, Sandbox, assert_mentions, assert_refused, options, request};
use crate::web::{CORRECT, JSON, TEH, fetch};
use crate::word_kit::eventually;

type Client = SpellerServiceClient<Channel>;

/// The daemon learns of a closed connection or a dropped call a moment after its client.
async fn await_room<T>(daemon: &Daemon, call: impl AsyncFn(&mut Client) -> Result<T, Status>) {
    eventually("room", async || {
        call(&mut daemon.client().await).await.is_ok()
    })
    .await;
}

async fn correct(client: &mut Client) -> Result<(), Status> {
    client.correct(request("teh", None)).await.map(drop)
}

/// Sends the headers of a JSON call, and returns once the daemon has asked for the body or refused.
async fn announce(daemon: &Daemon, call: &str, length: usize) -> (TcpStream, String) {
    let socket = TcpSocket::new_v4().unwrap();
    socket.set_recv_buffer_size(64 << 10).unwrap();
    let address = daemon.address.to_string().parse().unwrap();
    let mut socket = socket.connect(address).await.unwrap();
    let head = format!(
        "POST /spelld.v1.SpellerService/{call} HTTP/1.1\r\nhost: localhost\r\n\
         content-type: application/json\r\nexpect: 100-continue\r\ncontent-length: {length}\r\n\r\n"
    );
    socket.write_all(head.as_bytes()).await.unwrap();
    let answer = read_some(&mut socket).await;
    (socket, answer)
}

async fn read_some(socket: &mut TcpStream) -> String {
    let mut bytes = Vec::with_capacity(1024);
    socket.read_buf(&mut bytes).await.unwrap();
    String::from_utf8_lossy(&bytes).into_owned()
}

/// A call that is large, but little work.
async fn check_spaces(client: &mut Client, bytes: usize) -> Result<(), Status> {
    let request = CheckRequest {
        text: " ".repeat(bytes),
        ..Default::default()
    };
    client.check(request).await.map(drop)
}

async fn assert_healthy(daemon: &Daemon) {
    let mut health = HealthClient::new(daemon.channel().await);
    health.check(HealthCheckRequest::default()).await.unwrap();
}

#[tokio::test]
async fn connections_past_the_limit_are_told_so() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.serve("--max-connections 1");
    let mut first = daemon.client().await;
    correct(&mut first).await.unwrap();
    let causes = ["1 connections", "--max-connections"];
    let second = correct(&mut daemon.client().await).await;
    assert_refused(second, Code::ResourceExhausted, &causes);
    fetch(&daemon, CORRECT, &[JSON], TEH)
        .await
        .assert_refused(429, 8, &causes);
    assert_healthy(&daemon).await;

    correct(&mut first).await.unwrap();
    drop(first);
    await_room(&daemon, correct).await;
}

#[tokio::test]
async fn streams_and_calls_have_a_limit_each() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.serve("--max-streams 1 --max-calls 1");
    let mut client = daemon.client().await;
    let (sender, records) = mpsc::channel(1);
    let stream = client.fix_stream(ReceiverStream::new(records)).await;
    let second = client.correct_stream(tokio_stream::pending()).await;
    assert_refused(
        second,
        Code::ResourceExhausted,
        &["1 open streams", "--max-streams"],
    );

    let (call, answer) = announce(&daemon, "Correct", 10).await;
    assert_mentions(&answer, &["100 Continue"]);
    let second = correct(&mut client).await;
    assert_refused(
        second,
        Code::ResourceExhausted,
        &["1 open calls", "--max-calls"],
    );
    assert_healthy(&daemon).await;

    drop((sender, stream.unwrap(), call));
    await_room(&daemon, correct).await;
    await_room(&daemon, async |client| {
        client.fix_stream(tokio_stream::pending()).await
    })
    .await;
}

#[tokio::test]
async fn a_full_queue_sheds_only_its_own_size_and_empties_when_clients_leave() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.serve("--max-queued 2");
    let mut client = daemon.client().await;
    let slow = CorrectBatchRequest {
        words: vec!["recieve".into(); 10_000],
        options: options(|o| (o.max_distance, o.limit) = (Some(4), 100)),
    };
    let mut calls = JoinSet::new();
    for _ in 0..3 {
        let (mut client, slow) = (client.clone(), slow.clone());
        calls.spawn(async move { client.correct_batch(slow).await.map(drop) });
    }
    let first_to_end = calls.join_next().await.unwrap().unwrap();
    assert_refused(
        first_to_end,
        Code::ResourceExhausted,
        &["2 queued calls", "--max-queued"],
    );
    correct(&mut client).await.unwrap();
    check_spaces(&mut client, 10_000).await.unwrap();
    let mut too_wide = slow.clone();
    too_wide.words.truncate(100);
    too_wide.options = options(|o| o.limit = 1_001);
    let refused = client.correct_batch(too_wide).await;
    assert_refused(refused, Code::InvalidArgument, &["options.limit"]);
    let mut too_long = slow;
    too_long.words.push("more".into());
    assert_refused(
        client.correct_batch(too_long).await,
        Code::InvalidArgument,
        &["10000"],
    );

    drop(calls);
    await_room(&daemon, async |client| check_spaces(client, 100_000).await).await;
}

#[tokio::test]
async fn a_crowd_of_the_largest_requests_is_refused_before_its_upload() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.serve("");
    let mut client = daemon.client().await;
    let mut crowd = Vec::new();
    for _ in 0..512 / 64 {
        let (upload, answer) = announce(&daemon, "Evaluate", 64 << 20).await;
        assert_mentions(&answer, &["100 Continue"]);
        crowd.push(upload);
    }
    let causes = ["512 MiB", "--max-held-mib"];
    let (_, answer) = announce(&daemon, "Evaluate", 64 << 20).await;
    assert_mentions(&answer, &["429", causes[0]]);
    assert_refused(
        check_spaces(&mut client, 100_000).await,
        Code::ResourceExhausted,
        &causes,
    );
    check_spaces(&mut client, 10_000).await.unwrap();

    drop(crowd);
    await_room(&daemon, async |client| check_spaces(client, 100_000).await).await;
}

#[tokio::test]
async fn a_request_over_the_size_limit_is_refused_by_its_announced_size() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.serve("");
    let (_, answer) = announce(&daemon, "Evaluate", (96 << 20) + 1).await;
    assert_mentions(&answer, &["400", "over the limit of 100663296 bytes"]);
    let request = EvaluateRequest {
        corpus: vec![0; 72 << 20].into(),
        ..Default::default()
    };
    let outcome = daemon.client().await.evaluate(request).await;
    assert_refused(
        outcome,
        Code::OutOfRange,
        &["over the limit of 75497472 bytes"],
    );
}

#[tokio::test]
async fn a_reply_counts_until_it_is_read() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.serve("--max-held-mib 1");
    let mut client = daemon.client().await.max_decoding_message_size(usize::MAX);
    // A small request, whose reply is more than the sockets' buffers hold.
    let words = vec!["cta"; 150];
    let body =
        json!({"words": words, "options": {"limit": 1000, "maxDistance": 3, "metric": "osa"}})
            .to_string();
    let (mut unread, _) = announce(&daemon, "CorrectBatch", body.len()).await;
    unread.write_all(body.as_bytes()).await.unwrap();
    assert_mentions(&read_some(&mut unread).await, &["200 OK"]);

    let wide = CorrectBatchRequest {
        words: vec!["cta".into(); 5],
        options: options(|o| (o.max_distance, o.limit) = (Some(3), 1_000)),
    };
    let refused = client.correct_batch(wide.clone()).await.map(drop);
    assert_refused(refused, Code::ResourceExhausted, &["--max-held-mib"]);

    tokio::spawn(async move { tokio::io::copy(&mut unread, &mut tokio::io::sink()).await });
    await_room(&daemon, async |client| {
        client.correct_batch(wide.clone()).await
    })
    .await;
}

#[tokio::test]
async fn silent_and_stalled_clients_are_dropped_but_a_resting_stream_is_not() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.serve("--idle-timeout 1");
    let (sender, records) = mpsc::channel(1);
    let records = ReceiverStream::new(records);
    let mut client = daemon.client().await;
    let mut replies = client.fix_stream(records).await.unwrap().into_inner();

    let mut occasional = daemon.client().await;
    correct(&mut occasional).await.unwrap();

    let mut stalled = Vec::new();
    let preface_and_settings = "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\0\0\0\x04\0\0\0\0\0";
    let whole_request = "GET / HTTP/1.1\r\nhost: localhost\r\n\r\n";
    for sent in [
        "",
        "POST / HTTP/1.1\r\nhost:",
        preface_and_settings,
        whole_request,
    ] {
        let mut socket = TcpStream::connect(daemon.address.to_string())
            .await
            .unwrap();
        socket.write_all(sent.as_bytes()).await.unwrap();
        stalled.push(socket);
    }
    let (mut no_body, _) = announce(&daemon, "Correct", 10).await;
    assert_mentions(&read_some(&mut no_body).await, &["504", "--idle-timeout"]);
    for mut socket in stalled {
        socket.read_to_end(&mut Vec::new()).await.unwrap();
    }

    sender.send(FixStreamRequest::default()).await.unwrap();
    assert!(replies.message().await.unwrap().is_some());
    correct(&mut occasional).await.unwrap();
}

#[tokio::test]
async fn a_client_that_leaves_a_large_reply_unread_loses_its_connection() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.serve("--idle-timeout 1 --max-calls 1");
    let mut builder = hyper_util::client::legacy::Client::builder(TokioExecutor::new());
    let http = builder
        .http2_only(true)
        .http2_initial_stream_window_size(1_024)
        .build_http();
    let body = json!({"text": " ".repeat(100_000)}).to_string();
    let fix = http::Request::post(format!(
        "{}/spelld.v1.SpellerService/Fix",
        daemon.address.uri()
    ));
    let unread = http
        .request(fix.header(JSON.0, JSON.1).body(body).unwrap())
        .await
        .unwrap();
    assert_eq!(unread.status(), 200);

    await_room(&daemon, correct).await;
    unread.into_body().collect().await.unwrap_err();
}

#[tokio::test]
async fn a_stream_ends_at_its_deadline_after_the_records_it_has_answered() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.serve("");
    let records = tokio_stream::once(FixStreamRequest::default()).chain(tokio_stream::pending());
    let mut request = tonic::Request::new(records);
    request.set_timeout(Duration::from_secs(2));
    let mut client = daemon.client().await;
    let mut replies = client.fix_stream(request).await.unwrap().into_inner();
    assert!(replies.message().await.unwrap().is_some());
    assert_refused(
        replies.message().await,
        Code::DeadlineExceeded,
        &["the deadline passed"],
    );
}

#[tokio::test]
async fn fields_are_counted_before_they_are_decoded() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.serve("");
    let mut client = daemon.client().await;
    let batch = |words, extra_words| CorrectBatchRequest {
        words: vec!["the".into(); words],
        options: options(|o| o.extra_words = vec!["a".into(); extra_words]),
    };
    for request in [batch(40_000, 0), batch(0, 40_000)] {
        let json = serde_json::to_vec(&request).unwrap();
        let reply = fetch(&daemon, &format!("{CORRECT}Batch"), &[JSON], json).await;
        assert_mentions(&reply.json().to_string(), &["32768 fields"]);
        let refusal = client.correct_batch(request).await.unwrap_err();
        assert_mentions(refusal.message(), &["32768 fields"]);
    }
    client.correct_batch(batch(10_000, 10_000)).await.unwrap();
}

#[tokio::test]
async fn a_batch_reserves_the_largest_reply_that_it_could_get() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.serve("--max-held-mib 100");
    let _upload = announce(&daemon, "Evaluate", 1 << 20).await;
    let mut client = daemon.client().await;
    let batch = |limit| CorrectBatchRequest {
        words: vec!["the".into(); 10_000],
        options: options(|o| o.limit = limit),
    };
    let refused = client.correct_batch(batch(1_000)).await.map(drop);
    assert_refused(refused, Code::ResourceExhausted, &["--max-held-mib"]);
    client.correct_batch(batch(0)).await.unwrap();
}

#[tokio::test]
async fn a_request_that_would_take_gigabytes_is_refused() {
    let sandbox = Sandbox::new();
    let family = ('一'..).take(1_000).map(|c| format!("a{c}\n"));
    sandbox.write("family.txt", String::from_iter(family));
    let daemon = sandbox.serve("--dictionary family=family.txt");
    let mut client = daemon.client().await;

    let text = CheckRequest {
        text: "qz ".repeat(500_001),
        ..Default::default()
    };
    let causes = ["text:", "3000000 findings and suggestions"];
    assert_refused(
        client.check(text).await.map(drop),
        Code::InvalidArgument,
        &causes,
    );

    let batch = CorrectBatchRequest {
        words: vec!["ab".into(); 3_001],
        options: options(|o| {
            (o.dictionary, o.metric, o.limit) = ("family".into(), "hamming".into(), 1_000)
        }),
    };
    let causes = ["words:", "3000000 suggestions"];
    assert_refused(
        client.correct_batch(batch).await.map(drop),
        Code::InvalidArgument,
        &causes,
    );

    // Far fewer lines than rows.
    let line = format!("a:{}\n", " b".repeat(1_000));
    let corpus = EvaluateRequest {
        corpus: line.repeat(4_001).into(),
        ..Default::default()
    };
    let causes = ["corpus:", "4000000 rows"];
    assert_refused(
        client.evaluate(corpus).await,
        Code::InvalidArgument,
        &causes,
    );
}
