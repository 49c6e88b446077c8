//! Measures how high a speller ranks the right word, and finds why when it is not first.

use std::time::Duration;

use spelld_index::{Edits, Reach};
use spelld_input::Pair;
use spelld_plugin::ScoreError;
use spelld_speller::{CorrectError, Correction, Speller, Suggestion};
use unicode_normalization::UnicodeNormalization;

use crate::calibration::bands;
use crate::curve::{Curve, Decision};
use crate::misses::{Miss, MissKind, tally};
use crate::rows::{Watcher, judge_all, per_second, timed};
use crate::{EvalError, Report, Share};

/// How high the answers to the misspellings rank. Right words have no part in it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Accuracy {
    /// Those whose answer is the first suggestion.
    pub top1: Share,
    /// Those whose answer is among the first five.
    pub top5: Share,
    /// The mean of 1 / rank, in which an answer that is not suggested counts as 0.
    pub mrr: f64,
}

/// A speller to be scored, with what it takes to explain its misses.
pub struct Contender {
    /// Top-5 needs it to have a limit of at least 5.
    pub speller: Speller,
    /// The same with a limit of `deep_limit`, to show the candidates that the other leaves out.
    pub deep: Speller,
    /// As large as can be afforded for each miss.
    pub deep_limit: usize,
    /// The spellers' hard bound, if they have one.
    pub max_distance: Option<u8>,
    /// Whether they count a swap as two edits.
    pub no_swaps: bool,
}

/// Looks words up. Its speller has a bound of 0 and suggests for known words.
pub struct Lexicon(pub Speller);

impl Lexicon {
    /// Whether `word` is an entry that may be suggested, case aside.
    pub(crate) fn has(&self, word: &str) -> Result<bool, EvalError> {
        Ok(correct(&self.0, word)?.is_some_and(|found| !found.suggestions.is_empty()))
    }
}

/// What became of one row. Every figure is derived from these.
struct Outcome {
    is_misspelling: bool,
    /// The answer's place among the suggestions, from 1.
    rank: Option<usize>,
    /// What would be applied.
    first: Option<Suggestion>,
    miss: Option<MissKind>,
    time: Duration,
}

impl Outcome {
    fn decision(&self) -> Decision {
        Decision {
            score: self.first.as_ref().map(|first| first.score),
            is_positive: self.is_misspelling,
            is_right: self.rank == Some(1),
        }
    }
}

/// Corrects each row's first word and looks for its second among the suggestions, case aside.
pub fn evaluate_corrections(
    contender: &Contender,
    lexicon: &Lexicon,
    pairs: &[Pair],
    watcher: &dyn Watcher,
) -> Result<Report, EvalError> {
    // Building search tables is no part of the speed.
    contender.speller.layers().warm();
    let outcomes = judge_all(pairs, watcher, |pair| contender.judge(pair, lexicon))?;
    let misses = pairs.iter().zip(&outcomes).filter_map(|(pair, outcome)| {
        Some(Miss {
            kind: outcome.miss?,
            line: pair.line,
            strings: [&pair.wrong, &pair.right],
            suggestion: outcome.first.as_ref().map(|first| first.word.as_str()),
            score: outcome.decision().score,
        })
    });
    Ok(Report {
        pairs: pairs.len(),
        accuracy: Some(accuracy(&outcomes)),
        calibration: bands(
            outcomes
                .iter()
                .filter_map(|row| Some((row.first.as_ref()?.confidence, row.rank == Some(1)))),
        ),
        curve: Curve::new(outcomes.iter().map(Outcome::decision)),
        at_default: None,
        misses: tally(misses),
        rows_per_second: per_second(outcomes.iter().map(|outcome| outcome.time)),
    })
}

fn accuracy(outcomes: &[Outcome]) -> Accuracy {
    let whole = outcomes.iter().filter(|row| row.is_misspelling).count();
    let ranks = || outcomes.iter().filter_map(|row| row.rank);
    let within = |top| Share {
        part: ranks().filter(|&rank| rank <= top).count(),
        whole,
    };
    Accuracy {
        top1: within(1),
        top5: within(5),
        mrr: ranks().fold(0.0, |sum, rank| sum + 1.0 / rank as f64) / whole.max(1) as f64,
    }
}

/// Case counts here: `london` is a misspelling of `London`.
pub fn is_misspelling(pair: &Pair) -> bool {
    !pair.wrong.nfc().eq(pair.right.nfc())
}

impl Contender {
    fn judge(&self, pair: &Pair, lexicon: &Lexicon) -> Result<Outcome, EvalError> {
        let is_misspelling = is_misspelling(pair);
        let (correction, time) = timed(|| correct(&self.speller, &pair.wrong));
        let correction = correction?;
        let known = correction.as_ref().map(|correction| correction.known);
        let suggestions = correction
            .filter(|correction| !correction.known)
            .map_or(Vec::new(), |correction| correction.suggestions);
        let rank = self.rank(pair, &suggestions).filter(|_| is_misspelling);
        let miss = match (known, is_misspelling, rank) {
            (None, ..) => Some(MissKind::Refused),
            (Some(true), false, _) | (_, _, Some(1)) => None,
            (Some(false), false, _) => Some(MissKind::RightWordFlagged),
            (Some(true), true, _) => Some(MissKind::Accepted),
            (Some(false), true, Some(_)) => Some(MissKind::RankedTooLow),
            (Some(false), true, None) => Some(self.why_not_suggested(pair, lexicon)?),
        };
        Ok(Outcome {
            is_misspelling,
            rank,
            first: suggestions.into_iter().next(),
            miss,
            time,
        })
    }

    fn rank(&self, pair: &Pair, suggestions: &[Suggestion]) -> Option<usize> {
        let dictionary = self.speller.dictionary();
        let answer = dictionary.fold(&pair.right);
        let is_answer = |suggestion: &Suggestion| dictionary.fold(&suggestion.word) == answer;
        suggestions.iter().position(is_answer).map(|at| at + 1)
    }

    /// Asks the speller itself what its candidates are, so as to assume nothing of how it widens
    /// its bound or where else it looks.
    fn why_not_suggested(&self, pair: &Pair, lexicon: &Lexicon) -> Result<MissKind, EvalError> {
        let candidates = correct(&self.deep, &pair.wrong)?.map_or(Vec::new(), |c| c.suggestions);
        Ok(if self.rank(pair, &candidates).is_some() {
            MissKind::RankedTooLow
        } else if !lexicon.has(&pair.right)? {
            MissKind::NotInDictionary
        } else if candidates.len() == self.deep_limit && self.is_in_reach(pair, &candidates) {
            MissKind::RankedTooLow
        } else {
            MissKind::BeyondBound
        })
    }

    /// Where there are too many candidates to list, the search still went as far as any listed.
    fn is_in_reach(&self, pair: &Pair, listed: &[Suggestion]) -> bool {
        let furthest = listed.iter().map(|candidate| candidate.distance).max();
        let furthest = furthest.unwrap_or(0).min(spelld_index::MAX_BOUND.into()) as u8;
        let edits = match self.no_swaps {
            true => Edits::Levenshtein,
            false => Edits::WithSwaps,
        };
        let dictionary = self.speller.dictionary();
        let (index, typed) = (dictionary.index(), dictionary.fold(&pair.wrong));
        let mut found = Vec::new();
        index.search(
            &typed,
            Reach::within(self.max_distance.unwrap_or(furthest), edits),
            &mut found,
        );
        let answer = index.id(&dictionary.fold(&pair.right));
        found.iter().any(|key| Some(key.id) == answer)
    }
}

/// `None` is a word that is refused, which spoils only its own row.
fn correct(speller: &Speller, word: &str) -> Result<Option<Correction>, EvalError> {
    match speller.correct(word) {
        Ok(correction) => Ok(Some(correction)),
        Err(CorrectError::Length(_) | CorrectError::Metric(ScoreError::Refused(_))) => Ok(None),
        Err(CorrectError::Metric(failure)) => Err(failure.into()),
    }
}
