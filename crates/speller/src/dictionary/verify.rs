//! Holds a compiled file from outside to what compiling guarantees, as a right checksum proves only
//! that nothing changed by accident.
//!
//! A key need not be the fold of its spellings: another version of Unicode may fold otherwise, and
//! such an entry is only harder to find.

use std::collections::HashMap;

use spelld_index::FormatError;

use super::Dictionary;
use crate::fold::{checked, fits_as_key, fits_as_word};
use crate::hunspell::Compounds;
use crate::records::{KEY_RECORDS, SPELLING_RECORDS, SPELLING_TEXTS, SpellingRecord};
use crate::typo::SoundIndex;

/// Below the share of one unseen word among the most words that a file holds, each with the largest
/// count. Its exponential is still a number.
const LEAST_LOG_FREQUENCY: f32 = -70.0;

impl Dictionary {
    /// Refuses whatever could make a later call panic, hang or give a score that is no number.
    pub(super) fn verified(self) -> Result<Self, FormatError> {
        self.index.verify()?;
        let malformed = |tag| Err(FormatError::Section(tag));
        if self.texts.count() != self.spellings.len() || !self.lists_each_spelling_once() {
            return malformed(SPELLING_RECORDS);
        }
        let keys = self.index.keys().count();
        if self.keys.len() != keys || !self.ids().all(|id| self.has_sound_key(id)) {
            return malformed(KEY_RECORDS);
        }
        if !self.has_sound_spellings() {
            return malformed(SPELLING_TEXTS[0]);
        }
        self.sounds.get().map_or(Ok(()), SoundIndex::verify)?;
        self.compounds().map_or(Ok(()), Compounds::verify)?;
        Ok(self)
    }

    fn ids(&self) -> impl Iterator<Item = u32> {
        0..self.keys.len() as u32
    }

    /// Whether the keys' runs of spelling records follow each other, and leave none over.
    fn lists_each_spelling_once(&self) -> bool {
        let firsts = self.keys.iter().filter_map(|key| key.first_listed());
        let runs = (self.spellings).split_inclusive(|record| !record.has(SpellingRecord::MORE));
        let starts = runs.scan(0, |end, run| Some(std::mem::replace(end, *end + run.len())));
        let runs_over = (self.spellings.last()).is_some_and(|last| last.has(SpellingRecord::MORE));
        !runs_over && firsts.map(|first| first as usize).eq(starts)
    }

    fn has_sound_key(&self, id: u32) -> bool {
        let log = self.keys[id as usize].log_frequency.get();
        let can_be_offered =
            (LEAST_LOG_FREQUENCY..=0.0).contains(&log) && self.spellings(id).next().is_some();
        fits_as_key(self.index.keys().get(id)) && (can_be_offered || log == f32::NEG_INFINITY)
    }

    /// Whether the entries would compile again.
    fn has_sound_spellings(&self) -> bool {
        let mut replacements = HashMap::new();
        let mut has_one_replacement = |text, replacement| match [text, replacement].map(checked) {
            [Ok(text), Ok(new)] => *replacements.entry(text).or_insert(new.clone()) == new,
            _ => false,
        };
        self.ids().all(|id| {
            self.spellings(id)
                .all(|spelling| fits_as_word(spelling.text))
                && self.flagged(id).all(|entry| match entry.replacement {
                    Some(replacement) => has_one_replacement(entry.text, replacement),
                    None => fits_as_word(entry.text),
                })
        })
    }
}
