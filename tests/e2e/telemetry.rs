//! Logs and Prometheus metrics: what they say, and what they never do.

use std::fs;

use http_body_util::{BodyExt, Full};
use hyper_util::client::legacy::Client;
use hyper_util::rt::TokioExecutor;
use prost::bytes::Bytes;
use serde_json::{Value, json};
use spelld_proto::admin_service_client::AdminServiceClient;
use spelld_proto::speller_service_client::SpellerServiceClient;
use spelld_proto::{
    AddWordsRequest, CorrectStreamRequest, EvaluateStreamRequest, FixStreamRequest,
    ListWordsRequest, ReloadRequest, RemoveWordsRequest,
};
use spelld_server::Address;
use tokio_stream::StreamExt;
use tonic::transport::Channel;

use crate::harness::{Daemon, Sandbox, assert_mentions, connect, options, request, socket_address};
use crate::plugin_kit::{ROOT, probe};
use crate::web::{CORRECT, GRPC_WEB, JSON, TEH, fetch, framed};
use crate::word_kit::eventually;

/// A daemon that logs each call as JSON, and serves metrics.
struct Watched {
    daemon: Daemon,
    sandbox: Sandbox,
    _admin_folder: tempfile::TempDir,
}

impl Watched {
    fn start(sandbox: Sandbox, flags: &str) -> Self {
        let (_admin_folder, admin) = socket_address();
        let daemon = sandbox.serve(&format!(
            "--log-format json --log-level debug --metrics-listen 127.0.0.1:0 \
             --admin-listen {admin} --state-dir state {flags}"
        ));
        Self {
            daemon,
            sandbox,
            _admin_folder,
        }
    }

    fn events(&self) -> Vec<Value> {
        let log = self.sandbox.log();
        let lines = log.split_inclusive('\n').filter(|it| it.ends_with('\n'));
        lines.map(|it| serde_json::from_str(it).unwrap()).collect()
    }

    fn address(&self, announcement: &str) -> Address {
        let address = |event: &Value| {
            event["message"]
                .as_str()?
                .strip_prefix(announcement)?
                .parse()
                .ok()
        };
        self.events().iter().find_map(address).unwrap()
    }

    async fn admin(&self) -> AdminServiceClient<Channel> {
        AdminServiceClient::new(connect(&self.address("admin service on ")).await)
    }

    async fn scrape(&self) -> String {
        let client = Client::builder(TokioExecutor::new()).build_http::<Full<Bytes>>();
        let uri = self.address("metrics on ").uri() + "/metrics";
        let reply = client.get(uri.parse().unwrap()).await.unwrap();
        String::from_utf8(reply.collect().await.unwrap().to_bytes().into()).unwrap()
    }

    /// A call is counted once its reply has left, so its client may be ahead. `'` stands for `"`.
    async fn await_series(&self, series: &[&str]) {
        for line in series {
            let line = format!("\nspelld_{}", line.replace('\'', "\""));
            eventually(&line, async || self.scrape().await.contains(&line)).await;
        }
    }
}

fn streamed(word: &str) -> CorrectStreamRequest {
    let (word, options) = (word.into(), None);
    CorrectStreamRequest { word, options }
}

#[tokio::test]
async fn each_call_is_counted_and_logged_with_the_status_that_its_client_got() {
    let watched = Watched::start(Sandbox::new(), "--max-streams 1");
    let (daemon, mut client) = (&watched.daemon, watched.daemon.client().await);
    client.correct(request("teh", None)).await.unwrap();
    let unknown = request("teh", options(|it| it.metric = "none".into()));
    client.correct(unknown.clone()).await.unwrap_err();
    fetch(daemon, CORRECT, &[GRPC_WEB], framed(&unknown)).await;
    fetch(daemon, CORRECT, &[JSON], TEH).await;
    fetch(daemon, CORRECT, &[JSON], "{").await;
    fetch(
        daemon,
        CORRECT,
        &[JSON, ("origin", "http://a.example")],
        TEH,
    )
    .await;
    fetch(daemon, CORRECT, &[], TEH).await;
    fetch(daemon, "POST /nowhere", &[JSON], TEH).await;
    assert_eq!(fetch(daemon, "GET /metrics", &[], "").await.status, 404);

    let one = || tokio_stream::once(streamed("teh"));
    let streams = async |open| {
        let series = format!("load{{limit='streams'}} {open}");
        watched.await_series(&[&series]).await;
    };
    let replies = client.correct_stream(one()).await.unwrap().into_inner();
    assert_eq!(replies.collect::<Vec<_>>().await.len(), 1);
    streams(0).await;
    let failing = client.evaluate_stream(EvaluateStreamRequest::default());
    let mut replies = failing.await.unwrap().into_inner();
    replies.message().await.unwrap_err();
    streams(0).await;
    let elsewhere = tokio::runtime::Runtime::new().unwrap();
    let (address, endless) = (daemon.address.clone(), one().chain(tokio_stream::pending()));
    elsewhere.spawn(async move {
        let mut client = SpellerServiceClient::new(connect(&address).await);
        let _replies = client.correct_stream(endless).await.unwrap();
        std::future::pending::<()>().await;
    });
    streams(1).await;
    client.correct_stream(one()).await.unwrap_err();
    elsewhere.shutdown_background();

    let calls = [
        ["Correct", "grpc", "OK"],
        ["Correct", "grpc", "NOT_FOUND"],
        ["Correct", "grpc-web", "NOT_FOUND"],
        ["Correct", "json", "OK"],
        ["Correct", "json", "INVALID_ARGUMENT"],
        ["Correct", "json", "PERMISSION_DENIED"],
        ["Correct", "other", "INVALID_ARGUMENT"],
        ["other", "json", "UNIMPLEMENTED"],
        ["CorrectStream", "grpc", "OK"],
        ["EvaluateStream", "grpc", "INVALID_ARGUMENT"],
        ["CorrectStream", "grpc", "RESOURCE_EXHAUSTED"],
        ["CorrectStream", "grpc", "CANCELLED"],
    ];
    for [method, protocol, status] in calls {
        let labels = format!("method='{method}',protocol='{protocol}',status='{status}'");
        watched
            .await_series(&[&format!("calls_total{{{labels}}} 1\n")])
            .await;
        let is_its = |span: &Value| {
            [&span["method"], &span["protocol"], &span["status"]] == [method, protocol, status]
                && span["duration_ms"].is_number()
        };
        let is_logged = async || watched.events().iter().any(|event| is_its(&event["span"]));
        eventually(&labels, is_logged).await;
    }
    let load = [
        "call_duration_seconds_count{method='Correct'} 7\n",
        "refusals_total{limit='streams'} 1\n",
        "load_limit{limit='streams'} 1\n",
    ];
    watched.await_series(&load).await;
}

#[tokio::test]
async fn reloads_and_loaded_versions_are_reported() {
    let sandbox = Sandbox::new();
    sandbox.write("plugins/probe.so", probe(1));
    sandbox.write("shop.txt", "zorvix\n");
    let watched = Watched::start(sandbox, "--plugin-dir plugins --dictionary shop=shop.txt");
    let replace = async |plugin: &[u8], words: &str| {
        watched.sandbox.write("plugins/probe.so", plugin);
        watched.sandbox.write("shop.txt", words);
        watched
            .admin()
            .await
            .reload(ReloadRequest {})
            .await
            .unwrap();
    };
    replace(&probe(2), "zorvix\nquillbrook\n").await;
    let build = format!("build_info{{version='{}'}} 1", env!("CARGO_PKG_VERSION"));
    let loaded = [
        &build,
        "metric_info{metric='probe',version='2',origin='probe.so'} 1",
        "reloads_total{kind='plugin',outcome='loaded'} 2",
        "reloads_total{kind='dictionary',outcome='loaded'} 1",
        "dictionary_revision{dictionary='shop'} 1",
        "dictionary_words{dictionary='shop'} 2",
        "dictionary_problem{dictionary='shop'} 0",
    ];
    watched.await_series(&loaded).await;
    assert!(!watched.scrape().await.contains(r#"probe",version="1""#));

    replace(b"no library", "\0").await;
    let refused = [
        "reloads_total{kind='plugin',outcome='refused'} 1",
        "reloads_total{kind='dictionary',outcome='refused'} 1",
        "refused_plugins 1",
        "dictionary_problem{dictionary='shop'} 1",
    ];
    watched.await_series(&refused).await;
}

#[tokio::test]
async fn nothing_that_a_client_sends_reaches_the_log_or_a_label() {
    const MARKER: &str = "zqprivate";
    let watched = Watched::start(Sandbox::new(), "");
    let (daemon, mut client) = (&watched.daemon, watched.daemon.client().await);
    let (long, corpus) = (MARKER.repeat(50), "enFwcml2YXRlCXByaXZhdGUK");
    let all_options = [
        json!({"extraWords": [MARKER]}),
        json!({"extraWords": [long]}),
        json!({"dictionary": MARKER}),
        json!({"metric": MARKER}),
        json!({"metric": "qgram", "parameters": {MARKER: MARKER}}),
        json!({MARKER: MARKER}),
    ];
    for options in &all_options {
        for (method, body) in [
            ("Correct", json!({"word": MARKER, "options": options})),
            ("Correct", json!({"word": long, "options": options})),
            (
                "CorrectBatch",
                json!({"words": [MARKER, long], "options": options}),
            ),
            ("Check", json!({"text": MARKER, "options": options})),
            ("Fix", json!({"text": MARKER, "options": options})),
            ("Fix", json!({"format": MARKER})),
            ("Complete", json!({"prefix": MARKER, "options": options})),
            (
                "Compare",
                json!({"a": MARKER, "b": long, "metric": options["metric"]}),
            ),
            ("Evaluate", json!({"corpus": corpus, "options": options})),
            ("ListMetrics", options.clone()),
            ("ListDictionaries", options.clone()),
            (MARKER, json!({})),
        ] {
            let line = format!("POST /spelld.v1.SpellerService/{method}");
            fetch(daemon, &line, &[JSON], body.to_string()).await;
        }
        let Ok(options) = serde_json::from_value(options.clone()).map(Some) else {
            continue;
        };
        let _ = client.correct(request(MARKER, options.clone())).await;
        let word = CorrectStreamRequest {
            options: options.clone(),
            ..streamed(MARKER)
        };
        let (id, text) = (MARKER.into(), MARKER.into());
        let record = FixStreamRequest {
            id,
            text,
            options: options.clone(),
            ..Default::default()
        };
        let corpus = format!("{MARKER}\tprivate\n{long}\n").into();
        let corpus = EvaluateStreamRequest {
            corpus,
            options,
            ..Default::default()
        };
        let words = client.correct_stream(tokio_stream::once(word)).await;
        words.unwrap().into_inner().collect::<Vec<_>>().await;
        let records = client.fix_stream(tokio_stream::once(record)).await;
        records.unwrap().into_inner().collect::<Vec<_>>().await;
        let reports = client.evaluate_stream(corpus).await;
        reports.unwrap().into_inner().collect::<Vec<_>>().await;
    }
    for name in [
        "content-type",
        "origin",
        "host",
        "authorization",
        "grpc-timeout",
        MARKER,
    ] {
        fetch(daemon, CORRECT, &[(name, MARKER), JSON], TEH).await;
    }
    for path in ["", "grpc.health.v1.Health/", "spelld.v1.AdminService/"] {
        for method in ["GET", "POST", MARKER] {
            let line = format!("{method} /{path}{MARKER}?{MARKER}");
            fetch(daemon, &line, &[GRPC_WEB], MARKER).await;
        }
    }
    let mut admin = watched.admin().await;
    for (dictionary, word) in [("en", MARKER), ("en", &long), (MARKER, MARKER)] {
        let (dictionary, words) = (|| dictionary.into(), || vec![word.into()]);
        let _ = admin
            .add_words(AddWordsRequest {
                dictionary: dictionary(),
                words: words(),
            })
            .await;
        let _ = admin
            .list_words(ListWordsRequest {
                dictionary: dictionary(),
            })
            .await;
        let _ = admin
            .remove_words(RemoveWordsRequest {
                dictionary: dictionary(),
                words: words(),
            })
            .await;
    }
    let broken = format!("{MARKER}\n{long}\n{MARKER}\u{7}\n");
    watched.sandbox.write("state/words/en.txt", broken);
    admin.reload(ReloadRequest {}).await.unwrap();

    // Every call of the proto files has been made, and has a label of its own.
    for file in ["speller", "admin"] {
        let proto = fs::read_to_string(format!("{ROOT}/proto/spelld/v1/{file}.proto")).unwrap();
        for call in proto.split("  rpc ").skip(1) {
            let (method, _) = call.split_once('(').unwrap();
            watched
                .await_series(&[&format!("calls_total{{method='{method}',")])
                .await;
        }
    }
    let told = watched.sandbox.log() + &watched.scrape().await;
    assert_mentions(&told, &["INVALID_ARGUMENT", "the last good version"]);
    assert!(!told.to_lowercase().contains(MARKER), "{told}");
}

#[tokio::test]
async fn by_default_calls_are_not_logged_and_no_metrics_are_served() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.serve("");
    let at_start = sandbox.log();
    fetch(&daemon, CORRECT, &[JSON], TEH).await;
    fetch(&daemon, CORRECT, &[JSON], "{").await;
    assert_eq!(sandbox.log(), at_start);
    assert!(!at_start.contains("metrics on"));
}

#[test]
fn a_failed_start_is_json_too() {
    let sandbox = Sandbox::new();
    let output = sandbox
        .command("serve --log-format json --dictionary a=none.txt")
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(2));
    let event: Value = serde_json::from_slice(&output.stderr).unwrap();
    assert_eq!(event["level"], "ERROR");
    assert_mentions(event["message"].as_str().unwrap(), &["none.txt"]);
}
