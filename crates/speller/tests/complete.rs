//! Completion, through the crate's public interface.

use std::cmp::Reverse;

use proptest::collection::btree_map;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use spelld_speller::{CorrectError, Dictionary, LengthError, Settings, Speller};

fn speller_with(words: &str, settings: Settings) -> Speller {
    let dictionary = Dictionary::from_bytes(words.into()).unwrap();
    Speller::typo(dictionary, settings)
}

fn speller(words: &str, max_distance: Option<u8>) -> Speller {
    let settings = Settings {
        max_distance,
        ..Settings::default()
    };
    speller_with(words, settings)
}

fn completed(speller: &Speller, prefix: &str) -> Vec<String> {
    let suggestions = speller.complete(prefix).unwrap();
    suggestions.into_iter().map(|each| each.word).collect()
}

#[test]
fn distance_applies_to_a_prefix_of_the_entry() {
    let speller = speller("strawberry\nstream\n", Some(1));
    assert_eq!(completed(&speller, "strwab"), ["strawberry"]);
}

#[test]
fn an_exact_prefix_comes_before_a_commoner_typo() {
    let speller = speller("lantern\t10\nlandscape\t900\n", Some(1));
    let [exact, near] = &speller.complete("lant").unwrap()[..] else {
        panic!("two entries are in reach");
    };
    assert_eq!(
        (&*exact.word, exact.distance, exact.score),
        ("lantern", 0, 1.0)
    );
    assert_eq!(
        (&*near.word, near.distance, near.score),
        ("landscape", 1, 0.75)
    );
    assert!((exact.confidence - 10.0 / 19.0).abs() < 1e-5);
    assert!((near.confidence - 9.0 / 19.0).abs() < 1e-5);
}

#[test]
fn a_space_at_the_end_counts() {
    let speller = speller("iceberg\t90\nice\t50\nice cream\t5\n", Some(0));
    assert_eq!(completed(&speller, " ice"), ["iceberg", "ice", "ice cream"]);
    assert_eq!(completed(&speller, "ice  "), ["ice cream"]);
}

#[test]
fn completions_are_written_as_the_prefix_is() {
    let speller = speller("ice cream\nLondon\nshouldn't\n", Some(0));
    for (prefix, word) in [
        ("Ic", "Ice cream"),
        ("Ice C", "Ice Cream"),
        ("ICE ", "ICE CREAM"),
        ("lon", "London"),
        ("shouldn’", "shouldn’t"),
    ] {
        assert_eq!(completed(&speller, prefix), [word]);
    }
}

#[test]
fn extra_words_are_offered_once_each() {
    let speller = speller("kettle\t9\nketchup\t5\n", None);
    let speller = speller.with_extra_words(&["ketone".into(), "kettle".into()]);
    assert_eq!(
        completed(&speller.unwrap(), "ket"),
        ["kettle", "ketchup", "ketone"]
    );
}

#[test]
fn an_empty_or_overlong_prefix_is_an_error() {
    let speller = speller("word\n", None);
    for (prefix, expected) in [
        ("", LengthError::Empty),
        ("  ", LengthError::Empty),
        (&"é".repeat(65), LengthError::TooLong),
    ] {
        let result = speller.complete(prefix);
        assert!(matches!(result, Err(CorrectError::Length(error)) if error == expected));
    }
}

fn edits_to_nearest_start(prefix: &str, word: &str, no_swaps: bool) -> u32 {
    let distance = if no_swaps {
        strsim::levenshtein
    } else {
        strsim::osa_distance
    };
    let ends = word.char_indices().map(|(at, _)| at).chain([word.len()]);
    ends.map(|end| distance(prefix, &word[..end]) as u32)
        .min()
        .unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    /// `a` and `á` share a bit in the index's letter sets, and `á` and `é` a first byte.
    /// A count of 0 stands for an entry that is never suggested.
    #[test]
    fn completion_agrees_with_sorting_every_word(
        words in btree_map("[aáé語𐐨]{1,11}", 0..6u64, 1..500),
        prefix in "[aáé語𐐨]{1,10}",
        limit in prop_oneof![1..8usize, Just(500)],
        max_distance in prop::option::of(0..=4u8),
        no_swaps: bool,
    ) {
        let row = |(word, count): (&String, &u64)| match count {
            0 => format!("{word}\t9\tnever-suggest\n"),
            _ => format!("{word}\t{count}\n"),
        };
        let list: String = words.iter().map(row).collect();
        let bound = max_distance.map_or((prefix.chars().count() as u32 / 3).min(2), u32::from);
        let mut expected: Vec<(String, u32)> = words
            .keys()
            .map(|word| (word.clone(), edits_to_nearest_start(&prefix, word, no_swaps)))
            .filter(|(word, edits)| words[word] > 0 && *edits <= bound)
            .collect();
        expected.sort_by_key(|(word, edits)| (*edits, Reverse(words[word])));
        expected.truncate(limit);
        let settings = Settings { limit, max_distance, no_swaps, ..Settings::default() };
        let found = speller_with(&list, settings).complete(&prefix).unwrap();
        let found: Vec<_> = found.into_iter().map(|each| (each.word, each.distance)).collect();
        prop_assert_eq!(found, expected);
    }
}
