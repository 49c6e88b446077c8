//! Where each symbol occurs in a string, as bit masks: the table behind every bit-parallel metric.
//!
//! The usual table has a mask for each symbol of the alphabet, and clearing it costs more than
//! scoring a few words. This one has a mask for each value of each hexadecimal digit of a symbol.
//! A symbol is at the positions where all of its digits are, so a look-up is an AND of two masks
//! for ASCII, and is exact for any character with no hashing.

/// The positions that one mask covers.
pub const BLOCK: usize = u64::BITS as usize;

/// For each value of one hexadecimal digit, the positions whose symbol has it.
type DigitMasks = [u64; 16];

/// A unit of text: a byte where both strings are ASCII, or else a character.
pub trait Symbol: Copy + Default + Eq + Into<u32> {
    /// The masks of as many digits as a symbol has, lowest first.
    type Digits: AsRef<[DigitMasks]> + AsMut<[DigitMasks]> + Default;
}

impl Symbol for u8 {
    type Digits = [DigitMasks; 2];
}

impl Symbol for char {
    type Digits = [DigitMasks; 6];
}

/// The masks of up to [`BLOCK`] symbols.
#[derive(Default)]
pub struct Block<S: Symbol>(S::Digits);

impl<S: Symbol> Block<S> {
    #[inline]
    fn fill(&mut self, symbols: &[S]) {
        for (position, &symbol) in symbols.iter().enumerate() {
            for (place, masks) in self.0.as_mut().iter_mut().enumerate() {
                masks[digit(symbol, place)] |= 1 << position;
            }
        }
    }

    /// Bit `i` is set if the block has `symbol` at `i`.
    #[inline]
    pub fn positions(&self, symbol: S) -> u64 {
        let digits = self.0.as_ref().iter().enumerate();
        digits.fold(u64::MAX, |found, (place, masks)| {
            found & masks[digit(symbol, place)]
        })
    }
}

#[inline]
fn digit(symbol: impl Symbol, place: usize) -> usize {
    (symbol.into() >> (4 * place)) as usize % 16
}

/// A string, prepared to be compared with many others.
pub struct Pattern<'a, S: Symbol> {
    pub symbols: &'a [S],
    blocks: &'a [Block<S>],
}

impl<S: Symbol> Pattern<'_, S> {
    /// Lends `work` the pattern of `symbols`. That of a word stays in place on the stack.
    #[inline]
    pub fn with<T>(symbols: &[S], work: impl FnOnce(&Pattern<'_, S>) -> T) -> T {
        let (mut one, mut many): ([Block<S>; 1], Vec<Block<S>>);
        let blocks: &mut [Block<S>] = if symbols.len() <= BLOCK {
            one = Default::default();
            &mut one
        } else {
            many = symbols.chunks(BLOCK).map(|_| Block::default()).collect();
            &mut many
        };
        for (block, symbols) in blocks.iter_mut().zip(symbols.chunks(BLOCK)) {
            block.fill(symbols);
        }
        work(&Pattern { symbols, blocks })
    }

    /// One block for each [`BLOCK`] symbols, and one for an empty string.
    #[inline]
    pub fn blocks(&self) -> &[Block<S>] {
        self.blocks
    }
}

/// A mask of the lowest `count` positions, or of all of them.
#[inline]
pub fn lowest(count: usize) -> u64 {
    if count < BLOCK {
        (1 << count) - 1
    } else {
        u64::MAX
    }
}
