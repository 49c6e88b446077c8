//! How much one request may ask for.

pub use spelld_eval::MAX_ALIGNED_BYTES;
pub use spelld_speller::{MAX_DISTANCE, MAX_WORD_CHARS};
pub use spelld_text::{MAX_ENTRIES as MAX_REPLY_ENTRIES, MAX_QUERY_CHARS};

use crate::ServiceError;

/// Words in one batch.
pub const MAX_BATCH_WORDS: usize = 10_000;
/// Suggestions for one word.
pub const MAX_SUGGESTIONS: usize = 1_000;
/// Entries in `options.extra_words`.
pub const MAX_EXTRA_WORDS: usize = 10_000;
/// The size of a text to check or fix.
pub const MAX_TEXT_BYTES: usize = 16 << 20;
/// Characters in a string that is scored with an alias table.
pub const MAX_ALIASED_CHARS: usize = 128;
/// The ways to read the nicknames in one pair of strings.
pub const MAX_ALIAS_COMBINATIONS: usize = 4_096;
/// A metric may try every order of a reading's words, so a string of more words than this has the
/// lower limit below.
pub const FEW_ALIASED_WORDS: usize = 4;
/// The ways to read the nicknames in a pair with such a string.
pub const MAX_ALIAS_COMBINATIONS_OF_MANY_WORDS: usize = 256;
/// Metrics in one evaluation.
pub const MAX_EVALUATED_METRICS: usize = 32;
/// The size of a corpus.
pub const MAX_CORPUS_BYTES: usize = 64 << 20;
/// The size of an encoded request: room for the largest corpus with the largest options.
pub const MAX_REQUEST_BYTES: usize = MAX_CORPUS_BYTES + (8 << 20);
/// Fields and list entries in one request, at any depth: room for the largest batch and options.
pub const MAX_REQUEST_FIELDS: usize = 1 << 15;
/// The size of a request as JSON, where a corpus is in base64.
pub const MAX_JSON_REQUEST_BYTES: usize = MAX_REQUEST_BYTES / 3 * 4;

/// Refuses a `field` that is set to anything but a share, NaN included.
pub(crate) fn from_0_to_1(field: &'static str, share: Option<f64>) -> Result<(), ServiceError> {
    if share.is_some_and(|share| !(0.0..=1.0).contains(&share)) {
        return Err(ServiceError::invalid(field, "must be from 0 to 1"));
    }
    Ok(())
}

/// Refuses a `field` that holds more than `limit` of its `unit`.
pub(crate) fn at_most(
    field: &'static str,
    found: usize,
    limit: usize,
    unit: &'static str,
) -> Result<(), ServiceError> {
    if found > limit {
        return Err(ServiceError::OverLimit { field, limit, unit });
    }
    Ok(())
}
