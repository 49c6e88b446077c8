//! Why a stream or one of its records cannot be used.

use super::MAX_RECORD_BYTES;

/// Why no record of a stream can be read.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum RecordsError {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("the records are in UTF-16; save them as UTF-8")]
    Utf16,
    #[error("there is no column `{column}`; the first row holds: {}", .headings.join(", "))]
    NoSuchColumn {
        column: String,
        headings: Vec<String>,
    },
    #[error("columns {0} and {1} have the same name; choose one by its number")]
    SameName(usize, usize),
}

/// What is wrong with one record. Messages quote none of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum Malformed {
    #[error("the record is over the limit of {MAX_RECORD_BYTES} bytes")]
    TooLong,
    #[error("the record is not valid UTF-8")]
    Encoding,
    #[error("a quote opens a cell, but none closes it where the cell ends")]
    StrayQuote,
    #[error("the row has {found} cell{} instead of {expected}, so its columns may be shifted", if *.found == 1 { "" } else { "s" })]
    Width { found: usize, expected: usize },
    #[error("the record is not valid JSON at column {0}")]
    Json(usize),
    #[error("the record is not a JSON object")]
    NotAnObject,
    #[error("the field is missing")]
    MissingField,
    #[error("the field is not a string")]
    NotAString,
    #[error("the field holds half of a surrogate pair")]
    LoneSurrogate,
}
