//! Parameters and limits, as a request meets them.

use spelld_plugin::{Candidate, Score, ScoreError};
use spelld_registry::Registry;

fn similarity(parameters: &[(&str, &str)], a: &str, b: &str) -> Result<f64, ScoreError> {
    let scorer = Registry::built_in()
        .snapshot()
        .get("jaro-winkler")
        .unwrap()
        .scorer(parameters)?;
    let mut scores = [Score::default()];
    scorer.score(a, &[Candidate::of(b)], &mut scores)?;
    Ok(scores[0].similarity)
}

#[test]
fn parameters_change_the_score() {
    for (parameters, expected) in [
        (&[][..], 5.0 / 9.0),
        (&[("boost_threshold", "0")], 29.0 / 45.0),
        (
            &[("boost_threshold", "0"), ("prefix_scale", "0.25")],
            7.0 / 9.0,
        ),
    ] {
        let found = similarity(parameters, "abxyzw", "abqrst").unwrap();
        assert!((found - expected).abs() < 1e-15, "{parameters:?} {found}");
    }
}

#[test]
fn declared_defaults_are_those_of_the_type() {
    use spelld_plugin::Metric;
    for (a, b) in [("TREAT", "TRACE"), ("a", "abcdefghij"), ("a", "abcdefghi")] {
        let direct = spelld_metrics::JaroWinkler::default().compare(a, b);
        assert_eq!(similarity(&[], a, b), Ok(direct.similarity));
    }
}

#[test]
fn bad_parameters_are_refused() {
    for (parameters, expected) in [
        (
            &[("prefix_scale", "0.26")][..],
            "prefix_scale must be from 0 to 0.25, not 0.26",
        ),
        (&[("prefix_scale", "-0.1")], "not -0.1"),
        (&[("boost_threshold", "NaN")], "not NaN"),
        (&[("prefix_scale", "0,1")], "prefix_scale cannot be \"0,1\""),
        (
            &[("scale", "0.1")],
            "no parameter \"scale\"; it has prefix_scale, boost_threshold",
        ),
        (
            &[("prefix_scale", "0"), ("prefix_scale", "0")],
            "given twice",
        ),
    ] {
        let result = similarity(parameters, "a", "b");
        assert!(
            matches!(&result, Err(ScoreError::Refused(reason)) if reason.contains(expected)),
            "{result:?}"
        );
    }
}

#[test]
fn the_length_limit_counts_characters_on_both_sides() {
    let most = Registry::built_in()
        .snapshot()
        .get("jaro-winkler")
        .unwrap()
        .max_chars();
    let (longest, too_long) = ("é".repeat(most), "e".repeat(most + 1));
    assert_eq!(similarity(&[], &longest, &longest), Ok(1.0));
    assert!(matches!(
        similarity(&[], &too_long, "e"),
        Err(ScoreError::Refused(_))
    ));
    assert!(matches!(
        similarity(&[], "e", &too_long),
        Err(ScoreError::Refused(_))
    ));
}
