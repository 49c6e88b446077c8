//! Checks and fixes whole texts: one, or a stream of records.

mod wire;

use spelld_proto::{
    CheckRequest, CheckResponse, FixRequest, FixResponse, FixStreamRequest, FixStreamResponse,
    Options,
};
use spelld_speller::Speller;
use spelld_text::{Checker, Format, TextError};

use crate::limits::{MAX_QUERY_CHARS, MAX_TEXT_BYTES, at_most, from_0_to_1};
use crate::stream::answer_each;
use crate::{KeepGoing, Service, ServiceError, StreamState};
use wire::Spans;

impl Service {
    /// Answers `Check`.
    pub fn check(
        &self,
        request: CheckRequest,
        keep_going: KeepGoing,
    ) -> Result<CheckResponse, ServiceError> {
        let text = &request.text;
        let spans = Spans::new(text, request.offset_unit)?;
        let options = request.options.unwrap_or_default();
        let speller = self.snapshot().speller(&options)?;
        let checker = checker(speller, text, request.format)?.with_real_words(request.real_words);
        let checked = if request.no_suggestions {
            checker.find(text, keep_going)?
        } else {
            checker.check(text, keep_going)?
        };
        Ok(spans.checked(checked))
    }

    /// Answers `Fix`.
    pub fn fix(
        &self,
        request: FixRequest,
        keep_going: KeepGoing,
    ) -> Result<FixResponse, ServiceError> {
        let speller =
            (self.snapshot()).speller(request.options.as_ref().unwrap_or(&Options::default()))?;
        fix(speller, &request, keep_going)
    }

    /// Answers the next `requests` of a `FixStream`, from one snapshot. Each fails alone.
    pub fn fix_stream(
        &self,
        state: &mut StreamState,
        requests: Vec<FixStreamRequest>,
        keep_going: KeepGoing,
    ) -> Result<Vec<FixStreamResponse>, ServiceError> {
        let snapshot = self.snapshot();
        answer_each(requests, keep_going, |request| {
            let (id, request) = request.into_parts();
            let speller = state.speller(&snapshot, request.options.as_ref());
            match speller.and_then(|speller| fix(speller.clone(), &request, keep_going)) {
                Ok(fixed) => FixStreamResponse::new(id, fixed),
                // A pipeline that overlooks the error still loses no record.
                Err(error) => FixStreamResponse {
                    id,
                    text: request.text,
                    error: Some(error.into()),
                    ..FixStreamResponse::default()
                },
            }
        })
    }
}

fn fix(
    speller: Speller,
    request: &FixRequest,
    keep_going: KeepGoing,
) -> Result<FixResponse, ServiceError> {
    let text = &request.text;
    from_0_to_1("min_confidence", request.min_confidence)?;
    let spans = Spans::new(text, request.offset_unit)?;
    let checker = checker(speller, text, request.format)?.with_real_words(request.real_words);
    Ok(spans.fixed(checker.fix(text, request.min_confidence, keep_going)?))
}

/// A checker for `text`, unless that is too long for its `format`.
fn checker(speller: Speller, text: &str, format: i32) -> Result<Checker, ServiceError> {
    let format = wire::format(format)?;
    if format == Format::Query {
        let chars = text.chars().take(MAX_QUERY_CHARS + 1).count();
        at_most("text", chars, MAX_QUERY_CHARS, "characters in a query")?;
    }
    at_most("text", text.len(), MAX_TEXT_BYTES, "bytes")?;
    Ok(Checker::new(speller, format))
}

impl From<TextError> for ServiceError {
    fn from(error: TextError) -> Self {
        match error {
            TextError::Cancelled => Self::Cancelled,
            TextError::TooManyFindings => Self::invalid("text", error),
            TextError::Metric(error) => Self::Metric(error),
        }
    }
}
