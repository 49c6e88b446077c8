//! An FST of keys, with exact edit-bounded search, and the file format that holds it.
//!
//! A key's id is its rank in byte order. Two searches give the same answers: the `walk` runs an
//! automaton down the FST and needs no set-up, and the `scan` runs it on hundreds of keys at once.
//! [`Index::search`] picks between them. [`Index::starting_near`] searches the starts of keys.

mod ahead;
mod alphabet;
mod automaton;
mod bitmaps;
mod columns;
mod crown;
mod file;
mod index;
mod kernel;
mod layout;
mod prefix;
mod scan;
mod sliced;
mod verify;
mod walk;

#[cfg(test)]
mod tests;

pub use columns::{Column, Strings};
pub use file::{FileReader, FileWriter, FormatError, Tag, is_compiled};
pub use index::Index;

/// The largest bound that a search takes.
pub const MAX_BOUND: u8 = 4;

/// What counts as one edit, always in Unicode scalar values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edits {
    /// An insertion, a deletion or a substitution.
    Levenshtein,
    /// Those, or a swap of neighbours: optimal string alignment.
    WithSwaps,
}

/// Which keys a search finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reach {
    /// The most edits: [`MAX_BOUND`] or fewer.
    pub bound: u8,
    /// What counts as one.
    pub edits: Edits,
    /// Only keys that start with the query's first character, which is several times as fast.
    pub same_initial: bool,
}

impl Reach {
    /// Every key within `bound` edits.
    pub fn within(bound: u8, edits: Edits) -> Self {
        Self {
            bound,
            edits,
            same_initial: false,
        }
    }
}

/// A key within the bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Match {
    /// The key's id.
    pub id: u32,
    /// The fewest edits between the query and the key.
    pub distance: u8,
}
