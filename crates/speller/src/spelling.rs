//! The ways, right and wrong, in which a dictionary writes a key.

use crate::case::{self, Case};
use crate::language::Casing;

/// One way to write a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spelling<'a> {
    /// In its proper case, normalised.
    pub text: &'a str,
    /// How often it was counted.
    pub count: u64,
    /// Accepted when typed, but never offered.
    pub never_suggest: bool,
    /// Right only in this very case.
    pub keep_case: bool,
}

impl Spelling<'_> {
    /// Whether `typed`, which is normalised and has the same key, is a right way to write it.
    pub(crate) fn allows(&self, typed: &str, casing: Casing) -> bool {
        typed == self.text || !self.keep_case && case::is_right(typed, self.text, casing)
    }

    /// It in the `pattern` of `typed`, as far as it may be.
    pub(crate) fn restyled(&self, typed: &str, pattern: Case, casing: Casing) -> String {
        let pattern = if self.keep_case { Case::Lower } else { pattern };
        case::restyle(self.text, typed, pattern, casing)
    }
}

/// A spelling that is always wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Flagged<'a> {
    /// Normalised.
    pub text: &'a str,
    /// What to write instead.
    pub replacement: Option<&'a str>,
}
