//! Compares two strings under one metric.

use spelld_plugin::{Candidate, Score, Scorer};
use spelld_proto::{CompareRequest, CompareResponse};
use unicode_normalization::UnicodeNormalization;

use crate::limits::at_most;
use crate::metric::Metric;
use crate::{DEFAULT_COMPARING_METRIC, Service, ServiceError};

/// NFC makes one character of at most four, each of at most four bytes.
const MAX_BYTES_PER_COMPOSED_CHAR: usize = 16;

impl Service {
    /// Answers `Compare`. Case matters; Unicode normal form does not.
    pub fn compare(&self, request: CompareRequest) -> Result<CompareResponse, ServiceError> {
        let snapshot = self.snapshot();
        let metric = snapshot.metric(&request.metric, DEFAULT_COMPARING_METRIC)?;
        let scorer = snapshot.scorer(metric, &request.parameters)?;
        let score = score_pair(metric, &*scorer, &request.a, &request.b)?;
        if !score.is_comparable() {
            let reason = why_no_score(metric, &request);
            return Err(ServiceError::invalid("a, b", reason));
        }
        Ok(CompareResponse {
            similarity: score.similarity,
            distance: score.distance,
        })
    }
}

/// The score of two strings, in NFC.
pub(crate) fn score_pair(
    metric: Metric<'_>,
    scorer: &dyn Scorer,
    a: &str,
    b: &str,
) -> Result<Score, ServiceError> {
    let a = composed("a", a, metric.max_chars())?;
    let b = composed("b", b, metric.max_chars())?;
    let mut scores = [Score::default()];
    scorer.score(&a, &[Candidate::of(&b)], &mut scores)?;
    Ok(scores[0])
}

/// A metric gives no reason with a missing score, so this says what the host knows. Its description
/// states what it is defined on, such as equal lengths or few words.
fn why_no_score(metric: Metric<'_>, request: &CompareRequest) -> String {
    let (name, description) = (metric.name(), metric.description());
    let cutoff = request.parameters.get("cutoff");
    if let Some(cutoff) = cutoff.and_then(|value| value.parse::<usize>().ok()) {
        return format!("their {name} distance is past the cutoff of {cutoff}");
    }
    format!("{name} is not defined on these strings. {description}")
}

/// Brings `text` to NFC, giving up as soon as it proves longer than `max_chars`.
fn composed(field: &'static str, text: &str, max_chars: usize) -> Result<String, ServiceError> {
    // Normalising buffers and sorts a whole run of combining marks before it yields any.
    let fewest_chars = text.len().div_ceil(MAX_BYTES_PER_COMPOSED_CHAR);
    at_most(field, fewest_chars, max_chars, "characters")?;
    let text: String = text.nfc().take(max_chars.saturating_add(1)).collect();
    at_most(field, text.chars().count(), max_chars, "characters")?;
    Ok(text)
}
