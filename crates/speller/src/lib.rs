//! Dictionaries, candidates and their ranking.
//!
//! [`Speller::correct`] folds a word, looks it up, gathers the keys within an edit bound, has a
//! metric rank them, and spells the best in the case that was typed.

mod bigrams;
mod case;
mod compile;
mod complete;
mod confidence;
mod dictionary;
mod fold;
mod hashed;
mod layers;
mod lexicon;
mod peaks;
mod rank;
mod rare;
mod slips;
mod speller;
pub mod typo;

pub use bigrams::Bigrams;
pub use case::{Case, restyle};
pub use dictionary::{Dictionary, DictionaryError, Spelling};
pub use fold::{APOSTROPHES, LengthError};
pub use lexicon::Word;
pub use rare::RareWords;
pub use slips::{Likeness, Slip};
pub use spelld_index::MAX_BOUND as MAX_DISTANCE;
pub use speller::{CorrectError, Correction, Settings, Speller, Suggestion};

/// The most characters in a word, counted with accents composed.
pub const MAX_WORD_CHARS: usize = 64;
