//! Finds what each space-separated token of a written text should have been.
//!
//! Texts with equally many tokens pair off in order. Others are matched by Myers's diff ("An O(ND)
//! Difference Algorithm and Its Variations", 1986), first of their tokens and then, where those
//! differ, of their characters. A space that matches a space ends a unit, so `alot tim` for
//! `a lot time` is two mistakes, either of which can be fixed alone.

use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};

/// The diff takes quadratic time at worst.
pub const MAX_ALIGNED_BYTES: usize = 16 << 10;

/// One written token or, where tokens should be joined or reworded, several.
#[derive(Debug, PartialEq)]
pub struct Unit {
    /// Where it is in the written text.
    pub span: Range<usize>,
    pub tokens: usize,
    /// What it should have been, with single spaces. Empty if it should not be there.
    pub meant: String,
    pub is_wrong: bool,
}

/// Whether two texts have the same tokens, case aside.
pub fn is_same(a: &str, b: &str) -> bool {
    a == b || lower_tokens(a).eq(lower_tokens(b))
}

fn lower_tokens(text: &str) -> impl Iterator<Item = String> {
    text.split_whitespace().map(str::to_lowercase)
}

/// Whether two texts have equally many tokens.
pub fn pair_off(a: &str, b: &str) -> bool {
    a.split_whitespace().count() == b.split_whitespace().count()
}

/// Units that cover every written token, in order. A missing word spoils no written token, so it is
/// in none. `None` if the texts need a diff and are too long for one.
pub fn align(written: &str, corrected: &str) -> Option<Vec<Unit>> {
    let [ours, theirs]: [Vec<&str>; 2] =
        [written, corrected].map(|text| text.split_whitespace().collect());
    let sizes = if ours.len() == theirs.len() {
        vec![[1, 1]; ours.len()]
    } else if written.len().max(corrected.len()) <= MAX_ALIGNED_BYTES {
        diff_tokens([written, corrected].map(|text| lower_tokens(text).collect()))
    } else {
        return None;
    };
    let (mut ours, mut theirs) = (ours.into_iter(), theirs.into_iter());
    let start_of = |token: &str| token.as_ptr().addr() - written.as_ptr().addr();
    let unit = |[tokens, meant_tokens]: [usize; 2]| {
        let meant = Vec::from_iter(theirs.by_ref().take(meant_tokens)).join(" ");
        let mut own = ours.by_ref().take(tokens);
        let first = own.next()?;
        let last = own.last().unwrap_or(first);
        let span = start_of(first)..start_of(last) + last.len();
        Some(Unit {
            is_wrong: !is_same(&written[span.clone()], &meant),
            span,
            tokens,
            meant,
        })
    };
    Some(sizes.into_iter().filter_map(unit).collect())
}

/// How many tokens of each text go into each unit.
fn diff_tokens([ours, theirs]: [Vec<String>; 2]) -> Vec<[usize; 2]> {
    let mut sizes = Vec::new();
    for change in capture_diff_slices(Algorithm::Myers, &ours, &theirs) {
        let (ours, theirs) = (&ours[change.old_range()], &theirs[change.new_range()]);
        if ours.len() == theirs.len() {
            sizes.extend(ours.iter().map(|_| [1, 1]));
        } else if ours.is_empty() || theirs.is_empty() {
            sizes.push([ours.len(), theirs.len()]);
        } else {
            sizes.extend(diff_chars([ours, theirs]));
        }
    }
    sizes
}

fn diff_chars(tokens: [&[String]; 2]) -> Vec<[usize; 2]> {
    let [ours, theirs]: [Vec<char>; 2] = tokens.map(|tokens| tokens.join(" ").chars().collect());
    let spaces = |chars: &[char]| chars.iter().filter(|&&c| c == ' ').count();
    // For each token of the open unit, whether it has a character in common with the other side.
    let fresh = || [vec![false], vec![false]];
    let (mut sizes, mut open) = (Vec::new(), fresh());
    for change in capture_diff_slices(Algorithm::Myers, &ours, &theirs) {
        let chars = [&ours[change.old_range()], &theirs[change.new_range()]];
        if change.tag() != DiffTag::Equal {
            for (side, chars) in open.iter_mut().zip(chars) {
                side.resize(side.len() + spaces(chars), false);
            }
            continue;
        }
        for &c in chars[0] {
            if c == ' ' {
                sizes.extend(without_strays(std::mem::replace(&mut open, fresh())));
            } else {
                let current = open.iter_mut().filter_map(|side| side.last_mut());
                current.for_each(|is_shared| *is_shared = true);
            }
        }
    }
    sizes.extend(without_strays(open));
    sizes
}

/// Parts a unit from the tokens at its ends that share nothing, so that a missing word beside a
/// misspelling is not taken for part of its correction.
fn without_strays(is_shared: [Vec<bool>; 2]) -> [[usize; 2]; 3] {
    let [ours, theirs] = is_shared.map(|side| {
        let start = side.iter().position(|&shared| shared).unwrap_or(0);
        let end = (side.iter().rposition(|&shared| shared)).map_or(side.len(), |last| last + 1);
        [start, end - start, side.len() - end]
    });
    std::array::from_fn(|part| [ours[part], theirs[part]])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mistakes(written: &str, corrected: &str) -> Vec<String> {
        let units = align(written, corrected).unwrap();
        let tokens: usize = units.iter().map(|unit| unit.tokens).sum();
        assert_eq!(tokens, written.split_whitespace().count());
        let wrong = units.into_iter().filter(|unit| unit.is_wrong);
        wrong
            .map(|unit| format!("{}>{}", &written[unit.span], unit.meant))
            .collect()
    }

    #[test]
    fn each_mistake_is_a_unit_of_its_own() {
        assert_eq!(mistakes("In  tihs café", "in this Café"), ["tihs>this"]);
        assert_eq!(
            mistakes("for alot tims now", "for a lot times now"),
            ["alot>a lot", "tims>times"]
        );
        assert_eq!(
            mistakes("my head phones brok", "my headphones broke"),
            ["head phones>headphones", "brok>broke"]
        );
        assert_eq!(mistakes("go to home", "go home"), ["to>"]);
        assert_eq!(
            mistakes("we recieve", "we will receive"),
            ["recieve>receive"]
        );
        assert!(mistakes("go school", "go to school").is_empty());
    }
}
