//! Lines a word up with what was typed, at the least language-neutral cost.
//!
//! This is the matrix of Wagner and Fischer (1974) with swaps, over only the middle in which the
//! two differ. The common start is taken first, so a doubled letter's gap is always its second.

use super::letters::{Cost, Letter, SWAP, letters};

/// Stands in a column for the side that has no character.
pub const GAP: char = '\0';
/// Stands before and after both words.
pub const EDGE: char = '\u{1}';

/// What became of a column's character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Dropped,
    Added,
    /// Kept, or replaced by another.
    Paired,
    /// Either half of a swap.
    Swapped,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Column {
    pub meant: char,
    pub typed: char,
    pub step: Step,
}

impl Column {
    pub fn same(c: char) -> Self {
        Self {
            meant: c,
            typed: c,
            step: Step::Paired,
        }
    }

    pub fn is_edit(&self) -> bool {
        self.meant != self.typed
    }
}

/// The latest alignment, and the space to make the next.
#[derive(Default)]
pub struct Alignment {
    pub meant: Vec<Letter>,
    pub typed: Vec<Letter>,
    /// The differing middle, with up to [`Self::CONTEXT`] columns on each side, edges included.
    pub columns: Vec<Column>,
    pub cost: Cost,
    /// How many letters the two share at their start, and then at their end.
    pub common: [usize; 2],
    /// A cost times four, plus the step that it was reached by: the least is then the best of both.
    matrix: Vec<Cost>,
}

impl Alignment {
    pub const CONTEXT: usize = 2;
    const STEPS: [Step; 4] = [Step::Dropped, Step::Added, Step::Paired, Step::Swapped];

    pub fn set_typed(&mut self, typed: &str) {
        self.typed.clear();
        // Room for most candidates, so that nothing grows a step at a time.
        let room = typed.len() + 8;
        self.typed.reserve(room);
        self.meant.reserve(room);
        self.columns.reserve(room);
        self.matrix.reserve(8 * room);
        self.typed.extend(letters(typed));
    }

    pub fn align(&mut self, meant: &str) {
        self.meant.clear();
        self.meant.extend(letters(meant));
        let same = |(a, b): &(&Letter, &Letter)| a.char == b.char;
        let start = self.meant.iter().zip(&self.typed).take_while(same).count();
        let (a, b) = (&self.meant[start..], &self.typed[start..]);
        let end = a.iter().rev().zip(b.iter().rev()).take_while(same).count();
        let (a, after) = a.split_at(a.len() - end);
        let b = &b[..b.len() - end];
        self.common = [start, end];
        self.cost = fill(&mut self.matrix, a, b);

        // The way back gives the columns from last to first.
        let column = |letter: &Letter| Column::same(letter.char);
        let edge = [Column::same(EDGE)];
        self.columns.clear();
        self.columns
            .extend(after.iter().map(column).chain(edge).take(Self::CONTEXT));
        self.columns.reverse();
        let (mut i, mut j) = (a.len(), b.len());
        while i + j > 0 {
            let step = Self::STEPS[usize::from(self.matrix[i * (b.len() + 1) + j] % 4)];
            for _ in 0..1 + usize::from(step == Step::Swapped) {
                let meant = if step == Step::Added {
                    GAP
                } else {
                    i -= 1;
                    a[i].char
                };
                let typed = if step == Step::Dropped {
                    GAP
                } else {
                    j -= 1;
                    b[j].char
                };
                self.columns.push(Column { meant, typed, step });
            }
        }
        let before = self.meant[..start].iter().rev();
        self.columns
            .extend(before.map(column).chain(edge).take(Self::CONTEXT));
        self.columns.reverse();
    }
}

fn fill(matrix: &mut Vec<Cost>, a: &[Letter], b: &[Letter]) -> Cost {
    let width = b.len() + 1;
    let by = |from: Cost, cost: Cost, step: Step| (from & !3) + cost * 4 + step as Cost;
    if matrix.len() < (a.len() + 1) * width {
        matrix.resize((a.len() + 1) * width, 0);
    }
    matrix[0] = 0;
    for (j, typed) in b.iter().enumerate() {
        matrix[j + 1] = by(matrix[j], typed.gap, Step::Added);
    }
    for (i, meant) in a.iter().enumerate() {
        let (done, row) = matrix.split_at_mut((i + 1) * width);
        let above = &done[i * width..][..width];
        let mut left = by(above[0], meant.gap, Step::Dropped);
        row[0] = left;
        for (j, (typed, cell)) in b.iter().zip(&mut row[1..width]).enumerate() {
            left = by(left, typed.gap, Step::Added)
                .min(by(above[j + 1], meant.gap, Step::Dropped))
                .min(by(above[j], meant.replaced_by(*typed), Step::Paired));
            if i > 0 && j > 0 && (meant.char == b[j - 1].char) & (a[i - 1].char == typed.char) {
                left = left.min(by(done[(i - 1) * width + j - 1], SWAP, Step::Swapped));
            }
            *cell = left;
        }
    }
    matrix[a.len() * width + b.len()] / 4
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Tries every alignment.
    fn least_cost(a: &[Letter], b: &[Letter]) -> Cost {
        let mut ways = Vec::new();
        ways.extend(a.first().map(|x| x.gap + least_cost(&a[1..], b)));
        ways.extend(b.first().map(|y| y.gap + least_cost(a, &b[1..])));
        if let ([x, a @ ..], [y, b @ ..]) = (a, b) {
            ways.push(x.replaced_by(*y) + least_cost(a, b));
        }
        if let ([w, x, a @ ..], [y, z, b @ ..]) = (a, b)
            && (w.char, x.char) == (z.char, y.char)
        {
            ways.push(SWAP + least_cost(a, b));
        }
        ways.into_iter().min().unwrap_or(0)
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn the_columns_spell_both_words_at_the_least_cost(a in "[aeéb']{0,5}", b in "[aeéb']{0,5}") {
            // Distinct ends, so that the middle is all of each.
            let (meant, typed) = (format!("p{a}q"), format!("r{b}s"));
            let mut alignment = Alignment::default();
            alignment.set_typed(&typed);
            alignment.align(&meant);
            prop_assert_eq!(alignment.cost, least_cost(&alignment.meant, &alignment.typed));
            let side = |pick: fn(&Column) -> char| alignment.columns.iter().map(pick).filter(|&c| c > EDGE).collect::<String>();
            prop_assert_eq!((side(|c| c.meant), side(|c| c.typed)), (meant, typed));
        }
    }
}
