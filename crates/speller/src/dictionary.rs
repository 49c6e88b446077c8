//! A compiled dictionary: folded keys, and under each its spellings and frequency.

use std::borrow::Cow;
use std::iter::successors;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use bytes::Bytes;
use spelld_index::{Column, FileReader, FileWriter, FormatError, Index, Strings, Tag};
use spelld_input::{Entry, InputError};
use zerocopy::little_endian::{F32, U32, U64};
use zerocopy::{FromBytes, Immutable, IntoBytes, Unaligned};

use crate::peaks::Peaks;
use crate::typo::{Model, SoundIndex};
use crate::{Bigrams, LengthError, RareWords, compile, fold};

pub const KEY_RECORDS: Tag = *b"krec";
pub const SPELLING_RECORDS: Tag = *b"srec";
pub const SPELLING_TEXTS: [Tag; 2] = [*b"stxt", *b"soff"];
/// Optional sections, in the order in which they follow the others.
const BIGRAMS: Tag = *b"bgrm";
const RARE: Tag = *b"rare";
const MODEL: Tag = *b"modl";
const SOUNDS: Tag = *b"snds";

static ENGLISH: &[u8] = include_bytes!("../dictionaries/en/en.spelld");

/// Why a dictionary could not be made or loaded.
#[derive(Debug, thiserror::Error)]
pub enum DictionaryError {
    /// One of the others, in a file.
    #[error("{}: {cause}", path.display())]
    InFile {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: Box<DictionaryError>,
    },
    /// The file cannot be read.
    #[error(transparent)]
    Read(#[from] std::io::Error),
    /// The word list is malformed or empty.
    #[error(transparent)]
    WordList(#[from] InputError),
    /// The compiled file is damaged, or from a later release.
    #[error(transparent)]
    Format(#[from] FormatError),
    /// The file is something else.
    #[error("not a model that `spelld train` wrote")]
    NotModel,
    /// An entry in a list of bigrams is not two words.
    #[error("line {line}: a bigram is two words")]
    NotBigram {
        /// The entry's line.
        line: usize,
    },
    /// A word given with a request is empty or too long.
    #[error(transparent)]
    ExtraWord(#[from] LengthError),
    /// An entry is empty or too long.
    #[error("line {line}: {cause}")]
    Entry {
        /// The entry's line.
        line: usize,
        /// What is wrong with it.
        cause: LengthError,
    },
}

impl DictionaryError {
    /// Reads the file at `path` and gives its bytes to `parse`. Any error names the path.
    pub(crate) fn reading<T>(
        path: &Path,
        parse: impl FnOnce(Vec<u8>) -> Result<T, Self>,
    ) -> Result<T, Self> {
        // Read, not mapped: a mapped file that is overwritten kills the process.
        let parsed = std::fs::read(path).map_err(Into::into).and_then(parse);
        parsed.map_err(|cause| Self::InFile {
            path: path.into(),
            cause: cause.into(),
        })
    }
}

/// What ranking needs of a key, kept together so that a candidate costs one cache miss.
#[derive(FromBytes, IntoBytes, Immutable, Unaligned)]
#[repr(C)]
pub struct KeyRecord {
    /// Of the spellings that may be suggested; minus infinity if there is none.
    pub log_frequency: F32,
    /// Most keys are their own and only spelling, and this is its count. For the rest it is
    /// [`KeyRecord::LISTED`] plus the number of their first spelling record.
    pub count_or_spellings: U32,
}

impl KeyRecord {
    pub const LISTED: u32 = 1 << 31;

    fn first_listed(&self) -> Option<u32> {
        self.count_or_spellings.get().checked_sub(Self::LISTED)
    }
}

#[derive(FromBytes, IntoBytes, Immutable, Unaligned)]
#[repr(C)]
pub struct SpellingRecord {
    pub count: U64,
    pub flags: u8,
}

impl SpellingRecord {
    pub const NEVER_SUGGEST: u8 = 1;
    /// The next record is another spelling of the same key.
    pub const MORE: u8 = 2;
}

/// One way to write a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spelling<'a> {
    /// In its proper case, normalised.
    pub text: &'a str,
    /// How often it was counted.
    pub count: u64,
    /// Accepted when typed, but never offered.
    pub never_suggest: bool,
}

/// Words with their frequencies, ready to search. It is read in place from its compiled bytes.
pub struct Dictionary {
    file: Bytes,
    index: Index,
    keys: Column<KeyRecord>,
    spellings: Column<SpellingRecord>,
    texts: Strings,
    bigrams: Option<Bigrams>,
    rare: Option<RareWords>,
    model: Model,
    /// Stored in a built file, and otherwise derived when first needed.
    sounds: OnceLock<SoundIndex>,
    peaks: OnceLock<Peaks>,
}

impl Dictionary {
    /// The built-in English dictionary, with American and British spellings.
    pub fn english() -> Self {
        Self::open(ENGLISH.into(), FileReader::open_trusted).expect("a test opens this file")
    }

    /// Loads a word list or a compiled file.
    pub fn load(path: &Path) -> Result<Self, DictionaryError> {
        DictionaryError::reading(path, Self::from_bytes)
    }

    /// Takes the content of a word list or of a compiled file.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, DictionaryError> {
        if spelld_index::is_compiled(&bytes) {
            return Ok(Self::open(bytes.into(), FileReader::open)?);
        }
        let entries = spelld_input::read_word_list(&bytes)?;
        drop(bytes);
        Self::from_entries(entries)
    }

    /// Compiles entries in any order. The counts of repeated ones add up.
    pub fn from_entries(entries: Vec<Entry>) -> Result<Self, DictionaryError> {
        Ok(Self::open(
            compile::compile(entries)?,
            FileReader::open_trusted,
        )?)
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
        let runs_over = spellings
            .last()
            .is_some_and(|last| last.flags & SpellingRecord::MORE != 0);
        if texts.count() != spellings.len() || runs_over {
            return Err(FormatError::Section(SPELLING_RECORDS));
        }
        let is_sound = |key: &KeyRecord| {
            key.first_listed()
                .is_none_or(|first| (first as usize) < spellings.len())
                && key.log_frequency.get() <= 0.0
        };
        if keys.len() != index.keys().count() || !keys.iter().all(is_sound) {
            return Err(FormatError::Section(KEY_RECORDS));
        }
        let optional = |tag| sections.section(tag).ok();
        let sounds = optional(SOUNDS)
            .map(|file| SoundIndex::open(file, keys.len()))
            .transpose()?;
        Ok(Self {
            bigrams: optional(BIGRAMS).map(Bigrams::open).transpose()?,
            rare: optional(RARE).map(RareWords::open).transpose()?,
            model: optional(MODEL).map_or_else(|| Ok(Model::neutral()), Model::open_trusted)?,
            sounds: sounds.map_or_else(OnceLock::new, OnceLock::from),
            peaks: OnceLock::new(),
            file,
            index,
            keys,
            spellings,
            texts,
        })
    }

    /// The same words with this error model, which the `typo` metric ranks by.
    pub fn with_model(&self, model: &Model) -> Self {
        self.with_sections(&[(MODEL, model.as_bytes())])
    }

    /// The same words with their index by sound stored, so that a file of them need not derive it.
    pub fn with_sounds(&self) -> Self {
        self.with_sections(&[(SOUNDS, self.sounds().as_bytes())])
    }

    /// The same words with these bigrams, which say what words follow each other.
    pub fn with_bigrams(&self, bigrams: &Bigrams) -> Self {
        self.with_sections(&[(BIGRAMS, bigrams.as_bytes())])
    }

    /// The same words, and these rare ones, which a fix leaves alone.
    pub fn with_rare_words(&self, rare: &RareWords) -> Self {
        self.with_sections(&[(RARE, rare.as_bytes())])
    }

    fn with_sections(&self, new: &[(Tag, &[u8])]) -> Self {
        let rebuilt = FileReader::open_trusted(self.file.clone()).and_then(|old| {
            let kept = old
                .sections()
                .filter(|(tag, _)| new.iter().all(|(other, _)| other != tag));
            let mut sections: Vec<_> = kept.chain(new.iter().copied()).collect();
            sections.sort_by_key(|(tag, _)| {
                [BIGRAMS, RARE, MODEL, SOUNDS]
                    .iter()
                    .position(|other| other == tag)
            });
            let mut file = FileWriter::default();
            sections
                .into_iter()
                .for_each(|(tag, content)| file.add(tag, content));
            Self::open(file.finish(), FileReader::open_trusted)
        });
        rebuilt.expect("each section has been opened before")
    }

    /// The trained error model, or else the language-neutral one.
    pub fn model(&self) -> &Model {
        &self.model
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
    pub(crate) fn commonest(&self, ranges: Vec<Range<u32>>) -> impl Iterator<Item = u32> {
        self.peaks().descending(&self.keys, ranges)
    }

    /// The compiled file.
    pub fn as_bytes(&self) -> &[u8] {
        &self.file
    }

    /// How many entries it has, each spelling counting once.
    pub fn words(&self) -> usize {
        let further = self
            .spellings
            .iter()
            .filter(|record| record.flags & SpellingRecord::MORE != 0);
        self.keys.len() + further.count()
    }

    /// Builds the search tables now, instead of during the first searches.
    pub fn warm(&self) {
        self.index.warm();
        self.sounds().warm();
        self.index.warm_starts();
        self.peaks();
    }

    /// A word in one case and one normal form, as search compares it.
    pub fn fold<'a>(&self, word: &'a str) -> Cow<'a, str> {
        fold::key_of(word)
    }

    /// The folded keys.
    pub fn index(&self) -> &Index {
        &self.index
    }

    /// The spellings of the key `id`, commonest first.
    pub fn spellings(&self, id: u32) -> impl Iterator<Item = Spelling<'_>> + Clone {
        let key = &self.keys[id as usize];
        let plain = key.first_listed().is_none().then(|| Spelling {
            text: self.index.keys().get(id),
            count: key.count_or_spellings.get().into(),
            never_suggest: false,
        });
        let has = |at: u32, flag| self.spellings[at as usize].flags & flag != 0;
        let listed = successors(key.first_listed(), move |&at| {
            has(at, SpellingRecord::MORE).then_some(at + 1)
        });
        plain.into_iter().chain(listed.map(move |at| Spelling {
            text: self.texts.get(at),
            count: self.spellings[at as usize].count.get(),
            never_suggest: has(at, SpellingRecord::NEVER_SUGGEST),
        }))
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
