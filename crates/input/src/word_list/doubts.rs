//! Refuses entries that are fine alone, but that the rest of the list shows to be something else.

use super::Entry;
use crate::count::is_count;
use crate::error::{Fault, InputError};

pub fn check(entries: &[Entry], has_header: bool) -> Result<(), InputError> {
    let counted = entries.iter().filter(|entry| entry.count.is_some()).count();
    let doubts = if counted == 0 {
        vec![
            (hunspell_size(entries), Fault::Hunspell),
            (bare_count(entries), Fault::Missing("word")),
        ]
    } else {
        vec![
            (
                title(entries, counted).filter(|_| !has_header),
                Fault::TitleOrPhrase,
            ),
            (stray_count(entries, counted), Fault::UnclearCount),
            (total(entries), Fault::TotalRow),
        ]
    };
    match doubts
        .into_iter()
        .find_map(|(entry, fault)| Some(fault.at(entry?.line)))
    {
        Some(error) => Err(error),
        None => Ok(()),
    }
}

/// A `.dic` file starts with its size, and goes on with `word/FLAGS`.
fn hunspell_size(entries: &[Entry]) -> Option<&Entry> {
    let (first, rest) = entries.split_first()?;
    (is_count(&first.word) && rest.iter().any(|entry| entry.word.contains('/'))).then_some(first)
}

/// A list of nothing but numbers has lost its column of words.
fn bare_count(entries: &[Entry]) -> Option<&Entry> {
    entries
        .first()
        .filter(|_| entries.iter().all(|entry| is_count(&entry.word)))
}

/// Phrases at the top that alone have no count.
fn title(entries: &[Entry], counted: usize) -> Option<&Entry> {
    let (top, _) = entries.split_at(entries.len() - counted);
    let could_be_title =
        |entry: &Entry| entry.count.is_none() && !entry.never_suggest && entry.word.contains(' ');
    top.first()
        .filter(|_| top.len() < counted && top.iter().all(could_be_title))
}

/// A count after another separator than the file's, in a list where most rows have one.
fn stray_count(entries: &[Entry], counted: usize) -> Option<&Entry> {
    let mut strays = entries.iter().filter(|entry| {
        let ends_in_count = |(_, tail)| is_count(tail);
        entry.count.is_none()
            && entry
                .word
                .rsplit_once([' ', ',', ';'])
                .is_some_and(ends_in_count)
    });
    let first = strays.next()?;
    (2 * (counted + 1 + strays.count()) > entries.len()).then_some(first)
}

/// A spreadsheet's last row, which would halve every word's share.
fn total(entries: &[Entry]) -> Option<&Entry> {
    let (last, above) = entries.split_last()?;
    let sum = above
        .iter()
        .filter_map(|entry| entry.count)
        .try_fold(0, u64::checked_add)?;
    (last.word.eq_ignore_ascii_case("total") && above.len() > 1 && last.count == Some(sum))
        .then_some(last)
}
