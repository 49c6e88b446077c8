//! The Hamming distance, from Richard Hamming, "Error detecting and error correcting codes" (1950).

use std::{array, hint::select_unpredictable, sync::LazyLock};

use spelld_plugin::{Batch, Metric, Order, Score, ScoreError};

use crate::short_word::ShortWord;

/// Stands for the distance between short words of unequal lengths.
const UNEQUAL: usize = ShortWord::MAX_LEN + 1;

/// The score of two short words, by length and distance. A look-up needs no division or branch.
static SHORT_SCORES: LazyLock<[[Score; UNEQUAL + 1]; UNEQUAL]> = LazyLock::new(|| {
    array::from_fn(|length| {
        array::from_fn(|distance| match distance <= length {
            true => Score::from_distance(distance as f64, length as f64),
            false => Score::INCOMPARABLE,
        })
    })
});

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

    #[inline(never)]
    fn compare(&self, a: &str, b: &str) -> Score {
        if a.len() == b.len() && a.is_ascii() && b.is_ascii() {
            let distance: u32 = a
                .bytes()
                .zip(b.bytes())
                .map(|(a, b)| u32::from(a != b))
                .sum();
            return Score::from_distance(distance.into(), a.len() as f64);
        }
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
        let pairs = scores.iter_mut().zip(batch.candidates());
        let Some(word) = ShortWord::new(typed.as_bytes()) else {
            pairs.for_each(|(score, candidate)| *score = self.compare(typed, candidate.text()));
            return Ok(());
        };
        let by_distance = &SHORT_SCORES[typed.len()];
        // Lengths vary at random, so nothing branches on them: each candidate is read as far as
        // the typed word goes. No string has more characters than bytes, so a shorter one is out,
        // and so is a longer one that starts in ASCII.
        for (score, candidate) in pairs {
            let text = candidate.text();
            let read = select_unpredictable(text.len() < typed.len(), typed, text).as_bytes();
            *score = match ShortWord::new(&read[..typed.len()]) {
                Some(start) => {
                    let distance = word.differences(start).count_ones() as usize;
                    by_distance[select_unpredictable(text.len() == typed.len(), distance, UNEQUAL)]
                }
                None => self.compare(typed, text),
            };
        }
        Ok(())
    }
}
