//! The keys of one length, sliced: for each position and symbol, which keys have it there.

use crate::MAX_BOUND;
use crate::alphabet::{Alphabet, SYMBOLS};
use crate::columns::Strings;

/// Machine words in a block.
pub const BLOCK_LANES: usize = 8;
const BLOCK_KEYS: usize = 64 * BLOCK_LANES;
/// Empty positions on each side of the key, so that the scan never tests for its ends.
pub const MARGIN: usize = 2 * MAX_BOUND as usize;

/// One bit for each of 512 keys, in one cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Block(pub [u64; BLOCK_LANES]);

pub struct Bitmaps {
    /// Where in `blocks` the bitmap of each position (after `MARGIN`) and symbol starts.
    /// Those that no key has share the empty bitmap at 0.
    pub starts: Vec<[u32; SYMBOLS]>,
    pub blocks: Vec<Block>,
    /// In place of each 64 keys' bits, the set of symbols that those keys start with.
    pub initials: Vec<Block>,
}

impl Bitmaps {
    /// Bit `n` of each bitmap stands for the key `ids[n]`, which has `length` characters.
    pub fn new(keys: &Strings, ids: &[u32], length: usize, alphabet: &Alphabet) -> Self {
        let width = ids.len().div_ceil(BLOCK_KEYS);
        let mut all = Vec::with_capacity(ids.len() * length);
        for &id in ids {
            all.extend(keys.get(id).chars().map(|c| alphabet.symbol(c)));
        }
        let symbols = |n: usize| {
            all[n * length..][..length]
                .iter()
                .map(|&it| usize::from(it))
        };

        // Counting first lets the bitmaps be allocated once, at their size.
        let mut starts = vec![[0; SYMBOLS]; length + 2 * MARGIN];
        let mut end = width;
        for n in 0..ids.len() {
            for (at_position, symbol) in starts[MARGIN..].iter_mut().zip(symbols(n)) {
                if at_position[symbol] == 0 {
                    at_position[symbol] = end as u32;
                    end += width;
                }
            }
        }

        let mut blocks = vec![Block::default(); end];
        let mut initials = vec![Block::default(); width];
        for n in 0..ids.len() {
            let (block, lane) = (n / BLOCK_KEYS, n % BLOCK_KEYS / 64);
            // The empty key is foreign to no query.
            initials[block].0[lane] |= symbols(n).next().map_or(u64::MAX, |first| 1 << first);
            for (at_position, symbol) in starts[MARGIN..].iter().zip(symbols(n)) {
                blocks[at_position[symbol] as usize + block].0[lane] |= 1 << (n % 64);
            }
        }
        Self {
            starts,
            blocks,
            initials,
        }
    }
}
