//! Search queries, real-word slips and doubled words, through the checker.

use std::sync::LazyLock;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use spelld_speller::{Dictionary, Settings, Speller};
use spelld_text::{Checker, FindingKind, Format, MAX_QUERY_CHARS};

static ENGLISH: LazyLock<Speller> =
    LazyLock::new(|| Speller::typo(Dictionary::english(), Settings::default()));

fn listing(words: &str) -> Speller {
    Speller::typo(
        Dictionary::from_bytes(words.into()).unwrap(),
        Settings::default(),
    )
}

fn fix(speller: &Speller, query: &str, min_confidence: Option<f64>) -> String {
    let checker = Checker::new(speller.clone(), Format::Query);
    checker.fix(query, min_confidence, &|| true).unwrap().text
}

/// Each finding among the known words of some prose: its kind, its text and its first suggestion.
fn slips<'a>(speller: &Speller, text: &'a str) -> Vec<(FindingKind, &'a str, String)> {
    let checker = Checker::new(speller.clone(), Format::Plain).with_real_words(true);
    let findings = checker.check(text, &|| true).unwrap().findings.into_iter();
    findings
        .filter(|finding| finding.kind != FindingKind::Unknown)
        .map(|finding| {
            (
                finding.kind,
                &text[finding.span],
                finding.suggestions[0].word.clone(),
            )
        })
        .collect()
}

#[test]
fn queries_are_put_right_by_default() {
    for (typed, meant) in [
        ("runningshoes for wmen", "running shoes for women"),
        ("head phones", "headphones"),
        ("Head Phones", "Headphones"),
        ("hea dphones", "headphones"),
        ("cheapflightstolondon", "cheap flights to london"),
        ("flights form london", "flights from london"),
        ("hotels in new yrok", "hotels in new york"),
    ] {
        assert_eq!(fix(&ENGLISH, typed, None), meant);
        assert_eq!(fix(&ENGLISH, meant, None), meant);
    }
}

#[test]
fn a_suggestion_keeps_the_case_that_was_typed() {
    assert_eq!(fix(&ENGLISH, "RUNNING SHOSE", Some(0.0)), "RUNNING SHOES");
    assert_eq!(fix(&ENGLISH, "Running Shose", Some(0.0)), "Running Shoes");
}

#[test]
fn models_brands_and_right_queries_stay_even_with_no_threshold() {
    for query in [
        "rtx 4070 ti",
        "ThinkPad x1",
        "kubernetes ingress",
        "cat litter box",
        "paris hotels",
        "head, phones",
        "form",
        "купить shoes",
        "",
        " ",
    ] {
        assert_eq!(fix(&ENGLISH, query, Some(0.0)), query);
    }
}

#[test]
fn a_word_splits_more_than_once_with_no_bigrams() {
    let speller = listing("red\nwool\nwinter\nhat\n");
    assert_eq!(
        fix(&speller, "redwoolwinterhat", None),
        "red wool winter hat"
    );
}

#[test]
fn a_bound_on_edits_holds_for_slips_and_spaces() {
    let settings = Settings {
        max_distance: Some(0),
        ..Settings::default()
    };
    let exact = ENGLISH.clone().with_settings(settings);
    for query in ["head phones", "cheapflightstolondon", "flights form london"] {
        assert_eq!(fix(&exact, query, Some(0.0)), query);
    }
}

#[test]
fn the_longest_query_keeps_its_confidences() {
    let times = MAX_QUERY_CHARS / "new yrok ".len();
    assert_eq!(
        fix(&ENGLISH, &"new yrok ".repeat(times), None),
        "new york ".repeat(times)
    );
}

#[test]
fn slips_and_doubled_words_are_found_in_prose() {
    assert_eq!(
        slips(
            &ENGLISH,
            "It is faster then light. The the dog sat on the\nthe mat."
        ),
        [
            (FindingKind::RealWord, "then", "than".into()),
            (FindingKind::Doubled, "The the", "The".into()),
            (FindingKind::Doubled, "the\nthe", "the".into()),
        ]
    );
}

#[test]
fn right_prose_has_no_slips() {
    for text in [
        "She had had enough, and said that that was very very bad.",
        "Run faster, then rest.",
        "It was the law that he referred to to prove it.",
        "Give it a A grade, or a a-side.",
    ] {
        assert_eq!(slips(&ENGLISH, text), [], "{text}");
    }
}

#[test]
fn frequency_alone_makes_no_slip() {
    assert_eq!(
        slips(&listing("the\t100000000000\nthee\t1\nsee\t1\n"), "see thee"),
        []
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn findings_are_in_order_and_their_confidences_are_probabilities(
        pieces in vec(select(&["head", "phones", "form", "wmen", "to", "4070", "é", "İß", "l'", " ", " ", " ", "-", ", "][..]), 0..10),
    ) {
        let query = pieces.concat();
        let checked = Checker::new(ENGLISH.clone(), Format::Query).check(&query, &|| true).unwrap();
        let mut end = 0;
        for finding in checked.findings {
            prop_assert!(end <= finding.span.start && query.get(finding.span.clone()).is_some());
            end = finding.span.end;
            let total: f64 = finding.suggestions.iter().map(|suggestion| suggestion.confidence).sum();
            prop_assert!((0.0..1.001).contains(&total));
        }
    }
}
