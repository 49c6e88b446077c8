//! Parses a `.dic`: a count, and then a stem on each line.

use crate::aff::{Aff, MAX_BYTES};
use crate::flags::Flags;
use crate::lines::numbered;
use crate::{Fault, File, HunspellError};

pub struct Stem {
    pub text: Box<str>,
    pub flags: Flags,
    pub line: usize,
}

pub fn parse(text: &str, aff: &Aff) -> Result<Vec<Stem>, HunspellError> {
    let mut lines = numbered(text);
    let (first, count) = lines.next().ok_or(HunspellError::Empty)?;
    if !is_count(count) {
        return Err(Fault::NoCount.at(File::Dic, first));
    }
    let mut stems = Vec::new();
    for (line, entry) in lines {
        let here = |fault: Fault| fault.at(File::Dic, line);
        let (word, flags) = split(entry);
        if word.contains(char::is_control) {
            return Err(here(Fault::Expected("a word with no control character")));
        }
        let word = word.replace("\\/", "/");
        let text: Box<str> = aff.rules.without_ignored(&word).into();
        if (1..=MAX_BYTES).contains(&text.len()) {
            let flags = aff.flags(flags.unwrap_or_default()).map_err(here)?;
            stems.push(Stem { text, flags, line });
        }
    }
    if stems.is_empty() {
        return Err(HunspellError::Empty);
    }
    Ok(stems)
}

/// The count is only a hint, and a comment may follow it.
pub fn is_count(line: &str) -> bool {
    let first = line.split_whitespace().next();
    first.is_some_and(|first| first.parse::<u64>().is_ok())
}

/// An entry's word and flags. The word of a comment, which starts with a tab or a slash, is empty.
pub fn split(entry: &str) -> (&str, Option<&str>) {
    // Morphological fields follow a tab, or look like ` po:noun`.
    let bytes = entry.as_bytes();
    let end = (0..bytes.len())
        .find(|&at| matches!(bytes[at..], [b'\t', ..] | [b' ', _, _, b':', ..]))
        .unwrap_or(bytes.len());
    let entry = entry[..end].trim();
    let mut slashes = entry.match_indices('/').map(|(at, _)| at);
    match slashes.find(|&at| !entry[..at].ends_with('\\')) {
        Some(0) => ("", None),
        Some(at) => (
            entry[..at].trim_end(),
            entry[at + 1..].split_ascii_whitespace().next(),
        ),
        None => (entry, None),
    }
}
