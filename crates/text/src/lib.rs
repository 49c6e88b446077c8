//! Checks and fixes whole texts: documents, records and queries.
//!
//! Spans count UTF-8 bytes of the text that was given.

mod advice;
mod caution;
mod checker;
mod fix;
mod jargon;
mod meant;
mod offsets;
mod outcome;
mod phrases;
mod query;
mod real_words;
mod revision;
mod sentence;
mod suggest;
pub mod tokens;
mod unknown;

pub use checker::Checker;
pub use fix::DEFAULT_MIN_CONFIDENCE;
pub use offsets::{OffsetUnit, Offsets};
pub use outcome::{Checked, Edit, Finding, FindingKind, Fixed, MAX_ENTRIES, TextError};
pub use query::MAX_QUERY_CHARS;
pub use sentence::KeepGoing;
pub use tokens::Format;
