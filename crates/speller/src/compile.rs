//! Turns entries into the bytes of a compiled dictionary. The same entries, in any order, give the
//! same bytes.

use std::borrow::Cow;
use std::cmp::Reverse;

use bytes::Bytes;
use spelld_index::{FileWriter, Index, Strings};
use spelld_input::{Entry, Mark};
use zerocopy::IntoBytes;

use crate::DictionaryError;
use crate::fold::{checked, fold};
use crate::language::{Casing, Language};
use crate::records::{
    KEY_RECORDS, KeyRecord, LANGUAGE, REPLACED_BY, SPELLING_RECORDS, SPELLING_TEXTS, SpellingRecord,
};

/// The count of an entry that has none.
const DEFAULT_COUNT: u64 = 1;
/// What a count of zero weighs, so that its logarithm is finite.
const UNSEEN_WEIGHT: f64 = 0.5;

struct Word {
    key: Box<str>,
    /// Empty where the spelling is the key.
    text: Box<str>,
    count: u64,
    /// Those of a [`SpellingRecord`].
    flags: u8,
    replacement: Option<Box<Replacement>>,
}

struct Replacement {
    text: Box<str>,
    line: usize,
}

impl Word {
    fn new(entry: Entry, casing: Casing) -> Result<Self, DictionaryError> {
        let entry = checked_entry(entry)?;
        let (text, line) = (entry.word, entry.line);
        let (mark, replacement) = match entry.mark {
            Mark::None => (0, None),
            Mark::NeverSuggest => (SpellingRecord::NEVER_SUGGEST, None),
            Mark::AlwaysFlag { replacement } => (SpellingRecord::FLAGGED, replacement),
        };
        let (key, text) = match fold(&text, casing) {
            key if key == text => (text, String::new()),
            key => (key.into_owned(), text),
        };
        Ok(Self {
            key: key.into(),
            text: text.into(),
            count: entry.count.unwrap_or(DEFAULT_COUNT),
            flags: mark | flag(entry.keep_case, SpellingRecord::KEEP_CASE),
            replacement: replacement.map(|text| Box::new(Replacement { text, line })),
        })
    }

    fn has(&self, flag: u8) -> bool {
        self.flags & flag != 0
    }

    fn stored_text(&self) -> Cow<'_, str> {
        match &self.replacement {
            Some(with) => format!("{}{REPLACED_BY}{}", self.spelling(), with.text).into(),
            None => self.spelling().into(),
        }
    }

    /// Takes in another row with the same spelling.
    fn absorb(&mut self, repeat: &mut Self) -> Result<(), DictionaryError> {
        self.count = self.count.saturating_add(repeat.count);
        let keeps_case = self.flags & repeat.flags & SpellingRecord::KEEP_CASE;
        self.flags = (self.flags | repeat.flags) & !SpellingRecord::KEEP_CASE | keeps_case;
        match (&self.replacement, repeat.replacement.take()) {
            (Some(one), Some(other)) if one.text != other.text => {
                let lines = [one.line.min(other.line), one.line.max(other.line)];
                return Err(DictionaryError::TwoReplacements { lines });
            }
            (None, other) => self.replacement = other,
            _ => {}
        }
        Ok(())
    }

    fn spelling(&self) -> &str {
        if self.text.is_empty() {
            &self.key
        } else {
            &self.text
        }
    }

    fn record(&self, has_more: bool) -> SpellingRecord {
        SpellingRecord {
            count: self.count.into(),
            flags: self.flags | flag(has_more, SpellingRecord::MORE),
        }
    }

    fn weight(&self) -> f64 {
        if self.has(SpellingRecord::FLAGGED) {
            return 0.0;
        }
        (self.count as f64).max(UNSEEN_WEIGHT)
    }
}

/// An entry as it is compiled: its word and any replacement are trimmed, normalised and within the
/// limits.
pub fn checked_entry(mut entry: Entry) -> Result<Entry, DictionaryError> {
    let line = entry.line;
    let at_line = |cause| DictionaryError::Entry { line, cause };
    if let Mark::AlwaysFlag {
        replacement: Some(replacement),
    } = &entry.mark
    {
        let replacement = Some(checked(replacement).map_err(at_line)?.into());
        entry.mark = Mark::AlwaysFlag { replacement };
    }
    match checked(&entry.word).map_err(at_line)? {
        Cow::Borrowed(same) if same.len() == entry.word.len() => {}
        changed => entry.word = changed.into_owned(),
    }
    Ok(entry)
}

fn flag(is_set: bool, flag: u8) -> u8 {
    if is_set { flag } else { 0 }
}

pub fn compile(entries: Vec<Entry>, language: &Language) -> Result<Bytes, DictionaryError> {
    let casing = language.casing();
    let words = entries.into_iter().map(|entry| Word::new(entry, casing));
    let words = merged(words.collect::<Result<_, _>>()?)?;
    let by_key = words.chunk_by(|a, b| a.key == b.key);
    let total = (words.iter().map(Word::weight).sum::<f64>()).max(UNSEEN_WEIGHT);

    let mut file = FileWriter::default();
    Index::write(
        &mut file,
        by_key.clone().map(|spellings| &*spellings[0].key),
    )?;

    let (mut keys, mut records, mut texts) = (Vec::new(), Vec::new(), Vec::new());
    for spellings in by_key {
        let offered = spellings
            .iter()
            .filter(|word| !word.has(SpellingRecord::NEVER_SUGGEST));
        let share = offered.map(Word::weight).sum::<f64>() / total;
        let count_or_spellings = plain_count(spellings).unwrap_or_else(|| {
            let first = KeyRecord::LISTED + records.len() as u32;
            records.extend(
                (1..)
                    .zip(spellings)
                    .map(|(nth, word)| word.record(nth < spellings.len())),
            );
            texts.extend(spellings.iter().map(Word::stored_text));
            first
        });
        keys.push(KeyRecord {
            log_frequency: (share.ln() as f32).min(0.0).into(),
            count_or_spellings: count_or_spellings.into(),
        });
    }
    file.add(KEY_RECORDS, keys.as_bytes());
    file.add(SPELLING_RECORDS, records.as_bytes());
    Strings::write(&mut file, SPELLING_TEXTS, texts.iter().map(|text| &**text))?;
    if language.is_determined() {
        file.add(LANGUAGE, language.to_string().as_bytes());
    }
    Ok(file.finish())
}

/// The count of a key that needs no spelling records.
fn plain_count(spellings: &[Word]) -> Option<u32> {
    let [only] = spellings else { return None };
    let is_plain = only.text.is_empty() && only.flags == 0 && only.count < KeyRecord::LISTED.into();
    is_plain.then_some(only.count as u32)
}

/// Sorts by key, adds up repeats, and puts each key's commonest spelling first.
fn merged(mut words: Vec<Word>) -> Result<Vec<Word>, DictionaryError> {
    words.sort_unstable_by(|a, b| (&a.key, &a.text).cmp(&(&b.key, &b.text)));
    let mut clash = None;
    words.dedup_by(|repeat, kept| {
        let is_repeat = (&repeat.key, &repeat.text) == (&kept.key, &kept.text);
        if is_repeat && let Err(error) = kept.absorb(repeat) {
            clash.get_or_insert(error);
        }
        is_repeat
    });
    for spellings in words.chunk_by_mut(|a, b| a.key == b.key) {
        spellings.sort_by_key(|word| Reverse(word.count));
        // Or a marked word would be offered in another case.
        if (spellings.iter()).any(|word| word.has(SpellingRecord::NEVER_SUGGEST)) {
            (spellings.iter_mut()).for_each(|word| word.flags |= SpellingRecord::NEVER_SUGGEST);
        }
    }
    clash.map_or(Ok(words), Err)
}
