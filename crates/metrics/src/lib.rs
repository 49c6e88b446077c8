//! String metrics over Unicode characters.
//!
//! Each is a [`spelld_plugin::Metric`], so the same code is linked into the daemon and exported by
//! the stock plugins.
#![forbid(unsafe_code)]

mod damerau_levenshtein;
mod edit_columns;
mod jaro;
mod jaro_winkler;
mod kernel;
mod osa;
mod pattern;

pub use damerau_levenshtein::DamerauLevenshtein;
pub use jaro::Jaro;
pub use jaro_winkler::JaroWinkler;
pub use osa::Osa;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Time grows with the product of the two lengths; this keeps a pair to about a millisecond.
const MAX_CHARS: u32 = 4096;
