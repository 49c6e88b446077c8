//! Refuses entries that are fine alone, but that the rest of the list shows to be something else.

use std::collections::HashMap;

use super::header::COUNT_NAMES;
use super::mark::{STRAY_SEPARATORS, resembles_mark};
use super::{Entry, Layout, Mark, Side};
use crate::count::{is_count, is_number};
use crate::error::{Fault, InputError};
use crate::table::find_column;

/// What people put between a word and its count.
const JOINERS: [char; 5] = [',', ';', '|', ':', '='];
/// No model number has six digits, and the first count of a large frequency list does.
const BEYOND_MODEL_NUMBERS: u64 = 100_000;

/// `loose` has the entries whose word neither quotes nor a separator set apart, so that it may
/// have swallowed something else.
pub(super) fn check(
    entries: &[Entry],
    loose: &[&Entry],
    layout: &Layout,
    has_header: bool,
) -> Result<(), InputError> {
    let refuse =
        |entry: Option<&Entry>, fault: Fault| entry.map_or(Ok(()), |it| Err(fault.at(it.line)));
    let first_loose = |is: fn(&Entry) -> bool| loose.iter().copied().find(|entry| is(entry));
    let counted = entries.iter().filter(|entry| entry.count.is_some()).count();
    if counted == 0 {
        refuse(hunspell(entries, loose), Fault::Hunspell)?;
        refuse(bare_count(entries), Fault::Missing("word"))?;
    } else {
        refuse(
            title(entries, counted).filter(|_| !has_header),
            Fault::TitleOrPhrase,
        )?;
        refuse(total(entries), Fault::TotalRow)?;
    }
    refuse(first_loose(has_mistyped_mark), Fault::NotAMark)?;
    if matches!(layout, Layout::Names) {
        return Ok(());
    }
    refuse(first_loose(is_joined), Fault::NumberInWord)?;
    refuse(stray_number(entries, loose, counted), Fault::NumberInWord)?;
    let is_guessed = matches!(layout, Layout::Spaced(Side::Last)) && !has_header;
    refuse(
        is_guessed.then(|| model_number(loose, counted)).flatten(),
        Fault::NameOrCount,
    )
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

/// A list of nothing but numbers, perhaps under their heading, has lost its column of words.
fn bare_count(entries: &[Entry]) -> Option<&Entry> {
    let has_heading = find_column(&[&entries.first()?.word], COUNT_NAMES).is_some();
    let rows = &entries[usize::from(has_heading)..];
    (rows.first()).filter(|_| rows.iter().all(|entry| is_count(&entry.word)))
}

/// Phrases at the top that alone have no count.
fn title(entries: &[Entry], counted: usize) -> Option<&Entry> {
    let is_bare = |entry: &&Entry| entry.count.is_none() && entry.mark == Mark::None;
    let top = &entries[..entries.iter().filter(is_bare).count()];
    let could_be_title = |entry: &Entry| is_bare(&entry) && entry.word.contains(' ');
    top.first()
        .filter(|_| top.len() < counted && top.iter().all(could_be_title))
}

/// A name whose number may belong to it: names are the rule (`iPhone 15`, `Pixel 8`), or one comes
/// with two numbers (`iPhone 14`, `iPhone 15`).
fn model_number<'a>(loose: &[&'a Entry], counted: usize) -> Option<&'a Entry> {
    let mut numbered = loose.iter().copied().filter(|it| it.count.is_some());
    let mut names = numbered
        .clone()
        .filter(|it| it.word.contains(char::is_uppercase));
    if numbered.next()?.count >= Some(BEYOND_MODEL_NUMBERS) {
        return None;
    }
    if 2 * names.clone().count() >= counted {
        return names.next();
    }
    let mut numbers = HashMap::new();
    names.find(|it| *numbers.entry(&it.word).or_insert(it.count) != it.count)
}

/// `darn,nosuggest` or `teh,always-flg,the`, in a list with too few commas to be split at them.
fn has_mistyped_mark(entry: &Entry) -> bool {
    entry
        .word
        .split(STRAY_SEPARATORS)
        .skip(1)
        .any(resembles_mark)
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
