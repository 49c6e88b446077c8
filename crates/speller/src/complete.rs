//! Completes what has been typed so far.
//!
//! The index gives the nodes of the FST that the prefix leads to, each a range of ids, and `peaks`
//! takes keys from them best first. Only if they run out before the limit is that done again with
//! one more edit.

use std::cmp::Ordering;

use crate::MAX_DISTANCE;
use crate::confidence::rough_weight;
use crate::fold::{checked, normalize};
use crate::hit::{Hit, Ranked};
use crate::layers::Layer;
use crate::speller::{CorrectError, Speller, Suggestion, match_apostrophes};

impl Speller {
    /// The commonest entries that start with `prefix`, and then those that do but for typos: by
    /// fewest edits, then frequency, then spelling. The metric has no part in it.
    ///
    /// A space at the end counts, so `ice ` gives `ice cream` before `iceberg`. With no
    /// `max_distance`, one edit is allowed from three characters on, and two from six.
    ///
    /// A suggestion's `distance` is the edits to the nearest start of the entry, and its `score` is
    /// 1 less those edits for each character of the prefix. Its `confidence` is its share of the
    /// frequency of the suggestions returned, with each edit dividing a frequency by 100.
    pub fn complete(&self, prefix: &str) -> Result<Vec<Suggestion>, CorrectError> {
        let mut typed = checked(prefix)?;
        if normalize(prefix).ends_with(' ') && !typed.ends_with(' ') {
            typed.to_mut().push(' ');
        }
        let key = self.layers.fold(&typed);
        let length = key.chars().count();
        let bound = (self.settings.max_distance).unwrap_or_else(|| usual_bound(length));
        let mut hits: Vec<_> = (self.layers.iter())
            .flat_map(|layer| self.best_completions(layer, &key, bound.min(MAX_DISTANCE)))
            .collect();
        hits.sort_by(best_first);
        let ranked: Vec<_> = hits.into_iter().map(|hit| weigh(hit, length)).collect();
        let mut suggestions = self.spell(&ranked, &typed);
        let total: f64 = suggestions.iter().map(|each| each.confidence).sum();
        for suggestion in &mut suggestions {
            suggestion.confidence /= total.max(f64::MIN_POSITIVE);
        }
        match_apostrophes(&mut suggestions, prefix);
        Ok(suggestions)
    }

    /// One layer's best, up to the limit.
    fn best_completions<'a>(&self, layer: &'a Layer, key: &str, bound: u8) -> Vec<Hit<'a>> {
        let mut hits: Vec<Hit<'a>> = Vec::new();
        for edits in 0..=bound {
            let nearer = hits.len();
            let ranges = (layer.index()).starting_near(key, edits, self.settings.edits());
            for id in layer.commonest(ranges) {
                if hits[..nearer].iter().all(|hit| hit.id != id) {
                    hits.extend(self.layers.hit(layer, id, edits.into()));
                }
                if hits.len() >= self.settings.limit {
                    return hits;
                }
            }
        }
        hits
    }
}

/// The edits allowed in a prefix of `length` characters. More would match almost anything.
fn usual_bound(length: usize) -> u8 {
    match length {
        0..=2 => 0,
        3..=5 => 1,
        _ => 2,
    }
}

fn best_first(a: &Hit<'_>, b: &Hit<'_>) -> Ordering {
    let (a, b) = (&a.candidate, &b.candidate);
    (a.edits().cmp(&b.edits()))
        .then(b.log_frequency().total_cmp(&a.log_frequency()))
        .then_with(|| a.text().cmp(b.text()))
}

/// The confidence is a weight, yet to be divided by the total.
fn weigh(hit: Hit<'_>, prefix_length: usize) -> Ranked<'_> {
    Ranked {
        hit,
        second: None,
        score: 1.0 - f64::from(hit.candidate.edits()) / prefix_length as f64,
        confidence: rough_weight(&hit.candidate),
    }
}
