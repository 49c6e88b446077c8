//! What the benchmarks share: the peers' fastest build, inputs, plugins and timing.

pub mod misspellings;

use std::env;
use std::hint::black_box;
use std::path::Path;
use std::process::{Command, exit};
use std::sync::Arc;
use std::time::{Duration, Instant};

use spelld_registry::{Config, Metrics, Registry};

/// The allocator of the `spelld` binary, for the peers too, but with the huge pages that suit them.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Each side is timed this many times, in turns, and its best time counts.
const ROUNDS: usize = 7;

/// Returns only in a benchmark built for this very processor, as the peers are fastest so.
/// Otherwise it builds and runs that one, or does a plugin's trial run, and exits.
pub fn start(benchmark: &str) {
    let arguments: Vec<String> = env::args().skip(1).collect();
    if let [mode, file] = &arguments[..]
        && mode == "trial"
    {
        spelld_registry::run_trial(file.as_ref()).unwrap();
        exit(0);
    }
    if !cfg!(feature = "native") {
        let status = Command::new(env!("CARGO"))
            .args([
                "bench",
                "-p",
                "spelld-bench",
                "--features",
                "native",
                "--bench",
                benchmark,
            ])
            .arg("--target-dir")
            .arg(Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("native"))
            .env("RUSTFLAGS", "-C target-cpu=native")
            .status();
        exit(status.unwrap().code().unwrap_or(1));
    }
}

/// The metrics, with the stock plugins loaded from the files that cargo built beside this program.
pub fn plugins() -> Arc<Metrics> {
    let this = env::current_exe().unwrap();
    let state = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let config = Config {
        plugin_dir: None,
        beside_executable: this.parent().map(Into::into),
        state_dir: state.path().into(),
        trial: vec![this.into(), "trial".into()],
    };
    Registry::load(config).unwrap().snapshot()
}

/// The best time of one call of `ours` and of `theirs`, each run over all of `inputs`.
pub fn race<I, A, B>(
    inputs: &[I],
    mut ours: impl FnMut(&I) -> A,
    mut theirs: impl FnMut(&I) -> B,
) -> [f64; 2] {
    let mut best = [Duration::MAX; 2];
    for _ in 0..ROUNDS {
        best[0] = best[0].min(time(inputs, &mut ours));
        best[1] = best[1].min(time(inputs, &mut theirs));
    }
    best.map(|total| total.as_secs_f64() * 1e6 / inputs.len() as f64)
}

fn time<I, R>(inputs: &[I], work: &mut impl FnMut(&I) -> R) -> Duration {
    let start = Instant::now();
    inputs
        .iter()
        .for_each(|input| drop(black_box(work(black_box(input)))));
    start.elapsed()
}

/// Starts a Markdown table.
pub fn print_heading(title: &str, peer: &str) {
    println!("\n{title}\n\n| work | spelld | {peer} | ratio |\n|---|--:|--:|--:|");
}

/// Prints our figure, the peer's, and how many times ours fits in it.
pub fn print_row(work: &str, unit: &str, [ours, theirs]: [f64; 2]) {
    println!(
        "| {work} | {ours:.2} {unit} | {theirs:.2} {unit} | {:.1} |",
        theirs / ours
    );
}
