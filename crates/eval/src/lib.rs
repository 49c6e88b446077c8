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
mod text;

pub use calibration::Band;
pub use correction::{Accuracy, Contender, Lexicon, evaluate_corrections};
pub use curve::{Curve, Point};
pub use doubts::{Doubt, doubt_corrections, doubt_matches, doubt_texts};
pub use error::EvalError;
pub use matching::evaluate_matches;
pub use misses::{Example, MissKind, Misses};
pub use rows::Watcher;
pub use share::Share;
pub use text::{MAX_ALIGNED_BYTES, evaluate_texts};

/// How one metric did on one corpus.
#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    /// The rows scored. A repeated row counts each time.
    pub pairs: usize,
    /// How high the answers ranked. Only correction has ranks.
    pub accuracy: Option<Accuracy>,
    /// Stated confidence against observed accuracy, least sure first. Only correction has any.
    pub calibration: Vec<Band>,
    /// What each threshold would do.
    pub curve: Curve,
    /// For texts, what a fix does when it is given no threshold.
    pub at_default: Option<Point>,
    /// The kinds of mistake that were made.
    pub misses: Vec<Misses>,
    /// Rows answered in a second by one thread.
    pub rows_per_second: f64,
}
