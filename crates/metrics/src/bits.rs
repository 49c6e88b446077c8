//! What the edit distances need of a mask, so that one recurrence serves words and vectors alike.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use wide::u16x16;

/// A bit for each row of a matrix, or of several matrices side by side.
pub trait Bits:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    const NONE: Self;
    const FIRST_ROW: Self;

    /// Adds, dropping a carry out of the last row.
    fn plus(self, other: Self) -> Self;

    /// Moves each bit on to the next row.
    #[inline(always)]
    fn down(self) -> Self {
        self.plus(self)
    }

    /// Moves the last row's bit to the first row.
    fn last_row(self) -> Self;
}

impl Bits for u64 {
    const NONE: Self = 0;
    const FIRST_ROW: Self = 1;

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self.wrapping_add(other)
    }

    #[inline(always)]
    fn last_row(self) -> Self {
        self >> (Self::BITS - 1)
    }
}

impl Bits for u16x16 {
    const NONE: Self = Self::ZERO;
    const FIRST_ROW: Self = Self::ONE;

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self + other
    }

    #[inline(always)]
    fn last_row(self) -> Self {
        self >> (u16::BITS - 1)
    }
}
