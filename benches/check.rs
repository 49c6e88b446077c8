//! `spelld check --list` beside `aspell list`, each a whole process on one core.
//!
//! The text is the file that `SPELLD_BENCH_TEXT` names, or else 10 MB of English words drawn by
//! their frequency.

mod prose;

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, io};

const BYTES: usize = 10_000_000;
/// Each side is timed this many times, in turns, and its best time counts.
const ROUNDS: usize = 7;

fn main() {
    let text = tempfile::NamedTempFile::new().unwrap();
    let content = env::var_os("SPELLD_BENCH_TEXT").map_or_else(
        || prose::drawn_words(BYTES, 200),
        |path| fs::read_to_string(path).unwrap(),
    );
    fs::write(&text, &content).unwrap();

    let mut best = [f64::INFINITY; 2];
    for _ in 0..ROUNDS {
        best[0] = best[0]
            .min(seconds(env!("CARGO_BIN_EXE_spelld"), "check --list", text.path()).unwrap());
        match seconds("aspell", "list --lang en --encoding utf-8", text.path()) {
            Ok(seconds) => best[1] = best[1].min(seconds),
            Err(error) => {
                return println!("\nNot compared with aspell, which cannot be run: {error}");
            }
        }
    }
    let ([ours, theirs], megabytes) = (
        best.map(|seconds| seconds * 1e3),
        content.len() as f64 / 1e6,
    );
    println!("\n| work | spelld | Aspell | ratio |\n|---|--:|--:|--:|");
    println!(
        "| the unknown words of {megabytes:.0} MB | {ours:.0} ms | {theirs:.0} ms | {:.1} |",
        theirs / ours
    );
}

fn seconds(program: &str, arguments: &str, text: &Path) -> io::Result<f64> {
    let mut command = Command::new(program);
    command
        .args(arguments.split(' '))
        .env("RAYON_NUM_THREADS", "1")
        .stdin(File::open(text)?)
        .stderr(Stdio::inherit());
    let start = Instant::now();
    let output = command.output()?;
    assert!(!output.stdout.is_empty(), "{program} found nothing");
    Ok(start.elapsed().as_secs_f64())
}
