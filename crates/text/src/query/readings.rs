//! What each word of a query may have been meant as, and how likely that is out of context.

use std::ops::Range;

use spelld_speller::{Case, Likeness, Settings, Speller, Suggestion, Word};

use super::split;
use crate::advice::Advice;
use crate::sentence::Sentence;
use crate::suggest::{ask, ends};
use crate::tokens::{Gap, Kind};
use crate::unknown::Verdict;
use crate::{TextError, phrases};

// Weights are in nats. "Swept" ones gave the best balance of typos put right and right queries
// changed, on phrases of prose with real misspellings put in.
/// How far the pointwise mutual information of two words is trusted. Swept.
const CONTEXT_WEIGHT: f32 = 0.7;
/// The power to which the speller's confidences are raised. Chosen so that those of a query's
/// findings match the share that are right.
const SHARPNESS: f32 = 1.2;
/// A suggestion one edit away that is this confident ends the search. Set by hand, for speed.
const NEAR_ENOUGH: f64 = 0.96;
/// The log odds that a known word is a slip, before anything is known of either word. Swept.
const SLIP_PRIOR: f32 = -2.5;
/// A slip with lower log odds would hardly move a confidence.
const LEAST_SLIP: f32 = -2.0;
/// A word with this much support is not searched for slips. Swept: it lost next to none.
const SETTLED: f32 = 1.0;
/// What a stray space costs. Set by hand on compounds, as the sweep hardly noticed it.
const JOIN_COST: f32 = 2.0;
/// The log frequency of an unknown word beside a stray space: that of the rarest entries.
const FRAGMENT: f32 = -15.0;
/// What each letter of an unknown word costs: a little under one of 26 at random.
const LETTER_COST: f32 = 3.2;
/// A word is split only if the speller's suggestions leave it this much of the confidence.
const SPLIT_FROM: f64 = 0.1;
/// The longest name of a range or a variant, such as `rtx`, `ti` or `plus`.
const MODEL_NAME_CHARS: usize = 4;

/// One way to read a token, or two.
pub struct Reading<'a> {
    pub tokens: Range<usize>,
    /// Its log odds, against a known word as it stands or all readings of an unknown one.
    pub weight: f32,
    /// The entry that meets the word before, unless punctuation parts them.
    pub first: Option<Word<'a>>,
    /// The entry that meets the word after.
    pub last: Option<Word<'a>>,
    /// `None` leaves the token as it is.
    pub change: Option<Suggestion>,
}

impl<'a> Reading<'a> {
    fn of_word(at: usize, word: Option<Word<'a>>, weight: f32, change: Option<Suggestion>) -> Self {
        Self {
            tokens: at..at + 1,
            weight,
            first: word,
            last: word,
            change,
        }
    }
}

/// The readings of every token, in order.
pub fn of<'a>(speller: &'a Speller, query: &Sentence<'_>) -> Result<Vec<Reading<'a>>, TextError> {
    let mut reader = Reader {
        speller,
        query,
        readings: Vec::with_capacity(16),
    };
    let count = query.tokens.len();
    // Each token's likeliest reading so far is the context in which slips are looked for.
    let mut likeliest = Vec::with_capacity(count);
    for (at, verdict) in query.verdicts.iter().enumerate() {
        likeliest.push(reader.readings.len());
        match verdict {
            Verdict::Unknown(span) if !is_model_name(query, at) => {
                reader.correct(at, &phrases::as_entry(query.text, span))?
            }
            Verdict::Known => reader.keep(at, speller.word(query.word(at)), 0.0),
            _ => reader.keep(at, None, 0.0),
        }
    }
    for at in (0..count).filter(|&at| !is_model_name(query, at)) {
        let own = &reader.readings[likeliest[at]];
        let next = query
            .adjoins(at + 1)
            .then(|| &reader.readings[likeliest[at + 1]]);
        let before = query
            .adjoins(at)
            .then(|| reader.readings[likeliest[at - 1]].last)
            .flatten();
        let (word, after) = (own.first, next.and_then(|next| next.first));
        if let (Verdict::Known, Some(word)) = (&query.verdicts[at], word) {
            reader.slips(at, before, word, after);
        }
        reader.join(at, [word, after]);
    }
    let mut readings = reader.readings;
    for reading in &mut readings {
        reading.first = reading
            .first
            .filter(|_| query.adjoins(reading.tokens.start));
    }
    readings.sort_by_key(|reading| reading.tokens.start);
    Ok(readings)
}

/// What it adds to a reading of the query that these two words meet.
pub fn support(speller: &Speller, before: Option<Word<'_>>, after: Option<Word<'_>>) -> f32 {
    before.zip(after).map_or(0.0, |(before, after)| {
        CONTEXT_WEIGHT * speller.affinity(before, after)
    })
}

/// Whether a word is written as products are: in mixed case (`ThinkPad`), or short and beside a
/// number (`rtx 4070 ti`).
pub fn is_model_name(query: &Sentence<'_>, at: usize) -> bool {
    let word = query.word(at);
    let is_number = |at: usize| {
        query.tokens[at].kind == Kind::Opaque && query.word(at).contains(char::is_numeric)
    };
    let is_beside_number =
        query.adjoins(at) && is_number(at - 1) || query.adjoins(at + 1) && is_number(at + 1);
    is_beside_number && word.chars().count() <= MODEL_NAME_CHARS || Case::of(word) == Case::Mixed
}

struct Reader<'a, 'q> {
    speller: &'a Speller,
    query: &'q Sentence<'q>,
    readings: Vec<Reading<'a>>,
}

impl<'a> Reader<'a, '_> {
    fn keep(&mut self, at: usize, word: Option<Word<'a>>, weight: f32) {
        self.readings.push(Reading::of_word(at, word, weight, None));
    }

    fn correct(&mut self, at: usize, typed: &str) -> Result<(), TextError> {
        let mut advice = Advice::of(self.speller, self.query, at);
        // A query accepts any case.
        advice.suggestions.retain(|advised| advised.distance > 0);
        let mut others = suggestions(self.speller, typed)?;
        others.retain_mut(|other| advice.admits(other));
        let first = self.readings.len();
        let mut rest = 1.0;
        for mut suggestion in advice.suggestions.into_iter().chain(others) {
            rest -= suggestion.confidence;
            keep_lower_case(&mut suggestion, typed);
            let [first, last] = ends(self.speller, &suggestion);
            let weight = weight_of(suggestion.confidence);
            self.readings.push(Reading {
                last,
                ..Reading::of_word(at, first, weight, Some(suggestion))
            });
        }
        let unexplained = weight_of(rest);
        if rest > SPLIT_FROM {
            self.split(at, typed, first, unexplained);
        }
        self.keep(at, None, unexplained);
        Ok(())
    }

    /// Adds the best split of an unknown word, whose other readings start at `rivals`.
    fn split(&mut self, at: usize, typed: &str, rivals: usize, unexplained: f32) {
        let key = self.speller.dictionary().fold(typed);
        let Some((words, log_probability)) = split::best(self.speller, &key) else {
            return;
        };
        if self
            .speller
            .settings()
            .max_distance
            .is_some_and(|most| words.len() - 1 > most.into())
        {
            return;
        }
        let keys: Vec<&str> = words.iter().map(|word| word.key).collect();
        let spaced = self
            .speller
            .restyle(&keys.join(" "), typed, Case::of(typed));
        // The speller's own confidence in a split is the better one, as it is learned.
        let mut offered = self.readings[rivals..]
            .iter()
            .filter_map(|rival| rival.change.as_ref());
        if offered.any(|change| change.word.to_lowercase() == spaced.to_lowercase()) {
            return;
        }
        let weight = unexplained + log_probability + LETTER_COST * key.chars().count() as f32;
        let change = respaced(spaced, words.len() - 1);
        self.readings.push(Reading {
            last: words.last().copied(),
            ..Reading::of_word(at, words.first().copied(), weight, Some(change))
        });
    }

    fn slips(
        &mut self,
        at: usize,
        before: Option<Word<'a>>,
        word: Word<'a>,
        after: Option<Word<'a>>,
    ) {
        let speller = self.speller;
        let fit = |word| support(speller, before, Some(word)) + support(speller, Some(word), after);
        let as_typed = fit(word);
        if before.is_none() && after.is_none() || as_typed > SETTLED {
            return;
        }
        let typed = self.query.word(at);
        for slip in speller.slips(word, Likeness::Spelling, LEAST_SLIP - SLIP_PRIOR, |other| {
            fit(other) - as_typed
        }) {
            let mut change = slip.suggestion(typed, 0.0);
            keep_lower_case(&mut change, typed);
            self.readings.push(Reading::of_word(
                at,
                Some(slip.word),
                slip.log_odds + SLIP_PRIOR,
                Some(change),
            ));
        }
    }

    /// Adds the entry, if there is one, that the token at `at` makes with the next.
    fn join(&mut self, at: usize, words: [Option<Word<'a>>; 2]) -> Option<()> {
        let query = self.query;
        let next = query
            .tokens
            .get(at + 1)
            .filter(|next| next.gap == Gap::Space)?;
        let joined = [query.word(at), &query.text[next.span.clone()]].concat();
        let whole = self.speller.word(&joined)?;
        if is_model_name(query, at + 1) || self.speller.settings().max_distance == Some(0) {
            return None;
        }
        let mut apart = 0.0;
        for (at, word) in (at..).zip(words) {
            apart += match query.verdicts[at] {
                Verdict::Known => word?.log_frequency,
                Verdict::Unknown(_) => FRAGMENT,
                Verdict::Ignored => return None,
            };
        }
        if let [Some(first), Some(second)] = words {
            // The lattice discounts a pair's affinity, but the pair is weighed here as a whole.
            apart += (1.0 - CONTEXT_WEIGHT) * self.speller.affinity(first, second).max(0.0);
        }
        let weight = whole.log_frequency - apart - JOIN_COST;
        let typed = &query.text[query.tokens[at].span.start..next.span.end];
        let word = if Case::of(typed) == Case::Headline {
            self.speller
                .restyle(&joined.to_lowercase(), typed, Case::Title)
        } else {
            joined
        };
        self.readings.push(Reading {
            tokens: at..at + 2,
            ..Reading::of_word(at, Some(whole), weight, Some(respaced(word, 1)))
        });
        Some(())
    }
}

/// The speller's suggestions. Most typos are one edit, and that search is several times as quick.
fn suggestions(speller: &Speller, typed: &str) -> Result<Vec<Suggestion>, TextError> {
    if speller.ranks_by_confidence() && speller.settings().max_distance.is_none() {
        let settings = Settings {
            max_distance: Some(1),
            ..speller.settings().clone()
        };
        let near = ask(&speller.clone().with_settings(settings), typed)?;
        if near
            .first()
            .is_some_and(|first| first.confidence >= NEAR_ENOUGH)
        {
            return Ok(near);
        }
    }
    ask(speller, typed)
}

/// The weight of a share of confidence, which is finite even if rounding has left nothing of it.
fn weight_of(confidence: f64) -> f32 {
    SHARPNESS * (confidence as f32).max(f32::MIN_POSITIVE).ln()
}

/// A change to spaces alone. The lattice gives it its confidence.
fn respaced(word: String, spaces: usize) -> Suggestion {
    Suggestion {
        word,
        distance: spaces as u32,
        score: 0.0,
        confidence: 0.0,
    }
}

/// People type names in lower case into a search box, and expect them back so.
fn keep_lower_case(suggestion: &mut Suggestion, typed: &str) {
    if Case::of(typed) == Case::Lower && Case::of(&suggestion.word) != Case::Lower {
        suggestion.word = suggestion.word.to_lowercase();
    }
}
