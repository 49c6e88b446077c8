//! Runs a bit-parallel metric over a batch, each pair in the fastest form that holds it.

use smallvec::SmallVec;
use spelld_plugin::{Batch, Candidate, Score};

use crate::{
    lanes::{LANES, Lanes},
    pattern::{BLOCK, Pattern, Symbol},
    short_word::ShortWord,
};

/// The decoded characters of a string; on the stack for a word.
type Chars = SmallVec<[char; BLOCK]>;

/// Marks a pair that is left for a more general form. No metric gives it.
const PENDING: Score = Score {
    similarity: -1.0,
    distance: -1.0,
};

/// A symmetric metric on bit masks.
pub trait Kernel {
    /// Scores `text` against a prepared string.
    fn measure<S: Symbol>(&self, pattern: &Pattern<'_, S>, text: &[S]) -> Score;

    /// Scores the first `scores.len()` lanes.
    fn measure_lanes(&self, lanes: &Lanes<'_>, scores: &mut [Score]);

    /// Scores one pair.
    fn measure_pair(&self, a: &str, b: &str) -> Score {
        let mut scores = [Score::default()];
        self.measure_batch(&Batch::new(a, &[Candidate::of(b)]), &mut scores);
        scores[0]
    }

    /// Scores each candidate.
    #[inline]
    fn measure_batch(&self, batch: &Batch<'_>, scores: &mut [Score]) {
        let typed = batch.typed();
        // One candidate would leave all lanes but one idle.
        if scores.len() == 1 || ShortWord::new(typed.as_bytes()).is_none() {
            scores.fill(PENDING);
            return self.measure_pending(batch, scores);
        }
        let mut any_pending = false;
        let mut positions = [[0; LANES]; ShortWord::MAX_LEN];
        for (scores, candidates) in scores
            .chunks_mut(LANES)
            .zip(batch.candidates().chunks(LANES))
        {
            let lanes = Lanes::new(typed.as_bytes(), candidates, &mut positions[..typed.len()]);
            self.measure_lanes(&lanes, scores);
            for (score, length) in scores.iter_mut().zip(lanes.lengths) {
                if length == 0 {
                    (*score, any_pending) = (PENDING, true);
                }
            }
        }
        if any_pending {
            self.measure_pending(batch, scores);
        }
    }

    /// Scores what is pending: as bytes where a pair is ASCII, and else as characters.
    #[inline(never)]
    fn measure_pending(&self, batch: &Batch<'_>, scores: &mut [Score]) {
        let typed = batch.typed();
        if typed.is_ascii() {
            Pattern::with(typed.as_bytes(), |pattern| {
                for (score, text) in pending(batch, scores).filter(|(_, text)| text.is_ascii()) {
                    *score = self.measure(pattern, text.as_bytes());
                }
            });
        }
        if scores.contains(&PENDING) {
            let mut chars = Chars::new();
            Pattern::with(&Chars::from_iter(typed.chars()), |pattern| {
                for (score, text) in pending(batch, scores) {
                    chars.clear();
                    chars.extend(text.chars());
                    *score = self.measure(pattern, &chars);
                }
            });
        }
    }
}

fn pending<'a>(
    batch: &Batch<'a>,
    scores: &'a mut [Score],
) -> impl Iterator<Item = (&'a mut Score, &'a str)> {
    let texts = batch.candidates().iter().map(Candidate::text);
    (scores.iter_mut().zip(texts)).filter(|(score, _)| **score == PENDING)
}
