//! The bag distance, from Ilaria Bartolini, Paolo Ciaccia and Marco Patella, "String matching with
//! metric trees using an approximate distance" (2002).

use spelld_plugin::{Batch, Metric, Order, Score, ScoreError};

use crate::profile::{self, Overlap, Profile};

/// The characters of the longer string that the other lacks. It is blind to order, and so never
/// above an edit distance:
///
/// ```
/// # use {spelld_metrics::Bag, spelld_plugin::Metric};
/// assert_eq!(Bag.compare("listen", "silent").distance, 0.0);
/// assert_eq!(Bag.compare("listen", "tinsels").distance, 1.0);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Bag;

impl Metric for Bag {
    const NAME: &str = "bag";
    const VERSION: &str = crate::VERSION;
    const DESCRIPTION: &str =
        "The characters of the longer string that the other lacks, in any order.";
    const MAX_CHARS: u32 = crate::MAX_CHARS_IF_LINEAR;
    const ORDER: Order = Order::ByDistance;

    fn compare(&self, a: &str, b: &str) -> Score {
        judge(Profile::new(a, 1).overlap(&Profile::new(b, 1)))
    }

    fn score(&self, batch: &Batch<'_>, scores: &mut [Score]) -> Result<(), ScoreError> {
        profile::score_batch(batch, 1, scores, judge);
        Ok(())
    }
}

fn judge(Overlap { a, b, shared }: Overlap) -> Score {
    Score::from_distance(a.max(b) - shared, a.max(b))
}
