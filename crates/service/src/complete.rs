//! Completes what has been typed so far.

use spelld_proto::{CompleteRequest, CompleteResponse};

use crate::correct::to_wire;
use crate::{Service, ServiceError};

impl Service {
    /// Answers `Complete`.
    pub fn complete(&self, request: CompleteRequest) -> Result<CompleteResponse, ServiceError> {
        let options = request.options.unwrap_or_default();
        let suggestions = (self.snapshot().speller(&options)?)
            .complete(&request.prefix)
            .map_err(|error| ServiceError::of_word("prefix", error))?;
        Ok(CompleteResponse {
            suggestions: to_wire(suggestions),
        })
    }
}
