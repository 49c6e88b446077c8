//! The `typo` metric on a pair of strings, where there is no frequency to weigh.

use std::sync::Arc;

use spelld_plugin::{Candidate, Order, Score, ScoreError, Scorer};

use super::features::Typed;
use crate::{Dictionary, MAX_WORD_CHARS};

/// Scores the cost, in nats, of typing the first string for the second under a dictionary's learned
/// rewrites, without regard to case. The similarity is `exp(-cost / longer length)`.
pub struct Comparer(pub Arc<Dictionary>);

impl Comparer {
    fn key<'a>(&self, text: &'a str) -> Result<(std::borrow::Cow<'a, str>, usize), ScoreError> {
        match text.chars().count() {
            0..=MAX_WORD_CHARS => Ok((self.0.fold(text), text.chars().count())),
            _ => Err(ScoreError::Refused(format!(
                "typo takes at most {MAX_WORD_CHARS} characters"
            ))),
        }
    }
}

impl Scorer for Comparer {
    fn order(&self) -> Order {
        Order::ByDistance
    }

    fn ranks_by_edits_up_to(&self) -> u32 {
        0
    }

    fn score(
        &self,
        typed: &str,
        candidates: &[Candidate<'_>],
        scores: &mut [Score],
    ) -> Result<(), ScoreError> {
        let (key, typed_chars) = self.key(typed)?;
        let mut typed = Typed::new(typed, &key);
        for (candidate, score) in candidates.iter().zip(scores) {
            let (meant, chars) = self.key(candidate.text())?;
            let (_, [.., cost]) = typed.costs(&meant, &self.0.model().rewrites);
            let distance = f64::from(cost);
            *score = Score {
                distance,
                similarity: (-distance / chars.max(typed_chars).max(1) as f64).exp(),
            };
        }
        Ok(())
    }
}
