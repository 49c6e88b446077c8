//! Splits text into rows of trimmed cells, for word lists and corpora alike.
//!
//! The separator is the one that most lines hold. Quoted cells follow RFC 4180, but many
//! tab-separated files use no quoting and still hold quotes. So a quote is text unless it opens a
//! cell and its partner closes that cell: a stray one cannot swallow the rows after it.

use std::borrow::Cow;

use csv_core::ReadFieldResult;

use crate::count::is_count;
use crate::error::Fault;
use crate::text::{
    LINE_ENDS, content_lines, count_line_ends, is_directive, is_padding, split_line, trim,
};

/// How many rows down a header or a title may be.
pub const HEAD_ROWS: usize = 10;
/// On a tie, the earlier wins: it is the less likely to be part of a cell.
pub const SEPARATORS: [char; 4] = ['\t', ';', '|', ','];

/// Text, and how its cells are separated.
#[derive(Clone, Copy)]
pub struct Table<'a> {
    text: &'a str,
    separator: char,
    has_trailing_comments: bool,
}

/// A row with something in it. Its last cell is not empty.
pub struct Row<'a> {
    pub line: usize,
    pub cells: Vec<Cow<'a, str>>,
}

impl<'a> Table<'a> {
    pub fn new(text: &'a str) -> Self {
        Self::new_while(text, &|| true)
    }

    /// Stops looking for the separator once `keep_going` is false.
    pub fn new_while(text: &'a str, keep_going: &dyn Fn() -> bool) -> Self {
        let lines = content_lines(text).take_while(|_| keep_going());
        Self {
            text,
            separator: separator_of(lines.map(|(_, line)| line)),
            has_trailing_comments: false,
        }
    }

    /// Lets a `#` that stands alone end a row. Running text would lose words by it.
    pub fn with_trailing_comments(text: &'a str) -> Self {
        let lines = content_lines(text).map(|(_, line)| {
            // A `#` in a quoted word starts no comment.
            let quoted = line.strip_prefix('"').and_then(|line| line.split_once('"'));
            before_comment(quoted.map_or(line, |(_, rest)| rest)).trim_end()
        });
        Self {
            text,
            separator: separator_of(lines),
            has_trailing_comments: true,
        }
    }

    /// Splits at tabs, whatever most lines hold.
    pub fn with_tabs(self) -> Self {
        Self {
            separator: '\t',
            ..self
        }
    }

    pub fn is_tabbed(&self) -> bool {
        self.separator == '\t'
    }

    /// Only spaces separate cells, so a phrase without quotes fills several.
    pub fn is_spaced(&self) -> bool {
        self.separator == ' '
    }

    pub fn rows(self) -> Rows<'a> {
        Rows {
            table: self,
            rest: self.text,
            line: 1,
            csv: csv_core::ReaderBuilder::new()
                .delimiter(self.separator as u8)
                .build(),
        }
    }

    /// A hashtag with another cell after it is data.
    fn is_comment(&self, line: &str) -> bool {
        let Some(comment) = line.strip_prefix('#') else {
            return is_directive(line);
        };
        !comment
            .split_once(self.separator)
            .is_some_and(|(tag, next)| {
                tag.starts_with(char::is_alphanumeric)
                    && !tag.contains(' ')
                    && (!self.is_spaced() || is_count(trim(next)))
            })
    }
}

/// The separator that most of these lines hold, or a space if there is none.
pub fn separator_of<'a>(voters: impl Iterator<Item = &'a str>) -> char {
    let mut votes = [0_usize; SEPARATORS.len()];
    let mut lines = 0;
    for line in voters {
        lines += 1;
        for (votes, separator) in votes.iter_mut().zip(SEPARATORS) {
            // The comma in `river 1,200` separates nothing.
            let separates = |part: &str| part.contains(separator) && !is_count(part);
            *votes += usize::from(line.contains(separator) && line.split(' ').any(separates));
        }
    }
    let [tabs, ..] = votes;
    match SEPARATORS
        .into_iter()
        .zip(votes)
        .rev()
        .max_by_key(|&(_, votes)| votes)
    {
        Some((separator, votes)) if 2 * votes >= lines => separator,
        // No word holds a tab, so one is proof enough.
        _ if tabs > 0 => '\t',
        _ => ' ',
    }
}

impl Row<'_> {
    /// The cell in a column, which is empty past the row's end.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell)
    }

    /// The cells that are not empty.
    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells
            .iter()
            .map(|cell| &**cell)
            .filter(|cell| !cell.is_empty())
    }

    /// Whether `text` is a cell that stood in quotes. Only those are copied.
    pub fn quotes(&self, text: &str) -> bool {
        self.cells
            .iter()
            .any(|cell| matches!(cell, Cow::Owned(cell) if cell == text))
    }

    /// A row wider than its header has a stray separator, which shifts its cells.
    pub fn check_width(&self, header_width: usize) -> Result<(), Fault> {
        match self.cells.len() {
            width if width > header_width => Err(Fault::UnnamedColumn(width)),
            _ => Ok(()),
        }
    }
}

/// Finds the heading with the earliest of `names`, whatever its case, spaces and punctuation.
pub fn find_column(headings: &[impl AsRef<str>], names: &[&str]) -> Option<usize> {
    names.iter().find_map(|name| {
        (headings.iter()).position(|heading| squeezed(heading.as_ref()).eq(name.chars()))
    })
}

/// What counts in a heading: its letters and digits, in lower case.
pub fn squeezed(heading: &str) -> impl Iterator<Item = char> {
    let kept = heading.chars().filter(|c| c.is_alphanumeric());
    kept.flat_map(char::to_lowercase)
}

/// The rows of a [`Table`], without blank ones and comments.
pub struct Rows<'a> {
    table: Table<'a>,
    rest: &'a str,
    line: usize,
    csv: csv_core::Reader,
}

impl<'a> Iterator for Rows<'a> {
    type Item = Row<'a>;

    fn next(&mut self) -> Option<Row<'a>> {
        while !self.rest.is_empty() {
            let line = self.line;
            let is_comment = self.table.is_comment(trim(split_line(self.rest).0));
            let cells = if is_comment {
                Vec::new()
            } else {
                self.read_cells()
            };
            self.rest = split_line(self.rest).1;
            self.line += 1;
            if !cells.is_empty() {
                return Some(Row { line, cells });
            }
        }
        None
    }
}

impl<'a> Rows<'a> {
    /// Reads up to the end of the row, or to its comment.
    fn read_cells(&mut self) -> Vec<Cow<'a, str>> {
        let (separator, is_spaced) = (self.table.separator, self.table.is_spaced());
        let mut cells = Vec::new();
        loop {
            self.rest = self.rest.trim_start_matches(|c| {
                is_padding(c) && !LINE_ENDS.contains(&c) && (is_spaced || c != separator)
            });
            cells.push(match self.read_quoted() {
                Some(cell) => cell.into(),
                None => self.read_bare().into(),
            });
            match self.rest.strip_prefix(separator) {
                Some(rest) => self.rest = rest,
                None => break,
            }
        }
        while cells
            .pop_if(|cell: &mut Cow<str>| cell.is_empty())
            .is_some()
        {}
        cells
    }

    fn read_bare(&mut self) -> &'a str {
        let end = self.rest.find([self.table.separator, '\n', '\r']);
        let mut cell = &self.rest[..end.unwrap_or(self.rest.len())];
        if self.table.has_trailing_comments {
            cell = before_comment(cell);
        }
        self.rest = &self.rest[cell.len()..];
        trim(cell)
    }

    /// Reads nothing unless quotes enclose the whole cell.
    fn read_quoted(&mut self) -> Option<String> {
        if !self.rest.starts_with('"') {
            return None;
        }
        self.csv.reset();
        let (mut cell, mut end, mut chunk) = (Vec::new(), 0, [0; 256]);
        loop {
            let (result, read, written) = self
                .csv
                .read_field(&self.rest.as_bytes()[end..], &mut chunk);
            cell.extend_from_slice(&chunk[..written]);
            end += read;
            if let ReadFieldResult::Field { .. } | ReadFieldResult::End = result {
                break;
            }
        }
        let read = &self.rest[..end];
        let raw = read
            .strip_suffix([self.table.separator, '\n', '\r'])
            .unwrap_or(read);
        between_quotes(raw)?;
        self.line += count_line_ends(raw);
        self.rest = &self.rest[raw.len()..];
        Some(trim(&String::from_utf8_lossy(&cell)).to_owned())
    }
}

/// What a cell's quotes enclose, if they enclose all of it and every quote within is doubled.
pub fn between_quotes(cell: &str) -> Option<&str> {
    let inner = trim(cell).strip_prefix('"')?.strip_suffix('"')?;
    let has_stray = inner.split("\"\"").any(|part| part.contains('"'));
    (!has_stray).then_some(inner)
}

/// Cuts at a `#` that stands alone, unlike those in `C#` and `#1`.
pub fn before_comment(cell: &str) -> &str {
    let is_gap = |c: Option<char>| c.is_none_or(is_padding);
    cell.match_indices('#')
        .map(|(at, _)| (&cell[..at], &cell[at + 1..]))
        .find(|(before, after)| is_gap(before.chars().next_back()) && is_gap(after.chars().next()))
        .map_or(cell, |(before, _)| before)
}
