//! Turns entries into the bytes of a compiled dictionary. The same entries, in any order, give the
//! same bytes.

use std::borrow::Cow;
use std::cmp::Reverse;

use bytes::Bytes;
use spelld_index::{FileWriter, Index, Strings};
use spelld_input::Entry;
use zerocopy::IntoBytes;

use crate::MAX_WORD_CHARS;
use crate::dictionary::{
    DictionaryError, KEY_RECORDS, KeyRecord, SPELLING_RECORDS, SPELLING_TEXTS, SpellingRecord,
};
use crate::fold::{fold, normalize};

/// The count of an entry that has none.
const DEFAULT_COUNT: u64 = 1;
/// What a count of zero weighs, so that its logarithm is finite.
const UNSEEN_WEIGHT: f64 = 0.5;

struct Word {
    key: Box<str>,
    /// Empty where the spelling is the key.
    text: Box<str>,
    count: u64,
    never_suggest: bool,
}

impl Word {
    fn new(entry: Entry) -> Result<Self, DictionaryError> {
        let text = match normalize(&entry.word) {
            Cow::Owned(normalized) => normalized,
            Cow::Borrowed(_) => entry.word,
        };
        let chars = text.chars().count();
        if !(1..=MAX_WORD_CHARS).contains(&chars) {
            return Err(DictionaryError::EntryLength {
                line: entry.line,
                chars,
            });
        }
        let (key, text) = match fold(&text) {
            key if key == text => (text, String::new()),
            key => (key.into_owned(), text),
        };
        let count = entry.count.unwrap_or(DEFAULT_COUNT);
        Ok(Self {
            key: key.into(),
            text: text.into(),
            count,
            never_suggest: entry.never_suggest,
        })
    }

    fn weight(&self) -> f64 {
        (self.count as f64).max(UNSEEN_WEIGHT)
    }
}

pub fn compile(entries: Vec<Entry>) -> Result<Bytes, DictionaryError> {
    let words = merged(
        entries
            .into_iter()
            .map(Word::new)
            .collect::<Result<_, _>>()?,
    );
    let by_key = words.chunk_by(|a, b| a.key == b.key);
    let total: f64 = words.iter().map(Word::weight).sum();

    let mut file = FileWriter::default();
    Index::write(
        &mut file,
        by_key.clone().map(|spellings| &*spellings[0].key),
    )?;

    let mut first_spelling = 0;
    let key_record = |spellings: &[Word]| {
        let offered: f64 = spellings
            .iter()
            .filter(|word| !word.never_suggest)
            .map(Word::weight)
            .sum();
        let log_frequency = ((offered / total).ln() as f32).min(0.0).into();
        let record = KeyRecord {
            log_frequency,
            first_spelling: first_spelling.into(),
        };
        first_spelling += spellings.len() as u32;
        record
    };
    file.add(
        KEY_RECORDS,
        by_key.map(key_record).collect::<Vec<_>>().as_bytes(),
    );

    let spelling_record = |word: &Word| SpellingRecord {
        count: word.count.into(),
        flags: if word.never_suggest {
            SpellingRecord::NEVER_SUGGEST
        } else {
            0
        },
    };
    file.add(
        SPELLING_RECORDS,
        words
            .iter()
            .map(spelling_record)
            .collect::<Vec<_>>()
            .as_bytes(),
    );
    Strings::write(
        &mut file,
        SPELLING_TEXTS,
        words.iter().map(|word| &*word.text),
    )?;
    Ok(file.finish())
}

/// Sorts by key, adds up repeats, and puts each key's commonest spelling first.
fn merged(mut words: Vec<Word>) -> Vec<Word> {
    words.sort_unstable_by(|a, b| (&a.key, &a.text).cmp(&(&b.key, &b.text)));
    words.dedup_by(|repeat, kept| {
        let is_repeat = (&repeat.key, &repeat.text) == (&kept.key, &kept.text);
        if is_repeat {
            kept.count = kept.count.saturating_add(repeat.count);
            kept.never_suggest |= repeat.never_suggest;
        }
        is_repeat
    });
    for spellings in words.chunk_by_mut(|a, b| a.key == b.key) {
        spellings.sort_by_key(|word| Reverse(word.count));
    }
    words
}
