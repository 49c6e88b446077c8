//! A dictionary's language, and how that language pairs small letters with capitals.

use std::fmt;
use std::str::FromStr;

/// BCP 47's tag for a language that is not stated.
const UNDETERMINED: &str = "und";
/// The length that BCP 47 asks every implementation to allow.
const LONGEST_TAG: usize = 35;

/// A language tag, such as `de` or `pt-BR`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Language(Box<str>);

/// A string that is no language tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected a language code of two or three letters, such as de or pt-BR")]
pub struct LanguageError;

impl Language {
    /// Whether a language is stated at all.
    pub fn is_determined(&self) -> bool {
        &*self.0 != UNDETERMINED
    }

    /// `word` in small letters.
    pub fn lowercase(&self, word: &str) -> String {
        let casing = self.casing();
        let dotted = word.chars().map(|c| casing.small_i(c).unwrap_or(c));
        dotted.collect::<String>().to_lowercase()
    }

    pub(crate) fn casing(&self) -> Casing {
        match self.0.split('-').next() {
            Some("tr" | "tur" | "az" | "aze" | "crh") => Casing::Turkic,
            _ => Casing::Usual,
        }
    }
}

impl Default for Language {
    fn default() -> Self {
        Self(UNDETERMINED.into())
    }
}

impl FromStr for Language {
    type Err = LanguageError;

    /// Takes any letter case, and `_` for `-`.
    fn from_str(text: &str) -> Result<Self, LanguageError> {
        let mut subtags = text.split(['-', '_']);
        let mut tag = subtags.next().unwrap_or_default().to_ascii_lowercase();
        let mut is_valid = text.len() <= LONGEST_TAG
            && (2..=3).contains(&tag.len())
            && tag.bytes().all(|byte| byte.is_ascii_alphabetic());
        for subtag in subtags {
            is_valid &= !subtag.is_empty() && subtag.bytes().all(|b| b.is_ascii_alphanumeric());
            tag.push('-');
            tag.push_str(&match subtag.len() {
                2 => subtag.to_ascii_uppercase(),
                _ => subtag.to_owned(),
            });
        }
        is_valid.then(|| Self(tag.into())).ok_or(LanguageError)
    }
}

impl fmt::Display for Language {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// Which capital goes with which small letter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Casing {
    /// Unicode's default.
    Usual,
    /// `i` goes with `İ`, and `ı` with `I`.
    Turkic,
}

impl Casing {
    pub fn capital(self, letter: char) -> std::char::ToUppercase {
        match (self, letter) {
            (Self::Turkic, 'i') => 'İ'.to_uppercase(),
            _ => letter.to_uppercase(),
        }
    }

    /// The small letter of an `i` whose dot matters.
    pub fn small_i(self, letter: char) -> Option<char> {
        match (self, letter) {
            (Self::Turkic, 'I' | 'ı') => Some('ı'),
            (Self::Turkic, 'İ') => Some('i'),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tags_are_read_as_people_write_them() {
        let read = |text: &str| text.parse::<Language>().map(|tag| tag.to_string());
        assert_eq!(read("DE_de").unwrap(), "de-DE");
        assert_eq!(read("sr-Latn-RS").unwrap(), "sr-Latn-RS");
        for wrong in ["", "german", "de-", "d3", "de DE", "tü"] {
            assert_eq!(read(wrong), Err(LanguageError), "{wrong}");
        }
    }
}
