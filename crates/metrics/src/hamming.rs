//! The Hamming distance, from Richard Hamming, "Error detecting and error correcting codes" (1950).

use spelld_plugin::{Batch, Metric, Order, Score, ScoreError};

use crate::kernel::is_ascii;

/// The positions at which two strings of one length differ. It cannot see a shift:
///
/// ```
/// # use {spelld_metrics::{Hamming, Levenshtein}, spelld_plugin::Metric};
/// assert_eq!(Hamming.compare("TALK", "ALSO").distance, 4.0);
/// assert_eq!(Levenshtein::default().compare("TALK", "ALSO").distance, 3.0);
/// assert!(!Hamming.compare("TALK", "TALKS").is_comparable());
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Hamming;

impl Metric for Hamming {
    const NAME: &str = "hamming";
    const VERSION: &str = crate::VERSION;
    const DESCRIPTION: &str = "The positions at which two strings of equal length differ.";
    const MAX_CHARS: u32 = crate::MAX_CHARS_IF_LINEAR;
    const ORDER: Order = Order::ByDistance;

    fn compare(&self, a: &str, b: &str) -> Score {
        let (mut a, mut b) = (a.chars(), b.chars());
        let (mut length, mut distance) = (0_u32, 0);
        loop {
            match (a.next(), b.next()) {
                (Some(a), Some(b)) => distance += u32::from(a != b),
                (None, None) => return Score::from_distance(distance.into(), length.into()),
                _ => return Score::INCOMPARABLE,
            }
            length += 1;
        }
    }

    fn score(&self, batch: &Batch<'_>, scores: &mut [Score]) -> Result<(), ScoreError> {
        let typed = batch.typed();
        let typed_is_ascii = is_ascii(typed);
        for (score, candidate) in scores.iter_mut().zip(batch.candidates()) {
            let text = candidate.text();
            *score = if typed_is_ascii && is_ascii(text) {
                compare_bytes(typed.as_bytes(), text.as_bytes())
            } else {
                self.compare(typed, text)
            };
        }
        Ok(())
    }
}

#[inline]
fn compare_bytes(a: &[u8], b: &[u8]) -> Score {
    if a.len() != b.len() {
        return Score::INCOMPARABLE;
    }
    let distance: u32 = a.iter().zip(b).map(|(a, b)| u32::from(a != b)).sum();
    Score::from_distance(distance.into(), f64::from(a.len() as u32))
}
