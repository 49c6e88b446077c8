//! Several dictionaries searched as one.

use std::sync::Arc;

use spelld_index::Edits;
use spelld_plugin::Candidate;

use crate::case;
use crate::dictionary::Dictionary;

/// A key of one layer that may be suggested.
#[derive(Clone, Copy)]
pub struct Hit<'a> {
    pub layer: &'a Dictionary,
    pub id: u32,
    pub candidate: Candidate<'a>,
}

impl<'a> Hit<'a> {
    /// Commonest first.
    pub fn spellings(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.layer.spellings(self.id).map(|spelling| spelling.text)
    }
}

#[derive(Clone)]
pub struct Layers {
    pub base: Arc<Dictionary>,
    pub extra: Option<Arc<Dictionary>>,
}

impl Layers {
    pub fn iter(&self) -> impl Iterator<Item = &Dictionary> {
        std::iter::once(&*self.base).chain(self.extra.as_deref())
    }

    /// Whether the normalised word `typed`, whose key is `key`, is a right way to write an entry.
    pub fn knows(&self, typed: &str, key: &str) -> bool {
        let mut spellings = self
            .iter()
            .filter_map(|layer| Some(layer.spellings(layer.index().id(key)?)))
            .flatten();
        spellings.any(|spelling| case::is_right(typed, spelling.text))
    }

    /// Every key within `bound` edits of `key` that may be suggested.
    pub fn search(&self, key: &str, bound: u8, edits: Edits) -> Vec<Hit<'_>> {
        let mut hits = Vec::new();
        let mut found = Vec::with_capacity(64);
        for layer in self.iter() {
            layer.index().search(key, bound, edits, &mut found);
            hits.reserve(found.len());
            hits.extend(found.drain(..).filter_map(|found| {
                let text = layer.index().keys().get(found.id);
                let candidate =
                    Candidate::new(text, found.distance.into(), layer.log_frequency(found.id)?);
                Some(Hit {
                    layer,
                    id: found.id,
                    candidate,
                })
            }));
        }
        hits
    }
}
