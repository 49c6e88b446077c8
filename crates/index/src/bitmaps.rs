//! The keys of one length, sliced: for each position and symbol, which keys have it there.

use crate::MAX_BOUND;
use crate::alphabet::{Alphabet, SYMBOLS};
use crate::columns::Strings;

/// Keys in a block.
pub const BLOCK_KEYS: usize = 512;
/// Empty positions on each side of the key, so that the scan never tests for its ends.
pub const MARGIN: usize = 2 * MAX_BOUND as usize;

/// One bit for each of 512 keys, in one cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Block(pub [u64; BLOCK_KEYS / 64]);

pub struct Bitmaps {
    /// Where in `blocks` the bitmap of each position (after `MARGIN`) and symbol starts.
    /// Those that no key has share the empty bitmap at 0.
    pub starts: Vec<[u32; SYMBOLS]>,
    pub blocks: Vec<Block>,
}

impl Bitmaps {
    /// Bit `n` of each bitmap stands for the key `ids[n]`, which has `length` characters.
    pub fn new(keys: &Strings, ids: &[u32], length: usize, alphabet: &Alphabet) -> Self {
        let width = ids.len().div_ceil(BLOCK_KEYS);
        let mut starts = vec![[0; SYMBOLS]; length + 2 * MARGIN];
        let mut blocks = vec![Block::default(); width];
        for (n, &id) in ids.iter().enumerate() {
            for (at_position, c) in starts[MARGIN..].iter_mut().zip(keys.get(id).chars()) {
                let start = &mut at_position[usize::from(alphabet.symbol(c))];
                if *start == 0 {
                    *start = blocks.len() as u32;
                    blocks.resize(blocks.len() + width, Block::default());
                }
                blocks[*start as usize + n / BLOCK_KEYS].0[n % BLOCK_KEYS / 64] |= 1 << (n % 64);
            }
        }
        blocks.shrink_to_fit();
        Self { starts, blocks }
    }
}
