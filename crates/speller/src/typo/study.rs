//! Shows training what ranking sees, through the very same sources and features.

use std::sync::Arc;

use spelld_index::Edits;

use super::features::{FEATURES, GLANCE, Typed};
use super::gather::{Choice, shortlist, splits};
use super::model::Model;
use super::plan::rounds;
use crate::Dictionary;
use crate::fold::checked;
use crate::hit::Hit;
use crate::layers::Layers;

/// How many words of each source an example holds: more than ranking scores, for margin.
const GLANCED: usize = 150;
const SCORED: usize = 16;

/// The choices for one typed word.
#[derive(Clone)]
pub struct Example<const N: usize> {
    /// The features of each.
    pub choices: Vec<[f32; N]>,
    /// Which one was meant.
    pub answer: usize,
}

/// Makes examples from a dictionary's words.
pub struct Study(Layers);

impl Study {
    /// Its examples offer the words of `dictionary`.
    pub fn new(dictionary: Arc<Dictionary>) -> Self {
        Self(dictionary.into())
    }

    /// The shortlist's view of `word`, if the key `meant` is among its candidates.
    pub fn glances(&self, model: &Model, word: &str, meant: &str) -> Option<Example<GLANCE>> {
        let word = checked(word).ok()?;
        let key = self.0.fold(&word);
        let typed = Typed::new(&word, &key);
        let mut hits = self.shortlisted(model, &typed, GLANCED);
        hits.retain(|hit| hit.candidate.edits() > 0);
        let answer = hits.iter().position(|hit| hit.candidate.text() == meant)?;
        let choices = hits
            .iter()
            .map(|hit| typed.glance(&hit.candidate))
            .collect();
        Some(Example { choices, answer })
    }

    /// The ranking's view of `word`, unless it is known. With no `meant`, the word is taken to be
    /// right, and is hidden from the dictionary with its possessive.
    pub fn features(
        &self,
        model: &Model,
        word: &str,
        meant: Option<&str>,
    ) -> Option<Example<FEATURES>> {
        let word = checked(word).ok()?;
        let key = self.0.fold(&word);
        if meant.is_some() && self.0.knows(&word, &key) {
            return None;
        }
        let mut typed = Typed::new(&word, &key);
        let words = self
            .shortlisted(model, &typed, SCORED)
            .into_iter()
            .map(Choice::word);
        let is_hidden =
            |choice: &Choice<'_>| meant.is_none() && choice.key().trim_end_matches("'s") == key;
        let offered: Vec<_> = words
            .chain(splits(&self.0, &key))
            .filter(|choice| !is_hidden(choice))
            .collect();
        let answer = offered
            .iter()
            .position(|choice| Some(&*choice.key()) == meant);
        let mut choices: Vec<_> = offered
            .iter()
            .map(|choice| typed.features(choice, &model.rewrites))
            .collect();
        choices.push(typed.none());
        Some(Example {
            answer: answer.unwrap_or(offered.len()),
            choices,
        })
    }

    fn shortlisted(&self, model: &Model, typed: &Typed<'_>, most: usize) -> Vec<Hit<'_>> {
        let mut all = Vec::new();
        for round in rounds(typed.key, None) {
            if round.is_last_resort() && !all.is_empty() {
                continue;
            }
            let hits = round.source.hits(&self.0, typed, Edits::WithSwaps);
            all.extend(
                shortlist(&hits, typed, &model.shortlist, most)
                    .into_iter()
                    .map(|(_, hit)| hit),
            );
        }
        all.sort_by_key(|hit| hit.id);
        all.dedup_by_key(|hit| hit.id);
        all
    }
}
