//! The words of programmers, which no dictionary of a language has.
//!
//! In Markdown, a listed term of the trade is no finding. In code, neither is a keyword or a usual
//! abbreviation, nor a short word outside a sentence. Neither is what looks coined: words run together
//! (`getfilename`), capitals (`WSGI`) or consonants (`rxqsz`). That would also pass `writting` and
//! `LENGHT`, so it holds only for what is near no entry or term.

use std::cell::RefCell;
use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};
use spelld_speller::{Case, Dictionary, JOINERS, Settings, Speller};

use crate::caution::has_function_word;
use crate::tokens::{Format, Gap, Kind, Token, is_all_consonants, owner};

type Terms = LazyLock<FxHashSet<&'static str>>;

static TERMS: Terms = LazyLock::new(|| read(include_str!("../terms/terms.txt")));
static IDENTIFIERS: Terms = LazyLock::new(|| read(include_str!("../terms/identifiers.txt")));

/// The terms as a dictionary, to search for those near a word.
static TERM_SPELLER: LazyLock<Speller> = LazyLock::new(|| {
    let list = Vec::from_iter(TERMS.iter().copied()).join("\n");
    let terms = Dictionary::from_bytes(list.into()).expect("the terms make a word list");
    Speller::typo(terms, Settings::default())
});

/// Most shorter strings are some abbreviation.
const SHORTEST_WORD: usize = 4;
const SHORTEST_PIECE: usize = 3;
const MOST_PIECES: usize = 3;
/// What may start or end a compound, though it is too short for a piece or is no word.
const HEADS: [&str; 9] = ["as", "de", "in", "is", "no", "on", "re", "to", "un"];
const TAILS: [&str; 8] = ["at", "er", "id", "in", "of", "s", "to", "up"];
/// From this length, a word two edits from an entry is more often a slip than a compound.
const LONG_WORD: usize = 9;

fn read(list: &'static str) -> FxHashSet<&'static str> {
    let lines = list.lines().filter(|line| !line.starts_with('#'));
    lines.flat_map(str::split_whitespace).collect()
}

pub struct Jargon<'a> {
    speller: &'a Speller,
    text: &'a str,
    format: Format,
    /// Whether each word met so far is near an entry, which takes a search to tell.
    nearness: RefCell<FxHashMap<String, bool>>,
}

impl<'a> Jargon<'a> {
    pub fn new(speller: &'a Speller, text: &'a str, format: Format) -> Self {
        Self {
            speller,
            text,
            format,
            nearness: RefCell::default(),
        }
    }

    /// Whether the token at `at`, which is no entry, is a programmer's word.
    pub fn includes(&self, sentence: &[Token], at: usize) -> bool {
        let typed = &self.text[sentence[at].span.clone()];
        if !matches!(self.format, Format::Markdown | Format::Code) || self.speller.flags(typed) {
            return false;
        }
        let lower = typed.to_lowercase();
        let word = owner(&lower).unwrap_or(&lower);
        if self.is_listed(word) {
            return true;
        }
        // The rules below are for names in programs, which are seldom anything but ASCII.
        if self.format != Format::Code || !word.is_ascii() {
            return false;
        }
        let is_capitals = Case::of(typed) == Case::Upper;
        if word.len() < SHORTEST_WORD {
            let is_in_sentence = (sentence.get(at + 1))
                .is_some_and(|next| next.gap == Gap::Space && next.kind == Kind::Word);
            return is_capitals || !is_in_sentence && !self.is_swap(word);
        }
        let looks_coined = is_capitals || is_all_consonants(word) || self.is_compound(word);
        looks_coined && !self.is_near_an_entry(word)
    }

    fn is_listed(&self, word: &str) -> bool {
        let has = |word| {
            TERMS.contains(word) || self.format == Format::Code && IDENTIFIERS.contains(word)
        };
        // The dictionary has the plurals of its own words: `selfs` is none.
        let has_plural = |stem| has(stem) && !self.speller.knows(stem);
        has(word) || word.strip_suffix('s').is_some_and(has_plural)
    }

    /// Whether it is one of the commonest words with two letters swapped, as `teh` is.
    fn is_swap(&self, word: &str) -> bool {
        (1..word.len()).any(|at| {
            let swapped = [
                &word[..at - 1],
                &word[at..=at],
                &word[at - 1..at],
                &word[at + 1..],
            ];
            has_function_word(self.speller, [&*swapped.concat()].into_iter())
        })
    }

    fn is_compound(&self, word: &str) -> bool {
        let mut rests = HEADS.iter().filter_map(|head| word.strip_prefix(head));
        self.splits(word, MOST_PIECES) || rests.any(|rest| self.splits(rest, MOST_PIECES - 1))
    }

    /// Whether `word` is at most this many `pieces`, each an entry or a term, and perhaps a tail.
    fn splits(&self, word: &str, pieces: usize) -> bool {
        pieces > 0
            && (SHORTEST_PIECE..=word.len()).any(|length| {
                let (piece, rest) = word.split_at(length);
                (self.speller.knows(piece) || self.is_listed(piece))
                    && (rest.is_empty() || TAILS.contains(&rest) || self.splits(rest, pieces - 1))
            })
    }

    fn is_near_an_entry(&self, word: &str) -> bool {
        let has_near = |speller: &Speller| {
            let settings = Settings {
                max_distance: Some(if word.len() < LONG_WORD { 1 } else { 2 }),
                ..Settings::default()
            };
            let correction = speller.clone().with_settings(settings).correct(word);
            correction.is_ok_and(|correction| {
                let mut suggestions = correction.suggestions.iter();
                suggestions.any(|suggestion| !suggestion.word.contains(JOINERS))
            })
        };
        let search = || has_near(self.speller) || has_near(&TERM_SPELLER);
        let mut nearness = self.nearness.borrow_mut();
        *nearness.entry(word.to_owned()).or_insert_with(search)
    }
}
