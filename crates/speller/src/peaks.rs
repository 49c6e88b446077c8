//! The commonest keys in ranges of ids, without reading the ranges.
//!
//! A tournament tree over blocks of keys gives the commonest key of any range, and so of any node
//! of the FST. Ranges wait in a heap under that key; taking it leaves the two ranges on its sides.
//! This is the "RMQ trie" of Hsu and Ottaviano (2013). The tree takes one byte a key.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use crate::records::KeyRecord;

/// The keys under one leaf of the tree.
const BLOCK: usize = 16;

/// A key's rarity above its id, so that the least is the commonest, and of those the first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Standing(u64);

impl Standing {
    /// Keys that are never suggested stand here or behind.
    const NEVER: Self = Self::new(f32::NEG_INFINITY, 0);

    const fn new(log_frequency: f32, id: u32) -> Self {
        // Floats without a sign are in the order of their bits.
        Self((log_frequency.abs().to_bits() as u64) << u32::BITS | id as u64)
    }

    fn best_of(keys: &[KeyRecord], ids: Range<usize>) -> Self {
        (ids.start as u32..)
            .zip(&keys[ids])
            .map(|(id, key)| Self::new(key.log_frequency.get(), id))
            .fold(Self::NEVER, Self::min)
    }

    fn id(self) -> u32 {
        self.0 as u32
    }
}

pub struct Peaks {
    /// Entry `n` is the better of `2n` and `2n + 1`. The second half has the whole blocks.
    tree: Vec<Standing>,
}

impl Peaks {
    pub fn new(keys: &[KeyRecord]) -> Self {
        let blocks = keys.len() / BLOCK;
        let mut tree = vec![Standing::NEVER; 2 * blocks];
        for (block, leaf) in tree[blocks..].iter_mut().enumerate() {
            *leaf = Standing::best_of(keys, block * BLOCK..(block + 1) * BLOCK);
        }
        for at in (1..blocks).rev() {
            tree[at] = tree[2 * at].min(tree[2 * at + 1]);
        }
        Self { tree }
    }

    /// The ids in `ranges` that may be suggested, commonest first.
    pub fn descending(
        &self,
        keys: &[KeyRecord],
        ranges: Vec<Range<u32>>,
    ) -> impl Iterator<Item = u32> {
        let entry = move |ids: Range<u32>| {
            let best = self.best(keys, ids.start as usize..ids.end as usize);
            (best < Standing::NEVER).then_some(Reverse((best, ids.start, ids.end)))
        };
        let mut waiting = BinaryHeap::with_capacity(ranges.len() + 8);
        let filled = ranges.into_iter().filter(|ids| !ids.is_empty());
        waiting.extend(filled.filter_map(entry));
        std::iter::from_fn(move || {
            let Reverse((best, start, end)) = waiting.pop()?;
            let sides = [start..best.id(), best.id() + 1..end];
            waiting.extend(sides.into_iter().filter_map(entry));
            Some(best.id())
        })
    }

    fn best(&self, keys: &[KeyRecord], ids: Range<usize>) -> Standing {
        let (first, end) = (ids.start.div_ceil(BLOCK), ids.end / BLOCK);
        if first >= end {
            return Standing::best_of(keys, ids);
        }
        let mut best = Standing::best_of(keys, ids.start..first * BLOCK)
            .min(Standing::best_of(keys, end * BLOCK..ids.end));
        let leaves = self.tree.len() / 2;
        let (mut low, mut high) = (leaves + first, leaves + end);
        while low < high {
            best = best.min(self.tree[low]).min(self.tree[high - 1]);
            (low, high) = (low.div_ceil(2), high / 2);
        }
        best
    }
}
