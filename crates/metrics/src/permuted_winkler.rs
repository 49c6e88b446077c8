//! Permuted Winkler, from Peter Christen, "A comparison of personal name matching: techniques and
//! practical issues" (2006).
//!
//! Each string in turn keeps its order while the other takes every order, so the result is
//! symmetric, and `m` words against `n` take `m! + n!` comparisons.

use itertools::Itertools;
use spelld_plugin::{Batch, Candidate, Metric, Parameter, Parameters, Score, ScoreError};

use crate::{JaroWinkler, kernel::Kernel, sorted_winkler::words};

const MAX_WORDS: usize = 6;

/// The best [`JaroWinkler`] over the orders of the words. Unlike
/// [`SortedWinkler`](crate::SortedWinkler), it survives a slip in a first letter:
///
/// ```
/// # use {spelld_metrics::{PermutedWinkler, SortedWinkler}, spelld_plugin::Metric};
/// let (a, b) = ("Catherine Jones", "Jones Katherine");
/// assert!(PermutedWinkler::default().compare(a, b).similarity > 0.95);
/// assert!(SortedWinkler::default().compare(a, b).similarity < 0.9);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct PermutedWinkler(JaroWinkler);

impl Metric for PermutedWinkler {
    const NAME: &str = "permuted-winkler";
    const VERSION: &str = crate::VERSION;
    const DESCRIPTION: &str = "The best Jaro-Winkler over every order of at most 6 words.";
    const MAX_CHARS: u32 = 256;
    const PARAMETERS: &[Parameter] = JaroWinkler::PARAMETERS;

    fn with_parameters(parameters: &Parameters<'_>) -> Result<Self, ScoreError> {
        JaroWinkler::with_parameters(parameters).map(Self)
    }

    fn compare(&self, a: &str, b: &str) -> Score {
        let [a, b]: [Vec<&str>; 2] = [a, b].map(|name| words(name).collect());
        if a.len().max(b.len()) > MAX_WORDS {
            return Score::INCOMPARABLE;
        }
        Score::from_similarity(self.best_order(&a, &b).max(self.best_order(&b, &a)))
    }
}

impl PermutedWinkler {
    fn best_order(&self, fixed: &[&str], moved: &[&str]) -> f64 {
        let orders = moved.iter().copied().permutations(moved.len());
        let orders: Vec<String> = orders.map(|order| order.join(" ")).collect();
        let candidates: Vec<_> = orders.iter().map(|order| Candidate::of(order)).collect();
        let mut scores = vec![Score::default(); orders.len()];
        (self.0).measure_batch(&Batch::new(&fixed.join(" "), &candidates), &mut scores);
        scores
            .iter()
            .map(|score| score.similarity)
            .fold(0.0, f64::max)
    }
}
