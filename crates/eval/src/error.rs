//! Why an evaluation gave no report.

use spelld_plugin::ScoreError;
use spelld_text::TextError;

use crate::MAX_ALIGNED_BYTES;

/// Why an evaluation gave no report.
#[derive(Clone, Debug, thiserror::Error)]
pub enum EvalError {
    /// A share of nothing has no value.
    #[error("there are no pairs to evaluate")]
    NoPairs,
    /// The corrections seem to come first, so every metric would score near zero.
    #[error(
        "the columns look reversed: in {reversed} of {sampled} pairs checked, the dictionary has the \
         misspelling but not the correction; swap the columns, or name them in a header, as in \
         `correction,misspelling`"
    )]
    Reversed {
        /// The rows that look so.
        reversed: usize,
        /// The rows that were looked up.
        sampled: usize,
    },
    /// Aligning a row would take too long.
    #[error(
        "line {line}: texts whose token counts differ may have up to {MAX_ALIGNED_BYTES} bytes \
         each; put a sentence or a paragraph in each row"
    )]
    TooLongToAlign {
        /// Where the row starts.
        line: usize,
    },
    /// The caller asked to stop.
    #[error("the evaluation was cancelled")]
    Cancelled,
    /// A text cannot be fixed.
    #[error(transparent)]
    Text(TextError),
    /// The metric failed, so its figures would be wrong.
    #[error(transparent)]
    Metric(#[from] ScoreError),
}

impl From<TextError> for EvalError {
    fn from(error: TextError) -> Self {
        match error {
            TextError::Cancelled => Self::Cancelled,
            TextError::Metric(error) => Self::Metric(error),
            TextError::TooManyFindings => Self::Text(error),
        }
    }
}
