//! Scores spellers on labelled corpora.

mod correction;

pub use correction::{EvalError, Report, evaluate_corrections};
