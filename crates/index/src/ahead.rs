//! Which letters come one, two and more steps on: a filter that turns a search away early.

use std::iter::zip;

const STEPS: usize = 8;

/// A set of letters for each step. Letters share 32 bits, so a set may seem to hold one that it
/// does not. A *way* is the same for one string: a letter a step, and none past its end.
#[derive(Clone, Copy, Default)]
pub struct Ahead([u32; STEPS]);

impl Ahead {
    pub const ANYTHING: Self = Self([u32::MAX; STEPS]);

    pub fn way(letters: impl Iterator<Item = char>) -> Self {
        let mut way = Self::default();
        zip(&mut way.0, letters).for_each(|(set, letter)| *set = bit(letter));
        way
    }

    /// Through `label`, and then on as `self` goes.
    pub fn after(mut self, label: char) -> Self {
        self.0.copy_within(..STEPS - 1, 1);
        self.0[0] = bit(label);
        self
    }

    pub fn add(&mut self, other: &Self) {
        zip(&mut self.0, other.0).for_each(|(set, more)| *set |= more);
    }

    #[inline]
    pub fn may_hold(&self, way: &Self) -> bool {
        self.holds_from(0, way, 0)
    }

    /// Whether it may hold something one edit from `way`.
    #[inline]
    pub fn may_nearly_hold(&self, way: &Self) -> bool {
        let miss = zip(self.0, way.0).position(|(set, letter)| letter & !set != 0);
        // The edit is at the first miss or before it, so all that follows must fit.
        miss.is_none_or(|at| {
            self.holds_from(at + 2, way, at + 2)
                || self.holds_from(at + 1, way, at)
                || self.holds_from(at, way, at + 1)
        })
    }

    #[inline]
    fn holds_from(&self, step: usize, way: &Self, way_step: usize) -> bool {
        let pairs = zip(&self.0[step.min(STEPS)..], &way.0[way_step.min(STEPS)..]);
        pairs.fold(0, |missing, (set, letter)| missing | letter & !set) == 0
    }

    /// At least this many letters of the first step have a lower bit than `label`.
    pub fn letters_before(&self, label: char) -> usize {
        (self.0[0] & (bit(label) - 1)).count_ones() as usize
    }
}

/// The bit that stands for `label` in a set.
pub fn bit(label: char) -> u32 {
    1 << (u32::from(label) % u32::BITS)
}

/// A character of a query.
pub struct Letter {
    pub label: char,
    /// It and those after it.
    pub way: Ahead,
}
