//! Keeps the real binary under mixed calls on loopback while its plugin, its dictionary and its
//! user words change and some clients vanish. It fails on a wrong or failed answer, or on growth.
//!
//! The right answers come first, from a fresh and quiet daemon for each version. The only argument
//! is the length in seconds. Linux only: the daemon is measured through `/proc`.

#[allow(dead_code)]
#[path = "../../tests/e2e/harness.rs"]
mod harness;
#[allow(dead_code)]
#[path = "../../tests/e2e/plugin_kit.rs"]
mod plugin_kit;
#[path = "../prose/mod.rs"]
mod prose;
mod questions;
mod vanishing;
mod versions;
mod vitals;

use std::collections::HashSet;
use std::env;
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tokio::task::{JoinSet, LocalSet};
use tokio::time::{Instant, MissedTickBehavior, interval, timeout};

use harness::{Daemon, Sandbox};
use questions::{Caller, Kind, Question};
use versions::{Operator, VERSIONS, Versions};
use vitals::Vitals;

const DEFAULT_SECONDS: u64 = 600;
/// Anything that takes longer has hung.
const PATIENCE: Duration = Duration::from_secs(60);

/// A question, and for each message of its answer, every one that some version gives.
struct Case {
    question: Question,
    right: Vec<HashSet<String>>,
}

#[tokio::main]
async fn main() -> Result<()> {
    LocalSet::new().run_until(soak()).await
}

async fn soak() -> Result<()> {
    let seconds = env::args().skip(1).find(|argument| argument != "--bench");
    let seconds = seconds.map_or(Ok(DEFAULT_SECONDS), |seconds| seconds.parse());
    let length = Duration::from_secs(seconds.context("expected a number of seconds")?);
    ensure!(length.as_secs() >= 20, "growth takes 20 seconds to judge");

    let versions = Versions::build();
    let kinds = learn_answers(&versions).await?;
    let sandbox = Rc::new(Sandbox::with_plugins());
    let daemon = versions.serve(&sandbox, 0);
    println!("soaking {} for {length:?}", daemon.address);
    let at_start = Vitals::of(&daemon)?;

    let end = Instant::now() + length;
    let crowd = start_crowd(&sandbox, &daemon, versions, kinds, end).await;
    let (samples, counts) = tokio::try_join!(vitals::sample(&daemon, length), finish(crowd))
        .with_context(|| format!("the daemon's log ends:\n{}", log_tail(&sandbox)))?;
    println!("\n| done rightly | times |\n|---|--:|");
    for (name, count) in counts {
        println!("| {name} | {count} |");
    }
    vitals::check_flat(&samples)?;
    vitals::check_files_closed(&daemon, at_start).await?;
    ensure!(!sandbox.log().contains("ERROR"), "{}", sandbox.log());
    println!("passed: no wrong or failed answer, and no growth");
    Ok(())
}

async fn learn_answers(versions: &Versions) -> Result<Vec<(Kind, Vec<Case>)>> {
    let case = |question| Case {
        question,
        right: Vec::new(),
    };
    let kinds = questions::all().into_iter();
    let mut kinds: Vec<(_, Vec<_>)> = kinds
        .map(|(kind, questions)| (kind, questions.into_iter().map(case).collect()))
        .collect();
    for version in 0..VERSIONS {
        let sandbox = Sandbox::with_plugins();
        let daemon = versions.serve(&sandbox, version);
        let mut caller = Caller::connect(&daemon).await;
        let mut operator = Operator::connect(&sandbox, &daemon).await;
        for _with_and_without in 0..2 {
            operator.toggle_word().await?;
            for Case { question, right } in kinds.iter_mut().flat_map(|(_, cases)| cases) {
                let answer = caller.ask(question).await?;
                right.resize_with(answer.len(), HashSet::new);
                for (right, message) in right.iter_mut().zip(answer) {
                    right.insert(message);
                }
            }
        }
    }
    Ok(kinds)
}

/// Each task says what it did, and how often.
type Crowd = JoinSet<Result<(&'static str, usize)>>;

async fn start_crowd(
    sandbox: &Rc<Sandbox>,
    daemon: &Daemon,
    versions: Versions,
    kinds: Vec<(Kind, Vec<Case>)>,
    end: Instant,
) -> Crowd {
    let mut crowd = Crowd::new();
    for (kind, cases) in kinds {
        let mut caller = Caller::connect(daemon).await;
        crowd.spawn_local(async move {
            let ask = async |turn| check(&mut caller, &cases[turn % cases.len()]).await;
            repeat(kind, end, ask).await
        });
    }

    let mut operator = Operator::connect(sandbox, daemon).await;
    crowd.spawn_local(async move {
        let kind = Kind::new("words added or removed", 200);
        repeat(kind, end, async |_| operator.toggle_word().await).await
    });

    let mut operator = Operator::connect(sandbox, daemon).await;
    let sandbox = Rc::clone(sandbox);
    crowd.spawn_local(async move {
        let swap = async |turn| operator.swap(&sandbox, &versions, turn + 1).await;
        repeat(
            Kind::new("swaps of plugin and dictionary", 1_000),
            end,
            swap,
        )
        .await
    });

    let address = daemon.address.clone();
    crowd.spawn_local(async move {
        let vanish = async |turn| vanishing::call_and_vanish(&address, turn).await;
        repeat(Kind::new("clients that vanish", 100), end, vanish).await
    });
    crowd
}

/// A turn that is late is not made up for, so a slow machine gets less work, not a burst.
async fn repeat(
    Kind { name, every }: Kind,
    end: Instant,
    mut step: impl AsyncFnMut(usize) -> Result<()>,
) -> Result<(&'static str, usize)> {
    let mut pace = interval(every);
    pace.set_missed_tick_behavior(MissedTickBehavior::Skip);
    let mut turns = 0;
    while pace.tick().await < end {
        let outcome = timeout(PATIENCE, step(turns)).await.context(name)?;
        outcome.context(name)?;
        turns += 1;
    }
    Ok((name, turns))
}

async fn check(caller: &mut Caller, Case { question, right }: &Case) -> Result<()> {
    let answer = caller.ask(question).await?;
    let (got, expected) = (answer.len(), right.len());
    ensure!(got == expected, "{got} messages, not {expected}");
    for (message, right) in answer.iter().zip(right) {
        ensure!(right.contains(message), "a wrong answer: {message:.400}");
    }
    Ok(())
}

/// Ends at the first failure.
async fn finish(mut crowd: Crowd) -> Result<Vec<(&'static str, usize)>> {
    let mut counts = Vec::new();
    while let Some(outcome) = crowd.join_next().await {
        counts.push(outcome??);
    }
    counts.sort();
    Ok(counts)
}

fn log_tail(sandbox: &Sandbox) -> String {
    let log = sandbox.log();
    let lines: Vec<_> = log.lines().collect();
    lines[lines.len().saturating_sub(10)..].join("\n")
}
