//! The sliced scan: the Levenshtein automaton, run on a block of 512 keys at once.
//!
//! Keys are grouped by length. A state (errors `e`, diagonal `d` = key position - query position)
//! is a bitmap over the block, and each query character is one step, where `M(d)` is the keys that
//! have this character at this position + `d`:
//!
//! ```text
//! new[e][d] = old[e][d] & M(d)                  a match
//!           | old[e-1][d]                       a substitution
//!           | old[e-1][d+1] | new[e-1][d-1]     a character too many, too few
//!           | swap[e][d] & M(d-1)               the second half of a swap
//! swap[e][d] = old[e-1][d] & M(d+1)
//! ```
//!
//! For bound `K` and length difference `D`, only states with `|d| <= e` and `|D - d| <= K - e` can
//! reach the end. With both as constants the loops unroll and those states live in registers.
//! Sorted keys share prefixes, so most blocks are empty after a few steps, and are left there.
//! The time grows with the number of keys of about the query's length.

use std::sync::OnceLock;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u64x8};
use smallvec::SmallVec;

use crate::alphabet::{Alphabet, SYMBOLS};
use crate::automaton::Automaton;
use crate::bitmaps::{BLOCK_KEYS, Bitmaps, MARGIN};
use crate::columns::Strings;
use crate::{Edits, MAX_BOUND, Match};

const CENTRE: usize = MAX_BOUND as usize;
const BAND: usize = 2 * CENTRE + 1;
const LEVELS: usize = MAX_BOUND as usize + 1;

/// The scan's tables. A length's bitmaps are built when first needed, so one query starts quickly.
pub struct Scan {
    alphabet: Alphabet,
    by_length: Vec<Group>,
}

#[derive(Default)]
struct Group {
    ids: Vec<u32>,
    bitmaps: OnceLock<Bitmaps>,
}

impl Scan {
    pub fn new(keys: &Strings) -> Self {
        let mut by_length: Vec<Group> = Vec::new();
        for (id, key) in (0..).zip(keys.iter()) {
            let length = if key.is_ascii() {
                key.len()
            } else {
                key.chars().count()
            };
            if by_length.len() <= length {
                by_length.resize_with(length + 1, Group::default);
            }
            by_length[length].ids.push(id);
        }
        by_length
            .iter_mut()
            .for_each(|group| group.ids.shrink_to_fit());
        Self {
            alphabet: Alphabet::of(keys),
            by_length,
        }
    }

    pub fn warm(&self, keys: &Strings) {
        for length in 0..self.by_length.len() {
            self.group(keys, length);
        }
    }

    /// `bound` is at least 1.
    pub fn search(
        &self,
        level: Level,
        keys: &Strings,
        query: &[char],
        bound: u8,
        edits: Edits,
        found: &mut Vec<Match>,
    ) {
        let symbols: SmallVec<[u8; 64]> = query.iter().map(|&c| self.alphabet.symbol(c)).collect();
        let first = found.len();
        let reach = usize::from(bound);
        for length in query.len().saturating_sub(reach)..=query.len() + reach {
            if let Some((ids, bitmaps)) = self.group(keys, length) {
                let longer_by = length as isize - query.len() as isize;
                kernel(bound, longer_by)(level, ids, bitmaps, &symbols, found);
            }
        }
        // The kernels allow swaps and confuse shared symbols: either finds too much, never too little.
        if edits == Edits::Levenshtein || symbols.iter().any(|&symbol| Alphabet::is_shared(symbol))
        {
            let automaton = Automaton::new(query, bound, edits);
            let verify = |Match { id, .. }| {
                let distance = automaton.distance(keys.get(id))?;
                Some(Match { id, distance })
            };
            let unverified = found.split_off(first);
            found.extend(unverified.into_iter().filter_map(verify));
        }
    }

    fn group(&self, keys: &Strings, length: usize) -> Option<(&[u32], &Bitmaps)> {
        let Group { ids, bitmaps } = self.by_length.get(length)?;
        let build = || Bitmaps::new(keys, ids, length, &self.alphabet);
        (!ids.is_empty()).then(|| (&ids[..], bitmaps.get_or_init(build)))
    }
}

type Kernel = fn(Level, &[u32], &Bitmaps, &[u8], &mut Vec<Match>);

fn kernel(bound: u8, longer_by: isize) -> Kernel {
    macro_rules! pick {
        ($($k:literal: $($d:literal)*;)*) => {
            match (bound, longer_by) {
                $($(($k, $d) => scan_at_level::<$k, { $d }>,)*)*
                _ => unreachable!("no kernel for bound {bound} and difference {longer_by}"),
            }
        };
    }
    pick! {
        1: -1 0 1;
        2: -2 -1 0 1 2;
        3: -3 -2 -1 0 1 2 3;
        4: -4 -3 -2 -1 0 1 2 3 4;
    }
}

fn scan_at_level<const K: usize, const D: isize>(
    level: Level,
    ids: &[u32],
    bitmaps: &Bitmaps,
    query: &[u8],
    found: &mut Vec<Match>,
) {
    dispatch!(level, simd => scan::<_, K, D>(simd, ids, bitmaps, query, found));
}

/// Runs `$body` once for each `$name` listed, as a constant, so that unrolling is certain.
macro_rules! unrolled {
    ($name:ident in [$($value:literal)*] $body:block) => {
        $({ const $name: usize = $value; $body })*
    };
}

/// Whether `e` errors can both reach the diagonal `CENTRE + d` and go on to the end.
const fn is_live<const K: usize, const D: isize>(e: usize, diagonal: usize) -> bool {
    let d = diagonal as isize - CENTRE as isize;
    d.unsigned_abs() <= e && e + (D - d).unsigned_abs() <= K
}

/// Whether a swap can end in this state.
const fn can_swap<const K: usize, const D: isize>(e: usize, diagonal: usize) -> bool {
    e > 0 && is_live::<K, D>(e, diagonal) && is_live::<K, D>(e - 1, diagonal)
}

/// The states of one block, by errors and diagonal. Those that are not live stay empty.
type States<S> = [[u64x8<S>; BAND]; LEVELS];

#[inline(always)]
fn scan<S: Simd, const K: usize, const D: isize>(
    simd: S,
    ids: &[u32],
    bitmaps: &Bitmaps,
    query: &[u8],
    found: &mut Vec<Match>,
) {
    let none = u64x8::splat(simd, 0);
    let starts = &bitmaps.starts[MARGIN - CENTRE..][..query.len() + BAND - 1];
    'blocks: for (block, ids) in ids.chunks(BLOCK_KEYS).enumerate() {
        let blocks = &bitmaps.blocks[block..];
        let mut states: States<S> = [[none; BAND]; LEVELS];
        let mut swaps = states;
        unrolled!(E in [0 1 2 3 4] {
            unrolled!(I in [4 5 6 7 8] {
                if const { is_live::<K, D>(E, I) } {
                    states[E][I] = !none;
                }
            });
        });
        for (position, (&symbol, starts)) in query.iter().zip(starts.windows(BAND)).enumerate() {
            let matches = {
                #[inline(always)]
                |diagonal: usize| {
                    let start = starts[diagonal][usize::from(symbol) % SYMBOLS];
                    u64x8::load_array_ref(simd, &blocks[start as usize].0)
                }
            };
            let alive = step::<S, K, D>(none, &mut states, &mut swaps, matches);
            // An earlier test would seldom end the block, and often be mispredicted.
            if position >= K + 2 && is_empty(alive) {
                continue 'blocks;
            }
        }
        collect(
            &states.map(|by_diagonal| *by_diagonal[CENTRE.wrapping_add_signed(D)])[..=K],
            ids,
            found,
        );
    }
}

/// Reads one query character, and returns the keys that are still in some state.
#[inline(always)]
fn step<S: Simd, const K: usize, const D: isize>(
    none: u64x8<S>,
    states: &mut States<S>,
    swaps: &mut States<S>,
    matches: impl Fn(usize) -> u64x8<S>,
) -> u64x8<S> {
    let old = *states;
    let mut alive = none;
    unrolled!(E in [0 1 2 3 4] {
        unrolled!(I in [0 1 2 3 4 5 6 7 8] {
            if const { is_live::<K, D>(E, I) } {
                let (fewer, left, right) = (E.saturating_sub(1), I.saturating_sub(1), (I + 1) % BAND);
                let mut new = old[E][I] & matches(I);
                if const { E > 0 && is_live::<K, D>(E.saturating_sub(1), I + 1) } {
                    new |= old[fewer][right];
                }
                if const { E > 0 && I > 0 && is_live::<K, D>(E.saturating_sub(1), I.saturating_sub(1)) } {
                    new |= states[fewer][left];
                }
                if const { can_swap::<K, D>(E, I) } {
                    new |= old[fewer][I] | swaps[E][I] & matches(left);
                    swaps[E][I] = old[fewer][I] & matches(right);
                }
                states[E][I] = new;
                // On one diagonal, the state with the most errors includes the others.
                if const { !is_live::<K, D>(E + 1, I) } {
                    alive |= new;
                }
            }
        });
    });
    alive
}

#[inline(always)]
fn is_empty<S: Simd>(keys: u64x8<S>) -> bool {
    let (low, high) = keys.split();
    (low | high).simd_eq(0).all_true()
}

/// Adds the keys of the final states, `within[e]` being those at most `e` edits away.
#[inline(always)]
fn collect(within: &[[u64; BLOCK_KEYS / 64]], ids: &[u32], found: &mut Vec<Match>) {
    let Some((all, nearer)) = within.split_last() else {
        return;
    };
    let mut lanes = (0..).zip(all).fold(0u32, |lanes, (lane, &keys)| {
        lanes | u32::from(keys != 0) << lane
    });
    while lanes != 0 {
        let lane = lanes.trailing_zeros() as usize % all.len();
        lanes &= lanes - 1;
        let mut keys = all[lane];
        while keys != 0 {
            let bit = keys.trailing_zeros() as usize;
            keys &= keys - 1;
            // The last block's padding has no id.
            let Some(&id) = ids.get(lane * 64 + bit) else {
                return;
            };
            let distance = nearer
                .iter()
                .map(|keys| (!keys[lane] >> bit & 1) as u8)
                .sum();
            found.push(Match { id, distance });
        }
    }
}
