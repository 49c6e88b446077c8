//! Lays an evaluation out as tables of text, which the terminal and the page both show.

use std::collections::BTreeSet;

use indicatif::HumanCount;
use spelld_proto::{ConfidenceBand, CurvePoint, Interval, MissKind, Report};

use super::Task;
use crate::output::Escaped;

/// The points of a text's curve that get a row.
const SHOWN_CONFIDENCES: [f64; 8] = [0.0, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99];

/// A table with rows for each metric, in the reports' order.
pub struct Table {
    pub title: &'static str,
    pub headings: Vec<&'static str>,
    /// The index of a report, and cells about it.
    pub rows: Vec<(usize, Vec<String>)>,
}

pub fn tables(task: Task, reports: &[Report]) -> Vec<Table> {
    let best = match task {
        Task::Correction => "Applying the first suggestion, at the threshold with the best F",
        Task::Matching => "At the threshold with the best F",
        Task::Text => return text_tables(reports),
    };
    let tables = [
        (task == Task::Correction).then(|| ranks(reports)),
        points(best, reports, |report| report.best),
        points("At the given threshold", reports, |r| r.at_threshold),
        calibration(reports),
        misses("Why rows went wrong", reports),
        (task == Task::Matching).then(|| speeds("pairs/s", reports)),
    ];
    tables.into_iter().flatten().collect()
}

fn text_tables(reports: &[Report]) -> Vec<Table> {
    let tables = [
        fixes("By default", reports, |report| {
            Vec::from_iter(report.at_default)
        }),
        fixes("At the given threshold", reports, |report| {
            Vec::from_iter(report.at_threshold)
        }),
        fixes(
            "By minimum confidence; 0 applies every first suggestion",
            reports,
            |report| {
                let is_shown = |point: &CurvePoint| SHOWN_CONFIDENCES.contains(&point.threshold);
                report.curve.iter().copied().filter(is_shown).collect()
            },
        ),
        misses("Tokens that are wrong after the default fix", reports),
        Some(speeds("rows/s", reports)),
    ];
    tables.into_iter().flatten().collect()
}

fn fixes(
    title: &'static str,
    reports: &[Report],
    points: fn(&Report) -> Vec<CurvePoint>,
) -> Option<Table> {
    let row = |point: CurvePoint| {
        vec![
            score(point.threshold),
            share(point.recall, point.recall_interval),
            share_to(3, point.false_alarm_rate, point.false_alarm_interval),
            share(point.precision, point.precision_interval),
            count(point.true_positives + point.false_positives),
        ]
    };
    let mut rows = Vec::new();
    for (index, report) in reports.iter().enumerate() {
        rows.extend(points(report).into_iter().map(|point| (index, row(point))));
    }
    (!rows.is_empty()).then(|| Table {
        title,
        headings: vec![
            "confidence",
            "wrong tokens fixed",
            "right tokens broken",
            "edits that are right",
            "edits",
        ],
        rows,
    })
}

fn ranks(reports: &[Report]) -> Table {
    let row = |report: &Report| {
        vec![
            share(report.top1, report.top1_interval),
            share(report.top5, report.top5_interval),
            format!("{:.3}", report.mrr),
            speed(report),
        ]
    };
    Table {
        title: "Where the answer ranks",
        headings: vec!["top-1", "top-5", "MRR", "words/s"],
        rows: reports.iter().map(row).enumerate().collect(),
    }
}

fn points(
    title: &'static str,
    reports: &[Report],
    point: fn(&Report) -> Option<CurvePoint>,
) -> Option<Table> {
    let row = |point: CurvePoint| {
        vec![
            score(point.threshold),
            share(point.precision, point.precision_interval),
            share(point.recall, point.recall_interval),
            format!("{:.3}", point.f_measure),
            count(point.true_positives),
            count(point.false_positives),
            count(point.true_negatives),
            count(point.false_negatives),
        ]
    };
    let rows = reports.iter().map(|report| point(report).map(row));
    Some(Table {
        title,
        headings: vec![
            "threshold",
            "precision",
            "recall",
            "F",
            "TP",
            "FP",
            "TN",
            "FN",
        ],
        rows: rows
            .enumerate()
            .map(|(index, row)| Some((index, row?)))
            .collect::<Option<_>>()?,
    })
}

fn calibration(reports: &[Report]) -> Option<Table> {
    let mut rows = Vec::new();
    for (index, report) in reports.iter().enumerate() {
        let bands = &report.calibration;
        let ceilings = bands.iter().skip(1).map(|next| next.floor).chain([1.0]);
        let filled = bands
            .iter()
            .zip(ceilings)
            .filter(|(band, _)| band.count > 0);
        rows.extend(filled.map(|(band, ceiling)| (index, band_row(band, ceiling, report.pairs))));
    }
    (!rows.is_empty()).then(|| Table {
        title: "The first suggestion's confidence, against how often it is right",
        headings: vec!["confidence", "rows", "share", "stated", "observed"],
        rows,
    })
}

fn band_row(band: &ConfidenceBand, ceiling: f64, pairs: u32) -> Vec<String> {
    vec![
        format!("{:.1}-{ceiling:.1}", band.floor),
        count(band.count),
        percent(f64::from(band.count) / f64::from(pairs)),
        percent(band.mean_confidence),
        share(band.accuracy, band.accuracy_interval),
    ]
}

fn misses(title: &'static str, reports: &[Report]) -> Option<Table> {
    let all = reports.iter().flat_map(|report| &report.misses);
    let kinds: BTreeSet<MissKind> = all.map(|misses| misses.kind()).collect();
    let row = |report: &Report| {
        let of = |kind| report.misses.iter().find(|misses| misses.kind() == kind);
        let counts = kinds.iter().map(|&kind| of(kind).map_or(0, |m| m.count));
        counts.map(count).collect()
    };
    (!kinds.is_empty()).then(|| Table {
        title,
        headings: kinds.iter().map(|&kind| miss_name(kind)).collect(),
        rows: reports.iter().map(row).enumerate().collect(),
    })
}

fn speeds(unit: &'static str, reports: &[Report]) -> Table {
    Table {
        title: "Speed",
        headings: vec![unit],
        rows: reports
            .iter()
            .map(|report| vec![speed(report)])
            .enumerate()
            .collect(),
    }
}

/// What the corpus holds, which is the same in every report.
pub fn summary(task: Task, report: &Report) -> String {
    let positives = (report.best).map_or(0, |best| best.true_positives + best.false_negatives);
    let other_rows = report.pairs.saturating_sub(positives);
    let (positive, negative, negatives) = match task {
        Task::Correction => ("misspellings", "right words", other_rows),
        Task::Matching => ("matches", "non-matches", other_rows),
        Task::Text => ("wrong tokens", "right tokens", report.right_words),
    };
    format!(
        "Pairs scored: {} ({positive} {}, {negative} {}). Brackets hold 95% intervals.",
        count(report.pairs),
        count(positives),
        count(negatives),
    )
}

/// The metric as `--metric` would give it.
pub fn label(report: &Report) -> String {
    let mut label = report.metric.clone();
    let mut separator = ':';
    for (key, value) in &report.parameters {
        label += &format!("{separator}{key}={value}");
        separator = ',';
    }
    Escaped(&label).to_string()
}

pub fn miss_name(kind: MissKind) -> &'static str {
    match kind {
        MissKind::Unspecified => "other",
        MissKind::NotInDictionary => "not in dictionary",
        MissKind::BeyondBound => "beyond the bound",
        MissKind::RankedTooLow => "ranked too low",
        MissKind::MisspellingAccepted => "accepted as a word",
        MissKind::RightWordFlagged => "right word flagged",
        MissKind::FalseMatch => "false match",
        MissKind::MissedMatch => "missed match",
        MissKind::Refused => "too long or incomparable",
        MissKind::Broken => "broken",
        MissKind::Miscorrected => "miscorrected",
        MissKind::LeftWrong => "left wrong",
    }
}

/// Cut to four places, not rounded: a threshold rounded up would reject the rows that set it.
pub fn score(score: f64) -> String {
    let digits = format!("{score:.17}");
    let rounded = format!("{score:.4}");
    match rounded.parse::<f64>() {
        Ok(shown) if shown <= score => rounded,
        _ => format!("{digits:.6}"),
    }
}

pub fn count(count: u32) -> String {
    HumanCount(count.into()).to_string()
}

fn speed(report: &Report) -> String {
    count(report.words_per_second as u32)
}

pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

fn share(share: f64, interval: Option<Interval>) -> String {
    share_to(1, share, interval)
}

fn share_to(places: usize, share: f64, interval: Option<Interval>) -> String {
    let Interval { low, high } = interval.unwrap_or_default();
    let [share, low, high] = [share, low, high].map(|share| 100.0 * share);
    format!("{share:.places$}% ({low:.places$}-{high:.places$})")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_shown_threshold_is_never_above_the_real_one() {
        let shown = [2.0 / 3.0, 0.57, 0.8, 1.0, 0.99999].map(super::score);
        assert_eq!(shown, ["0.6666", "0.5700", "0.8000", "1.0000", "0.9999"]);
    }
}
