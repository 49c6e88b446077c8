//! Scores a pair by its best readings.
//!
//! A reading of a string is that string in lower case, with any of its nicknames replaced by one
//! of their full names. Replacement goes one way and one step, so `Robert` and `Albert` stay apart
//! although both shorten to `Bert`.

use std::sync::Arc;

use spelld_input::separates_names;
use spelld_plugin::{Candidate, Order, Score, ScoreError, Scorer};

use super::AliasTable;
use crate::limits::{
    FEW_ALIASED_WORDS, MAX_ALIAS_COMBINATIONS, MAX_ALIAS_COMBINATIONS_OF_MANY_WORDS,
    MAX_ALIASED_CHARS,
};

/// A metric that sees through the nicknames of one table.
pub(crate) struct WithAliases {
    pub metric: Arc<dyn Scorer>,
    pub table: Arc<AliasTable>,
}

impl Scorer for WithAliases {
    fn order(&self) -> Order {
        self.metric.order()
    }

    /// A full name may be many edits from its nickname.
    fn ranks_by_edits_up_to(&self) -> u32 {
        0
    }

    fn score(
        &self,
        typed: &str,
        candidates: &[Candidate<'_>],
        scores: &mut [Score],
    ) -> Result<(), ScoreError> {
        let typed = lower_case(typed)?;
        for (score, candidate) in scores.iter_mut().zip(candidates) {
            *score = self.best(&typed, candidate)?;
        }
        Ok(())
    }
}

impl WithAliases {
    fn best(&self, typed: &str, candidate: &Candidate<'_>) -> Result<Score, ScoreError> {
        let text = lower_case(candidate.text())?;
        let most = most_combinations([typed, &text]);
        let too_many = || {
            ScoreError::Refused(format!(
                "the nicknames in this pair may be read in at most {most} ways"
            ))
        };
        let ours = self.readings(typed, &text, most).ok_or_else(too_many)?;
        let theirs = (self.readings(&text, typed, most / ours.len())).ok_or_else(too_many)?;
        let theirs: Vec<_> = (theirs.iter())
            .map(|text| Candidate::new(text, Candidate::UNKNOWN_EDITS, candidate.log_frequency()))
            .collect();

        let mut best = Score::INCOMPARABLE;
        let mut scores = vec![Score::default(); theirs.len()];
        for reading in &ours {
            self.metric.score(reading, &theirs, &mut scores)?;
            for &score in &scores {
                if self.merit(score) > self.merit(best) {
                    best = score;
                }
            }
        }
        Ok(best)
    }

    /// Breaks ties by the other value, so that the result does not depend on which string is first.
    fn merit(&self, score: Score) -> [f64; 2] {
        match self.order() {
            Order::BySimilarity => [score.similarity, -score.distance],
            Order::ByDistance => [-score.distance, score.similarity],
        }
    }

    /// Every reading of `text`, if there are at most `most`. A word that `other` has too already
    /// matches, and is left as it is.
    fn readings(&self, text: &str, other: &str, most: usize) -> Option<Vec<String>> {
        let mut readings = vec![String::new()];
        for piece in text.split_inclusive(separates_names) {
            let word = piece.trim_end_matches(separates_names);
            let mut names = self.table.full_names(word);
            if !names.is_empty() && other.split(separates_names).any(|theirs| theirs == word) {
                names = &[];
            }
            if readings.len() * (1 + names.len()) > most {
                return None;
            }
            let separator = &piece[word.len()..];
            let replaced: Vec<String> = (names.iter())
                .flat_map(|name| {
                    readings
                        .iter()
                        .map(move |start| format!("{start}{name}{separator}"))
                })
                .collect();
            readings.iter_mut().for_each(|start| start.push_str(piece));
            readings.extend(replaced);
        }
        Some(readings)
    }
}

fn most_combinations(pair: [&str; 2]) -> usize {
    let has_many_words = |text: &str| {
        let mut words = text.split(separates_names).filter(|word| !word.is_empty());
        words.nth(FEW_ALIASED_WORDS).is_some()
    };
    match pair.into_iter().any(has_many_words) {
        true => MAX_ALIAS_COMBINATIONS_OF_MANY_WORDS,
        false => MAX_ALIAS_COMBINATIONS,
    }
}

fn lower_case(text: &str) -> Result<String, ScoreError> {
    if text.chars().nth(MAX_ALIASED_CHARS).is_some() {
        return Err(ScoreError::Refused(format!(
            "with aliases, a string has at most {MAX_ALIASED_CHARS} characters"
        )));
    }
    Ok(text.to_lowercase())
}
