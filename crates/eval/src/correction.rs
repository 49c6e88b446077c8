//! Measures how high a speller ranks the right word.

use spelld_input::Pair;
use spelld_plugin::ScoreError;
use spelld_speller::{CorrectError, Speller};

/// A speller's accuracy on a corpus. Every share runs from 0 to 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    /// The rows scored. A repeated row counts each time.
    pub pairs: usize,
    /// The share whose correction is the first suggestion.
    pub top1: f64,
    /// The share whose correction is among the first five.
    pub top5: f64,
    /// The mean of 1 / rank, in which a correction that is not suggested counts as 0.
    pub mrr: f64,
}

/// Why an evaluation gave no report.
#[derive(Clone, Debug, thiserror::Error)]
pub enum EvalError {
    /// A share of nothing has no value.
    #[error("there are no pairs to evaluate")]
    NoPairs,
    /// The caller asked to stop.
    #[error("the evaluation was cancelled")]
    Cancelled,
    /// The metric failed, so its figures would be wrong.
    #[error(transparent)]
    Metric(ScoreError),
}

/// Corrects each misspelling and looks for its label among the suggestions, case aside.
///
/// Only ranks up to the speller's limit are seen, so top-5 needs a limit of at least 5.
/// `keep_going` is asked before each pair.
pub fn evaluate_corrections(
    speller: &Speller,
    pairs: &[Pair],
    keep_going: &(dyn Fn() -> bool + Sync),
) -> Result<Report, EvalError> {
    if pairs.is_empty() {
        return Err(EvalError::NoPairs);
    }
    let (mut top1, mut top5, mut reciprocal_ranks) = (0_usize, 0_usize, 0.0);
    for pair in pairs {
        if !keep_going() {
            return Err(EvalError::Cancelled);
        }
        if let Some(rank) = rank_of_label(speller, pair)? {
            top1 += usize::from(rank == 1);
            top5 += usize::from(rank <= 5);
            reciprocal_ranks += 1.0 / rank as f64;
        }
    }
    let mean = |sum: f64| sum / pairs.len() as f64;
    Ok(Report {
        pairs: pairs.len(),
        top1: mean(top1 as f64),
        top5: mean(top5 as f64),
        mrr: mean(reciprocal_ranks),
    })
}

/// Counts from 1; `None` is a miss. A word that is accepted or refused is a miss too, since the
/// user gets no correction for it.
fn rank_of_label(speller: &Speller, pair: &Pair) -> Result<Option<usize>, EvalError> {
    let suggestions = match speller.correct(&pair.wrong) {
        Ok(correction) if correction.known => return Ok(None),
        Ok(correction) => correction.suggestions,
        Err(
            CorrectError::Length(_)
            | CorrectError::Metric(ScoreError::Refused(_)),
        ) => return Ok(None),
        Err(CorrectError::Metric(failure)) => return Err(EvalError::Metric(failure)),
    };
    let dictionary = speller.dictionary();
    let label = dictionary.fold(&pair.right);
    Ok(suggestions
        .iter()
        .position(|suggestion| dictionary.fold(&suggestion.word) == label)
        .map(|index| index + 1))
}
