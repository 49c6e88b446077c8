//! Identity, symmetry and the triangle inequality.

use itertools::Itertools;
use proptest::prelude::*;
use spelld_registry::Registry;

use crate::{pair, score, seeded};

fn breaks_triangle(metric: &str, [a, b, c]: [&str; 3]) -> bool {
    let distance = |x, y| score(metric, x, y).distance;
    distance(a, c) > distance(a, b) + distance(b, c) + 1e-9
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn every_metric_is_symmetric_and_gives_equal_strings_one(
        (a, b) in prop_oneof![pair(), ("[abé ]{0,9}", "[abé ]{0,9}")],
    ) {
        for metric in Registry::built_in().snapshot().iter() {
            let name = metric.name();
            prop_assert_eq!(score(name, &a, &b), score(name, &b, &a), "{}", name);
            let same = score(name, &a, &a);
            // Only `permuted-winkler` may pass over a string, for its number of words.
            if same.is_comparable() || name != "permuted-winkler" {
                prop_assert_eq!((same.similarity, same.distance), (1.0, 0.0), "{}", name);
            }
        }
    }

    #[test]
    fn ncd_gives_one_to_equal_strings_alone((a, b) in pair()) {
        prop_assert_eq!(score("ncd", &a, &b).similarity == 1.0, a == b);
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn true_distances_keep_the_triangle_inequality(
        any_length in prop::array::uniform3("[abé]{0,5}"),
        one_length in prop::array::uniform3("[abé]{4}"),
    ) {
        for metric in ["levenshtein", "damerau-levenshtein", "bag", "qgram"] {
            prop_assert!(!breaks_triangle(metric, any_length.each_ref().map(String::as_str)));
        }
        prop_assert!(!breaks_triangle("hamming", one_length.each_ref().map(String::as_str)));
    }
}

#[test]
fn the_others_break_it() {
    assert!(breaks_triangle("osa", ["CA", "AC", "ABC"]));
    for metric in ["jaro", "jaro-winkler", "sorted-winkler", "permuted-winkler"] {
        assert!(breaks_triangle(metric, ["ab", "abcd", "xxcd"]), "{metric}");
    }
    // Which runs break it depends on the compressor's choices.
    let runs = [1, 2, 3, 4, 5, 8, 16, 300].map(|length| "a".repeat(length));
    let mut triples = runs.iter().permutations(3);
    assert!(triples.any(|runs| breaks_triangle("ncd", [runs[0], runs[1], runs[2]])));
}
