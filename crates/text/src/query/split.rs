//! Reads a run of letters as words that have lost their spaces: Viterbi's algorithm over the places
//! where an entry can end, keeping the best way to each.

use spelld_speller::{Speller, Word};

/// What each lost space costs, in nats. Whoever drops two spaces has dropped them all, so it is set low.
const SPACE_COST: f32 = 2.0;
/// Every letter and many pairs are entries, and with them any run could be read. So a word this
/// short counts only from this log frequency, as `to` and `my` have. Set by hand.
const SHORT_WORD: (usize, f32) = (2, -10.0);

/// The words, and the logarithm of their probability in that order, less the cost of each lost space.
pub fn best<'a>(speller: &'a Speller, key: &str) -> Option<(Vec<Word<'a>>, f32)> {
    let mut best: Vec<Option<(Word<'a>, f32)>> = vec![None; key.len() + 1];
    for (start, _) in key.char_indices() {
        let before = best[start];
        if start > 0 && before.is_none() {
            continue;
        }
        for word in speller.words_at_start(&key[start..]) {
            if word.key.chars().count() <= SHORT_WORD.0 && word.log_frequency < SHORT_WORD.1 {
                continue;
            }
            let so_far = before.map_or(0.0, |(last, weight)| {
                weight + speller.affinity(last, word) - SPACE_COST
            });
            let weight = so_far + word.log_frequency;
            let rival = &mut best[start + word.key.len()];
            if rival.is_none_or(|(_, other)| weight > other) {
                *rival = Some((word, weight));
            }
        }
    }
    let (_, weight) = best[key.len()]?;
    let (mut words, mut end) = (Vec::new(), key.len());
    while let Some((word, _)) = best[end] {
        words.push(word);
        end -= word.key.len();
    }
    words.reverse();
    Some((words, weight))
}
