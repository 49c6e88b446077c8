//! Edit distances, 64 rows of the matrix at a time.
//!
//! The method is from Heikki Hyyrö, "A bit-vector algorithm for computing Levenshtein and Damerau
//! edit distances" (2003), and keeps its names. In the matrix `D`, row `i` is a position of the
//! pattern `a` and column `j` one of the text `b`. Neighbouring cells differ by at most 1, so a
//! column is a few masks: `vp` and `vn` mark the rows that are one more and one less than the row
//! above, `hp` and `hn` say the same against the column before, and `d0` marks those where
//! `D[i][j] = D[i-1][j-1]`. A swap is one more way to set `d0`.
//!
//! Hyyrö's swaps are of neighbours only. The true Damerau-Levenshtein distance also swaps across a
//! gap, at one edit for each symbol in it. With a gap in both strings, substituting is no dearer,
//! which leaves two cases. Each pays only if every step that it replaces costs an edit:
//!
//! - A gap in the pattern, `a[k] = b[j]` and `a[i] = b[j-1]`: in column `j-1`, `d0` is clear at row
//!   `k` and `vp` is set on all rows between `k` and `i`. An addition carries a bit along that run.
//! - A gap in the text, `a[i] = b[l]` and `a[i-1] = b[j]`: on row `i-1`, `d0` is clear in column `l`
//!   and `hp` is set in all columns between `l` and `j`. A mask keeps such swaps open.
//!
//! A pair takes `⌈|a| / 64⌉ · |b|` steps. No diagonal of `D` ever falls, so the work stops once the
//! one that ends in the last cell has passed the cutoff.

use spelld_plugin::Score;
use wide::u16x16;

use crate::{
    bits::Bits,
    cutoff::Cutoff,
    kernel::Kernel,
    lanes::{Lanes, count_ones, lowest_in_lanes},
    pattern::{BLOCK, Block, Pattern, Symbol, lowest},
};

/// Levenshtein's edits alone.
pub const NO_SWAPS: u8 = 0;
/// Swaps of symbols that are neighbours in both strings.
pub const NEIGHBOUR_SWAPS: u8 = 1;
/// Swaps across a gap, too.
pub const GAPPED_SWAPS: u8 = 2;

/// Gives the distance and the similarity `1 - distance / longer length`, or no score past the cutoff.
#[derive(Clone, Copy, Debug, Default)]
pub struct Edits<const SWAPS: u8>(pub Cutoff);

impl<const SWAPS: u8> Kernel for Edits<SWAPS> {
    #[inline(always)]
    fn measure<S: Symbol>(&self, pattern: &Pattern<'_, S>, text: &[S]) -> Score {
        let Self(cutoff) = *self;
        let rows = pattern.symbols.len();
        if !cutoff.admits(rows.abs_diff(text.len())) {
            return Score::INCOMPARABLE;
        }
        let distance = if let [block] = pattern.blocks() {
            let mut column = Column::first();
            for &symbol in text {
                column.advance::<SWAPS>(block.positions(symbol), Carry::TOP);
            }
            cell(&[column], rows, text.len())
        } else {
            distance_over_blocks::<SWAPS, S>(pattern.blocks(), rows, text, cutoff)
        };
        judge(distance as u32, rows.max(text.len()) as u32, cutoff)
    }

    #[inline(always)]
    fn measure_lanes(&self, lanes: &Lanes<'_>, scores: &mut [Score]) {
        let Self(cutoff) = *self;
        let mut column = Column::first();
        for pm in lanes.positions() {
            column.advance::<SWAPS>(pm, Carry::TOP);
        }
        let (top, rows) = (
            u16x16::splat(lanes.typed_len()),
            lowest_in_lanes(lanes.lengths),
        );
        let distances =
            (top + count_ones(column.vp & rows) - count_ones(column.vn & rows)).to_array();
        let longer = top.max(lanes.lengths.into()).to_array();
        for ((score, &distance), &longer) in scores.iter_mut().zip(&distances).zip(&longer) {
            *score = judge(distance.into(), longer.into(), cutoff);
        }
    }
}

#[inline(always)]
fn judge(distance: u32, longer: u32, cutoff: Cutoff) -> Score {
    if cutoff.admits(distance as usize) {
        Score::from_distance(distance.into(), longer.into())
    } else {
        Score::INCOMPARABLE
    }
}

/// The distance, or else some number past the cutoff.
#[inline(never)]
fn distance_over_blocks<const SWAPS: u8, S: Symbol>(
    blocks: &[Block<S>],
    rows: usize,
    text: &[S],
    cutoff: Cutoff,
) -> usize {
    let mut columns = vec![Column::first(); blocks.len()];
    let mut done = 0;
    let mut at_least = rows.abs_diff(text.len());
    for stretch in text.chunks(BLOCK) {
        for &symbol in stretch {
            let mut carry = Carry::TOP;
            for (column, block) in columns.iter_mut().zip(blocks) {
                carry = column.advance::<SWAPS>(block.positions(symbol), carry);
            }
        }
        done += stretch.len();
        if let Some(row) = rows.checked_sub(text.len() - done) {
            at_least = cell(&columns, row, done);
        }
        if !cutoff.admits(at_least) {
            break;
        }
    }
    at_least
}

/// `D[i][j]`, from the blocks of column `j`.
#[inline]
fn cell(column: &[Column<u64>], i: usize, j: usize) -> usize {
    let mut value = j;
    for (index, block) in column.iter().enumerate() {
        let rows = lowest(i.saturating_sub(index * BLOCK));
        value += (block.vp & rows).count_ones() as usize;
        value -= (block.vn & rows).count_ones() as usize;
    }
    value
}

/// One block of rows of the latest column.
#[derive(Clone, Copy)]
struct Column<B> {
    vp: B,
    vn: B,
    d0: B,
    /// The rows that match this column's symbol.
    pm: B,
    /// The rows at which a swap across a gap in the text may end in the next column.
    open_swaps: B,
}

/// The bits that one block's last row shifts into the next block's first.
#[derive(Clone, Copy)]
struct Carry<B> {
    hp: B,
    hn: B,
    swap: B,
    pm: B,
    not_d0: B,
}

impl<B: Bits> Carry<B> {
    /// Row 0, where `D[0][j] = j`.
    const TOP: Self = Self {
        hp: B::FIRST_ROW,
        hn: B::NONE,
        swap: B::NONE,
        pm: B::NONE,
        not_d0: B::NONE,
    };
}

impl<B: Bits> Column<B> {
    /// Column 0, where `D[i][0] = i`.
    #[inline(always)]
    fn first() -> Self {
        Self {
            vp: !B::NONE,
            vn: B::NONE,
            d0: !B::NONE,
            pm: B::NONE,
            open_swaps: B::NONE,
        }
    }

    /// Moves on to a column whose symbol matches the rows `pm`.
    #[inline(always)]
    fn advance<const SWAPS: u8>(&mut self, pm: B, above: Carry<B>) -> Carry<B> {
        let Self { vp, vn, .. } = *self;
        let along_vp = |rows: B| ((rows & vp).plus(vp) ^ vp) | rows;

        let swap_starts = if SWAPS == NO_SWAPS {
            B::NONE
        } else {
            !self.d0 & pm
        };
        let mut swap_ends = swap_starts.down() | above.swap;
        let mut unfinished_swaps = swap_starts;
        let mut text_gap_swaps = B::NONE;
        if SWAPS == GAPPED_SWAPS {
            swap_ends = along_vp(swap_ends);
            unfinished_swaps = unfinished_swaps | (swap_ends & vp);
            text_gap_swaps = self.open_swaps & (pm.down() | above.pm);
        }

        let d0 = along_vp(pm | above.hn) | vn | (swap_ends & self.pm) | text_gap_swaps;
        let hp = vn | !(d0 | vp);
        let hn = d0 & vp;
        let hp_above = hp.down() | above.hp;
        let hn_above = hn.down() | above.hn;

        self.vp = hn_above | !(d0 | hp_above);
        self.vn = hp_above & d0;
        self.d0 = d0;
        self.pm = pm;
        if SWAPS == GAPPED_SWAPS {
            self.open_swaps = (self.open_swaps & hp_above) | (((!d0).down() | above.not_d0) & pm);
        }
        Carry {
            hp: hp.last_row(),
            hn: hn.last_row(),
            swap: unfinished_swaps.last_row(),
            pm: pm.last_row(),
            not_d0: (!d0).last_row(),
        }
    }
}
