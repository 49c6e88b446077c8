//! Runs a bit-parallel metric over a batch: on bytes where a pair is ASCII, else on characters.

use smallvec::SmallVec;
use spelld_plugin::{Batch, Candidate, Score};

use crate::pattern::{BLOCK, Pattern, Symbol};

/// The decoded characters of a string; on the stack for a word.
type Chars = SmallVec<[char; BLOCK]>;

/// A metric that is written once, for any kind of symbol.
pub trait Kernel {
    /// Scores `text` against a prepared string.
    fn measure<S: Symbol>(&self, pattern: &Pattern<'_, S>, text: &[S]) -> Score;

    /// Scores one pair.
    fn measure_pair(&self, a: &str, b: &str) -> Score {
        let mut scores = [Score::default()];
        self.measure_batch(&Batch::new(a, &[Candidate::of(b)]), &mut scores);
        scores[0]
    }

    /// Scores each candidate, preparing the typed word once for each kind of symbol that is needed.
    #[inline]
    fn measure_batch(&self, batch: &Batch<'_>, scores: &mut [Score]) {
        let typed = batch.typed();
        let typed_is_ascii = is_ascii(typed);
        let mut needs_chars = !typed_is_ascii;
        if typed_is_ascii {
            Pattern::with(typed.as_bytes(), |pattern| {
                for (score, candidate) in scores.iter_mut().zip(batch.candidates()) {
                    if is_ascii(candidate.text()) {
                        *score = self.measure(pattern, candidate.text().as_bytes());
                    } else {
                        needs_chars = true;
                    }
                }
            });
        }
        if needs_chars {
            self.measure_as_chars(batch, typed_is_ascii, scores);
        }
    }

    /// Scores the pairs that are not ASCII on both sides.
    #[inline(never)]
    fn measure_as_chars(&self, batch: &Batch<'_>, typed_is_ascii: bool, scores: &mut [Score]) {
        let (mut typed, mut text) = (Chars::new(), Chars::new());
        typed.extend(batch.typed().chars());
        Pattern::with(&typed, |pattern| {
            for (score, candidate) in scores.iter_mut().zip(batch.candidates()) {
                if !(typed_is_ascii && is_ascii(candidate.text())) {
                    text.clear();
                    text.extend(candidate.text().chars());
                    *score = self.measure(pattern, &text);
                }
            }
        });
    }
}

/// [`str::is_ascii`] with no loop for most words: a loop's end is a mispredicted branch.
#[inline]
pub fn is_ascii(text: &str) -> bool {
    let bytes = text.as_bytes();
    if !(4..=16).contains(&bytes.len()) {
        return bytes.is_ascii();
    }
    let last = bytes.len() - 4;
    let four_from = |start: usize| {
        bytes[start.min(last)..]
            .first_chunk()
            .map_or(0, |&four| u32::from_ne_bytes(four))
    };
    (four_from(0) | four_from(4) | four_from(8) | four_from(12)) & 0x8080_8080 == 0
}
