//! Learned costs of writing up to three characters as up to three others, after Eric Brill and
//! Robert Moore, "An improved error model for noisy channel spelling correction" (2000).
//!
//! A rewrite's cost is `-ln P(typed part | meant part)`, and a word's is that of the cheapest way to
//! cut its alignment into rewrites. Trying one alignment, not all, costs no measured accuracy.
//! Each rewrite has two costs, counted on different pairs, and the network weighs them.

use std::collections::HashMap;

use spelld_index::{FileReader, FormatError, Tag};

use super::align::{Alignment, Column, EDGE, GAP};
use crate::hashed::{HashedTable, mix};

/// The most columns in a rewrite.
const SPAN: usize = Alignment::CONTEXT + 1;
/// How many costs a rewrite has.
pub const CHANNELS: usize = 2;
/// Costs are stored in these steps.
const STEPS_PER_NAT: f32 = 8.0;
/// The cost of an edit that no rewrite explains.
const UNEXPLAINED: u16 = 9 * STEPS_PER_NAT as u16;
/// Added to each count of a meant part, so that a rare part's rewrites are not overrated.
const PRIOR_SIGHTINGS: f32 = 20.0;
/// Taken from each count of a rewrite, as one sighting overstates it.
const DISCOUNT: f32 = 0.5;

/// Up to three characters, 21 bits each.
type Part = u64;

/// The rewrites that end with the last of `columns`, shortest first, as (meant, typed).
#[inline]
fn ending(columns: &[Column]) -> impl Iterator<Item = (Part, Part)> {
    let add = |part: Part, c: char| {
        if c == GAP {
            part
        } else {
            part << 21 | Part::from(c)
        }
    };
    columns
        .iter()
        .rev()
        .take(SPAN)
        .scan((0, 0), move |parts, column| {
            *parts = (add(parts.0, column.meant), add(parts.1, column.typed));
            Some(*parts)
        })
}

pub struct Rewrites(HashedTable<CHANNELS>);

impl Rewrites {
    pub fn open(file: &FileReader, tag: Tag) -> Result<Self, FormatError> {
        HashedTable::open(file, tag).map(Self)
    }

    /// The cost of an alignment in each channel, in nats.
    pub fn costs(&self, columns: &[Column]) -> [f32; CHANNELS] {
        // The best costs up to each of the last columns, latest first.
        let mut recent = [[0u16; CHANNELS]; SPAN];
        for end in 1..=columns.len() {
            let alone = if columns[end - 1].is_edit() {
                UNEXPLAINED
            } else {
                0
            };
            let mut best = recent[0].map(|cost| cost + alone);
            for (before, (meant, typed)) in recent.iter().zip(ending(&columns[..end])) {
                if meant != typed
                    && let Some(costs) = self.0.get(mix(meant, typed))
                {
                    best =
                        std::array::from_fn(|at| best[at].min(before[at] + u16::from(costs[at])));
                }
            }
            recent = [best, recent[0], recent[1]];
        }
        recent[0].map(|steps| f32::from(steps) / STEPS_PER_NAT)
    }
}

/// What rewrite costs are estimated from.
#[derive(Clone, Default)]
pub struct RewriteCounts {
    rewrites: HashMap<(Part, Part), [f32; CHANNELS]>,
    meant: HashMap<Part, [f32; CHANNELS]>,
}

impl RewriteCounts {
    /// Counts that the key `meant` was typed as the key `typed`, with a weight for each channel.
    pub fn add(&mut self, typed: &str, meant: &str, weights: [f32; CHANNELS]) {
        let count =
            |counts: &mut [f32; CHANNELS]| (0..CHANNELS).for_each(|at| counts[at] += weights[at]);
        let mut alignment = Alignment::default();
        alignment.set_typed(typed);
        alignment.align(meant);
        for end in 1..=alignment.columns.len() {
            for rewrite in ending(&alignment.columns[..end]).filter(|(meant, typed)| meant != typed)
            {
                count(self.rewrites.entry(rewrite).or_default());
            }
        }
        let whole: Vec<Column> = [EDGE]
            .into_iter()
            .chain(meant.chars())
            .chain([EDGE])
            .map(Column::same)
            .collect();
        for end in 1..=whole.len() {
            // The empty part is wherever something could be added.
            for part in ending(&whole[..end]).map(|(part, _)| part).chain([0]) {
                count(self.meant.entry(part).or_default());
            }
        }
    }

    /// The bytes that [`Rewrites::open`] reads.
    pub(super) fn table(&self) -> Vec<u8> {
        let cost = |seen: f32, chances: f32| {
            let share = (seen - DISCOUNT * seen.min(1.0)) / (chances + PRIOR_SIGHTINGS);
            // An infinite cost saturates.
            (-share.ln() * STEPS_PER_NAT).round() as u8
        };
        let mut entries: Vec<_> = self
            .rewrites
            .iter()
            .map(|(&(meant, typed), seen)| {
                let chances = self.meant[&meant];
                let sightings = seen.iter().sum::<f32>();
                (
                    !sightings.to_bits(),
                    mix(meant, typed),
                    std::array::from_fn(|at| cost(seen[at], chances[at])),
                )
            })
            .collect();
        entries.sort_unstable();
        HashedTable::<CHANNELS>::bytes_of(entries.into_iter().map(|(_, hash, costs)| (hash, costs)))
    }
}
