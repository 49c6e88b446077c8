//! A key that a search found, before and after it is ranked.

use spelld_plugin::Candidate;

use crate::case::Case;
use crate::{Dictionary, Spelling};

/// A key of one layer that may be suggested.
#[derive(Clone, Copy)]
pub struct Hit<'a> {
    pub layer: &'a Dictionary,
    pub id: u32,
    /// A bit for each of its first spellings, set if a higher layer flags it.
    pub hidden: u32,
    /// The spelling of a word that the layer allows but does not list. It has no id.
    pub compound: Option<&'a String>,
    pub candidate: Candidate<'a>,
}

impl<'a> Hit<'a> {
    pub fn set_edits(&mut self, edits: u32) {
        self.candidate =
            Candidate::new(self.candidate.text(), edits, self.candidate.log_frequency());
    }

    /// Within a layer this compares ids, which is faster than reading both keys.
    #[inline]
    pub fn has_key_of(&self, other: &Self) -> bool {
        if std::ptr::eq(self.layer, other.layer) && self.compound.or(other.compound).is_none() {
            self.id == other.id
        } else {
            self.candidate.text() == other.candidate.text()
        }
    }

    /// The case of the spelling with the fewest capitals.
    pub fn plainest_case(&self) -> Case {
        let key = self.candidate.text();
        let case = |spelling: Spelling<'_>| {
            if std::ptr::eq(spelling.text, key) {
                Case::Lower
            } else {
                Case::of(spelling.text)
            }
        };
        self.spellings().map(case).min().unwrap_or(Case::Lower)
    }

    /// Commonest first.
    pub fn spellings(&self) -> impl Iterator<Item = Spelling<'a>> + use<'a> {
        let hidden = self.hidden;
        let is_shown = move |nth: u32| hidden.unbounded_shr(nth) & 1 == 0;
        let listed = self
            .compound
            .is_none()
            .then(|| self.layer.spellings(self.id));
        let numbered = (0..).zip(listed.into_iter().flatten());
        let shown = numbered.filter_map(move |(nth, spelling)| is_shown(nth).then_some(spelling));
        shown.chain(self.compound.map(|text| Spelling {
            text,
            count: 0,
            never_suggest: false,
            keep_case: false,
        }))
    }
}

/// A candidate with its place in a ranking.
#[derive(Clone, Copy)]
pub struct Ranked<'a> {
    pub hit: Hit<'a>,
    /// The word after a missing space.
    pub second: Option<Hit<'a>>,
    /// The metric's value, 0 to 1.
    pub score: f64,
    /// The probability that it is what was meant.
    pub confidence: f64,
}
