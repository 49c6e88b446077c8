//! What the flags of a stem and its affixes make of the form that they spell.

use crate::Traits;
use crate::aff::Aff;
use crate::affix::Affix;
use crate::derive::Derivation;

/// A word, a part of compounds, or both; or else a forbidden word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Form<'a> {
    /// As it is written.
    pub text: &'a str,
    /// The entry that it is made from.
    pub stem: &'a str,
    /// That entry's line.
    pub line: usize,
    /// How many of its affixes change the word.
    pub affixes: u8,
    /// It may stand alone.
    pub is_word: bool,
    /// How it may be used in compounds, if at all.
    pub part: Option<Traits>,
    /// It is wrong, even if it could be read as a compound.
    pub is_forbidden: bool,
    /// It is accepted, but not offered.
    pub no_suggest: bool,
    /// It is wrong in any other case.
    pub keep_case: bool,
}

impl<'a> Form<'a> {
    pub(crate) fn of(derivation: &Derivation<'a>, text: &'a str, aff: &Aff) -> Self {
        let marks = &aff.marks;
        let no_suggest = derivation.has(marks.no_suggest) || derivation.has(marks.substandard);
        let changes = |affix: &&Affix| affix.strip != affix.add;
        Self {
            text,
            stem: &derivation.stem.text,
            line: derivation.stem.line,
            affixes: derivation.affixes().filter(changes).count() as u8,
            is_word: !text.is_empty() && derivation.stands_alone(marks),
            part: traits(derivation, text, aff).map(|t| t.with(Traits::NO_SUGGEST, no_suggest)),
            is_forbidden: false,
            no_suggest,
            keep_case: derivation.stem.flags.has(marks.keep_case),
        }
    }

    pub(crate) fn forbidden(text: &'a str) -> Self {
        Self {
            text,
            stem: text,
            is_forbidden: true,
            ..Self::default()
        }
    }
}

fn traits(derivation: &Derivation<'_>, text: &str, aff: &Aff) -> Option<Traits> {
    let marks = &aff.marks;
    let anywhere = derivation.has(marks.anywhere);
    let [begin, middle, end] =
        [marks.begin, marks.middle, marks.end].map(|flag| anywhere || derivation.has(flag));
    let compounding = &aff.rules.compounding;
    let is_ruled = compounding.is_ruled(&derivation.stem.flags);
    if !(begin || middle || end || is_ruled)
        || derivation.has(marks.not_in_compound)
        || !derivation.is_complete(marks)
        || text.chars().count() < aff.shortest_part.max(1)
    {
        return None;
    }
    // An affix needs leave to stand inside a compound.
    let is_permitted = |affix: &Affix| affix.flags.has(marks.permit);
    let may_lead = derivation.suffixes().all(is_permitted)
        && (aff.more_suffixes || derivation.suffixes[1].is_none());
    let is_link =
        |suffix: &Affix| suffix.flags.has(marks.only_in_compound) && !suffix.add.is_empty();
    let may_end = match derivation.prefix {
        Some(prefix) => is_permitted(prefix),
        None => !derivation.suffixes().any(is_link),
    };
    let is_bare = derivation.affixes().next().is_none();
    let places = Traits::default()
        .with(Traits::BEGIN, begin && may_lead)
        .with(Traits::MIDDLE, middle && may_lead)
        .with(Traits::END, end && may_end)
        .with(Traits::RULED, is_ruled && (is_bare || may_end));
    (places != Traits::default()).then(|| {
        (places | compounding.watched(|flag| derivation.has(Some(flag))))
            .with(Traits::AFFIXED, !is_bare)
            .with(Traits::CAPITAL, derivation.has(marks.force_capital))
    })
}
