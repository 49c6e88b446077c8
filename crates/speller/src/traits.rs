//! What few dictionaries have, gathered so that ruling it out takes no search.

use rustc_hash::FxHashSet;

use crate::hashed::hash_key;
use crate::{Dictionary, JOINERS};

/// The unusual entries of one dictionary.
#[derive(Default)]
pub struct Traits {
    /// The hashes of the keys that are never suggested or always flagged.
    marked: FxHashSet<u64>,
    /// The hashes of the first words of flagged phrases.
    phrase_starts: FxHashSet<u64>,
}

impl Traits {
    pub fn of(dictionary: &Dictionary) -> Self {
        let mut traits = Self::default();
        for id in dictionary.marked_keys() {
            let key = dictionary.index().keys().get(id);
            traits.marked.insert(hash_key(key));
            if dictionary.flagged(id).next().is_some()
                && let Some((first, _)) = key.split_once(JOINERS)
            {
                traits.phrase_starts.insert(hash_key(first));
            }
        }
        traits
    }

    /// False if `key` surely has no mark.
    #[inline]
    pub fn may_mark(&self, key: &str) -> bool {
        !self.marked.is_empty() && self.marked.contains(&hash_key(key))
    }

    pub fn starts_flagged_phrase(&self, key: &str) -> bool {
        self.phrase_starts.contains(&hash_key(key))
    }

    pub fn flags_phrases(&self) -> bool {
        !self.phrase_starts.is_empty()
    }
}
