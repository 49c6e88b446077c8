//! Cuts a stream of CSV or JSON Lines into records, and finds one field in each.
//!
//! Every byte of the stream is in exactly one record, so writing the records gives the stream back.
//! Records are cut from a window of bounded size. One whose end cannot be trusted, as after a stray
//! quote, is taken to be a single line, and reading goes on from the next.

mod csv;
mod error;
mod header;
mod json_lines;

use std::io::{self, Read};

use encoding_rs::{Encoding, UTF_8};

use crate::passage::Passage;
use crate::text::trim;
pub use error::{Malformed, RecordsError};

/// The size of a record, with its line end.
pub const MAX_RECORD_BYTES: usize = 1 << 20;

/// Which field to find, in which kind of stream.
#[derive(Clone, Copy, Debug)]
pub enum Field<'a> {
    /// A column of a table with commas, semicolons, tabs or bars between its cells.
    Csv {
        /// A heading in any case, or a number counted from 1.
        column: &'a str,
        /// Whether a row of headings precedes the data.
        has_header: bool,
    },
    /// A key of the object on each line, or a path of keys with dots between them.
    JsonLines(&'a str),
}

/// A piece of the stream.
#[derive(Clone, Debug)]
pub struct Record {
    /// Where it starts, counted from 1.
    pub line: usize,
    /// As it was read, with its line end.
    pub bytes: Vec<u8>,
    /// The field. A title, a header, a blank row and the rest of an overlong line have none.
    pub field: Found,
}

type Found = Result<Option<Passage>, Malformed>;

enum Layout {
    Csv(Box<csv::Columns>),
    JsonLines(String),
}

/// The records of a stream, in order.
pub struct Records<R> {
    window: Window<R>,
    layout: Layout,
    /// The bytes of titles and header that are still to be handed over.
    preamble: usize,
    line: usize,
    is_within_long_line: bool,
}

impl<R: Read> Records<R> {
    /// Reads the start of the stream, to find a table's header.
    pub fn new(input: R, field: Field) -> Result<Self, RecordsError> {
        let mut window = Window {
            input,
            bytes: Vec::new(),
            start: 0,
            has_ended: false,
        };
        window.fill()?;
        if Encoding::for_bom(window.ahead()).is_some_and(|(encoding, _)| encoding != UTF_8) {
            return Err(RecordsError::Utf16);
        }
        let (layout, preamble) = match field {
            Field::Csv { column, has_header } => {
                let (columns, preamble) = header::find(window.ahead(), column, has_header)?;
                (Layout::Csv(Box::new(columns)), preamble)
            }
            Field::JsonLines(key) => (Layout::JsonLines(key.to_owned()), 0),
        };
        Ok(Self {
            window,
            layout,
            preamble,
            line: 1,
            is_within_long_line: false,
        })
    }

    /// The length and the field of the next record.
    fn cut(&mut self) -> (usize, Found) {
        if self.preamble > 0 {
            return (std::mem::take(&mut self.preamble), Ok(None));
        }
        let ahead = self.window.ahead();
        let line = first_line(ahead);
        let is_long = line.len() > MAX_RECORD_BYTES;
        // Stopping short of the window's edge keeps CR and LF together.
        let length = if is_long {
            MAX_RECORD_BYTES - 1
        } else {
            line.len()
        };
        if std::mem::replace(&mut self.is_within_long_line, is_long) {
            return (length, Ok(None));
        }
        match &mut self.layout {
            _ if is_long => (length, Err(Malformed::TooLong)),
            _ if is_blank(line) => (length, Ok(None)),
            Layout::Csv(columns) => columns.cut(ahead),
            Layout::JsonLines(key) => (length, json_lines::field(line, key).map(Some)),
        }
    }
}

impl<R: Read> Iterator for Records<R> {
    type Item = io::Result<Record>;

    fn next(&mut self) -> Option<Self::Item> {
        if let Err(error) = self.window.fill() {
            return Some(Err(error));
        }
        if self.window.ahead().is_empty() {
            return None;
        }
        let (length, field) = self.cut();
        let bytes = self.window.ahead()[..length].to_vec();
        self.window.start += length;
        let line = self.line;
        self.line += crate::count_line_ends(&String::from_utf8_lossy(&bytes));
        Some(Ok(Record { line, bytes, field }))
    }
}

/// The unread part of a stream, as far as one byte past the longest record.
struct Window<R> {
    input: R,
    bytes: Vec<u8>,
    start: usize,
    has_ended: bool,
}

impl<R: Read> Window<R> {
    fn fill(&mut self) -> io::Result<()> {
        if !self.has_ended && self.ahead().len() <= MAX_RECORD_BYTES {
            self.bytes.drain(..self.start);
            self.start = 0;
            let mut more = self.input.by_ref().take(MAX_RECORD_BYTES as u64 + 1);
            self.has_ended = more.read_to_end(&mut self.bytes)? <= MAX_RECORD_BYTES;
        }
        Ok(())
    }

    fn ahead(&self) -> &[u8] {
        let ahead = &self.bytes[self.start..];
        &ahead[..ahead.len().min(MAX_RECORD_BYTES + 1)]
    }
}

/// With its LF, CRLF or lone CR.
fn first_line(bytes: &[u8]) -> &[u8] {
    match bytes.iter().position(|byte| matches!(byte, b'\n' | b'\r')) {
        Some(end) if bytes[end..].starts_with(b"\r\n") => &bytes[..end + 2],
        Some(end) => &bytes[..=end],
        None => bytes,
    }
}

fn is_blank(bytes: &[u8]) -> bool {
    str::from_utf8(bytes).is_ok_and(|text| trim(text).is_empty())
}

/// Where `part`, which is a slice of `whole`, starts in it.
fn offset_in(whole: &str, part: &str) -> usize {
    part.as_ptr().addr() - whole.as_ptr().addr()
}
