//! Reads word lists and labelled corpora as people save them.
//!
//! Both go through one decoder and one table reader. A word list is read whole or refused, since a
//! lost word would be flagged ever after; a corpus reports the rows that it cannot use.
//! `docs/files.md` describes the formats.

mod aliases;
mod corpus;
mod count;
mod error;
mod table;
mod text;
mod word_list;

pub use aliases::{Alias, read_aliases, separates_names};
pub use corpus::{Corpus, LabelledPair, Pair, Unusable, read_corrections, read_matches};
pub use error::{Fault, InputError};
pub use word_list::{Entry, read_word_list};
