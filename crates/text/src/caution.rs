//! What a fix leaves alone however confident the speller is: names, other languages, and words
//! that look meant.
//!
//! The numbers were chosen on learners' sentences, against false alarms on edited speeches, on
//! columns of names and on German.

use std::ops::Range;

use spelld_speller::{Case, Speller};

use crate::meant::{is_mechanical, looks_meant};
use crate::phrases;
use crate::sentence::Sentence;
use crate::suggest::{Suggested, Weighed};
use crate::tokens::{Gap, Kind};
use crate::unknown::Verdict;

/// A shorter word is shared by many languages, and is often an abbreviation or a prefix.
const LONG_WORD_CHARS: usize = 5;
/// A word with a higher log frequency, about one word in 650, holds sentences together.
const FUNCTION_WORD: f32 = -6.5;
/// A word that is farther than this from its best suggestion is as likely another word.
const MOST_EDITS: u32 = 2;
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
    pub const CLEAR_SLIP: f32 = 0.4;
    pub const LIKELY_SLIP: f32 = 1.0;
    /// Another language's commonest words are short, and all look like slips.
    pub const SHORT_UNKNOWN: f32 = 2.0;
    pub const STRANGE: f32 = 3.0;
    /// An unknown word is strange if the speller's best idea for it is less likely than this.
    pub const STRANGE_BELOW: f64 = 0.5;
    /// From this confidence, it is a clear slip.
    pub const CLEAR_FROM: f64 = 0.85;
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
    /// For each token, whether its clause has a function word. Empty if no word is unknown.
    in_prose: Vec<bool>,
}

impl<'a> Caution<'a> {
    pub fn of(speller: &'a Speller, sentence: &'a Sentence<'a>, unknown: &[Suggested]) -> Self {
        let mut foreignness = 0.0;
        for (at, verdict) in sentence.verdicts.iter().enumerate() {
            foreignness += match verdict {
                Verdict::Known if is_short(sentence.word(at)) => foreign::SHORT_KNOWN,
                Verdict::Known => foreign::LONG_KNOWN,
                Verdict::Ignored | Verdict::Unknown(_) => 0.0,
            };
        }
        for suggested in unknown {
            let word = sentence.word(suggested.at);
            foreignness += match suggested.confidence_alone {
                _ if suggested.is_near_phrase => foreign::CLEAR_SLIP,
                _ if Case::of(word) != Case::Lower => foreign::CAPITALISED,
                ..foreign::STRANGE_BELOW => foreign::STRANGE,
                foreign::CLEAR_FROM.. => foreign::CLEAR_SLIP,
                _ if is_short(word) => foreign::SHORT_UNKNOWN,
                _ => foreign::LIKELY_SLIP,
            };
        }
        let mut in_prose = Vec::new();
        if !unknown.is_empty() {
            for clause in sentence
                .tokens
                .chunk_by(|_, next| next.gap != Gap::Punctuation)
            {
                let words = clause
                    .iter()
                    .map(|token| &sentence.text[token.span.clone()]);
                in_prose.resize(in_prose.len() + clause.len(), is_prose(speller, words));
            }
        }
        Self {
            speller,
            sentence,
            foreignness,
            in_prose,
        }
    }

    /// Whether an unknown word may become its first suggestion without anyone looking.
    pub fn allows(&self, word: &Suggested) -> bool {
        self.follows_the_list(word.at, &word.span)
            || (word.weighed.first()).is_some_and(|first| {
                (word.is_near_phrase || self.can_tell(&word.span, first))
                    && self.is_plain_slip(word.at, first)
            })
    }

    /// Every language has words that its dictionary lacks. With no trained model, nothing tells one
    /// of those from a slip for its neighbour: `durchrühren` is not `durchführen`.
    fn can_tell(&self, span: &Range<usize>, first: &Weighed) -> bool {
        let dictionary = self.speller.dictionary();
        dictionary.has_model()
            || !dictionary.is_of_a_language()
            || is_mechanical(
                self.speller,
                &self.sentence.text[span.clone()],
                &first.suggestion,
            )
    }

    /// Whether `span`, at the token `at`, is flagged with a replacement, and is not capitalised as
    /// a part of a name would be: `Labour Party`, `Pearl Harbor`.
    fn follows_the_list(&self, at: usize, span: &Range<usize>) -> bool {
        let Self {
            speller, sentence, ..
        } = *self;
        let entry = phrases::as_entry(sentence.text, span);
        let is_title = |at: usize| Case::of(sentence.word(at)) == Case::Title;
        let is_name = || {
            let starts_name = sentence.adjoins(at + 1) && is_title(at + 1);
            is_title(at)
                && (sentence.tokens[at].gap != Gap::Sentence || starts_name)
                && speller.replaces(&entry.to_lowercase())
        };
        speller.replaces(&entry) && !is_name()
    }

    /// Whether nothing suggests that the word at `at` is anything but a slip for `first`.
    fn is_plain_slip(&self, at: usize, first: &Weighed) -> bool {
        let Self {
            speller, sentence, ..
        } = *self;
        let is_far = first.suggestion.distance > MOST_EDITS;
        if is_far
            || is_foreign(self.foreignness)
            || looks_meant(speller, sentence, at, &first.suggestion)
        {
            return false;
        }
        let suggestion = &first.suggestion;
        match Case::of(sentence.word(at)) {
            _ if sentence.tokens[at].kind == Kind::Part => true,
            Case::Lower
                if self.in_prose[at]
                    || has_function_word(speller, [&*suggestion.word].into_iter()) =>
            {
                true
            }
            // Here a change of case, or a split into short words, says more of a name or of another
            // language than of a slip.
            Case::Lower => {
                suggestion.distance > 0
                    && !suggestion.word.contains(' ')
                    && suggestion.confidence >= SURE_OUTSIDE_PROSE
            }
            Case::Title if sentence.tokens[at].gap == Gap::Sentence => {
                first.affinity_after >= SETTLING_AFFINITY
                    && Case::of(sentence.word(at + 1)) == Case::Lower
            }
            _ => false,
        }
    }
}

pub fn is_short(word: &str) -> bool {
    word.chars().count() < LONG_WORD_CHARS
}

/// Whether `words` seem to make a sentence. Guessed counts do not show function words, but in any
/// language those are short, and are written in small letters.
fn is_prose<'a>(speller: &Speller, mut words: impl Iterator<Item = &'a str>) -> bool {
    if !speller.dictionary().has_guessed_counts() {
        return has_function_word(speller, words);
    }
    words.any(|word| is_short(word) && Case::of(word) == Case::Lower && speller.knows(word))
}

pub fn has_function_word<'a>(speller: &Speller, words: impl Iterator<Item = &'a str>) -> bool {
    words
        .filter_map(|word| speller.word(word))
        .any(|word| word.log_frequency > FUNCTION_WORD)
}
