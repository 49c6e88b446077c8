//! What checking and fixing return.

use std::ops::Range;

use spelld_plugin::ScoreError;
use spelld_speller::Suggestion;

/// The most findings and suggestions for one text, each of which takes about 100 bytes to hold. It is
/// room for one word in six of 16 MiB to be wrong.
pub const MAX_ENTRIES: usize = 3_000_000;

/// What is wrong with a span.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FindingKind {
    /// It is not in the dictionary, or not in this case.
    Unknown,
    /// It is in the dictionary, but its neighbours call for something else.
    RealWord,
    /// It is a word twice. Its suggestion is the word once.
    Doubled,
}

/// A span that is probably wrong.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// Where it is.
    pub span: Range<usize>,
    /// What is wrong.
    pub kind: FindingKind,
    /// What might replace the span, best first.
    pub suggestions: Vec<Suggestion>,
}

impl Finding {
    /// An unknown word with no suggestions.
    pub(crate) fn unknown(span: Range<usize>) -> Self {
        Self {
            span,
            kind: FindingKind::Unknown,
            suggestions: Vec::new(),
        }
    }
}

/// The result of a check. Both lists are in the text's order, and no spans overlap.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Checked {
    /// What is probably wrong.
    pub findings: Vec<Finding>,
    /// What is too long to be a word, and so was not checked.
    pub skipped: Vec<Range<usize>>,
}

/// One change to a text.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    /// What is replaced, in the text that was given.
    pub span: Range<usize>,
    /// What replaces it.
    pub replacement: String,
    /// The probability that this is what was meant.
    pub confidence: f64,
}

/// The result of a fix.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fixed {
    /// The text with the edits made, and every other byte unchanged.
    pub text: String,
    /// In the text's order.
    pub edits: Vec<Edit>,
    /// What was left alone, with its spans in the text that was given.
    pub left: Checked,
}

/// Why a text got no answer.
#[derive(Clone, Debug, thiserror::Error)]
pub enum TextError {
    /// The caller stopped waiting.
    #[error("cancelled")]
    Cancelled,
    /// The text has more findings than [`MAX_ENTRIES`] allows.
    #[error(
        "over the limit of {MAX_ENTRIES} findings and suggestions in a reply, where each finding counts with `limit` suggestions; lower that, or split the text"
    )]
    TooManyFindings,
    /// The metric failed.
    #[error(transparent)]
    Metric(#[from] ScoreError),
}
