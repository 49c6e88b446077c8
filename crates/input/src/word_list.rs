//! Reads word lists: a word or phrase a row, with an optional count and `never-suggest` mark.
//!
//! One layout is settled for the whole file, and then every row must fit it. Row by row,
//! `Windows 10` could not be told from `river 10`.

use crate::count::{is_count, parse_count};
use crate::error::{Fault, InputError};
use crate::table::{HEAD_ROWS, Row, Table, find_column};
use crate::text::{decode, phrase};

const MARK: &str = "never-suggest";
const WORD_NAMES: &[&str] = &[
    "word", "words", "term", "token", "phrase", "entry", "lemma", "name",
];
const COUNT_NAMES: &[&str] = &[
    "count",
    "counts",
    "frequency",
    "freq",
    "wordcount",
    "freqcount",
    "occurrences",
    "weight",
    "n",
];
const MARK_NAMES: &[&str] = &["neversuggest", "mark", "flag", "flags"];

/// A row of a word list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// A word or a phrase.
    pub word: String,
    /// How often it occurs, if the list says.
    pub count: Option<u64>,
    /// It is right, but must not be offered.
    pub never_suggest: bool,
    /// Where it stands, from 1.
    pub line: usize,
}

/// Reads every entry, in order and with repeats, or fails at the first row that is unclear.
///
/// ```
/// let entries = spelld_input::read_word_list(b"Word;Count\r\nice cream;1,200\r\n")?;
/// assert_eq!((entries[0].word.as_str(), entries[0].count), ("ice cream", Some(1200)));
/// # Ok::<(), spelld_input::InputError>(())
/// ```
pub fn read_word_list(bytes: &[u8]) -> Result<Vec<Entry>, InputError> {
    let text = decode(bytes)?;
    let table = Table::new(&text).with_trailing_comments();
    let (layout, head_rows) = Layout::of(table);
    let entries = table
        .rows()
        .skip(head_rows)
        .map(|row| layout.entry(&row).map_err(|fault| fault.at(row.line)))
        .collect::<Result<Vec<_>, _>>()?;
    if entries.is_empty() {
        return Err(InputError::NoWords);
    }
    check_as_a_whole(&entries, head_rows > 0)?;
    Ok(entries)
}

enum Layout {
    /// A header names the columns.
    Named(Columns),
    /// A word and perhaps a count, each in a cell of its own.
    Cells(Side),
    /// A phrase and a count, with only spaces between them.
    Spaced(Side),
    /// Phrases alone.
    Plain,
}

/// Where the count stands.
#[derive(Clone, Copy, PartialEq)]
enum Side {
    First,
    Last,
}

struct Columns {
    word: usize,
    count: Option<usize>,
    mark: Option<usize>,
    width: usize,
}

impl Layout {
    /// Also says how many rows the titles and the header take.
    fn of(table: Table<'_>) -> (Self, usize) {
        let header = Columns::find(table);
        if table.is_spaced() {
            // `word count` is a phrase, unless counts follow it.
            let head_rows = header
                .filter(|(columns, _)| columns.count.is_some())
                .map_or(0, |(_, rows)| rows);
            return match count_side(table.rows().skip(head_rows)) {
                (side, true) => (Self::Spaced(side), head_rows),
                (_, false) => (Self::Plain, 0),
            };
        }
        match header {
            Some((columns, head_rows)) => (Self::Named(columns), head_rows),
            None => (Self::Cells(count_side(table.rows()).0), 0),
        }
    }

    fn entry(&self, row: &Row<'_>) -> Result<Entry, Fault> {
        let (cells, is_marked) = unmarked_cells(row);
        let entry = |word: &str, count: &str| {
            // A list with a mark on few rows shows too few separators to be split at them.
            let marked = word
                .strip_suffix(MARK)
                .and_then(|word| word.trim_end().strip_suffix([',', ';']));
            Ok(Entry {
                word: phrase(marked.unwrap_or(word), "word")?,
                count: (!count.is_empty())
                    .then(|| parse_count(count))
                    .transpose()?,
                never_suggest: is_marked || marked.is_some(),
                line: row.line,
            })
        };
        match (self, &cells[..]) {
            (Self::Named(columns), _) => {
                let is_flagged = columns.is_flagged(row)?;
                let count = columns.count.map(|column| row.cell(column));
                let count = count.filter(|count| !is_mark(count)).unwrap_or("");
                let mut entry = entry(row.cell(columns.word), count)?;
                entry.never_suggest |= is_flagged;
                Ok(entry)
            }
            (Self::Cells(side), [cell])
                if is_count(cell) && (*side == Side::First || row.cell(0).is_empty()) =>
            {
                Err(Fault::Missing("word"))
            }
            (Self::Cells(_), [word]) => entry(word, ""),
            (Self::Cells(Side::Last), [word, count])
            | (Self::Cells(Side::First), [count, word]) => entry(word, count),
            (Self::Cells(_), _) => Err(Fault::NotAMark),
            (Self::Spaced(Side::Last), [words @ .., count])
            | (Self::Spaced(Side::First), [count, words @ ..])
                if !words.is_empty() && is_count(count) =>
            {
                self.check_count_is_whole(&cells)?;
                entry(&words.join(" "), count)
            }
            (Self::Spaced(_), _) if !is_marked => Err(Fault::NoCountAmongCounts),
            (Self::Spaced(_) | Self::Plain, words) => entry(&words.join(" "), ""),
        }
    }

    /// `route 66 120` may count `route 66` or `route`.
    fn check_count_is_whole(&self, cells: &[&str]) -> Result<(), Fault> {
        match (self, cells) {
            (Self::Spaced(Side::Last), [_, .., high, low])
            | (Self::Spaced(Side::First), [high, low, _, ..])
                if is_count(low) && is_count(&format!("{high} {low}")) =>
            {
                Err(Fault::UnclearCount)
            }
            _ => Ok(()),
        }
    }
}

impl Columns {
    /// Finds the header, and says how many rows down it is. None follows a row with a count.
    fn find(table: Table<'_>) -> Option<(Self, usize)> {
        let head = table.rows().take(HEAD_ROWS);
        head.take_while(|row| {
            table.is_spaced() && row.cells.len() > 2 || !row.filled().any(is_count)
        })
        .zip(1..)
        .find_map(|(row, rows)| Some((Self::named_by(&row)?, rows)))
    }

    /// `word` alone is an entry, and so is `word` with a count or the mark.
    fn named_by(row: &Row<'_>) -> Option<Self> {
        if unmarked_cells(row).0.len() < 2 || row.filled().any(is_count) {
            return None;
        }
        Some(Self {
            word: find_column(&row.cells, WORD_NAMES)?,
            count: find_column(&row.cells, COUNT_NAMES),
            mark: find_column(&row.cells, MARK_NAMES),
            width: row.cells.len(),
        })
    }

    /// Checks the cells beside the word and count, and says whether they mark the entry.
    fn is_flagged(&self, row: &Row<'_>) -> Result<bool, Fault> {
        // The mark needs no heading.
        let ends_in_mark = is_mark(row.cell(self.width));
        row.check_width(self.width + usize::from(ends_in_mark))?;
        let is_other =
            |(column, cell): (usize, &std::borrow::Cow<str>)| column != self.word && is_count(cell);
        if self.count.is_none() && self.mark.is_none() && row.cells.iter().enumerate().any(is_other)
        {
            return Err(Fault::Expected(
                "a header that names the column of counts `count`",
            ));
        }
        let flag = self.mark.map_or("", |column| row.cell(column));
        match flag.to_ascii_lowercase().as_str() {
            "" | "0" | "no" | "false" => Ok(false),
            flag if is_mark(flag) || matches!(flag, "1" | "yes" | "true" | "x") => Ok(true),
            _ => Err(Fault::Expected(
                "`never-suggest`, `yes`, `no` or nothing as the mark",
            )),
        }
    }
}

fn is_mark(cell: &str) -> bool {
    cell.eq_ignore_ascii_case(MARK) || cell.eq_ignore_ascii_case("never_suggest")
}

/// The cells that are not empty, without a final mark, and whether there was one.
fn unmarked_cells<'a>(row: &'a Row<'_>) -> (Vec<&'a str>, bool) {
    let mut cells: Vec<_> = row.filled().collect();
    let is_marked = cells.len() > 1 && cells.pop_if(|cell| is_mark(cell)).is_some();
    (cells, is_marked)
}

/// The side on which more rows have a number, and whether at least half of the rows do.
fn count_side<'a>(rows: impl Iterator<Item = Row<'a>>) -> (Side, bool) {
    let (mut first, mut last, mut all) = (0_usize, 0_usize, 0_usize);
    for row in rows {
        let (cells, is_marked) = unmarked_cells(&row);
        let (starts, ends) = match cells[..] {
            [start, .., end] => (is_count(start), is_count(end)),
            _ => (false, false),
        };
        first += usize::from(starts);
        last += usize::from(ends);
        all += usize::from(starts || ends || !is_marked);
    }
    let side = if first > last {
        Side::First
    } else {
        Side::Last
    };
    (side, 2 * first.max(last) >= all.max(1))
}

/// Refuses entries that are fine alone, but that the rest of the list shows to be something else.
fn check_as_a_whole(entries: &[Entry], has_header: bool) -> Result<(), InputError> {
    let has_count = |entry: &Entry| entry.count.is_some();
    let counted = entries.iter().filter(|entry| has_count(entry)).count();
    let [first, rest @ ..] = entries else {
        return Ok(());
    };
    if counted == 0 {
        let has_flags = |entry: &Entry| entry.word.contains('/');
        if is_count(&first.word) && rest.iter().any(has_flags) {
            return Err(Fault::Hunspell.at(first.line));
        }
        return Ok(());
    }

    let mut with_stray_count = entries.iter().filter(|entry| {
        let tail = || entry.word.rsplit_once([' ', ',', ';']);
        !has_count(entry) && tail().is_some_and(|(_, tail)| is_count(tail))
    });
    let titles = entries
        .iter()
        .take_while(|entry| !has_count(entry) && !entry.never_suggest && entry.word.contains(' '));
    let titles = titles.count();
    if !has_header && (1..counted).contains(&titles) && titles + counted == entries.len() {
        return Err(Fault::TitleOrPhrase.at(first.line));
    }
    match with_stray_count.next() {
        Some(entry) if 2 * (counted + 1 + with_stray_count.count()) > entries.len() => {
            Err(Fault::UnclearCount.at(entry.line))
        }
        _ => Ok(()),
    }
}
