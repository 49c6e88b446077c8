//! The entries that a word which is itself an entry may be a slip for.
//!
//! This is the noisy channel of Mays, Damerau and Mercer (1991), with learned rewrite costs in place
//! of their one error rate. The caller knows the context, and aligning two words costs more than
//! asking it, so only the words that it favours are aligned.

use spelld_index::Reach;

use crate::case::Case;
use crate::hit::Hit;
use crate::language::Casing;
use crate::typo::{Source, Typed};
use crate::{Speller, Suggestion, Word};

/// How far frequencies and rewrite costs are trusted. A logistic fit on slips put into prose gave
/// 0.8 and 0.9, and queries did no better with any other.
const TRUST: f32 = 0.8;
/// The least that a slip costs, in nats. Skipping more words unaligned lost real slips in queries.
const LEAST_COST: f32 = 2.5;
/// A slip is not for a word of a lower log frequency. Rarer ones added only false alarms to queries.
const RAREST: f32 = -11.5;
/// Nor for one that is this much rarer than the typed word, by the same trial.
const RARER_BY: f32 = 1.0;

/// Where slips are looked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Likeness {
    /// One edit away.
    Spelling,
    /// That, or two edits away and alike in sound (`there`, `their`), which takes longer.
    SpellingOrSound,
}

/// An entry that may have been meant.
#[derive(Clone, Copy)]
pub struct Slip<'a> {
    /// The entry.
    pub word: Word<'a>,
    /// The log odds of it against the typed word, from their frequencies and spellings alone.
    pub log_odds: f32,
    /// What the context adds to those.
    pub support: f32,
    hit: Hit<'a>,
    casing: Casing,
}

impl Slip<'_> {
    /// It as a suggestion, in the case of `typed`.
    pub fn suggestion(&self, typed: &str, confidence: f64) -> Suggestion {
        let plainest = self
            .hit
            .spellings()
            .min_by_key(|spelling| Case::of(spelling.text));
        Suggestion {
            word: plainest.map_or_else(
                || self.word.key.to_owned(),
                |it| it.restyled(typed, Case::of(typed), self.casing),
            ),
            distance: self.hit.candidate.edits(),
            score: confidence,
            confidence,
        }
    }
}

impl Speller {
    /// The entries like `typed` whose log odds are at least `least` once their `support` from the
    /// context is added, in no set order.
    pub fn slips<'a>(
        &'a self,
        typed: Word<'_>,
        likeness: Likeness,
        least: f32,
        support: impl Fn(Word<'a>) -> f32,
    ) -> Vec<Slip<'a>> {
        let (bound, edits) = (
            self.settings.max_distance.unwrap_or(2),
            self.settings.edits(),
        );
        let mut hits = self
            .layers
            .search(typed.key, Reach::within(bound.min(1), edits));
        let (mut prepared, prepare) = (None, || Typed::new(typed.key, typed.key));
        if likeness == Likeness::SpellingOrSound && bound >= 2 {
            let same_sound = Source::Sound { edits: 0, past: 1 };
            let alike = same_sound.hits(&self.layers, prepared.insert(prepare()), edits);
            hits.extend(alike.into_iter().filter(|hit| hit.candidate.edits() == 2));
        }
        let rarest = RAREST.max(typed.log_frequency - RARER_BY);
        hits.retain(|hit| hit.candidate.edits() > 0 && hit.candidate.log_frequency() >= rarest);

        let rewrites = &self.dictionary().model().rewrites;
        let slip = |hit: Hit<'a>| {
            let word = Word::of(&hit);
            let support = support(word);
            let odds_at = |cost: f32| TRUST * (word.log_frequency - typed.log_frequency - cost);
            if odds_at(LEAST_COST) + support < least {
                return None;
            }
            let (_, [.., cost]) = prepared
                .get_or_insert_with(prepare)
                .costs(word.key, rewrites);
            let log_odds = odds_at(cost.max(LEAST_COST));
            (log_odds + support >= least).then_some(Slip {
                word,
                log_odds,
                support,
                hit,
                casing: self.layers.casing(),
            })
        };
        hits.into_iter().filter_map(slip).collect()
    }
}
