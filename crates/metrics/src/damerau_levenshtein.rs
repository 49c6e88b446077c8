//! The true Damerau-Levenshtein distance, as defined by Roy Lowrance and Robert Wagner in "An
//! extension of the string-to-string correction problem" (1975).

use spelld_plugin::{Batch, Metric, Order, Parameter, Parameters, Score, ScoreError};

use crate::{
    cutoff::Cutoff,
    edit_columns::{Edits, GAPPED_SWAPS},
    kernel::Kernel,
};

/// The fewest insertions, deletions, substitutions and swaps of neighbours. Unlike
/// [`Osa`](crate::Osa), it may insert between the characters that it swapped:
///
/// ```
/// # use {spelld_metrics::{DamerauLevenshtein, Osa}, spelld_plugin::Metric};
/// assert_eq!(DamerauLevenshtein::default().compare("CA", "ABC").distance, 2.0);
/// assert_eq!(Osa::default().compare("CA", "ABC").distance, 3.0);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct DamerauLevenshtein(Edits<GAPPED_SWAPS>);

impl Metric for DamerauLevenshtein {
    const NAME: &str = "damerau-levenshtein";
    const VERSION: &str = crate::VERSION;
    const DESCRIPTION: &str =
        "The fewest insertions, deletions, substitutions and swaps of neighbours.";
    const MAX_CHARS: u32 = crate::MAX_CHARS;
    const ORDER: Order = Order::ByDistance;
    // A candidate three alignment edits away may be at distance 2, and tie with those at two.
    const RANKS_BY_EDITS_UP_TO: u32 = 1;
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
