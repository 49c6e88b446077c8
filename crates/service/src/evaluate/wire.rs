//! Writes an evaluation's results as messages.

use spelld_eval::{self as eval, Doubt, Point, Share};
use spelld_input::{Corpus, Unusable};
use spelld_proto::{
    ConfidenceBand, CurvePoint, EvaluateResponse, Interval, MetricChoice, MissExample, MissKind,
    Misses, Report, UnusableRow,
};

use crate::wire_count;

/// Enough for a smooth plot.
const MAX_CURVE_POINTS: usize = 200;

pub fn response<Row>(
    reports: Vec<Report>,
    corpus: Corpus<Row>,
    doubts: impl IntoIterator<Item = Doubt>,
) -> EvaluateResponse {
    let listed = |row: Unusable| UnusableRow {
        line: wire_count(row.line),
        reason: row.reason,
    };
    EvaluateResponse {
        reports,
        unusable_count: wire_count(corpus.unusable_count),
        unusable_rows: corpus.unusable.into_iter().map(listed).collect(),
        warnings: doubts.into_iter().map(|doubt| doubt.to_string()).collect(),
    }
}

pub fn report(metric: &MetricChoice, report: eval::Report, threshold: Option<f64>) -> Report {
    let (curve, accuracy) = (report.curve, report.accuracy);
    let right_words = match (accuracy, report.at_default) {
        (Some(accuracy), _) => report.pairs - accuracy.top1.whole,
        (None, Some(point)) => point.false_alarm_rate().whole,
        (None, None) => 0,
    };
    Report {
        metric: metric.name.clone(),
        parameters: metric.parameters.clone(),
        pairs: wire_count(report.pairs),
        top1: accuracy.map_or(0.0, |accuracy| accuracy.top1.value()),
        top5: accuracy.map_or(0.0, |accuracy| accuracy.top5.value()),
        mrr: accuracy.map_or(0.0, |accuracy| accuracy.mrr),
        top1_interval: accuracy.map(|accuracy| interval(accuracy.top1)),
        top5_interval: accuracy.map(|accuracy| interval(accuracy.top5)),
        right_words: wire_count(right_words),
        curve: curve
            .thinned(MAX_CURVE_POINTS)
            .into_iter()
            .map(point)
            .collect(),
        best: Some(point(curve.best())),
        at_threshold: threshold.map(|threshold| point(curve.at(threshold))),
        at_default: report.at_default.map(point),
        misses: report.misses.into_iter().map(misses).collect(),
        words_per_second: report.rows_per_second,
        calibration: report.calibration.into_iter().map(band).collect(),
    }
}

fn band(band: eval::Band) -> ConfidenceBand {
    ConfidenceBand {
        floor: band.floor,
        count: wire_count(band.right.whole),
        mean_confidence: band.stated,
        accuracy: band.right.value(),
        accuracy_interval: Some(interval(band.right)),
    }
}

fn point(point: Point) -> CurvePoint {
    CurvePoint {
        threshold: point.threshold,
        true_positives: wire_count(point.true_positives),
        false_positives: wire_count(point.false_positives),
        true_negatives: wire_count(point.true_negatives),
        false_negatives: wire_count(point.false_negatives),
        precision: point.precision().value(),
        recall: point.recall().value(),
        f_measure: point.f_measure(),
        precision_interval: Some(interval(point.precision())),
        recall_interval: Some(interval(point.recall())),
        false_alarm_rate: point.false_alarm_rate().value(),
        false_alarm_interval: Some(interval(point.false_alarm_rate())),
    }
}

fn interval(share: Share) -> Interval {
    let [low, high] = share.interval();
    Interval { low, high }
}

fn misses(misses: eval::Misses) -> Misses {
    let kind = match misses.kind {
        eval::MissKind::NotInDictionary => MissKind::NotInDictionary,
        eval::MissKind::BeyondBound => MissKind::BeyondBound,
        eval::MissKind::RankedTooLow => MissKind::RankedTooLow,
        eval::MissKind::Accepted => MissKind::MisspellingAccepted,
        eval::MissKind::RightWordFlagged => MissKind::RightWordFlagged,
        eval::MissKind::FalseMatch => MissKind::FalseMatch,
        eval::MissKind::MissedMatch => MissKind::MissedMatch,
        eval::MissKind::Refused => MissKind::Refused,
        eval::MissKind::Broken => MissKind::Broken,
        eval::MissKind::Miscorrected => MissKind::Miscorrected,
        eval::MissKind::LeftWrong => MissKind::LeftWrong,
    };
    let example = |example: eval::Example| MissExample {
        line: wire_count(example.line),
        a: example.a,
        b: example.b,
        suggestion: example.suggestion.unwrap_or_default(),
        score: example.score,
    };
    Misses {
        kind: kind.into(),
        count: wire_count(misses.count),
        examples: misses.examples.into_iter().map(example).collect(),
    }
}
