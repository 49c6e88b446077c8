//! Reads pairs of strings that are labelled as matching or not.

use serde_json::Value;

use super::columns::{is_json, json_lines};
use super::headings::{are_sides, label_column, string_columns};
use super::{Corpus, KeepGoing, SAMPLE_LINES};
use crate::count::parse_count;
use crate::error::{Fault, InputError};
use crate::table::{HEAD_ROWS, Row, Table, find_column};
use crate::text::{decode, phrase};

const MATCH: &[&str] = &["true", "t", "yes", "y", "match", "same"];
const NON_MATCH: &[&str] = &[
    "false",
    "f",
    "no",
    "n",
    "nonmatch",
    "nomatch",
    "notmatch",
    "mismatch",
    "different",
];

/// Two strings, and whether they stand for the same thing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LabelledPair {
    /// The first string.
    pub a: String,
    /// The second.
    pub b: String,
    /// The label.
    pub is_match: bool,
    /// Where the row starts, from 1.
    pub line: usize,
}

/// Reads two strings and a label from each row of a table or of JSON Lines. At least one row must
/// be usable.
///
/// ```
/// let corpus = spelld_input::read_matches(b"Jon,John,yes\nJon,Joan,no\n")?;
/// assert_eq!((corpus.rows[1].b.as_str(), corpus.rows[1].is_match), ("Joan", false));
/// # Ok::<(), spelld_input::InputError>(())
/// ```
pub fn read_matches(bytes: &[u8]) -> Result<Corpus<LabelledPair>, InputError> {
    read_matches_while(bytes, &|| true)
}

/// As [`read_matches`], but ends with [`InputError::Cancelled`] once `keep_going` is false.
pub fn read_matches_while(
    bytes: &[u8],
    keep_going: KeepGoing,
) -> Result<Corpus<LabelledPair>, InputError> {
    let text = decode(bytes)?;
    let corpus = read(&text, keep_going)?;
    let is_corrections = !corpus.is_mostly_usable()
        && super::read(&text, keep_going).is_ok_and(|it| it.is_mostly_usable());
    if !keep_going() {
        return Err(InputError::Cancelled);
    }
    if is_corrections {
        return Err(InputError::NotMatches);
    }
    corpus.unless_empty()
}

pub fn read(text: &str, keep_going: KeepGoing) -> Result<Corpus<LabelledPair>, InputError> {
    let mut corpus = Corpus::new();
    if is_json(text) {
        for (line, value) in json_lines(text).take_while(|_| keep_going()) {
            corpus.push(line, value.and_then(|value| json_pair(line, &value)))?;
        }
    } else {
        read_table(Table::new_while(text, keep_going), &mut corpus, keep_going)?;
    }
    Ok(corpus)
}

/// Whether the row names two sides and a label, as `source,target,label` does.
pub fn is_header(row: &Row<'_>) -> bool {
    label_column(&row.cells).is_some_and(|label| names_sides(row, label))
}

fn names_sides(row: &Row<'_>, label: usize) -> bool {
    string_columns(&row.cells, label).is_some_and(|[a, b]| are_sides(row.cell(a), row.cell(b)))
}

fn read_table(
    table: Table<'_>,
    corpus: &mut Corpus<LabelledPair>,
    keep_going: KeepGoing,
) -> Result<(), InputError> {
    let sample: Vec<_> = table.rows().take(SAMPLE_LINES).collect();
    let likeliest = likeliest_label_column(&sample);
    let header = find_header(&sample, likeliest);
    let label = header.map_or(likeliest, |(_, label)| label);
    let strings = header.and_then(|(header, _)| string_columns(&header.cells, label));

    for row in table.rows().take_while(|_| keep_going()) {
        let cells = match header {
            None => unnamed_strings(&row, label),
            Some((header, _)) if row.cells == header.cells => continue,
            Some((header, _)) if row.line > header.line => row
                .check_width(header.cells.len())
                .and(strings.ok_or(Fault::UnclearStrings))
                .map(|columns| columns.map(|column| row.cell(column))),
            // Above the header, all but what could be a pair is a title.
            Some(_) if parse_label(row.cell(label)).is_some() => Err(Fault::AboveHeader),
            Some(_) => continue,
        };
        let pair = cells.and_then(|[a, b]| labelled(row.line, a, b, row.cell(label)));
        corpus.push(row.line, pair)?;
    }
    Ok(())
}

/// The column with the most labels, and the last of equals. Where there are none, the third.
fn likeliest_label_column(rows: &[Row<'_>]) -> usize {
    let mut labels = vec![0_usize; 3];
    for row in rows {
        labels.resize(labels.len().max(row.cells.len()), 0);
        for (count, cell) in labels.iter_mut().zip(&row.cells) {
            *count += usize::from(parse_label(cell).is_some());
        }
    }
    let columns = (0..labels.len()).filter(|&column| labels[column] > 0);
    columns.max_by_key(|&column| labels[column]).unwrap_or(2)
}

/// The header and its label's column. A first row with no known name is left to be reported, since
/// it could be a pair with a mistyped label.
fn find_header<'r, 'a>(rows: &'r [Row<'a>], likeliest: usize) -> Option<(&'r Row<'a>, usize)> {
    let holds_labels = |column| {
        rows.iter()
            .any(|row| parse_label(row.cell(column)).is_some())
    };
    for (at, row) in rows.iter().enumerate().take(HEAD_ROWS) {
        let named = label_column(&row.cells).filter(|&column| holds_labels(column));
        let label = named.unwrap_or(likeliest);
        let is_labelled = parse_label(row.cell(label)).is_some();
        // `match` is a name and a label too. It is the name where the rows below say `1` or `yes`.
        let is_header = match named {
            Some(_) if is_labelled => {
                names_sides(row, label) || labels_are_not_names(&rows[at + 1..], label)
            }
            Some(_) => row.filled().count() >= 3,
            None => !is_labelled && !row.cell(label).is_empty() && names_sides(row, label),
        };
        if is_header {
            return Some((row, label));
        }
        if is_labelled {
            break;
        }
    }
    None
}

fn labels_are_not_names(rows: &[Row<'_>], label: usize) -> bool {
    let short_labels = ["1", "0", "10", "00", "true", "false", "yes", "no", "y", "n"];
    let is_short = |row: &&Row<'_>| find_column(&[row.cell(label)], &short_labels).is_some();
    2 * rows.iter().filter(is_short).count() > rows.len()
}

fn unnamed_strings<'a>(row: &'a Row<'_>, label: usize) -> Result<[&'a str; 2], Fault> {
    let others = (0..row.cells.len()).filter(|&column| column != label);
    let cells = others.map(|column| row.cell(column));
    match cells.filter(|cell| !cell.is_empty()).collect::<Vec<_>>()[..] {
        [a, b] => Ok([a, b]),
        [] | [_] => Err(Fault::Expected("two strings and a label")),
        _ => Err(Fault::UnclearStrings),
    }
}

fn json_pair(line: usize, value: &Value) -> Result<LabelledPair, Fault> {
    let cells = match value {
        Value::Array(cells) => <&[Value; 3]>::try_from(&cells[..])
            .ok()
            .map(<[_; 3]>::each_ref),
        Value::Object(fields) => {
            let keys: Vec<_> = fields.keys().collect();
            label_column(&keys).and_then(|label| {
                let [a, b] = string_columns(&keys, label)?;
                Some([a, b, label].map(|column| &fields[keys[column]]))
            })
        }
        _ => None,
    };
    match cells {
        Some([Value::String(a), Value::String(b), Value::String(label)]) => {
            labelled(line, a, b, label)
        }
        Some([Value::String(a), Value::String(b), label]) => {
            labelled(line, a, b, &label.to_string())
        }
        _ => Err(Fault::Expected(
            "an object with the strings `a` and `b`, and a `label`",
        )),
    }
}

fn labelled(line: usize, a: &str, b: &str, label: &str) -> Result<LabelledPair, Fault> {
    if label.is_empty() {
        return Err(Fault::Missing("label"));
    }
    Ok(LabelledPair {
        is_match: parse_label(label).ok_or(Fault::NotALabel)?,
        a: phrase(a, "first string")?,
        b: phrase(b, "second string")?,
        line,
    })
}

fn parse_label(cell: &str) -> Option<bool> {
    let is_among = |words| find_column(&[cell], words).is_some();
    match parse_count(cell) {
        Ok(number @ (0 | 1)) => Some(number == 1),
        _ if is_among(MATCH) => Some(true),
        _ if is_among(NON_MATCH) => Some(false),
        _ => None,
    }
}
