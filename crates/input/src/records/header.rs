//! Finds a table's separator, its header and the wanted column, below any titles.

use std::ops::Range;

use super::csv::{Columns, Splitter};
use super::{RecordsError, first_line, is_blank};
use crate::table::{HEAD_ROWS, SEPARATORS, separator_of, squeezed};
use crate::text::{content_lines, trim};

/// One of the first rows, as one separator splits it.
struct HeadRow {
    separator: char,
    span: Range<usize>,
    cells: Vec<String>,
}

/// The columns of the table that starts with `head`, and the length of what precedes its data.
pub fn find(head: &[u8], column: &str, has_header: bool) -> Result<(Columns, usize), RecordsError> {
    let separator = likeliest_separator(head);
    let rows = head_rows(head, separator);
    let Some(first) = first_of_table(&rows, has_header) else {
        let empty = HeadRow {
            separator,
            span: 0..0,
            cells: Vec::new(),
        };
        return if is_blank(head) {
            Ok((empty.columns(0), head.len()))
        } else {
            Err(empty.lacks(column))
        };
    };
    match column.parse::<usize>() {
        Ok(number) if (1..=first.cells.len()).contains(&number) => {
            let data = if has_header {
                first.span.end
            } else {
                first.span.start
            };
            Ok((first.columns(number - 1), data))
        }
        _ if has_header => by_name(head, separator, column)?.ok_or_else(|| first.lacks(column)),
        _ => Err(first.lacks(column)),
    }
}

/// Quoted text has no vote, since prose is full of commas and line breaks.
fn likeliest_separator(head: &[u8]) -> char {
    let unquoted: String = String::from_utf8_lossy(head)
        .split('"')
        .step_by(2)
        .collect();
    match separator_of(content_lines(&unquoted).map(|(_, line)| line)) {
        ' ' => ',',
        separator => separator,
    }
}

/// The first rows that have something in them.
fn head_rows(head: &[u8], separator: char) -> Vec<HeadRow> {
    let mut splitter = Splitter::new(separator);
    let (mut rows, mut start, mut unreadable) = (Vec::new(), 0, 0);
    while start < head.len() && rows.len() + unreadable < HEAD_ROWS {
        let rest = &head[start..];
        let line = first_line(rest);
        let row = (!is_blank(line)).then(|| splitter.row(rest, usize::MAX));
        let Some(Ok(row)) = row else {
            unreadable += usize::from(row.is_some());
            start += line.len();
            continue;
        };
        let text = |cell: Range<usize>| {
            let cell = String::from_utf8_lossy(&rest[cell]);
            trim(splitter.passage(&cell, 0..cell.len()).text()).to_owned()
        };
        let row = HeadRow {
            separator,
            span: start..start + row.length,
            cells: row.cells.into_iter().map(text).collect(),
        };
        start = row.span.end;
        if row.filled() > 0 {
            rows.push(row);
        }
    }
    rows
}

/// The first row that is as wide as most, and is not a title padded with empty cells.
fn first_of_table(rows: &[HeadRow], has_header: bool) -> Option<&HeadRow> {
    let widths = || rows.iter().map(|row| row.cells.len());
    let usual = widths().max_by_key(|&width| (widths().filter(|&w| w == width).count(), width))?;
    let mut wide = rows.iter().filter(|row| row.cells.len() == usual);
    let unlike_title = wide.clone().find(|row| !has_header || row.filled() > 1);
    unlike_title.or(wide.next())
}

/// A heading found between separators proves them right, so all are tried, the likeliest first.
fn by_name(
    head: &[u8],
    likeliest: char,
    name: &str,
) -> Result<Option<(Columns, usize)>, RecordsError> {
    let separators = [likeliest].into_iter().chain(SEPARATORS);
    let named = separators
        .flat_map(|separator| head_rows(head, separator))
        .map(|row| (row.named(name), row))
        .filter(|(columns, _)| !columns.is_empty());
    // A name that stands alone may be a title, so it is the last resort.
    match named.min_by_key(|(_, row)| row.filled() == 1) {
        None => Ok(None),
        Some((columns, row)) => match columns[..] {
            [first, second, ..] => Err(RecordsError::SameName(first + 1, second + 1)),
            _ => Ok(Some((row.columns(columns[0]), row.span.end))),
        },
    }
}

impl HeadRow {
    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    /// The columns with exactly this name or, failing that, with its letters and digits.
    fn named(&self, name: &str) -> Vec<usize> {
        let those = |is_named: &dyn Fn(&String) -> bool| -> Vec<usize> {
            let columns = 0..self.cells.len();
            columns.filter(|&at| is_named(&self.cells[at])).collect()
        };
        let exact = those(&|cell| cell == name);
        if !exact.is_empty() || squeezed(name).next().is_none() {
            return exact;
        }
        those(&|cell| squeezed(cell).eq(squeezed(name)))
    }

    fn columns(&self, chosen: usize) -> Columns {
        let last_filled = self.cells.iter().rposition(|cell| !cell.is_empty());
        Columns {
            splitter: Splitter::new(self.separator),
            chosen,
            width: last_filled.map_or(0, |last| last + 1)..=self.cells.len(),
        }
    }

    fn lacks(&self, column: &str) -> RecordsError {
        const SHOWN_CELLS: usize = 50;
        const SHOWN_CHARS: usize = 40;
        let shown = |cell: &String| cell.chars().take(SHOWN_CHARS).collect();
        RecordsError::NoSuchColumn {
            column: column.to_owned(),
            headings: self.cells.iter().take(SHOWN_CELLS).map(shown).collect(),
        }
    }
}
