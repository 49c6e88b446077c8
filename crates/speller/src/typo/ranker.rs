//! Scores one word's candidates, round by round, and turns the scores into confidences.

use super::features::Typed;
use super::gather::{Choice, Source, respelled, shortlist, splits};
use super::model::Model;
use super::network::softmax;
use super::plan::rounds;
use crate::Settings;
use crate::hit::{Hit, Ranked};
use crate::layers::Layers;

// These are differences of log scores.
/// How much likelier a word that is right as it stands is than its best rival.
const KNOWN_LEAD: f32 = 5.0;
/// A word one edit away is more convincing than its score says, against words much farther.
const NEAR_LEAD: f32 = 2.0;
/// What a mistake costs that a Hunspell dictionary lists as typical.
const TYPICAL_MISTAKE: f32 = 1.5;
/// A word that is this far behind at a glance is scored only to fill the list.
const GLANCE_MARGIN: f32 = 5.0;

/// The share of confidence that is left after a part is kept for words that were never scored.
const SCORED_SHARE: f32 = 0.99;

/// Any limit up to this does the same work, so that it does not change a confidence.
const USUAL_LIMIT: usize = 5;

struct Ranker<'a, 'm> {
    model: &'m Model,
    typed: Typed<'a>,
    /// The score of "none of these".
    none: f32,
    best_glance: f32,
    scored: Vec<(f32, Choice<'a>)>,
}

/// The best choices for the normalised `word`, whose key is `key`, best first.
/// The `unlisted` words compete with those that the searches find.
pub fn rank<'a>(
    layers: &'a Layers,
    word: &str,
    key: &'a str,
    known: bool,
    unlisted: &[Hit<'a>],
    settings: &Settings,
) -> Vec<Ranked<'a>> {
    let model = layers.base().model();
    let typed = Typed::new(word, key);
    let none = model.ranking.score(&typed.none());
    let mut ranker = Ranker {
        model,
        typed,
        none,
        best_glance: f32::MIN,
        scored: Vec::with_capacity(32),
    };
    let wanted = settings.limit.max(USUAL_LIMIT);
    if settings.max_distance != Some(0) {
        splits(layers, key).for_each(|pair| ranker.add(pair));
    }
    for hit in respelled(layers, key, settings.edits()) {
        if (settings.max_distance).is_none_or(|most| hit.candidate.edits() <= most.into()) {
            ranker.add_respelled(word, hit);
        }
    }
    unlisted
        .iter()
        .for_each(|&hit| ranker.add(Choice::word(hit)));
    for round in rounds(key, settings.max_distance) {
        if ranker.lead() <= round.convincing_lead {
            let mut hits = round.source.hits(layers, &ranker.typed, settings.edits());
            if matches!(round.source, Source::Sound { .. }) {
                hits.retain(|hit| resembles(key, hit) && !ranker.has(&Choice::word(*hit)));
            }
            ranker.add_best(&hits, round.scored + wanted - USUAL_LIMIT, wanted);
        }
    }
    ranker.finish(known, settings.limit)
}

/// Whether a sound-alike keeps a quarter of its letters or more: `zzzzzz` is not `so`.
fn resembles(key: &str, hit: &Hit<'_>) -> bool {
    let longer = key
        .chars()
        .count()
        .max(hit.candidate.text().chars().count());
    4 * hit.candidate.edits() as usize <= 3 * longer
}

impl<'a> Ranker<'a, '_> {
    fn add_best(&mut self, hits: &[Hit<'a>], most: usize, wanted: usize) {
        for (place, (glance, hit)) in shortlist(hits, &self.typed, &self.model.shortlist, most)
            .into_iter()
            .enumerate()
        {
            if hit.candidate.edits() > 0 {
                self.best_glance = self.best_glance.max(glance);
            }
            if place > 0 && glance < self.best_glance - GLANCE_MARGIN && self.scored.len() >= wanted
            {
                break;
            }
            self.add(Choice::word(hit));
        }
    }

    fn has(&self, choice: &Choice<'a>) -> bool {
        self.scored.iter().any(|(_, other)| other.is_same(choice))
    }

    /// Scores a choice, unless another source or layer gave it before.
    fn add(&mut self, choice: Choice<'a>) {
        if !self.has(&choice) {
            self.scored
                .push((self.model.score(&mut self.typed, &choice), choice));
        }
    }

    /// Scores an entry as if it had been typed, but for one typical mistake, if that is likelier.
    fn add_respelled(&mut self, word: &str, hit: Hit<'a>) {
        let choice = Choice::word(hit);
        if !self.has(&choice) {
            let as_meant = self
                .model
                .score(&mut Typed::new(word, hit.candidate.text()), &choice);
            let as_typed = self.model.score(&mut self.typed, &choice);
            self.scored
                .push((as_typed.max(as_meant - TYPICAL_MISTAKE), choice));
        }
    }

    /// How far the best choice is ahead of "none of these": the least number, if there is none.
    fn lead(&self) -> f32 {
        let Some((score, best)) = self.scored.iter().max_by(|a, b| a.0.total_cmp(&b.0)) else {
            return f32::MIN;
        };
        score - self.none
            + if best.hit.candidate.edits() < 2 {
                NEAR_LEAD
            } else {
                0.0
            }
    }

    fn finish(mut self, known: bool, limit: usize) -> Vec<Ranked<'a>> {
        // Many a slip is some compound but for its case.
        let is_same_key = |choice: &Choice<'_>| {
            choice.hit.candidate.edits() == 0 && (known || choice.hit.compound.is_none())
        };
        let sure = self
            .scored
            .iter()
            .fold(self.none, |best, (score, _)| best.max(*score))
            + KNOWN_LEAD;
        for (score, _) in self
            .scored
            .iter_mut()
            .filter(|(_, choice)| known && is_same_key(choice))
        {
            *score = sure;
        }
        // Stable, and the order so far is the same on every run.
        self.scored.sort_by(|a, b| {
            is_same_key(&b.1)
                .cmp(&is_same_key(&a.1))
                .then(b.0.total_cmp(&a.0))
        });
        let mut shares: Vec<f32> = self
            .scored
            .iter()
            .map(|&(score, _)| score)
            .chain([self.none])
            .collect();
        softmax(&mut shares);
        shares.iter_mut().for_each(|share| *share *= SCORED_SHARE);
        let ranked = self
            .scored
            .iter()
            .zip(shares)
            .map(|((_, choice), share)| Ranked {
                hit: choice.hit,
                second: choice.second,
                score: if is_same_key(choice) {
                    1.0
                } else {
                    share.into()
                },
                confidence: share.into(),
            });
        ranked.take(limit).collect()
    }
}
