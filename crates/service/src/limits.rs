//! How much one request may ask for.

pub use spelld_speller::{MAX_DISTANCE, MAX_WORD_CHARS};

use crate::ServiceError;

/// Words in one batch.
pub const MAX_BATCH_WORDS: usize = 10_000;
/// Suggestions for one word.
pub const MAX_SUGGESTIONS: usize = 1_000;
/// Entries in `options.extra_words`.
pub const MAX_EXTRA_WORDS: usize = 10_000;
/// Characters in a string that is scored with an alias table.
pub const MAX_ALIASED_CHARS: usize = 128;
/// The ways to read the nicknames in one pair of strings.
pub const MAX_ALIAS_COMBINATIONS: usize = 4_096;
/// Metrics in one evaluation.
pub const MAX_EVALUATED_METRICS: usize = 32;
/// The size of a corpus.
pub const MAX_CORPUS_BYTES: usize = 64 << 20;
/// The size of an encoded request: room for the largest corpus with the largest options.
pub const MAX_REQUEST_BYTES: usize = MAX_CORPUS_BYTES + (8 << 20);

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
