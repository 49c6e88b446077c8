//! Reads word lists and labelled corpora as people save them.
//!
//! Both go through one decoder and one table reader. A word list is read whole or refused, since a
//! lost word would be flagged ever after; a corpus reports the rows that it cannot use.
//! `docs/files.md` describes the formats.
//!
//! Documents and streams of records are read as passages, which can be edited in place.

mod aliases;
mod corpus;
mod count;
mod error;
mod passage;
mod pieces;
mod records;
mod table;
mod text;
mod word_list;

pub use aliases::{Alias, read_aliases, separates_names};
pub use corpus::{
    Corpus, LabelledPair, MAX_CORPUS_ROWS, Pair, Unusable, read_corrections,
    read_corrections_while, read_matches, read_matches_while,
};
pub use error::{Fault, InputError};
pub use passage::{Passage, Splice};
pub use pieces::read_in_pieces;
pub use records::{Field, MAX_RECORD_BYTES, Malformed, Record, Records, RecordsError};
pub use table::before_comment;
pub use text::count_line_ends;
pub use word_list::{Entry, Mark, has_header, read_word_list};
