//! Reads the corpora whose fields can have names: tables and JSON Lines.

use serde_json::Value;

use super::headings::{are_unlike, correction_columns, is_unclear_header};
use super::{Corpus, KeepGoing, Pair, mostly};
use crate::error::{Fault, InputError};
use crate::table::{HEAD_ROWS, Row, Table};
use crate::text::content_lines;

pub fn read_table(
    table: Table<'_>,
    corpus: &mut Corpus<Pair>,
    keep_going: KeepGoing,
) -> Result<(), InputError> {
    // Where few lines have two words, their spaces are inside phrases.
    let rows = || table.rows().take_while(|_| keep_going());
    let pairs = || rows().filter(|row| row.cells.len() > 1).count();
    let is_one_column = table.is_spaced() && 2 * pairs() < rows().count();
    let table = if is_one_column {
        table.with_tabs()
    } else {
        table
    };

    let mut head = table.rows().take(HEAD_ROWS);
    let header = head.find_map(|row| Some((correction_columns(&row.cells)?, row)));
    let mut head = table.rows().take(HEAD_ROWS);
    let first_pair = head.find(|row| unnamed_cells(row).is_ok_and(|[_, right]| !right.is_empty()));
    let first_pair = first_pair.map(|row| row.line);
    for row in table.rows().take_while(|_| keep_going()) {
        let cells = match &header {
            None if Some(row.line) == first_pair => match unnamed_cells(&row) {
                Ok(cells) if is_unclear_header(cells) => Err(Fault::UnclearHeader),
                cells => cells.inspect(|[wrong, right]| {
                    corpus.possible_header = are_unlike(wrong, right).then_some(row.line);
                }),
            },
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
        corpus.add(row.line, cells)?;
    }
    Ok(())
}

fn unnamed_cells<'a>(row: &'a Row<'_>) -> Result<[&'a str; 2], Fault> {
    match row.filled().collect::<Vec<_>>()[..] {
        [wrong, right] => Ok([wrong, right]),
        [_] => Ok([row.cell(0), ""]),
        ref cells => Err(Fault::TooManyColumns(cells.len())),
    }
}

pub fn is_json(text: &str) -> bool {
    matches!(content_lines(text).next(), Some((_, "[" | "{")))
        || mostly(text, |line| line.starts_with(['{', '[']))
}

/// Each line's number and value. An array that has one record on each line is read too.
pub fn json_lines(text: &str) -> impl Iterator<Item = (usize, Result<Value, Fault>)> {
    let records = content_lines(text).filter(|(_, json)| !matches!(*json, "[" | "]"));
    records.map(|(line, json)| {
        let value = serde_json::from_str(json.trim_end_matches(','));
        (
            line,
            value.or(Err(Fault::Expected("one whole JSON value on each line"))),
        )
    })
}

pub fn read_json_lines(
    text: &str,
    corpus: &mut Corpus<Pair>,
    keep_going: KeepGoing,
) -> Result<(), InputError> {
    for (line, value) in json_lines(text).take_while(|_| keep_going()) {
        corpus.add(
            line,
            value.as_ref().map_err(|&fault| fault).and_then(json_cells),
        )?;
    }
    Ok(())
}

fn json_cells(value: &Value) -> Result<[&str; 2], Fault> {
    let cells = match value {
        Value::Array(cells) => <&[Value; 2]>::try_from(&cells[..])
            .ok()
            .map(<[_; 2]>::each_ref),
        Value::Object(fields) => {
            let keys: Vec<_> = fields.keys().collect();
            correction_columns(&keys).map(|columns| columns.map(|column| &fields[keys[column]]))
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
