//! Why a file could not be read. Messages quote none of the file, so they are safe to log.

/// Why a file was refused as a whole. Lines count from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InputError {
    /// Text holds no NUL.
    #[error("line {line}: a NUL byte, so this is not a text file; save it as UTF-8 text or CSV")]
    Binary {
        /// Where the first one is.
        line: usize,
    },
    /// Some bytes are not valid in the file's encoding.
    #[error(
        "line {line}: not valid {encoding}, so the file may be damaged or binary; if it is text, save it as UTF-8"
    )]
    Encoding {
        /// Where the first are.
        line: usize,
        /// UTF-8, unless a byte-order mark names another.
        encoding: &'static str,
    },
    /// A row is wrong or ambiguous.
    #[error("line {line}: {fault}")]
    Row {
        /// Where the row starts.
        line: usize,
        /// What is wrong with it.
        fault: Fault,
    },
    /// A word list is empty.
    #[error("the list holds no words")]
    NoWords,
    /// The caller no longer wants the corpus.
    #[error("the reading was cancelled")]
    Cancelled,
    /// A corpus or a table of aliases is empty.
    #[error("the file holds no rows")]
    NoRows,
    /// A corpus is too large to hold.
    #[error("the file is over the limit of {} rows", crate::MAX_CORPUS_ROWS)]
    TooManyRows,
    /// Labelled pairs were given where corrections are wanted.
    #[error(
        "the rows hold two strings and a label, not a misspelling and its correction; choose the matching task (--task matching)"
    )]
    NotCorrections,
    /// Corrections were given where labelled pairs are wanted.
    #[error(
        "the rows have no label such as 1 or 0; add one, or for misspellings and their corrections choose the correction task (--task correction)"
    )]
    NotMatches,
    /// Every row of a corpus is unusable.
    #[error("no row can be used; line {line}: {reason}")]
    NoUsableRows {
        /// Where the first starts.
        line: usize,
        /// What is wrong with the first.
        reason: String,
    },
}

/// What is wrong with one row. Columns count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum Fault {
    #[error("the {0} is missing")]
    Missing(&'static str),
    #[error("the {0} holds a line break, tab or other control character; check its quotes")]
    ControlCharacter(&'static str),
    #[error(
        "the count is not a whole number; if this is a header, name the columns `word` and `count`"
    )]
    NotACount,
    #[error("the count is over {}", u64::MAX)]
    CountTooLarge,
    #[error(
        "only `never-suggest` or `always-flag` may follow the word and its count; in a wider table, name the columns `word` and `count` in a header"
    )]
    NotAMark,
    #[error(
        "there are {0} columns, and none is named `word`; give that heading to the column of words, and the others are ignored"
    )]
    NoWordColumn(usize),
    #[error(
        "column {0} holds numbers, and no column is named `count`; give that heading to the counts or, if there are none, to an empty column"
    )]
    UnnamedCounts(usize),
    #[error("column {0} has no name in the header; quote a cell that holds the separator")]
    UnnamedColumn(usize),
    #[error(
        "there is no count, though other lines seem to have one; add it or, if their numbers are part of the words, quote those or make the first line `name`"
    )]
    NoCountAmongCounts,
    #[error(
        "it is unclear which digits are the count; separate it as on other lines, or use tabs throughout"
    )]
    UnclearCount,
    #[error(
        "a number here may be a count or part of the word; put a tab before each whole count or, if it is no count, quote the word or make the first line `name`"
    )]
    NumberInWord,
    #[error(
        "the number may be part of a name or its count; for names, quote them or make the first line `name`; for counts, put a tab before each or make the first line `word count`"
    )]
    NameOrCount,
    #[error("there are more than {0} cells or words on the line")]
    TooManyCells(usize),
    #[error("this may be a title or a phrase; start a title with `#`, or give a phrase a count")]
    TitleOrPhrase,
    #[error(
        "this looks like the sum of the counts above; delete it, or move it up if it is a word"
    )]
    TotalRow,
    #[error(
        "this looks like a Hunspell dictionary, whose affix flags a word list cannot express; expand it, or quote a word that holds `/`"
    )]
    Hunspell,
    #[error(
        "there are {0} columns where two are expected; to pick two, name them `misspelling` and `correction` in a header"
    )]
    TooManyColumns(usize),
    #[error(
        "this looks like a header with unknown names, so the first column is taken for the misspelling; name the columns `misspelling` and `correction`"
    )]
    UnclearHeader,
    #[error(
        "it is unclear which two columns to compare; name the columns `a`, `b` and `label` in a header"
    )]
    UnclearStrings,
    #[error(
        "the label is not 1 or 0, true or false, yes or no, match or non-match; if this is a header, name the columns `a`, `b` and `label`"
    )]
    NotALabel,
    #[error("the row is above the header")]
    AboveHeader,
    #[error("there are several corrections")]
    SeveralCorrections,
    #[error("expected {0}")]
    Expected(&'static str),
}

impl Fault {
    pub(crate) fn at(self, line: usize) -> InputError {
        InputError::Row { line, fault: self }
    }
}
