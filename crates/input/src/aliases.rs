//! Reads an alias table: on each row a full name, then its nicknames.

use crate::error::{Fault, InputError};
use crate::table::{HEAD_ROWS, Row, Table, find_column};
use crate::text::{decode, phrase};

const NICKNAME_HEADINGS: [&str; 4] = ["nickname", "nicknames", "alias", "aliases"];

/// A word, and one name that it stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Alias {
    /// One word.
    pub nickname: String,
    /// One word or several.
    pub name: String,
}

/// Whether `c` separates the words of a name.
pub fn separates_names(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | '-')
}

/// Reads the whole table, or refuses it. A header may put the nickname first, and its names after.
pub fn read_aliases(bytes: &[u8]) -> Result<Vec<Alias>, InputError> {
    let text = decode(bytes)?;
    let table = Table::new(&text);
    let (is_nickname_first, header_line) = match find_header(table) {
        Some(header) => (
            starts_with_nickname(&header).map_err(|fault| fault.at(header.line))?,
            header.line,
        ),
        None => (false, 0),
    };
    let mut aliases = Vec::new();
    for row in table.rows().skip_while(|row| row.line <= header_line) {
        let first = row.cell(0);
        // A row of one cell still gives a pair, so that its missing half is reported.
        for other in (1..row.cells.len().max(2)).map(|column| row.cell(column)) {
            let alias = match is_nickname_first {
                _ if other.is_empty() && row.cells.len() > 1 => continue,
                true => checked(first, other),
                false => checked(other, first),
            };
            aliases.push(alias.map_err(|fault| fault.at(row.line))?);
        }
    }
    if aliases.is_empty() {
        return Err(InputError::NoRows);
    }
    Ok(aliases)
}

/// Rows of one cell above it are titles, even one that says `Nicknames`.
fn find_header(table: Table<'_>) -> Option<Row<'_>> {
    let mut head = table.rows().take(HEAD_ROWS);
    let first = head.find(|row| row.filled().count() > 1);
    first.filter(|row| row.filled().any(is_nickname_heading))
}

/// Columns may be numbered, as in `Nickname 2`.
fn is_nickname_heading(heading: &str) -> bool {
    find_column(&[unnumbered(heading)], &NICKNAME_HEADINGS).is_some()
}

fn unnumbered(heading: &str) -> &str {
    heading.trim_end_matches(|c: char| !c.is_alphabetic())
}

/// Refuses a header with a third kind of column, such as `id` or `gender`, which would be read as
/// names.
fn starts_with_nickname(header: &Row<'_>) -> Result<bool, Fault> {
    let is_first = is_nickname_heading(header.cell(0));
    let mut others = header.cells.iter().skip(1).filter(|cell| !cell.is_empty());
    let is_clear = others.all(|heading| match is_first {
        true => unnumbered(heading).eq_ignore_ascii_case(unnumbered(header.cell(1))),
        false => is_nickname_heading(heading),
    });
    is_clear.then_some(is_first).ok_or(Fault::Expected(
        "only columns of full names and of nicknames; delete the others",
    ))
}

fn checked(nickname: &str, name: &str) -> Result<Alias, Fault> {
    let (nickname, name) = (phrase(nickname, "nickname")?, phrase(name, "full name")?);
    if nickname.contains(separates_names) {
        return Err(Fault::Expected(
            "one word in each nickname's cell, with no space, comma or hyphen",
        ));
    }
    Ok(Alias { nickname, name })
}
