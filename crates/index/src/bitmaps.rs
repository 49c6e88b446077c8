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
        let mut starts = vec![[0; SYMBOLS]; length + 2 * MARGIN];
        let mut initials = vec![Block::default(); width];
        // Room that is never written takes no memory, while growing would leave copies behind.
        let mut blocks = Vec::with_capacity((1 + length * alphabet.size()) * width);
        blocks.resize(width, Block::default());
        for (n, &id) in ids.iter().enumerate() {
            let (block, lane) = (n / BLOCK_KEYS, n % BLOCK_KEYS / 64);
            let symbols = || keys.get(id).chars().map(|c| alphabet.symbol(c));
            // The empty key is foreign to no query.
            initials[block].0[lane] |= symbols().next().map_or(u64::MAX, |first| 1 << first);
            for (at_position, symbol) in starts[MARGIN..].iter_mut().zip(symbols()) {
                let start = &mut at_position[usize::from(symbol)];
                if *start == 0 {
                    *start = blocks.len() as u32;
                    blocks.resize(blocks.len() + width, Block::default());
                }
                blocks[*start as usize + block].0[lane] |= 1 << (n % 64);
            }
        }
        Self {
            starts,
            blocks,
            initials,
        }
    }
}
