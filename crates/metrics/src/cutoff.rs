//! The parameter that the edit metrics share.

use std::str::FromStr;

use spelld_plugin::{Parameter, Parameters, ScoreError};

/// The largest distance that is worth measuring.
///
/// It drops only the furthest candidates, so it never changes the order of those that are left.
#[derive(Clone, Copy, Debug)]
pub struct Cutoff(usize);

impl Cutoff {
    const NONE: Self = Self(usize::MAX);

    pub const PARAMETER: Parameter = Parameter::new(
        "cutoff",
        "none",
        "The largest distance to measure. Work on a pair that is further apart stops early, \
         and it gets no score.",
    );

    pub fn from_parameters(parameters: &Parameters<'_>) -> Result<Self, ScoreError> {
        parameters.get("cutoff")
    }

    #[inline]
    pub fn admits(self, distance: usize) -> bool {
        distance <= self.0
    }
}

impl Default for Cutoff {
    fn default() -> Self {
        Self::NONE
    }
}

impl FromStr for Cutoff {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text == "none" {
            return Ok(Self::NONE);
        }
        (text.parse().map(Self)).map_err(|_| "expected a whole number of edits, or none")
    }
}
