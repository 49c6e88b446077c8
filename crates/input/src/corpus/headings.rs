//! Tells what a corpus's columns hold from their names.

use std::collections::BTreeSet;

use crate::table::{find_column, squeezed};

const WRONG_NAMES: &[&str] = &[
    "misspelling",
    "misspellings",
    "misspelled",
    "misspelt",
    "misspelledword",
    "wrong",
    "wrongword",
    "incorrect",
    "typo",
    "error",
    "mistake",
    "typed",
    "written",
    "writtentext",
    "input",
    "source",
    "bad",
    "before",
];
const RIGHT_NAMES: &[&str] = &[
    "correction",
    "corrections",
    "correct",
    "corrected",
    "correctedtext",
    "correctword",
    "correctspelling",
    "right",
    "rightword",
    "expected",
    "intended",
    "gold",
    "answer",
    "target",
    "output",
    "fix",
    "fixed",
    "good",
    "after",
];
/// These stand for whichever of the two the other column is not.
const NEUTRAL_NAMES: &[&str] = &["word", "original"];
const LABEL_NAMES: &[&str] = &[
    "label",
    "ismatch",
    "match",
    "matches",
    "matched",
    "issame",
    "same",
    "isduplicate",
    "duplicate",
    "class",
    "truth",
    "gold",
    "expected",
];
/// What starts or ends the names of two columns that are compared, as in `name_a` and `name_b`.
const SIDES: [[&str; 2]; 6] = [
    ["1", "2"],
    ["a", "b"],
    ["x", "y"],
    ["left", "right"],
    ["first", "second"],
    ["source", "target"],
];

/// The columns of the misspelling and the correction. Both need a name, since
/// `corection,correction` is data.
pub fn correction_columns(headings: &[impl AsRef<str>]) -> Option<[usize; 2]> {
    let find = |names| find_column(headings, names);
    match (find(WRONG_NAMES), find(RIGHT_NAMES)) {
        (Some(wrong), Some(right)) => Some([wrong, right]),
        (Some(wrong), None) => Some([wrong, find(NEUTRAL_NAMES)?]),
        (None, Some(right)) => Some([find(NEUTRAL_NAMES)?, right]),
        (None, None) => None,
    }
}

pub fn label_column(headings: &[impl AsRef<str>]) -> Option<usize> {
    find_column(headings, LABEL_NAMES)
}

/// The columns of the two strings: all that there is beside the label and ids, or else the only
/// two that are named as a pair.
pub fn string_columns(headings: &[impl AsRef<str>], label: usize) -> Option<[usize; 2]> {
    let columns: Vec<usize> = (0..headings.len())
        .filter(|&column| column != label && !is_id(headings[column].as_ref()))
        .collect();
    let twin = |&a: &usize| {
        let is_twin = |&&b: &&usize| are_sides(headings[a].as_ref(), headings[b].as_ref());
        Some([a, *columns.iter().find(is_twin)?])
    };
    match columns[..] {
        [a, b] => Some([a, b]),
        // The search for twins is quadratic.
        _ if columns.len() > 64 => None,
        _ => match columns.iter().filter_map(twin).collect::<Vec<_>>()[..] {
            [pair] => Some(pair),
            _ => None,
        },
    }
}

/// A data frame's index has no name.
fn is_id(heading: &str) -> bool {
    let heading = heading.to_lowercase();
    let mut words = heading.split(|c: char| !c.is_alphabetic());
    heading.is_empty() || words.any(|word| matches!(word, "id" | "index"))
}

/// Whether two names differ only in the side that they stand for.
pub fn are_sides(a: &str, b: &str) -> bool {
    let [a, b]: [String; 2] = [a, b].map(|name| squeezed(name).collect());
    let same = |a: Option<&str>, b: Option<&str>| a.is_some() && a == b;
    SIDES.iter().any(|[first, second]| {
        same(a.strip_suffix(first), b.strip_suffix(second))
            || same(a.strip_prefix(first), b.strip_prefix(second))
    })
}

/// Whether a row above the pairs can only be a header, though its names do not say which column
/// is which: `word1,word2`, or a known name beside something that is no spelling of it.
pub fn is_unclear_header(cells: [&str; 2]) -> bool {
    let [a, b] = cells;
    let is_numbered = a.ends_with('1') || a.ends_with(" A");
    let is_named = |names| find_column(&cells, names).is_some();
    (is_numbered && are_sides(a, b))
        || (are_unlike(a, b) && [WRONG_NAMES, RIGHT_NAMES].into_iter().any(is_named))
}

/// Under half of the letters of either are in the other, which is rare for a misspelling.
pub fn are_unlike(a: &str, b: &str) -> bool {
    let [a, b]: [BTreeSet<char>; 2] = [a, b].map(|text| squeezed(text).collect());
    2 * a.intersection(&b).count() < a.len().min(b.len())
}
