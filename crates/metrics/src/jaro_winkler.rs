//! The Jaro-Winkler similarity, from William Winkler, "String comparator metrics and enhanced
//! decision rules in the Fellegi-Sunter model of record linkage" (1990).

use std::hint::select_unpredictable;

use spelld_plugin::{Batch, Metric, Parameter, Parameters, Score, ScoreError};
use wide::u16x16;

use crate::{
    Jaro,
    kernel::Kernel,
    lanes::Lanes,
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
        let pairs = pattern.symbols.iter().zip(text).take(MAX_PREFIX);
        let prefix = pairs.take_while(|(a, b)| a == b).count();
        self.boost(Jaro.measure(pattern, text), prefix as u16)
    }

    #[inline(always)]
    fn measure_lanes(&self, lanes: &Lanes<'_>, scores: &mut [Score]) {
        let (mut prefixes, mut all_equal) = (u16x16::ZERO, u16x16::ONE);
        for (positions, i) in lanes.positions().zip(0..MAX_PREFIX as u32) {
            all_equal &= positions >> i;
            prefixes += all_equal;
        }
        Jaro.measure_lanes(lanes, scores);
        for (score, &prefix) in scores.iter_mut().zip(&prefixes.to_array()) {
            *score = self.boost(*score, prefix);
        }
    }
}

impl JaroWinkler {
    #[inline(always)]
    fn boost(&self, jaro: Score, prefix: u16) -> Score {
        let jaro = jaro.similarity;
        let prefix = select_unpredictable(jaro > self.boost_threshold, prefix, 0);
        Score::from_similarity(jaro + f64::from(prefix) * self.prefix_scale * (1.0 - jaro))
    }
}
