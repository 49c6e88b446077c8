//! Trains on several corpora, and says how well that does on pairs that it has not seen.
//!
//! The pairs are cut into two folds by their misspelling. Each fold is scored by a model that was
//! fitted on the other, with the fold's misspellings taken out of the background too. The model
//! that is returned is then fitted on everything.

use std::collections::HashSet;
use std::sync::Arc;

use spelld_eval::{
    Contender, EvalError, Lexicon, Report, Share, Watcher, doubt_corrections, evaluate_corrections,
};
use spelld_input::{Corpus, Pair};
use spelld_speller::typo::Model;
use spelld_speller::{Dictionary, Settings, Speller};

use crate::fit::fit;

/// With fewer, neither the weights nor their accuracy mean anything.
pub const MIN_PAIRS: usize = 50;
/// How many times [`train`] reports progress.
pub const STAGES: u64 = 3;

/// Why no model was made.
#[derive(Debug, thiserror::Error)]
pub enum TrainError {
    /// Most likely the dictionary is for another language.
    #[error(
        "only {usable} of {pairs} pairs have a misspelling of their own that the dictionary lacks and a correction that it has; training needs {MIN_PAIRS}"
    )]
    TooFew {
        /// Those that could teach something.
        usable: usize,
        /// All of them.
        pairs: usize,
    },
    /// A corpus cannot be scored: its columns may be reversed.
    #[error(transparent)]
    Eval(#[from] EvalError),
}

/// How one corpus fared under models that were not fitted on its rows.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct HeldOut {
    /// Misspellings whose answer is the first suggestion.
    pub top1: Share,
    /// Those whose answer is among the first five.
    pub top5: Share,
    /// Of the first suggestions with a confidence of 0.9 or more, those that are right.
    pub confident: Share,
}

/// A model, and the accuracy to expect of it on each corpus.
pub struct Trained {
    /// Fitted on every pair.
    pub model: Model,
    /// In the order of the corpora.
    pub held_out: Vec<HeldOut>,
}

/// Learns a model for `dictionary` from `corpora`. The `background` pairs add to its rewrite costs
/// alone, so they may be many, and need not be typical of which words people use.
pub fn train(
    dictionary: &Arc<Dictionary>,
    corpora: &[Corpus<Pair>],
    background: &[Pair],
    stage_done: &(dyn Fn() + Sync),
) -> Result<Trained, TrainError> {
    let settings = Settings {
        max_distance: Some(0),
        suggest_for_known: true,
        ..Settings::default()
    };
    let lexicon = Lexicon(Speller::typo(dictionary.clone(), settings));
    for corpus in corpora {
        doubt_corrections(corpus, &lexicon)?;
    }
    let pairs: Vec<&Pair> = corpora.iter().flat_map(|corpus| &corpus.rows).collect();
    let has = |word| dictionary.index().id(&dictionary.fold(word)).is_some();
    let usable = pairs
        .iter()
        .filter(|pair| has(&pair.right) && !has(&pair.wrong));
    let usable = usable
        .map(|pair| dictionary.fold(&pair.wrong))
        .collect::<HashSet<_>>()
        .len();
    if usable < MIN_PAIRS {
        return Err(TrainError::TooFew {
            usable,
            pairs: pairs.len(),
        });
    }

    let fold_of = |pair: &Pair| crc32fast::hash(dictionary.fold(&pair.wrong).as_bytes()) % 2;
    let fit_without = |fold: Option<u32>| {
        let (unseen, labelled): (Vec<&Pair>, Vec<&Pair>) =
            pairs.iter().partition(|pair| Some(fold_of(pair)) == fold);
        let unseen: HashSet<_> = unseen
            .iter()
            .map(|pair| dictionary.fold(&pair.wrong))
            .collect();
        let background = background
            .iter()
            .filter(|pair| !unseen.contains(&dictionary.fold(&pair.wrong)));
        let model = fit(dictionary, &labelled, background);
        stage_done();
        model
    };
    let (model, (first, second)) = rayon::join(
        || fit_without(None),
        || rayon::join(|| fit_without(Some(0)), || fit_without(Some(1))),
    );

    let mut held_out = vec![HeldOut::default(); corpora.len()];
    for (fold, model) in [(0, first), (1, second)] {
        let contender = contender(dictionary.with_model(&model));
        for (corpus, sum) in corpora.iter().zip(&mut held_out) {
            let rows: Vec<Pair> = corpus
                .rows
                .iter()
                .filter(|pair| fold_of(pair) == fold)
                .cloned()
                .collect();
            if !rows.is_empty() {
                sum.add(&evaluate_corrections(
                    &contender, &lexicon, &rows, &Unwatched,
                )?);
            }
        }
    }
    Ok(Trained { model, held_out })
}

/// `Correct` with default options. The causes of misses are not wanted, so nothing looks deeper.
fn contender(dictionary: Dictionary) -> Contender {
    let settings = Settings::default();
    let speller = Speller::typo(dictionary, settings.clone());
    Contender {
        deep: speller.clone(),
        speller,
        deep_limit: settings.limit,
        max_distance: settings.max_distance,
        no_swaps: settings.no_swaps,
    }
}

impl HeldOut {
    fn add(&mut self, report: &Report) {
        if let (Some(accuracy), Some(surest)) = (&report.accuracy, report.calibration.last()) {
            self.top1 = self.top1 + accuracy.top1;
            self.top5 = self.top5 + accuracy.top5;
            self.confident = self.confident + surest.right;
        }
    }
}

struct Unwatched;

impl Watcher for Unwatched {
    fn keep_going(&self) -> bool {
        true
    }

    fn row_done(&self) {}
}
