//! Refuses entries that are fine alone, but that the rest of the list shows to be something else.

use std::collections::HashMap;

use super::{Entry, Mark};
use crate::count::{is_count, is_number};
use crate::error::{Fault, InputError};

/// What people put between a word and its count.
const JOINERS: [char; 5] = [',', ';', '|', ':', '='];

/// `loose` has the entries whose word neither quotes nor a separator set apart, so that it may
/// have swallowed something else.
pub fn check(entries: &[Entry], loose: &[&Entry], has_header: bool) -> Result<(), InputError> {
    let counted = entries.iter().filter(|entry| entry.count.is_some()).count();
    let mut doubts = if counted == 0 {
        vec![
            (hunspell(entries, loose), Fault::Hunspell),
            (bare_count(entries), Fault::Missing("word")),
        ]
    } else {
        vec![
            (
                title(entries, counted).filter(|_| !has_header),
                Fault::TitleOrPhrase,
            ),
            (total(entries), Fault::TotalRow),
            (model_number(loose), Fault::NumberInWord),
        ]
    };
    doubts.extend([
        (
            loose.iter().copied().find(|entry| has_mistyped_mark(entry)),
            Fault::NotAMark,
        ),
        (
            loose.iter().copied().find(|entry| is_joined(entry)),
            Fault::NumberInWord,
        ),
        (stray_number(entries, loose, counted), Fault::NumberInWord),
    ]);
    match doubts
        .into_iter()
        .find_map(|(entry, fault)| Some(fault.at(entry?.line)))
    {
        Some(error) => Err(error),
        None => Ok(()),
    }
}

/// A `.dic` file may start with its size, and goes on with `word/FLAGS`, unlike `TCP/IP` and a
/// rare `and/or`.
fn hunspell<'a>(entries: &'a [Entry], loose: &[&'a Entry]) -> Option<&'a Entry> {
    let slashed = || {
        loose
            .iter()
            .filter_map(|entry| Some((*entry, entry.word.split_once('/')?)))
    };
    slashed().next()?;
    let size = entries.first().filter(|first| is_count(&first.word));
    let stems = || slashed().filter(|(_, (stem, _))| stem.ends_with(char::is_lowercase));
    let is_usual = 2 * stems().count() > entries.len();
    let flagged = stems().find(|(_, (_, flags))| {
        is_usual || flags.starts_with(char::is_uppercase) && !flags.contains(char::is_lowercase)
    });
    size.or(flagged.map(|(entry, _)| entry))
}

/// A list of nothing but numbers has lost its column of words.
fn bare_count(entries: &[Entry]) -> Option<&Entry> {
    entries
        .first()
        .filter(|_| entries.iter().all(|entry| is_count(&entry.word)))
}

/// Phrases at the top that alone have no count.
fn title(entries: &[Entry], counted: usize) -> Option<&Entry> {
    let is_bare = |entry: &&Entry| entry.count.is_none() && entry.mark == Mark::None;
    let top = &entries[..entries.iter().filter(is_bare).count()];
    let could_be_title = |entry: &Entry| {
        entry.count.is_none() && entry.mark == Mark::None && entry.word.contains(' ')
    };
    top.first()
        .filter(|_| top.len() < counted && top.iter().all(could_be_title))
}

/// A name that comes with two numbers, as `iPhone 14` and `iPhone 15` do.
fn model_number<'a>(loose: &[&'a Entry]) -> Option<&'a Entry> {
    let mut counts = HashMap::new();
    let mut names = (loose.iter().copied()).filter(|it| it.word.contains(char::is_uppercase));
    names.find(|it| *counts.entry(&it.word).or_insert(it.count) != it.count)
}

/// `darn,nosuggest` or `teh,always-flg,the`, in a list with too few commas to be split at them.
fn has_mistyped_mark(entry: &Entry) -> bool {
    entry.word.split([',', ';']).skip(1).any(|part| {
        let part = part.trim().to_ascii_lowercase();
        let has = |pieces: &[&str]| pieces.iter().any(|piece| part.contains(piece));
        has(&[
            "never-",
            "never_",
            "always-",
            "always_",
            "nosuggest",
            "no-suggest",
        ]) || has(&["never", "always"]) && has(&["sug", "flag"])
    })
}

/// A number that something other than the file's separator joins to the word: `river,100`,
/// `river: 5` or `river - 5`, but not `10,000 Maniacs` or `John 3:16`.
fn is_joined(Entry { word, count, .. }: &Entry) -> bool {
    if count.is_some() {
        let ends = [
            word.split_once(' ').map(|(first, _)| first),
            word.rsplit_once(' ').map(|(_, last)| last),
        ];
        let is_dash = |end| matches!(end, "-" | "–" | "—" | "->" | "=>");
        return word.trim_matches(JOINERS).len() < word.len()
            && word.contains(char::is_alphanumeric)
            || ends.into_iter().flatten().any(is_dash);
    }
    let joins =
        |part: &str| part.contains(JOINERS) && (part.ends_with(JOINERS) || !is_number(part));
    word.split_whitespace().any(joins) && word.split(JOINERS).any(is_number)
}

/// A number beside the word, where numbers are the rule: a count that was not read as one
/// (`river 0.5`, `river 5 n`), or a further column (`1 river 5`).
fn stray_number<'a>(entries: &[Entry], loose: &[&'a Entry], counted: usize) -> Option<&'a Entry> {
    let (beside_count, alone): (Vec<&Entry>, Vec<_>) = loose
        .iter()
        .filter(|entry| {
            entry.word.contains(char::is_whitespace) && entry.word.split_whitespace().any(is_number)
        })
        .partition(|entry| entry.count.is_some());
    let unread = alone
        .first()
        .filter(|_| 2 * (counted + alone.len()) >= entries.len());
    let further = beside_count
        .first()
        .filter(|_| 2 * beside_count.len() > entries.len());
    unread.or(further).copied()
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
