//! A compiled dictionary: folded keys, and under each its spellings and frequency.

mod sections;
mod verify;

use std::borrow::Cow;
use std::iter::successors;
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, LazyLock, OnceLock};

use bytes::Bytes;
use spelld_index::{Column, FileReader, FormatError, Index, Strings};
use spelld_input::{Entry, Mark};

use self::sections::{BIGRAMS, COMPOUNDS, GUESSED, MODEL, RARE, SOUNDS};
use crate::hunspell::Compounds;
use crate::language::Language;
use crate::peaks::Peaks;
use crate::records::{
    KEY_RECORDS, KeyRecord, LANGUAGE, REPLACED_BY, SPELLING_RECORDS, SPELLING_TEXTS, SpellingRecord,
};
use crate::traits::Traits;
use crate::typo::{Model, SoundIndex};
use crate::{Bigrams, DictionaryError, Flagged, RareWords, Spelling, compile, fold};

static NEUTRAL_MODEL: LazyLock<Model> = LazyLock::new(Model::neutral);

/// Words with their frequencies, ready to search. It is read in place from its compiled bytes.
pub struct Dictionary {
    file: Bytes,
    index: Index,
    keys: Column<KeyRecord>,
    spellings: Column<SpellingRecord>,
    texts: Strings,
    compounds: Option<Box<Compounds>>,
    bigrams: Option<Bigrams>,
    rare: Option<RareWords>,
    model: Option<Model>,
    language: Language,
    words: usize,
    flagged_entries: usize,
    has_guessed_counts: bool,
    /// Stored in a built file, and otherwise derived when first needed.
    sounds: OnceLock<SoundIndex>,
    peaks: OnceLock<Peaks>,
    traits: OnceLock<Traits>,
    has_phrases: OnceLock<bool>,
    words_of_phrases: OnceLock<Option<Arc<Dictionary>>>,
}

impl Dictionary {
    /// Opens a file that is part of the program.
    pub(crate) fn embedded(file: &'static [u8]) -> Self {
        Self::open(file.into(), FileReader::open_trusted).expect("a test opens this file")
    }

    /// Loads a word list, a compiled file, or a Hunspell `.dic` with the `.aff` beside it.
    pub fn load(path: &Path) -> Result<Self, DictionaryError> {
        let is_bare = path.file_stem() == Some(path.as_os_str());
        if is_bare && matches!(path.try_exists(), Ok(false)) {
            return Err(DictionaryError::UnknownName.in_file(path));
        }
        if Self::is_hunspell(path) {
            return Self::load_hunspell(path, None, None);
        }
        Self::load_alone(path)
    }

    /// Takes the content of a word list or of a compiled file.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, DictionaryError> {
        if spelld_index::is_compiled(&bytes) {
            return Ok(Self::open(bytes.into(), FileReader::open)?.verified()?);
        }
        let entries = spelld_input::read_word_list(&bytes)?;
        drop(bytes);
        Self::from_entries(entries)
    }

    /// Compiles entries in any order. The counts of repeated ones add up.
    pub fn from_entries(entries: Vec<Entry>) -> Result<Self, DictionaryError> {
        Self::from_entries_in(entries, &Language::default())
    }

    /// As [`Dictionary::from_entries`], with the letter cases of `language`.
    pub fn from_entries_in(
        entries: Vec<Entry>,
        language: &Language,
    ) -> Result<Self, DictionaryError> {
        let file = compile::compile(entries, language)?;
        Ok(Self::open(file, FileReader::open_trusted)?)
    }

    fn open(
        file: Bytes,
        read: fn(Bytes) -> Result<FileReader, FormatError>,
    ) -> Result<Self, FormatError> {
        let sections = read(file.clone())?;
        let index = Index::open(&sections)?;
        let keys = Column::<KeyRecord>::open(&sections, KEY_RECORDS)?;
        let spellings = Column::<SpellingRecord>::open(&sections, SPELLING_RECORDS)?;
        let texts = Strings::open(&sections, SPELLING_TEXTS)?;
        let optional = |tag| sections.section(tag).ok();
        let sounds = optional(SOUNDS)
            .map(|file| SoundIndex::open(file, keys.len()))
            .transpose()?;
        let language = optional(LANGUAGE).map(|tag| String::from_utf8_lossy(&tag).parse());
        let language = language
            .transpose()
            .map_err(|_| FormatError::Section(LANGUAGE))?;
        let language: Language = language.unwrap_or_default();
        let compounds = optional(COMPOUNDS).map(|file| Compounds::open(file, language.casing()));
        let having = |flag| spellings.iter().filter(|record| record.has(flag)).count();
        let flagged = having(SpellingRecord::FLAGGED);
        Ok(Self {
            compounds: compounds.transpose()?.map(Box::new),
            language,
            words: (keys.len() + having(SpellingRecord::MORE)).saturating_sub(flagged),
            flagged_entries: flagged,
            has_guessed_counts: optional(GUESSED).is_some(),
            traits: OnceLock::new(),
            has_phrases: OnceLock::new(),
            words_of_phrases: OnceLock::new(),
            bigrams: optional(BIGRAMS).map(Bigrams::open).transpose()?,
            rare: optional(RARE).map(RareWords::open).transpose()?,
            model: optional(MODEL).map(Model::open_trusted).transpose()?,
            sounds: sounds.map_or_else(OnceLock::new, OnceLock::from),
            peaks: OnceLock::new(),
            file,
            index,
            keys,
            spellings,
            texts,
        })
    }

    /// The trained error model, or else the language-neutral one.
    pub fn model(&self) -> &Model {
        self.model.as_ref().unwrap_or_else(|| &NEUTRAL_MODEL)
    }

    /// Whether it has a trained error model.
    pub fn has_model(&self) -> bool {
        self.model.is_some()
    }

    /// Whether it stands for a whole language, as Hunspell files do, unlike a list of products.
    pub fn is_of_a_language(&self) -> bool {
        self.language.is_determined() || self.compounds.is_some()
    }

    /// Whether its counts are guesses, as for Hunspell files that came with no frequencies.
    pub fn has_guessed_counts(&self) -> bool {
        self.has_guessed_counts
    }

    /// Its language, which may be undetermined.
    pub fn language(&self) -> &Language {
        &self.language
    }

    pub(crate) fn traits(&self) -> &Traits {
        self.traits.get_or_init(|| Traits::of(self))
    }

    pub(crate) fn flags_phrases(&self) -> bool {
        self.flagged_entries > 0 && self.traits().flags_phrases()
    }

    /// The words that its phrases are made of, if it has any.
    pub(crate) fn words_of_phrases(&self) -> Option<&Arc<Self>> {
        let make = || self.has_phrases().then(|| crate::phrases::words_of(self))?;
        self.words_of_phrases.get_or_init(make).as_ref()
    }

    /// Whether any key has a space in it.
    pub(crate) fn has_phrases(&self) -> bool {
        *(self.has_phrases).get_or_init(|| self.index.keys().text().contains(' '))
    }

    /// What it accepts beyond its entries, if it comes from Hunspell files.
    pub(crate) fn compounds(&self) -> Option<&Compounds> {
        self.compounds.as_deref()
    }

    /// Which words follow which, if the dictionary says.
    pub fn bigrams(&self) -> Option<&Bigrams> {
        self.bigrams.as_ref()
    }

    /// The words that a fix leaves alone, if the dictionary lists any.
    pub fn rare_words(&self) -> Option<&RareWords> {
        self.rare.as_ref()
    }

    pub(crate) fn sounds(&self) -> &SoundIndex {
        self.sounds.get_or_init(|| SoundIndex::of(self))
    }

    fn peaks(&self) -> &Peaks {
        self.peaks.get_or_init(|| Peaks::new(&self.keys))
    }

    /// The keys in `ranges` that may be suggested, commonest first and then in order.
    pub fn commonest(&self, ranges: Vec<Range<u32>>) -> impl Iterator<Item = u32> {
        self.peaks().descending(&self.keys, ranges)
    }

    /// The compiled file.
    pub fn as_bytes(&self) -> &[u8] {
        &self.file
    }

    /// How many entries it accepts, each spelling counting once.
    pub fn words(&self) -> usize {
        self.words
    }

    /// How many spellings it always flags.
    pub fn flagged_entries(&self) -> usize {
        self.flagged_entries
    }

    /// Builds the search tables now, instead of during the first searches.
    pub fn warm(&self) {
        self.index.warm();
        self.sounds().warm();
        self.index.warm_starts();
        self.peaks();
        if let Some(compounds) = &self.compounds {
            compounds.warm(self);
        }
    }

    /// A word in one case and one normal form, as search compares it.
    pub fn fold<'a>(&self, word: &'a str) -> Cow<'a, str> {
        fold::key_of(word, self.language.casing())
    }

    /// The folded keys.
    pub fn index(&self) -> &Index {
        &self.index
    }

    /// The accepted spellings of the key `id`, commonest first.
    #[inline(always)]
    pub fn spellings(&self, id: u32) -> impl Iterator<Item = Spelling<'_>> + Clone {
        let key = &self.keys[id as usize];
        let plain = key.first_listed().is_none().then(|| Spelling {
            text: self.index.keys().get(id),
            count: key.count_or_spellings.get().into(),
            never_suggest: false,
            keep_case: false,
        });
        let listed = self.listed(id);
        let accepted = listed.filter(|(record, _)| !record.has(SpellingRecord::FLAGGED));
        plain
            .into_iter()
            .chain(accepted.map(|(record, at)| Spelling {
                text: self.texts.get(at),
                count: record.count.get(),
                never_suggest: record.has(SpellingRecord::NEVER_SUGGEST),
                keep_case: record.has(SpellingRecord::KEEP_CASE),
            }))
    }

    /// The spellings of the key `id` that are always wrong.
    #[inline(always)]
    pub fn flagged(&self, id: u32) -> impl Iterator<Item = Flagged<'_>> {
        let flagged = (self.listed(id)).filter(|(record, _)| record.has(SpellingRecord::FLAGGED));
        flagged.map(|(_, at)| {
            let stored = self.texts.get(at);
            let parts = stored.split_once(REPLACED_BY);
            Flagged {
                text: parts.map_or(stored, |(text, _)| text),
                replacement: parts.map(|(_, replacement)| replacement),
            }
        })
    }

    /// The spelling records of the key `id`, with their numbers.
    #[inline(always)]
    fn listed(&self, id: u32) -> impl Iterator<Item = (&SpellingRecord, u32)> + Clone {
        let record = |at: u32| (&self.spellings[at as usize], at);
        let first = self.keys[id as usize].first_listed().map(record);
        successors(first, move |&(last, at)| {
            last.has(SpellingRecord::MORE).then(|| record(at + 1))
        })
    }

    /// The keys that have a spelling which is never suggested or always flagged.
    pub(crate) fn marked_keys(&self) -> impl Iterator<Item = u32> {
        const MARKS: u8 = SpellingRecord::NEVER_SUGGEST | SpellingRecord::FLAGGED;
        (0..self.keys.len() as u32).filter(|&id| self.listed(id).any(|(it, _)| it.has(MARKS)))
    }

    /// Every entry, in the order of the keys.
    pub fn entries(&self) -> Vec<Entry> {
        let accepted = |spelling: Spelling<'_>| Entry {
            count: Some(spelling.count),
            mark: if spelling.never_suggest {
                Mark::NeverSuggest
            } else {
                Mark::None
            },
            keep_case: spelling.keep_case,
            ..Entry::new(spelling.text)
        };
        let flagged = |entry: Flagged<'_>| Entry {
            mark: Mark::AlwaysFlag {
                replacement: entry.replacement.map(Into::into),
            },
            ..Entry::new(entry.text)
        };
        (0..self.keys.len() as u32)
            .flat_map(|id| (self.spellings(id).map(accepted)).chain(self.flagged(id).map(flagged)))
            .collect()
    }

    /// Brings the text and frequency of the keys `ids` into the cache.
    #[inline]
    pub(crate) fn fetch(&self, ids: impl Iterator<Item = u32> + Clone) {
        self.keys.fetch(ids.clone());
        self.index.keys().fetch(ids);
    }

    /// The logarithm of the key's share of all counts, or `None` if it is never suggested.
    #[inline]
    pub fn log_frequency(&self, id: u32) -> Option<f32> {
        Some(self.keys[id as usize].log_frequency.get()).filter(|log| log.is_finite())
    }
}
