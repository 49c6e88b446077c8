//! The Jaro-Winkler similarity, from William Winkler, "String comparator metrics and enhanced
//! decision rules in the Fellegi-Sunter model of record linkage" (1990).

use std::hint::select_unpredictable;

use spelld_plugin::{Batch, Metric, Parameter, Parameters, Score, ScoreError};

use crate::{
    Jaro,
    kernel::Kernel,
    pattern::{Pattern, Symbol},
};

/// How many characters of a common prefix count.
const MAX_PREFIX: usize = 4;

/// Any larger scale could lift a similarity above 1.
const MAX_PREFIX_SCALE: f64 = 1.0 / MAX_PREFIX as f64;

/// The [`Jaro`] similarity `j`, raised to `j + prefix · prefix_scale · (1 - j)` where it is above
/// `boost_threshold`.
///
/// ```
/// # use {spelld_metrics::{Jaro, JaroWinkler}, spelld_plugin::Metric};
/// let boosted = JaroWinkler::default().compare("TREAT", "TRACE");
/// assert!(boosted.similarity > Jaro.compare("TREAT", "TRACE").similarity);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct JaroWinkler {
    prefix_scale: f64,
    boost_threshold: f64,
}

impl Default for JaroWinkler {
    fn default() -> Self {
        Self {
            prefix_scale: 0.1,
            boost_threshold: 0.7,
        }
    }
}

impl Metric for JaroWinkler {
    const NAME: &str = "jaro-winkler";
    const VERSION: &str = crate::VERSION;
    const DESCRIPTION: &str = "The Jaro similarity, raised for a common prefix.";
    const MAX_CHARS: u32 = crate::MAX_CHARS;
    const PARAMETERS: &[Parameter] = &[
        Parameter::new(
            "prefix_scale",
            "0.1",
            "The weight of each of the first four characters in common, from 0 to 0.25.",
        ),
        Parameter::new(
            "boost_threshold",
            "0.7",
            "The Jaro similarity above which the prefix counts, from 0 (always) to 1 (never).",
        ),
    ];

    fn with_parameters(parameters: &Parameters<'_>) -> Result<Self, ScoreError> {
        let up_to = |most: f64, name: &str| match parameters.get(name)? {
            value if (0.0..=most).contains(&value) => Ok(value),
            value => Err(ScoreError::Refused(format!(
                "parameter {name} must be from 0 to {most}, not {value:?}"
            ))),
        };
        Ok(Self {
            prefix_scale: up_to(MAX_PREFIX_SCALE, "prefix_scale")?,
            boost_threshold: up_to(1.0, "boost_threshold")?,
        })
    }

    fn compare(&self, a: &str, b: &str) -> Score {
        self.measure_pair(a, b)
    }

    fn score(&self, batch: &Batch<'_>, scores: &mut [Score]) -> Result<(), ScoreError> {
        self.measure_batch(batch, scores);
        Ok(())
    }
}

impl Kernel for JaroWinkler {
    #[inline(always)]
    fn measure<S: Symbol>(&self, pattern: &Pattern<'_, S>, text: &[S]) -> Score {
        let jaro = Jaro.measure(pattern, text).similarity;
        let prefix = common_prefix(pattern.symbols, text);
        let prefix = select_unpredictable(jaro > self.boost_threshold, prefix, 0);
        Score::from_similarity(jaro + f64::from(prefix) * self.prefix_scale * (1.0 - jaro))
    }
}

/// Counts with no early exit, which would be a mispredicted branch.
#[inline]
fn common_prefix<S: Symbol>(a: &[S], b: &[S]) -> u32 {
    let equal = (0..MAX_PREFIX)
        .map(|i| u32::from(matches!((a.get(i), b.get(i)), (Some(a), Some(b)) if a == b)) << i);
    equal.sum::<u32>().trailing_ones()
}
