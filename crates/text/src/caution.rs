//! What a fix leaves alone however confident the speller is: names, rare and coined words, and
//! other languages.
//!
//! The numbers were chosen on learners' sentences, against false alarms on edited speeches, on
//! columns of names and on German.

use spelld_speller::{Case, Speller};

use crate::TextError;
use crate::sentence::Sentence;
use crate::suggest::{Suggester, Weighed};
use crate::tokens::{Gap, Kind};
use crate::unknown::Verdict;

/// A shorter word is shared by many languages, and is often an abbreviation or a prefix.
const LONG_WORD_CHARS: usize = 5;
/// A word with a higher log frequency, about one word in 650, holds sentences together.
const FUNCTION_WORD: f32 = -6.5;
/// The confidence needed among words that make no sentence, such as a record's.
const SURE_OUTSIDE_PROSE: f64 = 0.97;
/// The affinity with the next word that shows a sentence's first word to be no name.
const SETTLING_AFFINITY: f32 = 1.0;

/// What each word adds to the log odds that it is part of another language.
mod foreign {
    pub const PRIOR: f32 = -3.0;
    pub const SHORT_KNOWN: f32 = -0.7;
    pub const LONG_KNOWN: f32 = -2.5;
    pub const CAPITALISED: f32 = 0.7;
    pub const LIKELY_SLIP: f32 = 1.0;
    /// Another language's commonest words are short, and all look like slips.
    pub const SHORT_UNKNOWN: f32 = 2.0;
    pub const STRANGE: f32 = 3.0;
    /// An unknown word is strange if the speller's best idea for it is less likely than this.
    pub const STRANGE_BELOW: f64 = 0.5;
}

/// Whether words that have this much [`Caution::foreignness`] are in another language.
pub fn is_foreign(foreignness: f32) -> bool {
    foreign::PRIOR + foreignness > 0.0
}

/// What one sentence says of the edits that might be made in it.
pub struct Caution<'a> {
    speller: &'a Speller,
    sentence: &'a Sentence<'a>,
    /// The evidence of its words that it is in another language. That of sentences adds up.
    pub foreignness: f32,
    is_prose: bool,
}

impl<'a> Caution<'a> {
    pub fn of(
        speller: &'a Speller,
        sentence: &'a Sentence<'a>,
        suggester: &mut Suggester<'_>,
    ) -> Result<Self, TextError> {
        let mut foreignness = 0.0;
        for (at, verdict) in sentence.verdicts.iter().enumerate() {
            let word = sentence.word(at);
            foreignness += match verdict {
                Verdict::Ignored => 0.0,
                Verdict::Known if is_short(word) => foreign::SHORT_KNOWN,
                Verdict::Known => foreign::LONG_KNOWN,
                Verdict::Unknown(_) if Case::of(word) != Case::Lower => foreign::CAPITALISED,
                Verdict::Unknown(span)
                    if suggester.confidence(&sentence.text[span.clone()])?
                        < foreign::STRANGE_BELOW =>
                {
                    foreign::STRANGE
                }
                Verdict::Unknown(_) if is_short(word) => foreign::SHORT_UNKNOWN,
                Verdict::Unknown(_) => foreign::LIKELY_SLIP,
            };
        }
        let words = (0..sentence.tokens.len()).map(|at| sentence.word(at));
        let is_prose = sentence.unknown().next().is_some() && has_function_word(speller, words);
        Ok(Self {
            speller,
            sentence,
            foreignness,
            is_prose,
        })
    }

    /// Whether the unknown word at `at` may become `first` without anyone looking.
    pub fn allows(&self, at: usize, first: &Weighed) -> bool {
        let Self {
            speller, sentence, ..
        } = *self;
        if is_foreign(self.foreignness) || self.looks_meant(at, first) {
            return false;
        }
        let suggestion = &first.suggestion;
        match Case::of(sentence.word(at)) {
            _ if sentence.tokens[at].kind == Kind::Part => true,
            Case::Lower
                if self.is_prose || has_function_word(speller, suggestion.word.split(' ')) =>
            {
                true
            }
            Case::Lower => suggestion.distance > 0 && suggestion.confidence >= SURE_OUTSIDE_PROSE,
            Case::Title if sentence.tokens[at].gap == Gap::Sentence => {
                first.affinity_after >= SETTLING_AFFINITY
                    && Case::of(sentence.word(at + 1)) == Case::Lower
            }
            _ => false,
        }
    }

    /// As in `intrusted`, `pre-war`, `per diem`, `chargé` and `farmworkers`.
    fn looks_meant(&self, at: usize, first: &Weighed) -> bool {
        let (word, replacement) = (self.sentence.word(at), &first.suggestion.word);
        let is_hyphenated = self.sentence.tokens[at..]
            .iter()
            .take(2)
            .any(|token| token.gap == Gap::Hyphen);
        let loses_accent =
            replacement.is_ascii() && word.contains(|c: char| c.is_alphabetic() && !c.is_ascii());
        let is_compound =
            replacement.contains(' ') && !has_function_word(self.speller, replacement.split(' '));
        let is_affix_or_abbreviation =
            is_short(word) && (is_hyphenated || first.suggestion.distance == 0);
        loses_accent || is_compound || is_affix_or_abbreviation || self.speller.is_rare_word(word)
    }
}

fn is_short(word: &str) -> bool {
    word.chars().count() < LONG_WORD_CHARS
}

fn has_function_word<'a>(speller: &Speller, words: impl Iterator<Item = &'a str>) -> bool {
    words
        .filter_map(|word| speller.word(word))
        .any(|word| word.log_frequency > FUNCTION_WORD)
}
