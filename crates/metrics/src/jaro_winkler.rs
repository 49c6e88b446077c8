//! The Jaro-Winkler similarity, from William Winkler, "String comparator metrics and enhanced
//! decision rules in the Fellegi-Sunter model of record linkage" (1990).

use std::hint::select_unpredictable;

use spelld_plugin::{Batch, Metric, Parameter, Parameters, Score, ScoreError};
use wide::u16x16;

use crate::{
    jaro::Fraction,
    kernel::Kernel,
    lanes::{LANES, Lanes},
    pattern::{Pattern, Symbol},
};

/// How many characters of a common prefix count.
const MAX_PREFIX: usize = 4;

/// Any larger scale could lift a similarity above 1.
const MAX_PREFIX_SCALE: f64 = 1.0 / MAX_PREFIX as f64;

/// The parameters are held in ten-thousandths, in which 0.1 is exact though no `f64` is. Times the
/// largest [`Fraction`], this is still below 2⁵³.
const UNITS: f64 = 1e4;

/// The [`Jaro`](crate::Jaro) similarity `j`, raised to `j + prefix · prefix_scale · (1 - j)` where
/// it is above `boost_threshold`.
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
            prefix_scale: in_units(0.1),
            boost_threshold: in_units(0.7),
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
            value if (0.0..=most).contains(&value) => Ok(in_units(value)),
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
        self.boost(Fraction::of_pair(pattern, text), prefix as u16)
    }

    #[inline(always)]
    fn measure_lanes(&self, lanes: &Lanes<'_>, scores: &mut [Score]) {
        let (mut prefixes, mut all_equal) = (u16x16::ZERO, u16x16::ONE);
        for (positions, i) in lanes.positions().zip(0..MAX_PREFIX as u32) {
            all_equal &= positions >> i;
            prefixes += all_equal;
        }
        let (jaro, prefixes) = (Fraction::of_lanes(lanes), prefixes.to_array());
        for (lane, score) in (0..LANES).zip(scores) {
            *score = self.boost(jaro(lane), prefixes[lane]);
        }
    }
}

impl JaroWinkler {
    #[inline(always)]
    fn boost(&self, Fraction { part, whole }: Fraction, prefix: u16) -> Score {
        let is_boosted = part * UNITS > whole * self.boost_threshold;
        let weight = f64::from(select_unpredictable(is_boosted, prefix, 0)) * self.prefix_scale;
        let boosted = Fraction {
            part: part * UNITS + weight * (whole - part),
            whole: whole * UNITS,
        };
        boosted.score()
    }
}

/// Rounds at the twelfth decimal place, since `0.07 * UNITS` is not quite 700.
fn in_units(value: f64) -> f64 {
    const FINEST: f64 = 1e12;
    (value * FINEST).round() / (FINEST / UNITS)
}
