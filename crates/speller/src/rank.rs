//! Ranking by a string metric: its own value, then frequency, then spelling.

use spelld_index::Reach;
use spelld_plugin::{Candidate, Order, Score, ScoreError, Scorer};

use crate::MAX_DISTANCE;
use crate::confidence::Levels;
use crate::hit::{Hit, Ranked};
use crate::layers::Layers;
use crate::speller::Settings;

/// The bound when a request sets none.
pub const USUAL_BOUND: u8 = 2;
/// Up to this many suggestions are often all one edit away, so that bound is worth trying first.
const FEW: usize = 2;

/// The best candidates for `key`, best first: enough to fill the limit, where there are as many.
/// The `unlisted` words compete with those that the search finds.
pub fn by_metric<'a>(
    layers: &'a Layers,
    scorer: &dyn Scorer,
    key: &str,
    unlisted: &[Hit<'a>],
    settings: &Settings,
) -> Result<Vec<Ranked<'a>>, ScoreError> {
    let wanted = settings.limit;
    let within = |bound| {
        let mut hits = layers.search(key, Reach::within(bound, settings.edits()));
        hits.extend((unlisted.iter()).filter(|hit| hit.candidate.edits() <= u32::from(bound)));
        best(scorer, key, &hits, wanted)
    };
    let mut bound = settings
        .max_distance
        .unwrap_or(USUAL_BOUND)
        .min(MAX_DISTANCE);

    if !settings.no_swaps && settings.limit <= FEW {
        for nearer in
            (1..bound).take_while(|&nearer| u32::from(nearer) <= scorer.ranks_by_edits_up_to())
        {
            let ranked = within(nearer)?;
            if ranked.len() == wanted {
                return Ok(ranked);
            }
        }
    }
    loop {
        let ranked = within(bound)?;
        if !ranked.is_empty() || settings.max_distance.is_some() || bound >= widest_bound(key) {
            return Ok(ranked);
        }
        bound += 1;
    }
}

/// Past edits to half of a word, what is found has little to do with it.
pub fn widest_bound(key: &str) -> u8 {
    key.chars().count().div_ceil(2).min(MAX_DISTANCE.into()) as u8
}

fn best<'a>(
    scorer: &dyn Scorer,
    key: &str,
    hits: &[Hit<'a>],
    wanted: usize,
) -> Result<Vec<Ranked<'a>>, ScoreError> {
    if hits.is_empty() {
        return Ok(Vec::new());
    }
    let candidates: Vec<Candidate<'_>> = hits.iter().map(|hit| hit.candidate).collect();
    let mut scores = vec![Score::default(); hits.len()];
    scorer.score(key, &candidates, &mut scores)?;

    let order = scorer.order();
    let mut places = Vec::with_capacity(hits.len());
    let comparable = (0..hits.len()).filter(|&at| scores[at].is_comparable());
    places.extend(comparable.map(|at| (place(order, &candidates[at], &scores[at]), at)));
    let better = |a: &(u128, usize), b: &(u128, usize)| {
        a.0.cmp(&b.0)
            .then_with(|| candidates[a.1].text().cmp(candidates[b.1].text()))
    };
    if places.len() > wanted {
        places.select_nth_unstable_by(wanted, better);
        places.truncate(wanted);
    }
    places.sort_unstable_by(better);
    let levels = Levels::of(key, &candidates);
    Ok(places
        .iter()
        .map(|&(_, at)| Ranked {
            hit: hits[at],
            second: None,
            score: scores[at].similarity,
            confidence: levels.confidence(&candidates[at]),
        })
        .collect())
}

/// Packs the order into one number, least first. The bits of non-negative floats sort as they do.
fn place(order: Order, candidate: &Candidate<'_>, score: &Score) -> u128 {
    let differs_beyond_case = candidate.edits() > 0;
    let value = match order {
        Order::ByDistance => score.distance.abs().to_bits(),
        Order::BySimilarity => !score.similarity.abs().to_bits(),
    };
    let rarity = candidate.log_frequency().abs().to_bits();
    u128::from(differs_beyond_case) << 96 | u128::from(value) << 32 | u128::from(rarity)
}
