//! The Levenshtein distance, from Vladimir Levenshtein, "Binary codes capable of correcting
//! deletions, insertions, and reversals" (1966).

use spelld_plugin::{Batch, Metric, Order, Parameter, Parameters, Score, ScoreError};

use crate::{
    cutoff::Cutoff,
    edit_columns::{Edits, NO_SWAPS},
    kernel::Kernel,
};

/// The fewest insertions, deletions and substitutions. A swap costs two:
///
/// ```
/// # use {spelld_metrics::{Levenshtein, Osa}, spelld_plugin::Metric};
/// assert_eq!(Levenshtein::default().compare("gadren", "garden").distance, 2.0);
/// assert_eq!(Osa::default().compare("gadren", "garden").distance, 1.0);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Levenshtein(Edits<NO_SWAPS>);

impl Metric for Levenshtein {
    const NAME: &str = "levenshtein";
    const VERSION: &str = crate::VERSION;
    const DESCRIPTION: &str = "The fewest insertions, deletions and substitutions.";
    const MAX_CHARS: u32 = crate::MAX_CHARS;
    const ORDER: Order = Order::ByDistance;
    // A swap is one edit to the search, yet ties with candidates that are two away.
    const RANKS_BY_EDITS_UP_TO: u32 = 0;
    const PARAMETERS: &[Parameter] = &[Cutoff::PARAMETER];

    fn with_parameters(parameters: &Parameters<'_>) -> Result<Self, ScoreError> {
        Cutoff::from_parameters(parameters).map(Edits).map(Self)
    }

    fn compare(&self, a: &str, b: &str) -> Score {
        self.0.measure_pair(a, b)
    }

    fn score(&self, batch: &Batch<'_>, scores: &mut [Score]) -> Result<(), ScoreError> {
        self.0.measure_batch(batch, scores);
        Ok(())
    }
}
