//! Reads a text a sentence at a time, with a verdict on each token.

use std::ops::Range;

use spelld_speller::Speller;

use crate::tokens::{self, Format, Gap, Kind, Token};
use crate::unknown::{Judge, Verdict};
use crate::{TextError, phrases};

/// A longer sentence is read in pieces, so that memory and the wait for a cancellation stay small.
const MOST_TOKENS: usize = 1_024;

/// Polled as work goes on, which ends as cancelled once it returns false.
pub type KeepGoing<'a> = &'a (dyn Fn() -> bool + Sync);

pub struct Sentence<'a> {
    pub text: &'a str,
    pub tokens: Vec<Token>,
    pub verdicts: Vec<Verdict>,
}

impl<'a> Sentence<'a> {
    /// Calls `each` with every sentence of `text`.
    pub fn read(
        speller: &Speller,
        text: &'a str,
        format: Format,
        keep_going: KeepGoing<'_>,
        mut each: impl FnMut(&Self) -> Result<(), TextError>,
    ) -> Result<(), TextError> {
        let mut judge = Judge::new(speller, text, format);
        let flags_phrases = speller.flags_phrases();
        let mut sentence = Self {
            text,
            tokens: Vec::with_capacity(32),
            verdicts: Vec::with_capacity(32),
        };
        let mut finish = |sentence: &mut Self| {
            if !keep_going() {
                return Err(TextError::Cancelled);
            }
            let Self {
                tokens, verdicts, ..
            } = sentence;
            verdicts.clear();
            verdicts.extend((0..tokens.len()).map(|at| judge.verdict(tokens, at)));
            if flags_phrases {
                phrases::flag(speller, text, tokens, verdicts);
            }
            each(sentence)?;
            sentence.tokens.clear();
            Ok(())
        };
        tokens::scan(text, format, |token| {
            // Where it can, a long sentence is cut outside any phrase.
            let most = if token.gap == Gap::Punctuation {
                MOST_TOKENS / 2
            } else {
                MOST_TOKENS
            };
            if token.gap == Gap::Sentence && !sentence.tokens.is_empty()
                || sentence.tokens.len() >= most
            {
                finish(&mut sentence)?;
            }
            sentence.tokens.push(token);
            Ok::<_, TextError>(())
        })?;
        finish(&mut sentence)
    }

    /// The place and span of each unknown word.
    pub fn unknown(&self) -> impl Iterator<Item = (usize, &Range<usize>)> {
        self.verdicts
            .iter()
            .enumerate()
            .filter_map(|(at, verdict)| match verdict {
                Verdict::Unknown(span) => Some((at, span)),
                _ => None,
            })
    }

    pub fn too_long(&self) -> impl Iterator<Item = Range<usize>> {
        self.tokens
            .iter()
            .filter(|token| token.kind == Kind::TooLong)
            .map(|token| token.span.clone())
    }

    pub fn word(&self, at: usize) -> &'a str {
        &self.text[self.tokens[at].span.clone()]
    }

    /// Whether there is a token at `at`, and no punctuation parts it from the one before.
    pub fn adjoins(&self, at: usize) -> bool {
        let is_joined = |token: &Token| matches!(token.gap, Gap::Space | Gap::Hyphen | Gap::Joint);
        at > 0 && self.tokens.get(at).is_some_and(is_joined)
    }
}
