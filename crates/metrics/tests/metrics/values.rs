//! Known values, parameters and limits.

use spelld_plugin::ScoreError;
use spelld_registry::Registry;

use crate::{assert_close, score, score_batch, try_score};

#[test]
fn distances() {
    for (metric, a, b, distance) in [
        ("hamming", "KAROLIN", "KERSTIN", 3.0),
        ("hamming", "TALK", "ALSO", 4.0),
        ("hamming", "кошка", "кошko", 2.0),
        ("levenshtein", "GRATE", "GIRAFFE", 3.0),
        ("levenshtein", "TALK", "ALSO", 3.0),
        ("levenshtein", "GIFT", "FIT", 2.0),
        ("levenshtein", "to", "out", 3.0),
        ("osa", "CA", "ABC", 3.0),
        ("osa", "to", "out", 3.0),
        ("damerau-levenshtein", "GIFT", "FIT", 2.0),
        ("damerau-levenshtein", "CA", "ABC", 2.0),
        ("damerau-levenshtein", "to", "out", 2.0),
        ("qgram", "night", "nacht", 6.0),
        ("bag", "aab", "abbb", 2.0),
    ] {
        assert_eq!(score(metric, a, b).distance, distance, "{metric} {a} {b}");
    }
}

#[test]
fn hamming_tells_lengths_in_characters_from_lengths_in_bytes() {
    let texts = ["cafe", "café", "çafe", "caé", "caf", "", "cafes", "cafeé"];
    let scores = score_batch("hamming", "cafe", &texts).unwrap();
    let distances: Vec<_> = scores.iter().map(|score| score.distance).collect();
    assert_eq!(distances[..3], [0.0, 1.0, 1.0]);
    assert_eq!(distances[3..], [f64::INFINITY; 5]);
}

#[test]
fn similarities() {
    for (metric, a, b, similarity) in [
        ("jaro", "CARTEL", "TRACE", 53. / 90.),
        ("jaro", "TREAT", "TRACE", 11. / 15.),
        ("jaro", "ABCDEF", "BCADEF", 17. / 18.),
        ("jaro", "stone", "notes", 28. / 45.),
        ("jaro", "photographs", "photography", 31. / 33.),
        ("jaro", "abxyzw", "abqrst", 5. / 9.),
        ("jaro", "k", "k", 1.0),
        ("jaro", "", "", 1.0),
        ("jaro", "dog", "pin", 0.0),
        ("jaro", "", "k", 0.0),
        // No boost at the threshold itself.
        ("jaro-winkler", "a", "abcdefghij", 0.7),
        ("jaro-winkler", "TREAT", "TRACE", 59. / 75.),
        ("jaro-winkler", "photographs", "photography", 53. / 55.),
        ("jaro-winkler", "abxyzw", "abqrst", 5. / 9.),
        (
            "jaro-winkler:boost_threshold=0",
            "abxyzw",
            "abqrst",
            29. / 45.,
        ),
        (
            "jaro-winkler:prefix_scale=0.25",
            "TREAT",
            "TRACE",
            13. / 15.,
        ),
        ("sorted-winkler", " de  la Cruz", "Cruz, de la", 1.0),
        ("sorted-winkler:prefix_scale=0", "TREAT", "TRACE", 11. / 15.),
        ("permuted-winkler", "a b c d e f", "f e d c b a", 1.0),
        ("qgram", "night", "nacht", 0.5),
        ("ncd", "", "abc", 0.0),
    ] {
        assert_close(score(metric, a, b).similarity, similarity);
    }
}

#[test]
fn edit_similarities_meet_round_thresholds_exactly() {
    for (a, b, similarity) in [("кошка", "кошко", 0.8), ("abcde", "a", 0.2), ("a", "", 0.0)]
    {
        assert_eq!(score("osa", a, b).similarity, similarity, "{a} {b}");
    }
}

#[test]
fn jaro_winkler_is_the_nearest_number_to_its_true_value() {
    // With a common start of `m` and no other match, the counts are known.
    for (scale, hundredths) in [("0.1", 10), ("0.07", 7), ("0.25", 25)] {
        let metric = format!("jaro-winkler:prefix_scale={scale}");
        for (m, a, b) in itertools::iproduct!(1..18, 0..5, 0..5) {
            let [typed, text] = [("x", a), ("y", b)].map(|(c, n)| "s".repeat(m) + &c.repeat(n));
            let (a, b) = (m + a, m + b);
            let (part, whole) = (m * (a + b) + a * b, 3 * a * b);
            let prefix = if 10 * part > 7 * whole { m.min(4) } else { 0 };
            let part = 100 * part + prefix * hundredths * (whole - part);
            let expected = part as f64 / (100 * whole) as f64;
            let in_lanes = score_batch(&metric, &typed, &[&text, &text]).unwrap()[0];
            let found = [score(&metric, &typed, &text), in_lanes].map(|score| score.similarity);
            assert_eq!(found, [expected; 2], "{metric} {typed} {text}");
        }
    }
}

#[test]
fn a_swap_may_span_a_gap_of_any_length_at_any_place() {
    for before in (0..3).chain(56..68).chain(124..130) {
        for gap in [0, 1, 2, 5, 64, 130] {
            let (before, between) = ("x".repeat(before), "-".repeat(gap));
            let (a, b) = (format!("{before}ab!"), format!("{before}b{between}a!"));
            for (a, b) in [(&a, &b), (&b, &a)] {
                let distance = score("damerau-levenshtein", a, b).distance;
                assert_eq!(distance as usize, gap + 1, "{a} {b}");
            }
        }
    }
}

#[test]
fn a_bad_parameter_is_refused_by_name() {
    for (metric, parameter, value) in [
        ("jaro-winkler", "prefix_scale", "0.26"),
        ("jaro-winkler", "prefix_scale", "NaN"),
        ("permuted-winkler", "boost_threshold", "-1"),
        ("qgram", "q", "0"),
        ("qgram", "q", "7"),
        ("osa", "cutoff", "-1"),
        ("levenshtein", "cutoff", "1.5"),
    ] {
        let outcome = try_score(&format!("{metric}:{parameter}={value}"), "a", "b");
        let is_named = matches!(&outcome, Err(ScoreError::Refused(why)) if why.contains(parameter));
        assert!(is_named, "{outcome:?}");
    }
}

#[test]
fn each_metric_takes_its_longest_input_and_no_more() {
    for metric in Registry::built_in().snapshot().iter() {
        let longest = "é".repeat(metric.max_chars());
        assert_eq!(score(metric.name(), &longest, &longest).similarity, 1.0);
        assert!(try_score(metric.name(), "a", &(longest + "é")).is_err());
    }
    assert!(!score("permuted-winkler", "a", "a b c d e f g").is_comparable());
}
