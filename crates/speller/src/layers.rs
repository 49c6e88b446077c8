//! Several dictionaries searched as one.
//!
//! A word is right if the highest layer that has an opinion accepts it. One layer is the base: it
//! gives the language, the error model and the bigrams, and its frequencies stand as they are. The
//! counts of the others mean nothing beside the base's, so they are moved to a band of their own.

use std::borrow::Cow;
use std::ops::Deref;
use std::sync::Arc;

use smallvec::SmallVec;
use spelld_index::Reach;
use spelld_plugin::Candidate;

use crate::hit::Hit;
use crate::hunspell::Compounds;
use crate::language::{Casing, Language};
use crate::lexicon::Word;
use crate::{Dictionary, Flagged, Spelling};
use crate::{case, fold};

/// A user's words come with no counts, so each is taken to be one word in 20,000: common enough to
/// win a close call, and not so common that it draws every typo.
const OWN_LOG_FREQUENCY: f32 = -10.0;
/// A stacked source's best seller ranks with the few hundred commonest words of a language.
const STACKED_TOP: f32 = -8.0;
/// Its other entries keep their order, and one in a million still ranks as an everyday word.
const STACKED_SLOPE: f32 = 0.3;

/// How a layer's frequencies are put on the base's scale.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Base,
    Stacked,
    /// The words of a stacked source's phrases, which count only where the base lacks them.
    Parts,
    Own,
}

#[derive(Clone)]
pub struct Layer {
    dictionary: Arc<Dictionary>,
    role: Role,
    /// How many layers lie under it.
    height: usize,
}

impl Deref for Layer {
    type Target = Dictionary;

    fn deref(&self) -> &Dictionary {
        &self.dictionary
    }
}

/// What the layers say of a word as it is typed.
pub enum Standing<'a> {
    Right,
    Flagged(Flagged<'a>),
    Unknown,
}

/// What a dictionary's name stands for: one source or several. It is cheap to clone.
#[derive(Clone)]
pub struct Layers {
    /// Lowest first.
    all: Arc<[Layer]>,
    base: usize,
    casing: Casing,
}

impl From<Arc<Dictionary>> for Layers {
    fn from(dictionary: Arc<Dictionary>) -> Self {
        Self::of(vec![(dictionary, Role::Base)])
    }
}

impl From<Dictionary> for Layers {
    fn from(dictionary: Dictionary) -> Self {
        Arc::new(dictionary).into()
    }
}

impl Layers {
    /// Lays each part on those before it. The base is that of the first part which states a
    /// language or has a model, or else of the first.
    ///
    /// # Panics
    ///
    /// If there are no parts.
    pub fn stack(parts: Vec<Self>) -> Self {
        let is_language = |part: &Self| part.language().is_determined() || part.base().has_model();
        let main = parts.iter().position(is_language).unwrap_or(0);
        let layers = parts.iter().enumerate().flat_map(|(at, part)| {
            part.roles().map(move |(dictionary, role)| match role {
                Role::Base if at != main => (dictionary, Role::Stacked),
                role => (dictionary, role),
            })
        });
        // A catalogue lists titles, and people type their words. Lowest, so that any mark overrules.
        let stacked = (parts.iter().enumerate()).filter(|&(at, _)| at != main);
        let words = stacked.filter_map(|(_, part)| part.base().words_of_phrases());
        let words = words.map(|words| (Arc::clone(words), Role::Parts));
        Self::of(words.chain(layers).collect())
    }

    /// These layers under a user's own `words`, whose counts are ignored.
    pub fn with_words(&self, words: Arc<Dictionary>) -> Self {
        Self::of(self.roles().chain([(words, Role::Own)]).collect())
    }

    fn roles(&self) -> impl Iterator<Item = (Arc<Dictionary>, Role)> {
        (self.all.iter()).map(|layer| (Arc::clone(&layer.dictionary), layer.role))
    }

    fn of(layers: Vec<(Arc<Dictionary>, Role)>) -> Self {
        let base = layers.iter().position(|(_, role)| *role == Role::Base);
        let base = base.expect("a stack has a part");
        let language = layers[base].0.language().clone();
        let casing = language.casing();
        let layer = |(height, (dictionary, role)): (usize, (Arc<Dictionary>, Role))| Layer {
            // One key must serve every layer.
            dictionary: if dictionary.language().casing() == casing {
                dictionary
            } else {
                dictionary.with_language(&language).into()
            },
            role,
            height,
        };
        Self {
            all: layers.into_iter().enumerate().map(layer).collect(),
            base,
            casing,
        }
    }

    /// The dictionary that gives the language, the error model and the bigrams.
    pub fn base(&self) -> &Arc<Dictionary> {
        &self.all[self.base].dictionary
    }

    /// The base's language.
    pub fn language(&self) -> &Language {
        self.base().language()
    }

    /// How many spellings are accepted. It takes time in proportion to all but the largest layer.
    pub fn words(&self) -> usize {
        if self.all.iter().any(|layer| layer.role == Role::Parts) {
            let listed = self.roles().filter(|(_, role)| *role != Role::Parts);
            return Self::of(listed.collect()).words();
        }
        let largest = self.all.iter().max_by_key(|layer| layer.words());
        let largest = largest.expect("a stack has a layer");
        let others = || (self.all.iter()).filter(|layer| layer.height != largest.height);
        let mut keys: Vec<_> = (others().flat_map(|layer| layer.index().keys().iter())).collect();
        keys.sort_unstable();
        keys.dedup();
        keys.into_iter().fold(largest.words(), |words, key| {
            let counted = (largest.index().id(key)).map_or(0, |id| largest.spellings(id).count());
            words + self.accepted(key).len() - counted
        })
    }

    /// The accepted spellings of `word`, case aside.
    pub fn spellings(&self, word: &str) -> Vec<&str> {
        let accepted = self.accepted(&fold::key_of(word, self.casing));
        accepted.iter().map(|spelling| spelling.text).collect()
    }

    /// Builds the search tables now, instead of during the first searches.
    pub fn warm(&self) {
        self.iter().for_each(|layer| layer.warm());
        self.all.iter().for_each(|layer| _ = layer.traits());
    }

    pub(crate) fn casing(&self) -> Casing {
        self.casing
    }

    /// The key of a normalised word.
    pub(crate) fn fold<'a>(&self, normalized: &'a str) -> Cow<'a, str> {
        fold::fold(normalized, self.casing)
    }

    /// The layers that accept any word, lowest first.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Layer> {
        self.all.iter().filter(|layer| layer.words() > 0)
    }

    /// The layers that accept more than they list.
    pub(crate) fn compounds(&self) -> impl Iterator<Item = (&Dictionary, &Compounds)> {
        (self.all.iter()).filter_map(|layer| Some((&**layer, layer.compounds()?)))
    }

    /// Whether any layer has `key`, if only to flag it.
    pub(crate) fn is_listed(&self, key: &str) -> bool {
        self.having(key).next().is_some()
    }

    /// Whether any layer flags a phrase that starts with the word `key`.
    pub(crate) fn flags_phrase_from(&self, key: &str) -> bool {
        (self.all.iter()).any(|layer| layer.traits().starts_flagged_phrase(key))
    }

    /// Whether any layer flags a phrase.
    pub(crate) fn flags_phrases(&self) -> bool {
        self.all.iter().any(|layer| layer.flags_phrases())
    }

    /// The layers that have `key`, highest first, each with its id there.
    fn having(&self, key: &str) -> impl Iterator<Item = (&Layer, u32)> {
        let layers = self.all.iter().rev();
        layers.filter_map(move |layer| Some((layer, layer.index().id(key)?)))
    }

    /// The spellings of `key` that no layer above them flags, each once.
    pub(crate) fn accepted(&self, key: &str) -> SmallVec<[Spelling<'_>; 2]> {
        let mut settled = SmallVec::<[&str; 4]>::new();
        let mut accepted = SmallVec::new();
        for (layer, id) in self.having(key) {
            // One layer has each spelling once, and may have very many.
            let above = settled.len();
            settled.extend(layer.flagged(id).map(|flagged| flagged.text));
            for spelling in layer.spellings(id) {
                if !settled[..above].contains(&spelling.text) {
                    settled.push(spelling.text);
                    accepted.push(spelling);
                }
            }
        }
        accepted
    }

    /// Judges the normalised word `typed`, whose key is `key`.
    pub(crate) fn standing(&self, typed: &str, key: &str) -> Standing<'_> {
        match self.listed_standing(typed, key) {
            Standing::Unknown if self.derives(typed) => Standing::Right,
            listed => listed,
        }
    }

    /// As [`Layers::standing`], by the entries alone.
    pub(crate) fn listed_standing(&self, typed: &str, key: &str) -> Standing<'_> {
        let mut flagged = Vec::new();
        for (layer, id) in self.having(key) {
            for entry in layer.flagged(id) {
                if entry.text == typed {
                    return Standing::Flagged(entry);
                }
                flagged.push(entry);
            }
            let is_hidden = |text| flagged.iter().any(|entry| entry.text == text);
            let mut spellings = layer.spellings(id);
            if spellings.any(|it| it.allows(typed, self.casing) && !is_hidden(it.text)) {
                return Standing::Right;
            }
        }
        let mut flagged = flagged.into_iter();
        let entry = flagged.find(|entry| case::is_right(typed, entry.text, self.casing));
        entry.map_or(Standing::Unknown, Standing::Flagged)
    }

    /// Whether the normalised word `typed`, whose key is `key`, is a right way to write an entry.
    pub(crate) fn knows(&self, typed: &str, key: &str) -> bool {
        matches!(self.standing(typed, key), Standing::Right)
    }

    /// The key `id` of `layer`, unless it is never suggested.
    #[inline]
    pub(crate) fn hit<'a>(&self, layer: &'a Layer, id: u32, edits: u32) -> Option<Hit<'a>> {
        let (log_share, key) = (layer.log_frequency(id)?, layer.index().keys().get(id));
        let log_frequency = match layer.role {
            Role::Base => log_share,
            Role::Parts if self.base().index().id(key).is_some() => return None,
            Role::Stacked | Role::Parts => STACKED_TOP + STACKED_SLOPE * log_share,
            Role::Own => OWN_LOG_FREQUENCY,
        };
        let hit = Hit {
            layer,
            id,
            hidden: 0,
            compound: None,
            candidate: Candidate::new(key, edits, log_frequency),
        };
        match &self.all[layer.height + 1..] {
            [] => Some(hit),
            above => above.iter().try_fold(hit, overrule),
        }
    }

    /// The key itself, from the layer in which it is commonest.
    pub(crate) fn find(&self, key: &str) -> Option<Hit<'_>> {
        let hits = (self.iter()).filter_map(|layer| self.hit(layer, layer.index().id(key)?, 0));
        hits.min_by(commonest_first)
    }

    /// The logarithm of how many times likelier `second` is after the key `first` than anywhere.
    pub(crate) fn affinity(&self, first: &str, second: Word<'_>) -> f32 {
        let bigrams = self.base().bigrams();
        bigrams.map_or(0.0, |bigrams| {
            bigrams.affinity(first, second.key, second.log_frequency)
        })
    }

    /// Every key in `reach` of `key` that may be suggested, each once.
    pub(crate) fn search(&self, key: &str, reach: Reach) -> Vec<Hit<'_>> {
        self.search_in(self.iter(), key, reach)
    }

    /// As [`Layers::search`], in some of the layers.
    pub(crate) fn search_in<'a>(
        &'a self,
        layers: impl Iterator<Item = &'a Layer>,
        key: &str,
        reach: Reach,
    ) -> Vec<Hit<'a>> {
        let mut hits = Vec::new();
        let mut found = Vec::with_capacity(64);
        let mut finders = 0;
        for layer in layers {
            layer.index().search(key, reach, &mut found);
            finders += usize::from(!found.is_empty());
            layer.fetch(found.iter().map(|found| found.id));
            hits.reserve(found.len());
            hits.extend(
                found
                    .drain(..)
                    .filter_map(|found| self.hit(layer, found.id, found.distance.into())),
            );
        }
        if finders > 1 {
            let key = |hit: &Hit<'a>| hit.candidate.text();
            hits.sort_by(|a, b| key(a).cmp(key(b)).then(commonest_first(a, b)));
            hits.dedup_by_key(|hit| key(hit));
        }
        hits
    }
}

fn commonest_first(a: &Hit<'_>, b: &Hit<'_>) -> std::cmp::Ordering {
    (b.candidate.log_frequency()).total_cmp(&a.candidate.log_frequency())
}

/// What is left of a hit under the marks of a layer `above` it.
fn overrule<'a>(mut hit: Hit<'a>, above: &Layer) -> Option<Hit<'a>> {
    let key = hit.candidate.text();
    let marked = (above.traits().may_mark(key)).then(|| above.index().id(key));
    let Some(id) = marked.flatten() else {
        return Some(hit);
    };
    if above.spellings(id).any(|spelling| spelling.never_suggest) {
        return None;
    }
    for (nth, spelling) in (0..u32::BITS).zip(hit.layer.spellings(hit.id)) {
        let is_flagged = above.flagged(id).any(|entry| entry.text == spelling.text);
        hit.hidden |= u32::from(is_flagged) << nth;
    }
    hit.spellings().next().map(|_| hit)
}
