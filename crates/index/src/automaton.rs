//! The Levenshtein automaton of one query, fed a key one character at a time.
//!
//! This is the bit-parallel simulation of Wu and Manber (1992), kept to the band of diagonals that
//! the bound can reach, so a query of any length fits in one small word per error count. After `j`
//! characters of the key, bit `CENTRE + d` of `within[e]` says that they are at most `e` edits
//! from the first `j + d` characters of the query.

use crate::{Edits, MAX_BOUND};

/// The index of the diagonal on which key and query keep step.
pub const CENTRE: usize = MAX_BOUND as usize;
/// How many diagonals a bound can reach.
pub const BAND: usize = 2 * CENTRE + 1;
/// How many error counts there are.
pub const LEVELS: usize = MAX_BOUND as usize + 1;

pub struct Automaton<'a> {
    query: &'a [char],
    bound: usize,
    edits: Edits,
}

#[derive(Clone, Copy, Default)]
pub struct State {
    within: [u16; LEVELS],
    /// Diagonals on which the first half of a swap has been read.
    swapping: [u16; LEVELS],
    read: usize,
}

impl<'a> Automaton<'a> {
    pub fn new(query: &'a [char], bound: u8, edits: Edits) -> Self {
        let bound = bound.into();
        Self {
            query,
            bound,
            edits,
        }
    }

    pub fn start(&self) -> State {
        let mut state = State::default();
        for e in 0..=self.bound {
            state.within[e] = ((2 << e) - 1) << CENTRE & self.inside_query(0);
        }
        state
    }

    /// Reads one character. `None` means that no key that goes on from here is within the bound.
    pub fn step(&self, old: &State, next: char) -> Option<State> {
        let matches = (0..BAND)
            .filter(|&bit| self.query_at(old, bit) == Some(next))
            .fold(0, |bits, bit| bits | 1 << bit);
        let mut new = State {
            read: old.read + 1,
            ..State::default()
        };
        let inside = self.inside_query(new.read);
        new.within[0] = old.within[0] & matches;
        for e in 1..=self.bound {
            let spare = old.within[e - 1];
            let edited = spare | spare >> 1 | new.within[e - 1] << 1;
            let swapped = old.swapping[e] & matches << 1;
            new.within[e] = (old.within[e] & matches | edited | swapped) & inside;
            if self.edits == Edits::WithSwaps {
                new.swapping[e] = spare & matches >> 1;
            }
        }
        (new.within[self.bound] != 0).then_some(new)
    }

    /// The edits between the whole query and what has been read, if within the bound.
    pub fn accepts(&self, state: &State) -> Option<u8> {
        let bit = (CENTRE + self.query.len()).checked_sub(state.read)?;
        let reached = |&e: &usize| bit < BAND && state.within[e] >> bit & 1 == 1;
        (0..=self.bound).find(reached).map(|e| e as u8)
    }

    /// The edits between the query and `key`, if within the bound.
    pub fn distance(&self, key: &str) -> Option<u8> {
        let mut chars = key.chars();
        self.accepts(&chars.try_fold(self.start(), |state, next| self.step(&state, next))?)
    }

    /// Once no edit is left to spend, the only characters that can follow, each once.
    pub fn forced(&self, state: &State) -> Option<impl Iterator<Item = char>> {
        if self.bound > 0 && state.within[self.bound - 1] != 0 {
            return None;
        }
        let wanted = state.within[self.bound] | state.swapping[self.bound] >> 1;
        let char_at = move |bit| self.query_at(state, bit).filter(|_| wanted >> bit & 1 == 1);
        let is_first = move |&bit: &usize| (0..bit).all(|earlier| char_at(earlier) != char_at(bit));
        let live = (0..BAND).filter(move |bit| wanted >> bit & 1 == 1);
        Some(live.filter(is_first).filter_map(char_at))
    }

    fn query_at(&self, state: &State, bit: usize) -> Option<char> {
        self.query
            .get((state.read + bit).wrapping_sub(CENTRE))
            .copied()
    }

    /// The diagonals that have not run past the query's end.
    fn inside_query(&self, read: usize) -> u16 {
        (1 << (CENTRE + self.query.len() + 1)
            .saturating_sub(read)
            .min(BAND))
            - 1
    }
}
