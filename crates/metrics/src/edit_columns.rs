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

use crate::{
    cutoff::Cutoff,
    pattern::{BLOCK, Block, Pattern, Symbol, lowest},
};

/// Levenshtein's edits alone.
pub const NO_SWAPS: u8 = 0;
/// Swaps of symbols that are neighbours in both strings.
pub const NEIGHBOUR_SWAPS: u8 = 1;
/// Swaps across a gap, too.
pub const GAPPED_SWAPS: u8 = 2;

/// The distance and the similarity `1 - distance / longer length`, or no score past the cutoff.
#[inline]
pub fn score<const SWAPS: u8, S: Symbol>(
    pattern: &Pattern<'_, S>,
    text: &[S],
    cutoff: Cutoff,
) -> Score {
    let rows = pattern.symbols.len();
    if !cutoff.admits(rows.abs_diff(text.len())) {
        return Score::INCOMPARABLE;
    }
    let distance = if let [block] = pattern.blocks() {
        let mut column = Column::FIRST;
        for &symbol in text {
            column.advance::<SWAPS>(block.positions(symbol), Carry::TOP);
        }
        Some(cell(&[column], rows, text.len())).filter(|&distance| cutoff.admits(distance))
    } else {
        distance_over_blocks::<SWAPS, S>(pattern.blocks(), rows, text, cutoff)
    };
    distance.map_or(Score::INCOMPARABLE, |distance| {
        Score::from_distance(
            f64::from(distance as u32),
            f64::from(rows.max(text.len()) as u32),
        )
    })
}

#[inline(never)]
fn distance_over_blocks<const SWAPS: u8, S: Symbol>(
    blocks: &[Block<S>],
    rows: usize,
    text: &[S],
    cutoff: Cutoff,
) -> Option<usize> {
    let mut columns = vec![Column::FIRST; blocks.len()];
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
            return None;
        }
    }
    Some(at_least)
}

/// `D[i][j]`, from the blocks of column `j`.
#[inline]
fn cell(column: &[Column], i: usize, j: usize) -> usize {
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
struct Column {
    vp: u64,
    vn: u64,
    d0: u64,
    /// The rows that match this column's symbol.
    pm: u64,
    /// The rows at which a swap across a gap in the text may end in the next column.
    open_swaps: u64,
}

/// The bits that one block's last row shifts into the next block's first.
#[derive(Clone, Copy)]
struct Carry {
    hp: u64,
    hn: u64,
    swap: u64,
    pm: u64,
    not_d0: u64,
}

impl Carry {
    /// Row 0, where `D[0][j] = j`.
    const TOP: Self = Self {
        hp: 1,
        hn: 0,
        swap: 0,
        pm: 0,
        not_d0: 0,
    };
}

impl Column {
    /// Column 0, where `D[i][0] = i`.
    const FIRST: Self = Self {
        vp: u64::MAX,
        vn: 0,
        d0: u64::MAX,
        pm: 0,
        open_swaps: 0,
    };

    /// Moves on to a column whose symbol matches the rows `pm`.
    #[inline(always)]
    fn advance<const SWAPS: u8>(&mut self, pm: u64, above: Carry) -> Carry {
        const LAST_ROW: usize = BLOCK - 1;
        let Self { vp, vn, .. } = *self;
        let along_vp = |rows: u64| ((rows & vp).wrapping_add(vp) ^ vp) | rows;

        let swap_starts = if SWAPS == NO_SWAPS { 0 } else { !self.d0 & pm };
        let mut swap_ends = swap_starts << 1 | above.swap;
        let mut unfinished_swaps = swap_starts;
        let mut text_gap_swaps = 0;
        if SWAPS == GAPPED_SWAPS {
            swap_ends = along_vp(swap_ends);
            unfinished_swaps |= swap_ends & vp;
            text_gap_swaps = self.open_swaps & (pm << 1 | above.pm);
        }

        let d0 = along_vp(pm | above.hn) | vn | (swap_ends & self.pm) | text_gap_swaps;
        let hp = vn | !(d0 | vp);
        let hn = d0 & vp;
        let hp_above = hp << 1 | above.hp;
        let hn_above = hn << 1 | above.hn;

        self.vp = hn_above | !(d0 | hp_above);
        self.vn = hp_above & d0;
        self.d0 = d0;
        self.pm = pm;
        if SWAPS == GAPPED_SWAPS {
            self.open_swaps = (self.open_swaps & hp_above) | ((!d0 << 1 | above.not_d0) & pm);
        }
        Carry {
            hp: hp >> LAST_ROW,
            hn: hn >> LAST_ROW,
            swap: unfinished_swaps >> LAST_ROW,
            pm: pm >> LAST_ROW,
            not_d0: !d0 >> LAST_ROW,
        }
    }
}
