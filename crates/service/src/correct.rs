//! Corrects words: one, a batch, or a stream.

use spelld_proto::{
    CorrectBatchRequest, CorrectBatchResponse, CorrectRequest, CorrectResponse, CorrectResult,
    CorrectStreamRequest, CorrectStreamResponse, Suggestion,
};
use spelld_speller::Speller;

use crate::limits::{MAX_BATCH_WORDS, MAX_REPLY_ENTRIES, at_most};
use crate::stream::answer_each;
use crate::{KeepGoing, Service, ServiceError, StreamState};

impl Service {
    /// Answers `Correct`.
    pub fn correct(&self, request: CorrectRequest) -> Result<CorrectResponse, ServiceError> {
        let options = request.options.unwrap_or_default();
        let correction = self.snapshot().speller(&options)?.correct(&request.word)?;
        Ok(CorrectResponse {
            word: request.word,
            known: correction.known,
            suggestions: to_wire(correction.suggestions),
        })
    }

    /// Answers `CorrectBatch`. Bad options fail the call; a bad word fails alone.
    pub fn correct_batch(
        &self,
        request: CorrectBatchRequest,
        keep_going: KeepGoing,
    ) -> Result<CorrectBatchResponse, ServiceError> {
        at_most("words", request.words.len(), MAX_BATCH_WORDS, "words")?;
        let options = request.options.unwrap_or_default();
        let speller = self.snapshot().speller(&options)?;
        let (mut results, mut given) = (Vec::with_capacity(request.words.len()), 0);
        for word in request.words {
            if !keep_going() {
                return Err(ServiceError::Cancelled);
            }
            let result = verdict(&speller, word);
            given += result.suggestions.len();
            at_most("words", given, MAX_REPLY_ENTRIES, "suggestions in a reply")?;
            results.push(result);
        }
        Ok(CorrectBatchResponse { results })
    }

    /// Answers the next `requests` of a `CorrectStream`, from one snapshot. Each fails alone.
    pub fn correct_stream(
        &self,
        state: &mut StreamState,
        requests: Vec<CorrectStreamRequest>,
        keep_going: KeepGoing,
    ) -> Result<Vec<CorrectStreamResponse>, ServiceError> {
        let snapshot = self.snapshot();
        answer_each(requests, keep_going, |request| {
            let result = match state.speller(&snapshot, request.options.as_ref()) {
                Ok(speller) => verdict(speller, request.word),
                Err(error) => failure(request.word, error),
            };
            CorrectStreamResponse {
                word: result.word,
                known: result.known,
                suggestions: result.suggestions,
                error: result.error,
            }
        })
    }
}

fn verdict(speller: &Speller, word: String) -> CorrectResult {
    match speller.correct(&word) {
        Ok(correction) => CorrectResult {
            word,
            known: correction.known,
            suggestions: to_wire(correction.suggestions),
            error: None,
        },
        Err(error) => failure(word, error.into()),
    }
}

fn failure(word: String, error: ServiceError) -> CorrectResult {
    CorrectResult {
        word,
        error: Some(error.into()),
        ..CorrectResult::default()
    }
}

pub(crate) fn to_wire(suggestions: Vec<spelld_speller::Suggestion>) -> Vec<Suggestion> {
    suggestions
        .into_iter()
        .map(|suggestion| Suggestion {
            word: suggestion.word,
            distance: suggestion.distance,
            score: suggestion.score,
            confidence: suggestion.confidence,
        })
        .collect()
}
