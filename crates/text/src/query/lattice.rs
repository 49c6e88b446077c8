//! Weighs every way through a query: the Viterbi and forward-backward algorithms, as in Rabiner's
//! tutorial on hidden Markov models (1989). All weights are logarithms.

use super::readings::Reading;

pub struct Weighed {
    /// The readings of the best way, in order.
    pub best: Vec<usize>,
    /// For each reading, the share of all ways' weight that goes through it.
    pub probabilities: Vec<f64>,
}

/// What is known of the ways through one reading.
#[derive(Clone, Copy)]
struct Ways {
    /// The weight of all that end with it.
    forward: f32,
    /// The weight of all that go on from it.
    backward: f32,
    /// The weight of the best that ends with it, and the reading before it there.
    best: (f32, Option<usize>),
}

const NEVER: f32 = f32::NEG_INFINITY;

/// The readings come in the order of their first tokens, and each token has one of its own.
/// `link` weighs one reading straight after another.
pub fn weigh<'a>(
    readings: &[Reading<'a>],
    link: impl Fn(&Reading<'a>, &Reading<'a>) -> f32,
) -> Weighed {
    let end = readings.last().map_or(0, |last| last.tokens.start + 1);
    let at_the_ends = |reading: &Reading<'_>| {
        let first = if reading.tokens.start == 0 {
            reading.weight
        } else {
            NEVER
        };
        let backward = if reading.tokens.end == end {
            0.0
        } else {
            NEVER
        };
        Ways {
            forward: first,
            backward,
            best: (first, None),
        }
    };
    let mut ways: Vec<Ways> = readings.iter().map(at_the_ends).collect();
    let mut steps = Vec::with_capacity(2 * readings.len());
    for (from, before) in readings.iter().enumerate() {
        let next = readings.partition_point(|after| after.tokens.start < before.tokens.end);
        let followers = readings[next..]
            .iter()
            .take_while(|after| after.tokens.start == before.tokens.end);
        for (to, after) in (next..).zip(followers) {
            let step = link(before, after) + after.weight;
            ways[to].forward = add(ways[to].forward, ways[from].forward + step);
            if ways[from].best.0 + step > ways[to].best.0 {
                ways[to].best = (ways[from].best.0 + step, Some(from));
            }
            steps.push((from, to, step));
        }
    }
    for &(from, to, step) in steps.iter().rev() {
        ways[from].backward = add(ways[from].backward, step + ways[to].backward);
    }

    let lasts = (0..readings.len()).filter(|&at| readings[at].tokens.end == end);
    let total = lasts.clone().map(|at| ways[at].forward).fold(NEVER, add);
    let last = lasts
        .rev()
        .max_by(|&a, &b| ways[a].best.0.total_cmp(&ways[b].best.0));
    let mut best: Vec<usize> = std::iter::successors(last, |&at| ways[at].best.1).collect();
    best.reverse();
    let share = |ways: &Ways| f64::from((ways.forward + ways.backward - total).min(0.0).exp());
    Weighed {
        best,
        probabilities: ways.iter().map(share).collect(),
    }
}

/// The logarithm of a sum, from those of its terms.
fn add(a: f32, b: f32) -> f32 {
    let (less, more) = (a.min(b), a.max(b));
    if less == NEVER {
        more
    } else {
        more + (less - more).exp().ln_1p()
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn link(before: &Reading<'_>, after: &Reading<'_>) -> f32 {
        (before.weight * after.weight).sin()
    }

    fn weight(readings: &[Reading<'_>], way: &[usize]) -> f64 {
        let links = way
            .windows(2)
            .map(|pair| link(&readings[pair[0]], &readings[pair[1]]));
        f64::from(
            way.iter()
                .map(|&at| readings[at].weight)
                .chain(links)
                .sum::<f32>(),
        )
        .exp()
    }

    fn every_way(readings: &[Reading<'_>], start: usize) -> Vec<Vec<usize>> {
        let firsts = (0..readings.len()).filter(|&at| readings[at].tokens.start == start);
        let ways: Vec<_> = firsts
            .flat_map(|at| {
                let rests = every_way(readings, readings[at].tokens.end).into_iter();
                rests.map(move |rest| [vec![at], rest].concat())
            })
            .collect();
        if ways.is_empty() {
            vec![Vec::new()]
        } else {
            ways
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn it_agrees_with_listing_every_way(tokens in vec(vec((-5f32..5.0, any::<bool>()), 1..4), 0..5)) {
            let mut readings = Vec::new();
            for (at, choices) in tokens.iter().enumerate() {
                for (place, &(weight, joins)) in choices.iter().enumerate() {
                    let end = at + 1 + usize::from(joins && place > 0 && at + 1 < tokens.len());
                    readings.push(Reading { tokens: at..end, weight, first: None, last: None, change: None });
                }
            }
            let weighed = weigh(&readings, link);
            let ways = every_way(&readings, 0);
            let weights = ways.iter().map(|way| weight(&readings, way));
            let (total, most) = (weights.clone().sum::<f64>(), weights.fold(0.0, f64::max));
            prop_assert!(ways.contains(&weighed.best));
            prop_assert!(weight(&readings, &weighed.best) > 0.999 * most);
            for (at, probability) in weighed.probabilities.iter().enumerate() {
                let through = ways.iter().filter(|way| way.contains(&at));
                let share = through.map(|way| weight(&readings, way)).sum::<f64>() / total;
                prop_assert!((probability - share).abs() < 1e-3);
            }
        }
    }
}
