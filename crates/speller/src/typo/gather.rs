//! Where the `typo` metric's candidates come from, and the shortlist that each source gets.

use std::borrow::Cow;

use spelld_index::{Edits, Reach};
use spelld_metrics::{Levenshtein, Osa};
use spelld_plugin::{Batch, Candidate, Metric, Score};

use super::features::Typed;
use super::model::Shortlist;
use super::sound;
use crate::fold::key_of;
use crate::hit::Hit;
use crate::layers::Layers;
use crate::lexicon::Word;

/// How many of the commonest keys stand for a skeleton that is not quite the typed word's.
const KEYS_PER_NEAR_SOUND: usize = 3;
/// Two words that are together rarer than this are not worth scoring.
const RAREST_PAIR: f32 = -24.0;
/// Guessed counts make `not` and `of` far too rare, so there two words have the log frequency of the
/// rarer, plus this. With more, German and Russian slips lost first place to splits.
const GUESSED_PAIR: f32 = -3.5;

/// A word, or two words that lack the space between them.
#[derive(Clone, Copy)]
pub struct Choice<'a> {
    pub hit: Hit<'a>,
    pub second: Option<Hit<'a>>,
    /// Of the two words for each other.
    pub affinity: f32,
}

impl<'a> Choice<'a> {
    pub fn word(hit: Hit<'a>) -> Self {
        Self {
            hit,
            second: None,
            affinity: 0.0,
        }
    }

    pub fn key(&self) -> Cow<'a, str> {
        match self.second {
            None => self.hit.candidate.text().into(),
            Some(second) => [self.hit.candidate.text(), second.candidate.text()]
                .join(" ")
                .into(),
        }
    }

    pub fn is_same(&self, other: &Self) -> bool {
        // Two splits of one word differ in their first part. A split may also be a listed phrase.
        if self.second.is_some() == other.second.is_some() {
            self.hit.has_key_of(&other.hit)
        } else {
            let is_phrase = |choice: &Self| choice.hit.candidate.text().contains(' ');
            (is_phrase(self) || is_phrase(other)) && self.key() == other.key()
        }
    }

    pub fn log_frequency(&self) -> f32 {
        let second = self
            .second
            .map_or(0.0, |second| second.candidate.log_frequency());
        self.hit.candidate.log_frequency() + second + self.affinity
    }
}

/// A way to find words.
#[derive(Clone, Copy)]
pub enum Source {
    /// Those within a bound.
    Within(u8),
    /// Those exactly this many edits away that start as the typed word does.
    Far(u8),
    /// Those whose skeleton is exactly this many edits away, and which are themselves past a bound.
    Sound { edits: u8, past: u8 },
}

impl Source {
    pub fn hits<'a>(self, layers: &'a Layers, typed: &Typed<'_>, edits: Edits) -> Vec<Hit<'a>> {
        match self {
            Self::Within(bound) => layers.search(typed.key, Reach::within(bound, edits)),
            Self::Far(bound) => {
                let mut hits = layers.search(
                    typed.key,
                    Reach {
                        bound,
                        edits,
                        same_initial: true,
                    },
                );
                hits.retain(|hit| hit.candidate.edits() == u32::from(bound));
                hits
            }
            Self::Sound {
                edits: sound_edits,
                past,
            } => {
                let mut hits = sound_alikes(layers, typed, sound_edits);
                count_edits(&mut hits, typed.key, edits);
                hits.retain(|hit| hit.candidate.edits() > u32::from(past));
                hits
            }
        }
    }
}

fn sound_alikes<'a>(layers: &'a Layers, typed: &Typed<'_>, edits: u8) -> Vec<Hit<'a>> {
    let mut hits = Vec::new();
    let each = if edits == 0 {
        usize::MAX
    } else {
        KEYS_PER_NEAR_SOUND
    };
    // A word with next to no sound, such as a number, is like nothing.
    if typed.sound.skeleton.len() <= usize::from(edits) {
        return hits;
    }
    for layer in layers.iter() {
        let ids = layer
            .sounds()
            .alikes(sound::text(&typed.sound.skeleton), edits, each);
        layer.fetch(ids.iter().copied());
        hits.reserve(ids.len());
        hits.extend(ids.into_iter().filter_map(|id| layers.hit(layer, id, 0)));
    }
    hits
}

fn count_edits(hits: &mut [Hit<'_>], key: &str, edits: Edits) {
    let candidates: Vec<Candidate<'_>> = hits.iter().map(|hit| hit.candidate).collect();
    let (batch, mut scores) = (
        Batch::new(key, &candidates),
        vec![Score::default(); hits.len()],
    );
    let scored = match edits {
        Edits::WithSwaps => Osa::default().score(&batch, &mut scores),
        Edits::Levenshtein => Levenshtein::default().score(&batch, &mut scores),
    };
    scored.expect("edit metrics refuse no word");
    for (hit, score) in hits.iter_mut().zip(scores) {
        hit.set_edits(score.distance as u32);
    }
}

/// The `most` best of `hits` at a glance, best first, with those scores. A match but for case is
/// always among them.
pub fn shortlist<'a>(
    hits: &[Hit<'a>],
    typed: &Typed<'_>,
    weights: &Shortlist,
    most: usize,
) -> Vec<(f32, Hit<'a>)> {
    let glance = |hit: &Hit<'_>| weights.score(&typed.glance(&hit.candidate));
    let mut scored: Vec<(f32, u32)> = (0..)
        .zip(hits)
        .map(|(at, hit)| {
            (
                if hit.candidate.edits() == 0 {
                    0.0
                } else {
                    glance(hit)
                },
                at,
            )
        })
        .collect();
    let text = |at: u32| hits[at as usize].candidate.text();
    let better =
        |a: &(f32, u32), b: &(f32, u32)| b.0.total_cmp(&a.0).then_with(|| text(a.1).cmp(text(b.1)));
    if scored.len() > most {
        scored.select_nth_unstable_by(most, better);
        scored.truncate(most);
    }
    scored.sort_unstable_by(better);
    scored
        .into_iter()
        .map(|(score, at)| (score, hits[at as usize]))
        .collect()
}

/// The entries that `key` becomes when a mistake is undone that a Hunspell dictionary lists as
/// typical, such as `oe` for `œ`.
pub fn respelled<'a>(layers: &'a Layers, key: &str, edits: Edits) -> Vec<Hit<'a>> {
    let mut hits = Vec::new();
    for (_, compounds) in layers.compounds() {
        let respellings = compounds.rules().respellings(key);
        hits.extend(respellings.filter_map(|word| layers.find(&key_of(&word, layers.casing()))));
    }
    hits.retain(|hit| hit.candidate.text() != key);
    if !hits.is_empty() {
        count_edits(&mut hits, key, edits);
    }
    hits
}

/// The ways to read `key` as two words.
pub fn splits<'a>(layers: &'a Layers, key: &'a str) -> impl Iterator<Item = Choice<'a>> {
    let firsts = layers.iter().flat_map(move |layer| {
        layer
            .index()
            .prefixes(key)
            .map(move |(end, id)| (layer, end, id))
    });
    firsts.filter_map(move |(layer, end, id)| {
        let second = layers.find(&key[end..])?;
        let hit = layers.hit(layer, id, 1)?;
        let affinity = if layers.base().has_guessed_counts() {
            let commoner = (hit.candidate.log_frequency()).max(second.candidate.log_frequency());
            GUESSED_PAIR - commoner
        } else {
            layers.affinity(&key[..end], Word::of(&second))
        };
        Some(Choice {
            hit,
            second: Some(second),
            affinity,
        })
        .filter(|pair| pair.log_frequency() > RAREST_PAIR)
    })
}
