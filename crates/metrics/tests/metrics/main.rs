//! The metrics as the daemon calls them: through the ABI, with parameters as text.

mod agreement;
mod laws;
mod textbook;
mod values;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use spelld_plugin::{Candidate, Score, ScoreError};
use spelld_registry::Registry;

/// Scores `b` against `a` under a metric written as `name` or `name:key=value`.
fn try_score(choice: &str, a: &str, b: &str) -> Result<Score, ScoreError> {
    Ok(score_batch(choice, a, &[b])?[0])
}

fn score(choice: &str, a: &str, b: &str) -> Score {
    try_score(choice, a, b).unwrap()
}

fn score_batch(choice: &str, typed: &str, texts: &[&str]) -> Result<Vec<Score>, ScoreError> {
    let (name, setting) = choice.split_once(':').unwrap_or((choice, ""));
    let metrics = Registry::built_in().snapshot();
    let scorer = (metrics.get(name).unwrap()).scorer(setting.split_once('=').as_slice())?;
    let candidates: Vec<_> = texts.iter().map(|text| Candidate::of(text)).collect();
    let mut scores = vec![Score::default(); texts.len()];
    scorer.score(typed, &candidates, &mut scores)?;
    Ok(scores)
}

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

/// Small alphabets make matches and swaps common. `a`, `š` and `𐁡` share their low byte.
fn text() -> impl Strategy<Value = String> {
    prop_oneof![
        "[abc]{0,8}",
        "[ab\0\x7f]{0,18}",
        "[a-h]{3,18}",
        "[abš𐁡語]{0,8}",
        // These differ in one hexadecimal digit each.
        "[aqš\u{1061}\u{10061}\u{100061}]{0,18}",
        "[ab]{58,70}",
        "[a-f]{58,70}",
        "[abš𐁡語]{58,70}",
        "[a-h]{120,200}",
        "[abcdš語]{120,200}",
        "\\PC{0,70}",
    ]
}

/// Two strings that are unrelated, or else some edits apart.
fn pair() -> impl Strategy<Value = (String, String)> {
    let edit = (any::<Index>(), 0..6, select(&['a', 'b', 'x'][..]));
    let related = (text(), prop::collection::vec(edit, 0..24)).prop_map(|(a, edits)| {
        let mut b: Vec<char> = a.chars().collect();
        for (place, kind, new) in edits {
            let at = place.index(b.len() + 1);
            match (kind, b.len() - at) {
                (0, 1..) => b[at] = new,
                (1, 1..) => drop(b.remove(at)),
                (2, 2..) => b.swap(at, at + 1),
                (3, 2..) => drop(b.splice(at..at + 2, [b[at + 1], new, new, b[at]])),
                (4, 4..) => drop(b.splice(at..at + 4, [b[at + 3], b[at]])),
                _ => b.insert(at, new),
            }
        }
        (a, b.into_iter().collect())
    });
    prop_oneof![(text(), text()), related]
}

#[track_caller]
fn assert_close(found: f64, expected: f64) {
    assert!(
        (found - expected).abs() < 1e-12,
        "{found} is not {expected}"
    );
}
