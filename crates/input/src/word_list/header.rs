//! Finds a word list's columns by their names.

use super::mark::{Mark, Parted};
use crate::count::{is_count, is_number};
use crate::error::Fault;
use crate::table::{HEAD_ROWS, Row, Table, find_column};

const WORD_NAMES: &[&str] = &[
    "word", "words", "term", "token", "phrase", "entry", "lemma", "name",
];
pub const COUNT_NAMES: &[&str] = &[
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
const REPLACEMENT_NAMES: &[&str] = &["replacement", "replacewith", "replace"];

/// Whether the first row is `name` alone, over entries with numbers. Over others it is a word.
pub fn heads_names(table: Table<'_>) -> bool {
    let mut rows = table.rows();
    let is_heading =
        |row: Row<'_>| row.cells.len() == 1 && row.cell(0).eq_ignore_ascii_case("name");
    rows.next().is_some_and(is_heading)
        && rows.any(|row| row.cells.len() > 1 && row.filled().any(is_number))
}

pub struct Columns {
    pub word: usize,
    pub count: Option<usize>,
    mark: Option<usize>,
    replacement: Option<usize>,
    width: usize,
}

impl Columns {
    /// Finds the header, and says how many rows down it is. None follows a row with a count.
    pub fn find(table: Table<'_>) -> Option<(Self, usize)> {
        let head = table.rows().take(HEAD_ROWS);
        head.take_while(|row| {
            table.is_spaced() && row.cells.len() > 2 || !row.filled().any(is_count)
        })
        .zip(1..)
        .find_map(|(row, rows)| Some((Self::named_by(&row)?, rows)))
    }

    /// `word` alone is an entry, and so is `word` with a count or the mark.
    fn named_by(row: &Row<'_>) -> Option<Self> {
        if Parted::of(row).before.len() < 2 || row.filled().any(is_count) {
            return None;
        }
        Some(Self {
            word: find_column(&row.cells, WORD_NAMES)?,
            count: find_column(&row.cells, COUNT_NAMES),
            mark: find_column(&row.cells, MARK_NAMES),
            replacement: find_column(&row.cells, REPLACEMENT_NAMES),
            width: row.cells.len(),
        })
    }

    /// Checks the cells beside the word, and gives its count, which may be empty, and its mark.
    pub fn count_and_mark<'a>(&self, row: &'a Row<'_>) -> Result<(&'a str, Mark), Fault> {
        // A mark needs no heading, and nor does the replacement after it.
        let named = (0..=self.width)
            .filter(|&column| column != self.word && Some(column) != self.replacement)
            .find_map(|column| Some((column, Mark::named(row.cell(column))?)));
        let (used, replacement) = match &named {
            Some((column, Mark::AlwaysFlag { .. })) if column + 1 >= self.width => {
                (column + 2, Some(column + 1))
            }
            Some((column, _)) => (column + 1, self.replacement),
            None => (0, self.replacement),
        };
        row.check_width(self.width.max(used))?;
        let may_be_counts = |&column: &usize| {
            column != self.word && Some(column) != replacement && is_count(row.cell(column))
        };
        if self.count.is_none()
            && self.mark.is_none()
            && let Some(column) = (0..row.cells.len()).find(may_be_counts)
        {
            return Err(Fault::UnnamedCounts(column + 1));
        }
        let cell = |column: Option<usize>| column.map_or("", |column| row.cell(column));
        let count = Some(cell(self.count)).filter(|count| Mark::named(count).is_none());
        let mark = match named {
            _ if !cell(replacement).is_empty() => Mark::always_flag(cell(replacement))?,
            Some((_, mark)) => mark,
            None => yes_or_no(cell(self.mark))?,
        };
        Ok((count.unwrap_or(""), mark))
    }
}

/// Reads a cell in the column of marks that names none.
fn yes_or_no(cell: &str) -> Result<Mark, Fault> {
    match cell.to_ascii_lowercase().as_str() {
        "" | "0" | "no" | "false" => Ok(Mark::None),
        "1" | "yes" | "true" | "x" => Ok(Mark::NeverSuggest),
        _ => Err(Fault::Expected(
            "`never-suggest`, `always-flag`, `yes`, `no` or nothing as the mark",
        )),
    }
}
