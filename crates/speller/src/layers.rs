//! Several dictionaries searched as one.

use std::sync::Arc;

use spelld_index::Reach;
use spelld_plugin::Candidate;

use crate::case::{self, Case};
use crate::dictionary::Dictionary;
use crate::lexicon::Word;

/// Extra words come with no counts, so each is taken to be one word in 20,000 or fewer: common
/// enough to win a close call, and not so common that it draws every typo.
const EXTRA_LOG_FREQUENCY: f32 = -10.0;

/// A key of one layer that may be suggested.
#[derive(Clone, Copy)]
pub struct Hit<'a> {
    pub layer: &'a Dictionary,
    pub id: u32,
    pub candidate: Candidate<'a>,
}

impl<'a> Hit<'a> {
    pub fn set_edits(&mut self, edits: u32) {
        self.candidate =
            Candidate::new(self.candidate.text(), edits, self.candidate.log_frequency());
    }

    /// The case of the spelling with the fewest capitals.
    pub fn plainest_case(&self) -> Case {
        let key = self.candidate.text();
        let case = |spelling: &str| {
            if std::ptr::eq(spelling, key) {
                Case::Lower
            } else {
                Case::of(spelling)
            }
        };
        self.spellings().map(case).min().unwrap_or(Case::Lower)
    }

    /// Commonest first.
    pub fn spellings(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.layer.spellings(self.id).map(|spelling| spelling.text)
    }
}

#[derive(Clone)]
pub struct Layers {
    pub base: Arc<Dictionary>,
    pub extra: Option<Arc<Dictionary>>,
}

impl Layers {
    pub fn iter(&self) -> impl Iterator<Item = &Dictionary> {
        std::iter::once(&*self.base).chain(self.extra.as_deref())
    }

    /// Whether the normalised word `typed`, whose key is `key`, is a right way to write an entry.
    pub fn knows(&self, typed: &str, key: &str) -> bool {
        let mut spellings = self
            .iter()
            .filter_map(|layer| Some(layer.spellings(layer.index().id(key)?)))
            .flatten();
        spellings.any(|spelling| case::is_right(typed, spelling.text))
    }

    /// The key `id` of `layer`, unless it is never suggested.
    #[inline]
    pub fn hit<'a>(&self, layer: &'a Dictionary, id: u32, edits: u32) -> Option<Hit<'a>> {
        let most = if std::ptr::eq(layer, &*self.base) {
            0.0
        } else {
            EXTRA_LOG_FREQUENCY
        };
        let log_frequency = layer.log_frequency(id)?.min(most);
        let candidate = Candidate::new(layer.index().keys().get(id), edits, log_frequency);
        Some(Hit {
            layer,
            id,
            candidate,
        })
    }

    /// The key itself, from the first layer that may suggest it.
    pub fn find(&self, key: &str) -> Option<Hit<'_>> {
        self.iter()
            .find_map(|layer| self.hit(layer, layer.index().id(key)?, 0))
    }

    /// The logarithm of how many times likelier `second` is after the key `first` than anywhere.
    pub fn affinity(&self, first: &str, second: Word<'_>) -> f32 {
        let bigrams = self.base.bigrams();
        bigrams.map_or(0.0, |bigrams| {
            bigrams.affinity(first, second.key, second.log_frequency)
        })
    }

    /// Every key in `reach` of `key` that may be suggested.
    pub fn search(&self, key: &str, reach: Reach) -> Vec<Hit<'_>> {
        let mut hits = Vec::new();
        let mut found = Vec::with_capacity(64);
        for layer in self.iter() {
            layer.index().search(key, reach, &mut found);
            layer.fetch(found.iter().map(|found| found.id));
            hits.reserve(found.len());
            hits.extend(
                found
                    .drain(..)
                    .filter_map(|found| self.hit(layer, found.id, found.distance.into())),
            );
        }
        hits
    }
}

/// A candidate with its place in a ranking.
#[derive(Clone, Copy)]
pub struct Ranked<'a> {
    pub hit: Hit<'a>,
    /// The word after a missing space.
    pub second: Option<Hit<'a>>,
    /// The metric's value, 0 to 1.
    pub score: f64,
    /// The probability that it is what was meant.
    pub confidence: f64,
}
