//! `Evaluate` and `spelld eval`.

use std::time::Duration;

use spelld_proto::speller_service_client::SpellerServiceClient;
use spelld_proto::{EvaluateRequest, EvaluateResponse, MetricChoice};
use spelld_service::limits::MAX_CORPUS_BYTES;
use tonic::codegen::http;
use tonic::{Code, Request};

use crate::harness::{PLUGINS, Sandbox, assert_mentions, assert_refused, options};

const WORDS: &str = "garden 9\nwarden 5\nharden 1\n";
/// First; second; an answer that is not in the dictionary; a misspelling that is; a broken row.
const CORPUS: &str = "gardn\tGarden\nxarden\twarden\npardn\tpardon\nharden\tgarden\nlonely\n";

fn evaluation(corpus: impl Into<Vec<u8>>, metrics: &[&str]) -> EvaluateRequest {
    let choice = |name: &&str| MetricChoice {
        name: name.to_string(),
        ..MetricChoice::default()
    };
    EvaluateRequest {
        corpus: corpus.into().into(),
        metrics: metrics.iter().map(choice).collect(),
        ..EvaluateRequest::default()
    }
}

#[tokio::test]
async fn scores_a_small_corpus_for_each_metric_and_reports_unusable_rows() {
    let sandbox = Sandbox::with_plugins();
    sandbox.write("words.txt", WORDS);
    let daemon = sandbox.serve("--dictionary en=words.txt");
    let mut request = evaluation(CORPUS, &PLUGINS);
    request.options = options(|o| o.limit = 1);
    let reply = daemon.client().await.evaluate(request).await;
    let reply = reply.unwrap().into_inner();

    let scored: Vec<_> = reply.reports.iter().map(|r| r.metric.as_str()).collect();
    assert_eq!(scored, PLUGINS);
    let report = &reply.reports[0];
    let scores = (report.pairs, report.top1, report.top5, report.mrr);
    assert_eq!(scores, (4, 0.25, 0.5, 0.375));
    assert_eq!((reply.unusable_count, reply.unusable_rows[0].line), (1, 5));
}

#[test]
fn the_command_gives_the_same_scores_in_process_and_from_a_daemon() {
    let sandbox = Sandbox::with_plugins();
    sandbox.write("words.txt", WORDS);
    sandbox.write("corpus.tsv", CORPUS);
    let table = sandbox.succeeds("eval corpus.tsv --dictionary small=words.txt");
    let row = "damerau-levenshtein         4   25.0%   50.0%  0.375";
    assert_mentions(&table, &[row, "line 5: "]);

    let daemon = sandbox.serve("--dictionary small=words.txt");
    let eval = "eval corpus.tsv --json --metric damerau-levenshtein --metric jaro-winkler";
    let local = sandbox.succeeds(&format!("{eval} --dictionary small=words.txt"));
    let remote = sandbox.succeeds(&format!("{eval} --use small --server {}", daemon.address));
    assert_eq!(local, remote);
    let response: EvaluateResponse = serde_json::from_str(&local).unwrap();
    assert_eq!(response.reports.len(), 2);

    sandbox.fails("eval missing.tsv", &["missing.tsv", "No such file"]);
    sandbox.write("empty.tsv", "");
    sandbox.fails("eval empty.tsv", &["empty.tsv", "corpus"]);
}

#[tokio::test]
async fn bad_evaluations_are_refused() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.serve("");
    let mut client = daemon.client().await;
    let mut unknown_task = evaluation(CORPUS, &[]);
    unknown_task.task = 99;
    let mut metric_twice = evaluation(CORPUS, &PLUGINS);
    metric_twice.options = options(|o| o.metric = PLUGINS[0].into());
    // Getting the service's own refusal shows that the transport passes the largest corpus.
    let too_large = evaluation(vec![b'a'; MAX_CORPUS_BYTES + 1], &[]);
    for (request, cause) in [
        (evaluation("", &[]), "corpus"),
        (evaluation("lonely\n", &[]), "corpus"),
        (evaluation(CORPUS, &[PLUGINS[0]; 33]), "32 metrics"),
        (unknown_task, "task"),
        (metric_twice, "options.metric"),
        (too_large, "corpus: over the limit of 67108864 bytes"),
    ] {
        let outcome = client.evaluate(request).await;
        assert_refused(outcome, Code::InvalidArgument, &[cause]);
    }
    let outcome = client.evaluate(evaluation(CORPUS, &["nope"])).await;
    assert_refused(outcome, Code::NotFound, &["nope"]);
}

#[tokio::test]
async fn a_passed_deadline_is_reported_as_one() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.serve("");
    // tonic's `Channel` would enforce the deadline itself; hyper's client leaves it to the server.
    let transport = hyper_util::client::legacy::Builder::new(hyper_util::rt::TokioExecutor::new())
        .http2_only(true)
        .build_http();
    let origin: http::Uri = daemon.address.uri().parse().unwrap();
    let mut client = SpellerServiceClient::with_origin(transport, origin);

    let mut endless = evaluation("teh\tthe\n".repeat(50_000), &[PLUGINS[1]; 32]);
    endless.options = options(|o| o.max_distance = Some(4));
    let mut request = Request::new(endless);
    request.set_timeout(Duration::from_millis(200));
    let outcome = client.evaluate(request).await;
    assert_refused(outcome, Code::DeadlineExceeded, &["deadline"]);
}
