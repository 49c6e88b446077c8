//! A catalogue's phrases and a house style, on top of English.

use spelld_speller::{Dictionary, Layers, Settings, Speller};
use spelld_text::{Checker, Format};

fn checker(list: &str, format: Format) -> Checker {
    let own = Dictionary::from_bytes(list.into()).unwrap().into();
    let layers = Layers::built_in("en").unwrap().with_words(own);
    Checker::new(Speller::typo(layers, Settings::default()), format)
}

fn fixed(checker: &Checker, text: &str) -> String {
    checker.fix(text, None, &|| true).unwrap().text
}

const STYLE: &str = "could of,always-flag,could have\ne-mail,always-flag,email\n\
    Github,always-flag,GitHub\nvery unique,always-flag";

#[test]
fn flagged_words_and_phrases_are_replaced() {
    let house = checker(STYLE, Format::Plain).with_real_words(true);
    assert_eq!(
        fixed(
            &house,
            "We could  of sent an e-mail on Github. Could of? It could, of course."
        ),
        "We could have sent an email on GitHub. Could have? It could, of course."
    );
    assert_eq!(
        fixed(&checker(STYLE, Format::Query), "e-mail client"),
        "email client"
    );
}

#[test]
fn a_flagged_phrase_with_no_replacement_is_one_finding_and_stays() {
    let house = checker(STYLE, Format::Plain);
    let fixed = house.fix("a very unique idea", None, &|| true).unwrap();
    assert_eq!(fixed.text, "a very unique idea");
    let spans: Vec<_> = fixed
        .left
        .findings
        .iter()
        .map(|it| (it.span.start, it.span.end))
        .collect();
    assert_eq!(spans, [(2, 13)]);
}

#[test]
fn a_word_is_corrected_by_the_phrase_that_it_is_in() {
    let catalogue = "zorvix trail runner\nshirtt happens\nquembal tea";
    for format in [Format::Plain, Format::Query] {
        let shop = checker(catalogue, format);
        for (typed, meant) in [
            ("the zorvex trail runner", "the zorvix trail runner"),
            ("the shirtt hapens shop", "the shirtt happens shop"),
            ("quembal tez", "quembal tea"),
        ] {
            assert_eq!(fixed(&shop, typed), meant, "{format:?}");
        }
        let outside = shop.find("a blue shirtt", &|| true).unwrap().findings;
        assert_eq!(outside[0].span, 7..13);
    }
}

#[test]
fn a_replacement_that_holds_a_flagged_word_is_made_once() {
    let house = checker("tut,always-flag,tut tut tut", Format::Plain);
    assert_eq!(fixed(&house, "we said tut"), "we said tut tut tut");
}

#[test]
fn the_gap_in_a_phrase_is_no_suggestion() {
    let shop = checker("zorvix -tea", Format::Query);
    let findings = shop.check("zorvix é tea", &|| true).unwrap().findings;
    let suggested: Vec<_> = findings.iter().flat_map(|it| &it.suggestions).collect();
    assert!(!findings.is_empty() && suggested.iter().all(|it| !it.word.is_empty()));
}

#[test]
fn the_words_of_a_stacked_catalogues_titles_are_known_and_suggested() {
    let titles = "Proactiv cleanser\nSkechers Go Walk\nNutribullet® blender";
    let titles = Dictionary::from_bytes(titles.into()).unwrap().into();
    let english = Layers::built_in("en").unwrap();
    let layers = Layers::stack(vec![english.clone(), titles]);
    assert_eq!(layers.words(), english.words() + 3);
    let speller = Speller::typo(layers, Settings::default());
    assert_eq!(speller.complete("nutrib").unwrap()[1].word, "Nutribullet");
    assert_eq!(speller.correct("wlak").unwrap().suggestions[0].word, "walk");
    let shop = Checker::new(speller, Format::Query);
    assert_eq!(fixed(&shop, "proactiv toner"), "proactiv toner");
    assert_eq!(fixed(&shop, "nutribulet cups"), "nutribullet cups");
}

#[test]
fn a_dialect_takes_its_own_spellings_but_leaves_names() {
    let dialect = |name| {
        let speller = Speller::typo(Layers::built_in(name).unwrap(), Settings::default());
        Checker::new(speller, Format::Plain)
    };
    assert_eq!(
        fixed(
            &dialect("en-GB"),
            "The gray color of the center at Pearl Harbor. Color it."
        ),
        "The grey colour of the centre at Pearl Harbor. Colour it."
    );
    assert_eq!(
        fixed(
            &dialect("en-US"),
            "Labour Party members paid for a tyre by cheque."
        ),
        "Labour Party members paid for a tire by check."
    );
}
