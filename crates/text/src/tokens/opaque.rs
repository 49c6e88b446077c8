//! Tells prose from URLs, paths, codes and the like, by shape alone.
//!
//! It lists what prose may look like, not what other things do, so a shape that nobody thought of
//! is left alone.

use super::chars::{end_of, is_all_consonants, is_apostrophe, is_hyphen, is_in_word};

/// Those that their shape does not give away.
const UNITS: &[&str] = &[
    "amu", "atm", "bpm", "btu", "cal", "deg", "dpi", "gal", "gbit", "gib", "kbit", "kcal", "kib",
    "kpa", "kva", "mah", "mbar", "mbit", "mev", "mib", "min", "mins", "mmol", "mol", "mpa", "msec",
    "ppi", "psi", "rad", "rem", "sec", "secs", "tib", "usd", "eur", "yds", "yrs",
];
/// Folders that give away a path with a single slash.
const FOLDERS: &[&str] = &[
    "app", "bin", "build", "dev", "dist", "doc", "docs", "etc", "home", "lib", "opt", "pkg", "src",
    "target", "test", "tests", "tmp", "usr", "var",
];

/// Whether `piece` is letters, joined only as prose joins them.
pub fn is_prose(piece: &str) -> bool {
    if piece.contains(char::is_numeric) {
        return false;
    }
    if let Some((left, right)) = piece.split_once('/') {
        return is_alternative(left)
            && is_alternative(right)
            && !(left.len() <= 2 && right.len() <= 2);
    }
    piece.split(is_in_word).all(|joint| {
        joint.is_empty()
            || joint.strip_prefix(|c| is_hyphen(c) || is_apostrophe(c) || c == '·') == Some("")
            || (joint.contains("--") || joint.contains("..."))
                && joint.chars().all(|c| "-.()'’‘".contains(c))
    })
}

/// Whether `side` can stand by a slash as in `and/or`, and not as in `km/h` or `src/main`.
fn is_alternative(side: &str) -> bool {
    side.len() > 1
        && side.chars().all(|c| is_in_word(c) || is_apostrophe(c))
        && !is_all_consonants(side)
        && !FOLDERS.contains(&side)
        && !is_listed_unit(side)
}

/// Whether the case changes as in `camelCase` or `XMLParser`. `THe` is only a slow shift key.
pub fn is_camel_case(piece: &str) -> bool {
    let (mut capitals, mut after_small) = (0, false);
    piece.chars().any(|c| {
        let changes = after_small && c.is_uppercase() || capitals > 2 && c.is_lowercase();
        capitals = if c.is_uppercase() { capitals + 1 } else { 0 };
        after_small = c.is_lowercase();
        changes
    })
}

/// Whether the punctuation just before a piece makes it a name, a flag, a path or the like.
/// After a word with no space between, hyphens are a dash.
pub fn has_sigil(before: &str, follows_word: bool) -> bool {
    before.ends_with(['@', '#', '$', '%', '&', '/', '\\', '_', '`', '=', ':', '~'])
        || before.ends_with('.') && !before.ends_with("..")
        || before.ends_with('-') && !follows_word
        || before.ends_with("$(")
        || before.ends_with("%(")
}

/// Whether the punctuation just after a piece makes it a folder, a call or a fragment.
pub fn has_suffix(after: &str) -> bool {
    after.starts_with(['/', '\\', '_', '`', '=', '@', '('])
        || after.starts_with(":/")
        || after.starts_with(":\\")
        || after.starts_with("::")
        || after.strip_prefix(is_hyphen) == Some("")
}

pub fn is_number(token: &str) -> bool {
    token
        .bytes()
        .all(|b| b.is_ascii_digit() || b".,-/$".contains(&b))
}

/// Whether `word` is likely a unit, given that it follows a number.
pub fn is_unit(word: &str) -> bool {
    // The micro sign, or the Greek letter that stands for it.
    let word = (word.strip_prefix(['\u{B5}', '\u{3BC}'])).unwrap_or(word);
    word.len() <= 2 || word.len() <= 4 && (is_all_consonants(word) || is_listed_unit(word))
}

fn is_listed_unit(word: &str) -> bool {
    UNITS.iter().any(|unit| unit.eq_ignore_ascii_case(word))
}

/// The end of the HTML tag or `{placeholder}` that opens at `start`. The search stops at the next
/// opening bracket, so no text is searched twice.
pub fn bracketed_end(text: &str, start: usize) -> Option<usize> {
    /// Longer text in braces is an aside, not a placeholder.
    const LONGEST_PLACEHOLDER: usize = 80;
    let inside = &text[start + 1..];
    let (end, close) = if text[start..].starts_with('<') {
        inside.strip_prefix(|c: char| c.is_ascii_alphabetic() || c == '/')?;
        let end = end_of(text, start + 1, |c| !matches!(c, '<' | '>'));
        let tag = &text[start..end];
        // Only attributes carry a tag over a line end.
        (
            (!tag.contains('\n') || tag.contains("=\"")).then_some(end)?,
            '>',
        )
    } else {
        let end = end_of(text, start + 1, |c| !matches!(c, '{' | '}' | '\n'));
        ((end - start <= LONGEST_PLACEHOLDER).then_some(end)?, '}')
    };
    text[end..].starts_with(close).then_some(end + 1)
}
