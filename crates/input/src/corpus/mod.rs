//! Reads labelled corpora. A row that cannot be used is set aside with its reason.

mod columns;
mod published;

use crate::error::{Fault, InputError};
use crate::table::Table;
use crate::text::{content_lines, decode, phrase};

/// The lines that decide a corpus's form.
const SAMPLE_LINES: usize = 1_000;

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
    /// Those that cannot.
    pub unusable: Vec<Unusable>,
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
    let text = decode(bytes)?;
    let table = Table::new(&text);
    let sample: Vec<_> = content_lines(&text)
        .take(SAMPLE_LINES)
        .map(|(_, line)| line)
        .collect();
    let mostly = |fits: fn(&str) -> bool| {
        2 * sample.iter().filter(|line| fits(line)).count() >= sample.len().max(1)
    };

    let mut corpus = Corpus {
        rows: Vec::new(),
        unusable: Vec::new(),
    };
    if matches!(sample[..], ["[" | "{", ..]) || mostly(|line| line.starts_with(['{', '['])) {
        columns::read_json_lines(&text, &mut corpus);
    } else if mostly(|line| line.contains(published::ARROW)) {
        published::read_arrows(&text, &mut corpus);
    } else if !table.is_tabbed() && mostly(published::is_norvig_line) {
        published::read_norvig(&text, &mut corpus);
    } else if table.is_spaced() && published::is_mitton(&sample) {
        published::read_mitton(&text, &mut corpus);
    } else {
        columns::read_table(table, &mut corpus);
    }

    if !corpus.rows.is_empty() {
        return Ok(corpus);
    }
    Err(match corpus.unusable.into_iter().next() {
        Some(Unusable { line, reason }) => InputError::NoUsableRows { line, reason },
        None => InputError::NoRows,
    })
}

impl Corpus<Pair> {
    /// Takes a misspelling and its correction, or the fault that hid them.
    fn add(&mut self, line: usize, cells: Result<[&str; 2], Fault>) {
        let pair = cells.and_then(|[wrong, right]| {
            Ok(Pair {
                wrong: phrase(wrong, "misspelling")?,
                right: phrase(right, "correction")?,
                line,
            })
        });
        match pair {
            Ok(pair) => self.rows.push(pair),
            Err(fault) => self.unusable.push(Unusable {
                line,
                reason: fault.to_string(),
            }),
        }
    }
}
