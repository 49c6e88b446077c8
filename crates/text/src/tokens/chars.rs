//! The classes of characters that the scanners share.

use spelld_speller::APOSTROPHES;
use unicode_normalization::char::is_combining_mark;

pub const SOFT_HYPHEN: char = '\u{AD}';

/// A letter, a digit, or a mark or invisible joiner that belongs to the letter before it.
#[inline]
pub fn is_in_word(c: char) -> bool {
    is_usual_small(c)
        || c.is_alphanumeric()
        || !c.is_ascii()
            && (matches!(c, SOFT_HYPHEN | '\u{200C}' | '\u{200D}' | '\u{2060}')
                || is_combining_mark(c))
}

/// A small letter of the Latin, Greek or Cyrillic alphabet, told without Unicode's slow tables.
#[inline]
pub fn is_usual_small(c: char) -> bool {
    matches!(c, 'a'..='z' | 'ß'..='ö' | 'ø'..='ÿ' | 'ά'..='ώ' | 'а'..='џ')
        || matches!(c, 'Ā'..='ſ') && c.is_lowercase()
}

/// As [`is_usual_small`], for most of their capitals.
#[inline]
pub fn is_usual_capital(c: char) -> bool {
    matches!(c, 'A'..='Z' | 'À'..='Ö' | 'Ø'..='Þ' | 'Α'..='Ρ' | 'Σ'..='Ω' | 'Ѐ'..='Я')
}

pub fn is_apostrophe(c: char) -> bool {
    matches!(c, '\'' | '’')
}

pub fn is_hyphen(c: char) -> bool {
    matches!(c, '-' | '\u{2010}' | '\u{2011}')
}

/// What not even a URL or a path holds.
#[inline]
pub fn ends_link(c: char) -> bool {
    c.is_whitespace()
        || matches!(
            c,
            '"' | '<' | '>' | '“' | '”' | '„' | '«' | '»' | '—' | '―' | '、' | '。' | '，'
        )
}

/// What parts two words even with no space around it.
#[inline]
pub fn is_separator(c: char) -> bool {
    ends_link(c)
        || matches!(c,
            ',' | ';' | '!' | '?' | '|' | '–' | '…' | '‹' | '›' | '،' | '؟' | '।'
            | '！' | '？' | '：' | '；' | '（' | '）' | '〈'..='】'
            // Arrows, shapes and emoji.
            | '\u{2190}'..='\u{2BFF}' | '\u{1F000}'..='\u{1FAFF}')
}

/// Where the characters from `start` on first fail `holds`.
#[inline]
pub fn end_of(text: &str, start: usize, mut holds: impl FnMut(char) -> bool) -> usize {
    text[start..]
        .find(|c| !holds(c))
        .map_or(text.len(), |length| start + length)
}

/// `word` without its `'s`, if it has one.
pub fn owner(word: &str) -> Option<&str> {
    word.strip_suffix(['s', 'S'])?.strip_suffix(APOSTROPHES)
}

/// Whether a word has no vowel, as with many units and abbreviations.
pub fn is_all_consonants(word: &str) -> bool {
    word.bytes()
        .all(|b| b.is_ascii_alphabetic() && !b"aeiouy".contains(&b.to_ascii_lowercase()))
}
