//! `Evaluate` and `spelld eval`.

use std::time::Duration;

use spelld_proto::speller_service_client::SpellerServiceClient;
use spelld_proto::{
    CurvePoint, EvaluateRequest, EvaluateResponse, EvaluateStreamRequest, MetricChoice, MissKind,
    Options, Task,
};
use spelld_service::limits::MAX_CORPUS_BYTES;
use tonic::codegen::http;
use tonic::{Code, Request};

use crate::harness::{PLUGINS, Sandbox, assert_mentions, assert_refused, options, request};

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

/// The response without the one figure that varies.
fn untimed(json: &str) -> EvaluateResponse {
    let mut response: EvaluateResponse = serde_json::from_str(json).unwrap();
    for report in &mut response.reports {
        assert!(std::mem::take(&mut report.words_per_second) > 0.0);
    }
    response
}

/// The threshold; TP, FP, TN and FN.
fn counts(point: &CurvePoint) -> (f64, [u32; 4]) {
    let counts = [
        point.true_positives,
        point.false_positives,
        point.true_negatives,
        point.false_negatives,
    ];
    (point.threshold, counts)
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
    let table = sandbox.succeeds("eval corpus.tsv --metric osa --dictionary small=words.txt");
    let row = "25.0% (4.6-69.9)  50.0% (15.0-85.0)  0.375";
    let example = "line 2: xarden / warden, got garden";
    assert_mentions(&table, &[row, "ranked too low", example, "line 5: "]);

    let daemon = sandbox.serve("--dictionary small=words.txt");
    let eval = "eval corpus.tsv --json --metric damerau-levenshtein --metric jaro-winkler";
    let local = sandbox.succeeds(&format!("{eval} --dictionary small=words.txt"));
    let remote = sandbox.succeeds(&format!("{eval} --use small --server {}", daemon.address));
    assert_eq!(untimed(&local), untimed(&remote));
    assert_eq!(untimed(&local).reports.len(), 2);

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
        (
            evaluation("the\tteh\nreceive\trecieve\n", &[]),
            "swap the columns",
        ),
        (evaluation("Jon\tJohn\t1\n", &[]), "--task matching"),
        (
            EvaluateRequest {
                threshold: Some(f64::NAN),
                ..evaluation(CORPUS, &[])
            },
            "threshold",
        ),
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

#[test]
fn matching_agrees_with_a_case_worked_out_by_hand() {
    let rows = [
        "cafe\u{301},caf\u{e9},1", // 1: the same but for normal form
        "plant,plans,1",           // 0.8
        "smith,smyth,1",           // 0.8
        "brown,crown,0",           // 0.8
        "jones,janis,1",           // 0.6
        "green,grown,0",           // 0.6
        "clark,clock,0",           // 0.6
        "black,white,0",           // 0
        &format!("{},a,1", "a".repeat(2_000_000)), // too long: never a match
    ];
    let sandbox = Sandbox::new();
    sandbox.write("pairs.csv", rows.join("\n"));
    let eval = "eval pairs.csv --json --task matching --metric levenshtein --threshold 0.8";
    let report = &untimed(&sandbox.succeeds(eval)).reports[0];

    let curve: Vec<_> = report.curve.iter().map(counts).collect();
    let expected = [
        (0.0, [4, 4, 0, 1]), // F = 8/13
        (0.6, [4, 3, 1, 1]), // F = 8/12
        (0.8, [3, 1, 3, 2]), // F = 6/9: as good, and higher
        (1.0, [1, 0, 4, 4]), // F = 2/6
    ];
    assert_eq!((report.pairs, &curve[..]), (9, &expected[..]));
    let best = report.best.unwrap();
    let shares = (best.threshold, best.precision, best.recall, best.f_measure);
    assert_eq!(shares, (0.8, 0.75, 0.6, 2.0 / 3.0));
    assert_eq!(report.at_threshold, Some(best));

    let misses = report.misses.iter().map(|m| (m.kind(), m.examples[0].line));
    let expected = [
        (MissKind::FalseMatch, 4),
        (MissKind::MissedMatch, 5),
        (MissKind::Refused, 9),
    ];
    assert_eq!(misses.collect::<Vec<_>>(), expected);
}

#[test]
fn an_incomparable_pair_is_no_match_even_at_zero() {
    let sandbox = Sandbox::new();
    sandbox.write("pairs.csv", "Jon,John,1\nAnn,Bob,0\n");
    let eval = "eval pairs.csv --json --task matching --metric hamming --threshold 0";
    let report = &untimed(&sandbox.succeeds(eval)).reports[0];
    assert_eq!(counts(&report.at_threshold.unwrap()), (0.0, [0, 1, 0, 1]));
}

#[test]
fn figures_that_would_mislead_come_with_a_warning() {
    let sandbox = Sandbox::new();
    for (corpus, task, warning) in [
        (
            "nichst,nichts\ngeworen,geworden\n",
            "correction",
            "another language",
        ),
        ("avant,suite\nteh,the\n", "correction", "if it is a header"),
        (
            "I sed so,I said so\nteh end,the end\n",
            "correction",
            "several words",
        ),
        ("the,the\n", "correction", "no misspelling"),
        ("Jon,John,1\n", "matching", "same label"),
    ] {
        sandbox.write("corpus.csv", corpus);
        let mut eval = sandbox.command(&format!("eval corpus.csv --task {task}"));
        let output = eval.output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert!(
            output.status.success() && stderr.lines().count() == 1,
            "{stderr}"
        );
        assert_mentions(&stderr, &[warning]);
    }
}

#[test]
fn the_page_is_self_contained_and_corpus_text_stays_text() {
    let sandbox = Sandbox::new();
    let corpus = "gardn\tgarden\n<script>go()</script>\t<img/src=x>\n";
    sandbox.write("<b>.tsv", corpus);
    sandbox.succeeds("eval <b>.tsv --report out.html");
    let page = std::fs::read_to_string(sandbox.path("out.html")).unwrap();
    assert_mentions(&page, &["<svg", "&lt;script&gt;go()", "&lt;b&gt;.tsv"]);
    for markup in ["<script", "<img", "<b>", "href=", "url("] {
        assert!(!page.contains(markup), "{markup}");
    }
    sandbox.fails("eval <b>.tsv --report ./<b>.tsv", &["is the input"]);
    sandbox.write("words", WORDS);
    let over_words = "eval <b>.tsv --dictionary en=words --report words";
    sandbox.fails(over_words, &["is the input"]);
}

#[tokio::test]
async fn a_stream_gives_rising_progress_and_then_the_reports() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.serve("");
    let request = EvaluateStreamRequest {
        corpus: "Jon,John,1\nJon,Bob,0\n".repeat(1_000).into(),
        task: Task::Matching.into(),
        ..EvaluateStreamRequest::default()
    };
    let stream = daemon.client().await.evaluate_stream(request).await;
    let mut stream = stream.unwrap().into_inner();
    let mut replies = Vec::new();
    while let Some(reply) = stream.message().await.unwrap() {
        replies.push(reply);
    }
    let last = replies.pop().unwrap();
    assert_eq!((last.progress, last.reports[0].pairs), (None, 2_000));
    let done: Vec<_> = replies.iter().map(|r| r.progress.unwrap().done).collect();
    assert!(done.is_sorted_by(|a, b| a < b), "{done:?}");
    assert_eq!(done.last(), Some(&2_000));
}

/// The niceness of each of the daemon's evaluation threads.
#[cfg(target_os = "linux")]
fn evaluation_threads(daemon: &crate::harness::Daemon) -> Vec<i64> {
    let threads = daemon.process().tasks().unwrap();
    let stats = threads.filter_map(|thread| thread.ok()?.stat().ok());
    let evaluating = stats.filter(|stat| stat.comm == "evaluate");
    evaluating.map(|stat| stat.nice).collect()
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_long_evaluation_yields_to_correct_and_ends_when_its_client_leaves() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.serve("");
    let mut client = daemon.client().await;
    let endless = EvaluateStreamRequest {
        corpus: "teh\tten\n".repeat(100_000).into(),
        metrics: evaluation("", &[PLUGINS[1]; 32]).metrics,
        options: Some(Options {
            max_distance: Some(4),
            ..Options::default()
        }),
        ..EvaluateStreamRequest::default()
    };
    let mut stream = client.evaluate_stream(endless).await.unwrap().into_inner();
    let progress = stream.message().await.unwrap().unwrap().progress.unwrap();
    assert_eq!(progress.total, 3_200_000);

    let reply = client.correct(request("recieve", None)).await.unwrap();
    assert_eq!(reply.into_inner().suggestions[0].word, "receive");
    let own = rustix::process::getpriority_process(None).unwrap();
    assert!(evaluation_threads(&daemon).contains(&i64::from(own + 10).min(19)));

    drop(stream);
    let stopped = async {
        while !evaluation_threads(&daemon).is_empty() {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    };
    let outcome = tokio::time::timeout(Duration::from_mins(1), stopped).await;
    outcome.expect("the evaluation outlived its client");
}
