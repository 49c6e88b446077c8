//! The two forms in which words are compared: normalised, which keeps case, and folded.
//!
//! Compiled dictionaries hold folded keys, so a change here is a change of their format.

use std::borrow::Cow;

use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

/// The typographer's apostrophe, and the one that counts as a letter.
pub const CURLY_APOSTROPHES: [char; 2] = ['\u{2019}', '\u{2BC}'];
/// Hints about line breaks: the soft hyphen, the word joiner and its older form.
const INVISIBLE: [char; 3] = ['\u{AD}', '\u{2060}', '\u{FEFF}'];

/// Composes accents (NFC), straightens apostrophes and drops invisible break hints.
pub fn normalize(word: &str) -> Cow<'_, str> {
    let is_rewritten = |c| CURLY_APOSTROPHES.contains(&c) || INVISIBLE.contains(&c);
    if word.is_ascii()
        || !word.contains(is_rewritten) && is_nfc_quick(word.chars()) == IsNormalized::Yes
    {
        return word.into();
    }
    let visible = word.chars().filter(|c| !INVISIBLE.contains(c));
    visible
        .map(|c| {
            if CURLY_APOSTROPHES.contains(&c) {
                '\''
            } else {
                c
            }
        })
        .nfc()
        .collect()
}

/// A normalised word in one case, accents kept: its key in the index.
pub fn fold(normalized: &str) -> Cow<'_, str> {
    if normalized.chars().all(folds_to_itself) {
        return normalized.into();
    }
    if normalized.is_ascii() {
        return normalized.to_ascii_lowercase().into();
    }
    let mut folded = String::with_capacity(normalized.len());
    for c in normalized.chars() {
        match c {
            c if folds_to_itself(c) => folded.push(c),
            'ẞ' => folded.push_str("ss"),
            // Through capitals, so that `ß` meets `ss` and `ς` meets `σ`.
            c => folded.extend(c.to_uppercase().flat_map(char::to_lowercase)),
        }
    }
    // Capitals decompose some letters, such as `ΐ`.
    normalize(&folded).into_owned().into()
}

/// Spares the commonest letters two table searches, and keeps the dotless `ı` apart from `i`.
fn folds_to_itself(c: char) -> bool {
    matches!(c, '\0'..='@' | '['..='\x7F' | 'à'..='ÿ' | 'а'..='џ' | 'ı')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(word: &str) -> String {
        fold(&normalize(word)).into_owned()
    }

    #[test]
    fn case_form_and_apostrophes_do_not_matter() {
        assert_eq!(key("JALAPEN\u{303}O"), "jalapeño");
        assert_eq!(key("Shouldn’t"), "shouldn't");
        assert_eq!(key("um\u{AD}brel\u{AD}la"), "umbrella");
        assert_eq!(key("ΟΔΟΣ"), key("οδος"));
        assert_eq!(key("GRÖẞE"), key("größe"));
    }

    #[test]
    fn every_letter_has_the_key_of_its_other_cases() {
        for c in ('\0'..=char::MAX).filter(|&c| (c.is_lowercase() || c.is_uppercase()) && c != 'ı')
        {
            let word = c.to_string();
            assert_eq!(key(&word), key(&word.to_uppercase()), "{c}");
            assert_eq!(key(&word), key(&word.to_lowercase()), "{c}");
        }
    }
}
