//! Judges every row of a corpus, in parallel and under watch.

use std::time::{Duration, Instant};

use rayon::prelude::*;

use crate::EvalError;

/// Follows an evaluation, from any of its threads.
pub trait Watcher: Sync {
    /// Asked before each row. False ends the evaluation with [`EvalError::Cancelled`].
    fn keep_going(&self) -> bool;
    /// Told after each row.
    fn row_done(&self);
}

/// The outcomes, in the rows' order.
pub fn judge_all<Row: Sync, Outcome: Send>(
    rows: &[Row],
    watcher: &dyn Watcher,
    judge: impl Fn(&Row) -> Result<Outcome, EvalError> + Sync,
) -> Result<Vec<Outcome>, EvalError> {
    if rows.is_empty() {
        return Err(EvalError::NoPairs);
    }
    let watched = |row| {
        if !watcher.keep_going() {
            return Err(EvalError::Cancelled);
        }
        judge(row).inspect(|_| watcher.row_done())
    };
    rows.par_iter().map(watched).collect()
}

pub fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    (work(), start.elapsed())
}

pub fn per_second(times: impl ExactSizeIterator<Item = Duration>) -> f64 {
    let rows = times.len() as f64;
    let total: Duration = times.sum();
    rows / total.max(Duration::from_nanos(1)).as_secs_f64()
}
