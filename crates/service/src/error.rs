//! Why a request failed, and the status that a client sees for it.

use std::io::ErrorKind;
use std::sync::Arc;

use spelld_plugin::ScoreError;
use spelld_proto::ItemError;
use spelld_speller::{CorrectError, LengthError, MAX_WORD_CHARS};
use tonic::{Code, Status};

use crate::WordFileError;

/// A status message travels in a header, and clients drop calls whose headers pass 8 KB.
const MAX_MESSAGE_BYTES: usize = 2_000;

/// Why a request, or one item of a batch or stream, has no answer.
#[derive(Debug, Clone, thiserror::Error)]
pub enum ServiceError {
    /// A field is larger than a stated limit.
    #[error("{field}: over the limit of {limit} {unit}")]
    OverLimit {
        /// The field's path in the request.
        field: &'static str,
        /// The most that is allowed.
        limit: usize,
        /// What the limit counts, in the plural.
        unit: &'static str,
    },
    /// A field's value cannot be used.
    #[error("{field}: {reason}")]
    Invalid {
        /// The field's path in the request.
        field: &'static str,
        /// What is wrong with it.
        reason: String,
    },
    /// No metric, dictionary or alias table has the name asked for.
    #[error("no {kind} is named \"{name:.64}\"; choose from {}", existing.join(", "))]
    NotFound {
        /// "metric", "dictionary" or "alias table".
        kind: &'static str,
        /// The name asked for.
        name: String,
        /// The names that exist.
        existing: Vec<String>,
    },
    /// The metric refused its input or parameters, or failed.
    #[error(transparent)]
    Metric(#[from] ScoreError),
    /// A file of user words cannot be read or changed.
    #[error(transparent)]
    Words(Arc<WordFileError>),
    /// There is nowhere to keep user words.
    #[error("there is no state folder to keep words in; give --state-dir")]
    NoStateFolder,
    /// The caller stopped waiting.
    #[error("the request was cancelled")]
    Cancelled,
}

impl ServiceError {
    /// A [`ServiceError::Invalid`] for this `field`.
    pub fn invalid(field: &'static str, reason: impl ToString) -> Self {
        Self::Invalid {
            field,
            reason: reason.to_string(),
        }
    }

    /// Why the word in this `field` has no answer.
    pub(crate) fn of_word(field: &'static str, error: CorrectError) -> Self {
        match error {
            CorrectError::Length(LengthError::Empty) => Self::invalid(field, "must not be empty"),
            CorrectError::Length(LengthError::TooLong) => Self::OverLimit {
                field,
                limit: MAX_WORD_CHARS,
                unit: "characters",
            },
            CorrectError::Metric(error) => Self::Metric(error),
        }
    }

    fn code(&self) -> Code {
        match self {
            Self::OverLimit { .. }
            | Self::Invalid { .. }
            | Self::Metric(ScoreError::Refused(_)) => Code::InvalidArgument,
            Self::NotFound { .. } => Code::NotFound,
            Self::Metric(ScoreError::Failed(_)) => Code::Internal,
            Self::Words(error) => match &**error {
                WordFileError::Io { cause, .. } => match cause.kind() {
                    ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
                        Code::ResourceExhausted
                    }
                    _ => Code::FailedPrecondition,
                },
                WordFileError::Word { .. } => Code::InvalidArgument,
                WordFileError::Broken { .. } => Code::FailedPrecondition,
                WordFileError::BeingWritten { .. } => Code::Unavailable,
            },
            Self::NoStateFolder => Code::FailedPrecondition,
            Self::Cancelled => Code::Cancelled,
        }
    }

    fn message(&self) -> String {
        let mut message = self.to_string();
        if message.len() > MAX_MESSAGE_BYTES {
            message.truncate(message.floor_char_boundary(MAX_MESSAGE_BYTES));
            message.push('…');
        }
        message
    }
}

impl From<CorrectError> for ServiceError {
    fn from(error: CorrectError) -> Self {
        Self::of_word("word", error)
    }
}

impl From<WordFileError> for ServiceError {
    fn from(error: WordFileError) -> Self {
        Self::Words(error.into())
    }
}

impl From<ServiceError> for Status {
    fn from(error: ServiceError) -> Self {
        Status::new(error.code(), error.message())
    }
}

impl From<ServiceError> for ItemError {
    fn from(error: ServiceError) -> Self {
        ItemError {
            code: error.code().into(),
            message: error.message(),
        }
    }
}
