//! What a speller can say of words in a text without correcting them.

use crate::Speller;
use crate::fold::checked;
use crate::hit::Hit;
use crate::layers::Standing;

/// An entry that may be suggested, as a neighbour of others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Word<'a> {
    /// Its folded key.
    pub key: &'a str,
    /// The logarithm of its share of running text.
    pub log_frequency: f32,
}

impl<'a> Word<'a> {
    pub(crate) fn of(hit: &Hit<'a>) -> Self {
        Self {
            key: hit.candidate.text(),
            log_frequency: hit.candidate.log_frequency(),
        }
    }
}

impl Speller {
    /// Whether `word` is right as it stands.
    pub fn knows(&self, word: &str) -> bool {
        matches!(self.standing(word), Standing::Right)
    }

    pub(crate) fn standing(&self, word: &str) -> Standing<'_> {
        checked(word).map_or(Standing::Unknown, |word| {
            self.layers.standing(&word, &self.layers.fold(&word))
        })
    }

    /// Whether `word` is an entry or a compound, case aside.
    pub fn knows_in_any_case(&self, word: &str) -> bool {
        checked(word).is_ok_and(|word| {
            let key = self.layers.fold(&word);
            !self.layers.accepted(&key).is_empty() || self.layers.derives_in_any_case(&key)
        })
    }

    /// Whether `word` is one of the dictionary's rare words: not accepted, but real.
    pub fn is_rare_word(&self, word: &str) -> bool {
        let rare = self.dictionary().rare_words();
        rare.is_some_and(|rare| rare.contains(&self.dictionary().fold(word)))
    }

    /// The entry that `word` is, case aside.
    pub fn word(&self, word: &str) -> Option<Word<'_>> {
        Some(Word::of(
            &self.layers.find(&self.layers.fold(&checked(word).ok()?))?,
        ))
    }

    /// The entries that the folded `key` starts with.
    pub fn words_at_start<'a: 'k, 'k>(
        &'a self,
        key: &'k str,
    ) -> impl Iterator<Item = Word<'a>> + 'k {
        self.layers.iter().flat_map(move |layer| {
            let ids = layer.index().prefixes(key);
            ids.filter_map(move |(_, id)| Some(Word::of(&self.layers.hit(layer, id, 0)?)))
        })
    }

    /// The logarithm of how many times likelier `second` is after `first` than anywhere: their
    /// pointwise mutual information. It is 0 in a dictionary that has no bigrams.
    pub fn affinity(&self, first: Word<'_>, second: Word<'_>) -> f32 {
        self.layers.affinity(first.key, second)
    }

    /// A few hundred keys of each layer, evenly spread: enough to tell which scripts it is in.
    pub fn sample_keys(&self) -> impl Iterator<Item = &str> {
        const SAMPLE: usize = 256;
        self.layers.iter().flat_map(|layer| {
            let keys = layer.index().keys();
            (0..keys.count() as u32)
                .step_by(keys.count() / SAMPLE + 1)
                .map(|id| keys.get(id))
        })
    }
}
