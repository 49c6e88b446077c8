//! Measures how well a metric tells matches from non-matches.

use spelld_input::LabelledPair;
use spelld_plugin::ScoreError;

use crate::curve::{Curve, Decision};
use crate::misses::{Miss, MissKind, tally};
use crate::rows::{Watcher, judge_all, per_second, timed};
use crate::{EvalError, Report};

/// Scores each pair. One that has no `similarity` is a non-match at every threshold.
pub fn evaluate_matches(
    similarity: impl Fn(&str, &str) -> Result<Option<f64>, ScoreError> + Sync,
    pairs: &[LabelledPair],
    watcher: &dyn Watcher,
) -> Result<Report, EvalError> {
    let outcomes = judge_all(pairs, watcher, |pair| {
        let (score, time) = timed(|| similarity(&pair.a, &pair.b));
        Ok((score?, time))
    })?;
    let scored = || pairs.iter().zip(outcomes.iter().map(|&(score, _)| score));
    let curve = Curve::new(scored().map(|(pair, score)| Decision {
        score,
        is_positive: pair.is_match,
        is_right: pair.is_match,
    }));

    let threshold = curve.best().threshold;
    let mut misses: Vec<_> = scored()
        .filter_map(|(pair, score)| miss(pair, score, threshold))
        .collect();
    // The furthest from the threshold say most about the metric, or about the labels.
    let margin = |miss: &Miss<'_>| miss.score.map_or(0.0, |score| (score - threshold).abs());
    misses.sort_by(|a, b| margin(b).total_cmp(&margin(a)));

    Ok(Report {
        pairs: pairs.len(),
        accuracy: None,
        calibration: Vec::new(),
        curve,
        at_default: None,
        misses: tally(misses),
        rows_per_second: per_second(outcomes.iter().map(|&(_, time)| time)),
    })
}

fn miss(pair: &LabelledPair, score: Option<f64>, threshold: f64) -> Option<Miss<'_>> {
    let kind = match score.map(|score| (score >= threshold, pair.is_match)) {
        None => MissKind::Refused,
        Some((true, false)) => MissKind::FalseMatch,
        Some((false, true)) => MissKind::MissedMatch,
        Some(_) => return None,
    };
    Some(Miss {
        kind,
        line: pair.line,
        strings: [&pair.a, &pair.b],
        suggestion: None,
        score,
    })
}
