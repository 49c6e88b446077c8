//! The keys of one length, sliced: for each position and symbol, which keys have it there.

use std::mem::take;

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
        let mut starts = vec![[0; SYMBOLS]; length + 2 * MARGIN];
        let mut initials = vec![Block::default(); width];
        // Room that is never written takes no memory, while growing would leave copies behind.
        let mut blocks = Vec::with_capacity((1 + length * alphabet.size()) * width);
        blocks.resize(width, Block::default());
        // A lane's bits are gathered here first, as each bitmap lies in another part of memory.
        let mut bits = vec![[0; SYMBOLS]; length];
        for (n, ids) in ids.chunks(u64::BITS as usize).enumerate() {
            let (block, lane) = (n / BLOCK_LANES, n % BLOCK_LANES);
            keys.fetch(ids.iter().copied());
            for (bit, &id) in ids.iter().enumerate() {
                for (by_symbol, c) in bits.iter_mut().zip(keys.get(id).chars()) {
                    by_symbol[usize::from(alphabet.symbol(c)) % SYMBOLS] |= 1 << bit;
                }
            }
            // The empty key is foreign to no query.
            initials[block].0[lane] = bits.first().map_or(u64::MAX, present);
            for (starts, by_symbol) in starts[MARGIN..].iter_mut().zip(&mut bits) {
                for symbol in set_bits(present(by_symbol)) {
                    if starts[symbol] == 0 {
                        starts[symbol] = blocks.len() as u32;
                        blocks.resize(blocks.len() + width, Block::default());
                    }
                    blocks[starts[symbol] as usize + block].0[lane] = take(&mut by_symbol[symbol]);
                }
            }
        }
        Self {
            starts,
            blocks,
            initials,
        }
    }
}

/// The set of the symbols that any key has.
fn present(keys_by_symbol: &[u64; SYMBOLS]) -> u64 {
    let symbols = keys_by_symbol.iter().enumerate();
    symbols.fold(0, |set, (symbol, &keys)| {
        set | u64::from(keys != 0) << symbol
    })
}

/// The positions of the set bits, lowest first.
#[inline(always)]
pub fn set_bits(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(lowest)
    })
}
