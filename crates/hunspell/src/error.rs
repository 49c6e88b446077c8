//! Why a dictionary cannot be read.

use crate::MAX_FORMS;
use crate::derive::MAX_TRIALS;

/// One of a dictionary's two files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum File {
    /// The affixes and options.
    Aff,
    /// The stems.
    Dic,
}

/// Why a dictionary cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum HunspellError {
    /// A line is wrong.
    #[error("line {line}: {fault}")]
    Line {
        /// The file that it is in.
        file: File,
        /// Its number, from 1.
        line: usize,
        /// What is wrong with it.
        fault: Fault,
    },
    /// Nothing in the dictionary is a word.
    #[error("no words")]
    Empty,
    /// The affixes make more than [`MAX_FORMS`].
    #[error(
        "too productive to expand: its affixes make over {} million forms; \
         use a word list, or one counted from text, for this language",
        MAX_FORMS / 1_000_000
    )]
    TooManyForms,
    /// Too many affixes would have to be tried, even if few of them fit.
    #[error(
        "too productive to expand: its affixes must be tried over {} million times; \
         use a word list, or one counted from text, for this language",
        MAX_TRIALS / 1_000_000
    )]
    TooManyTrials,
}

/// What is wrong with a line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    /// `SET` names no known encoding.
    #[error("unknown encoding {0:?}")]
    UnknownEncoding(String),
    /// The bytes are not text in the declared encoding.
    #[error("not {0} text; SET in the .aff must name the encoding of both files")]
    NotInEncoding(&'static str),
    /// UTF-8, which the declared encoding would garble.
    #[error("this is UTF-8, but the .aff does not say SET UTF-8")]
    UndeclaredUtf8,
    /// The `.dic` does not start with a number.
    #[error("a .dic starts with the number of its entries")]
    NoCount,
    /// A field is missing or malformed.
    #[error("expected {0}")]
    Expected(&'static str),
    /// An affix class has fewer rules than it declares.
    #[error("this affix class lacks {0} of the rules that it declares")]
    MissingRules(usize),
    /// The number of a set of flags that no `AF` line defines.
    #[error("{0:?} is not the number of an AF line")]
    UnknownAlias(String),
    /// A limit is passed.
    #[error("more than {0} {1}")]
    TooMany(usize, &'static str),
    /// An option that changes what is a word, and is not implemented.
    #[error("{0} is not supported")]
    Unsupported(&'static str),
}

impl Fault {
    pub(crate) fn at(self, file: File, line: usize) -> HunspellError {
        HunspellError::Line {
            file,
            line,
            fault: self,
        }
    }
}
