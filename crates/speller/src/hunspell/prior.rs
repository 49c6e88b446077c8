//! How common each form of a Hunspell dictionary is, which its files do not say.
//!
//! Three signs serve in any language. Common words are short (Zipf). They have large families: many
//! other entries start as they do. And a stem is commoner than most of its inflections.

use rustc_hash::FxHashMap;
use spelld_hunspell::Form;
use spelld_input::{Entry, Mark};

use super::Compounds;
use crate::DictionaryError;
use crate::fold::key_of;

// What each sign adds to the logarithm of a count. Chosen on German, Russian and English slips.
const PER_LOG_FAMILY: f32 = 0.5;
const PER_LOG_LENGTH: f32 = -2.0;
const PER_AFFIX: f32 = -1.5;
/// Keeps every guess well above 1.
const LOG_SCALE: f32 = 25.0;
/// Shorter entries, which are mostly abbreviations, are no commoner.
const SHORTEST: usize = 3;
/// A larger family shares only a prefix.
const LARGEST_FAMILY: usize = 150;
/// A family may differ in this many of a stem's last characters, but shares a root.
const ENDING_CHARS: usize = 1;
const ROOT_CHARS: usize = 4;

/// Counts are put on the scale of a text of this many words, or more.
const TEXT_WORDS: f64 = 1e10;
/// The weight of the guesses, all together, beside real counts.
const UNCOUNTED_SHARE: f64 = 0.03;

/// Guesses counts, on no particular scale.
pub struct Guesser {
    /// In small letters, sorted.
    stems: Vec<String>,
    /// The latest stem's line, and the logarithm of the size of its family.
    latest: (usize, f32),
}

impl Guesser {
    pub fn new<'a>(stems: impl Iterator<Item = &'a str>) -> Self {
        let mut stems: Vec<_> = stems.map(str::to_lowercase).collect();
        stems.sort_unstable();
        Self {
            stems,
            latest: (0, 0.0),
        }
    }

    pub fn guess(&mut self, form: &Form<'_>) -> u64 {
        if self.latest.0 != form.line {
            self.latest = (
                form.line,
                (self.family(form.stem).clamp(1, LARGEST_FAMILY) as f32).ln(),
            );
        }
        let length = form.text.chars().count().max(SHORTEST) as f32;
        let log_count = LOG_SCALE
            + PER_LOG_FAMILY * self.latest.1
            + PER_LOG_LENGTH * length.ln()
            + PER_AFFIX * f32::from(form.affixes);
        log_count.exp() as u64
    }

    /// How many stems start as this one does, its ending aside.
    fn family(&self, stem: &str) -> usize {
        let chars = stem.chars().count();
        let kept = chars.saturating_sub(ENDING_CHARS).max(ROOT_CHARS);
        let root: String = stem.to_lowercase().chars().take(kept).collect();
        let from = &self.stems[self.stems.partition_point(|other| *other < root)..];
        from.partition_point(|other| other.starts_with(&root))
    }
}

/// Reads a list of frequencies.
pub fn read_counts(bytes: Vec<u8>) -> Result<Vec<Entry>, DictionaryError> {
    let entries = spelld_input::read_word_list(&bytes)?;
    let has_counts = entries.iter().any(|entry| entry.count > Some(0));
    has_counts
        .then_some(entries)
        .ok_or(DictionaryError::NoCounts)
}

/// Scales the guessed counts of `entries`, and adds those that were really `counted`. A counted
/// word that the dictionary does not accept is left out, as such lists hold misspellings too.
pub fn weigh(entries: &mut Vec<Entry>, counted: Option<Vec<Entry>>, compounds: &Compounds) {
    let Some(mut counted) = counted else {
        return scale(entries, TEXT_WORDS, u64::MAX);
    };
    let words = total(&counted).max(TEXT_WORDS);
    scale(&mut counted, words, u64::MAX);
    let rarest = counted.iter().filter_map(|row| row.count).min();
    scale(entries, words * UNCOUNTED_SHARE, rarest.unwrap_or(1) / 2);

    let key = |entry: &Entry| key_of(&entry.word, compounds.casing()).into_owned();
    let mut places: FxHashMap<_, Vec<usize>> =
        counted.iter().map(|row| (key(row), Vec::new())).collect();
    for (at, entry) in entries.iter().enumerate() {
        if let Some(places) = places.get_mut(&*key_of(&entry.word, compounds.casing())) {
            places.push(at);
        }
    }
    for row in counted {
        let key = key(&row);
        // Many lists are in small letters only.
        let likeness = |&at: &usize| {
            let word = &entries[at].word;
            (
                *word == row.word,
                word.to_lowercase() == row.word.to_lowercase(),
            )
        };
        let entry = match places[&key].iter().copied().max_by_key(likeness) {
            Some(at) => Some(entries[at].clone()),
            // Listed, a common compound is ranked by its own count.
            None => compounds.listable(&key).map(Entry::new),
        };
        entries.extend(entry.map(|entry| Entry {
            count: row.count,
            mark: if row.mark == Mark::None {
                entry.mark
            } else {
                row.mark
            },
            ..entry
        }));
    }
}

fn total(entries: &[Entry]) -> f64 {
    entries
        .iter()
        .map(|entry| entry.count.unwrap_or(0) as f64)
        .sum()
}

/// Makes the counts add up to about `words`, with each from 1 to `most`.
fn scale(entries: &mut [Entry], words: f64, most: u64) {
    let factor = words / total(entries).max(1.0);
    for entry in entries {
        let count = entry.count.unwrap_or(0) as f64 * factor;
        entry.count = Some((count as u64).min(most).max(1));
    }
}
