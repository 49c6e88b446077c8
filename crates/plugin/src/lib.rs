//! All that the author of a spelld metric needs: the trait, the C ABI and the export macro.

mod score;
mod text;

pub use score::{Candidate, Order, Score, ScoreError, Scorer};
