//! Reads labelled corpora. A row that cannot be used is set aside with its reason.

mod columns;
mod headings;
mod matching;
mod published;

pub use matching::{LabelledPair, read_matches, read_matches_while};

use crate::error::{Fault, InputError};
use crate::table::{HEAD_ROWS, Table};
use crate::text::{content_lines, decode, phrase};

/// Rows in a corpus, usable or not. Each takes 150 bytes or more to hold, however short it is.
pub const MAX_CORPUS_ROWS: usize = 4_000_000;

/// The lines that decide a corpus's form.
const SAMPLE_LINES: usize = 1_000;

/// Unusable rows past this many are only counted.
const MAX_LISTED_ROWS: usize = 1_000;

/// Polled at each line. Once false it stays so, and every pass over the text ends early.
type KeepGoing<'a> = &'a dyn Fn() -> bool;

/// A misspelling and what was meant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pair {
    /// As it was typed.
    pub wrong: String,
    /// As it should have been.
    pub right: String,
    /// Where the misspelling stands, from 1.
    pub line: usize,
}

/// A row that was set aside.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unusable {
    /// Where it starts, from 1.
    pub line: usize,
    /// What is wrong with it. This quotes none of the file.
    pub reason: String,
}

/// A corpus's rows, in the file's order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Corpus<T> {
    /// Those that can be used.
    pub rows: Vec<T>,
    /// The first 1,000 that cannot.
    pub unusable: Vec<Unusable>,
    /// How many cannot, listed or not.
    pub unusable_count: usize,
    /// The line of a first row that is among the usable ones, though it may be a header.
    pub possible_header: Option<usize>,
}

/// Reads misspellings and their corrections, in whichever form most lines have. At least one row
/// must be usable.
///
/// ```
/// let corpus = spelld_input::read_corrections(b"teh->the\nrecieve->\n")?;
/// assert_eq!((corpus.rows[0].right.as_str(), corpus.unusable[0].line), ("the", 2));
/// # Ok::<(), spelld_input::InputError>(())
/// ```
pub fn read_corrections(bytes: &[u8]) -> Result<Corpus<Pair>, InputError> {
    read_corrections_while(bytes, &|| true)
}

/// As [`read_corrections`], but ends with [`InputError::Cancelled`] once `keep_going` is false.
pub fn read_corrections_while(
    bytes: &[u8],
    keep_going: KeepGoing,
) -> Result<Corpus<Pair>, InputError> {
    let text = decode(bytes)?;
    let corpus = read(&text, keep_going)?;
    let mut head = Table::new_while(&text, keep_going).rows().take(HEAD_ROWS);
    let may_be_matches = !corpus.is_mostly_usable() || head.any(|row| matching::is_header(&row));
    let is_matches =
        may_be_matches && matching::read(&text, keep_going).is_ok_and(|it| it.is_mostly_usable());
    if !keep_going() {
        return Err(InputError::Cancelled);
    }
    if is_matches {
        return Err(InputError::NotCorrections);
    }
    corpus.unless_empty()
}

fn read(text: &str, keep_going: KeepGoing) -> Result<Corpus<Pair>, InputError> {
    let table = Table::new_while(text, keep_going);
    let mut corpus = Corpus::new();
    if columns::is_json(text) {
        columns::read_json_lines(text, &mut corpus, keep_going)?;
    } else if mostly(text, |line| line.contains(published::ARROW)) {
        published::read_arrows(text, &mut corpus, keep_going)?;
    } else if !table.is_tabbed() && mostly(text, published::is_norvig_line) {
        published::read_norvig(text, &mut corpus, keep_going)?;
    } else if table.is_spaced() && published::is_mitton(text) {
        published::read_mitton(text, &mut corpus, keep_going)?;
    } else {
        columns::read_table(table, &mut corpus, keep_going)?;
    }
    Ok(corpus)
}

/// Whether at least half of the first lines fit.
fn mostly(text: &str, fits: fn(&str) -> bool) -> bool {
    let sample = || content_lines(text).take(SAMPLE_LINES);
    2 * sample().filter(|(_, line)| fits(line)).count() >= sample().count().max(1)
}

impl<T> Corpus<T> {
    fn new() -> Self {
        Self {
            rows: Vec::new(),
            unusable: Vec::new(),
            unusable_count: 0,
            possible_header: None,
        }
    }

    fn push(&mut self, line: usize, row: Result<T, Fault>) -> Result<(), InputError> {
        if self.rows.len() + self.unusable_count == MAX_CORPUS_ROWS {
            return Err(InputError::TooManyRows);
        }
        self.unusable_count += usize::from(row.is_err());
        match row {
            Ok(row) => self.rows.push(row),
            Err(_) if self.unusable_count > MAX_LISTED_ROWS => {}
            Err(fault) => self.unusable.push(Unusable {
                line,
                reason: fault.to_string(),
            }),
        }
        Ok(())
    }

    fn is_mostly_usable(&self) -> bool {
        self.rows.len() > self.unusable_count
    }

    fn unless_empty(self) -> Result<Self, InputError> {
        if !self.rows.is_empty() {
            return Ok(self);
        }
        Err(match self.unusable.into_iter().next() {
            Some(Unusable { line, reason }) => InputError::NoUsableRows { line, reason },
            None => InputError::NoRows,
        })
    }
}

impl Corpus<Pair> {
    /// Takes a misspelling and its correction, or the fault that hid them.
    fn add(&mut self, line: usize, cells: Result<[&str; 2], Fault>) -> Result<(), InputError> {
        let pair = cells.and_then(|[wrong, right]| {
            Ok(Pair {
                wrong: phrase(wrong, "misspelling")?,
                right: phrase(right, "correction")?,
                line,
            })
        });
        self.push(line, pair)
    }
}
