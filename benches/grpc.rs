//! What gRPC adds to a correction, measured against the real binary on loopback (Linux only).

#[allow(dead_code)]
#[path = "../tests/e2e/harness.rs"]
mod harness;
#[path = "../crates/bench/benches/common/misspellings.rs"]
mod misspellings;

use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use procfs::process::Process;
use spelld_proto::speller_service_client::SpellerServiceClient;
use spelld_proto::{CorrectStreamRequest, Options};
use spelld_speller::{Dictionary, Settings, Speller};
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_client::HealthClient;

use harness::{Daemon, Sandbox, request};

/// The daemon's allocator, so that the call in process differs from it by gRPC alone.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const UNARY_CALLS: usize = 20_000;
/// Enough that the clock's 10 ms ticks are about 1% of a round.
const WORDS_PER_ROUND: usize = 300_000;
/// Each side is measured this many times, in turns, and its best figure counts.
const ROUNDS: usize = 3;

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let words = misspellings::read();
    let sandbox = Sandbox::new();
    let daemon = sandbox.serve("");
    let speller = speller_like_the_daemons();

    println!("\n| measure | over gRPC | baseline | ratio | goal |\n|---|--:|--:|--:|--:|");
    for metric in ["typo", "damerau-levenshtein"] {
        let latencies = median_latencies(&daemon, &words, metric).await;
        print_row(
            &format!("median `Correct` by `{metric}` against a health check"),
            latencies,
            1.3,
        );
    }

    let mut best = [f64::INFINITY; 2];
    for _ in 0..ROUNDS {
        best[0] = best[0].min(streamed_cpu_per_word(&daemon, &words).await);
        best[1] = best[1].min(in_process_cpu_per_word(&speller, &words));
    }
    print_row("CPU a word, `CorrectStream` against in process", best, 2.0);
}

fn print_row(measure: &str, seconds: [f64; 2], goal: f64) {
    let [ours, baseline] = seconds.map(|seconds| seconds * 1e6);
    let ratio = ours / baseline;
    println!("| {measure} | {ours:.2} µs | {baseline:.2} µs | {ratio:.2} | ≤ {goal} |");
}

/// With the default metric and options.
fn speller_like_the_daemons() -> Speller {
    let dictionary = Arc::new(Dictionary::english());
    dictionary.warm();
    Speller::typo(dictionary, Settings::default())
}

/// Of `Correct` and of a health check, called in turns on one connection.
async fn median_latencies(daemon: &Daemon, words: &[String], metric: &str) -> [f64; 2] {
    let channel = daemon.channel().await;
    let mut health = HealthClient::new(channel.clone());
    let mut client = SpellerServiceClient::new(channel);
    let (mut corrections, mut checks) = (Vec::new(), Vec::new());
    for word in words.iter().cycle().take(UNARY_CALLS) {
        let request = request(
            word,
            Some(Options {
                metric: metric.to_owned(),
                ..Options::default()
            }),
        );
        let start = Instant::now();
        client.correct(request).await.unwrap();
        corrections.push(start.elapsed());

        let start = Instant::now();
        health.check(HealthCheckRequest::default()).await.unwrap();
        checks.push(start.elapsed());
    }
    [corrections, checks].map(|mut times| {
        times.sort();
        times[times.len() / 2].as_secs_f64()
    })
}

async fn streamed_cpu_per_word(daemon: &Daemon, words: &[String]) -> f64 {
    let round = Vec::from(words).into_iter().cycle().take(WORDS_PER_ROUND);
    let requests = tokio_stream::iter(round.map(|word| CorrectStreamRequest {
        word,
        options: None,
    }));
    let mut client = daemon.client().await;
    let before = cpu_seconds(&daemon.process());
    let mut replies = client.correct_stream(requests).await.unwrap().into_inner();
    let mut answered = 0;
    while let Some(reply) = replies.message().await.unwrap() {
        assert_eq!(reply.error, None);
        answered += 1;
    }
    assert_eq!(answered, WORDS_PER_ROUND);
    (cpu_seconds(&daemon.process()) - before) / WORDS_PER_ROUND as f64
}

fn in_process_cpu_per_word(speller: &Speller, words: &[String]) -> f64 {
    let process = Process::myself().unwrap();
    let before = cpu_seconds(&process);
    for word in words.iter().cycle().take(WORDS_PER_ROUND) {
        black_box(speller.correct(black_box(word)).unwrap());
    }
    (cpu_seconds(&process) - before) / WORDS_PER_ROUND as f64
}

/// User and system time of all of a process's threads.
fn cpu_seconds(process: &Process) -> f64 {
    let stat = process.stat().unwrap();
    (stat.utime + stat.stime) as f64 / procfs::ticks_per_second() as f64
}
