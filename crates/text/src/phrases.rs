//! Entries of several words: finding the flagged ones, and correcting a word by the phrase it is in.

use std::ops::{Range, RangeInclusive};

use spelld_speller::{Case, Speller, Suggestion};

use crate::sentence::Sentence;
use crate::tokens::{Gap, Kind, Token};
use crate::unknown::Verdict;

/// The most tokens in a phrase that is looked for.
const PHRASE_TOKENS: usize = 5;
/// The confidence that goes to what a listed phrase has in a word's place. It is not fitted.
const TRUST: f64 = 0.98;
/// What each edit multiplies a phrase's frequency by, against other phrases.
const ODDS_OF_AN_EDIT: f64 = 0.01;

/// The runs of two or more tokens around `at` that no punctuation parts.
pub fn runs_around(tokens: &[Token], at: usize) -> impl Iterator<Item = RangeInclusive<usize>> {
    let before = tokens[..=at].iter().rev().take(PHRASE_TOKENS - 1);
    let before = before.take_while(|token| is_joined(token)).count();
    (at.saturating_sub(before)..=at)
        .flat_map(|first| runs_from(tokens, first))
        .filter(move |run| run.contains(&at))
}

/// Shortest first.
fn runs_from(tokens: &[Token], first: usize) -> impl Iterator<Item = RangeInclusive<usize>> {
    let later = (first + 1..tokens.len()).take(PHRASE_TOKENS - 1);
    later
        .take_while(|&last| is_joined(&tokens[last]))
        .map(move |last| first..=last)
}

fn is_joined(token: &Token) -> bool {
    matches!(token.gap, Gap::Space | Gap::Hyphen) && token.kind != Kind::TooLong
}

/// A run of tokens as a dictionary would list it.
pub fn joined(text: &str, run: &[Token]) -> String {
    let mut phrase = String::with_capacity(64);
    for token in run {
        if !phrase.is_empty() {
            phrase.push(if token.gap == Gap::Hyphen { '-' } else { ' ' });
        }
        phrase.push_str(&text[token.span.clone()]);
    }
    phrase
}

/// The words in a finding's span, which is a whole phrase if that is flagged, as an entry.
pub fn as_entry(text: &str, span: &Range<usize>) -> String {
    let words: Vec<_> = text[span.clone()].split_whitespace().collect();
    words.join(" ")
}

/// Makes each flagged phrase one unknown word, at its first token.
pub fn flag(speller: &Speller, text: &str, tokens: &[Token], verdicts: &mut [Verdict]) {
    let mut first = 0;
    while let Some(token) = tokens.get(first) {
        let span_to = |last: usize| token.span.start..tokens[last].span.end;
        let may_start =
            token.kind == Kind::Word && speller.flags_phrase_from(&text[token.span.clone()]);
        let last = (runs_from(tokens, first).map(|run| *run.end()))
            .take_while(|_| may_start)
            .filter(|&last| speller.flags(&as_entry(text, &span_to(last))))
            .last();
        if let Some(last) = last {
            verdicts[first..=last].fill(Verdict::Ignored);
            verdicts[first] = Verdict::Unknown(span_to(last));
        }
        first = last.unwrap_or(first) + 1;
    }
}

/// Where listed phrases nearly match the words around the unknown one at `at`: what they have in
/// its place, and the share of confidence that is left for other suggestions. A word that is right
/// in a phrase whose typo is elsewhere gets no suggestion.
pub fn advice(speller: &Speller, sentence: &Sentence<'_>, at: usize) -> (Vec<Suggestion>, f64) {
    let typed = sentence.word(at);
    let is_whole_word = sentence.verdicts[at] == Verdict::Unknown(sentence.tokens[at].span.clone());
    if !speller.has_phrases() || !is_whole_word || speller.replaces(typed) {
        return (Vec::new(), 1.0);
    }
    let mut advised: Vec<Suggestion> = Vec::new();
    for run in runs_around(&sentence.tokens, at) {
        let words = joined(sentence.text, &sentence.tokens[run.clone()]);
        for phrase in speller.phrases_near(&words) {
            let Some(listed) = word_in_place(speller, sentence, run.clone(), at, phrase.text)
            else {
                continue;
            };
            let word = speller.restyle(listed, typed, Case::of(typed));
            let confidence = f64::from(phrase.log_frequency).exp()
                * ODDS_OF_AN_EDIT.powi(phrase.distance as i32);
            match advised.iter_mut().find(|other| other.word == word) {
                Some(other) => other.confidence += confidence,
                None => advised.push(Suggestion {
                    distance: speller.edits_between(typed, listed),
                    word,
                    score: 0.0,
                    confidence,
                }),
            }
        }
    }
    let total: f64 = advised.iter().map(|each| each.confidence).sum();
    let left = if advised.is_empty() { 1.0 } else { 1.0 - TRUST };
    for suggestion in &mut advised {
        suggestion.confidence *= TRUST / total;
        suggestion.score = suggestion.confidence;
    }
    advised.retain(|each| each.word != typed && !speller.flags(&each.word));
    advised.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
    (advised, left)
}

/// Whether [`advice`] has anything to say.
pub fn nearly_match(speller: &Speller, sentence: &Sentence<'_>, at: usize) -> bool {
    advice(speller, sentence, at).1 < 1.0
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
    let listed: Vec<_> = phrase.split([' ', '-']).collect();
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
