//! Finds where the cells of a row lie in its bytes.

use std::ops::{Range, RangeInclusive};

use csv_core::ReadFieldResult;

use super::{Found, MAX_RECORD_BYTES, Malformed, first_line, is_blank, offset_in};
use crate::passage::{Notation, Passage};
use crate::table::between_quotes;
use crate::text::trim;

/// Splits rows at one separator.
pub struct Splitter {
    separator: char,
    csv: csv_core::Reader,
}

/// The cells of a row, each with its quotes, and the row's length with its line end.
pub struct Row {
    pub cells: Vec<Range<usize>>,
    pub length: usize,
}

impl Splitter {
    pub fn new(separator: char) -> Self {
        let csv = csv_core::ReaderBuilder::new()
            .delimiter(separator as u8)
            .build();
        Self { separator, csv }
    }

    /// The row at the start of `bytes`, whose first line is not blank.
    ///
    /// A row that has left its first line is given up past `width` cells. Otherwise each of many
    /// stray quotes could cost a whole window's reading.
    pub fn row(&mut self, bytes: &[u8], width: usize) -> Result<Row, Malformed> {
        self.csv.reset();
        let line_end = first_line(bytes).len();
        let (mut cells, mut at) = (Vec::new(), 0);
        loop {
            let (cell, is_last) = self.cell(bytes, &mut at);
            let text = String::from_utf8_lossy(&bytes[cell.clone()]);
            let is_open = is_quoted(&text) && between_quotes(&text).is_none();
            if is_open || (at > line_end && cells.len() >= width) {
                return Err(Malformed::StrayQuote);
            }
            let mut length = cell.end;
            if is_last {
                length += first_line(&bytes[cell.end..]).len();
            }
            cells.push(cell);
            if length > MAX_RECORD_BYTES {
                return Err(Malformed::TooLong);
            }
            if is_last {
                return Ok(Row { cells, length });
            }
        }
    }

    /// Moves `at` past a cell and what ends it, and tells whether that ends the row too.
    fn cell(&mut self, bytes: &[u8], at: &mut usize) -> (Range<usize>, bool) {
        let start = *at;
        // People type a space between the separator and an opening quote.
        let spaces = bytes[start..].iter().take_while(|&&b| b == b' ').count();
        if bytes.get(start + spaces) == Some(&b'"') {
            *at += spaces;
        }
        let mut unused = [0; 256];
        loop {
            let (result, read, _) = self.csv.read_field(&bytes[*at..], &mut unused);
            *at += read;
            match result {
                // At the end of the input, nothing is read to end the cell.
                ReadFieldResult::Field { record_end } => {
                    return (start..*at - read.min(1), record_end);
                }
                ReadFieldResult::End => return (start..*at, true),
                ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
            }
        }
    }

    /// The text of the cell at `span`.
    pub fn passage(&self, row: &str, span: Range<usize>) -> Passage {
        let cell = &row[span.clone()];
        match between_quotes(cell).filter(|_| is_quoted(cell)) {
            Some(inner) => Passage {
                text: inner.replace("\"\"", "\""),
                span: offset_in(row, inner)..offset_in(row, inner) + inner.len(),
                notation: Notation::QuotedCell,
            },
            None => Passage {
                text: without_mark(cell).to_owned(),
                span: offset_in(row, without_mark(cell))..span.end,
                notation: Notation::BareCell {
                    separator: self.separator,
                },
            },
        }
    }
}

fn is_quoted(cell: &str) -> bool {
    without_mark(cell).trim_start_matches(' ').starts_with('"')
}

fn without_mark(cell: &str) -> &str {
    cell.strip_prefix('\u{feff}').unwrap_or(cell)
}

/// The shape of a table, and the column that is wanted.
pub struct Columns {
    pub splitter: Splitter,
    pub chosen: usize,
    /// From the last column with a heading to the last without one.
    pub width: RangeInclusive<usize>,
}

impl Columns {
    /// The length and the field of the record at the start of `bytes`.
    pub fn cut(&mut self, bytes: &[u8]) -> (usize, Found) {
        // A separator may trail the last cell.
        match self.splitter.row(bytes, self.width.end() + 1) {
            Ok(row) => (row.length, self.field(&bytes[..row.length], &row.cells)),
            Err(fault) => (first_line(bytes).len(), Err(fault)),
        }
    }

    fn field(&self, row: &[u8], cells: &[Range<usize>]) -> Found {
        let text = str::from_utf8(row).map_err(|_| Malformed::Encoding)?;
        let is_filled = |cell: &Range<usize>| !is_blank(&row[cell.clone()]);
        let Some(last_filled) = cells.iter().rposition(is_filled) else {
            return Ok(None);
        };
        if cells.len() < *self.width.start() || last_filled >= *self.width.end() {
            return Err(Malformed::Width {
                found: cells.len(),
                expected: *self.width.start(),
            });
        }
        let cell = cells.get(self.chosen).ok_or(Malformed::MissingField)?;
        let passage = self.splitter.passage(text, cell.clone());
        Ok(Some(passage).filter(|passage| !trim(passage.text()).is_empty()))
    }
}
