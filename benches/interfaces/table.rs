//! Times the ways to do one job, and prints them as a row.

use std::env;
use std::time::{Duration, Instant};

/// The first is the one that the others are compared with.
const COLUMNS: [&str; 7] = [
    "in process",
    "CLI",
    "unary",
    "batch",
    "stream",
    "JSON",
    "LSP",
];
/// The ways take turns for this long, and for at least this many rounds.
const PATIENCE: Duration = Duration::from_millis(600);
const LEAST_ROUNDS: usize = 3;

pub type Way<'a> = &'a mut dyn FnMut();

pub struct Table {
    only: String,
}

impl Table {
    pub fn new() -> Self {
        println!("\n| work | {} |", COLUMNS.join(" | "));
        println!("|---|{}", "--:|".repeat(COLUMNS.len()));
        let only = env::args().skip(1).find(|argument| argument != "--bench");
        Self {
            only: only.unwrap_or_default(),
        }
    }

    /// Each way is named by its column.
    pub fn row(&mut self, work: &str, ways: Vec<(&str, Way<'_>)>) {
        if !work.contains(&self.only) {
            return;
        }
        let (names, mut ways): (Vec<_>, Vec<_>) = ways.into_iter().unzip();
        let times = medians(&mut ways);
        let cell = |column: &str| match names.iter().position(|&name| name == column) {
            None => String::new(),
            Some(0) => readable(times[0]),
            Some(at) => format!("{} ({:.1})", readable(times[at]), times[at] / times[0]),
        };
        println!("| {work} | {} |", COLUMNS.map(cell).join(" | "));
    }
}

/// In seconds. A quick way is repeated within its turn, as a slow one leaves the caches cold.
pub fn medians(ways: &mut [Way<'_>]) -> Vec<f64> {
    const TURN: Duration = Duration::from_millis(20);
    let mut times = vec![Vec::new(); ways.len()];
    let (start, mut rounds) = (Instant::now(), 0);
    while rounds < LEAST_ROUNDS || start.elapsed() < PATIENCE {
        for (way, times) in ways.iter_mut().zip(&mut times) {
            let turn = Instant::now();
            while turn.elapsed() < TURN {
                let call = Instant::now();
                way();
                times.push(call.elapsed());
            }
        }
        rounds += 1;
    }
    let median = |mut times: Vec<Duration>| {
        times.sort();
        times[times.len() / 2].as_secs_f64()
    };
    times.into_iter().map(median).collect()
}

fn readable(seconds: f64) -> String {
    match seconds {
        ..1e-5 => format!("{:.1} µs", seconds * 1e6),
        ..1e-3 => format!("{:.0} µs", seconds * 1e6),
        ..1e-2 => format!("{:.1} ms", seconds * 1e3),
        _ => format!("{:.0} ms", seconds * 1e3),
    }
}
