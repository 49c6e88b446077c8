//! Checking and fixing English, and the laws of a fix.

use std::sync::{Arc, LazyLock};

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use spelld_speller::{Dictionary, Settings, Speller};
use spelld_text::{Checker, Fixed, Format, TextError};

static ENGLISH: LazyLock<Speller> =
    LazyLock::new(|| Speller::typo(Arc::new(Dictionary::english()), Settings::default()));

fn fix(text: &str, format: Format, min_confidence: Option<f64>) -> Fixed {
    Checker::new(ENGLISH.clone(), format)
        .fix(text, min_confidence, &|| true)
        .unwrap()
}

fn fixed(text: &str) -> String {
    fix(text, Format::Plain, None).text
}

#[test]
fn slips_in_prose_are_fixed() {
    assert_eq!(
        fixed("I did not recieve teh parcel in london."),
        "I did not receive the parcel in London."
    );
    assert_eq!(
        fixed("And ofcourse it wasn’t realy neccessary."),
        "And of course it wasn’t really necessary."
    );
    assert_eq!(
        fixed("Becuase of the rain, we stayed."),
        "Because of the rain, we stayed."
    );
}

#[test]
fn neighbours_choose_between_suggestions() {
    let first = |text: &str| {
        let checked = Checker::new(ENGLISH.clone(), Format::Plain)
            .check(text, &|| true)
            .unwrap();
        checked.findings[0].suggestions[0].word.clone()
    };
    assert_eq!(first("some hot tez"), "tea");
    assert_eq!(first("about tez years ago"), "ten");
}

#[test]
fn what_may_be_right_is_reported_and_left() {
    for text in [
        "Compare the sound-alikes first.",
        "Ask Mr Recieve about it.",
        "Varker is here.",
        "Goverment",
        "We use kubectl for the job.",
        "They were intrusted with the ratifications.",
        "Store the numbers in either big-endian or little-endian order.",
        "It is up to you how to deduplicate the rows.",
        "The calls are inlined by the compiler.",
        "The size is a struct that is big.",
        "Use thiserror if you care about it: see https://example.org/thiserror",
        "Thanks for the help, muchas gracias.",
        "I talked to micheal about the refund.",
        "The column \"adress\" does not exist in the table.",
        "Wages of the farmworkers rose.",
        "Das ist ein alter Mann, und er will nicht mit in die Stadt.",
        "Le gouvernement a une responsabilité envers les enfants.",
    ] {
        let fixed = fix(text, Format::Plain, None);
        assert_eq!(fixed.text, text);
        assert!(!fixed.left.findings.is_empty(), "{text}");
    }
}

#[test]
fn a_text_that_is_mostly_foreign_is_left_whole() {
    let german = "Wir haben gestern lange darüber gesprochen, warum niemand kommen wollte. ";
    assert_eq!(fixed("It is the goverment."), "It is the government.");
    let mixed = format!("{german}{german}It is the goverment.");
    assert_eq!(fixed(&mixed), mixed);
}

#[test]
fn english_with_many_slips_is_not_foreign() {
    assert_eq!(fixed("I recieve teh mesage"), "I receive the message");
}

#[test]
fn a_formula_is_not_prose() {
    let formula = "=IF(A1=\"the adress\"; recieve; the thing)";
    assert_eq!(fix(formula, Format::Plain, Some(0.0)).text, formula);
}

#[test]
fn slips_that_a_fix_uncovers_are_fixed_at_once() {
    let checker = Checker::new(ENGLISH.clone(), Format::Plain).with_real_words(true);
    assert_eq!(
        checker
            .fix("we saw teh the dog", None, &|| true)
            .unwrap()
            .text,
        "we saw the dog"
    );
    assert_eq!(
        fix("lap tpo bag", Format::Query, Some(0.0)).text,
        "laptop bag"
    );
}

#[test]
fn zero_applies_every_first_suggestion() {
    assert_eq!(
        fix("Ask Mr Recieve", Format::Plain, Some(0.0)).text,
        "Ask Mr Receive"
    );
}

#[test]
fn a_script_that_the_dictionary_lacks_is_no_finding() {
    let checked =
        Checker::new(ENGLISH.clone(), Format::Plain).check("the слово, 単語 and λέξη", &|| true);
    assert_eq!(checked.unwrap().findings, []);
}

#[test]
fn work_stops_when_asked() {
    let checked = Checker::new(ENGLISH.clone(), Format::Plain).check("A text.", &|| false);
    assert!(matches!(checked, Err(TextError::Cancelled)));
}

fn texts() -> impl Strategy<Value = String> {
    let word = select(vec![
        "the",
        "of",
        "cup",
        "I",
        "years",
        "teh",
        "tez",
        "recieve",
        "Becuase",
        "alot",
        "iphone",
        "london",
        "dont",
        "shuldn’t",
        "wifi",
        "WROD",
        "parseHeadr",
        "nicht",
        "Varker",
        "cafe\u{301}",
        "слово",
        "kx-470",
        "a.org/teh",
        "🌻",
        "etc",
        "42",
        "thsi",
        "si",
        "wa",
    ]);
    let gap = select(vec![
        " ", " ", " ", " ", ". ", ", ", "-", "\n", "\r\n\r\n", "'", " *", "` ", "_", "/", "\u{AD}",
    ]);
    let piece = (word, gap).prop_map(|(word, gap)| format!("{word}{gap}"));
    prop::collection::vec(piece, 0..14).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_fix_changes_only_its_edits_and_a_second_changes_nothing(
        text in texts(),
        format in select(vec![Format::Plain, Format::Markdown, Format::Code, Format::Query]),
        min_confidence in select(vec![None, Some(0.0), Some(0.5)]),
    ) {
        let once = fix(&text, format, min_confidence);
        let mut rebuilt = text.clone();
        for edit in once.edits.iter().rev() {
            rebuilt.replace_range(edit.span.clone(), &edit.replacement);
        }
        prop_assert_eq!(&rebuilt, &once.text);
        prop_assert!(once.edits.is_sorted_by(|a, b| a.span.end <= b.span.start));
        prop_assert_eq!(fix(&once.text, format, min_confidence).text, once.text);
    }
}
