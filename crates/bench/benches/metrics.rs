//! The metrics, through the plugin ABI, beside `rapidfuzz`'s batch comparators, on one core.
//!
//! Each side prepares the typed string once, scores its candidates and stores the results. All
//! strings are ASCII and the peer is given their bytes, which is its fastest form.

mod common;

use std::hint::black_box;

use common::{print_heading, print_row, race};
use rapidfuzz::distance::{damerau_levenshtein, hamming, jaro, jaro_winkler, levenshtein, osa};
use spelld_index::{Edits, Reach};
use spelld_plugin::{Candidate, Score};
use spelld_registry::Metrics;
use spelld_speller::Dictionary;

const LONG: usize = 1_000;
const LONG_BATCHES: usize = 8;
const LONG_CANDIDATES: usize = 4;

/// A string, and those to score against it.
type Job<'a> = (&'a str, Vec<Candidate<'a>>);

fn main() {
    common::start("metrics");
    let metrics = common::plugins();
    let mut typed = common::misspellings::read();
    typed.retain(|word| word.is_ascii());

    let english = Dictionary::english();
    let mut words: Vec<Job<'_>> = (typed.iter())
        .map(|word| (word.as_str(), candidates(&english, word)))
        .collect();
    words.retain(|(_, candidates)| !candidates.is_empty());
    let pairs: usize = words.iter().map(|(_, candidates)| candidates.len()).sum();
    let title = format!("{} misspellings, {pairs} candidates", words.len());
    race_all(&title, &metrics, &words);

    let prose = typed.join(" ");
    let passages = prose.as_bytes().chunks_exact(LONG);
    let passages: Vec<&str> = passages.map(|text| str::from_utf8(text).unwrap()).collect();
    let unrelated: Vec<Job<'_>> = (passages.windows(1 + LONG_CANDIDATES).take(LONG_BATCHES))
        .map(|texts| {
            (
                texts[0],
                texts[1..].iter().map(|t| Candidate::of(t)).collect(),
            )
        })
        .collect();
    let title = format!("{LONG} characters, against {LONG_CANDIDATES} unrelated strings");
    race_all(&title, &metrics, &unrelated);

    let copies: Vec<[String; LONG_CANDIDATES]> = (passages.iter().take(LONG_BATCHES))
        .map(|text| [10, 20, 50, 100].map(|period| with_slips(text, period)))
        .collect();
    let similar: Vec<Job<'_>> = (passages.iter().zip(&copies))
        .map(|(&text, copies)| (text, copies.iter().map(|t| Candidate::of(t)).collect()))
        .collect();
    let title = format!("{LONG} characters, against {LONG_CANDIDATES} copies with slips");
    race_all(&title, &metrics, &similar);
}

/// The ASCII words within two edits.
fn candidates<'a>(dictionary: &'a Dictionary, word: &str) -> Vec<Candidate<'a>> {
    let (index, mut found) = (dictionary.index(), Vec::new());
    index.search(word, Reach::within(2, Edits::WithSwaps), &mut found);
    let keys = found.iter().map(|found| index.keys().get(found.id));
    keys.filter(|key| key.is_ascii())
        .map(Candidate::of)
        .collect()
}

/// Moves one character in each `period` three places on.
fn with_slips(text: &str, period: usize) -> String {
    let mut bytes = text.as_bytes().to_vec();
    for stretch in bytes.chunks_exact_mut(period) {
        stretch[period / 2..][..4].rotate_left(1);
    }
    String::from_utf8(bytes).unwrap()
}

fn race_all(title: &str, metrics: &Metrics, jobs: &[Job<'_>]) {
    /// The peer's comparators share no trait.
    macro_rules! against {
        ($name:literal, $peer:ident, $to_float:expr) => {
            race_one($name, metrics, jobs, |(typed, candidates), distances| {
                let comparator = $peer::BatchComparator::new(typed.bytes());
                for (distance, candidate) in distances.iter_mut().zip(candidates) {
                    *distance = $to_float(comparator.distance(candidate.text().bytes()));
                }
            })
        };
    }
    let count = |edits: usize| edits as f64;
    let count_if_any = |edits: Result<usize, _>| edits.map_or(f64::INFINITY, count);
    print_heading(title, "rapidfuzz");
    against!("hamming", hamming, count_if_any);
    against!("levenshtein", levenshtein, count);
    against!("osa", osa, count);
    against!("damerau-levenshtein", damerau_levenshtein, count);
    against!("jaro", jaro, f64::from);
    against!("jaro-winkler", jaro_winkler, f64::from);
}

fn race_one(name: &str, metrics: &Metrics, jobs: &[Job<'_>], peer: impl Fn(&Job<'_>, &mut [f64])) {
    let scorer = metrics.get(name).unwrap().scorer(&[]).unwrap();
    let most = jobs
        .iter()
        .map(|(_, candidates)| candidates.len())
        .max()
        .unwrap();
    let (mut scores, mut distances) = (vec![Score::default(); most], vec![0.0; most]);
    let times = race(
        jobs,
        |(typed, candidates)| {
            let scores = &mut scores[..candidates.len()];
            scorer.score(typed, candidates, scores).unwrap();
            black_box(scores);
        },
        |job| {
            peer(job, &mut distances);
            black_box(&mut distances);
        },
    );
    print_row(name, "µs", times);
}
