//! Sorts a metric's mistakes by their cause.

use std::collections::{BTreeMap, HashSet};

/// The examples of each kind.
const MAX_EXAMPLES: usize = 10;
/// A row can be as long as its file, so an example's strings are cut.
const MAX_EXAMPLE_CHARS: usize = 100;

/// Why a row went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MissKind {
    /// The dictionary lacks the answer, or never suggests it.
    NotInDictionary,
    /// The dictionary has the answer, but it was not a candidate.
    BeyondBound,
    /// The answer was a candidate, but not the first.
    RankedTooLow,
    /// The misspelling was taken for a word.
    Accepted,
    /// A right word was taken for a misspelling.
    RightWordFlagged,
    /// A non-match reaches the best threshold.
    FalseMatch,
    /// A match falls short of the best threshold.
    MissedMatch,
    /// The row is too long, or the metric is not defined on it.
    Refused,
    /// A right token of a text was changed.
    Broken,
    /// A wrong token was changed to something else that is wrong.
    Miscorrected,
    /// A wrong token was left alone.
    LeftWrong,
}

/// The rows that went wrong in one way.
#[derive(Clone, Debug, PartialEq)]
pub struct Misses {
    /// The way.
    pub kind: MissKind,
    /// How many did. Never 0.
    pub count: usize,
    /// A few, no two alike.
    pub examples: Vec<Example>,
}

/// A row that went wrong.
#[derive(Clone, Debug, PartialEq)]
pub struct Example {
    /// Where it is in the file.
    pub line: usize,
    /// The misspelling, or the first string.
    pub a: String,
    /// The correction, or the second string.
    pub b: String,
    /// The first suggestion.
    pub suggestion: Option<String>,
    /// The score of that suggestion, or of the pair.
    pub score: Option<f64>,
}

/// A row that went wrong, before it is known whether it will be an example.
pub struct Miss<'a> {
    pub kind: MissKind,
    pub line: usize,
    pub strings: [&'a str; 2],
    pub suggestion: Option<&'a str>,
    pub score: Option<f64>,
}

/// Groups by kind. The earliest of each kind become its examples.
pub fn tally<'a>(misses: impl IntoIterator<Item = Miss<'a>>) -> Vec<Misses> {
    let mut groups = BTreeMap::new();
    let mut shown = HashSet::new();
    for miss in misses {
        let group = groups.entry(miss.kind).or_insert(Misses {
            kind: miss.kind,
            count: 0,
            examples: Vec::new(),
        });
        group.count += 1;
        if group.examples.len() < MAX_EXAMPLES && shown.insert(miss.strings) {
            let [a, b] = miss.strings.map(cut);
            group.examples.push(Example {
                line: miss.line,
                a,
                b,
                suggestion: miss.suggestion.map(str::to_owned),
                score: miss.score,
            });
        }
    }
    groups.into_values().collect()
}

fn cut(text: &str) -> String {
    match text.char_indices().nth(MAX_EXAMPLE_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
