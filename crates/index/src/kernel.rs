//! Runs the sliced automaton over all keys of one length, doing as little as it can.
//!
//! Keys are sorted, so few vectors hold one that starts as the query does. Those read the whole
//! query. The foreign rest are sieved by its first few characters, with no branch to mispredict,
//! and only the survivors read it all. A long query, such as a phrase, is worth sieving every vector by.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u64x8};

use crate::Match;
use crate::bitmaps::{Bitmaps, set_bits};
use crate::sliced::{LONG_QUERY, States, any, load};

/// The sieve reads this many characters more than can go unmatched.
const SIEVE_MATCHES: usize = 4;
/// Vectors handled at a time: one bit of a machine word for each.
const BATCH: usize = u64::BITS as usize;

/// What a kernel looks for.
#[derive(Clone, Copy)]
pub struct Query<'a> {
    pub symbols: &'a [u8],
    /// Lets it skip vectors in which no key starts with the first symbol.
    pub same_initial: bool,
}

/// Appends the matches of a query among the keys `ids`, which the bitmaps slice.
pub type Kernel = fn(Level, &[u32], &Bitmaps, Query<'_>, &mut Vec<Match>);

/// The kernel for keys that are `longer_by` characters longer than the query.
pub fn kernel(bound: u8, longer_by: isize) -> Kernel {
    macro_rules! pick {
        ($($k:literal by $scan:ident: $($d:literal),*;)*) => {
            match (bound, longer_by) {
                $($(($k, $d) => |level, ids, bitmaps, query, found| {
                    dispatch!(level, simd => $scan::<_, $k, { $d }>(simd, ids, bitmaps, query, found))
                },)*)*
                _ => unreachable!("no kernel for bound {bound} and difference {longer_by}"),
            }
        };
    }
    pick! {
        1 by scan_blocks: -1, 0, 1;
        2 by scan_blocks: -2, -1, 0, 1, 2;
        3 by scan_registers: -3, -2, -1, 0, 1, 2, 3;
        4 by scan_registers: -4, -3, -2, -1, 0, 1, 2, 3, 4;
    }
}

/// With few states, each can span several registers, and a step serves more keys.
#[inline(always)]
fn scan_blocks<S: Simd, const K: usize, const D: isize>(
    simd: S,
    ids: &[u32],
    bitmaps: &Bitmaps,
    query: Query<'_>,
    found: &mut Vec<Match>,
) {
    scan::<S, u64x8<S>, K, D>(simd, ids, bitmaps, query, found);
}

/// With many states, one register for each is all that fits.
#[inline(always)]
fn scan_registers<S: Simd, const K: usize, const D: isize>(
    simd: S,
    ids: &[u32],
    bitmaps: &Bitmaps,
    query: Query<'_>,
    found: &mut Vec<Match>,
) {
    scan::<S, S::u64s, K, D>(simd, ids, bitmaps, query, found);
}

#[inline(always)]
fn scan<S: Simd, V: SimdInt<S, Element = u64>, const K: usize, const D: isize>(
    simd: S,
    ids: &[u32],
    bitmaps: &Bitmaps,
    query: Query<'_>,
    found: &mut Vec<Match>,
) {
    let Query {
        symbols: query,
        same_initial,
    } = query;
    // A key's first character can match one that deletions, or a swap, bring to the front.
    let reach = (K.wrapping_add_signed(-D) / 2).max(usize::from(D.unsigned_abs() < K));
    let reach = if same_initial { 0 } else { reach };
    let front = query.iter().take(reach + 1).map(|symbol| 1 << symbol);
    let front = front.reduce(|set, symbol| set | symbol).unwrap_or(u64::MAX);
    let sieve = K - D.max(0) as usize + SIEVE_MATCHES;
    let keys = 64 * V::LEN;
    let vectors = ids.len().div_ceil(keys);

    for first in (0..vectors).step_by(BATCH) {
        let count = (vectors - first).min(BATCH);
        let mut near = 0;
        for at in 0..count {
            let initials: V = load(simd, &bitmaps.initials, first + at);
            near |= u64::from(any(initials & front)) << at;
        }
        let mut foreign = !near & u64::MAX >> (BATCH - count);
        if query.len() >= LONG_QUERY {
            near = sift::<S, V, K, D, false>(simd, bitmaps, first, near, &query[..sieve]);
        }
        for vector in set_bits(near).map(|at| first + at) {
            let states = States::<V, K, D>::run::<S, false>(simd, bitmaps, vector, query);
            collect(
                &states.accepted::<S, false>(simd)[..=K],
                &ids[vector * keys..],
                found,
            );
        }
        if same_initial || !States::<V, K, D>::ADMITS_FOREIGN {
            continue;
        }
        if sieve + 1 < query.len() {
            foreign = sift::<S, V, K, D, true>(simd, bitmaps, first, foreign, &query[..sieve]);
        }
        for vector in set_bits(foreign).map(|at| first + at) {
            let states = States::<V, K, D>::run::<S, true>(simd, bitmaps, vector, query);
            collect(
                &states.accepted::<S, true>(simd)[..=K],
                &ids[vector * keys..],
                found,
            );
        }
    }
}

/// Those of the `vectors`, a bit for each from `first` on, with a key that may match after `start`.
#[inline(always)]
fn sift<
    S: Simd,
    V: SimdInt<S, Element = u64>,
    const K: usize,
    const D: isize,
    const FOREIGN: bool,
>(
    simd: S,
    bitmaps: &Bitmaps,
    first: usize,
    mut vectors: u64,
    start: &[u8],
) -> u64 {
    for at in set_bits(vectors) {
        let states = States::<V, K, D>::run::<S, FOREIGN>(simd, bitmaps, first + at, start);
        vectors ^= u64::from(!any(states.alive)) << at;
    }
    vectors
}

/// Adds the accepted keys, `within[e]` being those at most `e` edits away.
#[inline(always)]
fn collect<S: Simd, V: SimdInt<S, Element = u64>>(
    within: &[V],
    ids: &[u32],
    found: &mut Vec<Match>,
) {
    let Some((all, nearer)) = within.split_last() else {
        return;
    };
    for lane in set_bits((!all.simd_eq(0)).to_bitmask()).map(|lane| lane % V::LEN) {
        for bit in set_bits(all[lane]) {
            // The last vector's padding has no id.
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
