//! A Hunspell dictionary with a list of frequencies.

use std::fs;
use std::path::Path;

use spelld_speller::{Dictionary, DictionaryError, Settings, Speller};

fn load(name: &str, counts: &str) -> Result<Dictionary, DictionaryError> {
    let path = |extension| {
        Path::new(env!("CARGO_TARGET_TMPDIR"))
            .join(name)
            .with_extension(extension)
    };
    fs::write(path("aff"), "COMPOUNDBEGIN B\nCOMPOUNDEND E\n").unwrap();
    fs::write(path("dic"), "5\nBahn\nZahn/B\nKahn\narzt/E\nrad/E\n").unwrap();
    fs::write(path("txt"), counts).unwrap();
    Dictionary::load_hunspell(&path("dic"), Some(&path("txt")), None)
}

#[test]
fn counts_rank_words_in_any_case_and_add_no_misspelling() {
    let dictionary = load("counted", "kahn 900\nZahn 30\nzahnarzt 5\nzahnartz 2\n").unwrap();
    assert!(!dictionary.has_guessed_counts());
    assert_eq!(dictionary.words(), 6, "the counted compound is listed");
    let speller = Speller::typo(dictionary, Settings::default());
    let suggestions = speller.correct("Pahn").unwrap().suggestions;
    let words: Vec<_> = suggestions.iter().map(|it| &*it.word).collect();
    assert_eq!(words[..3], ["Kahn", "Zahn", "Bahn"]);
    let known = ["Zahnarzt", "Zahnrad", "zahnartz", "kahn"].map(|word| speller.knows(word));
    assert_eq!(known, [true, true, false, false]);
}

#[test]
fn a_list_with_no_counts_is_refused() {
    let error = load("uncounted", "kahn\n").err().unwrap().to_string();
    assert!(
        error.ends_with("uncounted.txt: no word has a count"),
        "{error}"
    );
}
