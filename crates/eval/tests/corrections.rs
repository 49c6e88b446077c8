//! Accuracy on a corpus small enough to work out on paper.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use spelld_eval::{Contender, EvalError, Lexicon, MissKind, Report, Watcher, evaluate_corrections};
use spelld_input::read_corrections;
use spelld_plugin::{Candidate, Order, Score, ScoreError, Scorer};
use spelld_registry::Registry;
use spelld_speller::{Dictionary, Settings, Speller};

/// Each is one edit from `xat`, so they rank by count. The last two are not.
const WORDS: &str = "bat 80\ncat 70\nfat 60\nhat 50\nmat 40\noat 30\npat 20\nrat 10\n\
                     garden 5\ndarn 5 never-suggest\n";

/// Lets so many rows start.
struct Patience(AtomicUsize);

impl Watcher for Patience {
    fn keep_going(&self) -> bool {
        let spend = |left: usize| left.checked_sub(1);
        (self.0)
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, spend)
            .is_ok()
    }

    fn row_done(&self) {}
}

fn evaluate(scorer: Arc<dyn Scorer>, corpus: &str) -> Result<Report, EvalError> {
    evaluate_within(scorer, corpus, [8, 8], usize::MAX)
}

fn evaluate_within(
    scorer: Arc<dyn Scorer>,
    corpus: &str,
    [limit, deep_limit]: [usize; 2],
    patience: usize,
) -> Result<Report, EvalError> {
    let dictionary = Arc::new(Dictionary::from_bytes(WORDS.into()).unwrap());
    let speller = |scorer, limit, max_distance| {
        let settings = Settings {
            limit,
            max_distance,
            suggest_for_known: true,
            ..Settings::default()
        };
        Speller::new(Arc::clone(&dictionary), scorer, settings)
    };
    let contender = Contender {
        speller: speller(Arc::clone(&scorer), limit, None),
        deep: speller(scorer, deep_limit, None),
        deep_limit,
        max_distance: None,
        no_swaps: false,
    };
    let lexicon = Lexicon(speller(osa(), 1, Some(0)));
    let pairs = read_corrections(corpus.as_bytes()).map_or(Vec::new(), |corpus| corpus.rows);
    evaluate_corrections(&contender, &lexicon, &pairs, &Patience(patience.into()))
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
    let report = evaluate(osa(), &rows.join("\n")).unwrap();
    let accuracy = report.accuracy.unwrap();
    let (top1, top5) = (accuracy.top1.value(), accuracy.top5.value());
    assert_eq!((report.pairs, top1, top5), (10, 0.3, 0.5));
    let mrr = (3.0 + 1.0 / 2.0 + 1.0 / 5.0 + 1.0 / 6.0 + 1.0 / 8.0) / 10.0;
    assert!((accuracy.mrr - mrr).abs() < 1e-12, "{report:?}");
}

#[test]
fn the_curve_matches_a_case_worked_out_by_hand() {
    let rows = [
        "gardn->garden",   // fixed at 5/6
        "gardenn->garden", // fixed at 6/7
        "xat->bat",        // fixed at 2/3
        "xat->cat",        // replaced by a wrong word at 2/3
        "vat->vat",        // a right word, replaced at 2/3
        "zat->zat",        // and another
        "cat->cat",        // a right word, never replaced
        "cat->bat",        // a misspelling, never fixed
    ];
    let report = evaluate(osa(), &rows.join("\n")).unwrap();
    let curve = report.curve.thinned(10);
    let counts: Vec<_> = curve
        .iter()
        .map(|p| {
            (
                p.threshold,
                [
                    p.true_positives,
                    p.false_positives,
                    p.true_negatives,
                    p.false_negatives,
                ],
            )
        })
        .collect();
    let expected = [
        (2.0 / 3.0, [3, 3, 1, 2]),
        (5.0 / 6.0, [2, 0, 3, 3]),
        (6.0 / 7.0, [1, 0, 3, 4]),
    ];
    assert_eq!(counts, expected);
    let best = report.curve.best();
    let shares = (
        best.precision().value(),
        best.recall().value(),
        best.f_measure(),
    );
    assert_eq!((best, shares), (curve[1], (1.0, 0.4, 4.0 / 7.0)));
    assert_eq!(report.accuracy.unwrap().top1.value(), 0.6);
}

#[test]
fn each_miss_gets_its_cause() {
    let overlong = format!("{}->bat", "x".repeat(65));
    for (row, kind) in [
        ("xat->vat", MissKind::NotInDictionary),
        ("darm->darn", MissKind::NotInDictionary),
        ("xat->garden", MissKind::BeyondBound),
        ("xat->cat", MissKind::RankedTooLow),
        ("xat->rat", MissKind::RankedTooLow),
        ("cat->bat", MissKind::Accepted),
        ("vat->vat", MissKind::RightWordFlagged),
        (&overlong, MissKind::Refused),
    ] {
        // With a deep limit of 6, the candidates are too many to list.
        for limits in [[5, 100], [5, 6]] {
            let corpus = format!("xat->bat\n{row}\n{row}\n");
            let report = evaluate_within(osa(), &corpus, limits, usize::MAX).unwrap();
            let [misses] = &report.misses[..] else {
                panic!("{report:?}");
            };
            let lines: Vec<_> = misses.examples.iter().map(|e| e.line).collect();
            assert_eq!(
                (misses.kind, misses.count, lines),
                (kind, 2, vec![2]),
                "{row}"
            );
        }
    }
}

#[test]
fn a_refused_word_is_a_miss_but_a_failed_metric_gives_no_report() {
    let with = |error| evaluate(Arc::new(Broken(error)), "xat->bat");
    let refused = with(ScoreError::Refused("too long".into())).unwrap();
    assert_eq!(refused.accuracy.unwrap().top5.part, 0);
    assert!(matches!(
        with(ScoreError::Failed("NaN".into())),
        Err(EvalError::Metric(_))
    ));
}

#[test]
fn stopping_midway_gives_no_report() {
    let outcome = evaluate_within(osa(), &"xat->bat\n".repeat(9), [5, 5], 2);
    assert!(matches!(outcome, Err(EvalError::Cancelled)));
}

#[test]
fn no_pairs_give_no_report() {
    assert!(matches!(evaluate(osa(), ""), Err(EvalError::NoPairs)));
}
