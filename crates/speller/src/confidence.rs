//! Confidence where no error model gives it, as under a string metric.
//!
//! Candidates are taken a level of edits at a time. Those of a level share, by frequency, what the
//! nearer levels left over, and keep a part for "something farther, or a word that we do not know".
//! So equals split their share, and a confidence does not depend on how far the search went on.

use spelld_plugin::Candidate;

use crate::MAX_DISTANCE;

/// A candidate weighs its frequency to this power.
pub const FREQUENCY_WEIGHT: f32 = 0.7;

// The part kept back weighs as much as a word of this log frequency. A long word has few chance
// neighbours, so less is kept; each further edit brings many more. `spelld eval` shows the fit.
const REST: f32 = -10.0;
const REST_PER_CHAR: f32 = -1.2;
const REST_PER_EDIT: f32 = 3.5;
/// However clear the case, this share of unknown words were not meant as any candidate.
const DOUBT: f32 = 0.04;

/// What each edit multiplies a frequency by, where nothing has been fitted.
const ODDS_OF_AN_EDIT: f64 = 0.01;

const LEVELS: usize = MAX_DISTANCE as usize + 1;

/// For each number of edits, the confidence of a candidate of unit weight.
pub struct Levels([f32; LEVELS]);

impl Levels {
    pub fn of(key: &str, candidates: &[Candidate<'_>]) -> Self {
        let mut totals = [0.0; LEVELS];
        for candidate in candidates {
            totals[candidate.edits() as usize] += weight(candidate.log_frequency());
        }
        let chars = key.chars().count() as f32;
        let mut left = 1.0 - DOUBT;
        Self(std::array::from_fn(|edits| {
            let rest = weight(REST + REST_PER_CHAR * chars + REST_PER_EDIT * edits as f32);
            let per_weight = left / (totals[edits] + rest);
            left = per_weight * rest;
            per_weight
        }))
    }

    pub fn confidence(&self, candidate: &Candidate<'_>) -> f64 {
        (self.0[candidate.edits() as usize] * weight(candidate.log_frequency())).into()
    }
}

/// The weight of a completion or a phrase against others, by its frequency and edits alone.
pub fn rough_weight(candidate: &Candidate<'_>) -> f64 {
    f64::from(candidate.log_frequency()).exp() * ODDS_OF_AN_EDIT.powi(candidate.edits() as i32)
}

fn weight(log_frequency: f32) -> f32 {
    (FREQUENCY_WEIGHT * log_frequency).exp()
}
