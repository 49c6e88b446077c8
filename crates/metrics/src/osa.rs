//! The optimal string alignment distance.

use spelld_plugin::{Batch, Metric, Order, Parameter, Parameters, Score, ScoreError};

use crate::{
    cutoff::Cutoff,
    edit_columns::{Edits, NEIGHBOUR_SWAPS},
    kernel::Kernel,
};

/// The fewest insertions, deletions, substitutions and swaps of neighbours, where no part is edited
/// twice. Unlike [`DamerauLevenshtein`](crate::DamerauLevenshtein), it breaks the triangle
/// inequality:
///
/// ```
/// # use {spelld_metrics::Osa, spelld_plugin::Metric};
/// assert_eq!(Osa::default().compare("CA", "AC").distance, 1.0);
/// assert_eq!(Osa::default().compare("AC", "ABC").distance, 1.0);
/// assert_eq!(Osa::default().compare("CA", "ABC").distance, 3.0);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Osa(Edits<NEIGHBOUR_SWAPS>);

impl Metric for Osa {
    const NAME: &str = "osa";
    const VERSION: &str = crate::VERSION;
    const DESCRIPTION: &str =
        "Insertions, deletions, substitutions and swaps, with no part edited twice.";
    const MAX_CHARS: u32 = crate::MAX_CHARS;
    const ORDER: Order = Order::ByDistance;
    const RANKS_BY_EDITS_UP_TO: u32 = u32::MAX;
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
