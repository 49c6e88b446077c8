//! The runs of `q` characters in a string, whatever their order.

use spelld_plugin::{Batch, Score};

/// The bits that hold any character, or the padding.
const CHAR_BITS: u32 = 21;
/// Stands before and after a string. It is no character.
const PADDING: u32 = char::MAX as u32 + 1;
/// The longest run that fits in one number.
pub const MAX_Q: u32 = u128::BITS / CHAR_BITS;

/// A string's q-grams, each packed into a number, sorted.
pub struct Profile(Vec<u128>);

impl Profile {
    /// Pads both ends, so that each character is in `q` grams, however short `text` is.
    pub fn new(text: &str, q: u32) -> Self {
        let padding = (1..q).map(|_| PADDING);
        let symbols = (padding.clone().chain(text.chars().map(u32::from))).chain(padding);
        let last_q = (1 << (q * CHAR_BITS)) - 1;
        let grams = symbols.scan(0, |gram, symbol| {
            *gram = (*gram << CHAR_BITS | u128::from(symbol)) & last_q;
            Some(*gram)
        });
        let mut grams: Vec<u128> = grams.skip(q as usize - 1).collect();
        grams.sort_unstable();
        Self(grams)
    }

    /// Counts repeats too: `aab` and `aaa` share two characters.
    pub fn overlap(&self, other: &Self) -> Overlap {
        let (mut i, mut j, mut shared) = (0, 0, 0);
        while let (Some(a), Some(b)) = (self.0.get(i), other.0.get(j)) {
            shared += u32::from(a == b);
            i += usize::from(a <= b);
            j += usize::from(a >= b);
        }
        Overlap {
            a: self.0.len() as f64,
            b: other.0.len() as f64,
            shared: shared.into(),
        }
    }
}

/// How many grams each of two strings has, and how many both have.
pub struct Overlap {
    pub a: f64,
    pub b: f64,
    pub shared: f64,
}

/// Scores each candidate by its overlap with the typed word, whose profile is made once.
pub fn score_batch(batch: &Batch<'_>, q: u32, scores: &mut [Score], judge: fn(Overlap) -> Score) {
    let typed = Profile::new(batch.typed(), q);
    for (score, candidate) in scores.iter_mut().zip(batch.candidates()) {
        *score = judge(typed.overlap(&Profile::new(candidate.text(), q)));
    }
}
