//! The trait that a metric's author implements.

use std::{fmt::Display, str::FromStr};

use crate::{Batch, Order, Score, ScoreError, text::Text};

/// A measure of how alike two strings are.
///
/// One value serves many threads at once. A panic fails the request that caused it, and no other.
pub trait Metric: Default + Send + Sync + 'static {
    /// What requests call it: lower-case ASCII letters, digits, `-`, `_` and `.`.
    const NAME: &str;
    /// Its version, shown to users.
    const VERSION: &str;
    /// What it measures, in a sentence.
    const DESCRIPTION: &str;
    /// The longest string that it takes, in characters. The host refuses longer ones.
    const MAX_CHARS: u32 = 1024;
    /// Which value of a score ranks candidates.
    const ORDER: Order = Order::BySimilarity;
    /// See [`Scorer::ranks_by_edits_up_to`](crate::Scorer::ranks_by_edits_up_to). It must hold
    /// whatever the parameters are; 0 promises only that an equal string comes first.
    const RANKS_BY_EDITS_UP_TO: u32 = 0;
    /// What a request may set. The host refuses any other name.
    const PARAMETERS: &[Parameter] = &[];

    /// Makes the metric for one setting of its [`PARAMETERS`](Self::PARAMETERS).
    fn with_parameters(_parameters: &Parameters<'_>) -> Result<Self, ScoreError> {
        Ok(Self::default())
    }

    /// Scores one pair. In a correction, `a` is the typed word.
    fn compare(&self, a: &str, b: &str) -> Score;

    /// Fills `scores`, one for each candidate. Override it to prepare the typed word once, to use
    /// a candidate's frequency, or to refuse input.
    fn score(&self, batch: &Batch<'_>, scores: &mut [Score]) -> Result<(), ScoreError> {
        for (score, candidate) in scores.iter_mut().zip(batch.candidates()) {
            *score = self.compare(batch.typed(), candidate.text());
        }
        Ok(())
    }
}

/// Declares something that a request may set.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    /// What requests call it, spelled by the same rule as a metric's name.
    pub name: Text<'static>,
    /// Its value when a request gives none.
    pub default: Text<'static>,
    /// What it does, and which values it takes.
    pub description: Text<'static>,
}

impl Parameter {
    /// Declares `name`.
    pub const fn new(name: &'static str, default: &'static str, description: &'static str) -> Self {
        Self {
            name: Text::new(name),
            default: Text::new(default),
            description: Text::new(description),
        }
    }
}

/// The value of each declared parameter: the request's, or else the default.
#[derive(Debug)]
pub struct Parameters<'a> {
    pub(crate) declared: &'a [Parameter],
    pub(crate) values: &'a [Text<'a>],
}

impl Parameters<'_> {
    /// Parses the value of `name`, and refuses the request if that fails.
    pub fn get<T: FromStr<Err: Display>>(&self, name: &str) -> Result<T, ScoreError> {
        let (_, value) = (self.declared.iter().zip(self.values))
            .find(|(parameter, _)| parameter.name.as_str() == name)
            .ok_or_else(|| ScoreError::Failed(format!("parameter {name} is not declared")))?;
        let value = value.as_str();
        value.parse().map_err(|error| {
            ScoreError::Refused(format!("parameter {name} cannot be {value:?}: {error}"))
        })
    }
}
