//! The time of `AddWords`, against the real binary, as the dictionary and the user's list grow.

#[allow(dead_code)]
#[path = "../tests/e2e/harness.rs"]
mod harness;
#[allow(dead_code)]
#[path = "../tests/e2e/word_kit.rs"]
mod word_kit;

use std::fs::File;
use std::io::Write;
use std::time::{Duration, Instant};

use word_kit::{WORD_FILE, sandbox_with, start};

const CALLS: usize = 1_000;

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let mut random = fastrand::Rng::with_seed(6);
    let mut word = || (0..10).map(|_| random.lowercase()).collect::<String>();
    println!("| dictionary | user words | add: median | mean | worst | bare sync | remove |");
    println!("|--:|--:|--:|--:|--:|--:|--:|");
    for (base, own) in [
        (100, 0),
        (1_000_000, 0),
        (100, 100_000),
        (1_000_000, 100_000),
    ] {
        let mut list = |size| (0..size).map(|_| word() + "\n").collect::<String>();
        let sandbox = sandbox_with(&list(base));
        sandbox.write(WORD_FILE, list(own));
        let (_daemon, calls) = start(&sandbox).await;
        let mut bare = File::create(sandbox.path("bare")).unwrap();
        let (mut adds, mut syncs) = (Vec::new(), Vec::new());
        let words: Vec<_> = (0..CALLS).map(|_| word()).collect();
        for word in &words {
            let started = Instant::now();
            calls.add(&[word]).await.unwrap();
            adds.push(started.elapsed());

            let started = Instant::now();
            bare.write_all(word.as_bytes()).unwrap();
            bare.sync_data().unwrap();
            syncs.push(started.elapsed());
        }
        let started = Instant::now();
        calls.remove(&words[..1]).await.unwrap();
        let remove = started.elapsed();

        adds.sort();
        syncs.sort();
        let mean = adds.iter().sum::<Duration>() / CALLS as u32;
        let (median, worst, sync) = (adds[CALLS / 2], adds[CALLS - 1], syncs[CALLS / 2]);
        println!(
            "| {base} | {own} | {median:.2?} | {mean:.2?} | {worst:.2?} | {sync:.2?} | {remove:.2?} |"
        );
    }
}
