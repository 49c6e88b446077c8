//! The messages of `FixStream` are those of `Fix`, with an id.

use crate::{FixRequest, FixResponse, FixStreamRequest, FixStreamResponse};

impl FixStreamRequest {
    /// The same as `request`, as a record of a stream.
    pub fn new(id: String, request: FixRequest) -> Self {
        Self {
            text: request.text,
            format: request.format,
            offset_unit: request.offset_unit,
            options: request.options,
            min_confidence: request.min_confidence,
            real_words: request.real_words,
            id,
        }
    }

    /// The id, and the rest.
    pub fn into_parts(self) -> (String, FixRequest) {
        let request = FixRequest {
            text: self.text,
            format: self.format,
            offset_unit: self.offset_unit,
            options: self.options,
            min_confidence: self.min_confidence,
            real_words: self.real_words,
        };
        (self.id, request)
    }
}

impl FixStreamResponse {
    /// The same as `response`, as a record of a stream.
    pub fn new(id: String, response: FixResponse) -> Self {
        Self {
            text: response.text,
            edits: response.edits,
            findings: response.findings,
            skipped: response.skipped,
            id,
            error: None,
        }
    }
}
