//! Learns an error model for the `typo` metric from labelled misspellings, and a dictionary's
//! counts from running text.
//!
//! The same inputs give the same model: every random choice is seeded.

mod descent;
mod fit;
mod held_out;
mod invent;
mod tally;

pub use held_out::{HeldOut, STAGES, TrainError, Trained, train};
pub use spelld_text::Format;
pub use tally::{Counted, Tally};
