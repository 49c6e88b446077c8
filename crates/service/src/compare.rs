//! Compares two strings under one metric.

use spelld_plugin::{Candidate, Score};
use spelld_proto::{CompareRequest, CompareResponse};
use unicode_normalization::UnicodeNormalization;

use crate::limits::at_most;
use crate::snapshot::scorer;
use crate::{Service, ServiceError};

impl Service {
    /// Answers `Compare`. Case matters; Unicode normal form does not.
    pub fn compare(&self, request: CompareRequest) -> Result<CompareResponse, ServiceError> {
        let snapshot = self.snapshot();
        let metric = snapshot.metric(&request.metric)?;
        let scorer = scorer(metric, &request.parameters)?;
        let a = composed("a", &request.a, metric.max_chars())?;
        let b = composed("b", &request.b, metric.max_chars())?;

        let mut scores = [Score::default()];
        scorer.score(&a, &[Candidate::of(&b)], &mut scores)?;
        let [score] = scores;
        if !score.is_comparable() {
            let reason = format!("{} cannot compare these strings", metric.name());
            return Err(ServiceError::invalid("a, b", reason));
        }
        Ok(CompareResponse {
            similarity: score.similarity,
            distance: score.distance,
        })
    }
}

/// Brings `text` to NFC, giving up as soon as it proves longer than `max_chars`.
fn composed(field: &'static str, text: &str, max_chars: usize) -> Result<String, ServiceError> {
    let text: String = text.nfc().take(max_chars.saturating_add(1)).collect();
    at_most(field, text.chars().count(), max_chars, "characters")?;
    Ok(text)
}
