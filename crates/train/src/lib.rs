//! Learns an error model for the `typo` metric from labelled misspellings.
//!
//! The same inputs give the same model: every random choice is seeded.

mod descent;
mod fit;
mod held_out;
mod invent;

pub use held_out::{HeldOut, STAGES, TrainError, Trained, train};
