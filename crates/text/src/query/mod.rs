//! Corrects a search query as a whole.
//!
//! Each word has a few `readings`: itself, the speller's suggestions, the entries that it may be a
//! slip for, several words run together, or one word with the next. The `lattice` picks the best
//! sequence under the bigram model, and gives each reading its probability over all sequences.
//!
//! A word that is both misspelt and run into another is out of its reach.

mod lattice;
mod readings;
mod split;

use spelld_speller::{Speller, Suggestion};

use crate::sentence::Sentence;
use crate::tokens::Format;
use crate::unknown::Verdict;
use crate::{Checked, Finding, FindingKind, TextError};
use lattice::Weighed;
use readings::Reading;

/// The most characters in a query.
pub const MAX_QUERY_CHARS: usize = 256;

/// An unknown word with no suggestion this likely is taken for a brand, and is given none.
const BRAND_BELOW: f64 = 0.03;

/// What is wrong with a query. The first suggestions together are its best reading.
pub(crate) fn findings(speller: &Speller, text: &str) -> Result<Checked, TextError> {
    let mut checked = Checked::default();
    Sentence::read(speller, text, Format::Query, &|| true, |query| {
        let readings = readings::of(speller, query)?;
        let Weighed {
            best,
            probabilities,
        } = lattice::weigh(&readings, |before, after| {
            readings::support(speller, before.last, after.first)
        });
        let found = |chosen| finding(speller, query, &readings, &probabilities, chosen);
        checked.findings.extend(best.into_iter().filter_map(found));
        checked.skipped.extend(query.too_long());
        Ok(())
    })?;
    Ok(checked)
}

/// The finding for the reading `chosen`, unless that leaves a word alone which may well be right.
fn finding(
    speller: &Speller,
    query: &Sentence<'_>,
    readings: &[Reading<'_>],
    probabilities: &[f64],
    chosen: usize,
) -> Option<Finding> {
    let Reading { tokens, change, .. } = &readings[chosen];
    let mut span = query.tokens[tokens.start].span.start..query.tokens[tokens.end - 1].span.end;
    let kind = match &query.verdicts[tokens.clone()] {
        [Verdict::Unknown(_)] if readings::is_model_name(query, tokens.start) => return None,
        [Verdict::Unknown(word)] => {
            span = word.clone();
            FindingKind::Unknown
        }
        [Verdict::Unknown(_), _] | [_, Verdict::Unknown(_)] => FindingKind::Unknown,
        _ => change.as_ref().map(|_| FindingKind::RealWord)?,
    };
    let mut rivals: Vec<(usize, &Suggestion)> = readings
        .iter()
        .enumerate()
        .filter(|(_, reading)| reading.tokens == *tokens)
        .filter_map(|(at, reading)| Some((at, reading.change.as_ref()?)))
        .collect();
    rivals.sort_by(|&(a, _), &(b, _)| {
        (b == chosen)
            .cmp(&(a == chosen))
            .then(probabilities[b].total_cmp(&probabilities[a]))
    });
    if change.is_none()
        && rivals
            .iter()
            .all(|&(at, _)| probabilities[at] < BRAND_BELOW)
    {
        rivals.clear();
    }
    let suggestions = rivals
        .into_iter()
        .take(speller.settings().limit)
        .map(|(at, change)| Suggestion {
            score: probabilities[at],
            confidence: probabilities[at],
            ..change.clone()
        });
    Some(Finding {
        span,
        kind,
        suggestions: suggestions.collect(),
    })
}
