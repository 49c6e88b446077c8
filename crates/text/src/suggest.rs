//! Suggestions for a word of a text: the speller's, weighed by the words on each side.
//!
//! A suggestion's confidence is multiplied by how much likelier its neighbours make it, and the share
//! of "none of these" stays as it is. So the speller's work on a word is done once for each text.

use std::ops::Range;

use rustc_hash::FxHashMap;
use spelld_plugin::ScoreError;
use spelld_speller::{Case, CorrectError, JOINERS, Settings, Speller, Suggestion, Word};

use crate::advice::Advice;
use crate::sentence::Sentence;
use crate::tokens::Kind;
use crate::unknown::Verdict;
use crate::{Finding, TextError, phrases};

// The bigrams come from other kinds of text, so a neighbour's pointwise mutual information is
// trusted only in part, and only so far either way. Chosen on learners' sentences.
const BEFORE_WEIGHT: f32 = 0.75;
const AFTER_WEIGHT: f32 = 0.9;
const AFFINITY_RANGE: [f32; 2] = [-2.0, 4.0];
/// An unknown neighbour counts as its best suggestion, if that is at least this confident.
const LIKELY: f64 = 0.6;
/// Context may lift a word from this far down the speller's list.
const WEIGHED: usize = 5;

/// What an unknown word may have been meant to be.
pub struct Suggested {
    /// The place of its token in the sentence.
    pub at: usize,
    pub span: Range<usize>,
    /// Best first, up to the speller's limit.
    pub weighed: Vec<Weighed>,
    /// The speller's confidence in its best idea, with no context.
    pub confidence_alone: f64,
    /// Whether a listed phrase nearly matches the words around it.
    pub is_near_phrase: bool,
}

impl From<Suggested> for Finding {
    fn from(Suggested { span, weighed, .. }: Suggested) -> Self {
        Self {
            suggestions: weighed.into_iter().map(|it| it.suggestion).collect(),
            ..Self::unknown(span)
        }
    }
}

/// A suggestion that has been weighed.
pub struct Weighed {
    pub suggestion: Suggestion,
    /// Its pointwise mutual information with the word after it.
    pub affinity_after: f32,
}

/// A suggestion as the speller gave it, with its first word and its last.
struct Plain<'a> {
    suggestion: Suggestion,
    ends: [Option<Word<'a>>; 2],
}

pub struct Suggester<'a> {
    speller: &'a Speller,
    deeper: Speller,
    seen: FxHashMap<String, Vec<Plain<'a>>>,
}

impl<'a> Suggester<'a> {
    pub fn new(speller: &'a Speller) -> Self {
        let limit = speller.settings().limit.max(WEIGHED);
        let settings = Settings {
            limit,
            suggest_for_known: false,
            ..speller.settings().clone()
        };
        Self {
            speller,
            deeper: speller.clone().with_settings(settings),
            seen: FxHashMap::default(),
        }
    }

    /// For each unknown word of a sentence.
    pub fn suggest(&mut self, sentence: &Sentence<'_>) -> Result<Vec<Suggested>, TextError> {
        let unknown = sentence.unknown();
        unknown
            .map(|(at, span)| self.for_word(sentence, at, span))
            .collect()
    }

    fn for_word(
        &mut self,
        sentence: &Sentence<'_>,
        at: usize,
        span: &Range<usize>,
    ) -> Result<Suggested, TextError> {
        let (word, kind) = (&sentence.text[span.clone()], sentence.tokens[at].kind);
        let before = if sentence.adjoins(at) {
            self.read(sentence, at - 1)?[1]
        } else {
            None
        };
        let after = if sentence.adjoins(at + 1) {
            self.read(sentence, at + 1)?[0]
        } else {
            None
        };
        let speller = self.speller;
        let affinity = |first: Option<Word<'_>>, second: Option<Word<'_>>| {
            first.zip(second).map_or(0.0, |(first, second)| {
                speller
                    .affinity(first, second)
                    .clamp(AFFINITY_RANGE[0], AFFINITY_RANGE[1])
            })
        };
        // In an identifier, a capital marks a joint and says nothing of names.
        let asked = if kind == Kind::Part {
            word.to_lowercase()
        } else {
            phrases::as_entry(sentence.text, span)
        };
        let (mut total, mut confidence_alone) = (1.0, 0.0);
        let mut weighed = Vec::new();
        for Plain {
            suggestion,
            ends: [first, last],
        } in self.plain(&asked)?
        {
            confidence_alone = suggestion.confidence.max(confidence_alone);
            let affinity_after = affinity(*last, after);
            let factor =
                f64::from(BEFORE_WEIGHT * affinity(before, *first) + AFTER_WEIGHT * affinity_after)
                    .exp();
            total += suggestion.confidence * (factor - 1.0);
            let suggestion = Suggestion {
                confidence: suggestion.confidence * factor,
                ..suggestion.clone()
            };
            weighed.push(Weighed {
                suggestion,
                affinity_after,
            });
        }
        weighed
            .iter_mut()
            .for_each(|weighed| weighed.suggestion.confidence /= total);
        let advice = Advice::of(speller, sentence, at);
        weighed.retain_mut(|weighed| advice.admits(&mut weighed.suggestion));
        let advised = advice.suggestions.into_iter().map(|suggestion| Weighed {
            suggestion,
            affinity_after: 0.0,
        });
        weighed.splice(..0, advised);
        if speller.ranks_by_confidence() {
            // In a text, a match but for case has to earn its place as any other: `ot` is seldom `OT`.
            weighed.sort_by(|a, b| b.suggestion.confidence.total_cmp(&a.suggestion.confidence));
            weighed
                .iter_mut()
                .for_each(|weighed| weighed.suggestion.score = weighed.suggestion.confidence);
        }
        if kind == Kind::Part {
            weighed
                .retain_mut(|weighed| fit_identifier(speller, &mut weighed.suggestion.word, word));
        }
        weighed.truncate(speller.settings().limit);
        Ok(Suggested {
            at,
            span: span.clone(),
            weighed,
            confidence_alone,
            is_near_phrase: advice.has_phrase,
        })
    }

    /// The [`ends`] of what the token at `at` most likely is.
    fn read(
        &mut self,
        sentence: &Sentence<'_>,
        at: usize,
    ) -> Result<[Option<Word<'a>>; 2], TextError> {
        Ok(match &sentence.verdicts[at] {
            Verdict::Known => [self.speller.word(sentence.word(at)); 2],
            Verdict::Ignored => [None; 2],
            Verdict::Unknown(span) => {
                let mut plain = self.plain(&sentence.text[span.clone()])?.iter();
                plain
                    .find(|plain| plain.suggestion.confidence >= LIKELY)
                    .map_or([None; 2], |plain| plain.ends)
            }
        })
    }

    fn plain(&mut self, word: &str) -> Result<&[Plain<'a>], TextError> {
        if !self.seen.contains_key(word) {
            let suggestions = ask(&self.deeper, word)?;
            let plain = |suggestion: Suggestion| Plain {
                ends: ends(self.speller, &suggestion),
                suggestion,
            };
            self.seen.insert(
                word.to_owned(),
                suggestions.into_iter().map(plain).collect(),
            );
        }
        Ok(&self.seen[word])
    }
}

/// The speller's suggestions. A word that the metric does not take has none, but is still unknown.
pub fn ask(speller: &Speller, word: &str) -> Result<Vec<Suggestion>, TextError> {
    match speller.correct(word) {
        Ok(correction) => Ok(correction.suggestions),
        Err(CorrectError::Metric(failure @ ScoreError::Failed(_))) => Err(failure.into()),
        Err(_) => Ok(Vec::new()),
    }
}

/// The entries with which a suggestion meets the word before it, and the word after.
pub fn ends<'a>(speller: &'a Speller, suggestion: &Suggestion) -> [Option<Word<'a>>; 2] {
    let mut words = suggestion
        .word
        .split(JOINERS)
        .map(|word| speller.word(word));
    let first = words.next().flatten();
    [first, words.next_back().unwrap_or(first)]
}

/// Gives a suggestion the case of the identifier's part `typed`. False if it cannot stand there.
fn fit_identifier(speller: &Speller, suggestion: &mut String, typed: &str) -> bool {
    *suggestion = speller.restyle(&suggestion.to_lowercase(), typed, Case::of(typed));
    suggestion.chars().all(char::is_alphanumeric)
}
