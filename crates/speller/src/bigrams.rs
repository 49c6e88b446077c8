//! How likely a word is after another.
//!
//! `P(b | a) = seen(a, b) + unseen(a) · P(b)`. Where the count of `a` is given, `unseen(a)` is the
//! share of it that no pair accounts for; otherwise it is Witten and Bell's estimate (1991). `P(b)`
//! is the dictionary's own, and words are found by hash, so the counts need not share the
//! dictionary's scale or its words.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use bytes::Bytes;
use spelld_index::{FileReader, FileWriter, FormatError, Tag};
use spelld_input::Entry;

use crate::DictionaryError;
use crate::Language;
use crate::fold::key_of;
use crate::hashed::{HashedTable, hash_key, mix};

const TABLE: Tag = *b"tabl";
/// A share is stored as its negated logarithm, in these steps.
const STEPS_PER_NAT: f32 = 12.0;
/// A list of large counts has left out its rare pairs, so at least this share is kept for them.
const LEAST_UNSEEN: f64 = 0.05;
/// In place of a second word, the key of `unseen(a)`.
const UNSEEN: u64 = 0;

/// A bigram model, read in place from its compiled bytes.
pub struct Bigrams {
    file: Bytes,
    shares: HashedTable<1>,
}

/// What follows one word.
#[derive(Default)]
struct Followers {
    total: f64,
    distinct: f64,
    least: Option<u64>,
    /// The count of the word itself.
    given: Option<u64>,
}

impl Followers {
    fn unseen(&self) -> f64 {
        match self.given {
            // Rounding may leave nothing, yet each follower was once new, and as rare as the rarest.
            Some(given) => {
                (given as f64 - self.total).max(self.distinct * self.least.unwrap_or(1) as f64)
            }
            None => self.distinct.max(LEAST_UNSEEN * self.total),
        }
    }
}

impl Bigrams {
    /// Loads a word list whose entries are pairs of words, or single words for their totals.
    pub fn load(path: &Path, language: &Language) -> Result<Self, DictionaryError> {
        DictionaryError::reading(path, |bytes| {
            Self::from_entries(&spelld_input::read_word_list(&bytes)?, language)
        })
    }

    /// Compiles pairs of words in any order. The counts of repeats add up.
    pub fn from_entries(entries: &[Entry], language: &Language) -> Result<Self, DictionaryError> {
        let mut counts = HashMap::<(u64, u64), u64>::new();
        let mut totals = HashMap::<u64, u64>::new();
        for entry in entries {
            let folded = key_of(&entry.word, language.casing());
            let count = match folded.split_whitespace().map(hash_key).collect::<Vec<_>>()[..] {
                [first, second] => counts.entry((first, second)).or_default(),
                [word] => totals.entry(word).or_default(),
                _ => return Err(DictionaryError::NotBigram { line: entry.line }),
            };
            *count = count.saturating_add(entry.count.unwrap_or(1).max(1));
        }
        if let (true, Some(entry)) = (counts.is_empty(), entries.first()) {
            return Err(DictionaryError::NotBigram { line: entry.line });
        }
        let mut counts: Vec<_> = counts.into_iter().collect();
        counts.sort_unstable_by_key(|&(pair, count)| (Reverse(count), pair));

        let mut after = BTreeMap::<u64, Followers>::new();
        for &((first, _), count) in &counts {
            let followers = after.entry(first).or_default();
            followers.total += count as f64;
            followers.distinct += 1.0;
            followers.least = Some(count);
            followers.given = totals.get(&first).copied();
        }
        let entry = |first, second, count: f64| {
            let share = count / (after[&first].total + after[&first].unseen());
            (
                mix(first, second),
                [(-share.ln() as f32 * STEPS_PER_NAT).round() as u8],
            )
        };
        let unseen = after
            .iter()
            .map(|(&first, followers)| entry(first, UNSEEN, followers.unseen()));
        let seen = counts
            .iter()
            .map(|&((first, second), count)| entry(first, second, count as f64));

        let mut file = FileWriter::default();
        file.add(
            TABLE,
            &HashedTable::bytes_of(unseen.chain(seen).collect::<Vec<_>>().into_iter()),
        );
        Ok(Self::open(file.finish())?)
    }

    pub(crate) fn open(file: Bytes) -> Result<Self, FormatError> {
        let shares = HashedTable::open(&FileReader::open_trusted(file.clone())?, TABLE)?;
        Ok(Self { file, shares })
    }

    pub(crate) fn as_bytes(&self) -> &[u8] {
        &self.file
    }

    /// The pointwise mutual information of two keys: the logarithm of how many times likelier
    /// `second` is after `first` than anywhere, where its log frequency is `log_frequency`.
    pub fn affinity(&self, first: &str, second: &str, log_frequency: f32) -> f32 {
        let first = hash_key(first);
        let log_share = |second| {
            self.shares
                .get(mix(first, second))
                .map(|[steps]| -f32::from(steps) / STEPS_PER_NAT)
        };
        let Some(unseen) = log_share(UNSEEN) else {
            return 0.0;
        };
        log_share(hash_key(second)).map_or(unseen, |seen| {
            ((seen - log_frequency).exp() + unseen.exp()).ln()
        })
    }
}
