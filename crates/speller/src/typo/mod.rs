//! The `typo` metric: ranks candidates by the probability that each is what was meant.
//!
//! 1. Gather the words within two edits, the sound-alikes, the ways to add a space, and what a
//!    Hunspell dictionary's typical mistakes lead to.
//! 2. Shortlist each source's best by a few cheap features.
//! 3. Score those, and the choice "none of these", by all features: learned rewrite costs,
//!    frequency, sound, keyboard and case. The softmax of the scores is the confidence.
//! 4. While the best is unconvincing, add farther words and looser sound-alikes.
//!
//! It sees one word at a time, so it cannot tell which inflection a sentence needs.

mod align;
mod compare;
mod features;
mod gather;
mod keyboard;
mod letters;
mod model;
mod network;
mod plan;
mod ranker;
mod rewrites;
mod sound;
mod sound_index;
mod study;

pub use compare::Comparer;
pub(crate) use features::Typed;
pub use features::{FEATURES, GLANCE};
pub(crate) use gather::Source;
pub use model::{HIDDEN, Model, Ranking, Shortlist};
pub use network::{Network, softmax};
pub(crate) use ranker::rank;
pub use rewrites::RewriteCounts;
pub(crate) use sound_index::SoundIndex;
pub use study::{Example, Study};

/// What requests call this metric.
pub const NAME: &str = "typo";
