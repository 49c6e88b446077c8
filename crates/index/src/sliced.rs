//! The Levenshtein automaton, run on a vector of keys of one length at once.
//!
//! A state (errors `e`, diagonal `d` = key position - query position) is a bitmap over the keys.
//! Each query character is one step, where `M(d)` is the keys that have this character at this
//! position + `d`:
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
//! reach the end. Keys are `FOREIGN` if they start with none of the query's first characters: they
//! spend an edit there, which leaves about half as many states. With all three as constants, the
//! loops unroll and the live states stay in registers.

use fearless_simd::prelude::*;

use crate::alphabet::SYMBOLS;
use crate::automaton::{BAND, CENTRE, LEVELS};
use crate::bitmaps::{BLOCK_LANES, Bitmaps, Block, MARGIN};

/// From this length, most of a query is read for nothing unless dead vectors are left early.
/// It is more than any sieve reads.
pub const LONG_QUERY: usize = 13;

/// Runs `$body` for each state, in rising errors. Both are constants, so unrolling is certain.
macro_rules! each_state {
    ($errors:ident, $diagonal:ident, $body:block) => {
        each_state!(@ $errors in [0 1 2 3 4] { each_state!(@ $diagonal in [0 1 2 3 4 5 6 7 8] $body); })
    };
    (@ $name:ident in [$($value:literal)*] $body:block) => {
        { $({ const $name: usize = $value; $body })* }
    };
}

/// Whether a state can be reached, and can go on to the end.
const fn is_live(
    k: usize,
    longer_by: isize,
    foreign: bool,
    errors: usize,
    diagonal: usize,
) -> bool {
    let d = diagonal as isize - CENTRE as isize;
    let spent = d.unsigned_abs() + (foreign && d <= 0) as usize;
    spent <= errors && errors <= k && errors + (longer_by - d).unsigned_abs() <= k
}

/// Before the query's first character, a key may have had characters too many, but not too few.
const fn is_live_at_start(k: usize, longer_by: isize, errors: usize, diagonal: usize) -> bool {
    diagonal >= CENTRE && is_live(k, longer_by, false, errors, diagonal)
}

/// One vector's share of a bitmap.
#[inline(always)]
pub fn load<S: Simd, V: SimdInt<S, Element = u64>>(simd: S, bitmap: &[Block], vector: usize) -> V {
    let lane = vector * V::LEN;
    V::from_slice(
        simd,
        &bitmap[lane / BLOCK_LANES].0[lane % BLOCK_LANES..][..V::LEN],
    )
}

#[inline(always)]
pub fn any<S: Simd, V: SimdInt<S, Element = u64>>(keys: V) -> bool {
    !keys.simd_eq(0).all_true()
}

/// The states of one vector of keys, by errors and diagonal. Only the live ones mean anything.
pub struct States<V, const K: usize, const D: isize> {
    within: [[V; BAND]; LEVELS],
    swapping: [[V; BAND]; LEVELS],
    /// The keys that are in some state.
    pub alive: V,
}

impl<V: Copy, const K: usize, const D: isize> States<V, K, D> {
    const LAST: usize = CENTRE.wrapping_add_signed(D);

    /// Whether a foreign key can be within the bound at all.
    pub const ADMITS_FOREIGN: bool = is_live(K, D, true, K, Self::LAST);

    /// Reads `query`, which may be only the first symbols of one.
    #[inline(always)]
    pub fn run<S: Simd, const FOREIGN: bool>(
        simd: S,
        bitmaps: &Bitmaps,
        vector: usize,
        query: &[u8],
    ) -> Self
    where
        V: SimdInt<S, Element = u64>,
    {
        let none = V::splat(simd, 0);
        let empty = [[none; BAND]; LEVELS];
        let mut states = Self {
            within: empty,
            swapping: empty,
            alive: !none,
        };
        each_state!(E, I, {
            if const { is_live_at_start(K, D, E, I) } {
                states.within[E][I] = !none;
            }
        });
        let per_block = BLOCK_LANES / V::LEN;
        let blocks = &bitmaps.blocks[vector / per_block..];
        let matches = {
            #[inline(always)]
            |starts: &[[u32; SYMBOLS]], symbol: u8, diagonal: usize| {
                let start = starts[diagonal][usize::from(symbol) % SYMBOLS] as usize;
                load(
                    simd,
                    std::slice::from_ref(&blocks[start]),
                    vector % per_block,
                )
            }
        };
        let mut steps = bitmaps.starts[MARGIN - CENTRE..].windows(BAND).zip(query);
        if FOREIGN && let Some((starts, &symbol)) = steps.next() {
            states.step::<S, false>(
                none,
                #[inline(always)]
                |d| {
                    if d > CENTRE {
                        matches(starts, symbol, d)
                    } else {
                        none
                    }
                },
            );
        }
        for (starts, &symbol) in steps {
            states.step::<S, FOREIGN>(
                none,
                #[inline(always)]
                |d| matches(starts, symbol, d),
            );
            if query.len() >= LONG_QUERY && !any(states.alive) {
                break;
            }
        }
        states
    }

    /// After the whole query, the keys that are at most `errors` edits away.
    #[inline(always)]
    pub fn accepted<S: Simd, const FOREIGN: bool>(&self, simd: S) -> [V; LEVELS]
    where
        V: SimdInt<S, Element = u64>,
    {
        let mut accepted = [V::splat(simd, 0); LEVELS];
        each_state!(E, I, {
            if const { I == Self::LAST && is_live(K, D, FOREIGN, E, I) } {
                accepted[E] = self.within[E][I];
            }
        });
        accepted
    }

    #[inline(always)]
    fn step<S: Simd, const FOREIGN: bool>(&mut self, none: V, matches: impl Fn(usize) -> V)
    where
        V: SimdInt<S, Element = u64>,
    {
        let old = self.within;
        self.alive = none;
        each_state!(E, I, {
            if const { is_live(K, D, FOREIGN, E, I) } {
                // Past the table's edge these wrap, to a state that is not live.
                const FEWER: usize = E.wrapping_sub(1);
                const LEFT: usize = (I + BAND - 1) % BAND;
                const RIGHT: usize = (I + 1) % BAND;
                let mut new = old[E][I] & matches(I);
                if const { is_live(K, D, FOREIGN, FEWER, RIGHT) } {
                    new |= old[FEWER % LEVELS][RIGHT];
                }
                if const { is_live(K, D, FOREIGN, FEWER, LEFT) } {
                    new |= self.within[FEWER % LEVELS][LEFT];
                }
                if const { is_live(K, D, FOREIGN, FEWER, I) } {
                    let spare = old[FEWER % LEVELS][I];
                    new |= spare | self.swapping[E][I] & matches(LEFT);
                    self.swapping[E][I] = spare & matches(RIGHT);
                }
                self.within[E][I] = new;
                // On one diagonal, the state with the most errors includes the others.
                if const { !is_live(K, D, FOREIGN, E + 1, I) } {
                    self.alive |= new;
                }
            }
        });
    }
}
