//! The stored parts of a dictionary's compounds, and its rules for joining and breaking words.

use std::ops::Range;
use std::sync::OnceLock;

use bytes::Bytes;
use spelld_hunspell::{Part, Rules, Traits};
use spelld_index::{Column, FileReader, FileWriter, FormatError, Index, Strings, Tag};
use zerocopy::IntoBytes;
use zerocopy::little_endian::{U32, U64};

use crate::Dictionary;
use crate::fold::{fits_as_key, fits_as_word, fold};
use crate::language::Casing;

const RULES: Tag = *b"rule";
const FIRSTS: Tag = *b"pfst";
const TRAITS: Tag = *b"ptra";
const TEXTS: [Tag; 2] = [*b"ptxt", *b"poff"];

/// A part may have this many bytes more than the word that it is, such as a linking `s`.
const LONGEST_LINK: usize = 2;
/// Of a part that is no word.
const UNLISTED_LOG_FREQUENCY: f32 = -15.0;

/// A part on its way into a file.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Piece {
    key: String,
    text: String,
    traits: Traits,
}

impl Piece {
    pub fn new(text: &str, traits: Traits) -> Self {
        Self {
            key: String::new(),
            text: text.into(),
            traits,
        }
    }
}

pub struct Compounds {
    file: Bytes,
    rules: Rules,
    casing: Casing,
    /// The keys of the parts.
    index: Index,
    /// Where each key's parts start, and the last one's end.
    firsts: Column<U32>,
    traits: Column<U64>,
    texts: Strings,
    log_frequencies: OnceLock<Vec<f32>>,
}

impl Compounds {
    pub fn new(rules: &Rules, mut pieces: Vec<Piece>, casing: Casing) -> Result<Self, FormatError> {
        for piece in &mut pieces {
            piece.key = fold(&piece.text, casing).into();
        }
        pieces.sort_unstable();
        pieces.dedup();
        let by_key = pieces.chunk_by(|a, b| a.key == b.key);
        let mut firsts = vec![U32::ZERO];
        for same in by_key.clone() {
            firsts.push(firsts[firsts.len() - 1] + same.len() as u32);
        }
        let traits: Vec<U64> = pieces.iter().map(|piece| piece.traits.0.into()).collect();

        let mut file = FileWriter::default();
        file.add(RULES, rules.as_str().as_bytes());
        Index::write(&mut file, by_key.map(|same| &*same[0].key))?;
        file.add(FIRSTS, firsts.as_bytes());
        file.add(TRAITS, traits.as_bytes());
        Strings::write(&mut file, TEXTS, pieces.iter().map(|piece| &*piece.text))?;
        Self::open(file.finish(), casing)
    }

    pub fn open(file: Bytes, casing: Casing) -> Result<Self, FormatError> {
        let sections = FileReader::open_trusted(file.clone())?;
        let rules = Rules::parse(&String::from_utf8_lossy(&sections.section(RULES)?));
        let index = Index::open(&sections)?;
        let firsts = Column::<U32>::open(&sections, FIRSTS)?;
        let traits = Column::<U64>::open(&sections, TRAITS)?;
        let texts = Strings::open(&sections, TEXTS)?;
        if firsts.len() != index.keys().count() + 1
            || firsts
                .iter()
                .any(|first| first.get() as usize > traits.len())
            || texts.count() != traits.len()
        {
            return Err(FormatError::Section(FIRSTS));
        }
        Ok(Self {
            rules: rules.or(Err(FormatError::Section(RULES)))?,
            log_frequencies: OnceLock::new(),
            file,
            casing,
            index,
            firsts,
            traits,
            texts,
        })
    }

    /// Checks what a file from outside must hold to, beyond what opening it needs.
    pub fn verify(&self) -> Result<(), FormatError> {
        self.index.verify()?;
        let is_sound = self.firsts.is_sorted_by_key(|first| first.get())
            && self.index.keys().iter().all(fits_as_key)
            && self.texts.iter().all(fits_as_word);
        is_sound.then_some(()).ok_or(FormatError::Section(TEXTS[0]))
    }

    /// The same parts under the keys of another `casing`.
    pub fn refolded(&self, casing: Casing) -> Result<Self, FormatError> {
        let parts = self.texts.iter().zip(self.traits.iter());
        let pieces = parts.map(|(text, traits)| Piece::new(text, Traits(traits.get())));
        Self::new(&self.rules, pieces.collect(), casing)
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.file
    }

    pub fn warm(&self, words: &Dictionary) {
        self.index.warm();
        self.log_frequencies(words);
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub(super) fn casing(&self) -> Casing {
        self.casing
    }

    pub(super) fn index(&self) -> &Index {
        &self.index
    }

    fn numbers(&self, id: u32) -> Range<u32> {
        self.firsts[id as usize].get()..self.firsts[id as usize + 1].get()
    }

    /// All that any part with the key `id` may do.
    pub(super) fn traits(&self, id: u32) -> Traits {
        Traits(
            self.numbers(id)
                .fold(0, |all, at| all | self.traits[at as usize].get()),
        )
    }

    /// Calls `found` with each reading of `key` as a compound: its parts, and how it is written.
    pub(super) fn read(&self, key: &str, found: impl FnMut(&[Part<'_>], String)) {
        let parts_at = |start: usize| {
            let keys = self.index.prefixes(&key[start..]);
            keys.flat_map(move |(length, id)| {
                self.numbers(id).map(move |at| Part {
                    text: self.texts.get(at),
                    traits: Traits(self.traits[at as usize].get()),
                    length,
                    id,
                })
            })
        };
        self.rules.compounds(key, parts_at, found);
    }

    /// How `key` is written, if it is a compound that may be suggested and has only one spelling.
    pub(super) fn listable(&self, key: &str) -> Option<String> {
        let (mut spellings, mut is_plain) = (Vec::new(), !self.rules.distrusts_near_compounds());
        self.read(key, |parts, spelling| {
            is_plain &= may_suggest(parts);
            spellings.push(spelling);
        });
        spellings.dedup();
        spellings.pop().filter(|_| is_plain && spellings.is_empty())
    }

    /// For each key of a part, the log frequency of the one of `words` that it is.
    pub(super) fn log_frequencies(&self, words: &Dictionary) -> &[f32] {
        self.log_frequencies.get_or_init(|| {
            let of_part = |key: &str| {
                let key = key.trim_matches('-');
                let starts = words.index().prefixes(key);
                let alike = starts.filter(|(end, _)| end + LONGEST_LINK >= key.len());
                let found = alike.filter_map(|(_, id)| words.log_frequency(id)).last();
                found.unwrap_or(UNLISTED_LOG_FREQUENCY)
            };
            self.index.keys().iter().map(of_part).collect()
        })
    }
}

pub fn may_suggest(parts: &[Part<'_>]) -> bool {
    !parts.iter().any(|part| part.traits.has(Traits::NO_SUGGEST))
}
