//! Reads word lists: a word or phrase a row, with an optional count and mark.
//!
//! One layout is settled for the whole file, and then every row must fit it. Row by row,
//! `Windows 10` could not be told from `river 10`.

mod doubts;
mod header;
mod mark;

use self::header::{Columns, heads_names};
pub use self::mark::Mark;
use self::mark::{Parted, resembles_mark};
use crate::count::{is_count, parse_count};
use crate::error::{Fault, InputError};
use crate::table::{Row, Table};
use crate::text::{content_lines, decode, phrase, trim};

/// A row of a word list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// A word or a phrase.
    pub word: String,
    /// How often it occurs, if the list says.
    pub count: Option<u64>,
    /// Whether it is never suggested, or always flagged.
    pub mark: Mark,
    /// It is right only in this very case, not in capitals or capitalised.
    pub keep_case: bool,
    /// Where it stands, from 1.
    pub line: usize,
}

impl Entry {
    /// An ordinary word with no count, from no file.
    pub fn new(word: impl Into<String>) -> Self {
        Self {
            word: word.into(),
            count: None,
            mark: Mark::None,
            keep_case: false,
            line: 0,
        }
    }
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
    if let Some((line, _)) = content_lines(&text)
        .next()
        .filter(|(_, line)| opens_json(line))
    {
        return Err(Fault::Expected("a word on each line, not JSON").at(line));
    }
    let table = Table::with_trailing_comments(&text);
    let (layout, head_rows) = Layout::of(table);
    let (mut entries, mut loose) = (Vec::new(), Vec::new());
    for row in table.rows().skip(head_rows) {
        let entry = layout.entry(&row).map_err(|fault| fault.at(row.line))?;
        if !row.quotes(&entry.word) && (table.is_spaced() || row.filled().count() == 1) {
            loose.push(entries.len());
        }
        entries.push(entry);
    }
    if entries.is_empty() {
        return Err(InputError::NoWords);
    }
    let loose: Vec<_> = loose.into_iter().map(|index| &entries[index]).collect();
    doubts::check(&entries, &loose, &layout, head_rows > 0)?;
    Ok(entries)
}

/// Whether a word list has a header, which settles what its rows mean.
pub fn has_header(bytes: &[u8]) -> bool {
    decode(bytes).is_ok_and(|text| Layout::of(Table::with_trailing_comments(&text)).1 > 0)
}

/// `[PAD]` is a word.
fn opens_json(line: &str) -> bool {
    line.strip_prefix(['[', '{'])
        .map(trim)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with(['"', '\'', '[', ']', '{', '}']))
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
    /// Phrases alone, under a header which says that their numbers belong to them.
    Names,
}

/// Where the count stands.
#[derive(Clone, Copy, PartialEq)]
enum Side {
    First,
    Last,
}

impl Layout {
    /// Also says how many rows the titles and the header take.
    fn of(table: Table<'_>) -> (Self, usize) {
        let header = Columns::find(table);
        if table.is_spaced() {
            if heads_names(table) {
                return (Self::Names, 1);
            }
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
        let marked = |word: &str, count: &str, mark| {
            Ok(Entry {
                count: (!count.is_empty())
                    .then(|| parse_count(count))
                    .transpose()?,
                mark,
                line: row.line,
                ..Entry::new(phrase(word, "word")?)
            })
        };
        let parted = Parted::of(row);
        let (cells, is_marked) = (&parted.before, parted.is_marked());
        let is_spaced = matches!(self, Self::Spaced(_) | Self::Plain | Self::Names);
        let entry = |word: &str, count: &str| marked(word, count, parted.mark(is_spaced)?);
        match (self, &cells[..]) {
            (Self::Named(columns), _) => {
                let (count, mark) = columns.count_and_mark(row)?;
                marked(row.cell(columns.word), count, mark)
            }
            (Self::Cells(side), [cell])
                if is_count(cell) && (*side == Side::First || row.cell(0).is_empty()) =>
            {
                Err(Fault::Missing("word"))
            }
            (Self::Cells(_), [word]) => entry(word, ""),
            (Self::Cells(Side::Last), [word, count])
            | (Self::Cells(Side::First), [count, word]) => entry(word, count),
            (Self::Cells(_), _) if cells.iter().any(|it| is_count(it) || resembles_mark(it)) => {
                Err(Fault::NotAMark)
            }
            (Self::Cells(_), _) => Err(Fault::NoWordColumn(cells.len())),
            (Self::Spaced(Side::Last), [words @ .., count])
            | (Self::Spaced(Side::First), [count, words @ ..])
                if !words.is_empty() && is_count(count) =>
            {
                self.check_count_is_whole(cells)?;
                entry(&words.join(" "), count)
            }
            (Self::Spaced(_), _) if !is_marked => Err(Fault::NoCountAmongCounts),
            (Self::Spaced(_) | Self::Plain | Self::Names, words) => entry(&words.join(" "), ""),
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

/// The side on which more rows have a number, and whether at least half of the rows do.
fn count_side<'a>(rows: impl Iterator<Item = Row<'a>>) -> (Side, bool) {
    let (mut first, mut last, mut all) = (0_usize, 0_usize, 0_usize);
    for row in rows {
        let parted = Parted::of(&row);
        let (starts, ends) = match parted.before[..] {
            [start, .., end] => (is_count(start), is_count(end)),
            _ => (false, false),
        };
        first += usize::from(starts);
        last += usize::from(ends);
        all += usize::from(starts || ends || !parted.is_marked());
    }
    let side = if first > last {
        Side::First
    } else {
        Side::Last
    };
    (side, 2 * first.max(last) >= all.max(1))
}
