//! What a speller can say of several words in a row.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use spelld_index::Reach;
use spelld_input::Entry;

use crate::confidence::rough_weight;
use crate::fold::checked;
use crate::layers::Standing;
use crate::{Dictionary, Speller};

/// What parts the words of a phrase.
pub const JOINERS: [char; 2] = [' ', '-'];
/// A shorter phrase is matched within one edit, and any other within two.
const LONG_PHRASE_CHARS: usize = 8;

/// An entry of several words that is close to some typed ones.
pub struct NearPhrase<'a> {
    /// As the dictionary spells it.
    pub text: &'a str,
    /// How likely it is to be meant, against other phrases.
    pub weight: f64,
}

/// The words of the phrases that `dictionary` may suggest, each with the sum of their counts.
pub(crate) fn words_of(dictionary: &Dictionary) -> Option<Arc<Dictionary>> {
    let ids = 0..dictionary.index().keys().count() as u32;
    let mut counts = FxHashMap::<&str, u64>::default();
    for phrase in ids.flat_map(|id| dictionary.spellings(id)) {
        if phrase.never_suggest || !phrase.text.contains(' ') {
            continue;
        }
        for word in phrase.text.split(JOINERS) {
            let count = counts.entry(word).or_default();
            *count = count.saturating_add(phrase.count);
        }
    }
    let entries = counts.into_iter().filter_map(|(word, count)| {
        let word = word.trim_matches(|c: char| c.is_ascii_punctuation() || "®™©“”«»".contains(c));
        let is_word = word.contains(char::is_alphabetic) && checked(word).is_ok();
        is_word.then(|| Entry {
            count: Some(count),
            ..Entry::new(word)
        })
    });
    let words = Dictionary::from_entries_in(entries.collect(), dictionary.language());
    words.ok().filter(|words| words.words() > 0).map(Arc::new)
}

impl Speller {
    /// Whether any entry is several words with spaces between them.
    pub fn has_phrases(&self) -> bool {
        self.layers.iter().any(|layer| layer.has_phrases())
    }

    /// The entries with a space in them that are an edit or two from `words`.
    pub fn phrases_near(&self, words: &str) -> Vec<NearPhrase<'_>> {
        let Ok(typed) = checked(words) else {
            return Vec::new();
        };
        let key = self.layers.fold(&typed);
        let usual = 1 + u8::from(key.chars().count() >= LONG_PHRASE_CHARS);
        let bound = (self.settings.max_distance).map_or(usual, |most| most.min(usual));
        let reach = Reach::within(bound, self.settings.edits());
        let layers = self.layers.iter().filter(|layer| layer.has_phrases());
        let hits = self.layers.search_in(layers, &key, reach).into_iter();
        hits.filter(|hit| hit.candidate.text().contains(' '))
            .filter_map(|hit| {
                Some(NearPhrase {
                    text: hit.spellings().next()?.text,
                    weight: rough_weight(&hit.candidate),
                })
            })
            .collect()
    }

    /// Whether any always-flag entry is several words, with spaces or hyphens between them.
    pub fn flags_phrases(&self) -> bool {
        self.layers.flags_phrases()
    }

    /// False if no such entry starts with `word`.
    pub fn flags_phrase_from(&self, word: &str) -> bool {
        self.layers.flags_phrase_from(&self.dictionary().fold(word))
    }

    /// Whether `words` are an always-flag entry.
    pub fn flags(&self, words: &str) -> bool {
        matches!(self.standing(words), Standing::Flagged(_))
    }

    /// Whether `words` are an always-flag entry that has a replacement.
    pub fn replaces(&self, words: &str) -> bool {
        matches!(self.standing(words), Standing::Flagged(entry) if entry.replacement.is_some())
    }
}
