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
mod english;
mod error;
mod fold;
mod hashed;
mod hit;
mod hunspell;
mod language;
mod layers;
mod lexicon;
mod peaks;
mod phrases;
mod rank;
mod rare;
mod records;
mod slips;
mod speller;
mod spelling;
mod traits;
pub mod typo;

pub use bigrams::Bigrams;
pub use case::Case;
pub use compile::checked_entry;
pub use dictionary::Dictionary;
pub use error::DictionaryError;
pub use fold::{APOSTROPHES, LengthError, checked as checked_word};
pub use language::{Language, LanguageError};
pub use layers::Layers;
pub use lexicon::Word;
pub use phrases::{JOINERS, NearPhrase};
pub use rare::RareWords;
pub use slips::{Likeness, Slip};
pub use spelld_index::MAX_BOUND as MAX_DISTANCE;
pub use speller::{CorrectError, Correction, Settings, Speller, Suggestion};
pub use spelling::{Flagged, Spelling};

/// The most characters in a word, counted with accents composed.
pub const MAX_WORD_CHARS: usize = 64;
