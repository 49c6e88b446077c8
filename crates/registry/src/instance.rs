//! Calls a metric through the ABI, checking what goes in and what comes out.
#![allow(unsafe_code)]

use std::{ffi::c_void, ptr, sync::Arc};

use spelld_plugin::{
    Batch, Candidate, Order, Score, ScoreError, Scorer,
    abi::{self, Message, Status, Text},
};

use crate::{files::printable, table::Declaration};

/// Fails validation, so a score that the plugin skips cannot pass for a real one.
const UNWRITTEN: Score = Score {
    similarity: f64::NAN,
    distance: f64::NAN,
};

/// A metric with its parameters set.
#[derive(Debug)]
pub struct Instance {
    metric: Arc<Declaration>,
    state: *mut c_void,
}

// SAFETY: the ABI lets any thread use or destroy an instance.
unsafe impl Send for Instance {}
// SAFETY: the ABI lets many threads score with one instance at once.
unsafe impl Sync for Instance {}

impl Instance {
    /// Sets each declared parameter to its value in `given`, or else to its default.
    pub fn new(metric: &Arc<Declaration>, given: &[(&str, &str)]) -> Result<Self, ScoreError> {
        let mut state = ptr::null_mut();
        if let Some(create) = metric.create {
            let values = metric.parameters.iter().map(|parameter| {
                let given = given.iter().find(|&&(name, _)| name == parameter.name);
                Text::new(given.map_or(parameter.default, |&(_, value)| value))
            });
            let values: Vec<_> = values.collect();
            let mut message = Message::EMPTY;
            // SAFETY: there is a value for each declared parameter, and all outlives the call.
            let status = unsafe { create(values.as_ptr(), &mut state, &mut message) };
            if status != abi::OK {
                return Err(reported_error(metric, status, &message));
            }
        }
        Ok(Self {
            metric: metric.clone(),
            state,
        })
    }

    #[cold]
    fn check_lengths(&self, typed: &str, candidates: &[Candidate<'_>]) -> Result<(), ScoreError> {
        let most = self.metric.max_chars;
        let mut texts = candidates.iter().map(Candidate::text).chain([typed]);
        if texts.all(|text| text.chars().nth(most).is_none()) {
            return Ok(());
        }
        Err(ScoreError::Refused(format!(
            "metric {} takes strings of at most {most} characters",
            self.metric.name
        )))
    }

    #[cold]
    fn check_scores(&self, scores: &mut [Score]) -> Result<(), ScoreError> {
        for score in scores {
            // Turns -0 into 0, which a total order would tell apart.
            score.similarity += 0.0;
            score.distance += 0.0;
            if !is_plain(score) {
                return Err(invalid_score(&self.metric, *score));
            }
        }
        Ok(())
    }
}

impl Scorer for Instance {
    fn order(&self) -> Order {
        self.metric.order
    }

    fn ranks_by_edits_up_to(&self) -> u32 {
        self.metric.ranks_by_edits_up_to
    }

    fn score(
        &self,
        typed: &str,
        candidates: &[Candidate<'_>],
        scores: &mut [Score],
    ) -> Result<(), ScoreError> {
        assert_eq!(
            scores.len(),
            candidates.len(),
            "one score for each candidate"
        );
        let mut most_bytes = typed.len();
        for (score, candidate) in scores.iter_mut().zip(candidates) {
            most_bytes = most_bytes.max(candidate.text().len());
            *score = UNWRITTEN;
        }
        if most_bytes > self.metric.max_chars {
            self.check_lengths(typed, candidates)?;
        }

        let batch = Batch::new(typed, candidates);
        let mut message = Message::EMPTY;
        // SAFETY: the state is this metric's own, there is a score for each candidate, and all
        // outlives the call.
        let status =
            unsafe { (self.metric.score)(self.state, &batch, scores.as_mut_ptr(), &mut message) };
        if status != abi::OK {
            return Err(reported_error(&self.metric, status, &message));
        }

        if !scores.iter().fold(true, |all, score| all & is_plain(score)) {
            return self.check_scores(scores);
        }
        Ok(())
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        if let (Some(_), Some(destroy)) = (self.metric.create, self.metric.destroy) {
            // SAFETY: `create` made this state, and nothing uses it after this.
            unsafe { destroy(self.state) }
        }
    }
}

/// Whether both values are in range, and neither is -0. Read as whole numbers, the bits of positive
/// floats rise as they do, and those of negative ones and NaN lie above infinity's.
#[inline]
fn is_plain(score: &Score) -> bool {
    (score.similarity.to_bits() <= 1_f64.to_bits())
        & (score.distance.to_bits() <= f64::INFINITY.to_bits())
}

#[cold]
fn reported_error(metric: &Declaration, status: Status, message: &Message) -> ScoreError {
    let mut reason = printable(&message.text());
    if reason.is_empty() {
        reason = format!("it gave status {status} and no reason");
    }
    match status {
        abi::REFUSED => ScoreError::Refused(format!("metric {}: {reason}", metric.name)),
        _ => ScoreError::Failed(format!("metric {} failed: {reason}", metric.name)),
    }
}

#[cold]
fn invalid_score(
    metric: &Declaration,
    Score {
        similarity,
        distance,
    }: Score,
) -> ScoreError {
    ScoreError::Failed(format!(
        "metric {} gave similarity {similarity:?} and distance {distance:?}; \
         a similarity is from 0 to 1, and a distance is at least 0",
        metric.name
    ))
}
