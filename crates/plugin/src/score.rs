//! What goes into a metric, and what comes out.

use std::{error::Error, fmt};

use crate::text::Text;

/// A word to be scored against the typed one. It has the ABI's layout, so a batch crosses into a
/// plugin with no copy.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Candidate<'a> {
    pub(crate) text: Text<'a>,
    pub(crate) edits: u32,
    pub(crate) log_frequency: f32,
}

impl<'a> Candidate<'a> {
    /// What [`edits`](Self::edits) is when no search counted them.
    pub const UNKNOWN_EDITS: u32 = u32::MAX;

    /// A word that a dictionary search found.
    #[inline]
    pub fn new(text: &'a str, edits: u32, log_frequency: f32) -> Self {
        Self {
            text: Text::new(text),
            edits,
            log_frequency,
        }
    }

    /// A string that comes from no dictionary: its edits are unknown and its log frequency is 0.
    #[inline]
    pub fn of(text: &'a str) -> Self {
        Self::new(text, Self::UNKNOWN_EDITS, 0.0)
    }

    /// The word itself.
    #[inline]
    pub fn text(&self) -> &'a str {
        self.text.as_str()
    }

    /// The edits from the typed word as the search counted them, or [`Self::UNKNOWN_EDITS`].
    #[inline]
    pub fn edits(&self) -> u32 {
        self.edits
    }

    /// The natural logarithm of the word's share of all counts in its dictionary: at most 0.
    #[inline]
    pub fn log_frequency(&self) -> f32 {
        self.log_frequency
    }
}

/// How alike two strings are.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Score {
    /// From 0 to 1; larger is closer.
    pub similarity: f64,
    /// At least 0, in the metric's own unit; `1 - similarity` if it has none.
    pub distance: f64,
}

impl Score {
    /// The metric is not defined on this pair. Ranking leaves such a candidate out, and a
    /// comparison of the pair is refused.
    pub const INCOMPARABLE: Self = Self {
        similarity: 0.0,
        distance: f64::INFINITY,
    };

    /// The score of a metric that has no unit of distance.
    #[inline]
    pub fn from_similarity(similarity: f64) -> Self {
        Self {
            similarity,
            distance: 1.0 - similarity,
        }
    }

    /// The score of a metric whose `distance` can be `largest` at most, such as the longer length.
    #[inline]
    pub fn from_distance(distance: f64, largest: f64) -> Self {
        // One rounding, so that a threshold such as 0.8 is met exactly.
        let similarity = if largest == 0.0 {
            1.0
        } else {
            (largest - distance) / largest
        };
        Self {
            similarity,
            distance,
        }
    }

    /// False for [`Score::INCOMPARABLE`].
    #[inline]
    pub fn is_comparable(&self) -> bool {
        self.distance != f64::INFINITY
    }
}

/// Which value of a [`Score`] ranks candidates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// The largest similarity comes first.
    BySimilarity,
    /// The smallest distance comes first.
    ByDistance,
}

/// The host's view of a metric with its parameters set.
pub trait Scorer: Send + Sync {
    /// Which value ranks candidates.
    fn order(&self) -> Order;

    /// The largest `n` such that, for every `e <= n`, a candidate `e` optimal-string-alignment
    /// edits away always outranks one with more edits. Only this lets a search stop early.
    fn ranks_by_edits_up_to(&self) -> u32;

    /// Fills `scores`, which is as long as `candidates`. After `Ok`, each is in range or is
    /// [`Score::INCOMPARABLE`].
    fn score(
        &self,
        typed: &str,
        candidates: &[Candidate<'_>],
        scores: &mut [Score],
    ) -> Result<(), ScoreError>;
}

/// Why a metric gave no scores.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ScoreError {
    /// The input or a parameter is at fault.
    Refused(String),
    /// The metric is at fault: it panicked, or gave a score that is out of range.
    Failed(String),
}

impl fmt::Display for ScoreError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Refused(reason) | Self::Failed(reason)) = self;
        f.write_str(reason)
    }
}

impl Error for ScoreError {}
