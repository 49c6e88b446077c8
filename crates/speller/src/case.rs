//! Which ways of typing an entry are right, and how a suggestion takes the typed word's case.

use crate::JOINERS;
use crate::fold::normalize;
use crate::language::Casing;

/// The pattern of capitals in a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Case {
    /// No capitals.
    Lower,
    /// The first letter alone.
    Title,
    /// The first letter of each of several parts: `Ice Cream`, `Well-Known`.
    Headline,
    /// Two or more, and no small letters.
    Upper,
    /// Anything else.
    Mixed,
}

impl Case {
    /// The pattern of `word`.
    pub fn of(word: &str) -> Self {
        match word.chars().filter(|c| c.is_uppercase()).count() {
            0 => Self::Lower,
            1 if starts_with_capital(word) => Self::Title,
            2.. if !word.chars().any(|c| c.is_lowercase() && c != 'ß') => Self::Upper,
            capitals if parts(word).count() == capitals && parts(word).all(starts_with_capital) => {
                Self::Headline
            }
            _ => Self::Mixed,
        }
    }
}

/// Whether `typed` is `entry` as stored, in capitals, or capitalised from lower case.
/// Both are normalised and have the same key.
pub fn is_right(typed: &str, entry: &str, casing: Casing) -> bool {
    if typed == entry {
        return true;
    }
    match Case::of(typed) {
        Case::Lower => false,
        Case::Upper => true,
        pattern => normalize(&restyle(entry, typed, pattern, casing)) == typed,
    }
}

/// Spells `entry` in the pattern of `typed`, keeping capitals of its own.
pub fn restyle(entry: &str, typed: &str, pattern: Case, casing: Casing) -> String {
    match pattern {
        Case::Upper => entry.chars().flat_map(|c| casing.capital(c)).collect(),
        Case::Headline => parts(entry).map(|part| capitalize(part, casing)).collect(),
        Case::Title | Case::Mixed if starts_with_capital(typed) => capitalize(entry, casing),
        _ => entry.to_owned(),
    }
}

fn starts_with_capital(word: &str) -> bool {
    word.chars()
        .find(|c| c.is_alphabetic())
        .is_some_and(char::is_uppercase)
}

fn parts(word: &str) -> impl Iterator<Item = &str> {
    word.split_inclusive(JOINERS)
}

fn capitalize(word: &str, casing: Casing) -> String {
    // `iPhone` stays as it is at the start of a sentence, but `de Gaulle` does not.
    if parts(word)
        .take(1)
        .any(|first| first.contains(char::is_uppercase))
    {
        return word.to_owned();
    }
    let (marks, letters) = word.split_at(word.find(char::is_alphanumeric).unwrap_or(0));
    let mut letters = letters.chars();
    let mut capital = letters.next().into_iter().flat_map(|c| casing.capital(c));
    let mut capitalized = String::with_capacity(word.len());
    capitalized.push_str(marks);
    capitalized.extend(capital.next());
    // A ligature's capital is several letters: `ﬁ` gives `Fi`.
    capitalized.extend(capital.flat_map(char::to_lowercase));
    capitalized + letters.as_str()
}
