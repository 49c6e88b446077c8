//! JSON, gRPC-Web and the page, and which browsers get them.

use std::convert::Infallible;

use http::{HeaderMap, Request};
use http_body::Frame;
use http_body_util::{BodyExt, Full, StreamBody};
use hyper_util::client::legacy::Client;
use hyper_util::rt::TokioExecutor;
use prost::Message;
use prost::bytes::Bytes;
use serde_json::{Value, json};
use spelld_proto::CorrectResponse;
use spelld_proto::speller_service_client::SpellerServiceClient;
use tokio_stream::wrappers::ReceiverStream;
use tonic::transport::Endpoint;

use crate::harness::{Daemon, Sandbox, assert_mentions, request};

pub const CORRECT: &str = "POST /spelld.v1.SpellerService/Correct";
pub const JSON: (&str, &str) = ("content-type", "application/json");
pub const GRPC_WEB: (&str, &str) = ("content-type", "application/grpc-web+proto");
pub const TEH: &str = r#"{"word": "teh"}"#;

pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Bytes,
}

impl Reply {
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap()
    }

    #[track_caller]
    pub fn assert_refused(&self, status: u16, code: i32, causes: &[&str]) {
        let error = self.json();
        assert_eq!(
            (self.status, &error["code"]),
            (status, &json!(code)),
            "{error}"
        );
        assert_mentions(error["message"].as_str().unwrap(), causes);
    }
}

/// Sends `line`, a method and a path, over HTTP/1.1.
pub async fn fetch(
    daemon: &Daemon,
    line: &str,
    headers: &[(&str, &str)],
    body: impl Into<Bytes>,
) -> Reply {
    let (method, path) = line.split_once(' ').unwrap();
    let mut request = Request::builder()
        .method(method)
        .uri(format!("http://{}{path}", daemon.address));
    for (name, value) in headers {
        request = request.header(*name, *value);
    }
    let client = Client::builder(TokioExecutor::new()).build_http();
    let response = client.request(request.body(Full::new(body.into())).unwrap());
    let (head, body) = response.await.unwrap().into_parts();
    Reply {
        status: head.status.as_u16(),
        headers: head.headers,
        body: body.collect().await.unwrap().to_bytes(),
    }
}

/// A message as gRPC and gRPC-Web send it.
pub fn framed(message: &impl Message) -> Vec<u8> {
    let length = u32::try_from(message.encoded_len()).unwrap();
    [&[0][..], &length.to_be_bytes(), &message.encode_to_vec()].concat()
}

async fn call(daemon: &Daemon, name: &str, body: impl ToString) -> Reply {
    let line = format!("POST /spelld.v1.SpellerService/{name}");
    fetch(daemon, &line, &[JSON], body.to_string()).await
}

#[tokio::test]
async fn json_answers_as_grpc_does_under_either_spelling_of_a_field() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.serve("");
    let options = crate::harness::options(|o| o.max_distance = Some(1));
    let expected = daemon.client().await.correct(request("teh", options)).await;
    let expected = serde_json::to_vec(expected.unwrap().get_ref()).unwrap();
    for field in ["maxDistance", "max_distance"] {
        let reply = call(
            &daemon,
            "Correct",
            json!({"word": "teh", "options": {field: 1}}),
        )
        .await;
        assert_eq!(reply.headers["content-type"], "application/json");
        assert_eq!(reply.body, expected);
    }
    assert_eq!(
        call(&daemon, "Correct", format!("\u{feff}{TEH}"))
            .await
            .status,
        200
    );
}

#[tokio::test]
async fn every_unary_call_of_the_proto_file_is_served_as_json() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.serve("");
    let proto = include_str!("../../proto/spelld/v1/speller.proto");
    let calls: Vec<_> = proto
        .lines()
        .filter_map(|line| line.trim().strip_prefix("rpc "))
        .collect();
    assert!(calls.len() >= 12);
    for declaration in calls {
        let name = declaration.split('(').next().unwrap();
        let reply = call(&daemon, name, r#"{"nope": 1}"#).await;
        if declaration.contains("(stream ") {
            reply.assert_refused(404, 12, &["streams need gRPC"]);
        } else {
            reply.assert_refused(400, 3, &["unknown field `nope`"]);
        }
    }
    let listed = call(&daemon, "ListDictionaries", "").await.json();
    assert_eq!(listed["dictionaries"][0]["name"], "en");
    let long = json!({"text": "We recieve it. ".repeat(5_000)});
    assert_eq!(
        call(&daemon, "Fix", long).await.json()["text"],
        "We receive it. ".repeat(5_000)
    );
}

#[tokio::test]
async fn json_errors_have_a_code_a_cause_and_the_usual_status() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.serve("");
    let correct = async |body: Value| call(&daemon, "Correct", body).await;
    correct(json!({"word": "x".repeat(65)}))
        .await
        .assert_refused(400, 3, &["word", "64"]);
    let unknown = json!({"word": "teh", "options": {"metric": "nope"}});
    correct(unknown)
        .await
        .assert_refused(404, 5, &["nope", "jaro"]);
    call(&daemon, "Correct", "{\"word\":\n")
        .await
        .assert_refused(400, 3, &["line 2"]);

    let batch = json!({"words": vec!["recieve"; 10_000], "options": {"maxDistance": 4}});
    let hurried = [JSON, ("grpc-timeout", "1m")];
    let late = fetch(
        &daemon,
        &format!("{CORRECT}Batch"),
        &hurried,
        batch.to_string(),
    )
    .await;
    late.assert_refused(504, 4, &["deadline"]);
}

#[tokio::test]
async fn null_is_a_default_but_a_malformed_timeout_is_refused() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.serve("");
    let nulls = r#"{"word":"teh","options":{"limit":null,"extraWords":null}}"#;
    let plain = fetch(&daemon, CORRECT, &[JSON], r#"{"word":"teh"}"#).await;
    assert_eq!(
        fetch(&daemon, CORRECT, &[JSON], nulls).await.json(),
        plain.json()
    );
    let reply = fetch(&daemon, CORRECT, &[JSON, ("grpc-timeout", "300ms")], TEH).await;
    reply.assert_refused(400, 3, &["grpc-timeout"]);
}

#[tokio::test]
async fn grpc_web_answers_with_a_message_and_then_its_status() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.serve("");
    let expected = daemon.client().await.correct(request("teh", None)).await;
    let expected: CorrectResponse = expected.unwrap().into_inner();
    let reply = fetch(&daemon, CORRECT, &[GRPC_WEB], framed(&request("teh", None))).await;
    let trailers = reply.body.strip_prefix(&framed(&expected)[..]).unwrap();
    assert_mentions(&String::from_utf8_lossy(trailers), &["grpc-status:0"]);

    let refused = fetch(&daemon, CORRECT, &[GRPC_WEB], framed(&request("", None))).await;
    assert_eq!(refused.headers["grpc-status"], "3");
}

#[tokio::test]
async fn other_content_types_and_methods_are_refused() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.serve("");
    for content_type in [
        "text/plain",
        "application/x-www-form-urlencoded",
        "application/grpc",
    ] {
        let reply = fetch(&daemon, CORRECT, &[("content-type", content_type)], TEH).await;
        reply.assert_refused(415, 3, &["application/json"]);
    }
    assert_eq!(fetch(&daemon, CORRECT, &[], TEH).await.status, 415);
    let with_charset = ("content-type", "application/json; charset=UTF-8");
    assert_eq!(
        fetch(&daemon, CORRECT, &[with_charset], TEH).await.status,
        200
    );
    let got = fetch(&daemon, &CORRECT.replace("POST", "GET"), &[], "").await;
    got.assert_refused(405, 12, &["POST"]);
}

#[tokio::test]
async fn only_the_own_origin_and_allowed_ones_may_call() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.serve("--allow-origin https://Shop.example:443/");
    let preflight = async |origin| {
        let headers = [
            ("origin", origin),
            ("access-control-request-method", "POST"),
            (
                "access-control-request-headers",
                "authorization,content-type",
            ),
        ];
        fetch(&daemon, &CORRECT.replace("POST", "OPTIONS"), &headers, "").await
    };
    let post =
        async |origin, body| fetch(&daemon, CORRECT, &[JSON, ("origin", origin)], body).await;
    for origin in [
        "https://other.example",
        "http://shop.example",
        "http://127.0.0.1:1",
        "null",
    ] {
        for reply in [preflight(origin).await, post(origin, TEH).await] {
            reply.assert_refused(403, 7, &[origin, "--allow-origin"]);
            assert!(!reply.headers.contains_key("access-control-allow-origin"));
        }
    }
    let own = format!("http://{}", daemon.address);
    assert_eq!(post(&own, TEH).await.status, 200);

    let shop = "https://shop.example";
    let asked = preflight(shop).await;
    assert_eq!(
        asked.headers["access-control-allow-headers"],
        "authorization,content-type"
    );
    for (reply, status) in [
        (asked, 200),
        (post(shop, TEH).await, 200),
        (post(shop, "{").await, 400),
    ] {
        assert_eq!(reply.status, status);
        assert_eq!(reply.headers["access-control-allow-origin"], shop);
    }
    for bad in ["*", "shop.example", "https://shop.example/search"] {
        sandbox.fails(&format!("serve --allow-origin {bad}"), &["SCHEME://HOST"]);
    }
}

#[tokio::test]
async fn a_foreign_host_is_refused_unless_allowed_or_from_a_grpc_client() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.serve("--allow-host spell.example");
    for host in [
        "other.example",
        "localhost.other.example:80",
        "127.0.0.1.other.example",
    ] {
        for line in [CORRECT, "GET /"] {
            let reply = fetch(&daemon, line, &[JSON, ("host", host)], TEH).await;
            reply.assert_refused(403, 7, &[host, "--allow-host"]);
        }
    }
    for host in ["localhost:8080", "[::1]:1", "Spell.example:443"] {
        assert_eq!(
            fetch(&daemon, CORRECT, &[JSON, ("host", host)], TEH)
                .await
                .status,
            200
        );
    }

    // nginx sends the name of its upstream block.
    let endpoint = Endpoint::from_shared(daemon.address.uri()).unwrap();
    let proxy = endpoint.origin("http://replicas".parse().unwrap());
    let mut client = SpellerServiceClient::new(proxy.connect().await.unwrap());
    client.correct(request("teh", None)).await.unwrap();
    let mut from_page = tonic::Request::new(request("teh", None));
    from_page
        .metadata_mut()
        .insert("origin", "http://replicas".parse().unwrap());
    client.correct(from_page).await.unwrap_err();
}

#[tokio::test]
async fn the_page_is_served_under_a_strict_policy() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.serve("");
    for (path, kind) in [
        ("/", "text/html"),
        ("/page.css", "text/css"),
        ("/page.js", "text/javascript"),
    ] {
        let reply = fetch(&daemon, &format!("GET {path}"), &[], "").await;
        let header = |name: &str| reply.headers[name].to_str().unwrap();
        assert!(reply.status == 200 && !reply.body.is_empty());
        assert_mentions(header("content-type"), &[kind]);
        let policy = ["default-src 'self'", "frame-ancestors 'none'"];
        assert_mentions(header("content-security-policy"), &policy);
        assert_eq!(header("x-content-type-options"), "nosniff");
    }
    assert_eq!(fetch(&daemon, "GET /nope", &[], "").await.status, 404);
}

#[tokio::test]
async fn over_http2_an_early_refusal_does_not_reset_the_upload() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.serve("");
    let client = (Client::builder(TokioExecutor::new()).http2_only(true)).build_http();
    let refused_upload = async || {
        let (upload, frames) = tokio::sync::mpsc::channel::<Result<Frame<Bytes>, Infallible>>(1);
        let request = Request::post(format!("http://{}/", daemon.address));
        let request = request.body(StreamBody::new(ReceiverStream::new(frames)));
        let response = client.request(request.unwrap()).await.unwrap();
        assert_eq!(response.status(), 415);
        response.collect().await.unwrap();
        upload
    };
    let first = refused_upload().await;
    // A reset of the first would have come before this answer.
    refused_upload().await;
    assert!(!first.is_closed());
}
