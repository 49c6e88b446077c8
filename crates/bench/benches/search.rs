//! Search, ranking and loading, beside `symspell_rs` with the same words, on one core.

mod common;
#[path = "common/symspell.rs"]
mod symspell;

use std::collections::BTreeSet;
use std::hint::black_box;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::time::Instant;
use std::{env, fs};

use common::{print_row, race};
use spelld_index::{Edits, Reach};
use spelld_registry::Metrics;
use spelld_speller::{Dictionary, MAX_WORD_CHARS, Settings, Speller};
use symspell_rs::{SymSpell, Verbosity};
use tempfile::{NamedTempFile, TempPath};

fn main() {
    common::start("search");
    if let [mode, who, file] = &env::args().skip(1).collect::<Vec<_>>()[..]
        && mode == "open"
    {
        return open_and_report(who, file.as_ref());
    }
    let typed = common::misspellings::read();
    let metrics = common::plugins();
    for size in ["82_765", "500_000"] {
        let list = already_folded(&symspell::word_list(size));
        let dictionary = Arc::new(Dictionary::load(&list).unwrap());
        // The peer would return at once for a word that it knows.
        let typed: Vec<&str> = typed
            .iter()
            .map(String::as_str)
            .filter(|word| dictionary.index().id(word).is_none())
            .collect();
        let title = format!("{} words, {} misspellings", dictionary.words(), typed.len());
        common::print_heading(&title, "SymSpell");
        for bound in 1..=3 {
            let peer = symspell::load(&list, bound);
            search(&dictionary, &peer, &typed, bound);
            if bound == 2 {
                rank(&dictionary, &metrics, &peer, &typed);
            }
        }
        open(&dictionary, &list);
    }
    let english = Speller::typo(Dictionary::english(), Settings::default());
    english.dictionary().warm();
    typo(&english, &typed);
    slowest_word(&english, &typed);
}

/// A copy of a list without the few words that only spelld would fold, such as those with ligatures.
fn already_folded(list: &Path) -> TempPath {
    let english = Dictionary::english();
    let text = fs::read_to_string(list).unwrap();
    let lines = text.trim_start_matches('\u{FEFF}').split_inclusive('\n');
    let copy = NamedTempFile::new().unwrap().into_temp_path();
    fs::write(
        &copy,
        lines
            .filter(|&line| english.fold(line) == line)
            .collect::<String>(),
    )
    .unwrap();
    copy
}

fn search(dictionary: &Dictionary, peer: &SymSpell, typed: &[&str], bound: u8) {
    let ours = |word: &&str| {
        let mut found = Vec::with_capacity(64);
        dictionary
            .index()
            .search(word, Reach::within(bound, Edits::WithSwaps), &mut found);
        found
    };
    let theirs =
        |word: &str, limit| peer.lookup(word, Verbosity::All, bound.into(), &None, limit, false);
    for word in typed {
        let keys = dictionary.index().keys();
        let found: BTreeSet<_> = ours(word)
            .iter()
            .map(|m| (keys.get(m.id).to_owned(), usize::from(m.distance)))
            .collect();
        let expected: BTreeSet<_> = theirs(word, None)
            .into_iter()
            .map(|s| (s.term, s.distance))
            .collect();
        assert_eq!(found, expected, "{word}, bound {bound}");
    }
    let times = race(typed, ours, |word| theirs(word, Some(5)));
    print_row(&format!("all candidates, bound {bound}"), "µs", times);
}

fn rank(dictionary: &Arc<Dictionary>, metrics: &Metrics, peer: &SymSpell, typed: &[&str]) {
    for (work, metric, limit) in [
        ("five best", "damerau-levenshtein", 5),
        ("five best", "jaro-winkler", 5),
        ("single best", "damerau-levenshtein", 1),
    ] {
        let plugin = metrics.get(metric).unwrap();
        assert_ne!(plugin.origin(), "built-in");
        let settings = Settings {
            limit,
            max_distance: Some(2),
            ..Settings::default()
        };
        let speller = Speller::new(dictionary.clone(), plugin.scorer(&[]).unwrap(), settings);
        let verbosity = || {
            if limit == 1 {
                Verbosity::Top
            } else {
                Verbosity::All
            }
        };
        let times = race(
            typed,
            |word| speller.correct(word).unwrap(),
            |word| peer.lookup(word, verbosity(), 2, &None, Some(limit), false),
        );
        print_row(&format!("{work}, bound 2, `{metric}` plugin"), "µs", times);
    }
}

fn typo(speller: &Speller, typed: &[String]) {
    let (dictionary, mut peer) = (speller.dictionary(), SymSpell::new(2, None, 7, 1));
    for (id, key) in (0..).zip(dictionary.index().keys().iter()) {
        let count: u64 = dictionary
            .spellings(id)
            .map(|spelling| spelling.count)
            .sum();
        peer.create_dictionary_entry(key, count as usize);
    }
    // Both would return at once for a word that they know.
    let typed: Vec<&String> = typed
        .iter()
        .filter(|word| dictionary.index().id(word).is_none())
        .collect();
    let title = format!(
        "Built-in English, {} words, {} misspellings",
        dictionary.words(),
        typed.len()
    );
    common::print_heading(&title, "SymSpell");
    let times = race(
        &typed,
        |word| speller.correct(word).unwrap(),
        |word| peer.lookup(word, Verbosity::All, 2, &None, Some(5), false),
    );
    print_row("five best, `typo` by default against bound 2", "µs", times);
}

fn slowest_word(speller: &Speller, typed: &[String]) {
    let words: Vec<String> = hard_words().chain(typed.iter().cloned()).collect();
    let time = |word: &String| {
        let start = Instant::now();
        black_box(speller.correct(word).unwrap());
        start.elapsed()
    };
    // The best of a few runs leaves out the scheduler's pauses.
    let best = words
        .iter()
        .map(|word| ((0..5).map(|_| time(word)).min().unwrap(), word));
    let (slowest, word) = best.max().unwrap();
    let micros = slowest.as_secs_f64() * 1e6;
    println!(
        "\nThe slowest of {} words for `typo` is `{word}`: {micros:.0} µs.",
        words.len()
    );
}

/// Words with very many neighbours, with none, or with many splits, at every allowed length.
fn hard_words() -> impl Iterator<Item = String> {
    let single_letters = ('a'..='z').map(String::from);
    let pairs = single_letters
        .clone()
        .flat_map(|first| ('a'..='z').map(move |second| format!("{first}{second}")));
    let patterns = [
        "я",
        "привет",
        "é",
        "語",
        "seяtéa語",
        "eRaS'",
        "1",
        "a ",
        "aeiou",
        "strn",
        "sarete",
        "conteration",
        "asinatone",
        "therein",
        "understandings",
    ];
    let patterns = single_letters
        .chain(pairs)
        .chain(patterns.map(String::from));
    patterns.flat_map(|pattern| {
        (1..=MAX_WORD_CHARS).map(move |length| pattern.chars().cycle().take(length).collect())
    })
}

/// Each side opens in a process of its own, so that neither reuses the other's memory, and without
/// the huge pages that would round it up.
fn open(dictionary: &Dictionary, list: &Path) {
    let best = |who: &str, file: &Path| {
        let run = |_| {
            let child = Command::new(env::current_exe().unwrap())
                .env("MIMALLOC_ALLOW_THP", "0")
                .args(["open", who])
                .arg(file)
                .output();
            serde_json::from_slice::<[f64; 2]>(&child.unwrap().stdout).unwrap()
        };
        (0..3)
            .map(run)
            .min_by(|a, b| a[0].total_cmp(&b[0]))
            .unwrap()
    };
    let theirs = best("symspell", list);
    for (who, work, dictionary) in [
        (
            "search",
            "opening, for edit-bounded search alone",
            dictionary,
        ),
        (
            "all",
            "opening, for sound-alikes and completion too",
            &dictionary.with_sounds(),
        ),
    ] {
        let compiled = NamedTempFile::new().unwrap();
        fs::write(&compiled, dictionary.as_bytes()).unwrap();
        let ours = best(who, compiled.path());
        print_row(work, "ms", [ours[0], theirs[0]]);
        print_row("resident memory that this adds", "MB", [ours[1], theirs[1]]);
    }
}

fn open_and_report(who: &str, file: &Path) {
    let resident = || memory_stats::memory_stats().unwrap().physical_mem as f64 / 1e6;
    let (before, start) = (resident(), Instant::now());
    let report = || {
        println!(
            "{:?}",
            [start.elapsed().as_secs_f64() * 1e3, resident() - before]
        )
    };
    if who == "symspell" {
        let _peer = symspell::load(file, 2);
        return report();
    }
    let dictionary = Dictionary::load(file).unwrap();
    if who == "all" {
        dictionary.warm();
    } else {
        dictionary.index().warm();
    }
    report();
}
