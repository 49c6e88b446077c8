//! Sixteen short words at once, each in one 16-bit lane of a vector.
//!
//! A word's masks fill a fraction of a machine word, and each step of a bit-parallel metric waits
//! for the last. So each candidate is the pattern of its own lane, and one pass over the typed word
//! scores them all.

use spelld_plugin::Candidate;
use wide::u16x16;

use crate::short_word::ShortWord;

/// How many words are scored at once.
pub const LANES: usize = 16;

/// Up to [`LANES`] candidates, as seen from one typed word.
pub struct Lanes<'a> {
    /// For each character of the typed word, where each candidate has it.
    positions: &'a [[u16; LANES]],
    /// 0 in a lane with no word, or with one that is no [`ShortWord`].
    pub lengths: [u16; LANES],
}

impl<'a> Lanes<'a> {
    /// `positions` is room to work in, with an entry for each character of `typed`.
    #[inline(always)]
    pub fn new(
        typed: &[u8],
        candidates: &[Candidate<'_>],
        positions: &'a mut [[u16; LANES]],
    ) -> Self {
        let mut words = [ShortWord::EMPTY; LANES];
        let mut lengths = [0; LANES];
        for ((word, length), candidate) in words.iter_mut().zip(&mut lengths).zip(candidates) {
            if let Some(short) = ShortWord::new(candidate.text().as_bytes()) {
                (*word, *length) = (short, candidate.text().len() as u16);
            }
        }
        for (positions, &symbol) in positions.iter_mut().zip(typed) {
            for (found, word) in positions.iter_mut().zip(words) {
                *found = word.positions(symbol);
            }
        }
        Self { positions, lengths }
    }

    /// For each character of the typed word, where each candidate has it.
    #[inline(always)]
    pub fn positions(&self) -> impl Iterator<Item = u16x16> {
        self.positions.iter().copied().map(u16x16::from)
    }

    /// The length of the typed word.
    #[inline(always)]
    pub fn typed_len(&self) -> u16 {
        self.positions.len() as u16
    }
}

/// A mask of the lowest `counts` positions of each lane, from 0 to 16.
#[inline(always)]
pub fn lowest_in_lanes(counts: [u16; LANES]) -> u16x16 {
    counts.map(|count| ((1_u32 << count) - 1) as u16).into()
}

/// The set bits of each lane, added in pairs, then in fours, and so on.
#[inline(always)]
pub fn count_ones(masks: u16x16) -> u16x16 {
    let steps = [(1_u32, 0x5555), (2, 0x3333), (4, 0x0F0F), (8, 0x00FF)];
    steps.into_iter().fold(masks, |sums, (width, fields)| {
        let fields = u16x16::splat(fields);
        (sums & fields) + (sums >> width & fields)
    })
}
