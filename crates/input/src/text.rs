//! Turns bytes into text, and text into numbered lines.

use std::borrow::Cow;

use crate::error::{Fault, InputError};

pub const LINE_ENDS: [char; 2] = ['\n', '\r'];
/// Four times the columns of a spreadsheet, since spaces count too.
const MAX_CELLS: usize = 65_536;

/// As [`decode_text`], and refuses a line too wide to split into cells.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, InputError> {
    let text = decode_text(bytes)?;
    match too_wide_at(&text) {
        Some(offset) => {
            Err(Fault::TooManyCells(MAX_CELLS).at(1 + count_line_ends(&text[..offset])))
        }
        None => Ok(text),
    }
}

/// Reads UTF-8 or, after a byte-order mark, UTF-16.
pub fn decode_text(bytes: &[u8]) -> Result<Cow<'_, str>, InputError> {
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    let line_at = |offset| 1 + count_line_ends(&text[..offset]);
    if let Some(offset) = text.find('\0') {
        return Err(InputError::Binary {
            line: line_at(offset),
        });
    }
    if is_malformed {
        let line = text.find(char::REPLACEMENT_CHARACTER).map_or(1, line_at);
        return Err(InputError::Encoding {
            line,
            encoding: encoding.name(),
        });
    }
    Ok(text)
}

/// Where a line first passes [`MAX_CELLS`], counting all that could separate cells.
fn too_wide_at(text: &str) -> Option<usize> {
    let mut cells = 1;
    text.bytes().position(|byte| {
        match byte {
            b'\n' | b'\r' => cells = 1,
            b'\t' | b';' | b'|' | b',' | b' ' => cells += 1,
            _ => {}
        }
        cells > MAX_CELLS
    })
}

/// Counts LF, CRLF and a lone CR alike.
pub fn count_line_ends(text: &str) -> usize {
    text.matches(LINE_ENDS).count() - text.matches("\r\n").count()
}

/// The first line, without its end, and all that follows it.
pub fn split_line(text: &str) -> (&str, &str) {
    let (line, rest) = text.split_at(text.find(LINE_ENDS).unwrap_or(text.len()));
    (
        line,
        rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or(rest),
    )
}

/// The lines that are neither blank nor comments, trimmed, each with its number.
pub fn content_lines(mut text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = std::iter::from_fn(move || {
        let (line, rest) = split_line(text);
        let is_left = !text.is_empty();
        text = rest;
        is_left.then(|| trim(line))
    });
    (1..)
        .zip(lines)
        .filter(|(_, line)| !line.is_empty() && !line.starts_with('#') && !is_directive(line))
}

/// A line that a program wraps around data: Excel's `sep=;`, or a Markdown fence.
pub fn is_directive(line: &str) -> bool {
    line.starts_with("```")
        || line
            .strip_prefix("sep=")
            .is_some_and(|rest| rest.len() <= 1)
}

/// Joining files leaves byte-order marks in the middle, and web pages leave zero-width spaces.
pub fn is_padding(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}')
}

pub fn trim(text: &str) -> &str {
    text.trim_matches(is_padding)
}

/// Checks that `text` can be a word or phrase; `role` names it in the fault.
pub fn phrase(text: &str, role: &'static str) -> Result<String, Fault> {
    match trim(text) {
        "" => Err(Fault::Missing(role)),
        text if text.contains(char::is_control) => Err(Fault::ControlCharacter(role)),
        text => Ok(text.to_owned()),
    }
}
