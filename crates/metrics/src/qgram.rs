//! The q-gram distance, from Esko Ukkonen, "Approximate string-matching with q-grams and maximal
//! matches" (1992), on strings padded at both ends.

use spelld_plugin::{Batch, Metric, Parameter, Parameters, Score, ScoreError};

use crate::profile::{self, MAX_Q, Overlap, Profile};

/// The runs of `q` characters that only one string has. The similarity is Dice's coefficient: the
/// share of all runs that both have. Moving a whole word costs little:
///
/// ```
/// # use {spelld_metrics::{Levenshtein, Qgram}, spelld_plugin::Metric};
/// let (a, b) = ("garden hose", "hose garden");
/// assert_eq!(Qgram::default().compare(a, b).similarity, 8.0 / 12.0);
/// assert!(Levenshtein::default().compare(a, b).similarity < 0.2);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Qgram {
    q: u32,
}

impl Default for Qgram {
    fn default() -> Self {
        Self { q: 2 }
    }
}

impl Metric for Qgram {
    const NAME: &str = "qgram";
    const VERSION: &str = crate::VERSION;
    const DESCRIPTION: &str = "The share of runs of q characters in common, in any order.";
    const MAX_CHARS: u32 = crate::MAX_CHARS_IF_LINEAR;
    const PARAMETERS: &[Parameter] = &[Parameter::new(
        "q",
        "2",
        "The characters in a run, from 1 to 6.",
    )];

    fn with_parameters(parameters: &Parameters<'_>) -> Result<Self, ScoreError> {
        match parameters.get("q")? {
            q @ 1..=MAX_Q => Ok(Self { q }),
            q => Err(ScoreError::Refused(format!(
                "parameter q must be from 1 to {MAX_Q}, not {q}"
            ))),
        }
    }

    fn compare(&self, a: &str, b: &str) -> Score {
        judge(Profile::new(a, self.q).overlap(&Profile::new(b, self.q)))
    }

    fn score(&self, batch: &Batch<'_>, scores: &mut [Score]) -> Result<(), ScoreError> {
        profile::score_batch(batch, self.q, scores, judge);
        Ok(())
    }
}

fn judge(Overlap { a, b, shared }: Overlap) -> Score {
    Score::from_distance(a + b - 2.0 * shared, a + b)
}
