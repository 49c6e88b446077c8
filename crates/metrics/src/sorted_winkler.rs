//! Sorted Winkler, from Peter Christen, "A comparison of personal name matching: techniques and
//! practical issues" (2006).

use itertools::Itertools;
use spelld_plugin::{Metric, Parameter, Parameters, Score, ScoreError};

use crate::JaroWinkler;

/// [`JaroWinkler`] once each string's words are sorted.
///
/// ```
/// # use {spelld_metrics::SortedWinkler, spelld_plugin::Metric};
/// let score = SortedWinkler::default().compare("Ada Lovelace", "Lovelace, Ada");
/// assert_eq!(score.similarity, 1.0);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct SortedWinkler(JaroWinkler);

impl Metric for SortedWinkler {
    const NAME: &str = "sorted-winkler";
    const VERSION: &str = crate::VERSION;
    const DESCRIPTION: &str = "Jaro-Winkler, once the words of each string are sorted.";
    const MAX_CHARS: u32 = JaroWinkler::MAX_CHARS;
    const PARAMETERS: &[Parameter] = JaroWinkler::PARAMETERS;

    fn with_parameters(parameters: &Parameters<'_>) -> Result<Self, ScoreError> {
        JaroWinkler::with_parameters(parameters).map(Self)
    }

    fn compare(&self, a: &str, b: &str) -> Score {
        let sorted = |name| words(name).sorted_unstable().join(" ");
        self.0.compare(&sorted(a), &sorted(b))
    }
}

/// The words of a name, which white space and commas separate.
pub fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| c.is_whitespace() || c == ',')
        .filter(|word| !word.is_empty())
}
