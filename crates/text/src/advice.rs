//! Corrects a word by the listed phrases that nearly match the words around it.

use std::ops::RangeInclusive;

use spelld_speller::{Case, JOINERS, Speller, Suggestion};

use crate::phrases::{joined, runs_around};
use crate::sentence::Sentence;
use crate::unknown::Verdict;

/// The confidence that goes to what a listed phrase has in a word's place. It is not fitted.
const TRUST: f64 = 0.98;

/// What listed phrases have in the place of an unknown word.
#[derive(Default)]
pub struct Advice {
    /// Whether any phrase is near. If its typo is in another word, it suggests nothing here.
    pub has_phrase: bool,
    /// Best first.
    pub suggestions: Vec<Suggestion>,
}

impl Advice {
    /// For the token at `at`.
    pub fn of(speller: &Speller, sentence: &Sentence<'_>, at: usize) -> Self {
        let (typed, span) = (sentence.word(at), sentence.tokens[at].span.clone());
        let is_whole_word = sentence.verdicts[at] == Verdict::Unknown(span);
        if !speller.has_phrases() || !is_whole_word || speller.replaces(typed) {
            return Self::default();
        }
        let mut suggestions: Vec<Suggestion> = Vec::new();
        for run in runs_around(&sentence.tokens, at) {
            let words = joined(sentence.text, &sentence.tokens[run.clone()]);
            for phrase in speller.phrases_near(&words) {
                let Some(listed) = word_in_place(speller, sentence, run.clone(), at, phrase.text)
                else {
                    continue;
                };
                let word = speller.restyle(listed, typed, Case::of(typed));
                match suggestions.iter_mut().find(|other| other.word == word) {
                    Some(other) => other.confidence += phrase.weight,
                    None => suggestions.push(Suggestion {
                        distance: speller.edits_between(typed, listed),
                        word,
                        score: 0.0,
                        confidence: phrase.weight,
                    }),
                }
            }
        }
        let has_phrase = !suggestions.is_empty();
        let total: f64 = suggestions.iter().map(|each| each.confidence).sum();
        for suggestion in &mut suggestions {
            suggestion.confidence *= TRUST / total;
            suggestion.score = suggestion.confidence;
        }
        suggestions.retain(|each| each.word != typed && !speller.flags(&each.word));
        suggestions.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
        Self {
            has_phrase,
            suggestions,
        }
    }

    /// Leaves one of the speller's suggestions its share of what the phrases do not take. False if
    /// they suggest it too.
    pub fn admits(&self, other: &mut Suggestion) -> bool {
        if self.has_phrase {
            other.confidence *= 1.0 - TRUST;
        }
        (self.suggestions.iter()).all(|ours| ours.word.to_lowercase() != other.word.to_lowercase())
    }
}

/// The word of `phrase` that stands where `at` does in `run`, if the phrase differs from the run
/// only in unknown words, and not in all of them.
fn word_in_place<'p>(
    speller: &Speller,
    sentence: &Sentence<'_>,
    run: RangeInclusive<usize>,
    at: usize,
    phrase: &'p str,
) -> Option<&'p str> {
    let listed: Vec<_> = phrase.split(JOINERS).collect();
    let (dictionary, first) = (speller.dictionary(), *run.start());
    if listed.len() != run.clone().count() || listed.contains(&"") {
        return None;
    }
    let is_same =
        |at: usize| dictionary.fold(sentence.word(at)) == dictionary.fold(listed[at - first]);
    let is_unknown = |at: usize| matches!(sentence.verdicts[at], Verdict::Unknown(_));
    let fits = run.clone().all(|at| is_unknown(at) || is_same(at)) && run.clone().any(is_same);
    fits.then(|| listed[at - first])
}
