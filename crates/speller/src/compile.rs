//! Turns entries into the bytes of a compiled dictionary. The same entries, in any order, give the
//! same bytes.

use std::borrow::Cow;
use std::cmp::Reverse;

use bytes::Bytes;
use spelld_index::{FileWriter, Index, Strings};
use spelld_input::Entry;
use zerocopy::IntoBytes;

use crate::dictionary::{
    DictionaryError, KEY_RECORDS, KeyRecord, SPELLING_RECORDS, SPELLING_TEXTS, SpellingRecord,
};
use crate::fold::{checked, fold};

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
        let line = entry.line;
        let text =
            match checked(&entry.word).map_err(|cause| DictionaryError::Entry { line, cause })? {
                Cow::Borrowed(same) if same.len() == entry.word.len() => entry.word,
                changed => changed.into_owned(),
            };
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

    fn spelling(&self) -> &str {
        if self.text.is_empty() {
            &self.key
        } else {
            &self.text
        }
    }

    fn record(&self, has_more: bool) -> SpellingRecord {
        let flag = |is_set, flag| if is_set { flag } else { 0 };
        SpellingRecord {
            count: self.count.into(),
            flags: flag(self.never_suggest, SpellingRecord::NEVER_SUGGEST)
                | flag(has_more, SpellingRecord::MORE),
        }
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

    let (mut keys, mut records, mut texts) = (Vec::new(), Vec::new(), Vec::new());
    for spellings in by_key {
        let offered = spellings.iter().filter(|word| !word.never_suggest);
        let share = offered.map(Word::weight).sum::<f64>() / total;
        let count_or_spellings = plain_count(spellings).unwrap_or_else(|| {
            let first = KeyRecord::LISTED + records.len() as u32;
            records.extend(
                (1..)
                    .zip(spellings)
                    .map(|(nth, word)| word.record(nth < spellings.len())),
            );
            texts.extend(spellings.iter().map(Word::spelling));
            first
        });
        keys.push(KeyRecord {
            log_frequency: (share.ln() as f32).min(0.0).into(),
            count_or_spellings: count_or_spellings.into(),
        });
    }
    file.add(KEY_RECORDS, keys.as_bytes());
    file.add(SPELLING_RECORDS, records.as_bytes());
    Strings::write(&mut file, SPELLING_TEXTS, texts)?;
    Ok(file.finish())
}

/// The count of a key that needs no spelling records.
fn plain_count(spellings: &[Word]) -> Option<u32> {
    let [only] = spellings else { return None };
    let is_plain =
        only.text.is_empty() && !only.never_suggest && only.count < KeyRecord::LISTED.into();
    is_plain.then_some(only.count as u32)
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
        // Or a marked word would be offered in another case.
        let never_suggest = spellings.iter().any(|word| word.never_suggest);
        spellings
            .iter_mut()
            .for_each(|word| word.never_suggest = never_suggest);
    }
    words
}
