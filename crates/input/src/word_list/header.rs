//! Finds a word list's columns by their names.

use std::borrow::Cow;

use super::{is_mark, unmarked_cells};
use crate::count::is_count;
use crate::error::Fault;
use crate::table::{HEAD_ROWS, Row, Table, find_column};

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

pub struct Columns {
    pub word: usize,
    pub count: Option<usize>,
    mark: Option<usize>,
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
    pub fn is_flagged(&self, row: &Row<'_>) -> Result<bool, Fault> {
        // The mark needs no heading.
        let ends_in_mark = is_mark(row.cell(self.width));
        row.check_width(self.width + usize::from(ends_in_mark))?;
        let is_other = |(column, cell): (usize, &Cow<str>)| column != self.word && is_count(cell);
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
