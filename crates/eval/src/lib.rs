//! Scores metrics on labelled corpora.
//!
//! Each row is judged by itself, on the current rayon pool. The figures are then summed in the
//! file's order, so they do not depend on the number of threads.

mod calibration;
mod correction;
mod curve;
mod doubts;
mod error;
mod matching;
mod misses;
mod rows;
mod share;

pub use calibration::Band;
pub use correction::{Accuracy, Contender, Lexicon, evaluate_corrections};
pub use curve::{Curve, Point};
pub use doubts::{Doubt, doubt_corrections, doubt_matches};
pub use error::EvalError;
pub use matching::evaluate_matches;
pub use misses::{Example, MissKind, Misses};
pub use rows::Watcher;
pub use share::Share;

/// How one metric did on one corpus.
#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    /// The rows scored. A repeated row counts each time.
    pub pairs: usize,
    /// How high the answers ranked. Matching has no ranks.
    pub accuracy: Option<Accuracy>,
    /// Stated confidence against observed accuracy, least sure first. Matching has none.
    pub calibration: Vec<Band>,
    /// What each threshold would do.
    pub curve: Curve,
    /// The kinds of mistake that were made.
    pub misses: Vec<Misses>,
    /// Rows answered in a second by one thread.
    pub rows_per_second: f64,
}
