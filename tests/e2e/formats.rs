//! Files that users have stored open, whole, in every later release.
//!
//! The fixtures are never remade. A new version of a format adds a fixture beside them.

use std::fs;

use spelld_speller::{Dictionary, Settings, Speller};

use crate::harness::{Sandbox, assert_mentions};

fn with_fixtures() -> Sandbox {
    let sandbox = Sandbox::new();
    for file in fs::read_dir("tests/fixtures/formats").unwrap() {
        let file = file.unwrap();
        sandbox.write(
            file.file_name().to_str().unwrap(),
            fs::read(file.path()).unwrap(),
        );
    }
    sandbox
}

#[test]
fn a_version_1_dictionary_keeps_every_section() {
    let sandbox = with_fixtures();
    assert_mentions(
        &sandbox.succeeds("dict info dictionary-1.spelld --json"),
        &[
            r#""language":"tr","words":14,"phrases":1,"neverSuggested":1,"alwaysFlagged":1"#,
            r#""model":true,"bigrams":true,"rareWords":true"#,
        ],
    );
    let own = "--dictionary own=dictionary-1.spelld";
    assert_eq!(
        sandbox.succeeds(&format!(
            "correct {own} --limit 1 Irmak darn paydesk teh fotograf tez"
        )),
        "Irmak (known)\ndarn (known)\npaydesk -> PayDesk\nteh -> the\nfotograf -> photograph\ntez -> ten\n"
    );
    sandbox.write("text.txt", "cup of tez");
    let fixed = sandbox.succeeds(&format!("fix {own} --min-confidence 0 text.txt"));
    assert_eq!(fixed, "cup of tea");
    let dictionary = Dictionary::load(&sandbox.path("dictionary-1.spelld")).unwrap();
    let speller = Speller::typo(dictionary, Settings::default());
    assert!(speller.is_rare_word("photograpy") && !speller.is_rare_word("photograh"));
}

#[test]
fn a_version_1_model_ranks_as_it_did() {
    let sandbox = with_fixtures();
    sandbox.write("words", "phone 100\ntone 100\n");
    sandbox.succeeds("dict build words --model model-1.model -o built");
    let reply = sandbox.succeeds("correct --dictionary own=built --json fone");
    let reply: serde_json::Value = serde_json::from_str(&reply).unwrap();
    let first = &reply["suggestions"][0];
    assert_eq!(first["word"], "phone");
    assert!((first["confidence"].as_f64().unwrap() - 0.977).abs() < 0.01);
}

#[test]
fn a_version_1_hunspell_dictionary_keeps_its_compounds_and_flags() {
    let sandbox = with_fixtures();
    let correct = "correct --limit 1 --dictionary own=hunspell-1.spelld";
    assert_eq!(
        sandbox.succeeds(&format!("{correct} haustüren hausbot KMH bootboot")),
        "haustüren (known)\nhausbot -> hausboot\nKMH -> kmh\nbootboot -> boot boot\n"
    );
    let dictionary = Dictionary::load(&sandbox.path("hunspell-1.spelld")).unwrap();
    assert!(dictionary.has_guessed_counts());
}
