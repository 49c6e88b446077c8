//! Reads whole numbers as spreadsheets write them.

use crate::error::Fault;

const THOUSANDS_SEPARATORS: [char; 8] =
    [',', '.', '\'', '’', ' ', '\u{a0}', '\u{2009}', '\u{202f}'];

/// Reads `1234`, `1,234`, `1.234`, `1 234`, `1234.0` or `1.234E+03`.
pub fn parse_count(cell: &str) -> Result<u64, Fault> {
    if cell.starts_with(|c: char| c.is_ascii_digit()) && cell.contains(['e', 'E']) {
        return parse_scientific(cell);
    }
    let number = [".0", ".00", ",0", ",00"]
        .iter()
        .find_map(|zero| cell.strip_suffix(zero))
        .unwrap_or(cell);
    let is_whole = match number.chars().find(|c| !c.is_ascii_digit()) {
        None => !number.is_empty(),
        Some(separator) => is_grouped(number, separator),
    };
    if !is_whole {
        return Err(Fault::NotACount);
    }
    let mut digits = number.chars().filter_map(|c| c.to_digit(10));
    digits
        .try_fold(0_u64, |count, digit| {
            count.checked_mul(10)?.checked_add(digit.into())
        })
        .ok_or(Fault::CountTooLarge)
}

/// Whether `cell` has the form of a count, however large.
pub fn is_count(cell: &str) -> bool {
    parse_count(cell) != Err(Fault::NotACount)
}

/// Whether `text` is a number of any kind, such as `-3.2`, `1e-5`, `(40%)` or `16:9`.
pub fn is_number(text: &str) -> bool {
    let digits = text.trim_matches(|c: char| !c.is_alphanumeric());
    let mut parts = digits.splitn(2, ['e', 'E']);
    parts.all(|part| !part.is_empty() && !part.contains(char::is_alphabetic))
}

fn parse_scientific(cell: &str) -> Result<u64, Fault> {
    match cell.parse::<f64>() {
        Ok(number) if number >= u64::MAX as f64 => Err(Fault::CountTooLarge),
        Ok(number) if number.fract() == 0.0 => Ok(number as u64),
        _ => Err(Fault::NotACount),
    }
}

fn is_grouped(number: &str, separator: char) -> bool {
    THOUSANDS_SEPARATORS.contains(&separator)
        && !number.starts_with('0')
        && number.split(separator).enumerate().all(|(index, group)| {
            let shortest = if index == 0 { 1 } else { 3 };
            (shortest..=3).contains(&group.len()) && group.bytes().all(|b| b.is_ascii_digit())
        })
}
