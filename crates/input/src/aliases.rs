//! Reads an alias table: on each row a full name, then its nicknames.

use crate::error::{Fault, InputError};
use crate::table::{Table, find_column};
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
    let mut rows = Table::new(&text).rows().peekable();
    let heading = (rows.peek()).and_then(|row| find_column(&row.cells, &NICKNAME_HEADINGS));
    let mut aliases = Vec::new();
    for row in rows.skip(usize::from(heading.is_some())) {
        let first = row.cell(0);
        // A row of one cell still gives a pair, so that its missing half is reported.
        for other in (1..row.cells.len().max(2)).map(|column| row.cell(column)) {
            let alias = match heading {
                _ if other.is_empty() && row.cells.len() > 1 => continue,
                Some(0) => checked(first, other),
                _ => checked(other, first),
            };
            aliases.push(alias.map_err(|fault| fault.at(row.line))?);
        }
    }
    if aliases.is_empty() {
        return Err(InputError::NoRows);
    }
    Ok(aliases)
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
