//! The Jaro similarity, from Matthew Jaro, "Advances in record-linkage methodology as applied to
//! matching the 1985 census of Tampa, Florida" (1989).
//!
//! Each symbol of the text matches the first equal, still free symbol of the pattern that is less
//! than half the longer length away; with masks, that is the lowest bit of an AND. Read in order,
//! the `m` matched symbols of the two strings differ in some places, and `t` is half of that count,
//! rounded down. The similarity is the mean of `m / |a|`, `m / |b|` and `(m - t) / m`.

use spelld_plugin::{Batch, Metric, Score, ScoreError};
use wide::u16x16;

use crate::{
    bits::Bits,
    kernel::Kernel,
    lanes::{LANES, Lanes, count_ones, lowest_in_lanes},
    pattern::{BLOCK, Block, Pattern, Symbol, lowest},
};

/// The share of characters that two strings have in common, nearby and in order.
///
/// ```
/// # use {spelld_metrics::Jaro, spelld_plugin::Metric};
/// assert_eq!(Jaro.compare("TREAT", "TRACE").similarity, 11.0 / 15.0);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Jaro;

impl Metric for Jaro {
    const NAME: &str = "jaro";
    const VERSION: &str = crate::VERSION;
    const DESCRIPTION: &str = "The share of characters in common, nearby and in order.";
    const MAX_CHARS: u32 = crate::MAX_CHARS;

    fn compare(&self, a: &str, b: &str) -> Score {
        self.measure_pair(a, b)
    }

    fn score(&self, batch: &Batch<'_>, scores: &mut [Score]) -> Result<(), ScoreError> {
        self.measure_batch(batch, scores);
        Ok(())
    }
}

impl Kernel for Jaro {
    #[inline(always)]
    fn measure<S: Symbol>(&self, pattern: &Pattern<'_, S>, text: &[S]) -> Score {
        Fraction::of_pair(pattern, text).score()
    }

    #[inline(always)]
    fn measure_lanes(&self, lanes: &Lanes<'_>, scores: &mut [Score]) {
        let fraction = Fraction::of_lanes(lanes);
        for (lane, score) in (0..LANES).zip(scores) {
            *score = fraction(lane).score();
        }
    }
}

/// A similarity as two whole numbers. It is divided once, at the end, so that equal fractions rank
/// as ties and a threshold such as 0.9 is met exactly.
#[derive(Clone, Copy)]
pub struct Fraction {
    pub part: f64,
    pub whole: f64,
}

impl Fraction {
    /// The Jaro similarity of `text` and a prepared string.
    #[inline(always)]
    pub fn of_pair<S: Symbol>(pattern: &Pattern<'_, S>, text: &[S]) -> Self {
        let longer = pattern.symbols.len().max(text.len());
        let reach = (longer / 2).saturating_sub(1);
        let matches = match pattern.blocks() {
            [block] if longer <= BLOCK => match_in_block(block, text, reach),
            _ => match_over_blocks(pattern, text, reach),
        };
        if longer == 0 {
            return Self {
                part: 1.0,
                whole: 1.0,
            };
        }
        let counts = [
            pattern.symbols.len(),
            text.len(),
            matches.count,
            matches.out_of_order / 2,
        ];
        Self::of_counts(counts.map(|count| count as f64))
    }

    /// The Jaro similarity in each lane, by the lane's number.
    #[inline(always)]
    pub fn of_lanes(lanes: &Lanes<'_>) -> impl Fn(usize) -> Self {
        let [m, t] = match_in_lanes(lanes).map(u16x16::to_array);
        let (a, b) = (lanes.typed_len(), lanes.lengths);
        move |lane| Self::of_counts([a, b[lane], m[lane], t[lane]].map(f64::from))
    }

    /// With no matches it is 0 over 1.
    #[inline(always)]
    fn of_counts([a, b, m, t]: [f64; 4]) -> Self {
        Self {
            part: m * m * (a + b) + (m - t) * a * b,
            whole: (3.0 * m * a * b).max(1.0),
        }
    }

    #[inline(always)]
    pub fn score(self) -> Score {
        Score::from_similarity(self.part / self.whole)
    }
}

/// The `m` and `t` of each lane.
#[inline(always)]
fn match_in_lanes(lanes: &Lanes<'_>) -> [u16x16; 2] {
    let (none, one) = (u16x16::ZERO, u16x16::ONE);
    let longer = u16x16::splat(lanes.typed_len()).max(lanes.lengths.into());
    let mut window = lowest_in_lanes((longer >> 1_u32).max(one).to_array());
    // The window takes in position 0 once more for each of these bits.
    let mut growth = window >> 1_u32;
    let (mut taken, mut missed, mut symbol) = (none, none, one);
    for positions in lanes.positions() {
        let found = positions & window & !taken;
        taken |= found & (none - found);
        missed |= found.simd_eq(none) & symbol;
        window = window.down() | (growth & one);
        (growth, symbol) = (growth >> 1_u32, symbol.down());
    }
    let count = count_ones(taken);
    let mut out_of_order = none;
    for positions in lanes.positions() {
        let rest = taken & (taken - (!missed & one));
        out_of_order |= (taken ^ rest) & !positions;
        (taken, missed) = (rest, missed >> 1_u32);
    }
    [count, count_ones(out_of_order) >> 1_u32]
}

struct Matches {
    count: usize,
    out_of_order: usize,
}

/// Matches two strings of at most one block each, with no branch on their symbols.
#[inline(always)]
fn match_in_block<S: Symbol>(block: &Block<S>, text: &[S], reach: usize) -> Matches {
    let mut free = u64::MAX;
    let mut window = lowest(reach + 1);
    let mut matched = [S::default(); BLOCK];
    let mut count = 0;
    for (position, &symbol) in text.iter().enumerate() {
        let found = block.positions(symbol) & window & free;
        free ^= lowest_bit(found);
        matched[count % BLOCK] = symbol;
        count += usize::from(found != 0);
        window = window << 1 | u64::from(position < reach);
    }
    let mut taken = !free;
    let mut out_of_order = 0;
    for &symbol in &matched[..count] {
        out_of_order += usize::from(block.positions(symbol) & lowest_bit(taken) == 0);
        taken &= taken.wrapping_sub(1);
    }
    Matches {
        count,
        out_of_order,
    }
}

#[inline(never)]
fn match_over_blocks<S: Symbol>(pattern: &Pattern<'_, S>, text: &[S], reach: usize) -> Matches {
    let blocks = pattern.blocks();
    let mut taken = vec![0_u64; blocks.len()];
    let mut matched = Vec::with_capacity(text.len());
    for (position, &symbol) in text.iter().enumerate() {
        let (start, end) = (position.saturating_sub(reach), position + reach + 1);
        let mut window = !lowest(start % BLOCK);
        for index in start / BLOCK..end.div_ceil(BLOCK).min(blocks.len()) {
            let found = blocks[index].positions(symbol) & window & !taken[index];
            if found != 0 {
                if index * BLOCK + (found.trailing_zeros() as usize) < end {
                    taken[index] |= lowest_bit(found);
                    matched.push(symbol);
                }
                break;
            }
            window = u64::MAX;
        }
    }
    let mut in_text_order = matched.iter();
    let mut out_of_order = 0;
    for (symbols, mut taken) in pattern.symbols.chunks(BLOCK).zip(taken) {
        while taken != 0 {
            out_of_order +=
                usize::from(symbols.get(taken.trailing_zeros() as usize) != in_text_order.next());
            taken &= taken - 1;
        }
    }
    Matches {
        count: matched.len(),
        out_of_order,
    }
}

#[inline]
fn lowest_bit(mask: u64) -> u64 {
    mask & mask.wrapping_neg()
}
