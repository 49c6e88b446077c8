//! Agreement with the textbook, `rapidfuzz` and `strsim`.

use itertools::Itertools;
use proptest::prelude::*;
use rapidfuzz::distance as rapid;
use spelld_plugin::Score;

use crate::{assert_close, pair, score, score_batch, seeded, text, textbook};

/// Each edit metric, with the widest gap that its swaps cross.
const EDIT_METRICS: [(&str, Option<usize>); 3] = [
    ("levenshtein", None),
    ("osa", Some(0)),
    ("damerau-levenshtein", Some(usize::MAX)),
];

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn every_lane_of_a_batch_of_words_agrees(
        typed in "[abc]{1,17}",
        words in prop::collection::vec("[abc]{0,17}", 0..40),
    ) {
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        for (metric, gap) in EDIT_METRICS {
            for (score, word) in score_batch(metric, &typed, &words).unwrap().iter().zip(&words) {
                prop_assert_eq!(score.distance, textbook::edit_distance(&typed, word, gap));
            }
        }
        for (score, word) in score_batch("jaro", &typed, &words).unwrap().iter().zip(&words) {
            assert_close(score.similarity, textbook::jaro(&typed, word));
        }
        for metric in ["jaro-winkler", "osa:cutoff=3"] {
            let singly: Vec<_> = words.iter().map(|word| score(metric, &typed, word)).collect();
            prop_assert_eq!(score_batch(metric, &typed, &words).unwrap(), singly);
        }
    }

    #[test]
    fn edit_metrics_agree((a, b) in pair()) {
        let peers = [
            [rapid::levenshtein::distance(a.chars(), b.chars()), strsim::levenshtein(&a, &b)],
            [rapid::osa::distance(a.chars(), b.chars()), strsim::osa_distance(&a, &b)],
            [
                rapid::damerau_levenshtein::distance(a.chars(), b.chars()),
                strsim::damerau_levenshtein(&a, &b),
            ],
        ];
        let longer = a.chars().count().max(b.chars().count()).max(1) as f64;
        for ((metric, gap), peers) in EDIT_METRICS.into_iter().zip(peers) {
            let ours = score(metric, &a, &b);
            prop_assert_eq!(ours.distance, textbook::edit_distance(&a, &b, gap), "{}", metric);
            prop_assert_eq!([ours.distance as usize; 2], peers, "{}", metric);
            assert_close(ours.similarity, 1.0 - ours.distance / longer);
        }
    }

    #[test]
    fn a_cutoff_drops_exactly_the_pairs_past_it((a, b) in pair(), anywhere in 0..80_usize) {
        for (metric, _) in EDIT_METRICS {
            let whole = score(metric, &a, &b);
            let distance = whole.distance as usize;
            for cutoff in [distance.saturating_sub(1), distance, anywhere] {
                let expected = if distance <= cutoff { whole } else { Score::INCOMPARABLE };
                prop_assert_eq!(score(&format!("{metric}:cutoff={cutoff}"), &a, &b), expected);
            }
        }
    }

    #[test]
    fn jaro_and_winkler_agree((a, b) in pair()) {
        let jaro = score("jaro", &a, &b).similarity;
        assert_close(jaro, textbook::jaro(&a, &b));
        assert_close(jaro, rapid::jaro::similarity(a.chars(), b.chars()));
        assert_close(jaro, strsim::jaro(&a, &b));
        // At exactly the threshold, the peers' rounding decides whether they boost.
        prop_assume!(jaro != 0.7);
        let winkler = score("jaro-winkler", &a, &b).similarity;
        assert_close(winkler, rapid::jaro_winkler::similarity(a.chars(), b.chars()));
        assert_close(winkler, strsim::jaro_winkler(&a, &b));
    }

    #[test]
    fn hamming_agrees((a, b) in pair()) {
        let cut = |text: &str, other: &str| text.chars().take(other.chars().count()).collect();
        for (a, b) in [(cut(&a, &b), cut(&b, &a)), (a, b)] {
            let ours = Some(score("hamming", &a, &b)).filter(Score::is_comparable);
            let ours = ours.map(|score| score.distance as usize);
            prop_assert_eq!(ours, strsim::hamming(&a, &b).ok());
            prop_assert_eq!(ours, rapid::hamming::distance(a.chars(), b.chars()).ok());
        }
    }

    #[test]
    fn bag_and_qgram_agree_with_counting((a, b) in pair(), q in 1..=6_usize) {
        let [only_a, only_b] = textbook::unshared_grams(&a, &b, 1);
        prop_assert_eq!(score("bag", &a, &b).distance, only_a.max(only_b));
        let [only_a, only_b] = textbook::unshared_grams(&a, &b, q);
        prop_assert_eq!(score(&format!("qgram:q={q}"), &a, &b).distance, only_a + only_b);
    }

    #[test]
    fn permuted_winkler_is_the_best_order(
        a in "[abé]{1,4}( [abé]{1,4}){0,3}",
        b in "[abé]{1,4}( [abé]{1,4}){0,3}",
    ) {
        let mut best = 0.0_f64;
        for (fixed, moved) in [(&a, &b), (&b, &a)] {
            for order in moved.split(' ').permutations(moved.split(' ').count()) {
                best = best.max(score("jaro-winkler", fixed, &order.join(" ")).similarity);
            }
        }
        prop_assert_eq!(score("permuted-winkler", &a, &b).similarity, best);
    }

}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_mixed_batch_scores_as_its_pairs_do(
        typed in text(),
        texts in prop::collection::vec(text(), 0..40),
    ) {
        let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
        for metric in ["hamming", "damerau-levenshtein", "jaro-winkler", "qgram"] {
            let singly: Vec<_> = texts.iter().map(|text| score(metric, &typed, text)).collect();
            prop_assert_eq!(score_batch(metric, &typed, &texts).unwrap(), singly);
        }
    }
}

/// Random strings seldom put a swap on the edge of a block, so this puts every short pair there.
#[test]
fn edit_metrics_agree_on_every_short_pair_across_a_block_edge() {
    let short = (0..=4).flat_map(|length| {
        vec!["abc".chars(); length]
            .into_iter()
            .multi_cartesian_product()
    });
    let short: Vec<String> = short.map(String::from_iter).collect();
    for (metric, gap) in EDIT_METRICS {
        for a in &short {
            let expected: Vec<_> = short
                .iter()
                .map(|b| textbook::edit_distance(a, b, gap))
                .collect();
            for lead in [0, 61, 62, 63] {
                let texts: Vec<_> = short.iter().map(|b| "-".repeat(lead) + b).collect();
                let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
                let scores = score_batch(metric, &("-".repeat(lead) + a), &texts).unwrap();
                let found: Vec<_> = scores.iter().map(|score| score.distance).collect();
                assert_eq!(found, expected, "{metric} of {a} after {lead}");
            }
        }
    }
}
