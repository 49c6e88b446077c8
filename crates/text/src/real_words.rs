//! Finds the mistakes that are made of known words: a slip for another word, and a word twice.
//!
//! Nearly every known word is right, so both need near certainty. Bigrams see one word each way, which
//! leaves most slips unfound.

use spelld_speller::{Case, Likeness, Slip, Speller, Suggestion, Word};

use crate::tokens::{Gap, Kind, Token};
use crate::{Finding, FindingKind};

/// English words that no sentence has twice in a row, unlike `had`, `that`, `is`, `in` or `very`.
/// The bigrams cannot tell: they count speech too, which repeats these most.
const NEVER_DOUBLED: [&str; 23] = [
    "a", "an", "and", "are", "be", "been", "but", "could", "from", "has", "if", "into", "its",
    "of", "or", "our", "should", "than", "the", "their", "they", "would", "your",
];
/// Bigrams give no figure for it. This is a judgement.
const DOUBLED_CONFIDENCE: f64 = 0.95;

// These three are from a logistic fit on edited prose with a real slip in about each 1,000 words.
/// The log odds that a known word is a slip, before anything is known of either word.
const SLIP_PRIOR: f32 = -4.15;
/// How far the other word's pointwise mutual information with the neighbours is trusted.
const FIT_OF_OTHER: f32 = 0.55;
/// The same for the typed word, whose pairs are more often just missing from the counts.
const FIT_OF_TYPED: f32 = 0.35;

/// The log odds from which a slip is reported: a confidence of 0.85.
const NEAR_CERTAIN: f32 = 1.75;
/// A word with this much mutual information with its neighbours is not searched for slips.
const SETTLED: f32 = 3.0;

// That fit misses slips between two common words, which the word before can settle: `faster than`.
// These are set by hand, to keep the false alarms that this adds to a few in a million words.
/// The typed word's log frequency is at least this, so that its counts can be trusted.
const COMMON: f32 = -8.5;
/// The other word's log probability after the word before is at least this.
const EXPECTED: f32 = -2.0;
/// The word before favours the other word by at least this much.
const EXPECTED_LEAD: f32 = 4.0;
/// What all that adds to the log odds, if the word after agrees.
const EXPECTED_BONUS: f32 = 5.5;

/// The slips and doubled words of a sentence, in order.
pub(crate) fn findings(speller: &Speller, text: &str, sentence: &[Token]) -> Vec<Finding> {
    let typed = |at: usize| &text[sentence[at].span.clone()];
    let entry = |at: usize| {
        (sentence[at].kind == Kind::Word && speller.knows(typed(at)))
            .then(|| speller.word(typed(at)))?
    };
    let words: Vec<Option<Word<'_>>> = (0..sentence.len()).map(entry).collect();
    let gap = |at: usize| sentence.get(at).map_or(Gap::Sentence, |token| token.gap);
    let mut findings = Vec::new();
    let mut at = 0;
    while at < sentence.len() {
        let before = (at > 0 && gap(at) == Gap::Space)
            .then(|| words[at - 1])
            .flatten();
        let after = (gap(at + 1) == Gap::Space).then(|| words[at + 1]).flatten();
        // A capital within a sentence marks a name, and a hyphen a compound: bigrams know neither.
        let is_plain = |at: usize| {
            ![gap(at), gap(at + 1)].contains(&Gap::Hyphen)
                && match Case::of(typed(at)) {
                    Case::Lower => true,
                    case => case == Case::Title && gap(at) == Gap::Sentence,
                }
        };
        let finding = words[at].filter(|_| is_plain(at)).and_then(|word| {
            let span = sentence[at].span.clone();
            if after != Some(word) {
                let suggestions = slips(speller, typed(at), before, word, after);
                return (!suggestions.is_empty()).then_some(Finding {
                    span,
                    kind: FindingKind::RealWord,
                    suggestions,
                });
            }
            (NEVER_DOUBLED.contains(&word.key) && is_plain(at + 1)).then(|| Finding {
                span: span.start..sentence[at + 1].span.end,
                kind: FindingKind::Doubled,
                suggestions: vec![once(typed(at))],
            })
        });
        // The next word is the second of the two, or is beside a word that is wrong.
        at += 1 + usize::from(finding.is_some());
        findings.extend(finding);
    }
    findings
}

fn once(word: &str) -> Suggestion {
    Suggestion {
        word: word.to_owned(),
        distance: word.chars().count() as u32 + 1,
        score: DOUBLED_CONFIDENCE,
        confidence: DOUBLED_CONFIDENCE,
    }
}

/// What `word` was meant to be, best first, or nothing if it may be right.
fn slips(
    speller: &Speller,
    typed: &str,
    before: Option<Word<'_>>,
    word: Word<'_>,
    after: Option<Word<'_>>,
) -> Vec<Suggestion> {
    let fits = |word: Word<'_>| {
        [
            before.map(|before| speller.affinity(before, word)),
            after.map(|after| speller.affinity(word, after)),
        ]
        .map(|fit| fit.unwrap_or(0.0))
    };
    let [left, right] = fits(word);
    if left + right > SETTLED {
        return Vec::new();
    }
    let support = |other: Word<'_>| {
        let [other_left, other_right] = fits(other);
        let is_expected = word.log_frequency >= COMMON
            && other.log_frequency + other_left >= EXPECTED
            && other_left - left >= EXPECTED_LEAD
            && other_right >= right;
        let bonus = if is_expected { EXPECTED_BONUS } else { 0.0 };
        FIT_OF_OTHER * (other_left + other_right) - FIT_OF_TYPED * (left + right) + bonus
    };
    let mut slips = speller.slips(
        word,
        Likeness::SpellingOrSound,
        NEAR_CERTAIN - SLIP_PRIOR,
        support,
    );
    // Frequency alone says nothing of this sentence, as when the dictionary has no bigrams.
    slips.retain(|slip| slip.support > 0.0);
    let odds = |slip: &Slip<'_>| f64::from(SLIP_PRIOR + slip.log_odds + slip.support).exp();
    slips.sort_by(|a, b| odds(b).total_cmp(&odds(a)));
    let total = 1.0 + slips.iter().map(odds).sum::<f64>();
    let best = slips.iter().take(speller.settings().limit);
    best.map(|slip| slip.suggestion(typed, odds(slip) / total))
        .collect()
}
