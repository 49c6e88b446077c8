//! Accuracy on a corpus small enough to work out on paper.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use spelld_eval::{EvalError, Report, evaluate_corrections};
use spelld_input::read_corrections;
use spelld_plugin::{Candidate, Order, Score, ScoreError, Scorer};
use spelld_registry::Registry;
use spelld_speller::{Dictionary, Settings, Speller};

/// Each is one edit from `xat`, so they rank by count.
const WORDS: &str = "bat 80\ncat 70\nfat 60\nhat 50\nmat 40\noat 30\npat 20\nrat 10\n";

fn evaluate(
    scorer: Arc<dyn Scorer>,
    corpus: &str,
    keep_going: &(dyn Fn() -> bool + Sync),
) -> Result<Report, EvalError> {
    let dictionary = Dictionary::from_bytes(WORDS.into()).unwrap();
    let settings = Settings {
        limit: 8,
        suggest_for_known: true,
        ..Settings::default()
    };
    let speller = Speller::new(dictionary.into(), scorer, settings);
    let pairs = read_corrections(corpus.as_bytes()).map_or(Vec::new(), |corpus| corpus.rows);
    evaluate_corrections(&speller, &pairs, keep_going)
}

fn osa() -> Arc<dyn Scorer> {
    Registry::built_in()
        .snapshot()
        .get("osa")
        .unwrap()
        .scorer(&[])
        .unwrap()
}

struct Broken(ScoreError);

impl Scorer for Broken {
    fn order(&self) -> Order {
        Order::BySimilarity
    }

    fn ranks_by_edits_up_to(&self) -> u32 {
        0
    }

    fn score(&self, _: &str, _: &[Candidate<'_>], _: &mut [Score]) -> Result<(), ScoreError> {
        Err(self.0.clone())
    }
}

#[test]
fn shares_match_a_case_worked_out_by_hand() {
    let overlong = format!("{}->bat", "x".repeat(65));
    let rows = [
        "xat->bat", // rank 1
        "xat->bat", // a repeat counts again
        "Xat->BAT", // rank 1, case aside
        "xat->cat", // rank 2
        "xat->mat", // rank 5
        "xat->oat", // rank 6
        "xat->rat", // rank 8
        "xat->vat", // not in the dictionary
        "cat->bat", // accepted as a word
        &overlong,
    ];
    let report = evaluate(osa(), &rows.join("\n"), &|| true).unwrap();
    assert_eq!((report.pairs, report.top1, report.top5), (10, 0.3, 0.5));
    let mrr = (3.0 + 1.0 / 2.0 + 1.0 / 5.0 + 1.0 / 6.0 + 1.0 / 8.0) / 10.0;
    assert!((report.mrr - mrr).abs() < 1e-12, "{report:?}");
}

#[test]
fn a_refused_word_is_a_miss_but_a_failed_metric_gives_no_report() {
    let with = |error| evaluate(Arc::new(Broken(error)), "xat->bat", &|| true);
    assert_eq!(
        with(ScoreError::Refused("too long".into())).unwrap().top5,
        0.0
    );
    assert!(matches!(
        with(ScoreError::Failed("NaN".into())),
        Err(EvalError::Metric(_))
    ));
}

#[test]
fn stopping_midway_gives_no_report() {
    let asked = AtomicUsize::new(0);
    let outcome = evaluate(osa(), &"xat->bat\n".repeat(9), &|| {
        asked.fetch_add(1, Ordering::Relaxed) < 2
    });
    assert!(matches!(outcome, Err(EvalError::Cancelled)));
    assert_eq!(asked.into_inner(), 3);
}

#[test]
fn no_pairs_give_no_report() {
    assert!(matches!(
        evaluate(osa(), "", &|| true),
        Err(EvalError::NoPairs)
    ));
}
