//! Splits a stretch with no white space into words, by Unicode's rules (UAX #29).

use std::ops::Range;

use spelld_speller::MAX_WORD_CHARS;
use unicode_segmentation::UnicodeSegmentation;

use super::Kind;
use super::chars::{end_of, is_apostrophe, is_in_word};

/// `kind`, unless the token is too long for a word.
pub fn unless_too_long(token: &str, kind: Kind) -> Kind {
    if token.len() > MAX_WORD_CHARS && token.chars().nth(MAX_WORD_CHARS).is_some() {
        Kind::TooLong
    } else {
        kind
    }
}

/// The end of the letters and digits at `start`, with any apostrophes between them.
pub fn word_end(text: &str, start: usize) -> usize {
    let mut end = end_of(text, start, is_in_word);
    while let Some(rest) = text[end..].strip_prefix(is_apostrophe)
        && rest.starts_with(char::is_alphabetic)
    {
        end = end_of(text, text.len() - rest.len(), is_in_word);
    }
    end
}

/// Calls `each` with the span of every word in `text[span]`, which holds no digit.
pub fn split<E>(
    text: &str,
    span: Range<usize>,
    mut each: impl FnMut(Range<usize>) -> Result<(), E>,
) -> Result<(), E> {
    let (text, mut start) = (&text[..span.end], span.start);
    if !text[start..].is_ascii() {
        return text[start..]
            .unicode_word_indices()
            .try_for_each(|(at, word)| each(start + at..start + at + word.len()));
    }
    while start < text.len() {
        let end = word_end(text, start);
        each(start..end)?;
        start = end_of(text, end, |c| !c.is_ascii_alphabetic());
    }
    Ok(())
}
