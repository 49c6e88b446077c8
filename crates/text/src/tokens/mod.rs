//! Finds the words of a text, and what lies between them. It knows no dictionary.
//!
//! Only what has the shape of prose is a word. Anything else is one opaque token, so that no piece
//! of it is ever rewritten. Time is linear in the text, and nothing recurses.

mod chars;
mod code;
mod gaps;
mod markdown;
mod opaque;
mod prose;
#[cfg(test)]
mod tests;
mod words;

use std::ops::Range;

pub(crate) use chars::{is_all_consonants, owner};

/// What kind of text it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// Prose.
    #[default]
    Plain,
    /// Prose with markup, code and link targets, which are skipped.
    Markdown,
    /// Source code, whose identifiers are split into words.
    Code,
    /// What is typed into a search box.
    Query,
}

/// What a token is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Letters, with any marks, soft hyphens and inner apostrophes.
    Word,
    /// One word of an identifier that has several, such as `XML` in `parseXMLHeader`.
    Part,
    /// Not prose: a URL, an address, a path, a number, a code and the like.
    Opaque,
    /// An unbroken run that is too long to be a word.
    TooLong,
}

/// What separates a token from the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    /// The start of the text, of a sentence or of a block.
    Sentence,
    /// Other punctuation, or markup.
    Punctuation,
    /// White space alone, with at most one line break.
    Space,
    /// One hyphen alone.
    Hyphen,
    /// A change of case or an underscore, inside an identifier.
    Joint,
}

/// A piece of a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    /// Where it is.
    pub span: Range<usize>,
    /// What it is.
    pub kind: Kind,
    /// What comes before it.
    pub gap: Gap,
}

/// Calls `each` with the tokens of `text` in order, until it fails.
pub fn scan<E>(
    text: &str,
    format: Format,
    mut each: impl FnMut(Token) -> Result<(), E>,
) -> Result<(), E> {
    match format {
        Format::Plain if is_formula(text) => each(Token {
            span: 0..text.len(),
            kind: Kind::Opaque,
            gap: Gap::Sentence,
        }),
        Format::Plain | Format::Query => prose::scan(text, format, each),
        Format::Markdown => markdown::scan(text, each),
        Format::Code => code::scan(text, each),
    }
}

/// A spreadsheet's cell, such as `=IF(A1="x"; ...)`, whose words are names and values.
fn is_formula(text: &str) -> bool {
    let starts = text.strip_prefix('=').is_some_and(|rest| {
        rest.starts_with(|c: char| c.is_alphanumeric() || c == '"' || c == '(')
    });
    starts && !text.trim_end().contains('\n')
}
