//! Measures what fixing does to running text, token by token.
//!
//! A fix reads its text again after each round of edits, so the edits at one `min_confidence` cannot
//! be had by filtering those at another: each row is really fixed at each threshold. The runs that
//! can only repeat the one before are left out, so a row takes about as many as it has edits.

mod align;

use std::time::Duration;

use spelld_input::Pair;
use spelld_text::{Checker, DEFAULT_MIN_CONFIDENCE, Edit};

use crate::curve::Curve;
use crate::misses::{Miss, MissKind, tally};
use crate::rows::{Watcher, judge_all, per_second, timed};
use crate::{EvalError, Point, Report};
pub use align::MAX_ALIGNED_BYTES;
use align::{Unit, align};
pub(crate) use align::{is_same, pair_off};

/// The curve has a point at each multiple of one over this.
const STEPS: u8 = 100;

/// What one fix did, in written tokens.
#[derive(Clone, Copy, Default)]
struct Effect {
    fixed: usize,
    /// Wrong, and made into something else that is wrong.
    miscorrected: usize,
    broken: usize,
}

/// Neighbouring units that edits changed. They are one, unless an edit spans several.
struct Change<'a> {
    units: &'a [Unit],
    result: String,
    confidence: f64,
    is_right: bool,
}

/// Tokens that are wrong after the default fix.
struct Mistake {
    kind: MissKind,
    tokens: usize,
    strings: [String; 2],
    /// What they were changed to, and how confidently.
    change: Option<(String, f64)>,
}

/// What became of one row. Every figure is derived from these.
struct Outcome {
    right_tokens: usize,
    wrong_tokens: usize,
    at_default: Effect,
    /// Each effect, and at how many of the rising thresholds it holds. At the rest there is none.
    steps: Vec<(Effect, usize)>,
    mistakes: Vec<Mistake>,
    time: Duration,
}

/// Fixes each row's first text and compares the result with its second, case aside. The curve has a
/// point at `threshold` too.
pub fn evaluate_texts(
    checker: &Checker,
    pairs: &[Pair],
    threshold: Option<f64>,
    watcher: &dyn Watcher,
) -> Result<Report, EvalError> {
    let steps = (0..=STEPS).map(|step| f64::from(step) / f64::from(STEPS));
    let mut thresholds: Vec<f64> = steps.chain(threshold).collect();
    thresholds.sort_by(f64::total_cmp);
    thresholds.dedup();
    let outcomes = judge_all(pairs, watcher, |pair| {
        judge(pair, &thresholds, |min_confidence| {
            let fixed = checker.fix(&pair.wrong, min_confidence, &|| watcher.keep_going())?;
            Ok(fixed.edits)
        })
    })?;

    let untouched = |threshold| Point {
        threshold,
        true_positives: 0,
        false_positives: 0,
        true_negatives: outcomes.iter().map(|row| row.right_tokens).sum(),
        false_negatives: outcomes.iter().map(|row| row.wrong_tokens).sum(),
        false_alarms: 0,
    };
    let mut at_default = untouched(DEFAULT_MIN_CONFIDENCE);
    let mut points: Vec<Point> = thresholds.iter().copied().map(untouched).collect();
    for row in &outcomes {
        row.at_default.add_to(&mut at_default);
        let mut points = points.iter_mut();
        for &(effect, length) in &row.steps {
            (points.by_ref().take(length)).for_each(|point| effect.add_to(point));
        }
    }
    let misses = pairs.iter().zip(&outcomes).flat_map(|(pair, row)| {
        (row.mistakes.iter()).flat_map(|mistake| (0..mistake.tokens).map(|_| mistake.at(pair.line)))
    });
    Ok(Report {
        pairs: pairs.len(),
        accuracy: None,
        calibration: Vec::new(),
        curve: Curve::through(points, untouched(1.0)),
        at_default: Some(at_default),
        misses: tally(misses),
        rows_per_second: per_second(outcomes.iter().map(|row| row.time)),
    })
}

fn judge(
    pair: &Pair,
    thresholds: &[f64],
    fix: impl Fn(Option<f64>) -> Result<Vec<Edit>, EvalError>,
) -> Result<Outcome, EvalError> {
    let written = &pair.wrong;
    let units = align(written, &pair.right).ok_or(EvalError::TooLongToAlign { line: pair.line })?;
    let mut steps = Vec::new();
    let mut ahead = thresholds;
    while let [threshold, higher @ ..] = ahead {
        let edits = fix(Some(*threshold))?;
        let Some(weakest) = edits.iter().map(|edit| edit.confidence).reduce(f64::min) else {
            break;
        };
        // Only at 0 is more than confidence disregarded, so that run stands for no other.
        let repeats = higher.partition_point(|&next| *threshold > 0.0 && next <= weakest);
        steps.push((Effect::of(&changes(written, &units, &edits)), 1 + repeats));
        ahead = &higher[repeats..];
    }
    let (edits, time) = timed(|| fix(None));
    let by_default = changes(written, &units, &edits?);
    Ok(Outcome {
        right_tokens: tokens(&units, false),
        wrong_tokens: tokens(&units, true),
        at_default: Effect::of(&by_default),
        steps,
        mistakes: mistakes(written, &units, &by_default),
        time,
    })
}

fn tokens(units: &[Unit], wrong: bool) -> usize {
    let chosen = units.iter().filter(|unit| unit.is_wrong == wrong);
    chosen.map(|unit| unit.tokens).sum()
}

/// What `edits` make of the units that they touch. A change of case alone is none.
fn changes<'a>(written: &str, units: &'a [Unit], edits: &[Edit]) -> Vec<Change<'a>> {
    let first = |edit: &Edit| units.partition_point(|unit| unit.span.end <= edit.span.start);
    let end = |edit: &Edit| units.partition_point(|unit| unit.span.start < edit.span.end);
    let change = |edits: &[Edit]| {
        let units = units.get(first(edits.first()?)..end(edits.last()?))?;
        let span = units.first()?.span.start..units.last()?.span.end;
        let (mut result, mut copied) = (String::new(), span.start);
        for edit in edits {
            result.extend([
                &written[copied..edit.span.start.max(copied)],
                &edit.replacement,
            ]);
            copied = edit.span.end.min(span.end);
        }
        result += &written[copied..span.end];
        let meant: Vec<&str> = units.iter().map(|unit| unit.meant.as_str()).collect();
        (!is_same(&result, &written[span])).then(|| Change {
            units,
            is_right: is_same(&result, &meant.join(" ")),
            confidence: edits.iter().map(|edit| edit.confidence).fold(1.0, f64::min),
            result,
        })
    };
    let in_one_unit = edits.chunk_by(|a, b| first(b) < end(a));
    in_one_unit.filter_map(change).collect()
}

fn mistakes(written: &str, units: &[Unit], changes: &[Change]) -> Vec<Mistake> {
    let mut changed = (changes.iter())
        .flat_map(|change| change.units.iter().map(move |unit| (unit, change)))
        .peekable();
    let mistake = |unit: &Unit| {
        let change = changed.next_if(|(next, _)| next.span == unit.span);
        let change = change.map(|(_, change)| change);
        let kind = match (unit.is_wrong, change.map(|change| change.is_right)) {
            (false, None) | (_, Some(true)) => return None,
            (false, Some(false)) => MissKind::Broken,
            (true, Some(false)) => MissKind::Miscorrected,
            (true, None) => MissKind::LeftWrong,
        };
        Some(Mistake {
            kind,
            tokens: unit.tokens,
            strings: [written[unit.span.clone()].to_owned(), unit.meant.clone()],
            change: change.map(|change| (change.result.clone(), change.confidence)),
        })
    };
    units.iter().filter_map(mistake).collect()
}

impl Effect {
    fn of(changes: &[Change]) -> Self {
        let mut effect = Self::default();
        for change in changes {
            if change.is_right {
                effect.fixed += tokens(change.units, true);
            } else {
                effect.miscorrected += tokens(change.units, true);
                effect.broken += tokens(change.units, false);
            }
        }
        effect
    }

    fn add_to(self, point: &mut Point) {
        point.true_positives += self.fixed;
        point.false_negatives -= self.fixed;
        point.false_positives += self.miscorrected + self.broken;
        point.true_negatives -= self.broken;
        point.false_alarms += self.broken;
    }
}

impl Mistake {
    fn at(&self, line: usize) -> Miss<'_> {
        Miss {
            kind: self.kind,
            line,
            strings: self.strings.each_ref().map(String::as_str),
            suggestion: self.change.as_ref().map(|(result, _)| result.as_str()),
            score: self.change.as_ref().map(|&(_, confidence)| confidence),
        }
    }
}
