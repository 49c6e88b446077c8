//! The scan's tables, and a search over the lengths that a bound can reach.
//!
//! The time grows with the number of keys of about the query's length; `kernel` explains the rest.

use std::sync::OnceLock;

use fearless_simd::Level;
use smallvec::SmallVec;

use crate::alphabet::Alphabet;
use crate::automaton::Automaton;
use crate::bitmaps::Bitmaps;
use crate::columns::Strings;
use crate::kernel::{Query, kernel};
use crate::{Edits, Match, Reach};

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

    /// The bound is at least 1. It may find keys with another initial, whatever is asked.
    pub fn search(
        &self,
        level: Level,
        keys: &Strings,
        query: &[char],
        Reach {
            bound,
            edits,
            same_initial,
        }: Reach,
        found: &mut Vec<Match>,
    ) {
        let symbols: SmallVec<[u8; 64]> = query.iter().map(|&c| self.alphabet.symbol(c)).collect();
        let first = found.len();
        let reach = usize::from(bound);
        for length in query.len().saturating_sub(reach)..=query.len() + reach {
            if let Some((ids, bitmaps)) = self.group(keys, length) {
                let longer_by = length as isize - query.len() as isize;
                kernel(bound, longer_by)(
                    level,
                    ids,
                    bitmaps,
                    Query {
                        symbols: &symbols,
                        same_initial,
                    },
                    found,
                );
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
