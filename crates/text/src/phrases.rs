//! Entries of several words: the runs of tokens that may be one, and finding the flagged ones.

use std::ops::{Range, RangeInclusive};

use spelld_speller::Speller;

use crate::tokens::{Gap, Kind, Token};
use crate::unknown::Verdict;

/// The most tokens in a phrase that is looked for.
const PHRASE_TOKENS: usize = 5;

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
