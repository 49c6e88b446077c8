//! A short ASCII word in one vector register, where finding a symbol is one comparison.

use wide::u8x16;

/// Fills the lanes past a word's end. It is not ASCII, so no symbol matches it.
const PADDING: u8 = 0xFF;

/// Up to [`ShortWord::MAX_LEN`] ASCII characters.
#[derive(Clone, Copy)]
pub struct ShortWord(u8x16);

impl ShortWord {
    pub const MAX_LEN: usize = 16;
    /// Matches nothing.
    pub const EMPTY: Self = Self(u8x16::splat(PADDING));

    /// `None` if the text is empty, too long or not ASCII.
    #[inline(always)]
    pub fn new(bytes: &[u8]) -> Option<Self> {
        let len = bytes.len();
        // Two reads that may overlap cover any length, with no loop.
        let (low, high) = match len {
            1..4 => {
                let at = |i: usize| u64::from(bytes[i]) << (8 * i);
                (at(0) | at(len / 2) | at(len - 1), 0)
            }
            4..=8 => {
                let first = u64::from(u32::from_le_bytes(*bytes.first_chunk()?));
                let last = u64::from(u32::from_le_bytes(*bytes.last_chunk()?));
                (first | last << (8 * (len - 4)), 0)
            }
            9..=Self::MAX_LEN => (
                u64::from_le_bytes(*bytes.first_chunk()?),
                u64::from_le_bytes(*bytes.last_chunk()?) >> (8 * (Self::MAX_LEN - len)),
            ),
            _ => return None,
        };
        let word = u8x16::from_array((u128::from(high) << 64 | u128::from(low)).to_le_bytes());
        let padding = const { [[0; Self::MAX_LEN], [PADDING; Self::MAX_LEN]].as_flattened() };
        let padding = u8x16::from_array(*padding[Self::MAX_LEN - len..].first_chunk()?);
        (word.to_bitmask() == 0).then_some(Self(word | padding))
    }

    /// Bit `i` is set if the words differ at `i`, or only one of them reaches it.
    #[inline(always)]
    pub fn differences(self, other: Self) -> u16 {
        !self.0.simd_eq(other.0).to_bitmask() as u16
    }

    /// Bit `i` is set if `symbol` is at `i`.
    #[inline(always)]
    pub fn positions(self, symbol: u8) -> u16 {
        self.0.simd_eq(u8x16::splat(symbol)).to_bitmask() as u16
    }
}
