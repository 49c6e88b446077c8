//! The normalised compression distance, from Rudi Cilibrasi and Paul Vitányi, "Clustering by
//! compression" (2005).
//!
//! With `C` the size under DEFLATE, it is `(C(ab) - min(C(a), C(b))) / max(C(a), C(b))`. A real
//! compressor makes that lopsided, above 0 for equal strings and at times out of range. So `C(ab)`
//! is the better of both orders, only equal strings are at 0, and nothing is above 1.

use miniz_oxide::deflate::{CompressionLevel, compress_to_vec};
use spelld_plugin::{Metric, Score};

/// How little one string helps to compress the other. It needs sentences; on words it is noise.
///
/// ```
/// # use {spelld_metrics::Ncd, spelld_plugin::Metric};
/// let text = "the quick brown fox jumps over the lazy dog";
/// let moved = Ncd.compare(text, "over the lazy dog the quick brown fox jumps");
/// let other = Ncd.compare(text, "pack my box with five dozen liquor jugs now");
/// assert!(moved.similarity > other.similarity);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Ncd;

impl Metric for Ncd {
    const NAME: &str = "ncd";
    const VERSION: &str = crate::VERSION;
    const DESCRIPTION: &str = "How well each string helps to compress the other.";
    // At four bytes a character, both strings still fit in DEFLATE's window of 32 KiB.
    const MAX_CHARS: u32 = 4096;

    fn compare(&self, a: &str, b: &str) -> Score {
        if a == b {
            return Score::from_similarity(1.0);
        }
        let (size_a, size_b) = (size(a), size(b));
        let together = size(&[a, b].concat()).min(size(&[b, a].concat()));
        let larger = size_a.max(size_b).max(1);
        let added = together.saturating_sub(size_a.min(size_b)).clamp(1, larger);
        Score::from_similarity((larger - added) as f64 / larger as f64)
    }
}

/// The compressed size in bytes, less that of an empty stream.
fn size(text: &str) -> usize {
    const EMPTY_STREAM: usize = 2;
    let compressed = compress_to_vec(text.as_bytes(), CompressionLevel::DefaultLevel as u8);
    compressed.len().saturating_sub(EMPTY_STREAM)
}
