//! The metric that a request names.

use std::collections::BTreeMap;

use spelld_plugin::ScoreError;
use spelld_registry::LoadedMetric;
use spelld_speller::{MAX_WORD_CHARS, typo};

use crate::aliases;

/// The registry holds the metrics that need only two strings. `typo` needs a dictionary too.
#[derive(Clone, Copy)]
pub(crate) enum Metric<'a> {
    Typo,
    Loaded(&'a LoadedMetric),
}

impl<'a> Metric<'a> {
    pub fn name(self) -> &'a str {
        match self {
            Self::Typo => typo::NAME,
            Self::Loaded(metric) => metric.name(),
        }
    }

    pub fn description(self) -> &'a str {
        match self {
            Self::Typo => {
                "How likely one word is to be typed for another, by the dictionary's error model."
            }
            Self::Loaded(metric) => metric.description(),
        }
    }

    pub fn max_chars(self) -> usize {
        match self {
            Self::Typo => MAX_WORD_CHARS,
            Self::Loaded(metric) => metric.max_chars(),
        }
    }
}

/// Refuses every parameter: all that `typo` knows is in its model.
pub(crate) fn check_typo_parameters(
    parameters: &BTreeMap<String, String>,
) -> Result<(), ScoreError> {
    let reason = match parameters.keys().next().map(String::as_str) {
        None => return Ok(()),
        Some(aliases::PARAMETER) => {
            "aliases do not apply to metric typo; name a string metric, such as jaro-winkler".into()
        }
        Some(name) => format!("metric typo has no parameter \"{name:.64}\"; it has none"),
    };
    Err(ScoreError::Refused(reason))
}
