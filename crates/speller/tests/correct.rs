//! Correction by string metrics, through the crate's public interface.

use std::sync::Arc;

use proptest::collection::btree_map;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use spelld_registry::Registry;
use spelld_speller::typo::Model;
use spelld_speller::{CorrectError, Dictionary, LengthError, Settings, Speller};

fn dictionary(words: &str) -> Dictionary {
    Dictionary::from_bytes(words.into()).unwrap()
}

fn speller_with(dictionary: Dictionary, metric: &str, settings: Settings) -> Speller {
    let scorer = Registry::built_in()
        .snapshot()
        .get(metric)
        .unwrap()
        .scorer(&[])
        .unwrap();
    Speller::new(Arc::new(dictionary), scorer, settings)
}

fn speller(words: &str, max_distance: Option<u8>) -> Speller {
    let settings = Settings {
        max_distance,
        ..Settings::default()
    };
    speller_with(dictionary(words), "damerau-levenshtein", settings)
}

fn suggested(speller: &Speller, word: &str) -> Vec<String> {
    speller
        .correct(word)
        .unwrap()
        .suggestions
        .into_iter()
        .map(|s| s.word)
        .collect()
}

#[test]
fn the_embedded_dictionary_is_compiled_from_its_source() {
    let source = Dictionary::load("dictionaries/en/words.tsv".as_ref()).unwrap();
    let model = Model::load("dictionaries/en/en.model".as_ref()).unwrap();
    // These two have no source but the recipe's packages.
    let english = Dictionary::english();
    let compiled = source
        .with_language(&"en".parse().unwrap())
        .with_sounds()
        .with_model(&model)
        .with_bigrams(english.bigrams().unwrap())
        .with_rare_words(english.rare_words().unwrap());
    assert!(
        compiled.as_bytes() == english.as_bytes(),
        "run the recipe again"
    );
    for dialect in ["dictionaries/en/en-GB", "dictionaries/en/en-US"] {
        let source = Dictionary::load(format!("{dialect}.tsv").as_ref()).unwrap();
        let compiled = std::fs::read(format!("{dialect}.spelld")).unwrap();
        assert!(source.with_sounds().as_bytes() == compiled, "{dialect}");
    }
}

#[test]
fn edits_count_characters() {
    for (words, bound, typed, distance) in [
        ("кошка", 1, "кошко", Some(1)),
        ("characterization", 3, "charactarizasiom", Some(3)),
        ("garden", 1, "gadren", Some(1)),
        ("blanket", 1, "vlanket", Some(1)),
        ("книга", 1, "кнуго", None),
    ] {
        let suggestions = speller(words, Some(bound))
            .correct(typed)
            .unwrap()
            .suggestions;
        let found: Vec<_> = suggestions.iter().map(|s| (&*s.word, s.distance)).collect();
        assert_eq!(
            found,
            Vec::from_iter(distance.map(|distance| (words, distance)))
        );
    }
}

#[test]
fn a_swap_is_two_edits_on_request() {
    let settings = Settings {
        no_swaps: true,
        ..Settings::default()
    };
    let speller = speller_with(dictionary("garden"), "damerau-levenshtein", settings);
    assert_eq!(
        speller.correct("gadren").unwrap().suggestions[0].distance,
        2
    );
}

#[test]
fn an_unset_bound_widens_to_half_the_word() {
    assert_eq!(
        suggested(&speller("characterization", None), "karactarisation"),
        ["characterization"]
    );
    assert!(suggested(&speller("characterization", Some(2)), "karactarisation").is_empty());
    assert!(suggested(&speller("cat", None), "жук").is_empty());
}

#[test]
fn known_words_are_as_stored_in_capitals_or_capitalised() {
    let speller = speller(
        "river\nLondon\niPhone\ngröße\njalapeño\nshouldn't\n'tis",
        None,
    );
    for word in [
        "river",
        "River",
        "RIVER",
        "London",
        "LONDON",
        "iPhone",
        "GRÖSSE",
        "GRÖẞE",
        "Größe",
        "jalapen\u{303}o",
        "shouldn’t",
        "'Tis",
        " river ",
    ] {
        let correction = speller.correct(word).unwrap();
        assert!(
            correction.known && correction.suggestions.is_empty(),
            "{word}"
        );
    }
    for (word, right) in [
        ("london", "London"),
        ("rIver", "river"),
        ("RIver", "River"),
        ("Iphone", "iPhone"),
        ("grösse", "größe"),
    ] {
        let correction = speller.correct(word).unwrap();
        assert!(!correction.known, "{word}");
        assert_eq!(
            (
                &*correction.suggestions[0].word,
                correction.suggestions[0].distance
            ),
            (right, 0)
        );
    }
}

#[test]
fn suggestions_take_the_typed_pattern_or_their_own() {
    let speller = speller(
        "receive 1\nLondon 1\nwhich 1\nshouldn't 1\nLEDs 50\nlids 400\nless 900",
        None,
    );
    for (typed, first) in [
        ("Recieve", "Receive"),
        ("RECIEVE", "RECEIVE"),
        ("londn", "London"),
        ("Hwich", "Which"),
        ("leds", "LEDs"),
        ("shuldn’t", "shouldn’t"),
    ] {
        assert_eq!(suggested(&speller, typed)[0], first);
    }
}

#[test]
fn each_part_of_a_phrase_may_be_capitalised() {
    let speller = speller("well-known\nice cream\nırmak", None);
    for word in [
        "Well-Known",
        "Well-known",
        "Ice Cream",
        "ice\u{A0}cream",
        "IRMAK",
        "Irmak",
    ] {
        assert!(speller.correct(word).unwrap().known, "{word}");
    }
    assert_eq!(suggested(&speller, "Ice Craem"), ["Ice Cream"]);
}

#[test]
fn spellings_that_differ_in_case_alone_take_one_place() {
    let speller = speller("Polish,9\npolish,5\nMaße,3\nMasse,4", Some(1));
    assert_eq!(suggested(&speller, "polsh"), ["polish"]);
    assert_eq!(suggested(&speller, "Polsh"), ["Polish"]);
    assert_eq!(suggested(&speller, "Massee"), ["Masse", "Maße"]);
}

#[test]
fn a_marked_word_is_accepted_but_never_offered() {
    let speller = speller("darn\t900\tnever-suggest\nDarn\t3\nbarn\t100", None);
    assert_eq!(suggested(&speller, "garn"), ["barn"]);
    assert_eq!(suggested(&speller, "dARN"), ["barn"]);
    assert!(speller.correct("darn").unwrap().known);
}

#[test]
fn extra_words_are_known_and_offered_once() {
    let extra = ["zorvix".to_owned(), "river".to_owned()];
    let speller = speller("river", None).with_extra_words(&extra).unwrap();
    assert!(speller.correct("Zorvix").unwrap().known);
    assert_eq!(suggested(&speller, "zorvex"), ["zorvix"]);
    assert_eq!(suggested(&speller, "rivr"), ["river"]);
}

#[test]
fn repeats_add_up_and_large_counts_are_kept() {
    let dictionary = dictionary("river 5000000000\nlake 3\nriver 7\n");
    let count = |word| {
        dictionary
            .spellings(dictionary.index().id(word).unwrap())
            .next()
            .unwrap()
            .count
    };
    assert_eq!(
        (dictionary.words(), count("river"), count("lake")),
        (2, 5_000_000_007, 3)
    );
}

#[test]
fn words_outside_the_limits_are_refused() {
    let speller = speller("river", None);
    assert!(matches!(
        speller.correct(" "),
        Err(CorrectError::Length(LengthError::Empty))
    ));
    assert!(speller.correct(&"ß".repeat(64)).is_ok());
    assert!(matches!(
        speller.correct(&"é".repeat(65)),
        Err(CorrectError::Length(LengthError::TooLong))
    ));
    let error = Dictionary::from_bytes(format!("river\n{}", "x".repeat(65)).into())
        .err()
        .unwrap();
    assert!(error.to_string().starts_with("line 2:"), "{error}");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn ranking_agrees_with_sorting_every_word(
        words in btree_map("[abcé]{1,6}", 1..4u64, 1..120),
        typed in "[abcé]{1,6}",
        limit in 1..6usize,
        bound in 0..=4u8,
        metric in prop::sample::select(vec!["damerau-levenshtein", "osa"]),
    ) {
        let list: String = words.iter().map(|(word, count)| format!("{word}\t{count}\n")).collect();
        let settings = Settings { limit, max_distance: Some(bound), suggest_for_known: true, no_swaps: false };
        let distance = if metric == "osa" { strsim::osa_distance } else { strsim::damerau_levenshtein };
        let mut expected: Vec<&str> = words.keys().map(String::as_str).collect();
        expected.retain(|word| strsim::osa_distance(&typed, word) <= bound.into());
        expected.sort_by_key(|&word| (distance(&typed, word), std::cmp::Reverse(words[word])));
        expected.truncate(limit);
        prop_assert_eq!(suggested(&speller_with(dictionary(&list), metric, settings), &typed), expected);
    }
}
