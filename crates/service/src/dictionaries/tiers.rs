//! A list of words compiled in up to three parts, so that adding to it need not compile them all.
//!
//! As in a log-structured merge tree (O'Neil, Cheng, Gawlick and O'Neil, 1996), new words go into
//! the smallest tier, and one that overflows is merged into the next.

use std::sync::Arc;

use spelld_input::Entry;
use spelld_speller::{Dictionary, DictionaryError, Language};

/// The most words in each tier but the last, which has no limit.
const CAPACITIES: [usize; 2] = [64, 4_096];

pub struct Tiers {
    language: Language,
    recent: [Vec<Entry>; CAPACITIES.len()],
    /// Smallest first. An empty tier has no dictionary, and costs a search nothing.
    compiled: [Option<Arc<Dictionary>>; CAPACITIES.len() + 1],
}

impl Tiers {
    pub fn new(entries: Vec<Entry>, language: Language) -> Result<Self, DictionaryError> {
        Ok(Self {
            compiled: [None, None, compile(entries, &language)?],
            recent: Default::default(),
            language,
        })
    }

    pub fn language(&self) -> &Language {
        &self.language
    }

    /// Takes in words that it does not have. `all` gives the whole list, with them.
    pub fn add(
        &mut self,
        mut entries: Vec<Entry>,
        all: impl FnOnce() -> Vec<Entry>,
    ) -> Result<(), DictionaryError> {
        for (tier, capacity) in CAPACITIES.into_iter().enumerate() {
            entries.append(&mut self.recent[tier]);
            self.compiled[tier] = None;
            if entries.len() <= capacity {
                self.compiled[tier] = compile(entries.clone(), &self.language)?;
                self.recent[tier] = entries;
                return Ok(());
            }
        }
        self.compiled[CAPACITIES.len()] = compile(all(), &self.language)?;
        Ok(())
    }

    /// Oldest first.
    pub fn dictionaries(&self) -> Vec<Arc<Dictionary>> {
        self.compiled.iter().rev().flatten().cloned().collect()
    }
}

fn compile(
    entries: Vec<Entry>,
    language: &Language,
) -> Result<Option<Arc<Dictionary>>, DictionaryError> {
    if entries.is_empty() {
        return Ok(None);
    }
    Ok(Some(Dictionary::from_entries_in(entries, language)?.into()))
}
