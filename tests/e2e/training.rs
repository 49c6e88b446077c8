//! `spelld train`, and `spelld dict build` with a model or bigrams.

use std::fs;

use crate::harness::{Sandbox, assert_mentions};

const PAIRS: usize = 150;
const TRAIN: &str = "train pairs.tsv --dictionary xx=words.txt";

/// The `nth` stem of an invented language: three syllables, none with a `k`, `m` or `t`.
fn stem(nth: usize) -> String {
    const SYLLABLES: [&str; 11] = [
        "ba", "de", "fi", "go", "lu", "ne", "pa", "ri", "so", "vu", "za",
    ];
    // A stride that shares no factor with 11 spreads the stems, and repeats none.
    let code = nth * 487;
    [1, 11, 121]
        .map(|place| SYLLABLES[code / place % 11])
        .concat()
}

/// Each stem has a word in `-ka` and a commoner one in `-ta`. The language's writers put `m` for
/// `k`, which the corpus shows on all stems but the last.
fn invented_language() -> Sandbox {
    let sandbox = Sandbox::new();
    let words = (0..=PAIRS)
        .map(stem)
        .map(|s| format!("{s}ka 100\n{s}ta 400\n"));
    sandbox.write("words.txt", words.collect::<String>());
    let pairs = (0..PAIRS).map(stem).map(|s| format!("{s}ma\t{s}ka\n"));
    sandbox.write("pairs.tsv", pairs.collect::<String>());
    sandbox
}

#[test]
fn a_trained_model_changes_the_ranking_of_a_word_that_it_never_saw() {
    let sandbox = invented_language();
    let stem = stem(PAIRS);
    let first = |file| {
        sandbox.succeeds(&format!(
            "correct --limit 1 --dictionary xx={file} {stem}ma"
        ))
    };
    assert_eq!(first("words.txt"), format!("{stem}ma -> {stem}ta\n"));

    let report = sandbox.succeeds(TRAIN);
    assert_mentions(&report, &["kept out", "wrote pairs.model"]);
    let row = report.lines().find(|line| line.ends_with("pairs.tsv"));
    let cells: Vec<_> = row.unwrap().split_whitespace().collect();
    let top1: f64 = cells[1].trim_end_matches('%').parse().unwrap();
    assert!(cells[0] == PAIRS.to_string() && top1 > 90.0, "{report}");

    sandbox.succeeds("dict build words.txt --model pairs.model --output xx.dict");
    assert_eq!(first("xx.dict"), format!("{stem}ma -> {stem}ka\n"));

    let mut model = fs::read(sandbox.path("pairs.model")).unwrap();
    let middle = model.len() / 2;
    sandbox.write("cut.model", &model[..middle]);
    model[middle] ^= 1;
    sandbox.write("flipped.model", model);
    for (file, cause) in [("cut.model", "truncated"), ("flipped.model", "checksum")] {
        sandbox.fails(
            &format!("dict build words.txt --model {file} -o bad.dict"),
            &[file, cause],
        );
    }
    assert!(!sandbox.path("bad.dict").exists());
}

#[test]
fn a_corpus_that_cannot_teach_is_refused() {
    let sandbox = invented_language();
    sandbox.fails(&format!("{TRAIN} --output pairs.tsv"), &["input"]);
    sandbox.fails("train pairs.tsv", &["only 0 of 150"]);
    sandbox.fails("train pairs.tsv --dictionary xx=en", &["only 0 of 150"]);
    sandbox.write("xx.aff", "");
    sandbox.fails(
        "train pairs.tsv --dictionary xx=xx.dic -o xx.aff",
        &["is the input"],
    );

    let few = (0..10).map(stem).map(|s| format!("{s}ma\t{s}ka\n"));
    sandbox.write("pairs.tsv", few.collect::<String>());
    sandbox.fails(TRAIN, &["only 10 of 10", "50"]);

    let reversed = (0..PAIRS).map(stem).map(|s| format!("{s}ka\t{s}ma\n"));
    sandbox.write("pairs.tsv", reversed.collect::<String>());
    sandbox.fails(TRAIN, &["swap the columns"]);

    sandbox.write("pairs.tsv", "");
    sandbox.fails(TRAIN, &["pairs.tsv"]);
    assert!(!sandbox.path("pairs.model").exists());
}

#[test]
fn a_file_that_is_no_model_is_named() {
    let sandbox = invented_language();
    sandbox.succeeds("dict build words.txt --output plain.dict");
    sandbox.write("empty.model", "");
    for (file, cause) in [
        ("pairs.tsv", "not a model"),
        ("plain.dict", "not a model"),
        ("empty.model", "not a model"),
        ("missing.model", "No such file"),
    ] {
        sandbox.fails(
            &format!("dict build words.txt --model {file} -o xx.dict"),
            &[file, cause],
        );
    }
    assert!(!sandbox.path("xx.dict").exists());
}

#[test]
fn bigrams_choose_where_a_missing_space_goes() {
    let sandbox = Sandbox::new();
    // These words are rare, so a pair that was counted is far likelier than chance.
    sandbox.write(
        "words.txt",
        "the 100000\ncars 100\ntrip 100\ncar 100\nstrip 100\n",
    );
    for pair in ["cars trip", "car strip"] {
        sandbox.write("bigrams.txt", format!("{pair}\t50\nthe car\t20\n"));
        sandbox.succeeds("dict build words.txt --bigrams bigrams.txt --output xx.dict");
        let output = sandbox.succeeds("correct --limit 1 --dictionary xx=xx.dict carstrip");
        assert_eq!(output, format!("carstrip -> {pair}\n"));
    }
    sandbox.write("bigrams.txt", "the car\t20\nthe car trip\t5\n");
    let build = "dict build words.txt --bigrams bigrams.txt --output xx.dict";
    sandbox.fails(build, &["bigrams.txt", "line 2", "two words"]);
}
