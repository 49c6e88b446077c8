//! The two forms in which words are compared: normalised, which keeps case, and folded.
//!
//! Compiled dictionaries hold folded keys, so a change here is a change of their format.

use std::borrow::Cow;

use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

use crate::MAX_WORD_CHARS;
use crate::language::Casing;

/// The typographer's apostrophe, and the one that counts as a letter.
pub const CURLY_APOSTROPHES: [char; 2] = ['\u{2019}', '\u{2BC}'];
/// Every character that is read as an apostrophe.
pub const APOSTROPHES: [char; 3] = ['\'', CURLY_APOSTROPHES[0], CURLY_APOSTROPHES[1]];
/// No word within the limit takes more, however it is encoded.
const MAX_WORD_BYTES: usize = 64 * MAX_WORD_CHARS;
/// Folding makes up to three characters of one, as of `ﬃ`.
const MAX_KEY_CHARS: usize = 3 * MAX_WORD_CHARS;

/// Why a string cannot be a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LengthError {
    /// There is nothing but white space.
    #[error("a word must not be empty")]
    Empty,
    /// It is over [`MAX_WORD_CHARS`].
    #[error("a word has at most {MAX_WORD_CHARS} characters")]
    TooLong,
}

/// Trims and normalises a word, if it is within the limits.
pub fn checked(word: &str) -> Result<Cow<'_, str>, LengthError> {
    if word.len() > MAX_WORD_BYTES {
        return Err(LengthError::TooLong);
    }
    // Normalising may uncover white space, by dropping a soft hyphen before it.
    let word = match normalize(word.trim()) {
        Cow::Owned(word) if word.trim() != word => word.trim().to_owned().into(),
        word => word,
    };
    match word.chars().count() {
        0 => Err(LengthError::Empty),
        1..=MAX_WORD_CHARS => Ok(word),
        _ => Err(LengthError::TooLong),
    }
}

/// Whether [`checked`] would take `text`.
pub fn fits_as_word(text: &str) -> bool {
    let stays = |c: char| is_settled(c) && !c.is_whitespace() || c.is_alphanumeric();
    // Normalising is slow, but drops no letter, and makes no more characters than there were bytes.
    text.len() <= MAX_WORD_CHARS && text.starts_with(stays) || checked(text).is_ok()
}

/// Whether `text` is as long as the key of some word.
pub fn fits_as_key(text: &str) -> bool {
    !text.is_empty() && (text.len() <= MAX_KEY_CHARS || text.chars().count() <= MAX_KEY_CHARS)
}

/// Composes accents (NFC), straightens apostrophes and drops hints about line breaks.
pub fn normalize(word: &str) -> Cow<'_, str> {
    let is_plain = || word.chars().all(|c| plain(c) == Some(c));
    if word.is_ascii()
        || word.chars().all(is_settled)
        || is_plain() && is_nfc_quick(word.chars()) == IsNormalized::Yes
    {
        return word.into();
    }
    word.chars().filter_map(plain).nfc().collect()
}

/// Whether normalising leaves `c` alone wherever it stands. It spares the commonest letters the tables.
fn is_settled(c: char) -> bool {
    matches!(c, '\0'..='\x7F' | 'À'..='ɏ' | 'Ѐ'..='ҁ')
}

fn plain(c: char) -> Option<char> {
    match c {
        '\u{AD}' | '\u{200B}' | '\u{2060}' | '\u{FEFF}' => None,
        '\u{A0}' | '\u{202F}' => Some(' '),
        '\u{2010}' | '\u{2011}' => Some('-'),
        c if CURLY_APOSTROPHES.contains(&c) => Some('\''),
        c => Some(c),
    }
}

/// A normalised word in one case, accents kept: its key in the index.
pub fn fold(normalized: &str, casing: Casing) -> Cow<'_, str> {
    if normalized.chars().all(folds_to_itself) {
        return normalized.into();
    }
    if normalized.is_ascii() && casing == Casing::Usual {
        return normalized.to_ascii_lowercase().into();
    }
    let mut folded = String::with_capacity(normalized.len());
    for c in normalized.chars() {
        match c {
            c if folds_to_itself(c) => folded.push(c),
            c if let Some(small) = casing.small_i(c) => folded.push(small),
            'ẞ' => folded.push_str("ss"),
            // Through capitals, so that `ß` meets `ss` and `ς` meets `σ`.
            c => folded.extend(c.to_uppercase().flat_map(char::to_lowercase)),
        }
    }
    // Capitals decompose some letters, such as `ΐ`.
    normalize(&folded).into_owned().into()
}

/// The key of a word in any form.
pub fn key_of(word: &str, casing: Casing) -> Cow<'_, str> {
    match normalize(word) {
        Cow::Borrowed(word) => fold(word, casing),
        Cow::Owned(word) => fold(&word, casing).into_owned().into(),
    }
}

/// Spares the commonest letters two table searches.
fn folds_to_itself(c: char) -> bool {
    matches!(c, '\0'..='@' | '['..='\x7F' | 'à'..='ÿ' | 'а'..='џ')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key_of(word: &str) -> Cow<'_, str> {
        super::key_of(word, Casing::Usual)
    }

    #[test]
    fn turkish_keeps_its_two_letters_i_apart() {
        let key = |word| super::key_of(word, Casing::Turkic);
        assert_eq!(key("IRMAK İKLİM"), "ırmak iklim");
        assert_eq!(key("I\u{307}yi Işık"), "iyi ışık");
    }

    #[test]
    fn case_form_and_apostrophes_do_not_matter() {
        assert_eq!(key_of("JALAPEN\u{303}O"), "jalapeño");
        assert_eq!(key_of("Shouldn’t"), "shouldn't");
        assert_eq!(key_of("um\u{AD}brel\u{AD}la"), "umbrella");
        assert_eq!(key_of("ice\u{A0}cream\u{200B}"), "ice cream");
        assert_eq!(key_of("ΟΔΟΣ"), key_of("οδος"));
        assert_eq!(key_of("GRÖẞE"), key_of("größe"));
    }

    #[test]
    fn the_letters_that_skip_normalising_need_none() {
        for c in ('\0'..=char::MAX).filter(|&c| is_settled(c)) {
            assert_eq!(plain(c), Some(c));
            assert_eq!(is_nfc_quick([c].into_iter()), IsNormalized::Yes, "{c}");
            assert_eq!(unicode_normalization::char::canonical_combining_class(c), 0);
        }
    }

    #[test]
    fn every_letter_has_the_key_of_its_other_cases() {
        for c in ('\0'..=char::MAX).filter(|&c| c.is_lowercase() || c.is_uppercase()) {
            let word = c.to_string();
            assert_eq!(key_of(&word), key_of(&word.to_uppercase()), "{c}");
            assert_eq!(key_of(&word), key_of(&word.to_lowercase()), "{c}");
        }
    }
}
