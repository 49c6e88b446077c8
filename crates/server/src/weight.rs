//! Judges from a request how much work it is.

use spelld_proto::{CompareRequest, EvaluateRequest, Format, Options};
use spelld_service::ALIASES_PARAMETER;
use spelld_service::limits::{
    MAX_BATCH_WORDS, MAX_CORPUS_BYTES, MAX_DISTANCE, MAX_EXTRA_WORDS, MAX_SUGGESTIONS,
    MAX_TEXT_BYTES,
};

/// The most words that are corrected without letting other calls run.
pub const LIGHT_WORDS: usize = 128;
/// About as many words of prose.
const LIGHT_TEXT_BYTES: usize = 8 * LIGHT_WORDS;
/// Every word of a query is searched for, known or not, and so are its splits and joins.
const LIGHT_QUERY_BYTES: usize = 64;
/// Comparing takes time quadratic in the length.
const LIGHT_COMPARE_BYTES: usize = 512;
/// To read or to write.
const LIGHT_JSON_BYTES: usize = 64 << 10;
const LIGHT_DISTANCE: u32 = 2;
const LIGHT_SUGGESTIONS: u32 = 20;
/// Roughly how many times the work is multiplied past either of those.
const WIDE_SEARCH_COST: usize = 16;
/// A reply takes memory in proportion to its suggestions.
pub const USUAL_SUGGESTIONS: u32 = 5;

/// In multiples of the largest light request: 64 KiB of text.
const MEDIUM_LOAD: usize = 64;
/// 2 MiB of text.
const LARGE_LOAD: usize = 2_048;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    /// Also a request that is over a limit: its refusal should not wait in a queue.
    Light,
    Medium,
    Large,
    Huge,
    Evaluation,
}

impl Weight {
    pub const COUNT: usize = Self::Evaluation as usize + 1;

    pub fn of_correcting(words: usize, options: Option<&Options>) -> Self {
        if words > MAX_BATCH_WORDS {
            return Self::Light;
        }
        Self::of_searching(words, LIGHT_WORDS, options)
    }

    pub fn of_text(text: &str, format: Format, options: Option<&Options>) -> Self {
        if text.len() > MAX_TEXT_BYTES {
            return Self::Light;
        }
        Self::of_records(text.len(), format, options)
    }

    /// Of texts that hold these `bytes` together.
    pub fn of_records(bytes: usize, format: Format, options: Option<&Options>) -> Self {
        let light_bytes = match format {
            Format::Query => LIGHT_QUERY_BYTES,
            _ => LIGHT_TEXT_BYTES,
        };
        Self::of_searching(bytes, light_bytes, options)
    }

    pub fn of_comparing(request: &CompareRequest) -> Self {
        let is_long = request.a.len() + request.b.len() > LIGHT_COMPARE_BYTES;
        if is_long || request.parameters.contains_key(ALIASES_PARAMETER) {
            return Self::Medium;
        }
        Self::Light
    }

    pub fn of_evaluating(request: &EvaluateRequest) -> Self {
        if request.corpus.len() > MAX_CORPUS_BYTES {
            return Self::Light;
        }
        Self::Evaluation
    }

    pub fn of_json(bytes: usize) -> Self {
        Self::of_size(bytes, LIGHT_JSON_BYTES)
    }

    fn of_searching(size: usize, light_size: usize, options: Option<&Options>) -> Self {
        let Some(options) = options else {
            return Self::of_size(size, light_size);
        };
        if options.extra_words.len() > MAX_EXTRA_WORDS
            || options.limit as usize > MAX_SUGGESTIONS
            || options.max_distance > Some(MAX_DISTANCE.into())
        {
            return Self::Light;
        }
        let is_wide = options.max_distance > Some(LIGHT_DISTANCE)
            || options.limit > LIGHT_SUGGESTIONS
            || options.parameters.contains_key(ALIASES_PARAMETER);
        let reply_cost = (options.limit / USUAL_SUGGESTIONS) as usize;
        let cost = if is_wide {
            WIDE_SEARCH_COST.max(reply_cost)
        } else {
            1
        };
        let weight = Self::of_size(size.saturating_mul(cost), light_size);
        if is_wide || !options.extra_words.is_empty() {
            return weight.max(Self::Medium);
        }
        weight
    }

    fn of_size(size: usize, light_size: usize) -> Self {
        match size.div_ceil(light_size) {
            0 | 1 => Self::Light,
            load if load <= MEDIUM_LOAD => Self::Medium,
            load if load <= LARGE_LOAD => Self::Large,
            _ => Self::Huge,
        }
    }
}
