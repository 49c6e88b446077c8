//! Finds the compounds near a misspelling, which no index can list.
//!
//! Most such words have one part wrong. So the runs of right parts at its start and at its end are
//! found, what lies between each pair of them is searched for among the parts, and the likeliest
//! results are read again under all the rules. Swaps across a joint are tried one by one, and two
//! wrong parts only if nothing else is found. A hyphenated word has its one wrong side corrected.

use std::ops::Range;

use spelld_hunspell::Traits;
use spelld_index::{Match, Reach};
use spelld_plugin::Candidate;

use super::Compounds;
use super::compounds::may_suggest;
use crate::hit::Hit;
use crate::rank::USUAL_BOUND;
use crate::{Case, Dictionary, MAX_WORD_CHARS, Speller};

/// How many guesses are followed up, unless a request's limit is higher.
const GUESSES: usize = 12;
/// A compound's log frequency has this share of each part's, less this much over the part's length.
const PART_FREQUENCY: f32 = 0.5;
const PART_SHORTNESS: f32 = 14.0;
/// A shorter stretch is near too many parts.
const CHARS_PER_EDIT: usize = 3;
/// What an edit takes from a guess's log frequency.
const EDIT: f32 = 7.0;
/// What it takes from a word's log frequency to be one side of a hyphenated one.
const HYPHEN: f32 = 1.0;

/// A word that may be suggested, though no layer lists it.
pub struct Compound<'a> {
    layer: &'a Dictionary,
    key: String,
    pub spelling: String,
    edits: u32,
    log_frequency: f32,
}

impl Compound<'_> {
    pub fn hit(&self) -> Hit<'_> {
        Hit {
            layer: self.layer,
            id: 0,
            hidden: 0,
            compound: Some(&self.spelling),
            candidate: Candidate::new(&self.key, self.edits, self.log_frequency),
        }
    }
}

impl Speller {
    /// The unlisted words near the normalised `typed`, whose key is `key`.
    pub(crate) fn compounds_near(&self, typed: &str, key: &str) -> Vec<Compound<'_>> {
        let mut near = Vec::new();
        for (layer, compounds) in self.layers.compounds() {
            if compounds.index().keys().count() > 0 {
                near.extend(Search::new(self, layer, compounds, key).compounds());
            }
            near.extend(self.hyphenated_near(compounds, typed));
        }
        near.retain(|it| {
            it.key.chars().count() <= MAX_WORD_CHARS && !self.layers.is_listed(&it.key)
        });
        near.sort_by(|a, b| {
            a.key
                .cmp(&b.key)
                .then(b.log_frequency.total_cmp(&a.log_frequency))
        });
        near.dedup_by(|a, b| a.key == b.key);
        near
    }

    fn guesses(&self) -> usize {
        self.settings.limit.max(GUESSES)
    }

    fn compound_bound(&self) -> u8 {
        self.settings
            .max_distance
            .unwrap_or(USUAL_BOUND)
            .min(USUAL_BOUND)
    }

    fn hyphenated_near(&self, compounds: &Compounds, typed: &str) -> Vec<Compound<'_>> {
        if !typed.contains('-') || !compounds.rules().breaks_at("-") {
            return Vec::new();
        }
        let mut sides: Vec<&str> = typed.split('-').collect();
        let mut wrong = (0..sides.len()).filter(|&at| !self.knows(sides[at]));
        let (Some(at), None) = (wrong.next(), wrong.next()) else {
            return Vec::new();
        };
        let side = std::mem::take(&mut sides[at]);
        if side.is_empty() {
            return Vec::new();
        }
        let key = self.layers.fold(side);
        let reach = Reach::within(self.compound_bound(), self.settings.edits());
        let unlisted = self.compounds_near(side, &key);
        let mut hits = self.layers.search(&key, reach);
        hits.extend(unlisted.iter().map(Compound::hit));
        let promise =
            |hit: &Hit<'_>| hit.candidate.log_frequency() - EDIT * hit.candidate.edits() as f32;
        hits.sort_by(|a, b| {
            promise(b)
                .total_cmp(&promise(a))
                .then(a.candidate.text().cmp(b.candidate.text()))
        });
        hits.truncate(self.guesses());
        let mend = |hit: &Hit<'_>| {
            let mut sides = sides.clone();
            let mended =
                hit.spellings()
                    .next()?
                    .restyled(side, Case::of(side), self.layers.casing());
            sides[at] = &mended;
            let spelling = sides.join("-");
            Some(Compound {
                layer: self.dictionary(),
                key: self.layers.fold(&spelling).into(),
                edits: self.edits_between(typed, &spelling),
                log_frequency: hit.candidate.log_frequency() - HYPHEN,
                spelling,
            })
        };
        hits.iter().filter_map(mend).collect()
    }
}

/// The typed key with one stretch, or two, replaced by the key of a part.
struct Guess {
    promise: f32,
    changes: [Option<(Range<usize>, u32)>; 2],
}

struct Search<'a, 'k> {
    speller: &'a Speller,
    layer: &'a Dictionary,
    parts: &'a Compounds,
    log_frequencies: &'a [f32],
    key: &'k str,
}

impl<'a, 'k> Search<'a, 'k> {
    fn new(
        speller: &'a Speller,
        layer: &'a Dictionary,
        parts: &'a Compounds,
        key: &'k str,
    ) -> Self {
        let log_frequencies = parts.log_frequencies(layer);
        Self {
            speller,
            layer,
            parts,
            log_frequencies,
            key,
        }
    }

    fn compounds(&self) -> Vec<Compound<'a>> {
        let mut found = Vec::from_iter(self.read(self.key.into()));
        if self.speller.compound_bound() == 0 {
            return found;
        }
        let [heads, tails] = self.runs();
        found.extend(self.best(self.one_wrong_part(&heads, &tails)));
        found.extend(self.swaps());
        if found.is_empty() && self.speller.compound_bound() > 1 {
            found.extend(self.best(self.two_wrong_parts()));
        }
        found
    }

    /// What a part adds to the log frequency of a compound. Short ones fit anywhere by chance.
    fn weight(&self, id: u32) -> f32 {
        let length = self.parts.index().keys().get(id).chars().count() as f32;
        PART_FREQUENCY * self.log_frequencies[id as usize] - PART_SHORTNESS / length
    }

    /// Whether the part `id` may stand for this `stretch` of the key.
    fn fits(&self, id: u32, stretch: &Range<usize>) -> bool {
        let place = match (stretch.start == 0, stretch.end == self.key.len()) {
            (true, true) => return false,
            (true, false) => Traits::BEGIN,
            (false, false) => Traits::MIDDLE,
            (false, true) => Traits::END,
        };
        self.parts.traits(id).has(place | Traits::RULED)
    }

    /// The offsets that right parts reach from the start, and from the end, with their weights.
    fn runs(&self) -> [Vec<(usize, f32)>; 2] {
        let starts = self.key.char_indices().map(|(start, _)| start);
        let parts: Vec<_> = starts
            .flat_map(|start| {
                let here = self.parts.index().prefixes(&self.key[start..]);
                here.map(move |(length, id)| (start..start + length, id))
            })
            .filter(|(stretch, id)| self.fits(*id, stretch))
            .collect();
        let unreached = vec![f32::NEG_INFINITY; self.key.len() + 1];
        let (mut heads, mut tails) = (unreached.clone(), unreached);
        (heads[0], tails[self.key.len()]) = (0.0, 0.0);
        for (Range { start, end }, id) in &parts {
            heads[*end] = heads[*end].max(heads[*start] + self.weight(*id));
        }
        for (Range { start, end }, id) in parts.iter().rev() {
            tails[*start] = tails[*start].max(tails[*end] + self.weight(*id));
        }
        let reached = |run: Vec<f32>| (0..).zip(run).filter(|(_, it)| it.is_finite()).collect();
        [heads, tails].map(reached)
    }

    fn one_wrong_part(&self, heads: &[(usize, f32)], tails: &[(usize, f32)]) -> Vec<Guess> {
        let mut guesses = Vec::new();
        for &(start, head) in heads {
            for &(end, tail) in tails.iter().filter(|(end, _)| start < *end) {
                let near = self.near(start..end, self.speller.compound_bound());
                guesses.extend(near.map(|(promise, id)| Guess {
                    promise: head + promise + tail,
                    changes: [Some((start..end, id)), None],
                }));
            }
        }
        guesses
    }

    fn two_wrong_parts(&self) -> Vec<Guess> {
        let best = |stretch: Range<usize>| {
            let near = self.near(stretch.clone(), 1);
            let (promise, id) = near.max_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)))?;
            Some((promise, Some((stretch, id))))
        };
        let guess = |(joint, _)| {
            let (first, second) = (best(0..joint)?, best(joint..self.key.len())?);
            Some(Guess {
                promise: first.0 + second.0,
                changes: [first.1, second.1],
            })
        };
        self.key.char_indices().filter_map(guess).collect()
    }

    /// The parts that may be meant by `stretch`, each with its promise.
    fn near(&self, stretch: Range<usize>, most: u8) -> impl Iterator<Item = (f32, u32)> {
        let (text, mut found) = (&self.key[stretch.clone()], Vec::new());
        let bound = most.min((text.chars().count() / CHARS_PER_EDIT) as u8);
        if bound > 0 && text.len() < self.key.len() {
            let reach = Reach::within(bound, self.speller.settings.edits());
            self.parts.index().search(text, reach, &mut found);
        }
        // Most parts have a twin with a hyphen, which is meant only if one was typed.
        let is_plain =
            move |id| text.contains('-') || !self.parts.index().keys().get(id).contains('-');
        (found.into_iter())
            .filter(move |&Match { id, distance }| {
                distance > 0 && self.fits(id, &stretch) && is_plain(id)
            })
            .map(|Match { id, distance }| (self.weight(id) - EDIT * f32::from(distance), id))
    }

    fn swaps(&self) -> impl Iterator<Item = Compound<'a>> {
        let chars: Vec<char> = self.key.chars().collect();
        (1..chars.len()).filter_map(move |at| {
            let mut swapped = chars.clone();
            swapped.swap(at - 1, at);
            self.read(swapped.into_iter().collect())
        })
    }

    fn best(&self, mut guesses: Vec<Guess>) -> impl Iterator<Item = Compound<'a>> {
        guesses.sort_by(|a, b| b.promise.total_cmp(&a.promise));
        guesses.truncate(self.speller.guesses());
        guesses.into_iter().filter_map(|guess| {
            let mut key = self.key.to_owned();
            for (stretch, id) in guess.changes.into_iter().flatten().rev() {
                key.replace_range(stretch, self.parts.index().keys().get(id));
            }
            self.read(key)
        })
    }

    /// The likeliest reading of `key`, if it has one and is within the bound.
    fn read(&self, key: String) -> Option<Compound<'a>> {
        let layers = &self.speller.layers;
        let (mut best, mut is_offered): (Option<(f32, String)>, _) = (None, true);
        self.parts.read(&key, |parts, spelling| {
            is_offered &= may_suggest(parts);
            let weight = parts.iter().map(|part| self.weight(part.id)).sum();
            if best.as_ref().is_none_or(|(most, _)| weight > *most) {
                best = Some((weight, spelling));
            }
        });
        let (weight, spelling) =
            best.filter(|(_, it)| is_offered && layers.allows(self.parts, it))?;
        let edits = self.speller.edits_between(self.key, &key);
        (edits <= self.speller.compound_bound().into()).then_some(Compound {
            layer: self.layer,
            log_frequency: weight,
            key,
            spelling,
            edits,
        })
    }
}
