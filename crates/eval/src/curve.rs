//! Precision, recall and F-measure at every threshold.
//!
//! The counts change only at a score that some row has, so one sweep down the sorted scores visits
//! every distinct outcome. Rows with equal scores are accepted together.

use crate::Share;

/// What a threshold decides about one row.
#[derive(Clone, Copy, Debug)]
pub struct Decision {
    /// The row is accepted when this reaches the threshold; with none, it never is.
    pub score: Option<f64>,
    /// There is something to find: the row is a match, or a misspelling.
    pub is_positive: bool,
    /// Accepting it would be right. A misspelling with a wrong suggestion is positive, but this is
    /// false: accepted, it is a false positive and remains a false negative.
    pub is_right: bool,
}

/// The counts at one threshold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    /// Scores at or above this are accepted.
    pub threshold: f64,
    /// Accepted rightly.
    pub true_positives: usize,
    /// Accepted wrongly.
    pub false_positives: usize,
    /// Negatives that are not accepted.
    pub true_negatives: usize,
    /// Positives that are not accepted rightly.
    pub false_negatives: usize,
    /// Negatives that are accepted, which are among the false positives.
    pub false_alarms: usize,
}

impl Point {
    /// Of those accepted, the right ones.
    pub fn precision(&self) -> Share {
        Share {
            part: self.true_positives,
            whole: self.true_positives + self.false_positives,
        }
    }

    /// Of the positives, those that are found.
    pub fn recall(&self) -> Share {
        Share {
            part: self.true_positives,
            whole: self.true_positives + self.false_negatives,
        }
    }

    /// Of the negatives, those that are accepted.
    pub fn false_alarm_rate(&self) -> Share {
        Share {
            part: self.false_alarms,
            whole: self.false_alarms + self.true_negatives,
        }
    }

    /// The harmonic mean of precision and recall. It is one division, so equal fractions give equal
    /// values.
    pub fn f_measure(&self) -> f64 {
        let wholes = self.precision().whole + self.recall().whole;
        (2 * self.true_positives) as f64 / wholes.max(1) as f64
    }
}

/// A point for each distinct score.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    /// By rising threshold. Where no row has a score, `none_accepted` alone.
    points: Vec<Point>,
    none_accepted: Point,
}

impl Curve {
    pub(crate) fn new(decisions: impl Iterator<Item = Decision>) -> Self {
        let mut point = Point {
            threshold: 1.0,
            true_positives: 0,
            false_positives: 0,
            true_negatives: 0,
            false_negatives: 0,
            false_alarms: 0,
        };
        let mut scored = Vec::new();
        for row in decisions {
            point.false_negatives += usize::from(row.is_positive);
            point.true_negatives += usize::from(!row.is_positive);
            scored.extend(
                row.score
                    .map(|score| (score, row.is_positive, row.is_right)),
            );
        }
        scored.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));

        let none_accepted = point;
        let mut points = Vec::new();
        for tied in scored.chunk_by(|a, b| a.0 == b.0) {
            for &(score, is_positive, is_right) in tied {
                point.threshold = score;
                point.true_positives += usize::from(is_right);
                point.false_negatives -= usize::from(is_right);
                point.false_positives += usize::from(!is_right);
                point.true_negatives -= usize::from(!is_positive);
                point.false_alarms += usize::from(!is_positive);
            }
            points.push(point);
        }
        if points.is_empty() {
            points.push(none_accepted);
        }
        points.reverse();
        Self {
            points,
            none_accepted,
        }
    }

    /// A curve of `points` that were measured one by one. There are some, by rising threshold.
    pub(crate) fn through(points: Vec<Point>, none_accepted: Point) -> Self {
        Self {
            points,
            none_accepted,
        }
    }

    /// The point with the best F-measure and, of equals, the highest threshold.
    pub fn best(&self) -> Point {
        self.points[self.best_place()]
    }

    fn best_place(&self) -> usize {
        let f_measure = |&at: &usize| self.points[at].f_measure();
        (0..self.points.len())
            .max_by(|a, b| f_measure(a).total_cmp(&f_measure(b)))
            .unwrap_or(0)
    }

    /// The counts at any threshold.
    pub fn at(&self, threshold: f64) -> Point {
        let below = self.points.partition_point(|p| p.threshold < threshold);
        Point {
            threshold,
            ..*self.points.get(below).unwrap_or(&self.none_accepted)
        }
    }

    /// At most `most` points, which is 3 or more, by rising threshold: the best, both ends, and
    /// others at even steps.
    pub fn thinned(&self, most: usize) -> Vec<Point> {
        if self.points.len() <= most {
            return self.points.clone();
        }
        let (last, steps) = (self.points.len() - 1, most - 2);
        let mut places: Vec<_> = (0..=steps).map(|step| step * last / steps).collect();
        places.push(self.best_place());
        places.sort_unstable();
        places.dedup();
        places.into_iter().map(|at| self.points[at]).collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn counted(rows: &[Decision], threshold: f64) -> Point {
        let count = |is: fn(&Decision, bool) -> bool| {
            let fits = |row: &&Decision| is(row, row.score >= Some(threshold));
            rows.iter().filter(fits).count()
        };
        Point {
            threshold,
            true_positives: count(|row, accepted| accepted && row.is_right),
            false_positives: count(|row, accepted| accepted && !row.is_right),
            true_negatives: count(|row, accepted| !accepted && !row.is_positive),
            false_alarms: count(|row, accepted| accepted && !row.is_positive),
            false_negatives: count(|row, accepted| row.is_positive && !(accepted && row.is_right)),
        }
    }

    fn decision() -> impl Strategy<Value = Decision> {
        (prop::option::of(0..=20), 0..3).prop_map(|(score, kind)| Decision {
            score: score.map(|score| f64::from(score) / 20.0),
            is_positive: kind > 0,
            is_right: kind > 1,
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn the_sweep_agrees_with_counting(rows in prop::collection::vec(decision(), 0..40)) {
            let curve = Curve::new(rows.iter().copied());
            let best = curve.best();
            for threshold in (0..=40).map(|step| f64::from(step) / 40.0) {
                let point = counted(&rows, threshold);
                prop_assert_eq!(curve.at(threshold), point);
                prop_assert!(point.f_measure() <= best.f_measure());
            }
            let thinned = curve.thinned(5);
            prop_assert!(thinned.len() <= 5 && thinned.contains(&best));
            for point in thinned {
                prop_assert_eq!(point, counted(&rows, point.threshold));
            }
        }
    }
}
