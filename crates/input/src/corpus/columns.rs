//! Reads the corpora whose fields can have names: tables and JSON Lines.

use serde_json::Value;

use super::{Corpus, Pair};
use crate::error::Fault;
use crate::table::{HEAD_ROWS, Row, Table, find_column};
use crate::text::content_lines;

const WRONG_NAMES: &[&str] = &[
    "misspelling",
    "misspellings",
    "misspelled",
    "misspelt",
    "misspelledword",
    "wrong",
    "wrongword",
    "incorrect",
    "typo",
    "error",
    "mistake",
    "typed",
    "input",
    "source",
];
const RIGHT_NAMES: &[&str] = &[
    "correction",
    "corrections",
    "correct",
    "corrected",
    "correctword",
    "correctspelling",
    "right",
    "rightword",
    "expected",
    "intended",
    "gold",
    "answer",
    "target",
    "output",
];
/// These stand for whichever of the two the other column is not.
const NEUTRAL_NAMES: &[&str] = &["word", "original"];

/// The columns of the misspelling and the correction. Both need a name, since
/// `corection,correction` is data.
fn named_columns(headings: &[impl AsRef<str>]) -> Option<[usize; 2]> {
    let find = |names| find_column(headings, names);
    match (find(WRONG_NAMES), find(RIGHT_NAMES)) {
        (Some(wrong), Some(right)) => Some([wrong, right]),
        (Some(wrong), None) => Some([wrong, find(NEUTRAL_NAMES)?]),
        (None, Some(right)) => Some([find(NEUTRAL_NAMES)?, right]),
        (None, None) => None,
    }
}

pub fn read_table(table: Table<'_>, corpus: &mut Corpus<Pair>) {
    // Where few lines have two words, their spaces are inside phrases.
    let pairs = || table.rows().filter(|row| row.cells.len() > 1).count();
    let is_one_column = table.is_spaced() && 2 * pairs() < table.rows().count();
    let table = if is_one_column {
        table.with_tabs()
    } else {
        table
    };

    let mut head = table.rows().take(HEAD_ROWS);
    let header = head.find_map(|row| Some((named_columns(&row.cells)?, row)));
    for row in table.rows() {
        let cells = match &header {
            None => unnamed_cells(&row),
            Some((_, header)) if row.cells == header.cells => continue,
            Some((columns, header)) if row.line > header.line => {
                let fits = row.check_width(header.cells.len());
                fits.map(|()| columns.map(|column| row.cell(column)))
            }
            // Above the header, all but what could be a pair is a title.
            Some(_) if row.filled().count() == 2 => Err(Fault::AboveHeader),
            Some(_) => continue,
        };
        corpus.add(row.line, cells);
    }
}

fn unnamed_cells<'a>(row: &'a Row<'_>) -> Result<[&'a str; 2], Fault> {
    match row.filled().collect::<Vec<_>>()[..] {
        [wrong, right] => Ok([wrong, right]),
        [_] => Ok([row.cell(0), ""]),
        ref cells => Err(Fault::TooManyColumns(cells.len())),
    }
}

/// An array that has one record on each line is read too.
pub fn read_json_lines(text: &str, corpus: &mut Corpus<Pair>) {
    for (line, json) in content_lines(text).filter(|(_, json)| !matches!(*json, "[" | "]")) {
        match serde_json::from_str(json.trim_end_matches(',')) {
            Ok(value) => corpus.add(line, json_cells(&value)),
            Err(_) => corpus.add(
                line,
                Err(Fault::Expected("one whole JSON value on each line")),
            ),
        }
    }
}

fn json_cells(value: &Value) -> Result<[&str; 2], Fault> {
    let cells = match value {
        Value::Array(cells) => <&[Value; 2]>::try_from(&cells[..])
            .ok()
            .map(<[_; 2]>::each_ref),
        Value::Object(fields) => {
            let keys: Vec<_> = fields.keys().collect();
            named_columns(&keys).map(|columns| columns.map(|column| &fields[keys[column]]))
        }
        _ => None,
    };
    match cells {
        Some([Value::String(wrong), Value::String(right)]) => Ok([wrong, right]),
        _ => Err(Fault::Expected(
            "an object with the strings `misspelling` and `correction`",
        )),
    }
}
