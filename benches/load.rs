//! How long small calls take while a large `Evaluate` and large `Fix` calls keep every core busy,
//! measured against the real binary on loopback.

#[allow(dead_code)]
#[path = "../tests/e2e/harness.rs"]
mod harness;
mod prose;

use std::thread::available_parallelism;
use std::time::{Duration, Instant};

use spelld_proto::speller_service_client::SpellerServiceClient;
use spelld_proto::{CheckRequest, EvaluateRequest, FixRequest};
use tokio::runtime::Runtime;
use tokio::time::sleep;
use tonic::transport::Channel;

use harness::{Daemon, Sandbox, request};

const FIX_BYTES: usize = 15_000_000;
const CORPUS_PAIRS: usize = 1_000_000;
const CHECK_BYTES: usize = 10_000;
/// One word in this many is misspelt.
const TYPO_INTERVAL: u32 = 50;
/// Each kind of call is repeated for this long, idle and then under load.
const ROUND: Duration = Duration::from_secs(10);
/// Between calls, so that each has to win its core back.
const PAUSE: Duration = Duration::from_millis(1);

fn main() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.serve("");
    let mut timer = tokio::runtime::Builder::new_current_thread();
    let timer = timer.enable_all().build().unwrap();
    let idle = timer.block_on(small_calls(&daemon));

    // On threads of their own, so that the large messages never delay the calls that are timed.
    let crowd = Runtime::new().unwrap();
    let load = crowd.block_on(start_load(&daemon));
    let busy = timer.block_on(small_calls(&daemon));
    assert!(
        load.iter().all(|calls| !calls.is_finished()),
        "a large call failed"
    );

    println!("\n| call | percentile | idle | under load | goal |\n|---|--:|--:|--:|--:|");
    for (call, name) in ["`Correct`", "`Check` of 10 kB"].iter().enumerate() {
        for percentile in [50, 99, 100] {
            let [idle, busy] = [&idle[call], &busy[call]]
                .map(|times| times[(times.len() - 1) * percentile / 100].as_secs_f64() * 1e3);
            let goal = match (call, percentile) {
                (0, 99) => format!("≤ {:.2} ms", f64::max(5.0 * idle, 5.0)),
                _ => String::new(),
            };
            println!("| {name} | {percentile} | {idle:.2} ms | {busy:.2} ms | {goal} |");
        }
    }
}

/// The sorted times of `Correct`, and of a medium `Check`.
async fn small_calls(daemon: &Daemon) -> [Vec<Duration>; 2] {
    let mut client = daemon.client().await;
    let mut words = misspellings().cycle();
    let correct = times(async || {
        let (word, _) = words.next().unwrap();
        client.correct(request(word, None)).await.unwrap();
    })
    .await;
    let text = prose::drawn_words(CHECK_BYTES, TYPO_INTERVAL);
    let request = CheckRequest {
        text,
        ..Default::default()
    };
    let check = times(async || drop(client.check(request.clone()).await.unwrap())).await;
    [correct, check]
}

async fn times(mut call: impl AsyncFnMut()) -> Vec<Duration> {
    let (round, mut times) = (Instant::now(), Vec::new());
    while round.elapsed() < ROUND {
        let start = Instant::now();
        call().await;
        times.push(start.elapsed());
        sleep(PAUSE).await;
    }
    times.sort();
    times
}

/// Repeats an `Evaluate`, and a `Fix` for each core, until the runtime ends.
async fn start_load(daemon: &Daemon) -> Vec<tokio::task::JoinHandle<()>> {
    let connect = async || -> SpellerServiceClient<Channel> {
        daemon.client().await.max_decoding_message_size(usize::MAX)
    };
    let rows = misspellings().cycle().take(CORPUS_PAIRS);
    let corpus: String = rows
        .map(|(wrong, right)| format!("{wrong}\t{right}\n"))
        .collect();
    let evaluate = EvaluateRequest {
        corpus: corpus.into(),
        ..Default::default()
    };
    let text = prose::drawn_words(FIX_BYTES, TYPO_INTERVAL);
    let fix = FixRequest {
        text,
        ..Default::default()
    };

    let mut client = connect().await;
    let mut load = vec![tokio::spawn(async move {
        loop {
            client.evaluate(evaluate.clone()).await.unwrap();
        }
    })];
    for _ in 0..available_parallelism().unwrap().get() {
        let (mut client, fix) = (connect().await, fix.clone());
        load.push(tokio::spawn(async move {
            loop {
                client.fix(fix.clone()).await.unwrap();
            }
        }));
    }
    load
}

/// Those that the `typos` project has collected, each with its first correction.
fn misspellings() -> impl Iterator<Item = (&'static str, &'static str)> + Clone {
    let entries = typos_dict::WORD.map.entries();
    entries.filter_map(|(wrong, right)| Some((wrong.into_inner(), *right.first()?)))
}
