//! String metrics over Unicode characters.
//!
//! Each is a [`spelld_plugin::Metric`], so the same code is linked into the daemon and exported by
//! the stock plugins.
#![forbid(unsafe_code)]

mod bag;
mod bits;
mod cutoff;
mod damerau_levenshtein;
mod edit_columns;
mod hamming;
mod jaro;
mod jaro_winkler;
mod kernel;
mod lanes;
mod levenshtein;
mod ncd;
mod osa;
mod pattern;
mod permuted_winkler;
mod profile;
mod qgram;
mod short_word;
mod sorted_winkler;

pub use bag::Bag;
pub use damerau_levenshtein::DamerauLevenshtein;
pub use hamming::Hamming;
pub use jaro::Jaro;
pub use jaro_winkler::JaroWinkler;
pub use levenshtein::Levenshtein;
pub use ncd::Ncd;
pub use osa::Osa;
pub use permuted_winkler::PermutedWinkler;
pub use qgram::Qgram;
pub use sorted_winkler::SortedWinkler;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Time grows with the product of the two lengths; this keeps a pair to about a millisecond.
const MAX_CHARS: u32 = 4096;

/// The limit of the metrics whose time grows about as the lengths do.
const MAX_CHARS_IF_LINEAR: u32 = 65_536;
