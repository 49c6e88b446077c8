//! Maps a dictionary's characters to the few symbols that the scan keeps bitmaps for.
//!
//! A common character has a symbol of its own. The rest share symbols, so the scan may take one
//! for another, and its matches are verified when the query holds such a character.

use std::collections::BTreeMap;

use crate::columns::Strings;

/// How many symbols there are.
pub const SYMBOLS: usize = 64;
/// Symbols below this are shared.
const SHARED: u8 = 16;
/// A character rarer than one in this many is not worth bitmaps of its own.
const RARE: usize = 2_000;
/// How many keys, evenly spread, decide which characters are common.
const SAMPLE: usize = 1_024;

pub struct Alphabet {
    /// Indexed by code point, up to the last common character.
    symbols: Vec<u8>,
    has_many_rare: bool,
}

impl Alphabet {
    pub fn of(keys: &Strings) -> Self {
        let mut counts = BTreeMap::<char, usize>::new();
        for id in (0..keys.count() as u32).step_by(keys.count() / SAMPLE + 1) {
            keys.get(id)
                .chars()
                .for_each(|c| *counts.entry(c).or_default() += 1);
        }
        let total: usize = counts.values().sum();
        let mut common: Vec<_> = counts.into_iter().collect();
        common.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let has_many_rare = common.len() > SYMBOLS;
        common.retain(|&(_, count)| count * RARE >= total);
        common.truncate(SYMBOLS - usize::from(SHARED));

        let end = common.iter().map(|&(c, _)| c as u32 + 1).max().unwrap_or(0);
        let mut symbols: Vec<u8> = (0..end).map(|code| shared(code, has_many_rare)).collect();
        for (symbol, (c, _)) in (SHARED..).zip(common) {
            symbols[c as usize] = symbol;
        }
        Self {
            symbols,
            has_many_rare,
        }
    }

    #[inline]
    pub fn symbol(&self, c: char) -> u8 {
        let listed = self.symbols.get(c as usize).copied();
        listed.unwrap_or_else(|| shared(c.into(), self.has_many_rare))
    }

    /// The most symbols that its keys can have.
    pub fn size(&self) -> usize {
        usize::from(self.symbols.iter().fold(SHARED, |most, &it| most.max(it))) + 1
    }

    pub fn is_shared(symbol: u8) -> bool {
        symbol < SHARED
    }
}

/// A few stray characters share one symbol, which saves memory; a large script needs them all.
fn shared(code: u32, has_many_rare: bool) -> u8 {
    if has_many_rare {
        code as u8 % SHARED
    } else {
        0
    }
}
